//! The sentence and the changes of state of each event.

use irlens_ir::Block;
use rustc_hash::FxHashMap;

use super::Narrator;
use super::labels::MemoryLabels;
use crate::gvn::draft::{Added, AdditionKind, Holder, Reason};
use crate::gvn::events::{Event, Obstacle};
use crate::gvn::table::{Number, Operator};
use crate::meaning::{Op, Term};
use crate::report::{Change, Place, Sink, Step, TableHeading, Trace};
use crate::rich;
use crate::view::Piece;
use crate::view::Rich;

const EXPRESSIONS: usize = 0;
const LEADERS: usize = 1;
const EQUALITIES: usize = 2;
const ASSUMPTIONS: usize = 3;

static TABLES: [TableHeading; 4] = [
    TableHeading { title: "Expression table", columns: &["number", "expression"] },
    TableHeading { title: "Leaders", columns: &["number", "leader", "from"] },
    TableHeading { title: "Equalities", columns: &["number", "equals", "from"] },
    TableHeading { title: "Assumptions", columns: &["PHI", "is taken to be"] },
];

impl Narrator<'_> {
    pub fn trace(&self, events: Sink<Event>) -> Trace {
        let mut is_last_round_idle = false;
        let mut labels = MemoryLabels::default();
        let mut led = FxHashMap::default();
        let mut trace = events.narrate(&TABLES, |event| {
            is_last_round_idle = matches!(event, Event::Round(_));
            // A leader that a later round renumbers or replaces leads no more.
            let deposed = match event {
                Event::Leads { term, number } => led.insert(term, number).map(|old| (term, old)),
                Event::Numbered { term, .. } | Event::Replaced { term, .. } => led.remove_entry(&term),
                _ => None,
            };
            let mut step = labels.narrate(self, event);
            if let Some((term, number)) = deposed {
                step.changes
                    .insert(0, Change::Remove { table: LEADERS, key: leader_key(number, self.home(term)) });
            }
            step
        });
        trace.steps.pop_if(|_| is_last_round_idle);
        trace
    }

    pub fn narrate(&self, event: Event) -> Step {
        let cx = self.cx;
        match event {
            Event::Round(round) => Step::new(format!(
                "Round {round} visits again what waited for the end of a loop, and what depends on that."
            )),
            Event::Numbered { term, number, is_new, was } => self.numbered(term, number, is_new, was),
            Event::Simplified { term, number, clause } => self.step(
                term,
                rich![self.opening(term), " is ", self.number(number), ", because ", clause, "."],
            ),
            Event::Leads { term, number } => {
                let sentence = rich![
                    "Nothing with ",
                    self.number(number),
                    " dominates ",
                    self.subject(term),
                    ", so it stays and leads."
                ];
                self.step(term, sentence).change(self.leader_row(number, Holder::Term(term), self.home(term)))
            }
            Event::Equal { number, kept, from, origin } => {
                let (was, is) = (self.number(number), self.number(kept));
                let (scope, sentence) = match from.towards() {
                    Some(_) => (
                        self.end_of(from),
                        rich![was.clone(), " is ", is.clone(), " ", cx.origin(origin), "."],
                    ),
                    None => {
                        let claim =
                            rich![was.clone(), " is ", is.clone(), ": that holds ", cx.origin(origin)];
                        (
                            cx.block(from.block).into(),
                            rich!["In what ", cx.block(from.block), " dominates, ", claim, "."],
                        )
                    }
                };
                Step::new(sentence)
                    .at(from.block)
                    .change(Change::Push { table: EQUALITIES, cells: vec![was, is, scope] })
            }
            Event::DeadEdge { from, to } => Step::new(rich![
                "The branch of ",
                cx.block(from),
                " has a constant condition, so its edge to ",
                cx.block(to),
                " is never taken."
            ])
            .at(from)
            .reading([to]),
            Event::Assumed { phi, number, withdrawn } => self.assumed(phi, number, withdrawn),
            Event::Assumptions { header, are_confirmed } => {
                let outcome = match are_confirmed {
                    true => " changes nothing, so what is still assumed is confirmed.",
                    false => " still changes numbers, so all that was assumed is withdrawn.",
                };
                Step::new(rich!["A further trip over the loop ", cx.block(header), outcome]).at(header)
            }
            Event::Walk(event) => {
                let step = self.memory.narrate(event);
                Step { depth: step.depth + 2, ..step }
            }
            Event::Clobber { term, at_end_of, clobber, .. } => {
                let from =
                    at_end_of.map_or_else(Rich::default, |block| rich![" from the end of ", cx.block(block)]);
                let sentence = rich![
                    "The clobber of ",
                    self.subject(term),
                    from,
                    " is ",
                    self.memory.state(clobber),
                    "."
                ];
                self.step(term, sentence).depth(1)
            }
            Event::WrittenBack { term, store, clobber } => {
                let sentence = rich![
                    cx.inst(store),
                    " can only write back what is there, so the bytes are still those of ",
                    self.memory.state(clobber),
                    "."
                ];
                self.step(term, sentence).reading([store]).depth(1)
            }
            Event::Translated { term, number, block, from, translated } => {
                let name = if translated == number {
                    "keeps its name".into()
                } else {
                    rich!["is called ", self.number(translated)]
                };
                let sentence = rich![
                    "On the edge ",
                    cx.block(from),
                    " → ",
                    cx.block(block),
                    ", ",
                    self.number(number),
                    " ",
                    name,
                    "."
                ];
                self.step(term, sentence).reading([from]).depth(1)
            }
            Event::Available { term, from, holder } => {
                let sentence = rich![
                    "At the end of ",
                    cx.block(from),
                    " the value comes from ",
                    self.holder(holder),
                    "."
                ];
                self.step(term, sentence).reading(self.place_of(holder)).depth(1)
            }
            Event::Blocked { term, obstacle } => {
                self.step(term, self.obstacle(obstacle).with(Piece::cause(obstacle))).depth(1)
            }
            Event::Added(added) => self.added(added),
            Event::Replaced { term, by, reason, was, number } => {
                let step = self.replaced(term, by, reason);
                self.settled_row(term, was, number).into_iter().fold(step, Step::change)
            }
            Event::Weakened { inst, loss } => {
                let sentence = rich![
                    cx.inst(inst),
                    " loses ",
                    self.loss(&loss),
                    ", which what it now stands for does not claim."
                ];
                Step::new(sentence).at(inst).annotate(inst, rich!["loses ", self.loss(&loss)])
            }
        }
    }

    fn step(&self, term: Term, sentence: Rich) -> Step {
        Step { at: self.cx.place_of(term), ..Step::new(sentence) }
    }

    fn assumed(&self, phi: Term, number: Number, withdrawn: Option<Number>) -> Step {
        // The pass has not come to the loop yet, so its values go by their names.
        let spell = |number: Number| match self.table[number].expression.operator {
            Operator::Unique(term) => self.cx.term(term).into(),
            _ => self.number(number),
        };
        let (name, is_own) =
            (self.cx.term(phi), self.table[number].expression.operator == Operator::Unique(phi));
        let sentence = match withdrawn.map(spell) {
            None if is_own => rich![
                "The edges into the loop bring ",
                name.clone(),
                " different values, so nothing is assumed of it."
            ],
            None => {
                rich!["Ignore the back edges, and assume that ", name.clone(), " is ", spell(number), "."]
            }
            Some(old) => {
                let next = if is_own {
                    "It gets a number of its own.".into()
                } else {
                    rich!["Assume now that it is ", spell(number), "."]
                };
                rich![
                    "That ",
                    name.clone(),
                    " is ",
                    old,
                    " is withdrawn, for a back edge brings something else. ",
                    next
                ]
            }
        };
        let key = phi.as_u32().into();
        self.step(phi, sentence).change(match is_own {
            true => Change::Remove { table: ASSUMPTIONS, key },
            false => Change::Put { table: ASSUMPTIONS, key, cells: vec![name.into(), spell(number)] },
        })
    }

    fn home(&self, term: Term) -> Block {
        self.meaning[term].block.unwrap_or(self.function.entry())
    }

    fn replaced(&self, term: Term, by: Holder, reason: Reason) -> Step {
        let (verb, end) = match self.is_removed(term) {
            true if matches!(reason, Reason::AlreadyThere) => (" need not write ", "."),
            true => (" is replaced by ", "."),
            false => (" has the same bits as ", ". The instruction stays."),
        };
        let sentence =
            rich![self.opening(term), verb, self.holder(by), ", because ", self.reason(reason), end];
        let step = self.step(term, sentence).reading(self.place_of(by));
        let place = self.cx.place_of(term).filter(|_| self.is_named(term));
        place.into_iter().fold(step, |step, place| step.annotate(place, self.verdict(term, by)))
    }

    /// The new row of a number that was a term's own, once the term is found to have another.
    fn settled_row(&self, term: Term, was: Option<Number>, number: Number) -> Option<Change> {
        let was = was
            .filter(|&was| was != number && self.table[was].expression.operator == Operator::Unique(term))?;
        let cells =
            vec![self.number(was), rich![self.cx.term(term), ", now found to be ", self.number(number)]];
        Some(Change::Put { table: EXPRESSIONS, key: self.table[was].label?.index.into(), cells })
    }

    fn place_of(&self, holder: Holder) -> Option<Place> {
        if let Holder::Term(term) = holder { self.cx.place_of(term) } else { None }
    }

    fn numbered(&self, term: Term, number: Number, is_new: bool, was: Option<Number>) -> Step {
        let (shown, expression) = (self.number(number), &self.table[number].expression);
        let before = was.map(|was| rich![", which was ", self.number(was), ","]).unwrap_or_default();
        let subject = rich![self.opening(term), before];
        let sentence = match expression.operator {
            Operator::Unique(own) if own == term => rich![
                subject,
                " gets a number of its own, ",
                shown.clone(),
                ", because ",
                self.why_unique(term),
                "."
            ],
            _ if expression.is_literal() => rich![subject, " is the constant ", shown.clone(), "."],
            _ if is_new => {
                rich![subject, " is ", self.definition(number), ", which is new: ", shown.clone(), "."]
            }
            _ => rich![
                subject,
                " is ",
                self.definition(number),
                ", which the table has as ",
                shown.clone(),
                "."
            ],
        };
        let inputs =
            self.meaning[term].inst.into_iter().flat_map(|inst| self.function.inputs_of(inst)).take(16);
        let mut step =
            self.step(term, sentence).reading(inputs.filter_map(|input| self.cx.place_of(input.into())));
        step.changes.extend(self.cx.place_of(term).map(|place| Change::Annotate(place, shown)));
        step.changes.extend(self.expression_row(number));
        step
    }

    /// A clause that can follow "because".
    pub fn why_unique(&self, term: Term) -> Rich {
        let data = &self.meaning[term];
        let cause = match (&data.op, data.inst) {
            (Op::Argument, _) => "it is an input of the function",
            (Op::Phi(_), _) => "it is a PHI whose inputs are not known to agree",
            (Op::Alloca { .. }, _) => "each allocation is a new object",
            (Op::Load | Op::Store, Some(inst)) => self.why_access_is_unique(inst, term).unwrap_or_default(),
            (_, Some(inst)) if let Some(cause) = self.why_call_is_unique(inst) => cause,
            _ if self.is_lane_bound(term) => crate::gvn::loads::LANE_BOUND,
            (Op::Unknown(cause), _) => return cause.describe().into(),
            (_, None) => "it is a constant that we do not look into",
            _ => "its operands do not decide it",
        };
        cause.into()
    }

    fn added(&self, added: Added) -> Step {
        let addition = &self.draft.additions[added];
        let (holder, number) = (Holder::Added(added), addition.number);
        let (block, sentence) = match &addition.kind {
            AdditionKind::Phi { block, inputs } => {
                let inputs = inputs
                    .iter()
                    .map(|&(from, input)| rich![self.holder(input), " from ", self.cx.block(from)]);
                let phi =
                    rich!["For ", self.subject(addition.made_for), ", a new PHI in ", self.cx.block(*block)];
                (*block, rich![phi, " takes ", Rich::join(inputs, ", "), "."])
            }
            AdditionKind::Copy { at, .. } => (
                at.block,
                rich!["A copy of ", self.subject(addition.made_for), " is added ", self.end_of(*at), "."],
            ),
            AdditionKind::Step { at, .. } => (
                at.block,
                rich![
                    "To make the load's value, ",
                    self.definition(number),
                    " is added in ",
                    self.cx.block(at.block),
                    "."
                ],
            ),
        };
        let mut step = self.step(addition.made_for, sentence).reading([block]);
        step.changes
            .extend(self.expression_row(number).into_iter().chain([self.leader_row(number, holder, block)]));
        step
    }

    fn expression_row(&self, number: Number) -> Option<Change> {
        let key = self.table[number].label?.index.into();
        Some(Change::Put {
            table: EXPRESSIONS,
            key,
            cells: vec![self.number(number), self.definition(number)],
        })
    }

    fn leader_row(&self, number: Number, leader: Holder, block: Block) -> Change {
        Change::Put {
            table: LEADERS,
            key: leader_key(number, block),
            cells: vec![self.number(number), self.holder(leader), self.cx.block(block).into()],
        }
    }

    fn obstacle(&self, obstacle: Obstacle) -> Rich {
        let block = |block| self.cx.block(block);
        match obstacle {
            Obstacle::Missing(from) => {
                rich!["Nothing has the value at the end of ", block(from), ", so no PHI can gather it."]
            }
            Obstacle::NotComputed(join) => rich!["No predecessor of ", block(join), " computes it."],
            Obstacle::NoAddress(join) => {
                rich!["It rests on a value that does not exist before ", block(join), "."]
            }
            Obstacle::TwoAddresses(join) => {
                rich!["Paths reach ", block(join), " with different addresses, so the search ends."]
            }
            Obstacle::NoPhi(join) => rich![
                block(join),
                " has too many predecessors for a new PHI, or one that can take no instruction."
            ],
            Obstacle::NotVisited(from) => {
                rich![block(from), " has not been visited yet, so this waits for the next round."]
            }
            Obstacle::TooFar => "The search gives up, for it has looked into too many blocks.".into(),
        }
    }
}

fn leader_key(number: Number, block: Block) -> u64 {
    u64::from(number.as_u32()) << 32 | u64::from(block.as_u32())
}
