//! Runs random programs, and holds every clobber and every alias verdict against what really happens.

use irlens_ir::{Block, Inst, Int};
use rustc_hash::FxHashMap;

use super::programs::{SHARED, program};
use crate::context::Context;
use crate::flow::Point;
use crate::interpreter::{self, Datum, End, Inputs, Observer, execute, input_terms};
use crate::meaning::Term;
use crate::memory::{AliasResult, Event, Kind, Memory, State};
use crate::report::Sink;
use crate::testing::random::{self, Language, Recipe};
use crate::testing::seeds;
use crate::testing::with_context;
use crate::view::Mode;

/// Where `%p` and `%q` point, and where `%r` does.
const BUFFERS: [u64; 2] = [1 << 40, 1 << 41];

/// How many claims were checked that an analysis which knows nothing would not have made.
#[derive(Debug, Default)]
struct Tally {
    walks_that_passed: u32,
    apart: u32,
    overlapping: u32,
}

struct Judge<'j> {
    memory: &'j Memory<'j>,
    tally: &'j mut Tally,
    clock: u64,
    /// When each byte was last written, and when each state was last made.
    written: FxHashMap<u64, u64>,
    made: FxHashMap<State, u64>,
    /// The bytes of each instruction's last access.
    accessed: Vec<(Inst, u64, u64)>,
    /// The pointers that outside code has.
    kept: Vec<u64>,
}

impl Judge<'_> {
    fn write(&mut self, address: u64, length: u64) {
        self.clock += 1;
        self.written.extend((address..address + length).map(|byte| (byte, self.clock)));
    }

    fn check_clobber(&mut self, inst: Inst, address: u64, length: u64) {
        let clobber = self.memory.clobber(inst, &mut Sink::<Event>::deaf());
        let since = if clobber == State::Entry { 0 } else { self.made[&clobber] };
        let is_changed =
            (address..address + length).any(|byte| self.written.get(&byte).is_some_and(|&at| at > since));
        assert!(!is_changed, "{inst} was written after {clobber:?} in\n{}", self.memory.cx.function().text);
        self.tally.walks_that_passed += u32::from(clobber != self.memory.ssa().before(inst));
    }

    fn check_verdicts(&mut self, inst: Inst, address: u64, length: u64) {
        let (memory, function) = (self.memory, self.memory.cx.function());
        let is_above =
            |other: Inst| memory.cx.dominators().precedes(function, other, Point::before(function, inst));
        for &(other, their_address, their_length) in
            self.accessed.iter().filter(|(other, ..)| is_above(*other))
        {
            let verdict = memory.alias(&memory.location(inst).unwrap(), &memory.location(other).unwrap());
            let distance = address.wrapping_sub(their_address) as i64;
            let are_no_alias = distance >= their_length as i64 || -distance >= length as i64;
            let holds = match verdict.result {
                AliasResult::MayAlias => true,
                AliasResult::NoAlias => are_no_alias,
                AliasResult::MustAlias => distance == 0,
                AliasResult::PartialAlias(offset) => !are_no_alias && offset == distance,
            };
            assert!(holds, "{inst} is {distance} after {other}, but {verdict:?} in\n{}", function.text);
            self.tally.apart += u32::from(verdict.is_no());
            self.tally.overlapping += u32::from(!verdict.is_no() && !verdict.is_may());
        }
    }
}

impl Observer for Judge<'_> {
    fn enter(&mut self, block: Block, _: Option<Block>) {
        self.made.insert(State::Phi(block), self.clock);
    }

    fn term(&mut self, term: Term, _: &Datum) {
        self.made.extend(self.memory.cx.meaning()[term].inst.map(|inst| (State::Def(inst), self.clock)));
    }

    fn access(&mut self, term: Term, address: u64, length: u64, writes: bool) {
        let inst = self.memory.cx.meaning()[term].inst.unwrap();
        if self.memory.ssa().kind(inst) == Some(Kind::Use) {
            self.check_clobber(inst, address, length);
        }
        self.check_verdicts(inst, address, length);
        self.accessed.retain(|&(other, ..)| other != inst);
        self.accessed.push((inst, address, length));
        if writes {
            self.write(address, length);
        }
    }

    /// Each callee writes all that its attributes allow, near the pointers that it has.
    fn external_call(
        &mut self,
        name: &str,
        arguments: &[Datum],
        _: &mut interpreter::Memory,
    ) -> Option<Datum> {
        let given = arguments.first().and_then(|pointer| pointer.int()?.to_u64());
        self.kept.extend(given.filter(|_| name == "keep"));
        let others = if matches!(name, "keep" | "lend") { self.kept.clone() } else { Vec::new() };
        given.into_iter().chain(others).for_each(|pointer| self.write(pointer, 8));
        Some(Datum::Int(Int::new(64, *self.kept.last()?)))
    }
}

fn judge(cx: &Context, seed: u64, tally: &mut Tally) -> End {
    let mut dice = fastrand::Rng::with_seed(seed);
    let pointers = input_terms(cx).filter(|&term| cx.meaning()[term].width() == 64);
    let addresses = [0, 0, 1].map(|buffer| BUFFERS[buffer] + dice.u64(SHARED.0 as u64..SHARED.0 as u64 + 12));
    let values = pointers.zip(addresses).map(|(term, address)| (term, Int::new(64, address))).collect();
    let inputs = Inputs { values, noise: Some(seed), ..Inputs::default() };
    let [end, _] = [Mode::Precise, Mode::Llvm].map(|mode| {
        let memory = Memory::new(cx, mode);
        let (written, made, kept) = (FxHashMap::default(), FxHashMap::default(), vec![addresses[0]]);
        let mut judge = Judge { memory: &memory, tally, clock: 0, written, made, accessed: Vec::new(), kept };
        execute(cx, &inputs, &mut judge).end
    });
    end
}

#[test]
fn claims_about_pointer_arithmetic_hold() {
    let mut tally = Tally::default();
    for seed in seeds(200) {
        let text = program(seed);
        let end = with_context(&text, |cx| judge(cx, seed, &mut tally));
        assert_eq!(end, End::Returned(None), "{text}");
    }
    assert!(tally.walks_that_passed > 250 && tally.apart > 2500 && tally.overlapping > 1000, "{tally:?}");
}

#[test]
fn claims_about_generic_mir_hold() {
    let recipe = Recipe { memory: true, poison: false, statements: 40, ..Recipe::default() };
    let mut tally = Tally::default();
    for seed in seeds(100) {
        with_context(&random::program(seed, Language::Mir, &recipe), |cx| judge(cx, seed, &mut tally));
    }
    assert!(tally.walks_that_passed > 10 && tally.apart > 10 && tally.overlapping > 10, "{tally:?}");
}
