//! Calls: those that are run, and those that can only be skipped.

use std::rc::Rc;

use irlens_ir::{Constant, Inst, Name};

use super::globals::resolve;
use super::machine::{Frame, Machine};
use super::{Datum, End};
use crate::context::Context;
use crate::meaning::{Cause, Effects, Term};

/// Calls are run by recursion, so their depth is bounded for wasm's small stack.
const DEEPEST_CALL: usize = 200;

/// A function's body, or why it cannot be run.
pub(super) type Callee<'m> = Result<Rc<Context<'m>>, String>;

impl<'m> Machine<'m, '_> {
    pub fn call(
        &mut self,
        caller: &Frame<'_, 'm>,
        inst: Inst,
        name: &Name,
        arguments: &[Datum],
    ) -> Result<Datum, End> {
        let found = self.callees.entry(name.clone()).or_insert_with(|| find_body(caller.cx, name));
        let callee = match found.clone() {
            Ok(callee) => callee,
            Err(cause) => {
                if let Some(result) = self.observer.external_call(name, arguments, &mut self.memory) {
                    return Ok(result);
                }
                let given = self
                    .inputs
                    .results
                    .iter()
                    .find(|(callee, _)| callee == name)
                    .map(|(_, result)| result.clone());
                match given {
                    Some(_) => self.skipped_calls += 1,
                    None => self.skip(caller, inst, cause)?,
                }
                self.forget_what_is_passed(caller, inst);
                return Ok(
                    given.unwrap_or_else(|| Datum::Unknown("the result of a skipped call is unknown".into()))
                );
            }
        };
        let signature = callee.function().signature.as_ref();
        // What such a call does is up to the target.
        if signature.map(|signature| &signature.ty) != caller.cx.function()[inst].call().map(|call| &call.ty)
        {
            return Err(End::Stuck(format!("`@{name}` is called with another type than its own")));
        }
        let mut attributes = signature.iter().flat_map(|it| it.attributes.parameters.iter().flatten());
        if attributes.any(|attribute| attribute.name == "byval") {
            return Err(End::Stuck(format!("`@{name}` takes a `byval` argument, which is not run")));
        }
        if self.depth == DEEPEST_CALL {
            return Err(End::Stuck(format!("calls are nested more than {DEEPEST_CALL} deep")));
        }
        let mut frame = Frame::new(&callee);
        for (&parameter, value) in callee.function().arguments.iter().zip(arguments) {
            frame.values[parameter.into()] = Some(value.clone());
        }
        self.spend(callee.meaning().given().len() as u64 / 16)?;
        self.depth += 1;
        let result = self.function(&mut frame);
        self.depth -= 1;
        Ok(result?.unwrap_or_else(|| Datum::Unknown(Cause::NoWidth.describe().into())))
    }

    /// Ends the run at a call that cannot be run, unless such calls are to be skipped.
    pub fn skip(&mut self, frame: &Frame, inst: Inst, cause: String) -> Result<(), End> {
        let is_tail_call =
            frame.cx.function().is_mir() && frame.cx.meaning().effects(inst).contains(Effects::CONTROL);
        if is_tail_call || !self.inputs.skips_calls {
            self.could_skip = !is_tail_call;
            return Err(End::Stuck(cause));
        }
        self.skipped_calls += 1;
        Ok(())
    }

    /// A skipped call may have written to each object whose address it was given.
    pub fn forget_what_is_passed(&mut self, frame: &Frame, call: Inst) {
        let (function, meaning) = (frame.cx.function(), frame.cx.meaning());
        let may_be_pointer = |&&term: &&Term| {
            function.is_mir()
                || meaning.value_of(term).is_some_and(|value| function[value].ty.scalar().is_pointer())
        };
        let cause = "a skipped call may have written to this memory".into();
        for &argument in
            meaning.terms_of(call).iter().flat_map(|&term| &meaning[term].args).filter(may_be_pointer)
        {
            for address in frame.get(argument).lanes().iter().filter_map(|lane| lane.int()?.to_u64()) {
                self.memory.forget(address, &cause);
            }
        }
    }
}

fn find_body<'m>(caller: &Context<'m>, name: &Name) -> Callee<'m> {
    let module = caller.module();
    let no_body = || format!("the text has no body for `@{name}`");
    let Some((defined, 0)) = resolve(module, &Constant::Global(name.clone())) else { return Err(no_body()) };
    let index = copy_beside(caller, &defined).ok_or_else(no_body)?;
    if module.global(&defined).is_some_and(|global| module.is_interposable(global)) {
        return Err(format!("the linker may replace the body of `@{name}`"));
    }
    caller.sibling(index).map(Rc::new).ok_or_else(|| format!("`@{name}` has errors"))
}

/// A later pass may change what a callee owes its callers. So in a dump, the copy that counts is the
/// latest up to the end of the caller's own pass.
fn copy_beside(caller: &Context, name: &Name) -> Option<usize> {
    let entries = caller.module().entries();
    let (own, last) = (&entries[caller.index()], caller.module().last_definition(name)?);
    if own.pass.is_none() || last <= caller.index() {
        return Some(last);
    }
    let same_pass = entries[caller.index()..].iter().take_while(|entry| entry.pass == own.pass).count();
    entries[..caller.index() + same_pass]
        .iter()
        .rposition(|entry| entry.name == *name && entry.is_whole && entry.language == own.language)
}
