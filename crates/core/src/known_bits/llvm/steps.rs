//! The steps of LLVM mode, which walk each query's tree, and their sentences.

use irlens_ir::Value;

use super::query::How;
use super::{Program, Walk};
use crate::known_bits::derivation::{Derivation, Node};
use crate::known_bits::show;
use crate::meaning::Term;
use crate::report::{Change, Sink, Step, TableHeading, Trace};
use crate::rich;
use crate::view::{Piece, Rich};

static TABLES: &[TableHeading] =
    &[TableHeading { title: "Open queries", columns: &["depth", "value", "opcode"] }];

pub(super) enum Event {
    /// A query must first ask its inputs.
    Opened {
        term: Term,
        depth: u32,
    },
    Answered(Node),
}

impl Program<'_> {
    /// Queries each of the values in turn.
    pub fn trace(&self, values: &[Value]) -> Trace {
        let mut walk = Walk::new(self);
        walk.sink = Sink::listening();
        for &value in values {
            if walk.sink.is_listening() {
                walk.query(value);
            }
        }
        let mut open = 0;
        let is_one_query = values.len() == 1;
        std::mem::replace(&mut walk.sink, Sink::deaf()).narrate(TABLES, |event| match event {
            Event::Opened { term, depth } => {
                open += 1;
                walk.opening(term, depth).depth(open - 1)
            }
            Event::Answered(answer) => walk.answering(answer, &mut open, is_one_query),
        })
    }
}

impl Walk<'_> {
    fn opening(&self, term: Term, depth: u32) -> Step {
        let cx = self.program.cx;
        let sentence = rich![
            "Ask for ",
            cx.term(term),
            format!(" at depth {depth}. Its "),
            self.opcode(term),
            " asks its inputs."
        ];
        let inputs =
            self.program.generics[term].inputs.iter().take(16).filter_map(|&input| cx.place_of(input));
        let cells = vec![depth.to_string().into(), cx.term(term).into(), self.opcode(term).into()];
        Step { at: cx.place_of(term), ..Step::new(sentence) }
            .reading(inputs)
            .change(Change::Push { table: 0, cells })
    }

    /// `open` counts the queries that wait for an answer.
    fn answering(&self, answer: Node, open: &mut u32, is_one_query: bool) -> Step {
        let cx = self.program.cx;
        let term = self.term(answer);
        let mut by_rule = answer;
        let mut reasons: Vec<Rich> = Vec::new();
        while self.answers[by_rule].how == How::Sharpened {
            reasons.extend(self.reason(self.premises(by_rule)[1]));
            by_rule = self.premises(by_rule)[0];
        }
        reasons.extend(self.reason(by_rule));
        let reasons = Rich::join(reasons.into_iter().rev(), ", and ");
        let bits = Piece::Bits(show::cells(self.bits(answer)));
        let mut step = Step {
            at: cx.place_of(term),
            ..Step::new(rich![self.subject(answer), " is ", bits.clone(), ": ", reasons, "."])
        };
        if !self.premises(by_rule).is_empty() {
            *open -= 1;
            let inputs =
                self.premises(by_rule).iter().take(16).filter_map(|&input| cx.place_of(self.term(input)));
            step = step.reading(inputs).change(Change::Pop { table: 0 });
        }
        // A deeper answer may know less than the value's own, so it shows only while one query runs.
        let value = cx.meaning().value_of(term).filter(|&value| cx.function()[value].name.is_some());
        match value.filter(|_| is_one_query || *open == 0) {
            Some(value) => step.annotate(value, bits).depth(*open),
            None => step.depth(*open),
        }
    }
}
