//! What `noalias` and `!tbaa` forbid of a pair of accesses.

use super::behaviour::Claim;
use super::execution::Execution;
use super::provenance;
use crate::memory::are_disjoint_types;

/// Each pair of accesses is compared.
const MOST_ACCESSES: usize = 300;
const MOST_TYPED: usize = 120;

impl Execution<'_, '_> {
    /// Only for the first function, since the second's tags are claims. Leaving some out can only spoil a proof.
    pub fn heed_type_tags(&mut self) {
        let typed = self.behaviour.accesses.iter().filter_map(|access| Some((access, access.type_tag?)));
        let typed = Vec::from_iter(typed.take(if self.plan.side == 0 { MOST_TYPED } else { 0 }));
        for (place, &(one, tag)) in typed.iter().enumerate() {
            let others = typed[..place].iter().filter(|(other, own)| {
                (one.writes || other.writes) && are_disjoint_types(self.cx.module(), tag, *own)
            });
            let conflicts = others.map(|(other, _)| one.conflicts(other, &self.world.objects));
            self.behaviour.traps.extend(conflicts.filter(|&conflict| !self.formulas.is_false(conflict)));
        }
    }

    /// What a `noalias` argument reaches, nothing else may, if either writes. Once it is captured, any pointer may be based on it.
    pub fn heed_noalias(&mut self) -> Result<(), String> {
        let formulas = self.formulas;
        let claim = |what: &str, place: usize, when| Claim {
            what: what.into(),
            detail: place.to_string(),
            when,
            subject: Vec::new(),
        };
        for (names, what) in
            [("noalias", "the attribute `noalias`"), ("captures nocapture", "the attribute `captures`")]
        {
            for place in self
                .arguments_with(names)
                .into_iter()
                .filter(|&place| !formulas.is_false(self.is_captured[place]))
            {
                self.behaviour.claims.push(claim(what, place, self.is_captured[place]));
                self.behaviour.doubts.push((what.into(), self.is_captured[place]));
            }
        }
        for place in self.arguments_with("noalias") {
            let accesses = &self.behaviour.accesses;
            if accesses.len() > MOST_ACCESSES {
                return Err("`noalias` in a function with so many accesses".into());
            }
            let is_based = Vec::from_iter(
                accesses.iter().map(|it| provenance::is_based_on(formulas, it.provenance, Some(place))),
            );
            for (own, other) in
                (0..accesses.len()).flat_map(|own| (0..accesses.len()).map(move |other| (own, other)))
            {
                let is_foreign = formulas
                    .but_not(formulas.but_not(is_based[own], is_based[other]), self.is_captured[place]);
                if !formulas.is_false(is_foreign) {
                    self.behaviour.traps.push(
                        formulas
                            .and(is_foreign, accesses[own].conflicts(&accesses[other], &self.world.objects)),
                    );
                }
            }
        }
        Ok(())
    }
}
