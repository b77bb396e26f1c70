//! What an instruction leaves in the registers, once it has read all that it needs.

use std::rc::Rc;

use irlens_ir::{Flags, Inst, Name, Operand, OperandFlags, OperandKind};
use smallvec::SmallVec;

use super::lowering::{LONGEST_LIST, Lowering};
use super::operands::Datum;
use super::registers::{Content, Root, View};
use crate::meaning::{Effects, Op};
use crate::target::table::{Role, Upper};

impl Lowering<'_> {
    /// The roots that the instruction's register mask clobbers. A call without one clobbers all physical registers.
    pub(super) fn clobbered_roots(&mut self, inst: Inst) -> Option<Rc<[Root]>> {
        if self.is_gap(inst) {
            return Some((0..self.registers.root_count()).collect());
        }
        let mask = self.function.operands_of(inst).iter().find_map(|operand| match &operand.kind {
            OperandKind::RegisterMask(mask) => Some(mask),
            _ => None,
        });
        let is_call = self.rows[inst].is_some_and(|row| row.effects.contains(Effects::CALL));
        (mask.is_some() || is_call).then(|| self.registers.clobbered_by(mask.unwrap_or(&Name::default())))
    }

    /// A header's operands only sum up those of the bundle's members.
    pub(super) fn is_bundle_header(&self, inst: Inst) -> bool {
        self.function[inst].flags.contains(Flags::BUNDLED_WITH_NEXT)
            && self.function.opcode_name(inst) == "BUNDLE"
    }

    /// The registers that an instruction reads, or those that it writes, whether its operands or its row names them.
    pub(super) fn registers_of(&mut self, inst: Inst, written: bool) -> SmallVec<[Rc<View>; 4]> {
        let spelled = self.function.operands_of(inst).iter().filter(|operand| operand.is_def() == written);
        let mut views: SmallVec<_> = spelled.filter_map(|operand| self.view_of(operand)).collect();
        let named = self.rows[inst].into_iter().flat_map(|row| &row.registers);
        let named = named.filter(|named| if written { named.is_written } else { named.is_read });
        views.extend(named.map(|named| self.registers.view(&named.name)));
        views
    }

    /// Naming a larger register beside the one that is written only keeps it alive.
    fn is_told(&self, view: &View) -> bool {
        self.writes.iter().any(|(written, ..)| written.roots.iter().any(|root| view.roots.contains(root)))
    }

    /// Where each definition is a value, so is one of which nothing is known.
    fn add_unknown_results(&mut self) {
        let is_live = |operand: &&Operand| {
            operand.is_def() && !operand.flags.contains(OperandFlags::IMPLICIT | OperandFlags::DEAD)
        };
        for result in self.operands().iter().take(LONGEST_LIST).filter(is_live) {
            let Some(view) = self.view_of(result).filter(|view| view.holds_a_number()) else { continue };
            if !self.is_told(&view) && (view.role != Role::Reserved || !result.is_implicit()) {
                let shape = self.shape_of(result);
                let unknown = self.builder.term(Op::Unknown(self.cause.clone()), shape, &[]);
                let keeps_rest = result.subregister.is_some() && view.upper == Upper::Kept;
                self.writes.push((
                    view,
                    Datum::Bits(unknown),
                    if keeps_rest { Upper::Kept } else { Upper::Lost },
                ));
            }
        }
    }

    /// Carries out the waiting writes, and makes every other register that is written ambiguous.
    pub(super) fn commit_writes(&mut self) {
        if self.is_bundle_header(self.inst) {
            return;
        }
        if self.chains.is_some() {
            self.add_unknown_results();
        }
        let mut lost: SmallVec<[Root; 8]> =
            self.clobbered_roots(self.inst).iter().flat_map(|roots| roots.iter().copied()).collect();
        for view in self.registers_of(self.inst, true).iter().filter(|view| view.role != Role::Zero) {
            lost.extend(view.roots.iter().copied().filter(|_| !self.is_told(view)));
            lost.extend(self.registers.disturbed_by(view));
        }
        let written =
            self.writes.iter().flat_map(|(view, ..)| view.roots.clone()).collect::<SmallVec<[Root; 4]>>();
        let rewritten: SmallVec<[Root; 4]> =
            written.into_iter().filter(|&root| self.note_for_bundle(root)).collect();
        let is_conditional = self.rows[self.inst].is_some_and(|row| row.is_conditional(self.operands()));
        for root in lost {
            self.note_for_bundle(root);
            self.registers.forget(root);
        }
        let writes = std::mem::take(&mut self.writes);
        let changed =
            || writes.iter().filter(|write| !matches!(write.1, Datum::Unchanged)).take(LONGEST_LIST);
        for (view, datum, upper) in writes.iter().cloned() {
            // A row does not say which of two results stays in a register that is named for both.
            let is_contested = !is_conditional && view.roots.iter().any(|root| rewritten.contains(root))
                || changed().filter(|(other, ..)| other.overlaps(&view)).count() > 1;
            if let Datum::Bits(term) = datum {
                self.notes.in_physical_registers.push(term);
            }
            let is_sure = !is_contested && !self.may_have_left;
            match datum {
                Datum::Unchanged => {}
                Datum::Bits(term)
                    if is_sure
                        && view.role != Role::Flags
                        && (view.width > 0 || !view.name.contains('.')) =>
                {
                    let term = if view.holds_a_number() { self.name_result(&view, term) } else { term };
                    self.registers.write(&view, term, self.builder.shape(term), upper);
                    if !self.builder.is_named(term) || self.builder.meaning().value_of(term).is_some() {
                        self.notes.written.entry(self.inst).or_insert((view.name.clone(), term));
                    }
                }
                Datum::Flags(flags) if !self.may_have_left && view.role == Role::Flags => {
                    self.registers.ssa.define(view.roots[0], Content::Flags(flags))
                }
                Datum::Case(table, index) if is_sure && view.roots.len() == 1 => {
                    self.registers.ssa.define(view.roots[0], Content::Case(table, index))
                }
                _ => view.roots.iter().for_each(|&root| self.registers.forget(root)),
            }
        }
    }

    /// Remembers a root's content for the rest of a parallel bundle. True if the bundle wrote it before.
    fn note_for_bundle(&mut self, root: Root) -> bool {
        let is_bundled = self.function[self.inst]
            .flags
            .intersects(Flags::BUNDLED_WITH_PREVIOUS | Flags::BUNDLED_WITH_NEXT);
        let was_written = self.before_bundle.contains_key(&root);
        if is_bundled && self.target.has_parallel_bundles() && !was_written {
            self.before_bundle.insert(root, self.registers.content(root));
        }
        was_written
    }
}
