//! The clobber walk: from a state, up to the nearest one that may have changed what a query reads.
//!
//! Every path from the entry to a MemoryPhi passes the state in which its block's immediate
//! dominator ends. So the walk may go on from there if no write on any path between the two is a
//! clobber, and otherwise the MemoryPhi is the answer. The answer always dominates the start.

use irlens_ir::{Block, Inst};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::footprint::Nature;
use super::location::Query;
use super::verdict::Verdict;
use super::{Memory, State};
use crate::report::Sink;
use crate::view::Mode;

/// How many writes one walk tests, in LLVM mode and in precise mode.
pub(super) const TESTED_WRITES: [u32; 2] = [99, 256];
/// How many edges into MemoryPhis one walk follows.
const FOLLOWED_EDGES: usize = 1024;
/// How many translations of its query one search keeps apart.
const MOST_TRANSLATIONS: usize = 24;

/// One thing that a walk did. Those between `Enter` and its outcome belong to that MemoryPhi.
#[derive(Clone, Debug)]
pub(crate) enum Event {
    Start {
        query: Box<Query>,
        from: State,
    },
    NeverChanges(Verdict),
    Test {
        def: Inst,
        verdict: Verdict,
        is_on_path: bool,
    },
    SkipSelf(Inst),
    Enter(Block),
    /// The query is given if the edge changed it.
    Edge {
        from: Block,
        to: Block,
        query: Option<Box<Query>>,
    },
    PassPhi {
        block: Block,
        to: State,
    },
    StopAtPhi(Block),
    /// An earlier walk for the same location went on from here.
    Recall {
        from: State,
        found: State,
    },
    ReachEntry,
    GiveUp(State),
}

/// Where a walk may take a short cut, or must end.
#[derive(Clone, Copy)]
pub(super) enum Guide {
    /// It uses and extends what earlier walks found.
    Remember,
    /// On reaching the first state before any MemoryPhi, it jumps to the second.
    Jump(Option<(State, State)>),
    /// It retraces a walk that ended here, without short cuts.
    Retrace(State),
}

pub(super) struct Walk<'w, S> {
    memory: &'w Memory<'w>,
    sink: &'w mut Sink<S>,
    query: &'w Query,
    guide: Guide,
    writes_left: u32,
    edges_left: usize,
    /// The states that it has passed, each with the number of the location that it looked for there.
    passed: Vec<(State, u32)>,
}

type Queries = SmallVec<[Query; 1]>;

/// Why a walk cannot pass a state.
enum Stop {
    Clobber,
    Budget,
}

impl<'w, S: From<Event>> Walk<'w, S> {
    pub fn new(memory: &'w Memory<'w>, query: &'w Query, guide: Guide, sink: &'w mut Sink<S>) -> Walk<'w, S> {
        // A walk that took short cuts may have gone much further than its own budget allows.
        let allowance = if matches!(guide, Guide::Retrace(_)) { 4 } else { 1 };
        let writes_left = TESTED_WRITES[memory.mode as usize] * allowance;
        let edges_left = FOLLOWED_EDGES * allowance as usize;
        Walk { memory, sink, query, guide, writes_left, edges_left, passed: Vec::new() }
    }

    fn emit(&mut self, event: impl FnOnce() -> Event) {
        self.sink.emit(|| event().into());
    }

    pub fn run(mut self, from: State) -> State {
        let query = self.query;
        self.emit(|| Event::Start { query: query.clone().into(), from });
        if let Some(verdict) = self.memory.never_changes(query) {
            self.emit(|| Event::NeverChanges(verdict));
            return State::Entry;
        }
        let found = self.climb(from);
        self.memory.found.borrow_mut().extend(self.passed.iter().map(|&key| (key, found)));
        found
    }

    fn climb(&mut self, mut state: State) -> State {
        let mut queries: Queries = smallvec![self.query.clone()];
        let mut number = self.number(&queries);
        loop {
            if let Some(found) = self.short_cut(state, number) {
                self.emit(|| Event::Recall { from: state, found });
                return found;
            }
            self.passed.extend(number.map(|number| (state, number)));
            let next = match state {
                State::Entry => {
                    self.emit(|| Event::ReachEntry);
                    return state;
                }
                State::Def(def) => queries
                    .iter()
                    .try_for_each(|query| self.pass(def, query, false))
                    .map(|()| self.memory.ssa.before(def)),
                State::Phi(block) => {
                    self.pass_phi(block, &mut queries).inspect(|_| number = self.number(&queries))
                }
            };
            match (next, self.guide) {
                (Err(Stop::Clobber), _) => return state,
                (Err(Stop::Budget), Guide::Retrace(found)) if found != state => {
                    self.emit(|| Event::Recall { from: state, found });
                    return found;
                }
                (Ok(next), guide) if !matches!(guide, Guide::Retrace(found) if found == state) => {
                    state = next
                }
                _ => {
                    self.emit(|| Event::GiveUp(state));
                    return state;
                }
            }
        }
    }

    /// Plain loads of one location have one answer, so they share a number under which it is kept.
    fn number(&self, queries: &Queries) -> Option<u32> {
        let reader = self.memory.footprint(self.query.inst)?;
        let is_shared = matches!(self.guide, Guide::Remember)
            && reader.nature == Nature::Load
            && !reader.is_ordered()
            && !self.memory.overlooking.contains(&self.query.inst);
        let ([query], true) = (&queries[..], is_shared) else { return None };
        let [location] = &query.locations[..] else { return None };
        let mut numbers = self.memory.location_numbers.borrow_mut();
        let next = numbers.len() as u32;
        Some(
            numbers
                .get(location)
                .copied()
                .unwrap_or_else(|| *numbers.entry(location.clone()).or_insert(next)),
        )
    }

    fn short_cut(&self, state: State, number: Option<u32>) -> Option<State> {
        match self.guide {
            Guide::Jump(Some((from, to))) if from == state => Some(to),
            _ => self.memory.found.borrow().get(&(state, number?)).copied(),
        }
    }

    fn pass(&mut self, def: Inst, query: &Query, is_on_path: bool) -> Result<(), Stop> {
        if def == query.inst && query == self.query {
            self.emit(|| Event::SkipSelf(def));
            return Ok(());
        }
        self.writes_left = self.writes_left.checked_sub(1).ok_or(Stop::Budget)?;
        let verdict = self.memory.test(def, query);
        self.emit(|| Event::Test { def, verdict, is_on_path });
        if verdict.is_no() { Ok(()) } else { Err(Stop::Clobber) }
    }

    /// Returns the state above the MemoryPhi, and replaces the queries by those that arrive there.
    fn pass_phi(&mut self, block: Block, queries: &mut Queries) -> Result<State, Stop> {
        if let Guide::Jump(jump) = &mut self.guide {
            *jump = None;
        }
        self.emit(|| Event::Enter(block));
        // In MIR the entry block may have predecessors, and so a MemoryPhi with nothing above it.
        let above = self.memory.cx.dominators().parent(block).map(|parent| self.memory.ssa.at_end(parent));
        let searched =
            above.ok_or(Stop::Clobber).and_then(|above| Ok((above, self.search(block, above, queries)?)));
        match &searched {
            Ok((above, _)) => self.emit(|| Event::PassPhi { block, to: *above }),
            Err(Stop::Clobber) => self.emit(|| Event::StopAtPhi(block)),
            Err(Stop::Budget) => {}
        }
        let (above, arrived) = searched?;
        *queries = arrived;
        Ok(above)
    }

    /// Follows every path from a MemoryPhi back to the state above it.
    fn search(&mut self, block: Block, above: State, queries: &Queries) -> Result<Queries, Stop> {
        let mut search = Search { queries: queries.to_vec(), seen: FxHashSet::default(), edges: Vec::new() };
        let mut arrived = Queries::new();
        for query in 0..queries.len() {
            self.open(&mut search, block, query)?;
        }
        while let Some((from, to, before)) = search.edges.pop() {
            let crossed = self.memory.cross(&search.queries[before], from, to);
            self.emit(|| Event::Edge {
                from,
                to,
                query: (crossed != search.queries[before]).then(|| crossed.clone().into()),
            });
            let query = search.number(crossed)?;
            let mut state = self.memory.ssa.at_end(from);
            let mut is_first = true;
            loop {
                // LLVM notices that paths have joined only where one starts, which costs it budget.
                let checks_joins = std::mem::take(&mut is_first) || self.memory.mode == Mode::Precise;
                match state {
                    _ if state == above && arrived.contains(&search.queries[query]) => {}
                    _ if state == above => arrived.push(search.queries[query].clone()),
                    State::Def(_) if checks_joins && !search.seen.insert((state, query)) => {}
                    State::Def(def) => {
                        self.pass(def, &search.queries[query], true)?;
                        state = self.memory.ssa.before(def);
                        continue;
                    }
                    State::Phi(inner) => self.open(&mut search, inner, query)?,
                    State::Entry => return Err(Stop::Clobber),
                }
                break;
            }
        }
        Ok(arrived)
    }

    fn open(&mut self, search: &mut Search, block: Block, query: usize) -> Result<(), Stop> {
        if search.seen.insert((State::Phi(block), query)) {
            let cfg = self.memory.cx.cfg();
            self.edges_left =
                self.edges_left.checked_sub(cfg.predecessors(block).len()).ok_or(Stop::Budget)?;
            let sources = cfg.predecessors(block).iter().rev().filter(|&&from| cfg.is_reachable(from));
            search.edges.extend(sources.map(|&from| (from, block, query)));
        }
        Ok(())
    }
}

/// The state of the search behind one MemoryPhi. Queries go by their place in its list.
struct Search {
    queries: Vec<Query>,
    seen: FxHashSet<(State, usize)>,
    /// The edges still to be followed backwards.
    edges: Vec<(Block, Block, usize)>,
}

impl Search {
    fn number(&mut self, query: Query) -> Result<usize, Stop> {
        if let Some(known) = self.queries.iter().position(|known| *known == query) {
            return Ok(known);
        }
        self.queries.push(query);
        if self.queries.len() > MOST_TRANSLATIONS { Err(Stop::Budget) } else { Ok(self.queries.len() - 1) }
    }
}
