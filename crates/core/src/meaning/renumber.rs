//! Makes values of terms that were none. A value's term has the value's number, so terms change places.

use cranelift_entity::EntityRef;
use irlens_ir::Value;

use super::{Exit, Meaning, Term};

impl Meaning {
    /// Each term becomes that of its value. The function now has `value_count` values.
    pub(super) fn make_values(&mut self, values: impl Iterator<Item = (Term, Value)>, value_count: usize) {
        let mut moved: Vec<Term> = self.terms.keys().collect();
        let mut occupants = moved.clone();
        for (term, value) in values {
            let (from, to) = (moved[term.index()], Term::from(value));
            moved.swap(term.index(), occupants[to.index()].index());
            occupants.swap(from.index(), to.index());
            self.terms.values_mut().into_slice().swap(from.index(), to.index());
        }
        self.value_count = value_count as u32;
        let new = |term: Term| moved[term.index()];
        let in_terms =
            self.terms.values_mut().flat_map(|data| data.args.iter_mut().chain(&mut data.copied_from));
        let in_exits = self.exits.values_mut().flat_map(|exit| match exit {
            Exit::Branch { condition: term, .. } | Exit::Switch { value: term, .. } => [Some(term), None],
            Exit::Return(value) => [value.as_mut(), None],
            Exit::ReturnIf { condition, value, .. } => [Some(condition), value.as_mut()],
            Exit::Unknown | Exit::Jump(_) | Exit::Unreachable => [None, None],
        });
        let listed =
            self.given.iter_mut().chain(&mut self.schedule).chain(self.extra_phis.values_mut().flatten());
        in_terms.chain(in_exits.flatten()).chain(listed).for_each(|term| *term = new(*term));
        self.promises = self.promises.drain().map(|(term, promises)| (new(term), promises)).collect();
        self.address_spaces = self.address_spaces.drain().map(|(term, space)| (new(term), space)).collect();
        self.notes.renumber(new);
    }
}
