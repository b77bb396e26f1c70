//! The things in a function that can be annotated, lit up or asked about.

use cranelift_entity::EntityRef;
use irlens_ir::{Block, Function, Inst, LocalName, Span, Value};

use crate::context::Context;
use crate::flow::ControlFlow;
use crate::source::Location;
use crate::view::{Rich, Selected, Selection};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Block(Block),
    /// Shown where it is defined.
    Value(Value),
    Inst(Inst),
}

/// Shown beside its place's line. Several on one line are joined, values with their names.
pub type Annotation = (Place, Rich);

/// A [`Selection`] that has been found in the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Focus {
    /// An instruction with a result is always given as that value.
    pub place: Place,
    /// The instruction in which a use of the value was picked.
    pub at: Option<Inst>,
    /// 0 is the lowest. It may be past the value's width.
    pub bit: Option<u32>,
    pub other: Option<Value>,
}

impl From<Block> for Place {
    fn from(block: Block) -> Place {
        Place::Block(block)
    }
}

impl From<Value> for Place {
    fn from(value: Value) -> Place {
        Place::Value(value)
    }
}

impl From<Inst> for Place {
    fn from(inst: Inst) -> Place {
        Place::Inst(inst)
    }
}

impl Place {
    pub fn value(self) -> Option<Value> {
        match self {
            Place::Value(value) => Some(value),
            _ => None,
        }
    }

    /// The instruction, or the one that defines the value.
    pub fn inst(self, function: &Function) -> Option<Inst> {
        match self {
            Place::Block(_) => None,
            Place::Value(value) => function.definition(value),
            Place::Inst(inst) => Some(inst),
        }
    }

    /// The block that it is in; the entry for an argument.
    pub fn block(self, function: &Function) -> Block {
        match self {
            Place::Block(block) => block,
            Place::Value(value) => function.home(value).unwrap_or(function.entry()),
            Place::Inst(inst) => function[inst].block,
        }
    }

    pub fn selected(self, function: &Function) -> Selected {
        match self {
            Place::Block(block) => Selected::Block(function.block_name(block)),
            Place::Value(value) => Selected::Value(function.value_name(value)),
            Place::Inst(inst) => Selected::Instruction(inst.as_u32()),
        }
    }

    /// Its source location, and then each call through which it was inlined. A loop's header stands for the loop.
    pub fn chain<'f>(self, flow: &'f ControlFlow) -> Vec<Location<'f>> {
        let debug = flow.debug_info();
        match self {
            Place::Block(block) => {
                let latches =
                    flow.loops().headed_by(block).map_or(&[][..], |this| &flow.loops()[this].latches);
                debug.chain_of_loop(block, latches)
            }
            _ => self.inst(flow.function()).into_iter().flat_map(|inst| debug.chain(inst)).collect(),
        }
    }

    pub fn span(self, function: &Function) -> Span {
        match (self, self.inst(function)) {
            (_, Some(inst)) => function[inst].span,
            (Place::Value(value), _) => function[value].span,
            _ => function[self.block(function)].span,
        }
    }
}

impl Focus {
    pub fn selection(self, function: &Function) -> Selection {
        let (at, other) = (self.at.map(Inst::as_u32), self.other.map(|other| function.value_name(other)));
        Selection { what: self.place.selected(function), at, bit: self.bit, other }
    }

    /// None if the function has no such thing.
    pub fn find(function: &Function, selection: &Selection) -> Option<Focus> {
        let inst_at =
            |index: u32| ((index as usize) < function.insts.len()).then(|| Inst::new(index as usize));
        let place = match &selection.what {
            Selected::Value(name) => Place::Value(find_value(function, name)?),
            Selected::Block(name) => {
                Place::Block(function.blocks.keys().find(|&block| function.block_name(block) == *name)?)
            }
            Selected::Instruction(index) => {
                let inst = inst_at(*index)?;
                function[inst].result().map_or(Place::Inst(inst), Place::Value)
            }
        };
        let uses_it = |&inst: &Inst| function.inputs_of(inst).any(|input| place == Place::Value(input));
        Some(Focus {
            place,
            at: selection.at.and_then(inst_at).filter(uses_it),
            bit: selection.bit,
            other: selection.other.as_ref().and_then(|name| find_value(function, name)),
        })
    }
}

/// The value that is spelled `%x`, `%5`, `%"a b"` or `$w8@7`. A register alone stands for the first of its values.
pub(crate) fn find_value(function: &Function, spelled: &str) -> Option<Value> {
    let bare = spelled.strip_prefix('%').unwrap_or_default();
    let is_spelled_so = |name: &LocalName| match name {
        LocalName::Version(name) => name == spelled,
        LocalName::Number(number) => bare.parse() == Ok(*number),
        LocalName::Text(_) if bare.starts_with('"') => name.to_string() == bare,
        LocalName::Text(text) => {
            !bare.is_empty() && text == bare && (function.is_mir() || bare.parse::<u32>().is_err())
        }
    };
    let is_version = |name: &LocalName| register_of(name) == Some(spelled);
    let find = |test: &dyn Fn(&LocalName) -> bool| {
        function.values.keys().find(|&it| function[it].name.as_ref().is_some_and(test))
    };
    find(&is_spelled_so).or_else(|| find(&is_version))
}

/// `%5` of `%5@7` and of `%5.sub_32@7`.
fn register_of(name: &LocalName) -> Option<&str> {
    let LocalName::Version(name) = name else { return None };
    let register = name.rsplit_once('@')?.0;
    register
        .split('.')
        .next()
        .filter(|_| !register.starts_with("%stack.") && !register.starts_with("%ir."))
        .or(Some(register))
}

impl Context<'_> {
    /// The same place among the values that the text names.
    pub fn place_as_written(&self, place: Place) -> Place {
        let (function, written) = (self.function(), self.as_written().function());
        let Some(value) = place.value().filter(|value| !written.values.is_valid(*value)) else {
            return place;
        };
        let register =
            function[value].name.as_ref().and_then(register_of).and_then(|name| find_value(written, name));
        register
            .map(Place::Value)
            .or(place.inst(function).map(Place::Inst))
            .unwrap_or(place.block(function).into())
    }
}
