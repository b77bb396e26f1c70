//! What the attributes of an IR call and of its callee promise, in today's spellings and the old ones.

use irlens_ir::{Attribute, AttributeList, Call, Function, Inst, Module, Name, Value};

use super::{Access, Intrinsic};
use crate::context::Context;

pub(crate) struct CallSite<'a> {
    module: &'a Module,
    function: &'a Function,
    inst: Inst,
    call: &'a Call,
    declared: Option<&'a AttributeList>,
    pub callee: Option<&'a Name>,
    pub(in crate::memory) intrinsic: Option<Intrinsic>,
}

/// What a call may do to each kind of memory that the `memory` attribute names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Reach {
    pub arguments: Access,
    pub hidden: Access,
    pub errno: Access,
    pub elsewhere: Access,
}

/// What a callee may keep of a pointer after it returns. The bare address gives no access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::memory) enum Keeps {
    Nothing,
    ForReading,
    ForWriting,
}

impl<'a> CallSite<'a> {
    pub fn of(cx: &'a Context<'a>, inst: Inst) -> Option<CallSite<'a>> {
        let (module, function) = (cx.module(), cx.function());
        let call = function[inst].call()?;
        let callee = function.callee_name(inst);
        let declared = callee.and_then(|name| Some(&module.global(name)?.signature()?.attributes));
        let intrinsic = callee.and_then(|name| Intrinsic::named(name));
        Some(CallSite { module, function, inst, call, declared, callee, intrinsic })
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

    fn lists(&self) -> impl Iterator<Item = &'a AttributeList> + use<'a> {
        std::iter::once(&self.call.attributes).chain(self.declared)
    }

    pub fn attribute(&self, name: &str) -> Option<&'a Attribute> {
        self.lists().find_map(|list| self.module.find_attribute(&list.function, name))
    }

    pub fn result_has(&self, name: &str) -> bool {
        self.lists().flat_map(|list| &list.result).any(|attribute| attribute.name == name)
    }

    fn parameter(&self, index: usize) -> impl Iterator<Item = &'a Attribute> + use<'a> {
        self.lists().flat_map(move |list| list.parameter(index))
    }

    fn parameter_has(&self, index: usize, name: &str) -> bool {
        self.parameter(index).any(|attribute| attribute.name == name)
    }

    /// The argument that the call is known to give back.
    pub fn returned_argument(&self) -> Option<Value> {
        match self.intrinsic {
            Some(intrinsic) if intrinsic.passes_pointer_on() => self.argument(0),
            _ => Some(self.pointer_arguments().find(|&(at, _)| self.parameter_has(at, "returned"))?.1),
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

    /// Whether the callee may be taken for the library function of its name.
    pub fn is_builtin(&self) -> bool {
        self.attribute("builtin").is_some() || self.attribute("nobuiltin").is_none()
    }

    /// What it may do through one argument, if it accesses arguments at all.
    pub(super) fn access_through(&self, index: usize) -> Access {
        self.parameter(index).fold(Access::all(), |access, attribute| match attribute.name.as_str() {
            "readnone" => Access::empty(),
            "readonly" | "byval" => access & Access::READ,
            "writeonly" => access & Access::WRITE,
            _ => access,
        })
    }

    /// What the callee may keep of an argument other than by returning it.
    pub(in crate::memory) fn keeps(&self, index: usize) -> Keeps {
        let promised = self.parameter(index).map(|attribute| match attribute.name.as_str() {
            "nocapture" | "byval" => Keeps::Nothing,
            "captures" => kept(attribute.text().and_then(|text| text.split("ret:").next())),
            _ => Keeps::ForWriting,
        });
        match self.intrinsic {
            None | Some(Intrinsic::Pure | Intrinsic::Guard | Intrinsic::Gather | Intrinsic::Scatter) => {
                promised.min().unwrap_or(Keeps::ForWriting)
            }
            Some(Intrinsic::StoreLanes) if index == 0 => Keeps::ForWriting,
            Some(_) => Keeps::Nothing,
        }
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

    /// What the attributes allow. An operand bundle may add to the callee's, but not to the call's own.
    pub(super) fn promised_reach(&self) -> Reach {
        let by_bundles = self.call.bundles.iter().map(|bundle| match bundle.tag.as_str() {
            "ptrauth" | "kcfi" | "convergencectrl" => Access::empty(),
            "deopt" | "funclet" => Access::READ,
            _ => Access::all(),
        });
        let by_bundles = Reach::uniform(by_bundles.collect());
        let declared = self.declared.map_or(Reach::uniform(Access::all()), |list| self.reach_of(list));
        declared
            .combine(by_bundles, Access::union)
            .combine(self.reach_of(&self.call.attributes), Access::intersection)
    }

    fn reach_of(&self, list: &AttributeList) -> Reach {
        let attributes = list.function.iter().flat_map(|attribute| match attribute.group() {
            Some(group) => self.module.attribute_group(group).unwrap_or_default(),
            None => std::slice::from_ref(attribute),
        });
        let limits = attributes.filter_map(Reach::allowed_by);
        limits.fold(Reach::uniform(Access::all()), |reach, limit| reach.combine(limit, Access::intersection))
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
