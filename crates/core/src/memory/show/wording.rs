//! Reasons as clauses for people.

use irlens_ir::{Inst, Slot};

use crate::meaning::{Op, Term};
use crate::memory::Memory;
use crate::memory::alias::{Aliases, ObjectKind, Reading};
use crate::memory::location::{Location, Query, Size};
use crate::memory::verdict::{AliasResult, Reason, Verdict};
use crate::rich;
use crate::source::{short_name, symbol};
use crate::view::{Piece, Rich, counted};

/// Speaks of the function itself, or of the IR that is embedded beside it.
struct Speaker<'a> {
    aliases: Aliases<'a>,
    is_embedded: bool,
}

impl Memory<'_> {
    fn speaker(&self, verdict: &Verdict) -> Speaker<'_> {
        let embedded = self.embedded().filter(|_| verdict.is_embedded);
        Speaker { aliases: embedded.unwrap_or(self.aliases()), is_embedded: embedded.is_some() }
    }

    /// A clause that can follow a colon. "It" is the write that was tested.
    pub(crate) fn reason(&self, verdict: &Verdict) -> Rich {
        let speaker = self.speaker(verdict);
        let lead = if speaker.is_embedded { "in the embedded IR, " } else { "" };
        rich![lead, speaker.clause(verdict), Piece::cause(verdict.reason)]
    }

    /// Whether a write has the type that C lets alias every other.
    pub(crate) fn is_through_char(&self, write: Inst) -> bool {
        let tag = self.footprint(write).and_then(|footprint| footprint.tags.tbaa);
        tag.is_some_and(|tag| self.aliases().type_name(tag) == "omnipotent char")
    }

    /// `4 bytes at %p + 8`, and whatever else the query reads.
    pub(crate) fn subject(&self, query: &Query) -> Rich {
        let beyond =
            self.footprint(query.inst).filter(|footprint| !footprint.is_confined()).map(|footprint| {
                Rich::from(if footprint.elsewhere.is_empty() {
                    "its own state"
                } else {
                    "any memory that it can reach"
                })
            });
        let parts: Vec<Rich> =
            query.locations.iter().map(|location| self.place(location)).chain(beyond).collect();
        if parts.is_empty() { "nothing".into() } else { Rich::join(parts, " and ") }
    }

    pub(crate) fn place(&self, location: &Location) -> Rich {
        let extent = match location.size {
            Size::Exact(count) => format!("{} at ", counted(count, "byte")),
            Size::AtMost(count) => format!("up to {} at ", counted(count, "byte")),
            Size::After => "any bytes from ".into(),
            Size::Anywhere => "any bytes around ".into(),
        };
        let Some(address) = &location.address else {
            return rich![extent, "the address of its memory operand"];
        };
        let signed = |number: i64| if number < 0 { " - " } else { " + " };
        let mut text =
            rich![extent, Speaker { aliases: self.aliases(), is_embedded: false }.term(address.base.term)];
        for index in &address.indices {
            text.push(signed(index.scale));
            text.push(match (index.reading, index.scale.unsigned_abs()) {
                (Reading::Displacement, _) => "the offset of ".into(),
                (_, 1) => String::new(),
                (_, scale) => format!("{scale} × "),
            });
            text.push(self.cx.term(index.leaf.term));
        }
        if address.offset != 0 {
            text.push(format!("{}{}", signed(address.offset), address.offset.unsigned_abs()));
        }
        text.with(if address.leaves().any(|leaf| leaf.is_stale) { " of any iteration" } else { "" })
    }
}

/// Clang calls a C++ class by the symbol of its name.
fn type_names(text: &str) -> String {
    let name = |word: &str| short_name(&format!("_Z{}", word.strip_prefix("_ZTS")?));
    text.split(' ').map(|word| name(word).unwrap_or_else(|| word.into())).collect::<Vec<_>>().join(" ")
}

fn global(name: &str) -> Piece {
    Piece::code(symbol(name))
}

fn slot(slot: Slot) -> Piece {
    Piece::Code(crate::meaning::slot_name(slot))
}

impl Speaker<'_> {
    /// The embedded function's values are not the page's, so they cannot be clicked.
    fn plain(&self, piece: Piece) -> Piece {
        if self.is_embedded { Piece::code(piece) } else { piece }
    }

    fn term(&self, term: Term) -> Piece {
        match &self.aliases.cx.meaning()[term].op {
            // MIR takes a symbol's address in many places, and its own name says more than any of them.
            Op::Slot(which) => slot(*which),
            Op::Global(name) => global(name),
            _ => self.plain(self.aliases.cx.term(term)),
        }
    }

    fn inst(&self, inst: Inst) -> Piece {
        self.plain(self.aliases.cx.inst(inst))
    }

    /// `the alloca %x`.
    fn object(&self, base: Term) -> Rich {
        let noun = match self.aliases.object(base).kind {
            ObjectKind::Stack => "the alloca ",
            ObjectKind::Global => "the global ",
            ObjectKind::Exclusive if self.aliases.object(base).is_by_value => "the `byval` argument ",
            ObjectKind::Exclusive => "the `noalias` argument ",
            ObjectKind::Fresh => "the allocation ",
            ObjectKind::Outside if self.is_argument(base) => "the argument ",
            _ => "",
        };
        rich![noun, self.term(base)]
    }

    fn is_argument(&self, base: Term) -> bool {
        self.aliases.cx.meaning()[base].op == Op::Argument
    }

    fn clause(&self, verdict: &Verdict) -> Rich {
        let is_no_alias = verdict.result == AliasResult::NoAlias;
        let apart_by = |count| format!("they start {} apart in ", counted(count, "byte"));
        let outcome = if is_no_alias { ", so they share no byte" } else { ", so they can overlap" };
        match verdict.reason {
            Reason::Empty => "one of the two has no bytes".into(),
            Reason::Nowhere => "nothing can be accessed through a null or undefined pointer".into(),
            Reason::DistinctObjects(one, other) => {
                rich![self.object(one), " and ", self.object(other), " are different objects"]
            }
            Reason::NotFromCaller { local, outside } => {
                rich![self.object(outside), " cannot point into ", self.object(local)]
            }
            Reason::NotEscaped { local, fetched } => {
                rich![
                    self.object(local),
                    " has not escaped, so ",
                    self.term(fetched),
                    " cannot point into it"
                ]
            }
            Reason::TooSmall { object, size } => {
                rich![
                    self.object(object),
                    format!(" has only {}, too few to hold the other access", counted(size, "byte"))
                ]
            }
            Reason::PastTheOther { object } => {
                rich![
                    "the `inbounds` offset of one would lie beyond the other, even inside ",
                    self.object(object)
                ]
            }
            Reason::Distance { base, bytes } => rich![apart_by(bytes), self.term(base), outcome],
            Reason::SlotDistance { slot: which, bytes: 0 } => rich!["both are at one place in ", slot(which)],
            Reason::SlotDistance { slot: which, bytes } => rich![apart_by(bytes), slot(which), outcome],
            Reason::Stride { base, modulus } => {
                rich![
                    format!("they take different parts of every {} from ", counted(modulus, "byte")),
                    self.term(base)
                ]
            }
            Reason::Ranges { base } => {
                rich!["the ranges of their offsets from ", self.term(base), " do not meet"]
            }
            Reason::EveryChoice(chooser) if is_no_alias => {
                rich!["they do not alias whichever pointer ", self.term(chooser), " takes"]
            }
            Reason::EveryChoice(chooser) => {
                rich!["they overlap whichever pointer ", self.term(chooser), " takes"]
            }
            Reason::InStep(one, other) => {
                rich![self.term(one), " and ", self.term(other), " choose together, and no pair aliases"]
            }
            Reason::Types(one, other) => {
                let name = |tag| Piece::Code(type_names(&self.aliases.type_name(tag)));
                rich!["`!tbaa` says that ", name(one), " and ", name(other), " never overlap"]
            }
            Reason::Scopes => "the `!noalias` list of one names the `!alias.scope` of the other".into(),
            Reason::DistinctSlots(one, other) => {
                rich![slot(one), " and ", slot(other), " are different stack objects"]
            }
            Reason::SpillSlot(which) => rich![slot(which), " is a spill slot, which no pointer reaches"],
            Reason::SameAddress => "they start at the same address".into(),
            Reason::Unrelated(one, other) => {
                rich![self.object(one), " and ", self.object(other), " may point into the same object"]
            }
            Reason::Escaped { local, at } => {
                rich![self.object(local), " escapes at ", self.inst(at), ", so other code may reach it"]
            }
            Reason::UnknownIndex { base, index } => {
                rich!["both are in ", self.term(base), ", at a distance that depends on ", self.term(index)]
            }
            Reason::UnknownExtent { base } => {
                rich!["both are in ", self.term(base), ", and how far one of them extends is unknown"]
            }
            Reason::OtherIteration(term) => {
                rich![self.term(term), " may have had another value in another iteration"]
            }
            Reason::SomeChoice(chooser) => rich![
                "not every pointer that ",
                self.term(chooser),
                " can take is known not to alias the other"
            ],
            Reason::NoAddress => "nothing is known of one of the two addresses".into(),
            Reason::AddressSpaces(one, other) => {
                format!("they are in address spaces {one} and {other}, whose addresses cannot be compared").into()
            }
            Reason::Marker => "it only marks a place, and writes nothing".into(),
            Reason::OnlyReads => "it only reads, and orders no later load".into(),
            Reason::WritesNothingVisible => "it writes no memory that a pointer can reach".into(),
            Reason::OutOfReach { local, is_for_writing: true } => {
                rich!["no other code has a pointer that may write ", self.object(local)]
            }
            Reason::OutOfReach { local, .. } => rich!["no other code has a pointer to ", self.object(local)],
            Reason::PassedForWriting(base) => {
                rich!["it is given a pointer into ", self.object(base), ", and may write through it"]
            }
            Reason::TailCall(base) => rich!["a `tail` call does not access ", self.object(base)],
            Reason::NotErrno => "it writes `errno`, which this cannot be".into(),
            Reason::OperatorNew => "LLVM takes `operator new` to write nothing but its result".into(),
            Reason::Constant(base) => rich!["what ", self.term(base), " points to never changes"],
            Reason::Invariant => "the access is marked as one of memory that never changes".into(),
            Reason::Allocates(base) => rich!["it allocates ", self.term(base)],
            Reason::WritesAnywhere(Some(base)) => rich![
                "the callee may write any memory that it can reach, and it may reach ",
                self.object(base)
            ],
            Reason::WritesAnywhere(None) => "the callee may write any memory that it can reach".into(),
            Reason::ReadsAnywhere(Some(base)) => {
                rich!["it writes through ", self.object(base), ", which the reader may reach"]
            }
            Reason::ReadsAnywhere(None) => "it writes memory that the reader may reach".into(),
            Reason::SharedState => "both may access memory other than through their arguments".into(),
            Reason::Errno => "one of the two accesses `errno`, and the other may".into(),
            Reason::Ordered => {
                "it is an ordered atomic operation, after which another thread's writes may show".into()
            }
            Reason::BothVolatile => "both are volatile, so they keep their order".into(),
            Reason::VolatileState => "it is volatile, so it may change hidden state, which the call reads".into(),
            Reason::SharedRead => {
                "it reads the same bytes, which LLVM counts where the other call's parameter is not `readonly`".into()
            }
            Reason::FreesStack(base) => rich!["it may free ", self.object(base)],
            Reason::Opaque => "what it does to memory is unknown".into(),
        }
    }
}
