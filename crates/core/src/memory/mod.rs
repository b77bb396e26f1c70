//! MemorySSA: for each access, the write that it depends on.
//!
//! All of memory is taken as one variable in SSA form ([`ssa`]). That says which write ran last
//! before a read, but most writes touch something else. So a walk ([`walker`]) goes on upwards,
//! asks of each write whether it can change the bytes that are read ([`clobber`], [`alias`]), and
//! stops at the first that can: the read's clobber.
//!
//! The claim is that the bytes are the same at the read as they were when its clobber last ran. It
//! holds because the clobber dominates the read, and every write on every path between the two has
//! been shown to leave them alone. Two loads of one address with one clobber therefore give one
//! value, which is what value numbering builds on.
//!
//! See Novillo's "Memory SSA", and LLVM's `Analysis/MemorySSA.cpp` and `BasicAliasAnalysis.cpp`.

mod alias;
mod clobber;
mod footprint;
mod imitation;
mod location;
mod reads;
pub(crate) mod show;
mod ssa;
#[cfg(test)]
mod tests;
mod verdict;
mod walker;

use std::cell::{OnceCell, RefCell};

use irlens_ir::{Block, Inst};
use rustc_hash::FxHashMap;

pub(crate) use self::alias::are_disjoint_types;
use self::alias::{AddressKey, AliasCache, Aliases, Extent, Tags};
pub(crate) use self::footprint::Footprint;
use self::footprint::{Footprints, Touch};
pub(crate) use self::location::{Location, Query, Size};
pub(crate) use self::show::run;
pub(crate) use self::ssa::{Kind, MemorySsa, State};
use self::verdict::Reason;
pub(crate) use self::verdict::{AliasResult, Verdict};
pub(crate) use self::walker::Event;
use self::walker::{Guide, Walk};
use crate::context::Context;
use crate::flow::Loop;
use crate::meaning::{Access, Term};
use crate::report::Sink;
use crate::view::Imitation;
use crate::view::{About, Detail, Mode, Scope};

pub(crate) static ABOUT: About = About {
    command: "memory-ssa",
    scope: Scope::Function,
    tab: None,
    purpose: "Show each memory access, and the write that each read depends on",
    imitates: Some(Imitation {
        label: "LLVM 22",
        on_ir: "MemorySSA",
        on_mir: "MemorySSA would; LLVM has it only for IR",
    }),
    emits: None,
    details: &[Detail::Versus],
    needs_ssa: true,
    switches: &[],
};

/// The memory accesses of one function, and the answers to questions about them.
pub(crate) struct Memory<'a> {
    pub cx: &'a Context<'a>,
    mode: Mode,
    footprints: Footprints,
    ssa: MemorySsa,
    cache: AliasCache,
    /// The IR that a MIR function was made from.
    embedded: Option<Box<(Context<'a>, AliasCache)>>,
    location_numbers: RefCell<FxHashMap<Location, u32>>,
    /// Where the walk from a state for a numbered location ended.
    found: RefCell<FxHashMap<(State, u32), State>>,
    pointers: OnceCell<FxHashMap<AddressKey, Vec<Term>>>,
    /// The reads for which a write that only may alias is passed, which tests a cause.
    overlooking: Vec<Inst>,
    /// If given, only these writes are.
    suspects: Option<Vec<Inst>>,
    /// The writes that were passed so.
    overlooked: RefCell<Vec<(Inst, Verdict)>>,
}

impl<'a> Memory<'a> {
    pub fn new(cx: &'a Context<'a>, mode: Mode) -> Memory<'a> {
        let source =
            cx.function().is_mir().then(|| cx.module().embedded_function(&cx.function().name)).flatten();
        let embedded = source
            .map(|source| Box::new((Context::new(cx.module(), cx.index(), source), AliasCache::default())));
        let footprints = Footprints::of(cx, embedded.as_ref().map(|embedded| &embedded.0));
        Memory {
            cx,
            mode,
            ssa: MemorySsa::build(cx, &footprints),
            footprints,
            cache: AliasCache::default(),
            embedded,
            location_numbers: RefCell::default(),
            found: RefCell::default(),
            pointers: OnceCell::new(),
            overlooking: Vec::new(),
            suspects: None,
            overlooked: RefCell::default(),
        }
    }

    pub fn overlooking(self, reads: &[Inst], suspects: Option<Vec<Inst>>) -> Memory<'a> {
        Memory { overlooking: reads.to_vec(), suspects, ..self }
    }

    /// In the text's order.
    pub fn overlooked(&self) -> Vec<(Inst, Verdict)> {
        let mut writes = self.overlooked.take();
        writes.sort_by_key(|&(write, _)| write);
        writes.dedup_by_key(|&mut (write, _)| write);
        writes
    }

    fn aliases(&self) -> Aliases<'_> {
        Aliases { cx: self.cx, cache: &self.cache, mode: self.mode }
    }

    fn embedded(&self) -> Option<Aliases<'_>> {
        self.embedded.as_deref().map(|(cx, cache)| Aliases { cx, cache, mode: self.mode })
    }

    pub fn ssa(&self) -> &MemorySsa {
        &self.ssa
    }

    /// None if the instruction touches no memory.
    pub fn footprint(&self, inst: Inst) -> Option<&Footprint> {
        self.footprints.get(inst)
    }

    pub fn query(&self, inst: Inst) -> Query {
        let footprint = self.footprint(inst);
        let touches = footprint.iter().flat_map(|footprint| &footprint.touches);
        let tags = footprint.map(|footprint| footprint.tags).unwrap_or_default();
        Query { inst, locations: touches.map(|touch| self.locate(touch)).collect(), tags }
    }

    /// An instruction's query, for other bytes than its own.
    pub fn query_through(
        &self,
        inst: Inst,
        pointer: Term,
        offset: i64,
        size: u64,
        keeps_tags: bool,
    ) -> Query {
        let tags =
            self.footprint(inst).filter(|_| keeps_tags).map(|footprint| footprint.tags).unwrap_or_default();
        let mut location = Location { tags, ..self.location_at(pointer, Size::Exact(size)) };
        location.address.iter_mut().for_each(|address| address.add_offset(offset));
        Query { inst, locations: [location].into(), tags }
    }

    /// The verdict of a walk on one write.
    fn test(&self, def: Inst, query: &Query) -> Verdict {
        let verdict = self.effect_on(def, query);
        let is_suspect = || self.suspects.as_ref().is_none_or(|suspects| suspects.contains(&def));
        if verdict.is_may() && self.overlooking.contains(&query.inst) && is_suspect() {
            self.overlooked.borrow_mut().push((def, verdict));
            return Verdict::no(Reason::WritesNothingVisible);
        }
        verdict
    }

    /// The writes that may change what a read gives from one iteration of a loop to the next.
    pub fn writes_in_loop(&self, read: Inst, this: Loop) -> impl Iterator<Item = (Inst, Verdict)> {
        let (function, loops) = (self.cx.function(), self.cx.loops());
        let query = self.cross(&self.query(read), loops[this].latches[0], loops[this].header);
        let is_constant = self.never_changes(&query).is_some();
        let is_write = move |&inst: &Inst| {
            !is_constant
                && self.ssa.kind(inst) == Some(Kind::Def)
                && loops.contains(this, function[inst].block)
        };
        function
            .insts
            .keys()
            .filter(is_write)
            .map(move |def| (def, self.effect_on(def, &query)))
            .filter(|(_, verdict)| !verdict.is_no())
    }

    /// What an instruction accesses through its first pointer.
    pub fn location(&self, inst: Inst) -> Option<Location> {
        Some(self.locate(self.footprint(inst)?.touches.first()?))
    }

    fn locate(&self, touch: &Touch) -> Location {
        let &Touch { pointer, space, size, tags, described, .. } = touch;
        let spelled = pointer.filter(|_| self.mode == Mode::Llvm);
        Location {
            address: pointer.map(|pointer| self.aliases().address(pointer)),
            space,
            size,
            tags,
            spelled,
            described,
        }
    }

    fn location_at(&self, pointer: Term, size: Size) -> Location {
        self.locate(&Touch::at(Some(pointer), size, Access::all(), Tags::default()))
    }

    /// The same access, through another pointer.
    fn moved(&self, location: &Location, pointer: Term) -> Location {
        Location { space: location.space, tags: location.tags, ..self.location_at(pointer, location.size) }
    }

    /// From now on `term` is read as `leader`, which must dominate it and always have its value.
    pub fn equate(&self, term: Term, leader: Term) {
        self.aliases().equate(term, leader);
    }

    /// Both locations must be as seen from one point, as those of an instruction and of one that
    /// dominates it are.
    pub fn alias(&self, first: &Location, second: &Location) -> Verdict {
        let by_address = first.address.as_ref().zip(second.address.as_ref()).map(|(ours, theirs)| {
            if first.space != second.space {
                return Verdict::may(Reason::AddressSpaces(first.space, second.space));
            }
            self.aliases().compare(
                Extent { address: ours, size: first.size },
                Extent { address: theirs, size: second.size },
            )
        });
        if let Some(verdict) = by_address.filter(|verdict| !verdict.is_may()) {
            return verdict;
        }
        if let Some(reason) = self.aliases().no_alias_by_tags(first.tags, second.tags) {
            return Verdict::no(reason);
        }
        let by_operands = first
            .described
            .zip(second.described)
            .and_then(|(ours, theirs)| ours.compare(theirs, self.embedded()));
        by_operands.or(by_address).unwrap_or(Verdict::may(Reason::NoAddress))
    }

    /// The nearest state that may have changed what an instruction accesses, its own write aside.
    fn clobber<S: From<Event>>(&self, inst: Inst, sink: &mut Sink<S>) -> State {
        self.walk(self.ssa.before(inst), &self.query(inst), sink)
    }

    /// The nearest state, `from` or one that dominates it, that may have changed what a query reads.
    pub fn walk<S: From<Event>>(&self, from: State, query: &Query, sink: &mut Sink<S>) -> State {
        Walk::new(self, query, Guide::Remember, sink).run(from)
    }

    /// A query at the start of `to`, as seen from the end of its predecessor `from`.
    pub fn translate(&self, query: &Query, from: Block, to: Block) -> Query {
        self.carry(query, from, to, |location| {
            let address =
                location.address.as_ref().map(|address| self.aliases().translate(address, from, to));
            Location { address, spelled: None, ..*location }
        })
    }

    /// How a walk crosses an edge. Around a loop, translation would find a new address on each lap.
    fn cross(&self, query: &Query, from: Block, to: Block) -> Query {
        match self.mode {
            Mode::Llvm => self.carry(query, from, to, |location| self.cross_as_llvm(location, from, to)),
            _ if self.cx.cfg().is_retreating(from, to) => {
                self.carry(query, from, to, |location| self.aged(location, to))
            }
            _ => self.translate(query, from, to),
        }
    }

    fn carry(&self, query: &Query, from: Block, to: Block, carry: impl Fn(&Location) -> Location) -> Query {
        let is_lap = self.cx.cfg().is_retreating(from, to);
        let lasting = |tags: Tags| if is_lap { self.aliases().tags_across_iterations(tags) } else { tags };
        let locations = query
            .locations
            .iter()
            .map(|location| Location { tags: lasting(location.tags), ..carry(location) });
        Query { inst: query.inst, locations: locations.collect(), tags: lasting(query.tags) }
    }

    fn aged(&self, location: &Location, block: Block) -> Location {
        Location {
            address: location.address.as_ref().map(|address| self.aliases().aged(address, block)),
            ..*location
        }
    }
}
