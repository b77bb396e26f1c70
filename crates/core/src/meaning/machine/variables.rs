//! Variables: the virtual registers that are not one value. Like physical ones, they are followed by
//! reaching definitions.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use irlens_ir::{Inst, Operand, OperandFlags, OperandKind, Value};
use smol_str::format_smolstr;

use super::lowering::Lowering;
use super::registers::{View, bit_count};
use crate::flow::{ControlFlow, undominated_uses};
use crate::meaning::Shape;
use crate::target::Target;
use crate::target::table::{Role, Upper};

/// The shape of each variable.
pub(super) type Variables = SecondaryMap<Value, Option<Shape>>;

/// Those that are defined twice or in parts, or that some path reads before their definition.
pub(super) fn find(flow: &ControlFlow, shapes: &SecondaryMap<Value, Shape>) -> Variables {
    let (function, mut variables) = (flow.function(), Variables::new());
    if flow.validity().is_ssa {
        return variables;
    }
    let mut is_defined = SecondaryMap::<Value, bool>::new();
    for (inst, data) in &function.insts {
        // AMDGPU's lanes leave a loop one by one, and no PHI is left to say so.
        let may_differ_by_lane =
            flow.target() == Target::AmdGpu && flow.loops().innermost(data.block).is_some();
        for operand in function.operands_of(inst) {
            let Some(value) = operand.value() else { continue };
            let is_redefined = operand.is_def()
                && (std::mem::replace(&mut is_defined[value], true)
                    || operand.subregister.is_some()
                    || may_differ_by_lane);
            if is_redefined || function.has_omissions && !function.is_ssa {
                variables[value] = Some(shapes[value]);
            }
        }
        for value in undominated_uses(flow, inst).filter_map(|(operand, _)| operand.value()) {
            variables[value] = Some(shapes[value]);
        }
    }
    variables
}

impl Lowering<'_> {
    pub(super) fn is_variable(&self, operand: &Operand) -> bool {
        operand.value().is_some_and(|value| self.variables[value].is_some())
    }

    /// The physical register or the variable that an operand names, or its part of one.
    pub(super) fn view_of(&mut self, operand: &Operand) -> Option<Rc<View>> {
        let value = match &operand.kind {
            OperandKind::Physical(name) => return Some(self.registers.view(name)),
            _ => operand.value()?,
        };
        let shape = self.variables[value]?;
        let name = self.function.value_name(value).into();
        let is_per_lane = self.target == Target::AmdGpu && !self.is_scalar(value);
        let whole = self.registers.whole(
            name,
            bit_count(shape),
            if is_per_lane { Role::PerLane } else { Role::Ordinary },
        );
        let Some(index) = &operand.subregister else { return Some(whole.into()) };
        // A part that the table lacks has no width, and may be any of the bits.
        let (offset, width) = self.subregister(index, shape).unwrap_or_default();
        let upper = match self.target.table().layout.upper_bits_beside(index) {
            Upper::Kept | Upper::Lost if operand.flags.contains(OperandFlags::UNDEF) => Upper::Undefined,
            upper => upper,
        };
        Some(View { name: format_smolstr!("{}.{index}", whole.name), offset, width, upper, ..whole }.into())
    }

    /// The shape of a register operand. It is `Shape::NONE` for flags and where the width is not known.
    pub(super) fn shape_of(&mut self, operand: &Operand) -> Shape {
        match operand.value().map(|value| self.variables[value].ok_or(value)) {
            Some(Err(value)) => self.builder.shape(value.into()),
            Some(Ok(shape)) if operand.subregister.is_none() => shape,
            _ => self.view_of(operand).map_or(Shape::NONE, |view| Shape::scalar(view.width)),
        }
    }

    /// Whether the instruction may define any virtual register, since it stands for code that is left out.
    pub(super) fn is_gap(&self, inst: Inst) -> bool {
        self.function[inst].opcode == irlens_ir::Opcode::Omitted
    }
}
