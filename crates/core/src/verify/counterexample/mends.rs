//! Small changes to the second function that make the rewrite right.

use irlens_ir::{Flags, Span};
use serde::Serialize;

use crate::meaning::Term;
use crate::verify::execution::Mend;
use crate::verify::question::Question;
use crate::verify::refinement::decide;
use crate::verify::{Limits, Verdict};

const MOST_TRIED: usize = 24;

pub(super) const POISON_FLAGS: [(Flags, &str); 8] = [
    (Flags::NSW, "nsw"),
    (Flags::NUW, "nuw"),
    (Flags::EXACT, "exact"),
    (Flags::DISJOINT, "disjoint"),
    (Flags::NNEG, "nneg"),
    (Flags::SAMESIGN, "samesign"),
    (Flags::INBOUNDS, "inbounds"),
    (Flags::NUSW, "nusw"),
];

/// A change after which the second function has been found to have no counterexample.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Repair {
    /// Such as "drop `nsw` from `%r`".
    pub text: String,
    /// For a flag, the bytes to delete, from the start of the function's text.
    #[serde(skip)]
    #[doc(hidden)]
    pub deletes: Option<Span>,
}

/// Tries to drop each flag that the first function does not have on the same line, and to freeze each input and condition.
pub(super) fn of(question: &Question) -> Vec<Repair> {
    let ([old, cx], limits) =
        (question.functions, Limits { work: question.limits.work / 8, ..question.limits });
    let (function, mut candidates) = (cx.function(), Vec::new());
    let mut insts = Vec::from_iter(&function.insts);
    insts.sort_by_key(|(_, data)| old.function().text.contains(function.source(data.span)));
    for (inst, data) in insts {
        for (&(flag, name), result) in POISON_FLAGS.iter().filter_map(|it| Some(it).zip(data.result())) {
            let Some(place) =
                function.source(data.flags_span).find(name).filter(|_| data.flags.contains(flag))
            else {
                continue;
            };
            let start = data.flags_span.start + place as u32;
            let repair = Repair {
                text: format!("drop `{name}` from `{}`", cx.value(result)),
                deletes: Some(Span { start, end: start + name.len() as u32 + 1 }),
            };
            candidates.push((
                Mend::Drop(inst, if flag == Flags::INBOUNDS { flag | Flags::NUSW } else { flag }),
                repair,
            ));
        }
    }
    candidates.truncate(MOST_TRIED / 2);
    let results = function.insts.values().filter_map(|data| data.result()).map(Term::from);
    let frozen = question
        .inputs
        .iter()
        .filter_map(|input| input.terms[1])
        .chain(results.filter(|&it| cx.meaning()[it].width() == 1));
    candidates.extend(frozen.map(|term| {
        (Mend::Freeze(term), Repair { text: format!("freeze `{}`", cx.term(term)), deletes: None })
    }));
    let affordable = MOST_TRIED.min((1 << 20) / question.formulas.size());
    let helps = |mend: Mend| {
        matches!(decide(question.functions, limits, Some(mend)), Ok(Verdict::Proved | Verdict::Partial(_)))
    };
    candidates
        .into_iter()
        .take(affordable)
        .filter_map(|(mend, repair)| helps(mend).then_some(repair))
        .collect()
}
