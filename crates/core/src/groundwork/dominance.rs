//! Dominators and dominance frontiers.
//!
//! A join is in the frontier of each block that dominates one of its predecessors but not the join itself. Those blocks lie on
//! the tree's path from the predecessor up to the join's immediate dominator. See Cooper, Harvey and Kennedy's "A simple, fast
//! dominance algorithm".

use cranelift_entity::SecondaryMap;
use irlens_ir::Block;

use super::{Topic, named};
use crate::context::Context;
use crate::flow::{DominatorEvent, Dominators};
use crate::report::{Annotation, Change, Focus, Sink, Step, TableHeading, Trace};
use crate::rich;
use crate::view::{Explanation, Rich, counted};

/// Frontiers can grow with the square of a function's size, so only this many members are found in all.
const MOST_MEMBERS: usize = 200_000;

const TABLES: &[TableHeading] = &[TableHeading {
    title: "Blocks",
    columns: &["block", "number", "semidominator", "immediate dominator", "frontier"],
}];

pub(super) struct Dominance<'a> {
    cx: &'a Context<'a>,
    /// None if they are too large.
    pub frontiers: Option<SecondaryMap<Block, Vec<Block>>>,
}

enum Event {
    Tree(DominatorEvent),
    Frontier { block: Block, from: Block, join: Block },
}

fn frontiers(cx: &Context, sink: &mut Sink<Event>) -> Option<SecondaryMap<Block, Vec<Block>>> {
    let (cfg, dominators, mut found, mut room) =
        (cx.cfg(), cx.dominators(), SecondaryMap::<Block, Vec<Block>>::new(), MOST_MEMBERS);
    for join in cx.function().blocks.keys() {
        for &from in cfg.predecessors(join).iter().filter(|&&from| cfg.is_reachable(from)) {
            let upwards = std::iter::successors(Some(from), |&block| dominators.parent(block));
            for block in upwards.take_while(|&block| Some(block) != dominators.parent(join)) {
                if found[block].last() == Some(&join) {
                    break;
                }
                room = room.checked_sub(1)?;
                found[block].push(join);
                sink.emit(|| Event::Frontier { block, from, join });
            }
        }
    }
    Some(found)
}

impl<'a> Dominance<'a> {
    pub fn of(cx: &'a Context<'a>) -> Dominance<'a> {
        Dominance { cx, frontiers: frontiers(cx, &mut Sink::deaf()) }
    }

    fn annotation(&self, block: Block, frontier: &[Block]) -> Rich {
        let cx = self.cx;
        let own = match cx.dominators().parent(block) {
            Some(parent) => rich!["idom ", cx.block(parent)],
            None => Rich::from(if cx.cfg().is_reachable(block) { "root" } else { "unreachable" }),
        };
        if frontier.is_empty() { own } else { rich![own, "  frontier ", named(cx, frontier)] }
    }

    fn frontier(&self, block: Block) -> &[Block] {
        self.frontiers.as_ref().map_or(&[], |all| &all[block])
    }
}

impl Topic for Dominance<'_> {
    fn annotations(&self) -> Vec<Annotation> {
        self.cx
            .function()
            .blocks
            .keys()
            .map(|block| (block.into(), self.annotation(block, self.frontier(block))))
            .collect()
    }

    fn summary(&self) -> Explanation {
        let mut summary = Explanation::new(format!(
            "The dominators of {}",
            counted(self.cx.function().blocks.len(), "block")
        ));
        summary.paragraph(
            "A block dominates another if every path from the entry to the other passes through it. \
             The nearest such block is the immediate dominator, or idom.",
        );
        summary.paragraph(match self.frontiers {
            Some(_) => "A block's dominance frontier is where its dominance ends: the joins that it leads to but does not strictly dominate.",
            None => "The dominance frontiers of this function are too large to list.",
        });
        summary.paragraph("Switches has the other topics: natural loops and SSA construction.");
        summary
    }

    fn why(&self, focus: Focus) -> Explanation {
        let (cx, block) = (self.cx, focus.place.block(self.cx.function()));
        let Some(parent) = cx.dominators().parent(block) else {
            let state = if cx.cfg().is_reachable(block) {
                " is the entry, which dominates every block that can be reached"
            } else {
                " cannot be reached"
            };
            return Explanation::new(rich![cx.block(block), state]);
        };
        let mut explanation =
            Explanation::new(rich!["The immediate dominator of ", cx.block(block), " is ", cx.block(parent)]);
        explanation.paragraph(rich![
            "Its predecessors are ",
            named(cx, cx.cfg().predecessors(block)),
            ". The last block that every path to it must pass is ",
            cx.block(parent),
            "."
        ]);
        for &join in self.frontier(block) {
            let from =
                cx.cfg().predecessors(join).iter().find(|&&from| cx.dominators().dominates(block, from));
            explanation.line(
                0,
                rich![
                    cx.block(join),
                    " is in its frontier: it dominates the predecessor ",
                    cx.block(*from.unwrap_or(&block)),
                    ", but does not strictly dominate ",
                    cx.block(join),
                    "."
                ],
            );
        }
        explanation
    }

    fn trace(&self) -> Trace {
        let (cx, mut sink) = (self.cx, Sink::listening());
        Dominators::observed(cx.cfg(), &mut |event| sink.emit(|| Event::Tree(event)));
        frontiers(cx, &mut sink);
        let (mut rows, mut so_far) =
            (SecondaryMap::<Block, [Rich; 5]>::new(), SecondaryMap::<Block, Vec<Block>>::new());
        sink.narrate(TABLES, |event| {
            let (block, column, cell, step) = match event {
                Event::Tree(DominatorEvent::Numbered(block, number)) => {
                    let step = Step::new(rich![
                        "A depth-first search reaches ",
                        cx.block(block),
                        format!(" as number {number}.")
                    ]);
                    (
                        block,
                        1,
                        number.to_string().into(),
                        if number == 0 { step.annotate(block, "root") } else { step },
                    )
                }
                Event::Tree(DominatorEvent::Semidominator(block, semi)) => {
                    let sentence = rich![
                        "The semidominator of ",
                        cx.block(block),
                        " is ",
                        cx.block(semi),
                        ": the earliest block with a path to it through later blocks alone."
                    ];
                    (
                        block,
                        2,
                        cx.block(semi).into(),
                        Step::new(sentence)
                            .reading(cx.cfg().predecessors(block).iter().copied().take(super::MOST_NAMED)),
                    )
                }
                Event::Tree(DominatorEvent::Dominator(block, parent)) => {
                    let sentence = rich![
                        "Every path to ",
                        cx.block(block),
                        " passes ",
                        cx.block(parent),
                        ", and no nearer block. That is its immediate dominator."
                    ];
                    (
                        block,
                        3,
                        cx.block(parent).into(),
                        Step::new(sentence).reading([parent]).annotate(block, self.annotation(block, &[])),
                    )
                }
                Event::Frontier { block, from, join } => {
                    so_far[block].push(join);
                    let sentence = rich![
                        cx.block(block),
                        " dominates the edge ",
                        cx.block(from),
                        " → ",
                        cx.block(join),
                        " but not its end, so ",
                        cx.block(join),
                        " is in its frontier."
                    ];
                    (
                        block,
                        4,
                        named(cx, &so_far[block]),
                        Step::new(sentence)
                            .reading([join])
                            .annotate(block, self.annotation(block, &so_far[block])),
                    )
                }
            };
            (rows[block][0], rows[block][column]) = (cx.block(block).into(), cell);
            step.at(block).change(Change::Put {
                table: 0,
                key: block.as_u32().into(),
                cells: rows[block].to_vec(),
            })
        })
    }
}
