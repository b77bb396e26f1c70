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
    /// An answer says more where a select or a PHI takes it.
    Narrowed(Node),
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
            Event::Narrowed(answer) => walk.finding(answer, &walk.premises(answer)[1..]).depth(open),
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

    fn finding(&self, answer: Node, sources: &[Node]) -> Step {
        let reason = |&source: &Node| {
            let is_constant = self.constant(self.term(source)).is_some();
            let function = (self.program.is_ir() && !is_constant)
                .then(|| rich![" (", Piece::code(self.function_in_llvm(source)), ")"]);
            Some(rich![self.reason(source)?, function.unwrap_or_default()])
        };
        let reasons = Rich::join(sources.iter().rev().filter_map(reason), ", and ");
        let sentence =
            rich![self.subject(answer), " is ", show::cells(self.bits(answer)), ": ", reasons, "."];
        Step { at: self.program.cx.place_of(self.term(answer)), ..Step::new(sentence) }
    }

    /// `open` counts the queries that wait for an answer.
    fn answering(&self, answer: Node, open: &mut u32, is_one_query: bool) -> Step {
        let (cx, term) = (self.program.cx, self.term(answer));
        let (mut by_rule, mut sources) = (answer, Vec::new());
        // A contradiction stands over the answer that it voids.
        while let (How::Sharpened | How::Added(_), &[sharpened, ref added @ ..]) =
            (self.answers[by_rule].how, self.premises(by_rule))
        {
            sources.push(added.first().copied().unwrap_or(by_rule));
            by_rule = sharpened;
        }
        sources.push(by_rule);
        let (mut step, bits) = (self.finding(answer, &sources), Piece::Bits(show::cells(self.bits(answer))));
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
