//! What each physical register, variable and private slot holds at the instruction that is being lowered.
//!
//! Registers that overlap share a root, the largest of them. A root's content is its latest write
//! over whatever that write left of the content before. Each root is a variable of the SSA
//! builder, and `joins` says where paths with different contents meet.

use std::rc::Rc;

use irlens_ir::Name;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::flags::Flags;
use crate::flow::{ControlFlow, SsaBuilder};
use crate::meaning::{Builder, Cause, Lanes, Op, Shape, Term};
use crate::target::Target;
use crate::target::table::{Register, Role, Upper};

/// How many partial writes of one root are remembered.
const MOST_LAYERS: u32 = 6;
/// The root of every register that the table does not declare. Any two of those may overlap.
const UNDECLARED: &str = "?";

pub(super) type Root = usize;

/// A register with its roots numbered.
pub(super) struct View {
    pub name: Name,
    pub roots: SmallVec<[Root; 2]>,
    pub offset: u32,
    pub width: u32,
    pub upper: Upper,
    pub role: Role,
}

#[derive(Clone)]
pub(super) enum Content {
    /// What it held when the function was entered.
    Entry,
    Ambiguous,
    Zero,
    Undefined,
    Flags(Rc<Flags>),
    /// An entry of the jump table that has this number.
    Case(u32, Term),
    Written(Rc<Write>),
}

pub(super) struct Write {
    term: Term,
    /// Where the bits start in the term, which a tuple shares among its roots.
    from: u32,
    /// Where they are in the root.
    offset: u32,
    width: u32,
    below: Content,
    layers: u32,
}

pub(super) struct Registers<'a> {
    target: Target,
    views: FxHashMap<Name, Rc<View>>,
    root_numbers: FxHashMap<Name, Root>,
    roots: Vec<(Name, Role)>,
    /// The roots of physical registers, and those with a value in each lane.
    physical: Vec<Root>,
    per_lane: Vec<Root>,
    pub ssa: SsaBuilder<'a, Content>,
    /// Whether a root's joins are known, so that its content holds beyond its block.
    is_tracked: Vec<bool>,
    entry_terms: FxHashMap<(Name, Shape), Term>,
    clobbered_by_mask: FxHashMap<Name, Rc<[Root]>>,
}

impl View {
    pub fn overlaps(&self, other: &View) -> bool {
        let meets = self.offset < other.offset + other.share() && other.offset < self.offset + self.share();
        meets && self.roots.iter().any(|root| other.roots.contains(root))
    }

    pub fn holds_a_number(&self) -> bool {
        self.width > 0 && !matches!(self.role, Role::Flags | Role::Zero | Role::Counter)
    }

    /// How many of its bits each root holds.
    pub fn share(&self) -> u32 {
        self.width / self.roots.len() as u32
    }
}

impl Content {
    fn layers(&self) -> impl Iterator<Item = &Write> {
        fn top(content: &Content) -> Option<&Write> {
            if let Content::Written(write) = content { Some(write) } else { None }
        }
        std::iter::successors(top(self), |write| top(&write.below))
    }

    /// The writes that a read of this part of the root may see, the last first.
    pub fn definitions(&self, view: &View) -> SmallVec<[Term; 2]> {
        let mut found = SmallVec::new();
        for write in self
            .layers()
            .filter(|it| it.offset < view.offset + view.share() && view.offset < it.offset + it.width)
        {
            found.push(write.term);
            if write.covers(view) {
                break;
            }
        }
        found
    }

    /// Whether one write gave all of this part.
    pub fn holds(&self, view: &View) -> bool {
        self.layers().any(|write| write.covers(view))
    }

    pub fn of(term: Term, width: u32) -> Content {
        Content::Written(Rc::new(Write {
            term,
            from: 0,
            offset: 0,
            width,
            below: Content::Ambiguous,
            layers: 1,
        }))
    }
}

impl Write {
    fn covers(&self, view: &View) -> bool {
        self.offset <= view.offset && view.offset + view.share() <= self.offset + self.width
    }
}

impl<'a> Registers<'a> {
    pub fn new(flow: &'a ControlFlow<'a>) -> Registers<'a> {
        Registers {
            target: flow.target(),
            views: FxHashMap::default(),
            root_numbers: FxHashMap::default(),
            roots: Vec::new(),
            physical: Vec::new(),
            per_lane: Vec::new(),
            ssa: SsaBuilder::new(flow),
            is_tracked: Vec::new(),
            entry_terms: FxHashMap::default(),
            clobbered_by_mask: FxHashMap::default(),
        }
    }

    /// Every register of the function must be seen here before anything is clobbered.
    pub fn view(&mut self, name: &Name) -> Rc<View> {
        if let Some(view) = self.views.get(name) {
            return view.clone();
        }
        // An undeclared register gets an offset of its own, and a write to it loses the others.
        let Register { roots, offset, width, upper, role } =
            self.target.register(name).unwrap_or_else(|| Register {
                roots: [UNDECLARED.into()].into(),
                offset: self.views.len() as u32,
                width: 0,
                upper: Upper::Lost,
                role: Role::Reserved,
            });
        let roots = roots.into_iter().map(|root| self.number(root, role)).collect();
        let view = Rc::new(View { name: name.clone(), roots, offset, width, upper, role });
        self.views.insert(name.clone(), view.clone());
        view
    }

    /// All of a variable or a slot. Their names start with `%`.
    pub fn whole(&mut self, name: Name, width: u32, role: Role) -> View {
        View {
            roots: [self.number(name.clone(), role)][..].into(),
            name,
            offset: 0,
            width,
            upper: Upper::Lost,
            role,
        }
    }

    fn number(&mut self, root: Name, role: Role) -> Root {
        *self.root_numbers.entry(root).or_insert_with_key(|root| {
            let is_physical = !root.starts_with('%');
            self.physical.extend(is_physical.then_some(self.roots.len()));
            self.per_lane.extend((role == Role::PerLane).then_some(self.roots.len()));
            self.roots.push((root.clone(), role));
            self.ssa.add_variable(if is_physical { Content::Entry } else { Content::Ambiguous });
            self.is_tracked.push(false);
            self.roots.len() - 1
        })
    }

    pub fn root_count(&self) -> usize {
        self.roots.len()
    }

    pub fn root_name(&self, root: Root) -> &Name {
        &self.roots[root].0
    }

    pub fn track(&mut self, root: Root) {
        self.is_tracked[root] = true;
    }

    /// The roots that a register mask does not preserve.
    pub fn clobbered_by(&mut self, mask: &Name) -> Rc<[Root]> {
        let layout = &self.target.table().layout;
        let clobbered = || {
            self.physical
                .iter()
                .copied()
                .filter(|&root| !layout.preserves(mask, &self.roots[root].0))
                .collect()
        };
        self.clobbered_by_mask.entry(mask.clone()).or_insert_with(clobbered).clone()
    }

    /// The other roots whose contents a write to this register makes unknown.
    pub fn disturbed_by(&self, view: &View) -> SmallVec<[Root; 2]> {
        let undeclared = self.root_numbers.get(UNDECLARED).copied();
        let others = self.physical.iter().copied().filter(|&root| Some(root) != undeclared);
        match view.role {
            _ if view.name.starts_with('%') => SmallVec::new(),
            _ if undeclared == Some(view.roots[0]) => others.collect(),
            Role::LaneMask => self.per_lane.iter().copied().chain(undeclared).collect(),
            _ => undeclared.into_iter().collect(),
        }
    }

    pub fn forget(&mut self, root: Root) {
        self.ssa.define(root, Content::Ambiguous);
    }

    pub fn content(&self, root: Root) -> Content {
        if self.is_tracked[root] || self.ssa.is_local(root) {
            self.ssa.reaching(root).clone()
        } else {
            Content::Ambiguous
        }
    }

    /// Puts a term in a register, or in its low bits. `upper` is what becomes of the root's other bits.
    pub fn write(&mut self, view: &View, term: Term, shape: Shape, upper: Upper) {
        let width = if view.roots.len() == 1 { bit_count(shape) } else { view.share() };
        for (index, &root) in view.roots.iter().enumerate() {
            let below = match (upper, self.content(root)) {
                (Upper::Kept, Content::Written(old)) if (old.offset, old.width) == (view.offset, width) => {
                    old.below.clone()
                }
                (Upper::Kept, Content::Written(old)) if old.layers == MOST_LAYERS => Content::Ambiguous,
                (Upper::Kept, old) => old,
                (Upper::Zeroed, _) => Content::Zero,
                (Upper::Undefined, _) => Content::Undefined,
                (Upper::Lost, _) => Content::Ambiguous,
            };
            let layers = if let Content::Written(below) = &below { below.layers + 1 } else { 1 };
            let write = Write { term, from: index as u32 * width, offset: view.offset, width, below, layers };
            self.ssa.define(root, Content::Written(Rc::new(write)));
        }
    }

    /// The low bits of a register whose roots have these contents. None if they are not known.
    pub fn read(
        &mut self,
        builder: &mut Builder,
        view: &View,
        contents: &[Content],
        shape: Shape,
    ) -> Option<Term> {
        if contents.iter().all(|content| matches!(content, Content::Entry)) {
            return Some(self.at_entry(builder, &view.name, shape));
        }
        let whole = written_whole(view, contents).filter(|&term| builder.shape(term) == shape);
        if whole.is_some() || shape.is_vector() || shape.width == 0 || view.width == 0 {
            return whole;
        }
        if let [content] = contents {
            return self.bits(builder, content, &view.name, view.offset, shape.width);
        }
        let mut parts = SmallVec::<[_; 4]>::new();
        for (index, (content, &root)) in contents.iter().zip(&view.roots).enumerate() {
            let name = self.roots[root].0.clone();
            parts.push((self.bits(builder, content, &name, 0, view.share())?, index as u32 * view.share()));
        }
        let whole = builder.assemble(&parts, view.width);
        Some(builder.simple_resize(whole, shape.width, Op::ZeroExtend))
    }

    /// The bits of a root that `name` stands for.
    pub fn bits(
        &mut self,
        builder: &mut Builder,
        content: &Content,
        name: &Name,
        offset: u32,
        width: u32,
    ) -> Option<Term> {
        let write = match content {
            Content::Entry => return Some(self.at_entry(builder, name, Shape::scalar(width))),
            Content::Zero => return Some(builder.number(Shape::scalar(width), 0)),
            Content::Undefined => return Some(builder.given(Op::Undef, Shape::scalar(width), &[])),
            Content::Ambiguous | Content::Flags(_) | Content::Case(..) => return None,
            Content::Written(write) => write,
        };
        let (start, end) = (offset.max(write.offset), (offset + width).min(write.offset + write.width));
        if start >= end {
            return self.bits(builder, &write.below, name, offset, width);
        }
        if builder.shape(write.term).is_vector() {
            return None;
        }
        let part = builder.extract(write.term, write.from + start - write.offset, end - start);
        if end - start == width {
            return Some(part);
        }
        if matches!(write.below, Content::Undefined) && start == offset {
            return Some(builder.simple_resize(part, width, Op::AnyExtend));
        }
        let below = self.bits(builder, &write.below, name, offset, width).unwrap_or_else(|| {
            builder.term(Op::Unknown(Cause::AmbiguousRegister(name.clone())), Shape::scalar(width), &[])
        });
        Some(builder.insert(below, part, start - offset))
    }

    /// As [`bits`](Registers::bits) from offset 0, but only if no instruction is needed to compute them.
    pub fn ready_bits(&mut self, builder: &mut Builder, root: Root, name: &Name, width: u32) -> Option<Term> {
        match self.content(root) {
            Content::Entry => Some(self.at_entry(builder, name, Shape::scalar(width))),
            Content::Written(write) if (write.from, write.offset, write.width) == (0, 0, width) => {
                Some(write.term).filter(|&term| builder.shape(term) == Shape::scalar(width))
            }
            _ => None,
        }
    }

    pub fn at_entry(&mut self, builder: &mut Builder, name: &Name, shape: Shape) -> Term {
        *self
            .entry_terms
            .entry((name.clone(), shape))
            .or_insert_with(|| builder.given(Op::Register(name.clone()), shape, &[]))
    }
}

/// The one term that was last written to just this register.
fn written_whole(view: &View, contents: &[Content]) -> Option<Term> {
    let mut terms = contents.iter().enumerate().map(|(index, content)| match content {
        Content::Written(write)
            if write.offset == view.offset && write.from == index as u32 * view.share() =>
        {
            (view.roots.len() == 1 || write.width == view.share()).then_some(write.term)
        }
        _ => None,
    });
    let first = terms.next()??;
    terms.all(|term| term == Some(first)).then_some(first)
}

/// The bits of all lanes; 0 if their number is not fixed.
pub(super) fn bit_count(shape: Shape) -> u32 {
    match shape.lanes {
        Lanes::Scalar => shape.width,
        Lanes::Fixed(lanes) => shape.width.saturating_mul(lanes).min(1 << 24),
        Lanes::Scalable(_) => 0,
    }
}
