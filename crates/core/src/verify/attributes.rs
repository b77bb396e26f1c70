//! What attributes and metadata say. Whatever is not modelled becomes a claim, which only the first function may make
//! alone, and a doubt, on which no counterexample may rest.

use std::hash::{Hash, Hasher};

use irlens_ir::{Attribute, Inst, Metadata, Module, Name};
use smol_str::format_smolstr;
use xxhash_rust::xxh3::Xxh3;

use super::execution::Execution;
use super::provenance::{self, MOST_ARGUMENTS};
use super::values::{Scalar, Scalars};
use crate::interpreter::lifetime_marker;
use crate::meaning::{Access, CallSite, Contract, Effects, Op, Reach, Term};
use crate::operation::Arithmetic;
use crate::solver::Word;

/// They are modelled, or make no difference to what a run does.
const HEEDED: &str = "align allocptr alwaysinline argmemonly builtin cold dereferenceable dereferenceable_or_null hot immarg \
    inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint inreg memory minsize mustprogress nobuiltin nocf_check noduplicate \
    nofpclass nofree noimplicitfloat noinline nomerge nonlazybind nonnull noprofile noredzone noreturn noundef nounwind \
    null_pointer_is_valid optnone optsize range readnone readonly returned signext ssp sspreq sspstrong uwtable willreturn writeonly zeroext";
/// LLVM infers them from a body, for its callers' sake, and rewrites nothing in that body because of them.
const INFERRED: &str =
    "captures initializes nocallback nocapture nocreateundeforpoison norecurse nosync speculatable";
/// They decide how a value is passed, so both functions must have the same.
const PASSING: &str = "inreg nest signext sret swiftasync swifterror swiftself zeroext";
const UNCOVERED: &str = "byval inalloca naked preallocated returns_twice";

const HEEDED_METADATA: &str = "annotation dbg DIAssignID heapallocsite irr_loop llvm.access.group llvm.loop make.implicit nonnull \
    nontemporal nosanitize noundef prof srcloc unpredictable";
const ALIAS_METADATA: &str = "alias.scope noalias tbaa tbaa.struct";

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

pub(super) fn passing<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> Vec<&'a Name> {
    let mut names =
        Vec::from_iter(attributes.into_iter().map(|it| &it.name).filter(|name| lists(PASSING, name)));
    names.sort();
    names.dedup();
    names
}

/// It stands for a node's contents, some levels deep. A node that the text leaves out goes by its number.
fn digest(module: &Module, node: &Metadata, depth: u32, state: &mut Xxh3) {
    match module.resolve(node) {
        Some(Metadata::Tuple(members)) => {
            members.iter().take(16).filter(|_| depth > 0).for_each(|it| digest(module, it, depth - 1, state))
        }
        resolved => resolved.unwrap_or(node).hash(state),
    }
}

impl<'a> Execution<'a, '_> {
    fn own_attributes(&self, place: usize) -> &'a [Attribute] {
        self.cx.function().signature.as_ref().map_or(&[], |signature| signature.attributes.parameter(place))
    }

    pub fn arguments_with(&self, names: &str) -> Vec<usize> {
        (0..self.is_captured.len())
            .filter(|&place| self.own_attributes(place).iter().any(|it| lists(names, &it.name)))
            .collect()
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.cx
            .function()
            .signature
            .iter()
            .any(|it| self.cx.module().find_attribute(&it.attributes.function, name).is_some())
    }

    fn unmodelled(&mut self, what: &str, detail: impl Into<String>, condition: Word, subject: &[Word]) {
        self.claim(what, detail, condition, subject);
        self.doubt(what, condition);
    }

    /// `owner` tells one list of attributes from another.
    fn heed_others<'l>(
        &mut self,
        attributes: impl IntoIterator<Item = &'l Attribute>,
        owner: &str,
        subject: &[Word],
    ) {
        let always = self.formulas.truth(true);
        let is_idle =
            |name: &str| lists(HEEDED, name) || name.starts_with('"') && !name.starts_with("\"denormal");
        for attribute in attributes.into_iter().filter(|it| !is_idle(&it.name)) {
            let what = format!("the attribute `{}`", attribute.name);
            self.claim(&what, format!("{owner} {:?}", attribute.argument), always, subject);
            self.doubt(what, self.formulas.truth(!lists(INFERRED, &attribute.name)));
        }
    }

    fn refuse_uncovered<'l>(
        &self,
        mut attributes: impl Iterator<Item = &'l Attribute>,
    ) -> Result<(), String> {
        attributes
            .find(|it| lists(UNCOVERED, &it.name))
            .map_or(Ok(()), |it| Err(format!("the attribute `{}`", it.name)))
    }

    /// Those that speak of calls and of captures are heeded where these happen.
    pub fn heed_own_attributes(&mut self) -> Result<(), String> {
        let Some(signature) = &self.cx.function().signature else { return Ok(()) };
        let own = Vec::from_iter(self.cx.module().expand_groups(&signature.attributes.function));
        self.refuse_uncovered(own.iter().copied().chain(signature.attributes.parameters.iter().flatten()))?;
        self.heed_others(
            own.into_iter().filter(|it| !lists("nocallback norecurse nosync", &it.name)),
            "function",
            &[],
        );
        self.heed_others(&signature.attributes.result, "result", &[]);
        for (place, list) in signature.attributes.parameters.iter().enumerate() {
            let is_elsewhere = |it: &&Attribute| {
                lists("noalias nocapture writable", &it.name)
                    || it.name == "captures" && it.text() == Some("none")
            };
            self.heed_others(list.iter().filter(|it| !is_elsewhere(it)), &place.to_string(), &[]);
        }
        Ok(())
    }

    pub fn heed_call_attributes(&mut self, site: &CallSite, subject: &[Word]) {
        self.heed_others(site.attributes(), "callee", subject);
        self.heed_others(site.result_attributes(), "callee's result", subject);
        for place in (0..).take_while(|&place| site.argument(place).is_some()) {
            self.heed_others(site.parameter(place), &format!("callee's {place}"), subject);
        }
    }

    /// What the function's own attributes say of a callee that others see.
    pub fn heed_callee(&mut self, site: &CallSite, accesses: Word, goes_elsewhere: Word) {
        let formulas = self.formulas;
        for name in ["nocallback", "norecurse", "nosync"]
            .into_iter()
            .filter(|name| self.has_attribute(name))
            .collect::<Vec<_>>()
        {
            let is_kept = site.attribute(if name == "nosync" { name } else { "nocallback" }).is_some();
            self.claim(&format!("the attribute `{name}`"), "", formulas.truth(!is_kept), &[]);
        }
        for place in self.arguments_with("noalias") {
            self.unmodelled("the attribute `noalias`", place.to_string(), accesses, &[]);
        }
        let hidden = self
            .cx
            .function()
            .signature
            .as_ref()
            .map(|it| Reach::promised(self.cx.module(), &it.attributes).hidden);
        self.unmodelled(
            "the attribute `memory`",
            "",
            formulas.truth(hidden.is_some_and(|own| !own.contains(site.reach().hidden))),
            &[],
        );
        self.doubt(
            "a callee that reaches the caller's stack",
            formulas.and(goes_elsewhere, formulas.any(self.state.escaped.iter().copied())),
        );
        self.doubt("a call that only reads", formulas.truth(!site.reach().overall().writes()));
    }

    /// Some take it to be undefined behaviour to hand an argument that is not captured to a callee that may keep it.
    pub fn heed_passing_on(&mut self, pointers: &[Scalar], may_keep: bool) {
        for place in self.arguments_with("captures nocapture").into_iter().filter(|_| may_keep) {
            let is_passed =
                pointers.iter().map(|it| provenance::is_based_on(self.formulas, it.provenance, Some(place)));
            self.doubt("the attribute `captures`", self.formulas.any(is_passed));
        }
    }

    /// An access, or a callee's, may be one that the function's attributes rule out.
    pub fn heed_limits(&mut self, provenance: Word, access: Access, condition: Word) {
        let Some(signature) = &self.cx.function().signature else { return };
        let (formulas, reach) = (self.formulas, Reach::promised(self.cx.module(), &signature.attributes));
        let is_exempt = formulas
            .or(provenance::is_local(formulas, provenance), provenance::is_of_constant(formulas, provenance));
        for base in [None].into_iter().chain((0..self.is_captured.len()).map(Some)) {
            let allowed = base.map_or(reach.elsewhere, |place| {
                reach.arguments & Access::through(self.own_attributes(place))
            });
            if !allowed.contains(access) {
                let is_broken = formulas.and(
                    formulas.but_not(condition, is_exempt),
                    provenance::is_based_on(formulas, provenance, base),
                );
                self.unmodelled("the function's attributes on memory", "", is_broken, &[]);
            }
        }
    }

    /// Gives an access's tag for aliasing.
    pub fn heed_access(&mut self, inst: Inst, address: Word, writes: bool) -> Option<u64> {
        let (data, always) = (&self.cx.function()[inst], self.formulas.truth(true));
        let is_atomic = self
            .cx
            .meaning()
            .terms_of(inst)
            .iter()
            .any(|&term| self.cx.meaning().is_atomic(self.cx.function(), term));
        // Only the first function may do without it, since it makes a race harmless.
        self.claim(
            "an access that is no longer atomic",
            "",
            self.formulas.truth(!is_atomic && self.plan.has_atomics),
            &[address],
        );
        let mut tag = None;
        let of_operands = data.memory_operands().iter().flat_map(|operand| &operand.attachments);
        for attachment in
            data.attachments.iter().chain(of_operands).filter(|it| lists(ALIAS_METADATA, &it.kind))
        {
            let mut state = Xxh3::new();
            digest(self.cx.module(), &attachment.node, 4, &mut state);
            // A write says all that a read would.
            for as_write in [false, true].into_iter().take(1 + usize::from(writes)) {
                self.claim(
                    &format!("`!{}`", attachment.kind),
                    format!("{} {as_write}", state.finish()),
                    always,
                    &[address],
                );
            }
            // Scopes differ by more than their contents.
            tag = Some(if attachment.kind == "tbaa" && tag.is_none() {
                state.finish()
            } else {
                inst.as_u32().into()
            });
        }
        tag
    }

    /// What an instruction says besides its terms. Fails if it does more than they tell.
    pub fn heed_instruction(&mut self, inst: Inst) -> Result<(), String> {
        let (cx, data, always) = (self.cx, &self.cx.function()[inst], self.formulas.truth(true));
        let (effects, terms) = (cx.meaning().effects(inst), cx.meaning().terms_of(inst));
        for attachment in data
            .attachments
            .iter()
            .filter(|it| !lists(HEEDED_METADATA, &it.kind) && !lists(ALIAS_METADATA, &it.kind))
        {
            if !lists("align range", &attachment.kind) || cx.module().resolve(&attachment.node).is_none() {
                let (mut state, first) = (Xxh3::new(), cx.function().inputs_of(inst).next());
                digest(cx.module(), &attachment.node, 4, &mut state);
                let subject = first.map(|first| self.read(first.into())).transpose()?.unwrap_or_default();
                self.unmodelled(
                    &format!("`!{}`", attachment.kind),
                    state.finish().to_string(),
                    always,
                    &Vec::from_iter(subject.iter().map(|it| it.bits)),
                );
            }
        }
        let Some(site) = CallSite::of(cx, inst) else {
            return if effects.intersects(Effects::UNTOLD | Effects::CALL) {
                Err(format!("`{}`", cx.function().opcode_name(inst)))
            } else {
                Ok(())
            };
        };
        let parameters =
            (0..).take_while(|&place| site.argument(place).is_some()).flat_map(|place| site.parameter(place));
        self.refuse_uncovered(site.attributes().chain(parameters))?;
        for bundle in Contract::of_bundles(cx, inst) {
            let (value, contract) = bundle.ok_or("such an operand bundle")?;
            let pointer = self.read(value.into())?;
            self.under(&contract, pointer);
        }
        match lifetime_marker(cx, inst) {
            Some((object, starts)) => self.mark_lifetime(inst, object.into(), starts),
            // An intrinsic's terms have what makes its arguments poison, but not what forbids that.
            None if effects.is_empty()
                && terms.iter().all(|&term| cx.meaning()[term].op != Op::Assume)
                && !terms.is_empty() =>
            {
                self.passed(inst).map(drop)
            }
            None => Ok(()),
        }
    }

    /// The value as it arrives.
    pub fn under(&mut self, contract: &Contract, mut value: Scalars) -> Scalars {
        let formulas = self.formulas;
        for classes in &contract.excluded_classes {
            let is_excluded = |it: &Scalar| {
                formulas.apply(
                    format_smolstr!("is {classes} at {}", formulas.width_of(it.bits)),
                    &[it.bits],
                    1,
                )
            };
            value = value.iter().map(|scalar| scalar.poison_if(formulas, is_excluded(scalar))).collect();
            self.doubt("the attribute `nofpclass`", formulas.truth(true));
        }
        let value = self.keeping(value, &contract.promises);
        for (bytes, may_be_null) in
            [(contract.dereferenceable, false), (contract.dereferenceable_or_null, true)]
        {
            for &pointer in value
                .iter()
                .filter(|it| bytes > 0 && formulas.width_of(it.bits) == self.world.objects.width)
                .collect::<Vec<_>>()
            {
                let is_kept =
                    self.is_dereferenceable(pointer, formulas.unsigned(self.world.objects.width, bytes));
                self.trap(formulas.not(
                    formulas.or(
                        is_kept,
                        formulas.and(formulas.truth(may_be_null), formulas.is_zero(pointer.bits)),
                    ),
                ));
            }
        }
        value
    }

    /// What is dereferenceable at the start stays so, as LLVM takes it.
    pub fn as_argument(&mut self, term: Term, value: Scalars) -> Result<Scalars, String> {
        let (formulas, function) = (self.formulas, self.cx.function());
        let Some(place) = function.arguments.iter().position(|&argument| Term::from(argument) == term) else {
            return Ok(value);
        };
        let (contract, is_writable) =
            (Contract::of_argument(function, place), self.arguments_with("writable").contains(&place));
        for pointer in value.iter().filter(|it| !formulas.is_false(it.provenance)) {
            if place >= MOST_ARGUMENTS {
                return Err("a function with so many arguments".into());
            } else if contract.dereferenceable > 0 || contract.dereferenceable_or_null > 0 {
                let extent = self
                    .world
                    .objects
                    .extent(provenance::object(formulas, pointer.provenance), self.plan.side);
                self.trap(formulas.or(
                    formulas.not(formulas.is_zero(extent.freed_by)),
                    formulas.and(formulas.truth(is_writable), extent.is_read_only),
                ));
            }
        }
        Ok(self.under(&contract, value))
    }

    pub fn as_result(&mut self, value: Scalars) -> Result<Scalars, String> {
        let (formulas, function) = (self.formulas, self.cx.function());
        let value = self.under(&Contract::of_result(function), value);
        self.trap(formulas.truth(self.has_attribute("noreturn")));
        self.capture(&value, formulas.truth(true));
        for place in self.arguments_with("returned") {
            let given = self.read(function.arguments[place].into())?;
            let differs = |(own, given): (&Scalar, &Scalar)| {
                let given = formulas.resize(&given.bits, formulas.width_of(own.bits), false);
                formulas.not(formulas.or(own.is_poison, formulas.equal(own.bits, given)))
            };
            self.trap(formulas.any(value.iter().zip(given.iter()).map(differs)));
        }
        Ok(self.observed(value))
    }
}
