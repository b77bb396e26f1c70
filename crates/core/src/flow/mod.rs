//! Control flow: the graph, dominators and loops, and what is built on them alone: SSA form and fixed points.

mod cfg;
mod components;
mod control;
mod dominators;
pub(crate) mod fixed_point;
mod frontier;
mod lists;
mod loops;
mod omissions;
mod ssa;
mod stage;
#[cfg(test)]
mod tests;
mod validity;

pub(crate) use self::cfg::Cfg;
pub use self::control::ControlFlow;
pub(crate) use self::dominators::DominatorEvent;
pub(crate) use self::dominators::{Dominators, Point};
pub(crate) use self::lists::Lists;
pub(crate) use self::loops::LoopEvent;
pub(crate) use self::loops::{Loop, Loops};
pub(crate) use self::omissions::results_of_omitted_code;
pub(crate) use self::ssa::SsaBuilder;
pub use self::stage::Stage;
pub(crate) use self::validity::undominated_uses;
