//! The ways in which the second function can fail to refine the first, as formulas.

use rustc_hash::FxHashMap;

use super::behaviour::{Call, Callee, Claim};
use super::bytes::Bytes;
use super::memory::{Memory, Place, Reached, World};
use super::provenance::{self, NOWHERE, OBJECT_BITS};
use super::question::{Question, uncovered};
use super::values::Scalar;
use crate::solver::{Formulas, Word};

/// Each call of one function is compared with each of the other's that has its callee.
const MOST_PAIRS: usize = 20_000;

pub(super) struct Mismatch {
    /// The second has undefined behaviour, makes other calls, or gives or leaves other bits.
    pub in_behaviour: Vec<Word>,
    /// The same, or a pointer has another provenance.
    pub with_provenance: Vec<Word>,
    /// The second says something that is not modelled, and the first does not.
    pub in_claims: Vec<(String, Word)>,
    /// Memory is compared at this one byte, which the solver picks, by its object and its offset.
    pub probe: Place,
    pub probe_variables: [Word; 2],
}

impl Mismatch {
    pub fn of(question: &mut Question) -> Result<Mismatch, String> {
        let Question { formulas, world, behaviours: [first, second], .. } = question;
        let (formulas, pairs) = (
            *formulas,
            first.calls.iter().flat_map(|old| second.calls.iter().filter(|new| new.callee == old.callee)),
        );
        if pairs.count() > MOST_PAIRS {
            return Err(uncovered("a function with so many calls".into()));
        }
        let probe_variables @ [object, offset] =
            [OBJECT_BITS, world.objects.width].map(|width| formulas.variable(width));
        let has_memory = [&*first, second]
            .iter()
            .any(|it| it.accesses.iter().any(|access| access.writes) || !it.calls.is_empty());
        let object =
            if world.objects.is_flat || !has_memory { world.objects.numbered(NOWHERE) } else { object };
        let probe = Place {
            object,
            address: if has_memory {
                formulas.add(world.objects.extent(object, 0).start, offset)
            } else {
                offset
            },
            align: 1,
        };
        let is_uncut = formulas.not(formulas.any(second.cuts.iter().copied()));
        let mut ways = |by_provenance: bool| {
            let mut comparison = Comparison { formulas, world, probe, by_provenance };
            let mut ways = comparison.calls(&first.calls, &second.calls)?;
            if let (Some(old), Some(new)) = (&first.ending, &second.ending) {
                let outside =
                    Reached { elsewhere: formulas.truth(true), escaped: Vec::new(), given: Vec::new() };
                let differs = formulas.or(
                    comparison.values(&old.result, &new.result),
                    comparison.memories([old.memory, new.memory], [&outside; 2]),
                );
                ways.push(formulas.all([old.guard, new.guard, differs]));
            }
            Ok::<_, String>(
                ways.into_iter()
                    .map(|way| formulas.and(way, is_uncut))
                    .chain(second.traps.iter().copied())
                    .collect(),
            )
        };
        let (in_behaviour, with_provenance) = (ways(false)?, ways(true)?);
        Ok(Mismatch {
            in_behaviour,
            with_provenance,
            in_claims: new_claims(formulas, &first.claims, &second.claims),
            probe,
            probe_variables,
        })
    }
}

fn new_claims(formulas: &Formulas, first: &[Claim], second: &[Claim]) -> Vec<(String, Word)> {
    let mut alike = FxHashMap::<_, Vec<&Claim>>::default();
    first.iter().for_each(|claim| alike.entry((&claim.what, &claim.detail)).or_default().push(claim));
    let is_new = |new: &Claim| {
        let olds = alike.get(&(&new.what, &new.detail)).map_or(&[][..], Vec::as_slice);
        if olds.iter().any(|old| old.when == new.when && old.subject == new.subject) {
            return None;
        }
        let is_repeated =
            olds.iter().map(|old| formulas.and(old.when, are_equal(formulas, &old.subject, &new.subject)));
        Some((new.what.clone(), formulas.but_not(new.when, formulas.any(is_repeated))))
    };
    second.iter().filter_map(is_new).collect()
}

fn are_equal(formulas: &Formulas, one: &[Word], other: &[Word]) -> Word {
    let fit = one.iter().map(|&it| formulas.width_of(it)).eq(other.iter().map(|&it| formulas.width_of(it)));
    if fit {
        formulas.all(one.iter().zip(other).map(|(&x, &y)| formulas.equal(x, y)))
    } else {
        formulas.truth(false)
    }
}

/// Each method gives the condition under which the new does not refine the old.
struct Comparison<'c, 'w> {
    formulas: &'c Formulas,
    world: &'c mut World<'w>,
    probe: Place,
    by_provenance: bool,
}

impl Comparison<'_, '_> {
    fn values(&self, old: &[Scalar], new: &[Scalar]) -> Word {
        let formulas = self.formulas;
        let scalar = |(old, new): (&Scalar, &Scalar)| {
            let [old_object, new_object] = [old, new].map(|it| provenance::object(formulas, it.provenance));
            // A number, or a pointer that reaches nothing, is refined by any pointer with its address.
            let reaches_as_much = formulas.any([
                formulas.truth(!self.by_provenance),
                formulas.is_zero(old_object),
                formulas.equal(old_object, new_object),
            ]);
            let is_same = formulas.but_not(
                formulas.and(are_equal(formulas, &[old.bits], &[new.bits]), reaches_as_much),
                new.is_poison,
            );
            if old == new { formulas.truth(false) } else { formulas.not(formulas.or(old.is_poison, is_same)) }
        };
        formulas.any(old.iter().zip(new).map(scalar).chain([formulas.truth(old.len() != new.len())]))
    }

    /// Only where both let others look.
    fn memories(&mut self, memories: [Memory; 2], seen: [&Reached; 2]) -> Word {
        let formulas = self.formulas;
        let is_seen = formulas.all(seen.map(|it| it.includes(&self.world.objects, self.probe.object)));
        if memories[0] == memories[1] || formulas.is_false(is_seen) {
            return formulas.truth(false);
        }
        let extent = self.world.objects.extent(self.probe.object, 0);
        let is_inside = formulas.or(
            formulas.truth(self.world.objects.is_flat),
            formulas.not(formulas.at_most(extent.size, formulas.sub(self.probe.address, extent.start))),
        );
        let [old, new] = memories.map(|memory| self.world.read(memory, self.probe, 1));
        let scalar =
            |byte: Bytes, is_poison| Scalar { bits: byte.bits, is_poison, provenance: byte.provenance };
        let as_defined = self.values(
            &[scalar(old, formulas.or(old.is_poison, old.is_undef))],
            &[scalar(new, formulas.or(new.is_poison, new.is_undef))],
        );
        formulas.all([
            is_seen,
            is_inside,
            formulas.or(as_defined, formulas.but_not(new.is_poison, old.is_poison)),
        ])
    }

    /// Each call that others see must have one in the other function, with its number.
    fn calls(&mut self, first: &[Call], second: &[Call]) -> Result<Vec<Word>, String> {
        let formulas = self.formulas;
        let [first, second] = [first, second]
            .map(|calls| Vec::from_iter(calls.iter().filter_map(|call| Some((call, call.event.as_ref()?)))));
        let (mut twins, mut ways) = (vec![Vec::new(); first.len()], Vec::new());
        for (new_call, new) in &second {
            let mut own = Vec::new();
            for (place, (old_call, old)) in
                first.iter().enumerate().filter(|(_, (_, old))| old.convention == new.convention)
            {
                let is_same = formulas.and(
                    self.have_one_callee(&old_call.callee, &new_call.callee)?,
                    formulas.equal(old.number, new.number),
                );
                if !formulas.is_false(is_same) {
                    let differs = formulas.or(
                        self.values(&old.arguments, &new.arguments),
                        self.memories([old.memory, new.memory], [&old.reads, &new.reads]),
                    );
                    own.push(formulas.but_not(formulas.and(old_call.guard, is_same), differs));
                    twins[place].push(formulas.and(new_call.guard, is_same));
                }
            }
            ways.push(lacks(formulas, new_call.guard, own));
        }
        Ok(first
            .iter()
            .zip(twins)
            .map(|((call, _), twins)| lacks(formulas, call.guard, twins))
            .chain(ways)
            .collect())
    }

    fn have_one_callee(&mut self, old: &Callee, new: &Callee) -> Result<Word, String> {
        Ok(match (old, new) {
            (Callee::Address(one), Callee::Address(other)) => self.formulas.equal(*one, *other),
            (Callee::Address(address), Callee::Named(name))
            | (Callee::Named(name), Callee::Address(address))
                if !name.starts_with("llvm.") =>
            {
                self.formulas.equal(*address, self.world.objects.global(name, 0).map_err(uncovered)?.bits)
            }
            _ => self.formulas.truth(old == new),
        })
    }
}

fn lacks(formulas: &Formulas, guard: Word, twins: Vec<Word>) -> Word {
    if twins.contains(&guard) { formulas.truth(false) } else { formulas.but_not(guard, formulas.any(twins)) }
}
