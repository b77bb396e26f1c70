//! Seeded programs that are mostly pointer arithmetic. The range of every number and offset is
//! tracked as they are written, so each access stays in its object and each flag is true.

use std::fmt::Write;

/// Every object has this many bytes, and each pointer from outside starts in `SHARED`.
const OBJECT_BYTES: i64 = 256;
pub(super) const SHARED: Range = (112, 144);
const WIDEST_ACCESS: i64 = 8;
const TRIPS: i64 = 3;

const PRELUDE: &str = "\
@g = global [256 x i8] zeroinitializer
@cell = global ptr null
declare void @poke(ptr captures(none)) memory(argmem: write)
declare void @lend(ptr captures(none))
declare void @keep(ptr)
declare ptr @kept() memory(inaccessiblemem: read)
define void @f(ptr %p, ptr %q, ptr noalias %r, i4 %x, i4 %y) {
entry:
  %a = alloca [256 x i8]
  %b = alloca [256 x i8]
  %a1 = getelementptr inbounds i8, ptr %a, i64 128
  %b1 = getelementptr inbounds i8, ptr %b, i64 128
  store ptr %p, ptr @cell
";

type Range = (i64, i64);

/// An `i4` with its signed range, or a pointer with the range of its offset in its object.
#[derive(Clone)]
struct Known {
    name: String,
    range: Range,
}

struct Writer {
    dice: fastrand::Rng,
    text: String,
    names: u32,
    block: String,
    numbers: Vec<Known>,
    pointers: Vec<Known>,
}

pub(super) fn program(seed: u64) -> String {
    let known = |name: &str, range| Known { name: name.into(), range };
    let middle = (128, 128);
    let mut writer = Writer {
        dice: fastrand::Rng::with_seed(seed),
        text: PRELUDE.into(),
        names: 0,
        block: "entry".into(),
        numbers: vec![known("%x", (-8, 7)), known("%y", (-8, 7))],
        pointers: vec![
            known("%p", SHARED),
            known("%q", SHARED),
            known("%r", SHARED),
            known("%a1", middle),
            known("%b1", middle),
            known("getelementptr (i8, ptr @g, i64 128)", middle),
        ],
    };
    // With few objects, more accesses meet.
    writer.dice.shuffle(&mut writer.pointers);
    writer.pointers.truncate(1 + seed as usize % 4);
    writer.statements(14, 0);
    writer.text + "  ret void\n}\n"
}

fn hull(left: Range, right: Range) -> Range {
    (left.0.min(right.0), left.1.max(right.1))
}

fn contains(outer: Range, inner: Range) -> bool {
    hull(outer, inner) == outer
}

impl Writer {
    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn define(&mut self, expression: String) -> String {
        let name = self.fresh("%v");
        self.line(format!("{name} = {expression}"));
        name
    }

    fn start(&mut self, block: &str) {
        writeln!(self.text, "{block}:").unwrap();
        self.block = block.into();
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.dice.u32(..choices.len() as u32) as usize]
    }

    fn recent(&mut self, of: fn(&Writer) -> &Vec<Known>) -> Known {
        let count = of(self).len() as u32;
        let reach = if self.dice.bool() { count.min(3) } else { count };
        let place = count - 1 - self.dice.u32(..reach);
        of(self)[place as usize].clone()
    }

    fn number(&mut self) -> Known {
        self.recent(|writer| &writer.numbers)
    }

    fn pointer(&mut self) -> Known {
        self.recent(|writer| &writer.pointers)
    }

    fn condition(&mut self) -> String {
        let (left, right) = (self.number().name, self.dice.i8(-3..4));
        self.define(format!("icmp slt i4 {left}, {right}"))
    }

    fn statements(&mut self, count: u32, depth: u32) {
        for _ in 0..count {
            match self.dice.u8(..20) {
                0..=1 => self.arithmetic(),
                2..=7 => self.derive(),
                8..=14 => self.access(),
                15 => self.select(),
                16 => self.call(),
                17 if depth < 2 => self.branch(depth),
                18 | 19 if depth < 2 => self.repeat(depth),
                _ => self.access(),
            }
        }
    }

    fn arithmetic(&mut self) {
        let (left, by) = (self.number(), self.dice.i64(1..4));
        let (low, high) = left.range;
        let (opcode, range) = self.one_of(&[
            ("add", (low + by, high + by)),
            ("sub", (low - by, high - by)),
            ("mul", (low * by, high * by)),
            ("shl", (low << by, high << by)),
            ("and", (0, by)),
            ("lshr", (0, 15 >> by)),
        ]);
        let fits = contains((-8, 7), range);
        let flag = match opcode {
            "and" | "lshr" => "",
            _ if fits && low >= 0 && range.0 >= 0 => self.one_of(&["", "nsw", "nuw", "nuw nsw"]),
            _ if fits => self.one_of(&["", "nsw"]),
            _ => "",
        };
        let name = self.define(format!("{opcode} {flag} i4 {}, {by}", left.name));
        self.numbers.push(Known { name, range: if fits { range } else { (-8, 7) } });
    }

    /// An `i64` index and its range.
    fn index(&mut self) -> Known {
        let (number, constant) = (self.number(), self.dice.i64(-2..4));
        let is_positive = number.range.0 >= 0;
        let (cast, range) = match self.dice.u8(..6) {
            0..=2 => return Known { name: constant.to_string(), range: (constant, constant) },
            3 if is_positive => (self.one_of(&["zext", "zext nneg"]), number.range),
            3 => ("zext", (0, 15)),
            _ => ("sext", number.range),
        };
        Known { name: self.define(format!("{cast} i4 {} to i64", number.name)), range }
    }

    fn derive(&mut self) {
        let (base, index, scale) = (self.pointer(), self.index(), self.one_of(&[1, 2, 3, 4, 4, 8]));
        let range = (base.range.0 + index.range.0 * scale, base.range.1 + index.range.1 * scale);
        if contains((0, OBJECT_BYTES - WIDEST_ACCESS), range) {
            let flags =
                self.one_of(&["", "inbounds", if index.range.0 >= 0 { "inbounds nuw" } else { "nusw" }]);
            let name = self.define(format!(
                "getelementptr {flags} [{scale} x i8], ptr {}, i64 {}",
                base.name, index.name
            ));
            self.pointers.push(Known { name, range });
        }
    }

    fn access(&mut self) {
        let (pointer, ty) = (self.pointer().name, self.one_of(&["i8", "i16", "i32", "i64"]));
        match self.dice.u8(..12) {
            0..=5 => {
                let loaded = self.define(format!("load {ty}, ptr {pointer}, align 1"));
                let name = self.define(format!("trunc {ty} {loaded} to i4"));
                self.numbers.push(Known { name, range: (-8, 7) });
            }
            6 => self.line(format!("call void @llvm.memset.p0.i64(ptr {pointer}, i8 3, i64 5, i1 false)")),
            _ => {
                let number = self.dice.u8(..100);
                self.line(format!("store {ty} {number}, ptr {pointer}, align 1"));
            }
        }
    }

    fn select(&mut self) {
        let condition = self.condition();
        for _ in 0..self.dice.u8(1..3) {
            let (then, otherwise) = (self.pointer(), self.pointer());
            let name =
                self.define(format!("select i1 {condition}, ptr {}, ptr {}", then.name, otherwise.name));
            self.pointers.push(Known { name, range: hull(then.range, otherwise.range) });
        }
    }

    fn call(&mut self) {
        let Known { name: pointer, range } = self.pointer();
        match self.dice.u8(..6) {
            0 if contains(SHARED, range) => self.line(format!("call void @keep(ptr {pointer})")),
            1 if contains(SHARED, range) => self.line(format!("store ptr {pointer}, ptr @cell")),
            2 | 3 => {
                let source = self.one_of(&["load ptr, ptr @cell", "call ptr @kept()"]);
                let name = self.define(source.into());
                self.pointers.push(Known { name, range: SHARED });
            }
            _ => {
                let callee = self.one_of(&["poke", "lend"]);
                self.line(format!("call void @{callee}(ptr {pointer})"));
            }
        }
    }

    fn branch(&mut self, depth: u32) {
        let (condition, join) = (self.condition(), self.fresh("join"));
        let arms = [self.fresh("then"), self.fresh("else")];
        self.line(format!("br i1 {condition}, label %{}, label %{}", arms[0], arms[1]));
        let [left, right] = arms.map(|arm| {
            let scope = (self.numbers.len(), self.pointers.len());
            self.start(&arm);
            self.statements(3, depth + 1);
            self.line(format!("br label %{join}"));
            let given = ([self.number(), self.pointer(), self.pointer()], self.block.clone());
            self.numbers.truncate(scope.0);
            self.pointers.truncate(scope.1);
            given
        });
        self.start(&join);
        for ((one, other), ty) in left.0.into_iter().zip(right.0).zip(["i4", "ptr", "ptr"]) {
            let name =
                self.define(format!("phi {ty} [{}, %{}], [{}, %{}]", one.name, left.1, other.name, right.1));
            let known = Known { name, range: hull(one.range, other.range) };
            if ty == "ptr" { &mut self.pointers } else { &mut self.numbers }.push(known);
        }
    }

    /// A counted loop with two pointers that advance, or that take any pointer of the last iteration.
    fn repeat(&mut self, depth: u32) {
        let (header, exit, entering) = (self.fresh("loop"), self.fresh("exit"), self.block.clone());
        self.line(format!("br label %{header}"));
        self.start(&header);
        let (phis_at, counter) = (self.text.len(), self.fresh("%i"));
        let carried = [self.pointer(), self.pointer()].map(|start| {
            let step = self.one_of(&[None, None, Some(4), Some(4), Some(-4)]);
            let moved = (start.range.0 - 4 * TRIPS, start.range.1 + 4 * TRIPS);
            let range = if contains((0, OBJECT_BYTES - WIDEST_ACCESS), moved) { moved } else { start.range };
            (Known { name: self.fresh("%w"), range }, start, step.filter(|_| range == moved))
        });
        self.numbers.push(Known { name: counter.clone(), range: (0, TRIPS - 1) });
        self.pointers.extend(carried.iter().map(|(phi, ..)| phi.clone()));
        self.statements(7, depth + 1);
        let next = self.define(format!("add nsw i4 {counter}, 1"));
        let mut phis = format!("  {counter} = phi i4 [0, %{entering}], [{next}, %{}]\n", self.block);
        for (phi, start, step) in carried {
            let again = match step {
                Some(step) => self.define(format!("getelementptr inbounds i8, ptr {}, i64 {step}", phi.name)),
                None => {
                    Some(self.pointer())
                        .filter(|any| contains(phi.range, any.range))
                        .unwrap_or(phi.clone())
                        .name
                }
            };
            writeln!(
                phis,
                "  {} = phi ptr [{}, %{entering}], [{again}, %{}]",
                phi.name, start.name, self.block
            )
            .unwrap();
        }
        self.text.insert_str(phis_at, &phis);
        let goes_on = self.define(format!("icmp slt i4 {next}, {TRIPS}"));
        self.line(format!("br i1 {goes_on}, label %{header}, label %{exit}"));
        self.start(&exit);
    }
}
