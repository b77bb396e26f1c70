//! Pairs of functions, and the verdicts on them.

mod examples;
mod inquiries;
mod random;

use crate::testing::options;
use crate::{Document, Verdict};

/// Of the last function of each text.
pub(crate) fn verdict(before: &str, after: &str, switches: &str) -> Verdict {
    let documents = [before, after].map(Document::read);
    let [old, new] = documents.each_ref().map(|document| document.functions().last().unwrap());
    new.refines(&old, &options(&format!("verify {switches}")))
        .unwrap_or_else(|error| panic!("{error}\n{before}\n{after}"))
}
