//! Generated loops, whose claims are checked against the interpreter on every input.

use std::fmt::Write;

use fastrand::Rng;
use irlens_ir::{Int, IntPredicate};

use super::oracle::Oracle;
use crate::interpreter::{Inputs, input_terms};
use crate::meaning::Term;
use crate::testing::random::{self, Language, Recipe};
use crate::testing::seeds;
use crate::testing::with_context;

/// Tries every input, or this many at random if there are more. Returns how many counts were confirmed.
fn check(text: &str, most_runs: u64, step_limit: u64) -> usize {
    with_context(text, |cx| {
        let mut oracle = Oracle::new(cx);
        let is_used = |&term: &Term| {
            cx.function().operands.iter().any(|operand| operand.value().map(Term::from) == Some(term))
        };
        let terms: Vec<Term> = input_terms(cx).filter(is_used).collect();
        let bits: u32 = terms.iter().map(|&term| cx.meaning()[term].width()).sum();
        let all = 1u64.checked_shl(bits).filter(|&all| all <= most_runs);
        let mut dice = Rng::with_seed(bits.into());
        for run in 0..all.unwrap_or(most_runs) {
            let mut rest = run;
            let values = terms.iter().map(|&term| {
                let width = cx.meaning()[term].width();
                let value =
                    if all.is_some() { Int::new(width, rest) } else { random::interesting(&mut dice, width) };
                rest = rest.checked_shr(width).unwrap_or(0);
                (term, value)
            });
            let inputs =
                Inputs { values: values.collect(), noise: Some(run), step_limit, ..Inputs::default() };
            oracle.check(&inputs).unwrap_or_else(|broken| panic!("{broken}\n{text}"));
        }
        oracle.confirmed
    })
}

#[test]
fn every_predicate_and_step_holds_for_every_start_and_bound_of_up_to_three_bits() {
    let mut confirmed = 0;
    for predicate in IntPredicate::ALL.iter().map(|predicate| predicate.keyword()) {
        for (bump, tested) in
            ["add", "add nsw", "sub nuw"].into_iter().flat_map(|bump| [(bump, "%i"), (bump, "%next")])
        {
            for step in ["1", "2", "3", "4", "5", "6", "7", "%s"] {
                let text = format!(
                    "define void @f(i3 %a, i3 %n, i3 %s) {{\nentry:\n  br label %loop\nloop:\n\
                     %i = phi i3 [ %a, %entry ], [ %next, %loop ]\n  %next = {bump} i3 %i, {step}\n\
                     %more = icmp {predicate} i3 {tested}, %n\n  br i1 %more, label %loop, label %exit\nexit:\n  ret void\n}}"
                );
                confirmed += check(&text, 512, 48);
                if ["1", "%s"].contains(&step) {
                    confirmed += check(&text.replace("i3", "i1"), 8, 48);
                }
            }
        }
    }
    assert!(confirmed > 20_000, "only {confirmed} runs had an exact count");
}

/// `%wide` is poison in the first iterations and a number later, so its flags say nothing of its start.
#[test]
fn a_value_that_starts_as_poison_gets_no_false_recurrence() {
    let derivations = [
        "shl nuw i4 %i, 2",
        "add nuw i4 %i, %b",
        "mul nsw i4 %i, 3",
        "sub nsw i4 %b, %i",
        "add nsw i4 %i, %b",
    ];
    for (derived, bump) in derivations
        .into_iter()
        .flat_map(|derived| ["sub nuw i4 %i, 1", "add nsw i4 %i, %b"].map(|bump| (derived, bump)))
    {
        let extension = if derived.contains("nuw") { "zext" } else { "sext" };
        let text = format!(
            "define void @f(i4 %a, i4 %b) {{\nentry:\nbr label %loop\nloop:\n\
             %i = phi i4 [ %a, %entry ], [ %next, %loop ]\n%k = phi i4 [ 0, %entry ], [ %up, %loop ]\n\
             %derived = {derived}\n%wide = {extension} i4 %derived to i6\n%next = {bump}\n%up = add i4 %k, 1\n\
             %more = icmp ult i4 %up, 5\nbr i1 %more, label %loop, label %exit\nexit:\nret void\n}}"
        );
        assert!(check(&text, 256, 100) >= 16);
    }
}

/// Writes loops over 4-bit counters, some of which live in 6-bit registers.
struct Writer {
    dice: Rng,
    text: String,
    names: u32,
    block: String,
    /// The 4-bit values from before the loop being written.
    invariants: Vec<String>,
}

impl Writer {
    fn any<'c>(&mut self, choices: &[&'c str]) -> &'c str {
        choices[self.dice.usize(..choices.len())]
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn define(&mut self, operation: String) -> String {
        let name = self.name();
        writeln!(self.text, "  %{name} = {operation}").unwrap();
        format!("%{name}")
    }

    fn label(&mut self, block: &str) {
        writeln!(self.text, "{block}:").unwrap();
        self.block = block.into();
    }

    fn invariant(&mut self) -> String {
        match self.dice.choice(&self.invariants) {
            Some(value) if self.dice.u8(..3) > 0 => value.clone(),
            _ => self.dice.i8(-8..8).to_string(),
        }
    }

    /// The same value, or one made from it.
    fn disguise(&mut self, value: String) -> String {
        let (other, small) = (self.invariant(), self.dice.u8(1..4));
        match self.dice.u8(..18) {
            0 | 1 => {
                let op = self.any(&[
                    "add",
                    "add nsw",
                    "add nuw",
                    "sub",
                    "sub nsw",
                    "sub nuw",
                    "mul",
                    "mul nsw",
                    "and",
                    "or",
                    "or disjoint",
                    "xor",
                ]);
                let [left, right] = if self.dice.bool() { [value, other] } else { [other, value] };
                self.define(format!("{op} i4 {left}, {right}"))
            }
            2 => {
                let op =
                    self.any(&["shl", "shl nuw", "shl nsw", "lshr", "ashr", "udiv", "urem", "sdiv", "srem"]);
                self.define(format!("{op} i4 {value}, {small}"))
            }
            3 => {
                let shifted = self.define(format!("shl i4 {value}, {small}"));
                let (op, amount) = (self.any(&["lshr", "ashr"]), self.dice.u8(1..4));
                self.define(format!("{op} i4 {shifted}, {amount}"))
            }
            4 => {
                let name = self.any(&["umin", "umax", "smin", "smax", "usub.sat"]);
                self.define(format!("call i4 @llvm.{name}.i4(i4 {value}, i4 {other})"))
            }
            5 => {
                let (predicate, arm) =
                    (self.dice.choice(IntPredicate::ALL).unwrap().keyword(), self.invariant());
                let test = self.define(format!("icmp {predicate} i4 {value}, {other}"));
                self.define(format!("select i1 {test}, i4 {value}, i4 {arm}"))
            }
            6 => {
                let (wide, flag) = (self.widen(&value), self.any(&["", "nuw", "nsw"]));
                self.define(format!("trunc {flag} i6 {wide} to i4"))
            }
            _ => value,
        }
    }

    fn widen(&mut self, value: &str) -> String {
        let extension = self.any(&["zext", "sext"]);
        let wide = self.define(format!("{extension} i4 {value} to i6"));
        let (op, number) = (self.any(&["add", "mul", "add nsw"]), self.dice.i8(-9..10));
        if self.dice.u8(..4) == 0 { self.define(format!("{op} i6 {wide}, {number}")) } else { wide }
    }

    fn compare(&mut self, candidates: &[String]) -> String {
        let predicate = self.dice.choice(IntPredicate::ALL).unwrap().keyword();
        let left = self.dice.choice(candidates).unwrap().clone();
        let right = if self.dice.u8(..6) == 0 {
            self.dice.choice(candidates).unwrap().clone()
        } else {
            self.invariant()
        };
        let (left, right) = (self.disguise(left), self.disguise(right));
        let (width, left, right) = match self.dice.u8(..10) {
            3 => {
                let name = self.any(&["uadd", "usub", "sadd", "ssub"]);
                let pair = self.define(format!(
                    "call {{ i4, i1 }} @llvm.{name}.with.overflow.i4(i4 {left}, i4 {right})"
                ));
                return self.define(format!("extractvalue {{ i4, i1 }} {pair}, 1"));
            }
            0 => (6, self.widen(&left), self.widen(&right)),
            1 => (6, self.widen(&left), "%wide".into()),
            2 => (6, self.widen(&left), self.dice.i8(-20..20).to_string()),
            _ => (4, left, right),
        };
        let [left, right] = if self.dice.bool() { [left, right] } else { [right, left] };
        self.define(format!("icmp {predicate} i{width} {left}, {right}"))
    }

    /// Goes on in a new block, or else to `away`.
    fn branch(&mut self, candidates: &[String], away: &str) {
        let (mut condition, onwards) = (self.compare(candidates), self.name());
        if self.dice.u8(..6) == 0 {
            let (other, op) = (self.compare(candidates), self.any(&["and", "or"]));
            let is_select = self.dice.bool();
            condition = self.define(match (is_select, op) {
                (false, _) => format!("{op} i1 {condition}, {other}"),
                (true, "and") => format!("select i1 {condition}, i1 {other}, i1 false"),
                (true, _) => format!("select i1 {condition}, i1 true, i1 {other}"),
            });
        }
        let [then, otherwise] = if self.dice.bool() { [&onwards, away] } else { [away, &onwards] };
        let terminator = if self.dice.u8(..12) == 0 {
            let (value, case) = (self.dice.choice(candidates).unwrap(), self.dice.i8(-8..7));
            format!(
                "switch i4 {value}, label %{then} [ i4 {case}, label %{otherwise} i4 {}, label %{otherwise} ]",
                case + 1
            )
        } else {
            format!("br i1 {condition}, label %{then}, label %{otherwise}")
        };
        writeln!(self.text, "  {terminator}").unwrap();
        self.label(&onwards);
    }

    fn bump(&mut self, counter: &str, others: &[String]) -> String {
        let op = self.any(&[
            "add", "add", "add", "add nsw", "add nuw", "sub", "sub nsw", "sub nuw", "mul", "lshr", "ashr",
        ]);
        let step = match self.dice.u8(..10) {
            0 => self.invariant(),
            1 => self.dice.choice(others).unwrap().clone(),
            _ => self.any(&["1", "1", "1", "2", "2", "3", "-1", "-2", "4", "6"]).into(),
        };
        self.define(format!("{op} i4 {counter}, {step}"))
    }

    /// Returns the counters, which can be used after the loop.
    fn write_loop(&mut self, may_nest: bool) -> Vec<String> {
        let [header, latch, exit] = [(); 3].map(|()| self.name());
        let starts: Vec<String> = (0..self.dice.usize(1..3)).map(|_| self.invariant()).collect();
        let wide_start = (self.dice.u8(..5) == 0).then(|| self.widen(&starts[0]));
        writeln!(self.text, "  br label %{header}").unwrap();
        let entering = self.block.clone();
        self.label(&header);
        let mut phi = |(place, start): (usize, &String)| {
            let (width, start) =
                wide_start.as_ref().filter(|_| place == 0).map_or((4, start), |wide| (6, wide));
            self.define(format!("phi i{width} [ {start}, %{entering} ], [ %{header}.{place}, %{latch} ]"))
        };
        let mut counters: Vec<String> = starts.iter().enumerate().map(&mut phi).collect();
        if wide_start.is_some() {
            counters[0] = self.define(format!("trunc i6 {} to i4", counters[0]));
        }
        let mut bumped: Vec<String> = counters.iter().map(|counter| self.bump(counter, &counters)).collect();
        let mut candidates = [counters.clone(), bumped.clone()].concat();
        if may_nest && self.dice.u8(..3) == 0 {
            let outside = self.invariants.len();
            self.invariants.extend(candidates.clone());
            let left_behind = self.write_loop(false).remove(0);
            self.invariants.truncate(outside);
            bumped[0] = if self.dice.bool() { left_behind.clone() } else { bumped[0].clone() };
            candidates.push(left_behind);
        }
        self.branch(&candidates, &exit);
        for away in [&exit, &latch, &exit] {
            if self.dice.u8(..5) == 0 {
                self.branch(&candidates, away);
            }
        }
        writeln!(self.text, "  br label %{latch}\n{latch}:").unwrap();
        for (place, next) in bumped.iter().enumerate() {
            let (cast, width) = if place == 0 && wide_start.is_some() {
                (self.any(&["zext", "sext"]), 6)
            } else {
                ("bitcast", 4)
            };
            writeln!(self.text, "  %{header}.{place} = {cast} i4 {next} to i{width}").unwrap();
        }
        writeln!(self.text, "  br label %{header}").unwrap();
        self.label(&exit);
        counters
    }
}

fn random_loops(seed: u64) -> String {
    let text = "define void @f(i4 %a, i4 %b, i6 %wide) {\nentry:\n".into();
    let invariants = vec!["%a".into(), "%b".into()];
    let mut writer = Writer { dice: Rng::with_seed(seed), text, names: 0, block: "entry".into(), invariants };
    for _ in 0..writer.dice.u8(..3) {
        writer.branch(&writer.invariants.clone(), "end");
    }
    let counters = writer.write_loop(true);
    if writer.dice.u8(..4) == 0 {
        writer.invariants.extend(counters);
        writer.write_loop(false);
    }
    writer.text + "  br label %end\nend:\n  ret void\n}\n"
}

#[test]
fn claims_hold_with_guards_extensions_several_exits_and_nesting() {
    let confirmed: usize = seeds(120).map(|seed| check(&random_loops(seed), 256, 400)).sum();
    assert!(confirmed > 3_000, "only {confirmed} runs had an exact count");
}

#[test]
fn claims_hold_at_two_bits_and_beyond_a_machine_word() {
    for (narrow, wide) in [("i2", "i3"), ("i67", "i130")] {
        let text = |seed| random_loops(seed).replace("i6", wide).replace("i4", narrow);
        let confirmed: usize = seeds(30).map(|seed| check(&text(seed), 32, 400)).sum();
        assert!(confirmed > 50, "only {confirmed} runs at {narrow} had an exact count");
    }
}

#[test]
fn claims_hold_in_random_programs() {
    let recipe = Recipe { statements: 40, memory: true, ..Recipe::default() };
    let confirmed: usize = seeds(100)
        .map(|seed| {
            check(&random::program(seed, [Language::Ir, Language::Mir][seed as usize % 2], &recipe), 4, 5_000)
        })
        .sum();
    assert!(confirmed > 40, "only {confirmed} runs had an exact count");
}

/// Both paths widen `%i + 5`, but only the first promises that it does not wrap.
#[test]
fn flags_on_one_path_say_nothing_of_another() {
    let unflagged = [
        "%sum = add i4 %i, 5\n%w2 = sext i4 %sum to i8",
        "%low = zext i4 %i to i8\n%sum = add i8 %low, 5\n%top = shl i8 %sum, 4\n%w2 = ashr i8 %top, 4",
    ];
    for (second, has_two_latches) in
        unflagged.into_iter().flat_map(|second| [(second, true), (second, false)])
    {
        let (i, j, after) = match has_two_latches {
            true => ("[ %next, %one ], [ %next, %two ]", "[ %j1, %one ], [ %j2, %two ]", "%loop"),
            false => ("[ %next, %join ]", "[ %j3, %join ]", "%join"),
        };
        let join = "join:\n%j3 = phi i8 [ %j1, %one ], [ %j2, %two ]\nbr label %loop\n";
        let text = format!(
            "define void @f(i1 %c) {{\nentry:\nbr label %loop\nloop:\n\
             %i = phi i4 [ 0, %entry ], {i}\n%j = phi i8 [ 0, %entry ], {j}\n%next = add nsw i4 %i, 1\n\
             %more = icmp ne i4 %next, 7\nbr i1 %more, label %body, label %exit\n\
             body:\nbr i1 %c, label %one, label %two\n\
             one:\n%flagged = add nsw i4 %i, 5\n%w1 = sext i4 %flagged to i8\n%j1 = add i8 %j, %w1\nbr label {after}\n\
             two:\n{second}\n%j2 = add i8 %j, %w2\nbr label {after}\n{}exit:\nret void\n}}",
            if has_two_latches { "" } else { join }
        );
        assert_eq!(check(&text, 2, 1_000), 2);
    }
}

/// `%flagged` is poison once `%i + 5` wraps, but then `%first` has decided, and the select drops it.
#[test]
fn flags_in_a_dropped_arm_say_nothing_of_the_other() {
    let text = "
define void @f(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i4 %i, 1
  %low = zext i4 %i to i8
  %sum = add i8 %low, 5
  %top = shl i8 %sum, 4
  %wide = ashr i8 %top, 4
  %moved = add i8 %wide, %n
  %first = icmp sgt i8 %moved, 0
  %flagged = add nsw i4 %i, 5
  %second = icmp ne i4 %flagged, -5
  %more = select i1 %first, i1 %second, i1 false
  br i1 %more, label %loop, label %exit
exit:
  ret void
}";
    assert_eq!(check(text, 256, 1_000), 0, "the count needs an assumption");
}
