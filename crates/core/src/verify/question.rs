//! Two functions, run on the same inputs in the same world.

use irlens_ir::Inst;
use irlens_ir::Int;

use super::attributes::passing;
use super::behaviour::{Behaviour, Callee};
use super::execution::{Mend, Plan, execute};
use super::memory::World;
use super::objects::Objects;
use super::provenance::{self, Base, MOST_ARGUMENTS, NUMBER_BITS};
use super::values::{Leaf, Scalar, Scalars, leaves_of};
use super::{Limits, locals};
use crate::context::Context;
use crate::flow::Stage;
use crate::interpreter::input_terms;
use crate::meaning::Term;
use crate::meaning::may_be_known_to_llvm;
use crate::solver::{Formulas, Word};

/// Each pair of accesses with different tags is a doubt.
const MOST_TAGGED: usize = 200;

/// One input, as each function has it.
pub(super) struct Input {
    pub terms: [Option<Term>; 2],
    pub value: Scalars,
}

pub(super) struct Question<'a> {
    pub functions: [&'a Context<'a>; 2],
    pub formulas: &'a Formulas,
    pub world: World<'a>,
    pub inputs: Vec<Input>,
    pub behaviours: [Behaviour; 2],
    pub limits: Limits,
}

pub(super) fn uncovered(subject: String) -> String {
    format!("{subject} is not covered")
}

impl<'a> Question<'a> {
    /// Fails with the cause. With terms to watch, only the first function is run.
    pub fn new(
        formulas: &'a Formulas,
        functions: [&'a Context<'a>; 2],
        limits: Limits,
        mend: Option<Mend>,
        watched: &[(Option<Inst>, Term)],
    ) -> Result<Question<'a>, String> {
        let functions = functions.map(Context::with_llvm_sizes);
        functions.into_iter().find_map(gap).map_or(Ok(()), |gap| Err(uncovered(gap.into())))?;
        let null_is_valid = common_ground(functions)?;
        let mut world =
            World::new(Objects::new(formulas, functions, locals::paired(formulas, functions), null_is_valid));
        let (inputs, first) = (inputs(functions, formulas)?, functions[0]);
        let is_atomic = |inst| {
            first
                .meaning()
                .terms_of(inst)
                .iter()
                .any(|&term| first.meaning().is_atomic(first.function(), term))
        };
        let plan = Plan {
            side: 0,
            trips: limits.trips,
            mend: None,
            has_atomics: first.function().insts.keys().any(is_atomic),
            watched,
        };
        let mut run = |plan: Plan| {
            let own = Vec::from_iter(
                inputs.iter().filter_map(|input| Some((input.terms[plan.side]?, input.value.clone()))),
            );
            execute(functions[plan.side], &mut world, &own, plan).map_err(uncovered)
        };
        let behaviours = [
            run(plan)?,
            if watched.is_empty() { run(Plan { side: 1, mend, ..plan })? } else { Behaviour::default() },
        ];
        Ok(Question { functions, formulas, world, inputs, behaviours, limits })
    }

    /// All that may make a real run differ from the formulas, each with the condition under which it does.
    pub fn doubts(&self) -> Vec<(String, Word)> {
        let (formulas, objects, [first, second]) = (self.formulas, &self.world.objects, &self.behaviours);
        let (mut doubts, always) = ([&first.doubts[..], &second.doubts].concat(), formulas.truth(true));
        let tagged = Vec::from_iter(first.accesses.iter().filter(|it| it.alias_tag.is_some()));
        for (place, one) in tagged.iter().enumerate().take(MOST_TAGGED + 1) {
            let others = tagged[..place].iter().filter(|other| other.alias_tag != one.alias_tag);
            let conflicts =
                others.map(|other| if place == MOST_TAGGED { always } else { one.conflicts(other, objects) });
            doubts.extend(conflicts.map(|when| ("the metadata on aliasing".into(), when)));
        }
        let calls = || first.calls.iter().chain(&second.calls);
        for call in calls().filter(|call| call.event.is_some()) {
            let is_pure_elsewhere = calls().any(|other| other.event.is_none() && other.callee == call.callee);
            doubts.extend(is_pure_elsewhere.then(|| ("a callee that may only read".into(), call.guard)));
            doubts.extend(
                (call.callee == Callee::Volatile && objects.is_flat)
                    .then(|| ("a volatile access".into(), call.guard)),
            );
        }
        for (global, number) in objects.globals.iter().zip(1..) {
            let is_read = |it: &super::memory::ForeignByte| {
                formulas.and(it.is_there, formulas.equal(it.place.object, objects.numbered(number)))
            };
            let reads = self
                .world
                .foreign
                .iter()
                .filter(|it| !global.is_declared || global.is_internal && !formulas.is_false(it.call));
            let is_new = global.is_named_by == [false, true]
                && (global.is_internal || !global.is_declared)
                && self.functions[0].module().global(&global.name).is_none();
            let is_unknown = is_new || objects.is_flat || !global.is_declared;
            doubts.push((
                format!("what is known of `@{}`", global.name),
                if is_unknown { always } else { formulas.any(reads.map(is_read)) },
            ));
        }
        let [old, new] = self.functions.map(|cx| {
            cx.function().signature.as_ref().map(|it| it.attributes.parameters.iter().flatten().count())
        });
        let is_library = may_be_known_to_llvm(&self.functions[0].function().name) && old != new;
        doubts.push(("what is known of this library function".into(), formulas.truth(is_library)));
        let may_reorder = objects.is_flat
            && [false, true].iter().all(|&writes| first.accesses.iter().any(|it| it.writes == writes));
        doubts.push(("what the memory operands say".into(), formulas.truth(may_reorder)));
        doubts.retain(|(_, when)| !formulas.is_false(*when));
        doubts
    }
}

fn gap(cx: &Context) -> Option<&'static str> {
    let function = cx.function();
    if cx.stage().is_some_and(|stage| !matches!(stage, Stage::Generic | Stage::Legalized)) {
        Some("MIR after instruction selection")
    } else if function.has_omissions || cx.is_rebuilt() || function.blocks.is_empty() {
        Some("code that is left out, or not in SSA form,")
    } else {
        (!cx.loops().irreducible_edges().is_empty()).then_some("an irreducible loop")
    }
}

/// Fails unless one function can stand where the other did. Gives whether null may be an object's address.
fn common_ground(functions: [&Context; 2]) -> Result<bool, String> {
    let [first, second] = functions.map(|cx| {
        let (signature, module) = (cx.function().signature.as_ref(), cx.module());
        let lists = signature
            .into_iter()
            .flat_map(|it| [&it.attributes.result].into_iter().chain(&it.attributes.parameters));
        let passed = Vec::from_iter(lists.map(passing).enumerate().filter(|(_, names)| !names.is_empty()));
        let null_is_valid = signature.is_some_and(|it| {
            module.find_attribute(&it.attributes.function, "null_pointer_is_valid").is_some()
        });
        (
            cx.function().is_mir(),
            (signature.map(|it| &it.ty), passed),
            (null_is_valid, module.pointer_bits(0), module.is_big_endian()),
        )
    });
    match () {
        _ if first.0 != second.0 => Err(uncovered("IR against MIR".into())),
        _ if first.1 != second.1 => {
            Err("the two have different types, or pass their values differently".into())
        }
        _ if first.2 != second.2 => Err("the two have different layouts, or only one may use null".into()),
        _ if !(8..=64).contains(&first.2.1) => Err(uncovered("a target with such pointers".into())),
        _ => Ok(first.2.0),
    }
}

/// IR's arguments go by their places, and registers and a fragment's free values by their names.
fn inputs(functions: [&Context; 2], formulas: &Formulas) -> Result<Vec<Input>, String> {
    let mut found = Vec::<(String, Option<Vec<Leaf>>, Input)>::new();
    for (side, cx) in functions.into_iter().enumerate() {
        for term in input_terms(cx) {
            let place = cx.function().arguments.iter().position(|&argument| Term::from(argument) == term);
            let key = place.map_or_else(|| cx.meaning().name(cx.function(), term), |place| place.to_string());
            let own = leaves_of(cx, term);
            let overlaps = |name: &str| {
                let registers = key.strip_prefix('$').zip(name.strip_prefix('$'));
                registers.is_some_and(|(own, other)| {
                    cx.target().after_setting(other, &Int::zero(64), own, &Int::all_ones(64)).is_some()
                })
            };
            let scalar = |leaf: &Leaf| {
                let number = Scalar {
                    is_poison: formulas.variable(1),
                    ..Scalar::defined(formulas, formulas.variable(leaf.width))
                };
                let object = formulas.concat(formulas.truth(false), formulas.variable(NUMBER_BITS));
                let base = place.filter(|&place| place < MOST_ARGUMENTS).map_or(Base::Other, Base::Argument);
                let is_pointer = leaf.is_pointer && !cx.function().is_mir();
                if is_pointer {
                    Scalar { provenance: provenance::of_pointer(formulas, object, base), ..number }
                } else {
                    number
                }
            };
            match found.iter_mut().find(|(name, ..)| *name == key || overlaps(name)) {
                Some((name, leaves, input)) if *name == key && *leaves == own => {
                    input.terms[side] = Some(term)
                }
                Some((name, ..)) => return Err(format!("`{name}` is read at two widths")),
                None if own
                    .iter()
                    .flatten()
                    .any(|leaf| leaf.is_pointer && leaf.width != cx.module().pointer_bits(0)) =>
                {
                    return Err(uncovered("a pointer in another address space".into()));
                }
                None => {
                    let mut input =
                        Input { terms: [None; 2], value: own.iter().flatten().map(scalar).collect() };
                    input.terms[side] = Some(term);
                    found.push((key, own, input));
                }
            }
        }
    }
    // One without bits stays without a value, which matters only if it is used.
    Ok(found.into_iter().filter_map(|(_, leaves, input)| leaves.map(|_| input)).collect())
}
