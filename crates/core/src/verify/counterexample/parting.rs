//! Where two runs differ for others to see, and where that begins.

use irlens_ir::Type;
use rustc_hash::FxHashSet;

use super::mends::POISON_FLAGS;
use super::run::{Deed, Run};
use super::stage::{Stage, spelled_byte};
use crate::interpreter::{Datum, End};
use crate::meaning::Term;
use crate::verify::values::type_of;

pub(super) struct Parting {
    pub outcomes: [String; 2],
    pub cause: String,
    /// An index into each run's deeds.
    pub steps: [usize; 2],
}

/// None unless the first run ends well, and the second does not refine it.
pub(super) fn find(stage: &Stage, runs @ [first, second]: &[Run; 2]) -> Option<Parting> {
    let is_seen = |(_, deed): &(usize, &Deed)| matches!(deed, Deed::Calls { .. } | Deed::Ends(..));
    let [old, new] = runs.each_ref().map(|run| run.deeds.iter().enumerate().filter(is_seen));
    matches!(first.deeds.last()?, Deed::Ends(_, None | Some(End::Returned(_)), _)).then_some(())?;
    let (shown, outcomes) = old.zip(new).find_map(|((old_step, old), (new_step, new))| {
        let told = [first.told(stage, old), second.told(stage, new)];
        let outcomes = match difference(old, new)? {
            Some(bytes) => [0, 1].map(|side| {
                let (byte, place) =
                    (spelled_byte(bytes[side]), stage.spelled_address(stage.probe.unwrap_or(0)));
                format!("{} with {byte} in the byte at {place}", told[side])
            }),
            None => told,
        };
        Some(([old_step, new_step], outcomes))
    })?;
    let may_move = |run: &Run| run.deeds.iter().filter(|deed| run.may_move(deed)).count();
    let is_in_doubt = first.may_move(&first.deeds[shown[0]]) || second.may_move(&second.deeds[shown[1]]);
    let is_same_call = match [&first.deeds[shown[0]], &second.deeds[shown[1]]] {
        [Deed::Calls { callee, .. }, Deed::Calls { callee: other, .. }] => callee == other,
        _ => false,
    };
    if is_in_doubt && !(is_same_call && may_move(first) == 1 && may_move(second) == 1) {
        return None;
    }
    let origin = origin(runs, shown[1]);
    let cause = match origin.map(|(step, _)| &second.deeds[step]) {
        Some(Deed::Computes(term, value)) if value.has_poison() => {
            let (name, function) = (second.cx.term(*term), second.cx.function());
            let flags =
                second.cx.meaning()[*term].inst.map_or("", |inst| function.source(function[inst].flags_span));
            let named = Vec::from_iter(
                flags.split_whitespace().filter(|word| POISON_FLAGS.iter().any(|(_, name)| name == word)),
            );
            let is_passed_on = second.cx.meaning()[*term]
                .args
                .iter()
                .any(|&arg| second.values_of(arg).any(Datum::has_poison));
            if named.is_empty() || is_passed_on {
                format!("`{name}` is poison")
            } else {
                format!("`{}` makes `{name}` poison", named.join(" "))
            }
        }
        _ if stage.is_result_undefined() => {
            "the second's result has undefined bits, which may differ from use to use,".into()
        }
        _ => format!("the second {}, where the first {},", outcomes[1], outcomes[0]),
    };
    Some(Parting {
        outcomes,
        cause,
        steps: origin.map_or(shown, |(step, twin)| [twin.unwrap_or(shown[0]), step]),
    })
}

/// Some if they differ; with the bytes at the probe if only those do.
fn difference<'d>(old: &'d Deed, new: &'d Deed) -> Option<Option<[&'d Datum; 2]>> {
    let (differs, bytes) = match (old, new) {
        (_, Deed::Ends(_, Some(End::StepLimit | End::Stopped | End::Stuck(_)), _)) => return None,
        (
            Deed::Calls { callee, arguments, probed, .. },
            Deed::Calls { callee: other, arguments: others, probed: other_probed, .. },
        ) => (
            callee != other || arguments.iter().zip(others).any(|(old, new)| fails_to_refine(old, new)),
            [probed, other_probed],
        ),
        (
            Deed::Ends(_, Some(End::Returned(old)), probed),
            Deed::Ends(_, Some(End::Returned(new)), other_probed),
        ) => (
            old.as_ref().zip(new.as_ref()).is_some_and(|(old, new)| fails_to_refine(old, new)),
            [probed, other_probed],
        ),
        (Deed::Ends(_, None, _), Deed::Ends(_, None, _)) => return None,
        _ => return Some(None),
    };
    match bytes {
        _ if differs => Some(None),
        [Some(old), Some(new)] if fails_to_refine(old, new) => Some(Some([old, new])),
        _ => None,
    }
}

/// Provenance is left out of it, as the LangRef does not settle what it is for a pointer that was a number.
fn fails_to_refine(old: &Datum, new: &Datum) -> bool {
    match (old, new) {
        (Datum::Poison | Datum::Unknown(_), _) | (_, Datum::Unknown(_)) => false,
        (Datum::Vector(lanes), _) => {
            lanes.iter().zip(0..).any(|(old, place)| fails_to_refine(old, new.lane(place)))
        }
        (Datum::Aggregate(members), _) => {
            members.iter().zip(0..).any(|(old, place)| fails_to_refine(old, new.member(place)))
        }
        _ => old.int() != new.int(),
    }
}

/// The first step of the second run that goes wrong and on which the difference may depend, with the first run's step for
/// the same value. A value goes wrong if it differs from its namesake, or has none and is the first poison.
fn origin([first, second]: &[Run; 2], shown: usize) -> Option<(usize, Option<usize>)> {
    let (function, meaning) = (second.cx.function(), second.cx.meaning());
    let is_decisive =
        |inst| !meaning.effects(inst).is_empty() || Some(inst) == second.inst_of(&second.deeds[shown]);
    let roots = function
        .insts
        .keys()
        .filter(|&inst| is_decisive(inst))
        .flat_map(|inst| function.inputs_of(inst))
        .map(Term::from);
    let (mut feeding, mut waiting) = (
        FxHashSet::default(),
        Vec::from_iter(roots.chain(function.blocks.keys().filter_map(|it| meaning.returned(it)))),
    );
    while let Some(term) = waiting.pop() {
        if feeding.insert(term) {
            waiting.extend(&meaning[term].args);
        }
    }
    let named = |run: &Run, deed: &Deed| match deed {
        Deed::Computes(term, _) => Some((run.cx.term(*term).to_string(), type_of(run.cx, *term).clone())),
        _ => None,
    };
    let mut unmatched: Vec<Option<(String, Type)>> =
        first.deeds.iter().map(|deed| named(first, deed)).collect();
    let ends_in_poison = match &second.deeds[shown] {
        Deed::Calls { arguments, probed, .. } => arguments.iter().chain(probed).any(Datum::has_poison),
        Deed::Ends(_, Some(End::Returned(result)), probed) => {
            result.iter().chain(probed).any(Datum::has_poison)
        }
        deed => matches!(deed, Deed::Ends(_, Some(End::Undefined(what)), _) if what.contains("poison")),
    };
    second.deeds[..shown].iter().enumerate().find_map(|(step, deed)| {
        let Deed::Computes(term, value) = deed else { return None };
        let twin = unmatched.iter().position(|other| *other == named(second, deed));
        twin.inspect(|&twin| unmatched[twin] = None);
        let is_wrong = match twin.map(|twin| &first.deeds[twin]) {
            Some(Deed::Computes(_, old)) => {
                fails_to_refine(old, value) && value.has_poison() == ends_in_poison
            }
            _ => value.has_poison() && ends_in_poison,
        };
        (is_wrong && feeding.contains(term)).then_some((step, twin))
    })
}
