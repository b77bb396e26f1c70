//! Seeded programs that repeat themselves, which must behave the same before and after.

use std::fmt::Write;

use irlens_ir::Int;

use crate::interpreter::{Datum, End, Inputs, Memory, Observer, execute, input_terms};
use crate::testing::random::{Language, Recipe, program};
use crate::testing::seeds;
use crate::testing::{emit, with_context};
use crate::verify::tests::verdict;

const HEAD: &str = "@g = global [16 x i32] zeroinitializer
@table = constant { i16, i16, [2 x i32] } { i16 513, i16 -3, [2 x i32] [i32 67305985, i32 9] }
define i32 @peek(ptr %p) memory(argmem: read) nounwind willreturn {\n  %v = load i32, ptr %p\n  ret i32 %v\n}
define void @poke(ptr %p, i32 %v) memory(argmem: write) {\n  store i32 %v, ptr %p\n  ret void\n}
declare void @show(i32) memory(inaccessiblemem: readwrite)
define void @f(ptr %p, ptr %q, i32 %a, i32 %b) {
b0:
  %s = alloca [64 x i32]
  %cell = alloca ptr
  call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 256, i1 false)
  store ptr %p, ptr %cell
";

/// Few names and few choices, so that expressions and addresses come up again and again.
struct Writer {
    dice: fastrand::Rng,
    text: String,
    names: u32,
    block: u32,
    ints: Vec<String>,
    pointers: Vec<String>,
}

impl Writer {
    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        let reach = if self.dice.u8(..3) == 0 { items.len() } else { items.len().min(3) };
        items[items.len() - 1 - self.dice.usize(..reach)].clone()
    }

    fn any<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.dice.usize(..items.len())]
    }

    fn int(&mut self) -> String {
        if self.dice.u8(..4) == 0 {
            self.any(&["0", "1", "-1", "2147483647"]).into()
        } else {
            self.pick(&self.ints.clone())
        }
    }

    fn fresh(&mut self) -> u32 {
        self.names += 1;
        self.names
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn define(&mut self, operation: String) -> String {
        let name = format!("%v{}", self.fresh());
        self.line(format!("{name} = {operation}"));
        name
    }

    fn start(&mut self, block: u32) {
        self.block = block;
        writeln!(self.text, "b{block}:").unwrap();
    }

    fn statements(&mut self, count: u32, depth: u32) {
        for _ in 0..count {
            match self.dice.u8(..10) {
                0 | 1 if depth < 3 => self.branch(depth),
                2 if depth < 2 => self.repeat(depth),
                _ => self.simple(),
            }
        }
    }

    fn address(&mut self) -> String {
        let base = self.pick(&self.pointers.clone());
        match self.dice.u8(..10) {
            8 => {
                let (other, x) = (self.pick(&self.pointers.clone()), self.int());
                let condition = self.define(format!("icmp eq i32 {x}, 1"));
                self.define(format!("select i1 {condition}, ptr {base}, ptr {other}"))
            }
            0 => {
                let index = self.int();
                let index = self.define(format!("and i32 {index}, 1"));
                self.define(format!("getelementptr i32, ptr {base}, i32 {index}"))
            }
            1 | 2 => {
                let offset = self.any(&[1, 4, 4]);
                self.define(format!("getelementptr i8, ptr {base}, i64 {offset}"))
            }
            _ => base,
        }
    }

    fn simple(&mut self) {
        let (x, y, at) = (self.int(), self.int(), self.address());
        let narrow = self.any(&["i8", "i16"]);
        let operation = match self.dice.u8(..28) {
            24 => {
                let from = self.address();
                return self.line(format!(
                    "call void @llvm.memmove.p0.p0.i64(ptr {at}, ptr {from}, i64 8, i1 false)"
                ));
            }
            25 => {
                let (value, to) = (self.define(format!("load i32, ptr {at}")), self.address());
                return self.line(format!("store i32 {value}, ptr {to}"));
            }
            0..=2 => return self.line(format!("store i32 {x}, ptr {at}")),
            3 => return self.line(format!("store {narrow} 77, ptr {at}")),
            4 => return self.line(format!("call void @poke(ptr {at}, i32 {x})")),
            5 => return self.line(format!("store ptr {at}, ptr %cell")),
            6 => {
                let byte = self.define(format!("trunc i32 {x} to i8"));
                return self
                    .line(format!("call void @llvm.memset.p0.i64(ptr {at}, i8 {byte}, i64 6, i1 false)"));
            }
            7 => {
                return self.line(format!(
                    "call void @llvm.memcpy.p0.p0.i64(ptr {at}, ptr @table, i64 9, i1 false)"
                ));
            }
            8 => {
                let pointer = self.define("load ptr, ptr %cell".into());
                return self.pointers.push(pointer);
            }
            9..=13 => format!("load i32, ptr {at}{}", self.any(&["", "", ", !range !0"])),
            14 | 15 => format!("zext {narrow} {} to i32", self.define(format!("load {narrow}, ptr {at}"))),
            16 | 17 => format!("call i32 @peek(ptr {at})"),
            _ => format!(
                "{} i32 {x}, {y}",
                self.any(&["add", "add", "add nsw", "add nuw", "sub", "xor", "and"])
            ),
        };
        let value = self.define(operation);
        self.line(format!("call void @show(i32 {value})"));
        if self.dice.u8(..3) == 0 {
            self.ints.push(value);
        }
    }

    /// Both arms, and what follows them, often begin with the same dice.
    fn branch(&mut self, depth: u32) {
        let (x, y, predicate) = (self.int(), self.int(), self.any(&["eq", "ne", "slt", "ugt"]));
        let condition = self.define(format!("icmp {predicate} i32 {x}, {y}"));
        let [then, otherwise, join] = [(); 3].map(|()| self.fresh());
        // Without a second arm, the edge to the join is critical.
        let (from, otherwise) = (self.block, if self.dice.bool() { join } else { otherwise });
        self.line(format!("br i1 {condition}, label %b{then}, label %b{otherwise}"));
        let (scope, echo) = ((self.ints.len(), self.pointers.len()), self.dice.u64(..));
        let ends = [then, otherwise].map(|arm| {
            if arm == join {
                return (from, self.pick(&self.ints.clone()), self.pick(&self.pointers.clone()));
            }
            self.start(arm);
            let count = self.dice.u32(..3);
            self.statements(count, depth + 1);
            self.echo(echo);
            let end = (self.block, self.pick(&self.ints.clone()), self.pick(&self.pointers.clone()));
            self.line(format!("br label %b{join}"));
            self.ints.truncate(scope.0);
            self.pointers.truncate(scope.1);
            end
        });
        self.start(join);
        let [(left, left_int, left_pointer), (right, right_int, right_pointer)] = ends;
        let int = self.define(format!("phi i32 [ {left_int}, %b{left} ], [ {right_int}, %b{right} ]"));
        let pointer =
            self.define(format!("phi ptr [ {left_pointer}, %b{left} ], [ {right_pointer}, %b{right} ]"));
        self.keep_sometimes(int, pointer);
        self.echo(echo);
    }

    fn repeat(&mut self, depth: u32) {
        let echo = self.dice.u64(..);
        self.echo(echo);
        let (before, [header, latch, exit]) = (self.block, [(); 3].map(|()| self.fresh()));
        let (first_int, first_pointer) = (self.int(), self.address());
        self.line(format!("br label %b{header}"));
        self.start(header);
        let count = self.define(format!("phi i32 [ 0, %b{before} ], [ %n{header}, %b{latch} ]"));
        let int = self.define(format!("phi i32 [ {first_int}, %b{before} ], [ %i{header}, %b{latch} ]"));
        let pointer =
            self.define(format!("phi ptr [ {first_pointer}, %b{before} ], [ %p{header}, %b{latch} ]"));
        let twin = self.define(format!("phi i32 [ {first_int}, %b{before} ], [ %t{header}, %b{latch} ]"));
        self.keep_sometimes(int.clone(), pointer.clone());
        self.ints.push(twin.clone());
        self.echo(echo);
        self.statements(3, depth + 1);
        self.echo(echo);
        self.line(format!("br label %b{latch}"));
        self.start(latch);
        let (next, step) = (self.int(), self.any(&[0, 4]));
        for (name, own) in [("i", int), ("t", twin)] {
            let (operation, own) =
                (self.any(&["add", "add", "add nsw"]), if self.dice.u8(..4) == 0 { &next } else { &own });
            self.line(format!("%{name}{header} = {operation} i32 {own}, {step}"));
        }
        self.line(format!("%p{header} = getelementptr i8, ptr {pointer}, i64 {step}"));
        self.line(format!("%n{header} = add i32 {count}, 1"));
        let more = self.define(format!("icmp ult i32 {count}, 2"));
        self.line(format!("br i1 {more}, label %b{header}, label %b{exit}"));
        self.start(exit);
    }

    fn keep_sometimes(&mut self, int: String, pointer: String) {
        self.ints.extend(self.dice.bool().then_some(int));
        self.pointers.extend(self.dice.bool().then_some(pointer));
    }

    fn echo(&mut self, seed: u64) {
        if self.dice.u8(..4) > 0 {
            let own = std::mem::replace(&mut self.dice, fastrand::Rng::with_seed(seed));
            self.simple();
            self.simple();
            self.dice = own;
        }
    }
}

pub(super) fn repetitive_program(seed: u64) -> String {
    let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    let mut writer = Writer {
        dice: fastrand::Rng::with_seed(seed),
        text: format!("target datalayout = \"{}\"\n{HEAD}", if seed.is_multiple_of(4) { "E" } else { "e" }),
        names: 0,
        block: 0,
        ints: names(&["%a", "%b"]),
        pointers: names(&["@g", "%s", "%q", "%p"]),
    };
    writer.statements(12, 0);
    writer.text + "  ret void\n}\n!0 = !{i32 0, i32 -2147483648}\n"
}

struct Shown(Vec<Datum>);

impl Observer for Shown {
    fn external_call(&mut self, _: &str, arguments: &[Datum], _: &mut Memory) -> Option<Datum> {
        self.0.extend_from_slice(arguments);
        Some(Datum::Poison)
    }
}

/// What a run shows and returns, and whether it came to its end.
fn behaviour(text: &str, seed: u64) -> (Vec<Datum>, bool) {
    with_context(text, |cx| {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut value = |width| if width == 64 { 0x7000_0000 + 4 * dice.u64(..2) } else { dice.u64(..3) };
        let values = input_terms(cx)
            .map(|term| (term, cx.meaning()[term].width()))
            .map(|(term, width)| (term, Int::new(width, value(width))));
        let mut shown = Shown(Vec::new());
        let outcome = execute(
            cx,
            &Inputs { values: values.collect(), noise: Some(seed), ..Inputs::default() },
            &mut shown,
        );
        let End::Returned(result) = outcome.end else { return (shown.0, false) };
        (shown.0.into_iter().chain(result).collect(), true)
    })
}

/// Returns how many lines went, and how many runs came to their end.
fn compare(command: &str, before: &str, seed: u64) -> (usize, usize) {
    let after = emit(command, before);
    let mut finished = 0;
    for seed in seed..seed + 3 {
        let ((expected, has_ended), (found, ends_too)) = (behaviour(before, seed), behaviour(&after, seed));
        // Anything may take the place of poison, and of all that follows undefined behaviour.
        let agrees = expected
            .iter()
            .zip(&found)
            .all(|(expected, found)| expected == found || *expected == Datum::Poison);
        let is_whole = !has_ended || (ends_too && expected.len() == found.len());
        assert!(agrees && is_whole, "seed {seed}: {expected:?}\n{found:?}\n{before}\n{after}");
        finished += usize::from(has_ended);
    }
    (before.lines().count().saturating_sub(after.lines().count()), finished)
}

#[test]
fn repetitive_programs_behave_the_same() {
    let command = |seed: u64| if seed % 2 == 1 { "gvn load-pre=on" } else { "gvn" };
    let results: Vec<_> =
        (0..200).map(|seed| compare(command(seed), &repetitive_program(seed), seed)).collect();
    assert!(results.iter().map(|it| it.0).sum::<usize>() > 1200, "too little is removed to test anything");
    assert!(results.iter().map(|it| it.1).sum::<usize>() > 180, "too few runs end");
}

#[test]
fn general_programs_behave_the_same() {
    for language in [Language::Ir, Language::Mir] {
        let recipe = Recipe { memory: true, calls: true, statements: 40, ..Recipe::default() };
        let removed: usize =
            (0..30).map(|seed| compare("gvn", &program(seed, language, &recipe), seed).0).sum();
        assert!(removed > 15, "{language:?}");
    }
}

#[test]
fn no_rewrite_is_refuted_and_most_are_upheld() {
    let general = |seed, language| {
        program(seed, language, &Recipe { memory: true, statements: 14, ..Recipe::default() })
    };
    let (mut upheld, mut all) = (0, 0);
    for before in seeds(16).flat_map(|seed| {
        [repetitive_program(seed), general(seed, Language::Ir), general(seed, Language::Mir)]
    }) {
        let after = emit("gvn load-pre=on", &before);
        let found = verdict(&before, &after, "budget=1 trips=2");
        assert!(found.word() != "refuted", "{found:?}\n{before}\n{after}");
        (upheld, all) = (upheld + usize::from(found.word() != "unknown"), all + 1);
    }
    assert!(2 * upheld > all, "{upheld} of {all}");
}
