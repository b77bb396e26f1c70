//! A model as the interpreter needs it: objects, bytes and inputs. And the same for people.

use std::collections::{BTreeMap, BTreeSet};

use irlens_ir::{Int, Name, Type};
use rustc_hash::FxHashMap;

use super::run::Run;
use crate::interpreter::{Datum, Inputs, Placed, spelled};
use crate::meaning::Term;
use crate::solver::{Model, Word};
use crate::verify::behaviour::Choice;
use crate::verify::memory::{Place, Reached};
use crate::verify::provenance::{self, NOWHERE, NUMBER_BITS};
use crate::verify::question::Question;
use crate::verify::search::Goal;
use crate::verify::values::{Scalar, assembled, type_of};
use crate::view::{counted, ordinal};

const STEP_LIMIT: u64 = 1_000_000;
/// A sentence lists at most so many bytes.
const MOST_LISTED: usize = 32;

pub(in crate::verify) struct Stage<'a> {
    pub question: &'a Question<'a>,
    values: FxHashMap<Word, Int>,
    /// By their numbers.
    objects: BTreeMap<u64, Placed>,
    /// By the number of the call that leaves them, which is 0 for the start, and by their addresses.
    pub bytes: BTreeMap<(u64, u64), Datum>,
    /// The address at which memory is compared.
    pub probe: Option<u64>,
    probed_object: u64,
    /// For each function, the bits of each choice that its run makes.
    pub choices: [Vec<(Term, Int)>; 2],
    /// What each call has given that depends on its arguments alone. A real callee may ignore memory.
    pub answers: Vec<(Name, Vec<Datum>, Datum)>,
}

impl<'a> Stage<'a> {
    /// The interpreter chooses once for all uses of an undefined value, and does so as the model has it for the first or the last.
    pub fn of(goal: &Goal<'a>, model: &Model, probe: Option<Place>, by_last_use: bool) -> Stage<'a> {
        let (question, formulas, world) = (goal.question, goal.question.formulas, &goal.question.world);
        let extents = Vec::from_iter(
            world.objects.met.iter().map(|&object| (object, world.objects.uninterpreted(object))),
        );
        let values = formulas.all_values(model);
        let mut stage = Stage {
            question,
            values,
            objects: BTreeMap::new(),
            bytes: BTreeMap::new(),
            probe: None,
            probed_object: NOWHERE,
            choices: Default::default(),
            answers: Vec::new(),
        };
        for (object, extent) in extents {
            let (number, start) = (stage.number(object), stage.number(extent.start));
            let name = number
                .checked_sub(1)
                .and_then(|place| world.objects.globals.get(place as usize))
                .map(|global| global.name.clone());
            let placed = Placed {
                addresses: start..start.saturating_add(stage.number(extent.size)),
                is_constant: stage.holds(extent.is_read_only),
                name,
            };
            stage
                .objects
                .extend((number != NOWHERE && !placed.addresses.is_empty()).then_some((number, placed)));
        }
        for foreign in world.foreign.iter().filter(|it| stage.values[&it.is_there].is_one()) {
            let (address, object) = (stage.number(foreign.place.address), stage.number(foreign.place.object));
            let is_inside = stage
                .objects
                .get(&object)
                .map_or(object >> NUMBER_BITS != 0, |it| it.addresses.contains(&address));
            let byte = Scalar {
                bits: foreign.byte.bits,
                is_poison: foreign.byte.is_poison,
                provenance: foreign.byte.provenance,
            };
            if is_inside || world.objects.is_flat {
                stage.bytes.insert((stage.number(foreign.call), address), stage.datum(&byte));
            }
        }
        stage.probe = probe.map(|probe| stage.number(probe.address));
        stage.probed_object = probe.map_or(NOWHERE, |probe| stage.number(probe.object));
        stage.choices = [0, 1].map(|side| {
            let used = goal.choices(side);
            let made = question.behaviours[side]
                .choices
                .iter()
                .filter(|it| it.renews.is_none() && stage.holds(it.is_made));
            let bits = |choice: &Choice| {
                let mut uses = used.iter().filter(|it| it.renews == Some(choice.bits));
                (
                    choice.term,
                    stage.values
                        [&if by_last_use { uses.next_back() } else { uses.next() }.unwrap_or(choice).bits]
                        .clone(),
                )
            };
            made.map(bits).collect()
        });
        stage
    }

    pub fn number(&self, word: Word) -> u64 {
        self.values[&word].to_u64().unwrap_or(u64::MAX)
    }

    pub fn holds(&self, truth: Word) -> bool {
        self.values[&truth].is_one()
    }

    /// Whether the second function returns, and two uses of its result differ.
    pub fn is_result_undefined(&self) -> bool {
        self.question.behaviours[1].ending.iter().filter(|it| self.holds(it.guard)).any(|ending| {
            let (once, again) = ending.result.split_at(ending.result.len() / 2);
            once.iter().zip(again).any(|(once, again)| self.datum(once) != self.datum(again))
        })
    }

    pub fn is_probe_outside(&self) -> bool {
        let is_inside = |object: &Placed| self.probe.is_some_and(|probe| object.addresses.contains(&probe));
        self.question.world.objects.is_flat || self.objects.get(&self.probed_object).is_some_and(is_inside)
    }

    pub fn is_probe_in(&self, reached: &Reached) -> bool {
        let is_given = reached
            .given
            .iter()
            .any(|&(object, goes)| self.holds(goes) && self.number(object) == self.probed_object);
        is_given || self.holds(reached.elsewhere) && self.is_probe_outside()
    }

    fn datum(&self, scalar: &Scalar) -> Datum {
        let (bits, provenance) = (self.values[&scalar.bits].clone(), self.number(scalar.provenance));
        let (object, objects) = (provenance % (1 << provenance::OBJECT_BITS), &self.question.world.objects);
        let start = match object.checked_sub(1 << NUMBER_BITS) {
            Some(local) => objects.locals.get(local as usize).map(|local| self.number(local.start)),
            None => self.objects.get(&object).map(|it| it.addresses.start),
        };
        match () {
            _ if self.holds(scalar.is_poison) => Datum::Poison,
            _ if provenance == 0 || objects.is_flat => Datum::Int(bits),
            _ => Datum::Pointer(bits, start.unwrap_or(u64::MAX)),
        }
    }

    pub fn value(&self, side: usize, term: Term, scalars: &[Scalar]) -> Datum {
        let cx = self.question.functions[side];
        assembled(
            cx.module(),
            type_of(cx, term),
            cx.meaning()[term].shape,
            &mut scalars.iter().map(|scalar| self.datum(scalar)),
        )
    }

    pub fn inputs(&self, side: usize) -> Inputs {
        let data =
            self.question.inputs.iter().filter_map(|input| {
                input.terms[side].map(|term| (term, self.value(side, term, &input.value)))
            });
        let bytes = self.bytes.range(..(1, 0)).map(|(&(_, address), byte)| (address, byte.clone()));
        Inputs {
            data: data.collect(),
            objects: self.objects.values().cloned().collect(),
            bytes: bytes.collect(),
            step_limit: STEP_LIMIT,
            ..Inputs::default()
        }
    }

    /// Where the objects start that the inputs point into.
    fn given_objects(&self) -> Vec<u64> {
        let scalars = self.question.inputs.iter().flat_map(|input| input.value.iter());
        scalars
            .filter_map(|it| if let Datum::Pointer(_, start) = self.datum(it) { Some(start) } else { None })
            .collect()
    }

    /// A global and a local go by their names, and any other object by a letter.
    fn name_of(&self, start: u64) -> Option<String> {
        let is_given = |object: &&Placed| self.given_objects().contains(&object.addresses.start);
        let (given, others): (Vec<_>, Vec<_>) =
            self.objects.values().filter(|it| it.name.is_none()).partition(is_given);
        let (mut unnamed, objects) = (given.into_iter().chain(others), &self.question.world.objects);
        let global =
            self.objects.values().find_map(|it| it.name.as_ref().filter(|_| it.addresses.start == start));
        let local =
            objects.locals.iter().filter(|local| self.number(local.start) == start).find_map(|local| {
                (0..2)
                    .find_map(|side| Some(self.question.functions[side].term(local.terms[side]?).to_string()))
            });
        let lettered =
            |place: usize| format!("{}{}", (b'A' + place as u8 % 26) as char, "'".repeat(place / 26));
        global
            .map(|name| format!("@{name}"))
            .or_else(|| unnamed.position(|it| it.addresses.start == start).map(lettered))
            .or(local)
    }

    /// By the object that it lies in.
    pub fn spelled_address(&self, address: u64) -> String {
        let locals = self.question.world.objects.locals.iter().map(|it| {
            self.number(it.start)
                ..self.number(it.start).saturating_add(self.number(it.sizes[0]).max(self.number(it.sizes[1])))
        });
        let within = self
            .objects
            .values()
            .map(|it| it.addresses.clone())
            .chain(locals)
            .find(|range| range.contains(&address));
        self.spelled(
            &Datum::Pointer(
                Int::new(self.question.world.objects.width, address),
                within.map_or(u64::MAX, |it| it.start),
            ),
            &Type::Unknown,
        )
    }

    pub fn spelled(&self, value: &Datum, ty: &Type) -> String {
        let Datum::Pointer(address, start) = value else { return spelled(value, ty) };
        match (self.name_of(*start), address.sub(&Int::new(address.width(), *start))) {
            (None, _) if address.is_zero() => "null".into(),
            (None, _) => format!("0x{address:X}"),
            (Some(name), offset) if offset.is_zero() => format!("&{name}"),
            (Some(name), offset) => {
                format!("&{name}{}{}", if offset.is_negative() { "" } else { "+" }, offset.to_signed_string())
            }
        }
    }

    pub fn spelled_inputs(&self) -> Vec<(String, String)> {
        let shown = |input: &crate::verify::question::Input| {
            let (side, term) = (0..2).find_map(|side| Some((side, input.terms[side]?)))?;
            let cx = self.question.functions[side];
            Some((
                cx.term(term).to_string(),
                self.spelled(&self.value(side, term, &input.value), type_of(cx, term)),
            ))
        };
        self.question.inputs.iter().filter_map(shown).collect()
    }

    /// Each object's size, and those of its first bytes that a run reads.
    pub fn spelled_memory(&self, runs: &[Run]) -> Vec<String> {
        let read = BTreeSet::from_iter(runs.iter().flat_map(|run| run.read.iter().copied()));
        let held = |addresses: std::ops::Range<u64>, origin: u64| {
            let bytes = read
                .range(addresses)
                .filter_map(|&address| Some((address - origin, self.bytes.get(&(0, address))?)));
            let spelled =
                bytes.take(MOST_LISTED).map(|(offset, byte)| format!("{offset}: {}", spelled_byte(byte)));
            Some(Vec::from_iter(spelled).join(", ")).filter(|list| !list.is_empty())
        };
        let pointed_at = self.given_objects();
        let sentence = |Placed { addresses, is_constant, name }: &Placed| {
            let held = held(addresses.clone(), addresses.start).map(|list| format!(", and holds [{list}]"));
            let size = counted(
                addresses.end - addresses.start,
                if *is_constant { "read-only byte" } else { "byte" },
            );
            let is_told = held.is_some() || name.is_none() && pointed_at.contains(&addresses.start);
            Some(format!(
                "{} has {size} at 0x{:X}{}.",
                self.name_of(addresses.start).filter(|_| is_told)?,
                addresses.start,
                held.unwrap_or_default()
            ))
        };
        let flat = held(0..u64::MAX, 0)
            .filter(|_| self.question.world.objects.is_flat)
            .map(|list| format!("Memory holds [{list}]."));
        let written = self
            .bytes
            .range((1, 0)..)
            .filter(|((_, address), _)| read.contains(address))
            .take(MOST_LISTED / 4);
        let written = written.map(|(&(call, address), byte)| {
            format!(
                "The {} call writes {} at {}.",
                ordinal(call),
                spelled_byte(byte),
                self.spelled_address(address)
            )
        });
        self.objects.values().filter_map(sentence).chain(flat).chain(written).collect()
    }
}

pub(super) fn spelled_byte(byte: &Datum) -> String {
    byte.int().and_then(Int::to_u64).map_or("poison".into(), |byte| format!("0x{byte:02X}"))
}
