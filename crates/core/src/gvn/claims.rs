//! What an instruction claims beyond its value: flags, attributes and metadata.
//!
//! Where a claim is untrue the result is poison. So an instruction that comes to stand for another
//! keeps only the claims that both make.

use std::fmt::Write;

use irlens_ir::{Attribute, Call, Detail, Flags, Function, Inst, Int, Name, Opcode, Span, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::draft::{AdditionKind, Holder};
use super::events::{Event, Recorder};
use super::numbering::Numbering;
use super::table::Number;

/// What an instruction no longer claims.
#[derive(Clone, Default)]
pub(super) struct Loss {
    pub flags: Flags,
    /// Attributes and attachments.
    pub spans: Vec<Span>,
}

#[derive(Default)]
pub(super) struct Claims<'a> {
    pub by_inst: FxHashMap<Inst, Loss>,
    /// The inputs that compute the number for which a PHI stands. Their claims are the PHI's.
    pub behind_phi: FxHashMap<Holder, Vec<Holder>>,
    /// Each PHI, with how many inputs were behind it, and what they have been made fit to stand for.
    /// PHIs form long chains and cycles, which need not be followed twice.
    weakened_phis: FxHashSet<(Holder, usize, Option<Profile<'a>>)>,
}

/// All that an instruction claims.
#[derive(PartialEq, Eq, Hash)]
struct Profile<'a> {
    operation: Operation<'a>,
    flags: Flags,
    promises: Vec<(Subject, &'a str)>,
}

/// What a claim is about: the result, or an argument by its place and its number. Two calls with one
/// number may take their arguments in either order.
type Subject = Option<(usize, Option<Number>)>;

/// An opcode, with a `getelementptr`'s source type and those of its indices that are constants.
type Operation<'a> = (Opcode, Option<&'a Type>, SmallVec<[Option<&'a Int>; 4]>);

/// The same flag means something else on another opcode, or on a `getelementptr` that reaches the
/// same address by other steps.
fn operation(function: &Function, inst: Inst) -> Operation<'_> {
    let Detail::Source(ty) = &function[inst].detail else {
        return (function[inst].opcode, None, SmallVec::new());
    };
    let indices = function.inputs_of(inst).skip(1).map(|index| function.int_constant(index));
    (function[inst].opcode, Some(ty), indices.collect())
}

/// These attributes promise something of a value. All others say how it is passed.
fn is_promise(attribute: &Attribute) -> bool {
    let promises = [
        "nonnull",
        "noundef",
        "range",
        "nofpclass",
        "dereferenceable",
        "dereferenceable_or_null",
        "noalias",
        "nocapture",
        "captures",
        "readonly",
        "readnone",
        "writeonly",
        "nofree",
        "returned",
        "writable",
    ];
    promises.contains(&attribute.name.as_str())
}

/// The attributes of the result and of each argument, with their place. The alignment of an
/// argument is a promise too, unless the argument is passed by value.
fn attributes(call: &Call) -> impl Iterator<Item = (usize, &Attribute, bool)> {
    let lists = std::iter::once(&call.attributes.result).chain(&call.attributes.parameters);
    lists.enumerate().flat_map(|(place, list)| {
        let is_copied = list.iter().any(|attribute| attribute.name == "byval");
        list.iter().map(move |it| (place, it, is_promise(it) || (it.name == "align" && !is_copied)))
    })
}

/// What two calls must share to be the same operation.
pub(super) fn passing(function: &Function, call: &Call) -> Name {
    let mut text = call.convention.as_deref().unwrap_or_default().to_owned();
    for (place, attribute, _) in attributes(call).filter(|&(.., is_promise)| !is_promise) {
        let _ = write!(text, " {place}:{}", function.source(attribute.span));
    }
    text.into()
}

impl<'a> Claims<'a> {
    /// Makes a holder fit to stand for `other`, or for an instruction that claims nothing.
    pub fn weaken(
        &mut self,
        values: &Numbering<'a>,
        recorder: &mut Recorder,
        holder: Holder,
        other: Option<Inst>,
    ) {
        if values.function.is_mir() {
            return;
        }
        let mut waiting: SmallVec<[Holder; 4]> = smallvec![holder];
        while let Some(holder) = waiting.pop().map(|holder| values.draft.current(holder)) {
            let term = match holder {
                Holder::Term(term) => Some(term),
                Holder::Added(added) => {
                    let addition = &values.draft.additions[added];
                    matches!(addition.kind, AdditionKind::Copy { .. }).then_some(addition.made_for)
                }
                Holder::Literal(_) => None,
            };
            if let Some(inst) = term.and_then(|term| values.meaning[term].inst) {
                self.keep_common_claims(values, recorder, inst, other);
            }
            if let Some(behind) = self.behind_phi.get(&holder) {
                let profile = other.map(|other| self.profile(values, other));
                if self.weakened_phis.insert((holder, behind.len(), profile)) {
                    waiting.extend_from_slice(behind);
                }
            }
        }
    }

    fn profile(&self, values: &Numbering<'a>, inst: Inst) -> Profile<'a> {
        Profile {
            operation: operation(values.function, inst),
            flags: self.flags_left(values, inst),
            promises: self.claims_left(values, inst).map(|(place, text, _)| (place, text)).collect(),
        }
    }

    /// A PHI's own claims are its fast-math flags.
    pub fn drop_flags_of_phi(
        &mut self,
        values: &Numbering<'a>,
        recorder: &mut Recorder,
        phi: Holder,
        other: Option<Inst>,
    ) {
        if let Holder::Term(phi) = phi
            && let Some(inst) = values.meaning[phi].inst.filter(|_| !values.function.is_mir())
        {
            self.keep_common_claims(values, recorder, inst, other);
        }
    }

    fn keep_common_claims(
        &mut self,
        values: &Numbering<'a>,
        recorder: &mut Recorder,
        inst: Inst,
        other: Option<Inst>,
    ) {
        let function = values.function;
        let other = other.filter(|&other| operation(function, other) == operation(function, inst));
        let flags = self.flags_left(values, inst)
            - other.map_or(Flags::empty(), |other| self.flags_left(values, other));
        let shared: FxHashSet<_> = other
            .into_iter()
            .flat_map(|other| self.claims_left(values, other))
            .map(|it| (it.0, it.1))
            .collect();
        let spans: Vec<Span> = self
            .claims_left(values, inst)
            .filter(|claim| !shared.contains(&(claim.0, claim.1)))
            .map(|claim| claim.2)
            .collect();
        if !flags.is_empty() || !spans.is_empty() {
            let total = self.by_inst.entry(inst).or_default();
            total.flags |= flags;
            total.spans.extend(&spans);
            recorder.emit(|| Event::Weakened { inst, loss: Loss { flags, spans } });
        }
    }

    pub fn flags_left(&self, values: &Numbering<'a>, inst: Inst) -> Flags {
        values.function[inst].flags - self.by_inst.get(&inst).map_or(Flags::empty(), |loss| loss.flags)
    }

    /// Each promising attribute and attachment: its subject, its text and its span.
    fn claims_left(
        &self,
        values: &Numbering<'a>,
        inst: Inst,
    ) -> impl Iterator<Item = (Subject, &'a str, Span)> {
        let function = values.function;
        let argument = move |index: usize| {
            let value = function.call_arguments(inst).get(index).and_then(|it| it.value());
            (index, value.map(|value| values.number_of(Holder::Term(value.into()))))
        };
        let is_note = |kind: &str| {
            matches!(kind, "dbg" | "prof" | "srcloc" | "annotation" | "DIAssignID")
                || kind.starts_with("llvm.")
        };
        let attached =
            function[inst].attachments.iter().filter(move |it| !is_note(&it.kind)).map(|it| (None, it.span));
        let promised = function[inst]
            .call()
            .into_iter()
            .flat_map(attributes)
            .filter(|it| it.2)
            .map(move |(place, it, _)| (place.checked_sub(1).map(argument), it.span));
        let lost = self.by_inst.get(&inst).map_or(&[][..], |loss| &loss.spans);
        attached
            .chain(promised)
            .filter(|(_, span)| !lost.contains(span))
            .map(|(place, span)| (place, function.source(span), span))
    }
}
