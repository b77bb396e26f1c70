//! ARM's loads and stores of a list of registers, which take consecutive words in the list's order.

use irlens_ir::{Name, Operand, OperandFlags, OperandKind};

use super::exits::Transfer;
use super::lowering::{LONGEST_LIST, Lowering};
use super::operands::Datum;
use crate::meaning::{BinaryOp, Shape, Term};
use crate::target::table::ALWAYS;

const WORD: Shape = Shape::scalar(32);

impl Lowering<'_> {
    pub(super) fn load_or_store_multiple(&mut self, operands: &[Operand]) -> Option<()> {
        let (opcode, stack_pointer) = (self.opcode(), Name::new_static("sp"));
        let condition = operands.iter().position(|operand| operand.immediate().is_some())?;
        let (head, list) = (&operands[..condition], operands.get(condition + 2..)?);
        let guard = match operands[condition].immediate() {
            _ if list.len() > LONGEST_LIST => return None,
            Some(ALWAYS) => None,
            _ if self.function[self.inst].results.is_empty() => Some(self.predicate_at(condition)?),
            _ => return None,
        };
        let base = match head.last() {
            Some(base) => self.read(base, WORD)?,
            None => self.read_physical(&stack_pointer, OperandFlags::empty(), WORD)?,
        };
        let base = self.bits(base, WORD)?;
        let size = 4 * list.len() as i64;
        // Increment or decrement, after or before each word.
        let (first, step) = match opcode {
            _ if opcode.contains("MIB") => (4, size),
            _ if opcode.contains("MDA") => (4 - size, -size),
            _ if opcode.contains("MDB") || opcode == "tPUSH" => (-size, -size),
            _ => (0, size),
        };
        let returned = self.returned(&self.operands()[operands.len()..]);
        for (offset, register) in (first..).step_by(4).zip(list) {
            let address = self.word_at(base, offset);
            if !register.is_def() {
                let value = self.read(register, WORD).and_then(|value| self.bits(value, WORD))?;
                self.store_if(guard, address, value);
            } else if !matches!(&register.kind, OperandKind::Physical(name) if name == "pc") {
                let loaded = self.load_from(address, WORD);
                self.assign(register, Datum::Bits(loaded))?;
            }
        }
        if head.len() != 1 {
            let next = Datum::Bits(self.word_at(base, step));
            match head.first() {
                Some(result) => self.assign(result, next).map(drop)?,
                None => self.write_physical(&stack_pointer, next)?,
            }
        }
        let transfer = opcode.ends_with("_RET").then_some(Transfer::Return(returned));
        if let Some(guard) = guard {
            self.make_writes_conditional(guard)?;
        }
        self.transfers
            .extend(transfer.map(|transfer| guard.map_or(transfer, |guard| transfer.only_if(guard))));
        Some(())
    }

    fn word_at(&mut self, base: Term, offset: i64) -> Term {
        let offset = self.builder.number(WORD, offset);
        self.builder.simple_binary(BinaryOp::Add, base, offset)
    }
}
