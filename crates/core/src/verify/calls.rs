//! Calls and volatile accesses.
//!
//! The two functions must make the same calls in the same order. So all that a callee does is an uninterpreted function of
//! the call's number: what it returns, what it reads and writes, and whether it comes back. An attribute makes it undefined
//! behaviour for the callee to do otherwise. A call that only reads, and is sure to return, is a function of its arguments.

use std::rc::Rc;

use irlens_ir::{Constant, Inst, Name, Opcode};
use smol_str::format_smolstr;

use super::attributes::passing;
use super::behaviour::{Call, Callee, Event};
use super::execution::Execution;
use super::memory::{Change, Reached};
use super::objects::CALL_NUMBER_BITS;
use super::provenance::{self, Base, OBJECT_BITS};
use super::values::{Leaf, Scalar, Scalars, leaves_of, type_of, words_of};
use crate::meaning::{Access, CallSite, Contract, Keeps, Term, may_be_known_to_llvm};
use crate::operation::Arithmetic;
use crate::solver::Word;

impl Execution<'_, '_> {
    /// A call's arguments as its callee gets them.
    pub fn passed(&mut self, inst: Inst) -> Result<Vec<Scalars>, String> {
        let site = CallSite::of(self.cx, inst).ok_or("a call in MIR")?;
        let argument = |(place, value): (usize, irlens_ir::Value)| {
            let given = self.read(value.into())?;
            Ok(self.under(&Contract::of(site.parameter(place)), given))
        };
        (0..).map_while(|place| Some((place, site.argument(place)?))).map(argument).collect()
    }

    pub fn call(&mut self, term: Term, inst: Inst) -> Result<Scalars, String> {
        let (cx, formulas) = (self.cx, self.formulas);
        let site = CallSite::of(cx, inst).ok_or("a call in MIR")?;
        if cx.function()[inst].opcode != Opcode::Call {
            return Err(format!("`{}`", cx.function().opcode_name(inst)));
        }
        let (callee, arguments) = (self.callee(&site, inst)?, self.passed(inst)?);
        let leaves = match cx.function()[inst].result() {
            Some(_) => {
                leaves_of(cx, term).ok_or_else(|| format!("a call that gives a `{}`", type_of(cx, term)))?
            }
            None => Vec::new(),
        };
        let (guard, is_seen) = (self.guard(), site.reach().overall().writes() || !site.always_returns());
        let (mut result, event) = match &callee {
            Callee::Named(name) if !is_seen => (self.pure_call(&site, name, &arguments, &leaves), None),
            _ => {
                let event = self.event(&site, inst, &arguments);
                (self.foreign_value("result".into(), &[event.number], &leaves), Some(event))
            }
        };
        let returned = site
            .returned_argument()
            .and_then(|value| (0..arguments.len()).find(|&place| site.argument(place) == Some(value)));
        if let Some(given) =
            returned.map(|place| &arguments[place]).filter(|given| given.len() == result.len())
        {
            let given = self.pinned(given.clone());
            let is_same = |(&own, &given): (&Scalar, &Scalar)| {
                formulas.width_of(own.bits) == formulas.width_of(given.bits)
            };
            if site.intrinsic.is_none() && result.iter().zip(given.iter()).all(is_same) {
                self.trap(
                    formulas.any(
                        result
                            .iter()
                            .zip(given.iter())
                            .map(|(own, given)| formulas.not(formulas.equal(own.bits, given.bits))),
                    ),
                );
                result = given;
            } else {
                result = result
                    .iter()
                    .zip(given.iter())
                    .map(|(&own, given)| Scalar { provenance: given.provenance, ..own })
                    .collect();
            }
        }
        self.behaviour.calls.push(Call { inst, guard, callee, result: result.clone(), event });
        Ok(self.under(&Contract::of(site.result_attributes()), result))
    }

    /// LLVM may know more of a callee than its attributes say, so a made-up behaviour for such a one refutes nothing.
    fn callee(&mut self, site: &CallSite, inst: Inst) -> Result<Callee, String> {
        let (function, always) = (self.cx.function(), self.formulas.truth(true));
        let called = function.inputs_of(inst).next().ok_or("a call of nothing")?;
        let (callee, doubt) = match (site.callee, function.constant(called)) {
            (Some(name), _) => {
                let is_known = may_be_known_to_llvm(name) && name != "llvm.trap"
                    || self.cx.module().last_definition(name).is_some();
                (
                    Callee::Named(name.clone()),
                    (is_known || site.may_lack_attributes()).then(|| format!("what `@{name}` does")),
                )
            }
            (_, Some(Constant::InlineAsm(text))) => {
                (Callee::Named(text.clone()), Some("inline assembly".into()))
            }
            _ => (Callee::Address(self.decisive(called.into())?.bits), Some("an indirect call".into())),
        };
        doubt.into_iter().for_each(|doubt| self.doubt(doubt, always));
        Ok(callee)
    }

    /// A value that the outside decides, as a function of these words.
    pub fn foreign_value(&self, function: Name, arguments: &[Word], leaves: &[Leaf]) -> Scalars {
        let formulas = self.formulas;
        let scalar = |(place, leaf): (usize, &Leaf)| {
            let part = |name: &str, width| {
                formulas.apply(format_smolstr!("{function} {place} {name}"), arguments, width)
            };
            let provenance = match leaf.is_pointer {
                true => provenance::of_pointer(
                    formulas,
                    self.world.objects.reachable(part("object", OBJECT_BITS), &self.state.escaped),
                    Base::Other,
                ),
                false => provenance::of_number(formulas),
            };
            Scalar { bits: part("bits", leaf.width), is_poison: part("poison", 1), provenance }
        };
        leaves.iter().enumerate().map(scalar).collect()
    }

    /// It may have undefined behaviour on some arguments, so the second function may make it only where the first does.
    fn pure_call(&mut self, site: &CallSite, name: &Name, arguments: &[Scalars], leaves: &[Leaf]) -> Scalars {
        let (formulas, always, reach) = (self.formulas, self.formulas.truth(true), site.reach());
        let arguments = self.pinned(arguments.concat().into());
        let mut inputs = words_of(&arguments);
        if !reach.overall().is_empty() {
            inputs.extend([formulas.unsigned(32, self.state.memory.0 as u64), self.state.calls]);
            arguments.iter().for_each(|it| {
                self.heed_limits(
                    it.provenance,
                    reach.arguments,
                    provenance::is_pointer(formulas, it.provenance),
                )
            });
            self.heed_limits(provenance::of_number(formulas), reach.elsewhere, always);
        }
        self.capture(&arguments, formulas.truth(leaves.iter().any(|leaf| leaf.is_pointer)));
        self.claim(
            &format!("a new call of `@{name}`"),
            "",
            formulas.truth(site.attribute("speculatable").is_none()),
            &inputs,
        );
        self.doubt(
            format!("what `@{name}` makes of poison"),
            formulas.any(arguments.iter().map(|it| it.is_poison)),
        );
        self.heed_call_attributes(site, &inputs);
        let widths = Vec::from_iter(inputs.iter().map(|&word| formulas.width_of(word)));
        self.foreign_value(format_smolstr!("@{name}{widths:?}"), &inputs, leaves)
    }

    fn next_number(&mut self) -> Word {
        self.state.calls = self.formulas.add(self.state.calls, self.formulas.unsigned(CALL_NUMBER_BITS, 1));
        self.state.calls
    }

    /// Whether the latest callee does something, with a trap if it does and may not.
    fn does(&mut self, deed: &str, is_allowed: bool) -> Word {
        let does = self.formulas.apply(format_smolstr!("callee {deed}"), &[self.state.calls], 1);
        self.trap(self.formulas.and(does, self.formulas.truth(!is_allowed)));
        self.formulas.and(does, self.formulas.truth(is_allowed))
    }

    fn event(&mut self, site: &CallSite, inst: Inst, arguments: &[Scalars]) -> Event {
        let (formulas, reach, number, memory) =
            (self.formulas, site.reach(), self.next_number(), self.state.memory);
        let mut given = [Vec::new(), Vec::new()];
        for (place, argument) in arguments
            .iter()
            .enumerate()
            .filter(|(_, it)| it.iter().any(|it| !formulas.is_false(it.provenance)))
        {
            let pointers = self.pinned(argument.clone());
            for (side, (access, deed)) in
                [(Access::READ, "reads"), (Access::WRITE, "writes")].into_iter().enumerate()
            {
                let goes = self.does(
                    &format!("{deed} {place}"),
                    (reach.arguments & site.access_through(place)).contains(access),
                );
                for pointer in pointers.iter() {
                    let goes = formulas.but_not(
                        formulas.and(goes, provenance::is_pointer(formulas, pointer.provenance)),
                        pointer.is_poison,
                    );
                    self.heed_limits(pointer.provenance, access, goes);
                    self.claim(
                        "`tail`",
                        "",
                        formulas.all([
                            formulas.truth(site.is_tail()),
                            goes,
                            provenance::is_local(formulas, pointer.provenance),
                        ]),
                        &[number],
                    );
                    given[side].push((provenance::object(formulas, pointer.provenance), goes));
                }
            }
            let may_keep = site.keeps(place) != Keeps::Nothing || site.may_return(place);
            let keeps = self.does(&format!("keeps {place}"), may_keep);
            self.heed_passing_on(&pointers, may_keep);
            self.capture(&pointers, keeps);
        }
        let elsewhere = [(Access::READ, "reads"), (Access::WRITE, "writes")].map(|(access, deed)| {
            let goes = self.does(deed, (reach.elsewhere | reach.errno).contains(access));
            self.heed_limits(provenance::of_number(formulas), access, goes);
            self.does(&format!("{deed} hidden memory"), reach.hidden.contains(access));
            goes
        });
        let (hangs, unwinds) = (
            self.does("hangs", !self.is_promised(site, "willreturn")),
            self.does("unwinds", !self.is_promised(site, "nounwind")),
        );
        let is_last = formulas.or(hangs, unwinds);
        self.trap(formulas.but_not(
            formulas.truth(
                site.attribute("noreturn").is_some() || site.callee.is_some_and(|it| it == "llvm.trap"),
            ),
            is_last,
        ));
        let goes_anywhere = formulas.any(given.iter().flatten().map(|it| it.1).chain(elsewhere));
        let has_escaped = formulas.any(self.state.escaped.iter().copied());
        self.heed_callee(site, goes_anywhere, formulas.any(elsewhere));
        self.claim(
            "`tail`",
            "",
            formulas.all([formulas.truth(site.is_tail()), has_escaped, formulas.any(elsewhere)]),
            &[number],
        );
        self.heed_call_attributes(site, &[number]);

        let [read, written] = given;
        let writes = Reached { elsewhere: elsewhere[1], escaped: self.state.escaped.clone(), given: written };
        if (reach.arguments | reach.elsewhere | reach.errno).writes() {
            self.state.memory = self.world.changed(memory, Change::Call(number, writes.into()));
        }
        let frees = self.does("frees", reach.overall().writes() && !self.is_promised(site, "nofree"));
        self.state.last_freeing = formulas.select(&frees, &number, &self.state.last_freeing);
        let arguments = self.observed(arguments.concat().into());
        self.state.is_running = formulas.but_not(self.state.is_running, is_last);
        // Whoever catches an exception sees all of memory.
        let reads = Rc::new(Reached {
            elsewhere: formulas.or(elsewhere[0], unwinds),
            escaped: self.state.escaped.clone(),
            given: read,
        });
        let call = self.cx.function()[inst].call();
        let passed = Vec::from_iter((0..arguments.len() / 2).map(|place| passing(site.parameter(place))));
        let convention = format!(
            "{:?} {:?} {passed:?}",
            call.and_then(|it| it.convention.as_ref()),
            passing(site.result_attributes())
        );
        Event { number, convention, arguments, memory, reads, is_last }
    }

    fn is_promised(&self, site: &CallSite, attribute: &str) -> bool {
        let is_trap = attribute == "nounwind" && site.callee.is_some_and(|name| name == "llvm.trap");
        is_trap || site.attribute(attribute).is_some() || self.has_attribute(attribute)
    }

    /// Others see it as they do a call, and may change the object before it.
    pub fn volatile(&mut self, term: Term, inst: Inst, operands: &[Scalars]) -> Result<(), String> {
        let (cx, formulas, memory) = (self.cx, self.formulas, self.state.memory);
        if cx.meaning().is_atomic(cx.function(), term) {
            return Err("an ordered atomic access".into());
        }
        let (number, arguments, never) =
            (self.next_number(), self.observed(operands.concat().into()), formulas.truth(false));
        let changes = self.does("changes what is volatile", true);
        self.doubt("a change to volatile memory", changes);
        let reached = |given| Rc::new(Reached { elsewhere: never, escaped: Vec::new(), given });
        let object = provenance::object(formulas, self.as_pointer(arguments[0]).provenance);
        self.state.memory =
            self.world.changed(memory, Change::Call(number, reached(vec![(object, changes)])));
        let convention = format!("{:?} {:?}", cx.meaning()[term].op, cx.meaning()[term].shape);
        let event =
            Event { number, convention, arguments, memory, reads: reached(Vec::new()), is_last: never };
        self.behaviour.calls.push(Call {
            inst,
            guard: self.guard(),
            callee: Callee::Volatile,
            result: Scalars::default(),
            event: Some(event),
        });
        Ok(())
    }
}
