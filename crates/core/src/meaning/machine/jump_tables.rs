//! A jump table's entry, recognised where it is loaded. It is no number, so it is kept as a `Datum::Case`
//! until a branch takes it.

use irlens_ir::{Pointee, Slot};
use smallvec::{SmallVec, smallvec};

use super::lowering::Lowering;
use super::operands::Datum;
use crate::meaning::{BinaryOp, Op, Term};

/// How many terms are searched for the table's address.
const LONGEST_SEARCH: usize = 24;

impl Lowering<'_> {
    /// The number of the table whose address a term is.
    pub(super) fn jump_table(&self, term: Term) -> Option<u32> {
        match self.builder.meaning()[self.origin(term)].op {
            Op::Slot(Slot::JumpTable(number)) => Some(number),
            _ => None,
        }
    }

    fn origin(&self, term: Term) -> Term {
        let meaning = self.builder.meaning();
        let sources = std::iter::successors(Some(term), |&it| {
            (meaning[it].op == Op::Copy).then(|| meaning[it].args[0])
        });
        sources.take(LONGEST_SEARCH).last().unwrap_or(term)
    }

    /// The table from whose address alone a term is made, as it is from a relocation's parts.
    fn table_under(&self, term: Term) -> Option<u32> {
        let (mut waiting, mut table): (SmallVec<[Term; 8]>, _) = (smallvec![term], None);
        for _ in 0..LONGEST_SEARCH {
            let Some(term) = waiting.pop() else { return table };
            let data = &self.builder.meaning()[term];
            match data.op {
                Op::Slot(Slot::JumpTable(number)) if *table.get_or_insert(number) == number => {}
                Op::Constant(_) => {}
                Op::Copy | Op::Binary(_) | Op::Truncate | Op::SignExtend | Op::ZeroExtend => {
                    waiting.extend(data.args.clone())
                }
                _ => return None,
            }
        }
        None
    }

    /// What a load of so many bits gives, if it is said to be from a jump table and its address is `table + index · size`.
    pub(super) fn entry_at(&self, address: Term, width: u32) -> Option<Datum> {
        let meaning = self.builder.meaning();
        let [access] = self.function[self.inst].memory_operands() else { return None };
        let sum = &meaning[self.origin(address)];
        if access.pointee != Pointee::Pseudo("jump-table".into()) || sum.op != Op::Binary(BinaryOp::Add) {
            return None;
        }
        [[0, 1], [1, 0]].into_iter().find_map(|[base, offset]| {
            let scaled = &meaning[self.origin(sum.args[offset])];
            let by = meaning.constant(*scaled.args.get(1)?)?.to_u64()?;
            let size = match scaled.op {
                Op::Binary(BinaryOp::Shl) if by < 8 => 1 << by,
                Op::Binary(BinaryOp::Mul) => by,
                _ => return None,
            };
            (size == u64::from(width / 8))
                .then_some(Datum::Case(self.table_under(sum.args[base])?, scaled.args[0]))
        })
    }

    /// In position-independent code an entry is a distance from the table, whose address is added to it.
    pub(super) fn relocated_entry(&self, left: &Datum, right: &Datum) -> Option<Datum> {
        match (left, right) {
            (case @ &Datum::Case(table, _), &Datum::Bits(base))
            | (&Datum::Bits(base), case @ &Datum::Case(table, _)) => {
                (self.table_under(base) == Some(table)).then(|| case.clone())
            }
            _ => None,
        }
    }
}
