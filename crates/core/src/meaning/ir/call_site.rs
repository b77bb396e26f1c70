//! What the attributes of an IR call and of its callee promise, in today's spellings and the old ones.
//!
//! Each promise has a source. An attribute is the text's own word. An intrinsic is known by its name,
//! and a library function by its name and its prototype. Where none of these speaks, a call may do anything.

use irlens_ir::{Attribute, AttributeList, Call, Function, Inst, Module, Name, Value};

use super::intrinsics::{Intrinsic, is_declared_by_llvm};
use super::library::LibraryFunction;
use crate::flow::ControlFlow;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Access: u8 {
        const READ = 1 << 0;
        const WRITE = 1 << 1;
    }
}

impl Access {
    /// What a parameter's attributes allow through it.
    pub fn through<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> Access {
        attributes.into_iter().fold(Access::all(), |access, attribute| match attribute.name.as_str() {
            "readnone" => Access::empty(),
            "readonly" => access & Access::READ,
            "writeonly" => access & Access::WRITE,
            _ => access,
        })
    }

    pub fn writes(self) -> bool {
        self.contains(Access::WRITE)
    }
}

pub(crate) struct CallSite<'a> {
    module: &'a Module,
    function: &'a Function,
    inst: Inst,
    call: &'a Call,
    declared: Option<&'a AttributeList>,
    /// Whether the call has its callee's type. If not, the declaration's parameters are not the call's.
    has_declared_type: bool,
    pub callee: Option<&'a Name>,
    pub intrinsic: Option<Intrinsic>,
}

/// What a call may do to each kind of memory that the `memory` attribute names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reach {
    pub arguments: Access,
    pub hidden: Access,
    pub errno: Access,
    pub elsewhere: Access,
}

/// What a callee may keep of a pointer after it returns. The bare address gives no access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Keeps {
    Nothing,
    ForReading,
    ForWriting,
}

impl<'a> CallSite<'a> {
    pub fn of(flow: &'a ControlFlow<'a>, inst: Inst) -> Option<CallSite<'a>> {
        CallSite::new(flow.module(), flow.function(), inst)
    }

    pub(super) fn new(module: &'a Module, function: &'a Function, inst: Inst) -> Option<CallSite<'a>> {
        let call = function[inst].call()?;
        let callee = function.callee_name(inst);
        let signature = callee.and_then(|name| module.global(name)?.signature());
        let is_intrinsic = callee.is_some_and(|name| name.starts_with("llvm."));
        let declared = signature
            .map(|signature| &signature.attributes)
            .filter(|declared| !is_intrinsic || is_declared_by_llvm(module, declared));
        let has_declared_type = signature.is_none_or(|signature| signature.ty == call.ty);
        let intrinsic = callee.and_then(|name| Intrinsic::named(name));
        Some(CallSite { module, function, inst, call, declared, has_declared_type, callee, intrinsic })
    }

    pub fn argument(&self, index: usize) -> Option<Value> {
        self.function.call_arguments(self.inst).get(index)?.value()
    }

    pub fn constant_argument(&self, index: usize) -> Option<u64> {
        self.function.int_constant(self.argument(index)?)?.to_u64()
    }

    /// The arguments that are pointers or vectors of them, with their places.
    pub fn pointer_arguments(&self) -> impl Iterator<Item = (usize, Value)> {
        let arguments =
            (0..self.call.argument_count as usize).filter_map(|at| Some((at, self.argument(at)?)));
        arguments.filter(|&(_, value)| self.function[value].ty.scalar().is_pointer())
    }

    pub fn bundled_pointers(&self) -> impl Iterator<Item = Value> {
        let operands = self.function.operands_of(self.inst);
        let bundled = self.call.bundles.iter().flat_map(|bundle| bundle.operands.clone());
        let values = bundled.filter_map(|at| operands.get(at as usize)?.value());
        values.filter(|&value| self.function[value].ty.scalar().is_pointer())
    }

    /// The lists that speak of this call's arguments and result.
    fn lists(&self) -> impl Iterator<Item = &'a AttributeList> + use<'a> {
        std::iter::once(&self.call.attributes).chain(self.declared.filter(|_| self.has_declared_type))
    }

    fn function_attributes(&self) -> impl Iterator<Item = &'a [Attribute]> + use<'a> {
        std::iter::once(&self.call.attributes).chain(self.declared).map(|list| &list.function[..])
    }

    /// Those of the call and of its callee, as far as the text has them.
    pub fn attributes(&self) -> impl Iterator<Item = &'a Attribute> + use<'a> {
        let module = self.module;
        self.function_attributes().flat_map(move |list| module.expand_groups(list))
    }

    /// Whether the text leaves out the callee's declaration, or a group of attributes.
    pub fn may_lack_attributes(&self) -> bool {
        let is_undeclared = self.callee.is_some_and(|name| self.module.global(name).is_none());
        is_undeclared || self.function_attributes().any(|list| self.module.lacks_group(list))
    }

    pub fn attribute(&self, name: &str) -> Option<&'a Attribute> {
        self.function_attributes().find_map(|list| self.module.find_attribute(list, name))
    }

    /// For an attribute that forbids something: whether it is there, or may be in a group that the
    /// text leaves out. An intrinsic's attributes follow from its name.
    pub fn may_have(&self, name: &str) -> bool {
        let is_known = self.callee.is_some_and(|callee| callee.starts_with("llvm."));
        self.attribute(name).is_some()
            || !is_known && self.function_attributes().any(|list| self.module.lacks_group(list))
    }

    pub fn result_attributes(&self) -> impl Iterator<Item = &'a Attribute> + use<'a> {
        self.lists().flat_map(|list| &list.result)
    }

    pub fn result_has(&self, name: &str) -> bool {
        self.result_attributes().any(|attribute| attribute.name == name)
    }

    pub fn parameter(&self, index: usize) -> impl Iterator<Item = &'a Attribute> + use<'a> {
        self.lists().flat_map(move |list| list.parameter(index))
    }

    pub fn parameter_has(&self, index: usize, name: &str) -> bool {
        self.parameter(index).any(|attribute| attribute.name == name)
    }

    /// The argument that the call is known to give back.
    pub fn returned_argument(&self) -> Option<Value> {
        match self.intrinsic {
            Some(intrinsic) if intrinsic.passes_pointer_on() => self.argument(0),
            _ => self.argument(
                (0..self.call.argument_count as usize).find(|&at| self.parameter_has(at, "returned"))?,
            ),
        }
    }

    /// `tail` promises that the callee leaves the caller's stack alone.
    pub fn is_tail(&self) -> bool {
        matches!(self.call.tail.as_deref(), Some("tail" | "musttail"))
            && !self.pointer_arguments().any(|(at, _)| self.parameter_has(at, "byval"))
    }

    pub fn always_returns(&self) -> bool {
        self.attribute("nounwind").is_some() && self.attribute("willreturn").is_some()
    }

    /// The library function that is called, if the callee has the name and the prototype of one, and
    /// nothing says that the program brings its own.
    pub fn library_function(&self) -> Option<LibraryFunction> {
        let (module, name) = (self.module, self.callee?);
        let known = LibraryFunction::recognise(module, name, &self.call.ty)?;
        let caller = self.function.signature.as_ref().map_or(&[][..], |it| &it.attributes.function);
        let is_switched_off = ["\"no-builtins\"".to_owned(), format!("\"no-builtin-{name}\"")]
            .iter()
            .any(|attribute| module.find_attribute(caller, attribute).is_some());
        let is_own = module.global(name).is_some_and(|global| global.linkage.is_local())
            || is_switched_off
            || module.lacks_group(caller)
            || self.attribute("builtin").is_none() && self.may_have("nobuiltin");
        (self.has_declared_type && !is_own).then_some(known)
    }

    /// Whether it is an intrinsic that only computes its result, and may be run anywhere.
    pub(super) fn is_computation(&self) -> bool {
        let is_declared_so = || {
            self.callee.is_some_and(|name| name.starts_with("llvm."))
                && self.reach().overall().is_empty()
                && self.attribute("speculatable").is_some()
                && self.attribute("convergent").is_none()
        };
        self.intrinsic == Some(Intrinsic::Computation) || is_declared_so()
    }

    /// What it may do through one argument, if it accesses arguments at all.
    pub fn access_through(&self, index: usize) -> Access {
        if self.parameter_has(index, "byval") {
            return Access::READ;
        }
        Access::through(self.parameter(index))
    }

    /// What the callee may keep of an argument other than by returning it.
    pub fn keeps(&self, index: usize) -> Keeps {
        let promised = self.parameter(index).map(|attribute| match attribute.name.as_str() {
            "nocapture" | "byval" => Keeps::Nothing,
            "captures" => kept(attribute.text().and_then(|text| text.split("ret:").next())),
            _ => Keeps::ForWriting,
        });
        if self.intrinsic.is_some_and(|intrinsic| intrinsic.only_borrows(index)) {
            return Keeps::Nothing;
        }
        promised.min().unwrap_or(Keeps::ForWriting)
    }

    /// Whether the result may be derived from an argument that the callee does not otherwise keep.
    pub fn may_return(&self, index: usize) -> bool {
        let is_listed = |attribute: &Attribute| {
            let returned = attribute.text().and_then(|text| text.split_once("ret:"));
            attribute.name == "returned" || returned.is_some_and(|(_, parts)| parts.contains("provenance"))
        };
        let is_passed_on = index == 0 && self.intrinsic.is_some_and(Intrinsic::passes_pointer_on);
        is_passed_on || self.parameter(index).any(is_listed)
    }

    /// What the call may do to memory. The caller copies a `byval` argument, whatever the callee promises.
    pub fn reach(&self) -> Reach {
        let mut reach = self.intrinsic.map_or_else(|| self.promised_reach(), Intrinsic::reach);
        for (index, _) in self.pointer_arguments() {
            for attribute in self.parameter(index) {
                match attribute.name.as_str() {
                    "byval" => reach.arguments |= Access::READ,
                    "inalloca" | "preallocated" => reach.arguments = Access::all(),
                    _ => {}
                }
            }
        }
        reach
    }

    /// What the attributes allow. An operand bundle may add to the callee's, but not to the call's own.
    fn promised_reach(&self) -> Reach {
        let by_bundles = self.call.bundles.iter().map(|bundle| match bundle.tag.as_str() {
            "ptrauth" | "kcfi" | "convergencectrl" => Access::empty(),
            "deopt" | "funclet" => Access::READ,
            _ => Access::all(),
        });
        let by_bundles = Reach::uniform(by_bundles.collect());
        let declared =
            self.declared.map_or(Reach::uniform(Access::all()), |list| Reach::promised(self.module, list));
        declared
            .combine(by_bundles, Access::union)
            .combine(Reach::promised(self.module, &self.call.attributes), Access::intersection)
    }
}

fn kept(components: Option<&str>) -> Keeps {
    let Some(components) = components else { return Keeps::ForWriting };
    let levels = components.split(',').map(|component| match component.trim() {
        "" | "none" | "address" | "address_is_null" => Keeps::Nothing,
        "read_provenance" => Keeps::ForReading,
        _ => Keeps::ForWriting,
    });
    levels.max().unwrap_or(Keeps::Nothing)
}

impl Reach {
    pub fn uniform(access: Access) -> Reach {
        Reach { arguments: access, hidden: access, errno: access, elsewhere: access }
    }

    /// What the function attributes in a list allow.
    pub fn promised(module: &Module, list: &AttributeList) -> Reach {
        let limits = module.expand_groups(&list.function).filter_map(Reach::allowed_by);
        limits.fold(Reach::uniform(Access::all()), |reach, limit| reach.combine(limit, Access::intersection))
    }

    pub fn overall(self) -> Access {
        self.arguments | self.hidden | self.errno | self.elsewhere
    }

    fn combine(self, other: Reach, join: fn(Access, Access) -> Access) -> Reach {
        Reach {
            arguments: join(self.arguments, other.arguments),
            hidden: join(self.hidden, other.hidden),
            errno: join(self.errno, other.errno),
            elsewhere: join(self.elsewhere, other.elsewhere),
        }
    }

    fn allowed_by(attribute: &Attribute) -> Option<Reach> {
        let (all, nothing) = (Access::all(), Reach::default());
        Some(match attribute.name.as_str() {
            "memory" => Reach::parse(attribute.text()?)?,
            "readnone" => nothing,
            "readonly" => Reach::uniform(Access::READ),
            "writeonly" => Reach::uniform(Access::WRITE),
            "argmemonly" => Reach { arguments: all, ..nothing },
            "inaccessiblememonly" => Reach { hidden: all, ..nothing },
            "inaccessiblemem_or_argmemonly" => Reach { arguments: all, hidden: all, ..nothing },
            _ => return None,
        })
    }

    /// Reads `read, argmem: readwrite`. None if a word is unknown.
    fn parse(text: &str) -> Option<Reach> {
        let mut reach = Reach::default();
        let mut target_state = [Access::empty(); 2];
        for part in text.split(',') {
            let (kind, access) = part.split_once(':').unwrap_or(("", part));
            let access = match access.trim() {
                "none" => Access::empty(),
                "read" => Access::READ,
                "write" => Access::WRITE,
                "readwrite" => Access::all(),
                _ => return None,
            };
            match kind.trim() {
                "" => (reach, target_state) = (Reach::uniform(access), [access; 2]),
                "argmem" => reach.arguments = access,
                "inaccessiblemem" => reach.hidden = access,
                "errnomem" => reach.errno = access,
                "target_mem0" => target_state[0] = access,
                "target_mem1" => target_state[1] = access,
                _ => return None,
            }
        }
        reach.hidden |= target_state[0] | target_state[1];
        Some(reach)
    }
}
