//! The algorithm: hash each instruction, then name the results block by block.

use std::fmt;

use cranelift_entity::SecondaryMap;
use irlens_ir::{Block, Function, Inst, LocalName, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hash::{Digits, Hash};
use super::ingredients::{Recipe, Role};
use super::kept::{self, Kept};
use super::scheme::Scheme;
use super::scopes::{self, Scope, Scopes};
use crate::context::Context;
use crate::report::Sink;

pub(crate) struct Naming {
    names: SecondaryMap<Value, Option<StableName>>,
    pub(super) scopes: Scopes,
}

/// `bb3_0a1b2c3d__1` in LLVM mode. In precise mode `bb7f2e_0a1b2`, with suffixes only where needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StableName {
    /// The instruction that it was made from.
    pub(super) inst: Inst,
    pub(super) scope: Scope,
    pub(super) digits: Digits,
    pub(super) context: Option<Digits>,
    /// From 1.
    pub(super) counter: u32,
    shows_first_counter: bool,
}

impl fmt::Display for StableName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "bb{}_{}", self.scope, self.digits)?;
        if let Some(context) = self.context {
            write!(out, "_{context}")?;
        }
        if self.counter > 1 || self.shows_first_counter {
            write!(out, "__{}", self.counter)?;
        }
        Ok(())
    }
}

pub(super) enum Event {
    Entered(Block),
    Kept(Inst, Kept),
    Hashed(Inst, Digits),
    /// With the first value of the block that has the same hash, if there is an earlier one.
    Named(Value, StableName, Option<Value>),
}

/// An instruction's hash, and that of its ingredients that only break ties.
#[derive(Clone, Copy, Default)]
struct Hashes {
    main: Hash,
    ties: Hash,
}

impl Naming {
    pub fn of(cx: &Context, scheme: Scheme) -> Naming {
        Naming::traced(cx, scheme, &mut Sink::deaf())
    }

    pub(super) fn traced(cx: &Context, scheme: Scheme, sink: &mut Sink<Event>) -> Naming {
        let function = cx.function();
        let scopes = scopes::of(cx, scheme);
        let hashes = hash_all(&Recipe { cx, scheme, scopes: &scopes });
        let mut namer = Namer {
            function,
            scheme,
            reserved: reserved_names(cx, scheme),
            hashes,
            names: SecondaryMap::with_capacity(function.values.len()),
            firsts: FxHashMap::default(),
            counters: FxHashMap::default(),
        };
        for block in scopes::order(cx) {
            sink.emit(|| Event::Entered(block));
            for inst in function.insts_of(block).filter(|&inst| !function[inst].results.is_empty()) {
                match kept_by(cx, scheme, inst) {
                    Some(cause) => sink.emit(|| Event::Kept(inst, cause)),
                    None => namer.name_results(inst, scopes[block].0, sink),
                }
            }
            // Clearing would cost each later block the capacity of the largest.
            (namer.firsts, namer.counters) = Default::default();
        }
        Naming { names: namer.names, scopes }
    }

    pub fn name(&self, value: Value) -> Option<StableName> {
        self.names[value]
    }

    pub fn scope(&self, block: Block) -> Scope {
        self.scopes[block].0
    }

    pub(super) fn in_text_order(&self, function: &Function) -> impl Iterator<Item = (Value, StableName)> {
        function.insts.iter().flat_map(move |(inst, data)| {
            let named = data.results.iter().filter_map(move |&value| Some((value, self.names[value]?)));
            named.filter(move |(_, name)| name.inst == inst)
        })
    }
}

pub(super) fn kept_by(cx: &Context, scheme: Scheme, inst: Inst) -> Option<Kept> {
    if scheme.is_precise { None } else { kept::by_llvm(cx, inst) }
}

fn hash_all(recipe: &Recipe) -> SecondaryMap<Inst, Hashes> {
    let insts = &recipe.cx.function().insts;
    let mut all = SecondaryMap::<Inst, Hashes>::with_capacity(insts.len());
    for (inst, _) in insts.iter().filter(|(_, data)| !data.results.is_empty()) {
        let hashes = &mut all[inst];
        recipe.each(inst, |ingredient| match ingredient.role {
            Role::Hashed => hashes.main = ingredient.gives.mixed_into(hashes.main),
            Role::BreaksTies => hashes.ties = ingredient.gives.mixed_into(hashes.ties),
            Role::LeftOut => {}
        });
    }
    all
}

/// Names that stay as they are and look like ours, as after an earlier renaming in another mode.
fn reserved_names<'f>(cx: &'f Context, scheme: Scheme) -> FxHashSet<&'f str> {
    let function = cx.function();
    let like_ours = |name: &'f LocalName| match name {
        LocalName::Text(text) if text.starts_with("bb") && text.contains('_') => Some(text.as_str()),
        _ => None,
    };
    let stays = |value| function.definition(value).is_none_or(|inst| kept_by(cx, scheme, inst).is_some());
    let values = function
        .values
        .iter()
        .filter_map(|(value, data)| like_ours(data.name.as_ref()?).filter(|_| stays(value)));
    values.chain(function.blocks.values().filter_map(|block| like_ours(&block.name))).collect()
}

struct Namer<'f> {
    function: &'f Function,
    scheme: Scheme,
    reserved: FxHashSet<&'f str>,
    hashes: SecondaryMap<Inst, Hashes>,
    names: SecondaryMap<Value, Option<StableName>>,
    /// The first value of the current block with each hash.
    firsts: FxHashMap<Digits, Value>,
    counters: FxHashMap<(Digits, Option<Digits>), u32>,
}

impl Namer<'_> {
    fn name_results(&mut self, inst: Inst, scope: Scope, sink: &mut Sink<Event>) {
        let digits = self.hashes[inst].main.digits(self.scheme.hash_digits());
        sink.emit(|| Event::Hashed(inst, digits));
        // Computed at most once, since an instruction may have thousands of results and operands.
        let mut context_hash = None;
        for (&value, index) in self.function[inst].results.iter().zip(0..) {
            // Outside SSA form, LLVM renames a register at each definition, and the last one wins.
            if self.scheme.is_precise && self.names[value].is_some() {
                continue;
            }
            let first = self.firsts.get(&digits).copied();
            self.firsts.entry(digits).or_insert(value);
            let context = (first.is_some() && self.scheme.uses_context)
                .then(|| context_hash.get_or_insert_with(|| self.context_of(inst)).number(index).digits(3));
            let mut name = StableName {
                inst,
                scope,
                digits,
                context,
                counter: 0,
                shows_first_counter: !self.scheme.is_precise,
            };
            let counter = self.counters.entry((digits, context)).or_default();
            while name.counter == 0
                || !self.reserved.is_empty() && self.reserved.contains(name.to_string().as_str())
            {
                *counter += 1;
                name.counter = *counter;
            }
            self.names[value] = Some(name);
            sink.emit(|| Event::Named(value, name, first));
        }
    }

    /// What the hash held back, and all the ingredients of the operands' own instructions.
    fn context_of(&self, inst: Inst) -> Hash {
        let definitions = self.function.inputs_of(inst).filter_map(|input| self.function.definition(input));
        definitions.fold(self.hashes[inst].ties, |hash, from| {
            hash.and(self.hashes[from].main).and(self.hashes[from].ties)
        })
    }
}
