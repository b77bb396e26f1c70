//! Takes a pointer's terms apart into an [`Address`], and carries one across an edge.

use irlens_ir::{Block, Flags, Int};

use super::Aliases;
use super::address::{Address, Index, Leaf, Reading};
use super::bounds::bounds;
use crate::meaning::{BinaryOp, CallSite, Cause, Intrinsic, Op, Term, Uninterpreted};

/// How many instructions back a pointer is followed, in LLVM mode and in precise mode.
const POINTER_STEPS: [u32; 2] = [10, 32];
/// How many operations deep an index is taken apart.
const INDEX_DEPTH: u32 = 8;
/// An address is not taken apart further once it has this many indices.
const MOST_INDICES: usize = 8;
/// A PHI with more inputs than this gets a table of them.
const SEARCHED_INPUTS: usize = 16;

impl Aliases<'_> {
    pub fn address(self, pointer: Term) -> Address {
        let is_final = |address: &&Address| address.leaves().all(|leaf| self.leader(leaf.term).is_none());
        if let Some(known) = self.cache.addresses.borrow().get(&pointer).filter(is_final) {
            return known.clone();
        }
        let address = self.decompose(pointer, true);
        self.cache.addresses.borrow_mut().insert(pointer, address.clone());
        address
    }

    pub(super) fn decompose(self, pointer: Term, trusts_flags: bool) -> Address {
        let width = self.cx.meaning()[pointer].width().clamp(1, 64);
        let address = Address { trusts_flags, ..Address::at(self.leaf(pointer), width) };
        let mut sum = Sum { aliases: self, address };
        sum.follow_pointer(pointer);
        sum.finish()
    }

    /// From now on `term` is read as `leader`, which dominates it and always has its value.
    pub fn equate(self, term: Term, leader: Term) {
        let meaning = self.cx.meaning();
        let (term, leader) = (meaning.source(term), meaning.source(leader));
        let leader = self.leader(leader).unwrap_or(leader);
        if term != leader && meaning[term].shape == meaning[leader].shape {
            self.cache.leaders.borrow_mut()[term] = Some(leader);
        }
    }

    fn leader(self, term: Term) -> Option<Term> {
        self.cache.leaders.borrow()[term]
    }

    /// The same address as seen from the end of `from`, where `to` sees it at its start.
    pub fn translate(self, address: &Address, from: Block, to: Block) -> Address {
        let input = |leaf: Leaf| self.input(leaf.term, from, to).filter(|_| !leaf.is_stale);
        let aged = self.aged(address, to);
        let mut sum = Sum { aliases: self, address: Address { indices: Default::default(), ..aged } };
        for (index, aged) in address.indices.iter().zip(&aged.indices) {
            match input(index.leaf).filter(|_| index.reading != Reading::Displacement) {
                Some(input) => sum.add_index(input, index.reading, index.scale, INDEX_DEPTH),
                None => sum.address.indices.push(*aged),
            }
        }
        if let Some(input) = input(address.base) {
            sum.follow_pointer(input);
        }
        sum.finish()
    }

    /// What a PHI of `to` takes from `from`; None for any other term.
    pub fn input(self, phi: Term, from: Block, to: Block) -> Option<Term> {
        let meaning = self.cx.meaning();
        if meaning[phi].block != Some(to) {
            return None;
        }
        if meaning[phi].args.len() <= SEARCHED_INPUTS {
            return meaning.incoming(phi).find(|&(_, block)| block == from).map(|(input, _)| input);
        }
        let by_block = || meaning.incoming(phi).map(|(input, block)| (block, input)).collect();
        self.cache.inputs.borrow_mut().entry(phi).or_insert_with(by_block).get(&from).copied()
    }

    pub(super) fn leaf(self, term: Term) -> Leaf {
        let op = &self.cx.meaning()[term].op;
        let term = match op {
            Op::Global(_) | Op::Slot(_) => *self.cache.symbols.borrow_mut().entry(op.clone()).or_insert(term),
            _ => term,
        };
        Leaf { term, is_stale: matches!(op, Op::Undef | Op::Unknown(Cause::AmbiguousRegister(_))) }
    }

    /// The pointer that an IR cast, call or opaque `getelementptr` derives its result from, and
    /// whether the two have one address.
    pub(super) fn passed_on(self, term: Term) -> Option<(Term, bool)> {
        let data = &self.cx.meaning()[term];
        match &data.op {
            _ if self.cx.function().is_mir() => None,
            Op::Opaque(Uninterpreted::ElementAddress(_)) => Some((*data.args.first()?, false)),
            op if op.opaque_name() == Some("addrspacecast") => Some((*data.args.first()?, true)),
            Op::Opaque(_) | Op::Call(_) | Op::Unknown(_) => {
                let site = CallSite::of(self.cx, data.inst?)?;
                Some((site.returned_argument()?.into(), site.intrinsic != Some(Intrinsic::SameObject)))
            }
            _ => None,
        }
    }
}

/// An address that is being summed up.
struct Sum<'a> {
    aliases: Aliases<'a>,
    address: Address,
}

impl Sum<'_> {
    fn finish(mut self) -> Address {
        self.address.gather();
        let wrapped = self.address.wrap(self.address.offset);
        self.address.offset = self.address.settle((wrapped, wrapped != self.address.offset));
        self.address
    }

    fn flags(&self, term: Term) -> Flags {
        if self.address.trusts_flags { self.aliases.cx.meaning()[term].flags } else { Flags::empty() }
    }

    /// Adds all that was added to the pointer, and makes what remains the base.
    fn follow_pointer(&mut self, pointer: Term) {
        let (meaning, mut steps) = (self.aliases.cx.meaning(), 0);
        let mut term = meaning.source(pointer);
        while steps < POINTER_STEPS[self.aliases.mode as usize]
            && self.address.indices.len() < MOST_INDICES
            && let Some(inner) = self.step_back(term)
        {
            steps += u32::from(meaning.value_of(term).is_some() || meaning[term].op != Op::PointerAdd);
            term = meaning.source(inner);
        }
        self.address.base = self.aliases.leaf(term);
    }

    fn step_back(&mut self, term: Term) -> Option<Term> {
        let meaning = self.aliases.cx.meaning();
        match (&meaning[term].op, &meaning[term].args[..]) {
            (Op::PointerAdd, &[inner, offset]) if meaning[term].width() == self.address.width => {
                self.add_step(offset, self.flags(term));
                return Some(inner);
            }
            (Op::Binary(BinaryOp::Add), &[inner, offset]) if meaning[term].width() == self.address.width => {
                self.address.is_derived = false;
                self.add_step(offset, Flags::empty());
                return Some(inner);
            }
            (Op::Phi(_), &[only]) => return Some(only),
            _ => {}
        }
        if let Some(leader) = self.follow_leader(term) {
            return Some(leader);
        }
        let (inner, is_same_address) = match meaning[term].op {
            Op::PointerAdd => (meaning[term].args[0], false),
            _ => self.aliases.passed_on(term)?,
        };
        if !is_same_address || meaning[inner].width() != self.address.width {
            let (leaf, bounds) = (self.aliases.leaf(term), (i64::MIN, i64::MAX));
            self.address.indices.push(Index { leaf, reading: Reading::Displacement, scale: 1, bounds });
            (self.address.is_exact, self.address.is_in_bounds) = (false, false);
        }
        Some(inner)
    }

    fn follow_leader(&mut self, term: Term) -> Option<Term> {
        let leader = self.aliases.leader(term)?;
        self.address.trusts_flags = false;
        Some(leader)
    }

    fn add_step(&mut self, offset: Term, flags: Flags) {
        self.address.is_exact &= flags.contains(Flags::NUSW);
        self.address.is_in_bounds &= flags.contains(Flags::INBOUNDS);
        let mark = self.mark();
        self.add_index(offset, Reading::Signed, 1, INDEX_DEPTH);
        if flags.contains(Flags::NUSW | Flags::NUW) {
            self.note_not_negative(mark);
        }
    }

    fn mark(&self) -> (usize, i64) {
        (self.address.indices.len(), self.address.offset)
    }

    /// What has been added since the mark is not negative. That bounds a lone index.
    fn note_not_negative(&mut self, (count, offset): (usize, i64)) {
        let constant = i128::from(self.address.offset) - i128::from(offset);
        if let ([index], true) = (&mut self.address.indices[count..], self.address.is_exact)
            && index.scale > 0
            && let Ok(least) = i64::try_from(-constant.div_euclid(index.scale.into()))
        {
            index.bounds.0 = index.bounds.0.max(least).min(index.bounds.1);
        }
    }

    /// Adds `scale` times the term, widened as `reading` says.
    fn add_index(&mut self, term: Term, reading: Reading, scale: i64, depth: u32) {
        let meaning = self.aliases.cx.meaning();
        let term = meaning.source(term);
        if let Some(number) = meaning.constant(term).and_then(|int| read(int, reading)) {
            let product = self.address.settle(number.overflowing_mul(scale));
            return self.address.add_offset(product);
        }
        if depth > 0 && self.add_parts(term, reading, scale, depth - 1).is_some() {
            return;
        }
        let bounds = bounds(meaning, term, reading, self.address.trusts_flags);
        let count = self.address.indices.len();
        match (depth > 0).then(|| self.follow_leader(term)).flatten() {
            Some(leader) => self.add_index(leader, reading, scale, depth - 1),
            None => {
                self.address.indices.push(Index { leaf: self.aliases.leaf(term), reading, scale, bounds })
            }
        }
        if let [index] = &mut self.address.indices[count..]
            && Some(index.leaf.term) == self.aliases.leader(term)
            && index.reading == reading
        {
            index.bounds = bounds;
        }
    }

    /// None if the term is a leaf.
    fn add_parts(&mut self, term: Term, reading: Reading, scale: i64, depth: u32) -> Option<()> {
        let (data, flags) = (&self.aliases.cx.meaning()[term], self.flags(term));
        match (&data.op, reading) {
            (Op::ZeroExtend, Reading::Signed) if flags.contains(Flags::NNEG) && scale > 0 => {
                let mark = self.mark();
                self.add_index(data.args[0], Reading::Signed, scale, depth);
                self.note_not_negative(mark);
            }
            (Op::ZeroExtend, _) => self.add_index(data.args[0], Reading::Unsigned, scale, depth),
            (Op::SignExtend, Reading::Signed) => self.add_index(data.args[0], reading, scale, depth),
            (&Op::Binary(op), _) => {
                let promise = if reading == Reading::Signed { Flags::NSW } else { Flags::NUW };
                let cannot_wrap = flags.intersects(promise | Flags::DISJOINT);
                // An extension distributes only over what does not wrap.
                if !cannot_wrap && (op == BinaryOp::Or || data.width() < self.address.width) {
                    return None;
                }
                self.distribute(op, [data.args[0], data.args[1]], reading, scale, depth)?;
                self.address.is_exact &= cannot_wrap;
            }
            _ => return None,
        }
        Some(())
    }

    fn distribute(
        &mut self,
        op: BinaryOp,
        [left, right]: [Term; 2],
        reading: Reading,
        scale: i64,
        depth: u32,
    ) -> Option<()> {
        let constant = self.aliases.cx.meaning().constant(right);
        let has_room = self.aliases.is_precise() && self.address.indices.len() < MOST_INDICES / 2;
        let factor = match op {
            BinaryOp::Add | BinaryOp::Or | BinaryOp::Sub if constant.is_some() || has_room => {
                let right_scale =
                    self.address.settle(scale.overflowing_mul(if op == BinaryOp::Sub { -1 } else { 1 }));
                self.add_index(left, reading, scale, depth);
                self.add_index(right, reading, right_scale, depth);
                return Some(());
            }
            BinaryOp::Mul => read(constant?, reading)?,
            BinaryOp::Shl => {
                1 << constant
                    .and_then(|amount| amount.to_u64().filter(|&by| by < u64::from(amount.width() - 1)))?
            }
            _ => return None,
        };
        let scale = self.address.settle(scale.overflowing_mul(factor));
        self.add_index(left, reading, scale, depth);
        Some(())
    }
}

fn read(int: &Int, reading: Reading) -> Option<i64> {
    if reading == Reading::Signed { int.to_i64() } else { int.to_u64()?.try_into().ok() }
}
