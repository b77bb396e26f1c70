//! What `!tbaa`, `!alias.scope` and `!noalias` promise.
//!
//! A type tag names the type that is accessed, and the aggregate and the offset at which it lies.
//! Two accesses can overlap only if, by going into members, one's aggregate leads to the other's at
//! the same offset. A scalar type has its parent for its only member, which is how `char` meets all.

use std::cell::{OnceCell, RefCell};

use irlens_ir::{Attachment, Constant, Metadata, Module, OperandKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Aliases;
use crate::memory::verdict::Reason;

/// Types nest no deeper than this, unless their metadata has a cycle.
const DEEPEST_TYPE: usize = 64;

/// The numbers of an access's metadata nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::memory) struct Tags {
    pub tbaa: Option<u32>,
    scopes: Option<u32>,
    noalias: Option<u32>,
}

#[derive(Default)]
pub(super) struct Answers {
    types: RefCell<FxHashMap<(u32, u32), bool>>,
    scopes: RefCell<FxHashMap<(u32, u32), bool>>,
    errno: OnceCell<Vec<u32>>,
    /// The scopes that are declared anew in each iteration of some cycle.
    repeated_scopes: OnceCell<FxHashSet<u32>>,
}

impl Tags {
    pub fn among(attachments: &[Attachment]) -> Tags {
        let number =
            |kind: &str| reference(&attachments.iter().find(|attachment| attachment.kind == kind)?.node);
        Tags { tbaa: number("tbaa"), scopes: number("alias.scope"), noalias: number("noalias") }
    }
}

impl Aliases<'_> {
    pub fn no_alias_by_tags(self, first: Tags, second: Tags) -> Option<Reason> {
        let excludes = |noalias: Option<u32>, scopes: Option<u32>| {
            noalias.zip(scopes).is_some_and(|key| {
                let mut answers = self.cache.tags.scopes.borrow_mut();
                *answers.entry(key).or_insert_with(|| excludes(self.cx.module(), key.0, key.1))
            })
        };
        if excludes(first.noalias, second.scopes) || excludes(second.noalias, first.scopes) {
            return Some(Reason::Scopes);
        }
        let (one, other) = first.tbaa.zip(second.tbaa)?;
        self.no_alias_by_types(one, other).then_some(Reason::Types(one, other))
    }

    /// Whether the module says that `errno` has another type than this access.
    pub fn cannot_be_errno(self, tags: Tags) -> bool {
        let errno =
            self.cache.tags.errno.get_or_init(|| match self.cx.module().named_metadata("llvm.errno.tbaa") {
                Some(Metadata::Tuple(tags)) => tags.iter().filter_map(reference).collect(),
                _ => Vec::new(),
            });
        !errno.is_empty()
            && tags.tbaa.is_some_and(|tag| errno.iter().all(|&errno| self.no_alias_by_types(tag, errno)))
    }

    fn no_alias_by_types(self, one: u32, other: u32) -> bool {
        let answer = || are_disjoint_types(self.cx.module(), one, other);
        one != other && *self.cache.tags.types.borrow_mut().entry((one, other)).or_insert_with(answer)
    }

    /// Whether the type tag says that the memory never changes.
    pub fn has_constant_type(self, tags: Tags) -> bool {
        tags.tbaa.and_then(|tag| Types(self.cx.module()).tag(tag)).is_some_and(|tag| tag.is_constant)
    }

    /// `int`, or `int at 8 in Node`.
    pub fn type_name(self, tag: u32) -> String {
        let types = Types(self.cx.module());
        let name = |ty: u32| match members(types.0, ty).and_then(<[_]>::first) {
            Some(Metadata::String(name)) if !name.is_empty() => name.to_string(),
            _ => format!("!{ty}"),
        };
        match types.tag(tag) {
            Some(tag) if tag.aggregate == tag.accessed => name(tag.accessed),
            Some(tag) => format!("{} at {} in {}", name(tag.accessed), tag.offset, name(tag.aggregate)),
            None => format!("!{tag}"),
        }
    }

    /// The tags that still hold against an earlier iteration. A scope that a cycle declares speaks
    /// only of one iteration, and MIR no longer says where its scopes were declared.
    pub fn tags_across_iterations(self, tags: Tags) -> Tags {
        let lasts = |&list: &u32| {
            let repeated = self.cache.tags.repeated_scopes.get_or_init(|| self.repeated_scopes());
            !self.cx.function().is_mir()
                && !scopes(self.cx.module(), list).any(|scope| repeated.contains(&scope))
        };
        Tags { scopes: tags.scopes.filter(lasts), noalias: tags.noalias.filter(lasts), ..tags }
    }

    fn repeated_scopes(self) -> FxHashSet<u32> {
        let function = self.cx.function();
        let declarations = function.insts.keys().filter(|&inst| {
            function.callee_name(inst).is_some_and(|name| name == "llvm.experimental.noalias.scope.decl")
                && self.may_repeat(function[inst].block)
        });
        let lists = declarations.filter_map(|inst| match &function.call_arguments(inst).first()?.kind {
            OperandKind::Metadata(list) => reference(list),
            _ => None,
        });
        lists.flat_map(|list| scopes(self.cx.module(), list)).collect()
    }
}

fn reference(node: &Metadata) -> Option<u32> {
    match node {
        Metadata::Reference(number) => Some(*number),
        _ => None,
    }
}

fn members(module: &Module, node: u32) -> Option<&[Metadata]> {
    match module.metadata(node)? {
        Metadata::Tuple(members) => Some(members),
        _ => None,
    }
}

fn number(node: &Metadata) -> Option<u64> {
    match node {
        Metadata::Constant(typed) => match &typed.constant {
            Constant::Int(int) => int.to_u64(),
            _ => None,
        },
        _ => None,
    }
}

fn scopes(module: &Module, list: u32) -> impl Iterator<Item = u32> {
    members(module, list).unwrap_or_default().iter().filter_map(reference)
}

/// Whether, in some domain, the `noalias` list names every scope that the other access is in.
fn excludes(module: &Module, noalias: u32, list: u32) -> bool {
    let excluded: FxHashSet<u32> = scopes(module, noalias).collect();
    let mut domains = FxHashMap::<u32, bool>::default();
    for scope in scopes(module, list) {
        let Some(domain) = members(module, scope).and_then(|scope| reference(scope.get(1)?)) else {
            return false;
        };
        *domains.entry(domain).or_insert(true) &= excluded.contains(&scope);
    }
    domains.values().any(|&all_are_excluded| all_are_excluded)
}

/// Whether two type tags promise that their accesses never overlap.
pub(crate) fn are_disjoint_types(module: &Module, one: u32, other: u32) -> bool {
    one != other && Types(module).may_overlap(one, other) == Some(false)
}

#[derive(Clone, Copy)]
struct TypeTag {
    aggregate: u32,
    accessed: u32,
    offset: u64,
    is_constant: bool,
}

/// The module's tree of types. Every answer is None where the metadata is missing or of another form.
#[derive(Clone, Copy)]
struct Types<'a>(&'a Module);

impl Types<'_> {
    fn tag(self, node: u32) -> Option<TypeTag> {
        let is_set = |flag: Option<&Metadata>| flag.and_then(number) == Some(1);
        match members(self.0, node)? {
            // Before aggregates had paths, a type was its own tag.
            [Metadata::String(_), rest @ ..] => {
                Some(TypeTag { aggregate: node, accessed: node, offset: 0, is_constant: is_set(rest.get(1)) })
            }
            [aggregate, accessed, offset, rest @ ..] => {
                let (aggregate, accessed) = (reference(aggregate)?, reference(accessed)?);
                let has_sizes = matches!(members(self.0, accessed)?, [Metadata::Reference(_), _, _, ..]);
                (!has_sizes).then_some(TypeTag {
                    aggregate,
                    accessed,
                    offset: number(offset)?,
                    is_constant: is_set(rest.first()),
                })
            }
            _ => None,
        }
    }

    /// LLVM makes one node of two that read the same.
    fn is_same(self, one: u32, other: u32) -> bool {
        one == other || self.0.metadata(one) == self.0.metadata(other)
    }

    /// The types that hold an offset of a type, from that type down to the root, each with the offset in it.
    fn path(self, mut ty: u32, mut offset: u64) -> Option<Vec<(u32, u64)>> {
        let mut path = Vec::new();
        while path.len() < DEEPEST_TYPE {
            path.push((ty, offset));
            let (member, start) = match members(self.0, ty)? {
                [] | [_] => return Some(path),
                [_, parent] => (parent, 0),
                // The third member of an old scalar type is a flag.
                [_, parent, start] => (parent, number(start)?.min(offset)),
                [_, fields @ ..] => {
                    let fields =
                        fields.chunks_exact(2).filter_map(|field| Some((&field[0], number(&field[1])?)));
                    fields.take_while(|&(_, start)| start <= offset).last()?
                }
            };
            (ty, offset) = (reference(member)?, offset - start);
        }
        None
    }

    fn may_overlap(self, one: u32, other: u32) -> Option<bool> {
        let (one, other) = (self.tag(one)?, self.tag(other)?);
        let (ours, theirs) = (self.path(one.accessed, 0)?, self.path(other.accessed, 0)?);
        // Types under different roots belong to different type systems, which promise nothing of each other.
        let (common, _) =
            *ours.iter().find(|ours| theirs.iter().any(|theirs| self.is_same(ours.0, theirs.0)))?;
        let is_whole = |tag: TypeTag| self.is_same(tag.aggregate, tag.accessed);
        for (outer, inner) in [(one, other), (other, one)] {
            if is_whole(outer) && self.is_same(outer.accessed, common) {
                return Some(true);
            }
            let path = self.path(outer.aggregate, outer.offset)?;
            if let Some(&(ty, offset)) = path.iter().find(|&&(ty, _)| self.is_same(ty, inner.aggregate)) {
                return Some(offset == inner.offset || self.is_same(ty, outer.accessed) || is_whole(inner));
            }
        }
        Some(false)
    }
}
