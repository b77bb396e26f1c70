//! The statements of a random program.

use irlens_ir::{Int, IntPredicate, Language};

use super::Generator;
use super::writer::Variable;

const DEEPEST_NEST: u32 = 3;

impl Generator<'_> {
    pub(super) fn statement(&mut self, depth: u32) {
        self.budget = self.budget.saturating_sub(1);
        match self.dice.u8(..20) {
            0..=2 if depth < DEEPEST_NEST => self.diamond(depth),
            3..=4 if depth < DEEPEST_NEST => self.counted_loop(depth),
            5..=14 if self.recipe.memory => self.memory_statement(),
            _ => {
                let value = self.expression();
                self.scope.push(value);
            }
        }
    }

    fn expression(&mut self) -> Variable {
        let left = self.recent();
        let (width, mut right) = (left.width, self.pick(left.width));
        let (opcode, flags): (&str, &[&str]) = match self.dice.u8(..18) {
            0..=2 => ("add", &["nsw", "nuw"]),
            3 => ("sub", &["nsw", "nuw"]),
            4 => ("mul", &["nsw", "nuw"]),
            5..=6 => ("and", &[""]),
            7 => ("or", &["disjoint"]),
            8 => ("xor", &[""]),
            9 => ("shl", &["nsw", "nuw"]),
            10 => (["lshr", "ashr"][self.dice.usize(..2)], &["exact"]),
            11 => (["udiv", "sdiv", "urem", "srem"][self.dice.usize(..4)], &[""]),
            12 => (["umin", "umax", "smin", "smax"][self.dice.usize(..4)], &[""]),
            13 => {
                return self
                    .writer
                    .unary(["ctpop", "bitreverse", "freeze", "copy"][self.dice.usize(..4)], &left);
            }
            14 => {
                let condition = self.condition();
                return self.writer.select(&condition, &left, &right);
            }
            choice => {
                let (source, width) = (if choice == 15 { self.condition() } else { left }, self.width());
                return self.resized(source, width);
            }
        };
        let may_poison = self.recipe.poison && self.dice.u8(..6) == 0;
        if opcode.contains("sh") && !may_poison {
            let most = self.writer.constant(&Int::new(width, self.dice.u64(..u64::from(width))));
            right = if self.dice.bool() { most } else { self.writer.binary("and", "", &right, &most) };
        } else if opcode.ends_with("div") || opcode.ends_with("rem") {
            let one = self.writer.constant(&Int::one(width));
            right = self.writer.binary("or", "", &right, &one);
        }
        let flag = if may_poison { flags[self.dice.usize(..flags.len())] } else { "" };
        self.writer.binary(opcode, flag, &left, &right)
    }

    /// A few statements whose values go out of scope afterwards, but for the one returned.
    fn region(&mut self, depth: u32, width: u32) -> (Variable, Option<Variable>) {
        let (integers, pointers) = (self.scope.len(), self.pointers.len());
        for _ in 0..self.dice.u8(..5) {
            self.statement(depth + 1);
        }
        let result = (self.pick(width), self.pointer());
        self.scope.truncate(integers);
        self.pointers.truncate(pointers);
        result
    }

    fn diamond(&mut self, depth: u32) {
        let (condition, width) = (self.condition(), self.width());
        let [then, join] = [(); 2].map(|()| self.writer.new_block());
        let otherwise = if self.dice.bool() { self.writer.new_block() } else { join };
        let skipped = (otherwise == join).then(|| ((self.pick(width), self.pointer()), self.writer.block()));
        self.writer.branch(&condition, then, otherwise);
        let mut arms = Vec::from_iter(skipped);
        for arm in [then, otherwise].into_iter().filter(|&arm| arm != join) {
            self.writer.enter(arm);
            arms.push((self.region(depth, width), self.writer.block()));
            self.writer.jump(join);
        }
        self.writer.enter(join);
        let merged = self.writer.reserve_phi(&arms[0].0.0);
        self.writer.fill_phi(&merged, arms.iter().map(|((value, _), from)| (value, *from)));
        self.scope.push(merged);
        if let Some(first) = &arms[0].0.1 {
            let merged = self.writer.reserve_phi(first);
            self.writer.fill_phi(
                &merged,
                arms.iter().map(|((_, pointer), from)| (pointer.as_ref().unwrap(), *from)),
            );
            self.pointers.push(merged);
        }
    }

    fn counted_loop(&mut self, depth: u32) {
        let (counter_width, width) = (self.width().max(4), self.width());
        let [trips, zero, one] =
            [self.dice.u64(1..6), 0, 1].map(|number| self.writer.constant(&Int::new(counter_width, number)));
        let (initial, before) = (self.pick(width), self.writer.block());
        let [header, exit] = [(); 2].map(|()| self.writer.new_block());
        self.writer.jump(header);
        self.writer.enter(header);
        let (counter, carried) = (self.writer.reserve_phi(&trips), self.writer.reserve_phi(&initial));
        self.scope.extend(self.recipe.widths.contains(&counter_width).then(|| counter.clone()));
        self.scope.push(carried.clone());
        let (updated, _) = self.region(depth, width);
        let next = self.writer.binary("sub", "", &counter, &one);
        let more = self.writer.compare(IntPredicate::Ne, &next, &zero);
        let latch = self.writer.block();
        self.writer.branch(&more, header, exit);
        self.writer.fill_phi(&counter, [(&trips, before), (&next, latch)]);
        self.writer.fill_phi(&carried, [(&initial, before), (&updated, latch)]);
        self.writer.enter(exit);
    }

    fn pointer(&mut self) -> Option<Variable> {
        self.dice.choice(&self.pointers).cloned()
    }

    /// Offsets stay small, so that accesses often overlap and stay inside their objects.
    fn memory_statement(&mut self) {
        let pointer = self.pointer().unwrap();
        let whole_bytes: Vec<u32> =
            self.recipe.widths.iter().copied().filter(|width| width % 8 == 0).collect();
        let width = self.dice.choice(whole_bytes).unwrap();
        let has_calls = self.recipe.calls && self.writer.language == Language::Ir;
        match self.dice.u8(..12) {
            0..=1 => {
                let offset = self.writer.constant(&Int::new(64, [1, 4, 4, 8][self.dice.usize(..4)]));
                self.pointers.push(self.writer.offset(&pointer, &offset));
            }
            2 => {
                // Frozen, since an access through poison would end the run.
                let index = self.recent();
                let index = self.writer.unary("freeze", &index);
                let (index, mask) = (self.resized(index, 64), self.writer.constant(&Int::new(64, 12)));
                let offset = self.writer.binary("and", "", &index, &mask);
                self.pointers.push(self.writer.offset(&pointer, &offset));
            }
            3..=5 => {
                let value = self.pick(width);
                self.writer.store(&value, &pointer);
            }
            6 if has_calls => self.writer.poke(&pointer),
            7 if has_calls => {
                let peeked = self.writer.peek(&pointer);
                let peeked = self.resized(peeked, width);
                self.scope.push(peeked);
            }
            _ => self.scope.push(self.writer.load(width, &pointer)),
        }
    }
}
