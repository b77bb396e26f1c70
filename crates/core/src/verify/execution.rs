//! Runs a function on symbols, along all its paths at once. Each block is entered under the condition that some path
//! reaches it, and loops are unrolled.

use cranelift_entity::SecondaryMap;
use irlens_ir::{Block, Flags, Inst, Name, OperandKind};
use rustc_hash::FxHashMap;

use super::behaviour::{Behaviour, Claim, Ending, State};
use super::bytes::Bytes;
use super::memory::{Memory, World};
use super::objects::CALL_NUMBER_BITS;
use super::values::{Scalars, merged};
use crate::context::Context;
use crate::flow::Loop;
use crate::meaning::{Effects, Exit, Op, Term};
use crate::solver::{Formulas, Word};

/// A loop whose count does not depend on the inputs is followed for so many trips.
const MOST_SURE_TRIPS: u32 = 256;
/// For each function, in words made and in instructions and changes of memory looked at.
const MOST_WORK: usize = 1 << 18;
const DEEPEST_NEST: u32 = 32;

/// A small change to a function, which may mend a rewrite.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mend {
    Drop(Inst, Flags),
    Freeze(Term),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Plan<'a> {
    /// 0 for the first function, and 1 for the second.
    pub side: usize,
    pub trips: u32,
    pub mend: Option<Mend>,
    /// The first function has an atomic access.
    pub has_atomics: bool,
    /// Terms to note, each after an instruction or at the start.
    pub watched: &'a [(Option<Inst>, Term)],
}

/// A way into a block or out of the function, with what it brings for each PHI, or with the result.
struct Edge {
    guard: Word,
    inputs: Vec<Scalars>,
    state: State,
}

pub(super) struct Execution<'a, 'w> {
    pub cx: &'a Context<'a>,
    pub formulas: &'a Formulas,
    pub world: &'a mut World<'w>,
    pub plan: Plan<'a>,
    /// The condition on which the current block is reached, if every call returns.
    pub path: Word,
    pub block: Block,
    pub state: State,
    pub behaviour: Behaviour,
    /// For each argument, whether a run lets others keep it.
    pub is_captured: Vec<Word>,
    /// The bytes of the constant globals that have been read, if they are known.
    pub tables: FxHashMap<Name, Option<Bytes>>,
    pub moves: usize,
    visits: usize,
    values: SecondaryMap<Term, Option<Scalars>>,
    /// For each term in a loop, its value from the last trip that computed it.
    last: SecondaryMap<Term, Option<Scalars>>,
    edges: FxHashMap<Block, Vec<Edge>>,
    returns: Vec<Edge>,
    /// The blocks that lie directly in each loop and its inner loops' headers, in reverse post-order.
    bodies: FxHashMap<Option<Loop>, Vec<Block>>,
}

/// Fails with what has no meaning here, as the subject of a sentence.
pub(super) fn execute(
    cx: &Context,
    world: &mut World,
    inputs: &[(Term, Scalars)],
    plan: Plan,
) -> Result<Behaviour, String> {
    let (formulas, loops) = (world.objects.formulas, cx.loops());
    let mut bodies = FxHashMap::<_, Vec<_>>::default();
    for &block in cx.cfg().reverse_post_order() {
        let owners =
            [loops.innermost(block)].into_iter().chain(loops.headed_by(block).map(|this| loops[this].parent));
        owners.for_each(|owner| bodies.entry(owner).or_default().push(block));
    }
    let (always, none) = (formulas.truth(true), formulas.unsigned(CALL_NUMBER_BITS, 0));
    let escaped = vec![formulas.truth(false); world.objects.locals.len()];
    let is_alive =
        world.objects.locals.iter().map(|local| formulas.truth(!local.has_lifetime[plan.side])).collect();
    let mut execution = Execution {
        cx,
        formulas,
        world,
        plan,
        path: always,
        block: cx.function().entry(),
        state: State {
            memory: Memory::default(),
            calls: none,
            last_freeing: none,
            is_running: always,
            escaped,
            is_alive,
        },
        behaviour: Behaviour::default(),
        is_captured: vec![formulas.truth(false); cx.function().arguments.len()],
        tables: FxHashMap::default(),
        moves: 0,
        visits: 0,
        values: SecondaryMap::new(),
        last: SecondaryMap::new(),
        edges: FxHashMap::default(),
        returns: Vec::new(),
        bodies,
    };
    for (term, value) in inputs {
        let value = execution.as_argument(*term, value.clone())?;
        execution.assign(*term, value);
    }
    execution.heed_own_attributes()?;
    execution.note_watched(None)?;
    execution.edges.insert(
        execution.block,
        vec![Edge { guard: always, inputs: Vec::new(), state: execution.state.clone() }],
    );
    execution.body(None)?;
    let returns = std::mem::take(&mut execution.returns);
    if let Some(state) = State::merged(execution.world, returns.iter().map(|edge| (edge.guard, &edge.state)))
    {
        let guard = formulas.and(formulas.any(returns.iter().map(|edge| edge.guard)), state.is_running);
        execution.behaviour.ending =
            brought(formulas, &returns, 0).map(|result| Ending { guard, result, memory: state.memory });
    }
    execution.heed_type_tags();
    execution.heed_noalias()?;
    Ok(execution.behaviour)
}

fn brought(formulas: &Formulas, edges: &[Edge], place: usize) -> Option<Scalars> {
    merged(
        formulas,
        &Vec::from_iter(edges.iter().filter_map(|edge| Some((edge.guard, edge.inputs.get(place)?.clone())))),
    )
}

impl Execution<'_, '_> {
    fn body(&mut self, this: Option<Loop>) -> Result<(), String> {
        for block in self.bodies.get(&this).cloned().unwrap_or_default() {
            match self.cx.loops().headed_by(block).filter(|&inner| Some(inner) != this) {
                Some(inner) => self.unroll(inner)?,
                None => self.visit(block)?,
            }
        }
        Ok(())
    }

    fn unroll(&mut self, this: Loop) -> Result<(), String> {
        let (formulas, header) = (self.formulas, self.cx.loops()[this].header);
        if self.cx.loops()[this].depth > DEEPEST_NEST {
            return Err("so deep a nest of loops".into());
        }
        let on_entry = self.guard_of(header);
        for trip in 0.. {
            let guard = self.guard_of(header);
            // A loop that tests at its head gets there once more than it makes trips.
            if formulas.is_false(guard)
                || trip > self.plan.trips && (guard != on_entry || trip > MOST_SURE_TRIPS)
            {
                let edges = self.edges.remove(&header).unwrap_or_default();
                self.behaviour
                    .cuts
                    .extend(edges.iter().map(|edge| formulas.and(edge.guard, edge.state.is_running)));
                break;
            }
            self.body(Some(this))?;
        }
        Ok(())
    }

    fn guard_of(&self, block: Block) -> Word {
        self.formulas.any(self.edges.get(&block).into_iter().flatten().map(|edge| edge.guard))
    }

    fn phis(&self, block: Block) -> Vec<Term> {
        let meaning = self.cx.meaning();
        meaning
            .terms_in(self.cx.function(), block)
            .filter(|&term| matches!(meaning[term].op, Op::Phi(_)))
            .collect()
    }

    fn visit(&mut self, block: Block) -> Result<(), String> {
        let (cx, meaning) = (self.cx, self.cx.meaning());
        (self.block, self.path) = (block, self.guard_of(block));
        let Some(edges) = self.edges.remove(&block) else { return Ok(()) };
        self.state = State::merged(self.world, edges.iter().map(|edge| (edge.guard, &edge.state)))
            .ok_or("a block with no way in")?;
        for (place, phi) in self.phis(block).into_iter().enumerate() {
            self.assign(phi, brought(self.formulas, &edges, place).ok_or("a PHI in the entry block")?);
        }
        for inst in cx.function().insts_of(block).filter(|&inst| meaning.effects(inst) != Effects::DEBUG) {
            self.spend(1)?;
            self.heed_instruction(inst)?;
            for &term in
                meaning.terms_of(inst).iter().filter(|&&term| !matches!(meaning[term].op, Op::Phi(_)))
            {
                let value = self.evaluate(term)?;
                self.assign(term, value);
            }
            self.note_watched(Some(inst))?;
        }
        self.spend(1)?;
        self.leave(block)
    }

    fn note_watched(&mut self, place: Option<Inst>) -> Result<(), String> {
        for (index, &(_, term)) in self.plan.watched.iter().enumerate().filter(|(_, it)| it.0 == place) {
            let value = self.read(term)?;
            self.behaviour.sightings.push((index, self.guard(), value));
        }
        Ok(())
    }

    pub fn spend(&mut self, work: usize) -> Result<(), String> {
        self.visits += work;
        let is_affordable = self.visits < MOST_WORK
            && self.formulas.size() + self.world.work / 4 < MOST_WORK << self.plan.side;
        if is_affordable {
            Ok(())
        } else {
            Err("a function that is so large once its loops are unrolled".into())
        }
    }

    fn leave(&mut self, block: Block) -> Result<(), String> {
        let formulas = self.formulas;
        match self.cx.meaning().exit(block) {
            Exit::Jump(to) => self.follow(*to, formulas.truth(true)),
            Exit::Branch { condition, then, otherwise } => {
                let holds = self.decisive(*condition)?.bits;
                self.follow(*then, holds)?;
                self.follow(*otherwise, formulas.not(holds))
            }
            Exit::Switch { value, cases, default } => {
                let value = self.decisive(*value)?.bits;
                let tests = Vec::from_iter(
                    cases.iter().map(|(case, _)| formulas.equal(value, formulas.number(case.clone()))),
                );
                tests.iter().zip(cases).try_for_each(|(&is_it, (_, to))| self.follow(*to, is_it))?;
                self.follow(*default, formulas.not(formulas.any(tests)))
            }
            Exit::Return(value) if value.is_some() || self.returns_nothing(block) => {
                let value = value.map(|value| self.read(value)).transpose()?.unwrap_or_default();
                let inputs = vec![self.as_result(value)?];
                self.returns.push(Edge { guard: self.path, inputs, state: self.state.clone() });
                Ok(())
            }
            Exit::Unreachable => {
                self.trap(formulas.truth(true));
                Ok(())
            }
            _ => Err(format!("the way in which {} ends", self.cx.function().block_name(block))),
        }
    }

    /// A fragment that simply stops returns no one value either, and nor does MIR that returns several registers.
    fn returns_nothing(&self, block: Block) -> bool {
        let function = self.cx.function();
        function.last_inst(block).is_some_and(|last| {
            let uses_registers = function
                .operands_of(last)
                .iter()
                .any(|operand| matches!(operand.kind, OperandKind::Physical(_)));
            self.cx.meaning().effects(last).contains(Effects::CONTROL) && !uses_registers
        })
    }

    fn follow(&mut self, to: Block, condition: Word) -> Result<(), String> {
        let (guard, from) = (self.formulas.and(self.path, condition), self.block);
        if !self.formulas.is_false(guard) {
            let phis = self.phis(to);
            let input = |phi| {
                let source = self.cx.meaning().incoming(phi).find(|&(_, block)| block == from);
                self.read(source.ok_or("a PHI that lacks an input")?.0)
            };
            let inputs = phis.into_iter().map(input).collect::<Result<_, _>>()?;
            self.edges.entry(to).or_default().push(Edge { guard, inputs, state: self.state.clone() });
        }
        Ok(())
    }

    /// The condition on which a run gets here.
    pub fn guard(&self) -> Word {
        self.formulas.and(self.path, self.state.is_running)
    }

    fn here_if(&self, condition: Word) -> Option<Word> {
        Some(self.formulas.and(self.guard(), condition)).filter(|&when| !self.formulas.is_false(when))
    }

    /// The run has undefined behaviour if it gets here and this holds.
    pub fn trap(&mut self, condition: Word) {
        self.behaviour.traps.extend(self.here_if(condition));
    }

    pub fn doubt(&mut self, what: impl Into<String>, condition: Word) {
        self.behaviour.doubts.extend(self.here_if(condition).map(|when| (what.into(), when)));
    }

    pub fn claim(&mut self, what: &str, detail: impl Into<String>, condition: Word, subject: &[Word]) {
        let claim = |when| Claim { what: what.into(), detail: detail.into(), when, subject: subject.into() };
        self.behaviour.claims.extend(self.here_if(condition).map(claim));
    }

    /// A term's value as this use of it sees it.
    pub fn read(&mut self, term: Term) -> Result<Scalars, String> {
        let (loops, data) = (self.cx.loops(), &self.cx.meaning()[term]);
        let has_left = data
            .block
            .and_then(|home| loops.innermost(home))
            .is_some_and(|this| !loops.contains(this, self.block));
        let value = match if has_left { &self.last[term] } else { &self.values[term] } {
            Some(value) => value.clone(),
            None if data.block.is_some() => return Err("a value that is used before it is defined".into()),
            None => {
                // A constant is made where it is first needed, but for the whole run.
                let here = (self.path, self.state.is_running);
                (self.path, self.state.is_running) = (self.formulas.truth(true), self.formulas.truth(true));
                let value = self.evaluate(term)?;
                let value = self.typed(term, value);
                (self.path, self.state.is_running) = here;
                self.values[term].insert(value).clone()
            }
        };
        Ok(self.used_anew(value))
    }

    fn assign(&mut self, term: Term, value: Scalars) {
        let value = self.typed(term, value);
        let mut value = self.keeping(value, self.cx.meaning().promises(term));
        if self.plan.mend == Some(Mend::Freeze(term)) {
            value = self.frozen(term, value);
        }
        if self.cx.loops().innermost(self.block).is_some() {
            let earlier = self.last[term].take().map(|earlier| (self.path, earlier));
            self.last[term] = merged(
                self.formulas,
                &Vec::from_iter([(self.path, value.clone())].into_iter().chain(earlier)),
            );
        }
        self.values[term] = Some(value);
    }
}
