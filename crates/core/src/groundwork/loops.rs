//! Natural loops, as annotations, explanations and steps.

use irlens_ir::Block;

use super::{Topic, named};
use crate::context::Context;
use crate::flow::{LoopEvent, Loops};
use crate::report::{Annotation, Change, Focus, Sink, Step, TableHeading, Trace};
use crate::rich;
use crate::view::{Explanation, Rich, counted};

const TABLES: &[TableHeading] = &[
    TableHeading { title: "Back edges", columns: &["latch", "header"] },
    TableHeading { title: "Bodies", columns: &["block", "innermost header"] },
];

pub(super) struct NaturalLoops<'a>(pub &'a Context<'a>);

impl NaturalLoops<'_> {
    fn annotation(&self, block: Block) -> Option<Rich> {
        let (cx, data) = (self.0, &self.0.loops()[self.0.loops().innermost(block)?]);
        let role = if data.header == block {
            "header".into()
        } else {
            rich!["in the loop of ", cx.block(data.header)]
        };
        Some(rich![role, format!(", depth {}", data.depth)])
    }
}

impl Topic for NaturalLoops<'_> {
    fn annotations(&self) -> Vec<Annotation> {
        self.0
            .function()
            .blocks
            .keys()
            .filter_map(|block| Some((block.into(), self.annotation(block)?)))
            .collect()
    }

    fn summary(&self) -> Explanation {
        let (cx, mut summary) =
            (self.0, Explanation::new(counted(self.0.loops().all().len(), "natural loop")));
        summary.paragraph(
            "A back edge goes to a block that dominates its source. \
             That block is a header, and its loop is all that reaches the back edge without passing it.",
        );
        for &(from, to) in cx.loops().irreducible_edges() {
            summary.line(
                0,
                rich![
                    cx.block(from),
                    " → ",
                    cx.block(to),
                    " closes a cycle with several ways in, which is irreducible and no loop."
                ],
            );
        }
        summary
    }

    fn why(&self, focus: Focus) -> Explanation {
        let (cx, block) = (self.0, focus.place.block(self.0.function()));
        let Some(data) = cx.loops().innermost(block).map(|this| &cx.loops()[this]) else {
            let mut explanation = Explanation::new(rich![cx.block(block), " is in no loop"]);
            explanation.paragraph("No header both dominates it and can be reached from it by a back edge.");
            return explanation;
        };
        let mut explanation =
            Explanation::new(rich![cx.block(block), " is in the loop of ", cx.block(data.header)]);
        explanation.paragraph("The header dominates it, and a path leads from it to a latch, which is the source of a back edge.");
        explanation.line(0, rich!["Latches: ", named(cx, &data.latches), "."]);
        explanation.line(0, rich!["Entered from: ", named(cx, &data.entering), "."]);
        explanation.line(
            0,
            rich!["Left for: ", named(cx, &Vec::from_iter(data.exits.iter().map(|exit| exit.1))), "."],
        );
        explanation
    }

    fn trace(&self) -> Trace {
        let (cx, mut sink) = (self.0, Sink::listening());
        Loops::observed(cx.cfg(), cx.dominators(), &mut |event| sink.emit(|| event));
        let row = |table, blocks: [Block; 2]| Change::Push {
            table,
            cells: blocks.map(|it| cx.block(it).into()).into(),
        };
        sink.narrate(TABLES, |event| match event {
            LoopEvent::BackEdge(from, to) => {
                let sentence = rich![
                    cx.block(to),
                    " dominates ",
                    cx.block(from),
                    ", so the edge between them is a back edge, and ",
                    cx.block(to),
                    " is a header."
                ];
                Step::new(sentence).at(to).reading([from]).annotate(to, "header").change(row(0, [from, to]))
            }
            LoopEvent::Irreducible(from, to) => Step::new(rich![
                cx.block(from),
                " → ",
                cx.block(to),
                " closes a cycle, but its end does not dominate its source. The cycle is irreducible."
            ])
            .at(to)
            .reading([from]),
            LoopEvent::Member { block, header } => {
                let inner = if cx.loops().headed_by(block).is_some() {
                    ", and so is the loop that it heads."
                } else {
                    "."
                };
                let sentence = rich![
                    "Walking back from the latches of ",
                    cx.block(header),
                    " finds ",
                    cx.block(block),
                    ", so that is in its loop",
                    inner
                ];
                Step::new(sentence)
                    .at(block)
                    .reading([header])
                    .annotate(block, self.annotation(block).unwrap_or_default())
                    .change(row(1, [block, header]))
            }
        })
    }
}
