//! The tables against the interpreter, on whole programs.

use std::path::Path;

use irlens_ir::{Int, Language};
use serde_json::Value as Json;

use super::with_function;
use crate::testing::random::{Recipe, interesting, program};
use crate::testing::{json, options};
use crate::{Document, Function};

/// Each file under tests/targets, its target, and the registers of its arguments.
const COMPILED: [(&str, &str, [&str; 3]); 14] = [
    ("generic", "aarch64", ["$w0", "$w1", "$w2"]),
    ("aarch64", "aarch64", ["$w0", "$w1", "$w2"]),
    ("x86-64", "x86_64", ["$edi", "$esi", "$edx"]),
    ("x86-64.late", "x86_64", ["$edi", "$esi", "$edx"]),
    ("riscv64", "riscv64", ["$x10", "$x11", "$x12"]),
    ("riscv32", "riscv32", ["$x10", "$x11", "$x12"]),
    ("hexagon", "hexagon", ["$r0", "$r1", "$r2"]),
    ("hexagon.late", "hexagon", ["$r0", "$r1", "$r2"]),
    ("thumb2", "thumb", ["$r0", "$r1", "$r2"]),
    ("arm.late", "arm", ["$r0", "$r1", "$r2"]),
    ("amdgpu", "amdgpu", ["$sgpr0", "$sgpr1", "$sgpr2"]),
    ("x86-64.coalesced", "x86_64", ["$edi", "$esi", "$edx"]),
    ("aarch64.O0", "aarch64", ["$w0", "$w1", "$w2"]),
    ("thumb2.late", "thumb", ["$r0", "$r1", "$r2"]),
];

fn read(file: &str) -> Document {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/targets").join(file);
    Document::read(std::fs::read_to_string(path).unwrap())
}

fn run(function: &Function, names: &[&str], numbers: &[Int], noise: u64) -> Json {
    let settings =
        names.iter().zip(numbers).map(|(name, number)| format!(" set={name}={}", number.to_signed_string()));
    let options = options(&format!("run noise={noise}{}", settings.collect::<String>()));
    function.analyse(&options).unwrap().json()
}

fn low_word(run: &Json) -> u32 {
    run["result"].as_str().unwrap_or_else(|| panic!("{}", run["message"])).parse::<u64>().unwrap() as u32
}

/// A value of a run that lacks the bits which are claimed of it.
pub(super) fn broken_bits(known: &Json, run: &Json) -> Option<String> {
    let is_broken = |ran: &&Json| {
        let claim = known["values"].as_array().unwrap().iter().find(|it| it["name"] == ran["name"]);
        let (bits, number) = (
            claim.and_then(|it| it["bits"].as_str()),
            ran["value"].as_str().and_then(|it| it.parse::<u128>().ok()),
        );
        bits.zip(number).is_some_and(|(bits, number)| {
            bits.chars()
                .zip(format!("{number:0width$b}", width = bits.len()).chars())
                .any(|(claimed, real)| ![real, '?'].contains(&claimed))
        })
    };
    run["values"].as_array().unwrap().iter().find(is_broken).map(Json::to_string)
}

#[test]
fn each_target_computes_what_the_ir_does() {
    let source = read("programs.ll");
    let mut dice = fastrand::Rng::with_seed(1);
    for (file, target, registers) in COMPILED {
        let compiled = read(&format!("{file}.mir")).for_target(target).unwrap();
        assert!(compiled.functions().count() >= 5, "{file}");
        for (machine, ir) in compiled.functions().zip(source.functions()) {
            let known = machine.analyse(&options("known-bits")).unwrap().json();
            for noise in 0..40 {
                let numbers = [(); 3].map(|()| interesting(&mut dice, 32));
                let expected = low_word(&run(&ir, &["%a", "%b", "%c"], &numbers, noise));
                let ran = run(&machine, &registers, &numbers, noise);
                assert_eq!(low_word(&ran), expected, "{file} @{} {numbers:?}", ir.name());
                assert_eq!(broken_bits(&known, &ran), None, "{file} @{} {numbers:?}", ir.name());
            }
        }
    }
}

#[test]
fn the_target_is_told_without_a_triple() {
    let told = COMPILED.map(|(file, ..)| {
        read(&format!("{file}.mir")).function(0).unwrap().context().target().title().unwrap_or("none")
    });
    let expected = "AArch64, AArch64, x86-64, x86-64, RISC-V (64-bit), RISC-V, Hexagon, Hexagon, ARM, ARM, AMDGPU, x86-64, AArch64, ARM";
    assert_eq!(told.join(", "), expected);
}

#[test]
fn random_generic_programs_have_a_meaning_throughout() {
    for seed in 0..40 {
        let text = program(seed, Language::Mir, &Recipe { memory: true, ..Recipe::default() });
        assert_eq!(json("check", &text)["without_meaning"], serde_json::json!([]), "{text}");
    }
}

/// Carry, zero, sign and overflow, as the manual defines them for 8 bits.
fn x86_flags(opcode: &str, a: u8, b: u8) -> [bool; 4] {
    let ((result, carry), (_, overflow)) = match opcode {
        "ADD" => (a.overflowing_add(b), (a as i8).overflowing_add(b as i8)),
        "SUB" => (a.overflowing_sub(b), (a as i8).overflowing_sub(b as i8)),
        _ => ((a & b, false), (0, false)),
    };
    [carry, result == 0, result > 127, overflow]
}

#[test]
fn every_condition_of_a_sum_a_difference_and_a_mask_is_exact() {
    const EDGES: [u8; 8] = [0, 1, 2, 126, 127, 128, 129, 255];
    const CODES: [usize; 14] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 14, 15];
    let readers: String =
        CODES.iter().map(|code| format!("%c{code}:gr8 = SETCCr {code}, implicit $eflags\n")).collect();
    for (opcode, b) in ["ADD", "SUB", "AND"].into_iter().flat_map(|opcode| EDGES.map(|b| (opcode, b))) {
        for second in ["rr %0, %1".to_owned(), format!("ri %0, {}", b as i8)] {
            let body = format!(
                "%0:gr8 = COPY $al\n%1:gr8 = COPY $bl\n%2:gr8 = {opcode}8{second}, implicit-def $eflags\n{readers}"
            );
            for a in EDGES {
                let ran = with_function("x86_64", &body, |function| {
                    run(function, &["$al", "$bl"], &[a, b].map(|byte| Int::new(8, byte.into())), 0)
                });
                let found: Vec<bool> = ran["values"].as_array().unwrap()[3..]
                    .iter()
                    .map(|value| value["value"] == "1")
                    .collect();
                let [carry, zero, sign, overflow] = x86_flags(opcode, a, b);
                let even = [
                    overflow,
                    carry,
                    zero,
                    carry || zero,
                    sign,
                    false,
                    sign != overflow,
                    zero || sign != overflow,
                ];
                assert_eq!(
                    found,
                    CODES.map(|code| even[code / 2] != (code % 2 == 1)),
                    "{opcode}8{second} on {a}, {b}"
                );
            }
        }
    }
}

#[test]
fn a_setting_reaches_every_register_that_overlaps_it() {
    let values = |target, body, names: &[&str], numbers: &[u64]| {
        let numbers: Vec<_> = numbers.iter().map(|&number| Int::new(64, number)).collect();
        let ran = with_function(target, body, |function| run(function, names, &numbers, 0));
        let values = ran["values"].as_array().unwrap().iter();
        values.map(|value| value["value"].as_str().unwrap().parse().unwrap()).collect::<Vec<u64>>()
    };
    let pair = "%0:doubleregs = COPY $d1\n%1:intregs = COPY $r3";
    assert_eq!(values("hexagon", pair, &["$r2", "$r3"], &[5, 7]), [7 << 32 | 5, 7]);
    assert_eq!(values("hexagon", pair, &["$d1"], &[7 << 32 | 5]), [7 << 32 | 5, 7]);
    let bytes = "%0:gr8 = COPY $ah\n%1:gr8 = COPY $al\n%2:gr64 = COPY $rax";
    assert_eq!(values("x86_64", bytes, &["$eax", "$al"], &[0x1234, 0x56]), [0x12, 0x56, 0x1256]);
}
