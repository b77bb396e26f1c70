//! What can be known of an integer: single bits, and bounds in both orders.

mod bits;
mod facts;
mod interval;

pub(super) use bits::KnownBits;
pub(super) use facts::Facts;
pub(super) use interval::{Interval, Order};
