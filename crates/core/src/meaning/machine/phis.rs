//! PHIs that the text spells. One may take only a part of a register, as in `%1.sub_32, %bb.2`. That
//! part, like a variable, is read at the end of the predecessor, so such a PHI is completed last.

use irlens_ir::Role;
use irlens_ir::{Block, Function, Inst, Operand, OperandFlags};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lowering::Lowering;
use super::variables::Variables;
use crate::meaning::{Cause, Op, Shape, Term};

#[derive(Default)]
pub(super) struct PhiParts {
    /// For each predecessor, the operands that want a part from it, by their place in the function.
    wanted: FxHashMap<Block, Vec<usize>>,
    taken: FxHashMap<usize, Term>,
    waiting: Vec<(Inst, Term)>,
}

impl PhiParts {
    pub fn of(function: &Function, variables: &Variables) -> PhiParts {
        let mut parts = PhiParts::default();
        for phi in function.insts.keys().filter(|&inst| function.is_phi(inst)) {
            for (place, _, from) in
                inputs(function, phi).filter(|(_, input, _)| is_read_on_edge(input, variables))
            {
                parts.wanted.entry(from).or_default().push(place);
            }
        }
        parts
    }
}

fn is_read_on_edge(input: &Operand, variables: &Variables) -> bool {
    !input.is_def()
        && (input.subregister.is_some() || input.value().is_some_and(|value| variables[value].is_some()))
}

fn inputs(function: &Function, phi: Inst) -> impl Iterator<Item = (usize, &Operand, Block)> {
    let places = (function[phi].operands.start as usize + 1
        ..function[phi].operands.end.saturating_sub(1) as usize)
        .step_by(2);
    places.filter_map(|place| Some((place, &function.operands[place], function.operands[place + 1].block()?)))
}

impl Lowering<'_> {
    pub(super) fn phi(&mut self, result: &Operand) -> Option<()> {
        let is_left_behind = |operand: &Operand| operand.value().is_some_and(|it| self.is_left_behind(it));
        if self.is_scalar(result.value()?) && self.operands().iter().any(is_left_behind) {
            return None;
        }
        if self.operands().iter().any(|operand| is_read_on_edge(operand, &self.variables)) {
            let phi = self.define(result, Op::Unknown(Cause::IllFormed), &[])?;
            self.parts.waiting.push((self.inst, phi));
            return Some(());
        }
        let shape = self.shape_of(result);
        let incoming = self.phi_inputs(self.inst, shape)?;
        let terms: SmallVec<[Term; 4]> = incoming.iter().map(|&(term, _)| term).collect();
        self.define(result, Op::Phi(incoming.iter().map(|&(_, from)| from).collect()), &terms).map(drop)
    }

    fn phi_inputs(&mut self, phi: Inst, shape: Shape) -> Option<SmallVec<[(Term, Block); 4]>> {
        let term =
            |(place, input, from): (usize, &Operand, Block)| match is_read_on_edge(input, &self.variables) {
                _ if input.flags.contains(OperandFlags::UNDEF) => {
                    Some((self.builder.given(Op::Undef, shape, &[]), from))
                }
                true => Some((*self.parts.taken.get(&place)?, from)),
                false => Some((input.value()?.into(), from)),
            };
        inputs(self.function, phi).map(term).collect()
    }

    /// The block's last instruction must still be open, to take the terms.
    pub(super) fn take_parts_for_phis(&mut self, from: Block) {
        for place in self.parts.wanted.remove(&from).unwrap_or_default() {
            self.note_use(place, Role::Use);
            let part = self.read_term(&self.function.operands[place]);
            self.parts.taken.extend(part.map(|part| (place, part)));
        }
    }

    pub(super) fn complete_phis(&mut self) {
        for (inst, phi) in std::mem::take(&mut self.parts.waiting) {
            if let Some(incoming) = self.phi_inputs(inst, self.builder.shape(phi)) {
                self.builder.set_incoming(phi, &incoming);
            }
        }
    }
}
