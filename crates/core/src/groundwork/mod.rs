//! `flow`: the groundwork of every other analysis, to be stepped through like them.
//!
//! Dominators, natural loops and SSA construction are the algorithms of `flow` and `promote`, run again with a listener.
//! Only the dominance frontiers are computed here, since nothing else needs them one block at a time.

mod dominance;
pub(crate) mod json;
mod loops;
#[cfg(test)]
mod tests;

use irlens_ir::Block;

use crate::analysis::Analysis;
use crate::context::Context;
use crate::report::{Annotation, Focus, Trace, to_json};
use crate::view::{About, Explanation, Rich, Scope, Settings, Switch, SwitchKind, Tab};
use crate::{promote, rich};

const TOPIC: Switch = Switch {
    name: "topic",
    label: "Topic",
    help: "Which part of the groundwork is shown and stepped through",
    kind: SwitchKind::Choice(&[
        ("dominators", "Dominators"),
        ("loops", "Natural loops"),
        ("ssa", "SSA construction"),
    ]),
    defaults: ["dominators", "dominators"],
    needs: None,
};

pub(crate) static ABOUT: About = About {
    command: "flow",
    scope: Scope::Function,
    tab: Some(Tab { key: "flow", title: "Flow" }),
    purpose: "Find dominators and their frontiers, natural loops, and the places of PHIs",
    imitates: None,
    emits: None,
    details: &[],
    needs_ssa: true,
    switches: &[TOPIC],
};

/// A list in a sentence names so many blocks.
const MOST_NAMED: usize = 12;

/// What one topic shows.
trait Topic {
    fn annotations(&self) -> Vec<Annotation>;
    fn summary(&self) -> Explanation;
    fn why(&self, focus: Focus) -> Explanation;
    fn trace(&self) -> Trace;
}

struct Groundwork<'a> {
    cx: &'a Context<'a>,
    topic: Box<dyn Topic + 'a>,
}

struct Construction<A>(A);

pub(crate) fn run<'a>(cx: &'a Context<'a>, settings: &Settings) -> impl Analysis + 'a {
    let topic: Box<dyn Topic> = match settings.value(&TOPIC) {
        "loops" => Box::new(loops::NaturalLoops(cx)),
        "ssa" => Box::new(Construction(promote::run(cx, settings))),
        _ => Box::new(dominance::Dominance::of(cx)),
    };
    Groundwork { cx, topic }
}

fn named(cx: &Context, blocks: &[Block]) -> Rich {
    let more = if blocks.len() > MOST_NAMED {
        ", …"
    } else if blocks.is_empty() {
        "none"
    } else {
        ""
    };
    Rich::join(blocks.iter().take(MOST_NAMED).map(|&block| cx.block(block)), ", ").with(more)
}

impl<A: Analysis> Topic for Construction<A> {
    fn annotations(&self) -> Vec<Annotation> {
        self.0.annotations()
    }

    fn summary(&self) -> Explanation {
        let mut summary = self.0.summary();
        summary.paragraph("SSA construction makes values of the variables that live in stack slots, as they do in clang's output at `-O0`.");
        summary
    }

    fn why(&self, focus: Focus) -> Explanation {
        self.0.why(focus)
    }

    fn trace(&self) -> Trace {
        self.0.trace(None)
    }
}

impl Analysis for Groundwork<'_> {
    fn json(&self) -> serde_json::Value {
        to_json(json::facts(self.cx))
    }

    fn annotations(&self) -> Vec<Annotation> {
        self.topic.annotations()
    }

    fn summary(&self) -> Explanation {
        self.topic.summary()
    }

    fn why(&self, focus: Focus) -> Explanation {
        let (mut explanation, block) = (self.topic.why(focus), focus.place.block(self.cx.function()));
        if focus.place != block.into() {
            explanation.paragraph(rich![self.cx.piece(focus.place), " lies in ", self.cx.block(block), "."]);
        }
        explanation
    }

    fn trace(&self, _: Option<Focus>) -> Trace {
        self.topic.trace()
    }
}
