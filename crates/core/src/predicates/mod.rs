//! PredicateInfo: a copy of each tested value, for the uses at which the test's outcome is known.
//!
//! After `br (x < 16)`, a use of `x` that the true edge dominates reads a copy that carries the fact
//! `x < 16`. A copy equals its operand, so the program's behaviour stays; the fact holds at each of
//! the copy's uses, because every path to them has taken the edge.
//!
//! 1. [`collect`] finds each value's predicates.
//! 2. [`order`] decides in which order the values are visited.
//! 3. [`rename`] sorts one value's predicates and uses along the dominator tree, and walks them
//!    with a stack. A predicate becomes a copy only when a use finds it on the stack.

mod collect;
mod emit;
mod events;
mod order;
mod rename;
pub(crate) mod show;
#[cfg(test)]
mod tests;

use irlens_ir::{Inst, Value};

use self::collect::{Predicate, Subject};
use self::events::Event;
use self::order::Order;
use self::rename::Renaming;
use crate::analysis::Analysis;
use crate::context::Context;
use crate::report::{Annotation, Focus, LitChecks, Sink, Trace, to_json};
use crate::rewrite::Edit;
use crate::view::Imitation;
use crate::view::{About, Detail, Explanation, Need, Scope, Settings, Switch, SwitchKind, Tab};

const ORDER: Switch = Switch {
    name: "order",
    label: "Order of the values",
    help: "The order in which the tested values are renamed",
    kind: SwitchKind::Choice(&[
        ("discovery", "As discovered, like LLVM 22"),
        ("dfs-in", "Sorted by DFS-in number"),
        ("dominance", "Sorted by dominance"),
    ]),
    defaults: ["discovery", "discovery"],
    needs: None,
};

const SEED: Switch = Switch {
    name: "seed",
    label: "Order before sorting",
    help: "Shuffle the values before they are sorted, as a set of pointers would from run to run",
    kind: SwitchKind::Seed,
    defaults: ["1", "1"],
    needs: Some(Need::Choice(&ORDER, &["dfs-in", "dominance"])),
};

pub(crate) static ABOUT: About = About {
    command: "predicates",
    scope: Scope::Function,
    tab: Some(Tab { key: "predicates", title: "Predicates" }),
    purpose: "Find the copies that carry branch conditions and assumes, and their order",
    imitates: Some(Imitation {
        label: "LLVM 22",
        on_ir: "PredicateInfo",
        on_mir: "PredicateInfo would; LLVM has it only for IR",
    }),
    emits: Some("the input, with the copies as bitcasts"),
    details: &[Detail::At],
    needs_ssa: true,
    switches: &[ORDER, SEED],
};

struct PredicateInfo<'a> {
    cx: &'a Context<'a>,
    settings: &'a Settings,
    order: Order,
    /// In the order in which they were visited.
    subjects: Vec<Subject>,
    predicates: Vec<Predicate>,
    renaming: Renaming,
}

pub(crate) fn run<'a>(cx: &'a Context<'a>, settings: &'a Settings) -> impl Analysis + 'a {
    build(cx, settings, &mut Sink::deaf())
}

fn build<'a>(cx: &'a Context<'a>, settings: &'a Settings, sink: &mut Sink<Event>) -> PredicateInfo<'a> {
    let order = match settings.value(&ORDER) {
        "dominance" => Order::Dominance,
        "dfs-in" => Order::DfsIn,
        _ => Order::Discovery,
    };
    let (predicates, subjects) = collect::collect(cx, settings.mode, sink);
    if sink.is_listening() && !subjects.is_empty() {
        cx.dominators().pre_order().iter().for_each(|&block| sink.emit(|| Event::Numbered(block)));
    }
    let subjects = order::arrange(cx, subjects, order, settings.number(&SEED), sink);
    let renaming = rename::rename(cx, &predicates, &subjects, sink);
    PredicateInfo { cx, settings, order, subjects, predicates, renaming }
}

impl PredicateInfo<'_> {
    fn visited(&self) -> Vec<Value> {
        self.subjects.iter().map(|subject| subject.value).collect()
    }

    /// Three values that show the comparator to be no strict weak order, if it is not.
    fn broken_law(&self) -> Option<[Value; 3]> {
        (self.order == Order::Dominance).then(|| order::broken_law(self.cx, self.visited()))?
    }

    /// The instructions that read each copy.
    fn readers(&self) -> Vec<Vec<Inst>> {
        let mut readers = vec![Vec::new(); self.renaming.copies.len()];
        self.renaming.uses.iter().for_each(|(used, copy)| readers[*copy].push(used.inst));
        readers
    }
}

impl Analysis for PredicateInfo<'_> {
    fn json(&self) -> serde_json::Value {
        to_json(show::json::facts(self))
    }

    fn lit_checks(&self) -> Result<LitChecks, &'static str> {
        show::lit::checks(self)
    }

    fn annotations(&self) -> Vec<Annotation> {
        let copies = (0..self.renaming.copies.len()).map(|copy| self.copy_annotation(copy));
        copies
            .chain(self.renaming.uses.iter().map(|(used, copy)| self.use_annotation(used.inst, *copy)))
            .collect()
    }

    fn summary(&self) -> Explanation {
        self.summarise()
    }

    fn why(&self, focus: Focus) -> Explanation {
        self.explain(focus)
    }

    fn trace(&self, _: Option<Focus>) -> Trace {
        let mut sink = Sink::listening();
        let info = build(self.cx, self.settings, &mut sink);
        show::steps::narrate(&info, sink)
    }

    fn edits(&self) -> Vec<Edit> {
        emit::edits(self)
    }
}
