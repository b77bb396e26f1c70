//! The definitions of a register that reach a place, and the uses that they reach. It is not promised to users.

use std::collections::BTreeSet;

use irlens_ir::{Inst, Named, Role, Value, ValueKind};
use rustc_hash::FxHashMap;

use super::Function;
use crate::meaning::{Op, Term};

#[doc(hidden)]
#[derive(Default)]
pub struct Web {
    /// The definitions that reach it, in the text's order. Empty if that is just the value itself.
    pub reaching: Vec<Value>,
    /// Those, and the merges that they flow into. A use of any of them may read one of those definitions.
    pub reached: BTreeSet<Value>,
}

#[doc(hidden)]
impl Function<'_> {
    /// `at` is the instruction that uses the value, where several partial definitions may reach one operand.
    pub fn web_of(&self, value: Value, at: Option<Inst>) -> Web {
        if !self.flow().is_rebuilt() {
            return Web::default();
        }
        let model = self.model();
        let merges = model.blocks.values().flat_map(|block| &block.merges);
        let (mut inputs, mut outputs) =
            (FxHashMap::<Value, Vec<Value>>::default(), FxHashMap::<Value, Vec<Value>>::default());
        for &merge in merges {
            for input in
                self.context().meaning()[merge.into()].args.iter().flat_map(|&input| self.values_in(input))
            {
                inputs.entry(merge).or_default().push(input);
                outputs.entry(input).or_default().push(merge);
            }
        }
        let is_there = |start: u32| at.is_some_and(|inst| model[inst].span.contains(start));
        let uses = || model.mentions.iter().filter(|it| it.role == Role::Use && is_there(it.span.start));
        let operand = uses().find(|it| it.of == Named::Value(value)).map(|it| it.span);
        let parts = uses().filter_map(|it| match it.of {
            Named::Value(part) if Some(it.span) == operand => Some(part),
            _ => None,
        });
        let is_definition = |&value: &Value| !matches!(model[value].kind, ValueKind::Merge(_));
        let mut reaching =
            Vec::from_iter(closure(parts.chain([value]), &inputs).into_iter().filter(is_definition));
        reaching.sort_by_key(|&value| model[value].span);
        let reached = closure(reaching.iter().copied(), &outputs);
        Web { reaching: if reaching == [value] { Vec::new() } else { reaching }, reached }
    }

    /// The values that a merge's input is put together from.
    fn values_in(&self, input: Term) -> Vec<Value> {
        let (meaning, mut waiting, mut values) = (self.context().meaning(), vec![input], Vec::new());
        while let Some(term) = waiting.pop() {
            match meaning.value_of(term) {
                Some(value) => values.push(value),
                None if !matches!(meaning[term].op, Op::Phi(_)) => waiting.extend(&meaning[term].args),
                None => {}
            }
        }
        values
    }
}

fn closure(starts: impl Iterator<Item = Value>, edges: &FxHashMap<Value, Vec<Value>>) -> BTreeSet<Value> {
    let (mut found, mut waiting) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(value) = waiting.pop() {
        if found.insert(value) {
            waiting.extend(edges.get(&value).into_iter().flatten());
        }
    }
    found
}
