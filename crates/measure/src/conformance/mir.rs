//! Comparisons on MIR, with `llc`. One that LLVM cannot answer for a file is left out.

use std::collections::HashMap;

use anyhow::Result;
use irlens_core::Mode;
use regex_lite::Regex;

use super::Kind::{Agreement, Correctness};
use super::{Case, anonymous, bare, members};

pub(super) const REPRINT: &str = "llc -x mir -run-pass=none -o -";

pub(super) fn compare(case: &mut Case) -> Result<()> {
    renaming_keeps_the_code(case)?;
    names(case)?;
    known_bits(case)
}

/// Each function's name and body, in text that llc printed.
fn bodies(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("\n---\nname:")
        .skip(1)
        .filter_map(|document| Some((bare(document.lines().next()?), document.split_once("\nbody:")?.1)))
}

fn renaming_keeps_the_code(case: &mut Case) -> Result<()> {
    let Ok(before) = case.llvm.run(REPRINT, case.text()) else { return Ok(()) };
    let after = case
        .llvm
        .run(REPRINT, &case.emitted("rename", Mode::Precise)?)
        .map(|printed| printed.out)
        .unwrap_or_default();
    let after: HashMap<_, _> = bodies(&after).collect();
    let register = Regex::new(r"%[\w$-]+")?;
    for (name, body) in bodies(&before.out) {
        let is_same = after
            .get(name)
            .is_some_and(|renamed| anonymous(renamed, &register) == anonymous(body, &register));
        case.tally(Correctness, "MIR functions that renaming leaves the same but for names", is_same, || {
            format!("@{name}")
        });
    }
    Ok(())
}

fn names(case: &mut Case) -> Result<()> {
    let Ok(theirs) = case.llvm.run("llc -x mir -run-pass=mir-namer -o -", case.text()) else { return Ok(()) };
    let emitted = case.emitted("rename", Mode::Llvm)?;
    let ours: HashMap<_, _> = bodies(&emitted).collect();
    let (defined, hash) =
        (Regex::new(r"(?m)^ +(?:[a-z-]+ )*%(bb\d+_[0-9a-f]+__\d+)[^=\n]* = ")?, Regex::new(r"_[0-9a-f]+__")?);
    // The digits are free: what must agree is the block, which results collide, and the counter.
    let groups = |body: &str| {
        anonymous(
            &defined
                .captures_iter(body)
                .map(|found| format!("{}\n", &found[1]))
                .collect::<String>()
                .replace("__", "__ "),
            &hash,
        )
    };
    for (name, body) in bodies(&theirs.out).filter(|(_, body)| defined.is_match(body)) {
        let is_same = ours.get(name).is_some_and(|own| groups(own) == groups(body));
        case.tally(Agreement, "functions named as mir-namer names them", is_same, || format!("@{name}"));
    }
    Ok(())
}

fn known_bits(case: &mut Case) -> Result<()> {
    let print = "llc -x mir -passes=print<gisel-value-tracking> -filetype=null";
    let Some(printed) = case.text().contains(" G_").then(|| case.llvm.run(print, case.text()).ok()).flatten()
    else {
        return Ok(());
    };
    let answers = [case.facts("known-bits", Mode::Llvm)?, case.facts("known-bits", Mode::Precise)?];
    let row = Regex::new(r"(?m)^ +(%[\w.]+):\S+ KnownBits:([01?]+) SignBits:(\d+)")?;
    let known = |bits: &str| bits.bytes().filter(|&bit| bit != b'?').count();
    for part in printed.log.split("name: @").skip(1) {
        let name = bare(part.lines().next().unwrap_or_default());
        let [imitated, precise] = answers.each_ref().map(|facts| {
            members(facts, name, "values")
                .iter()
                .map(|value| (value["name"].as_str(), value))
                .collect::<HashMap<_, _>>()
        });
        for found in row.captures_iter(part) {
            let (register, bits, sign_bits) = (Some(&found[1]), &found[2], found[3].parse::<u64>()?);
            let [own, best] = [&imitated, &precise]
                .map(|values| values.get(&register).and_then(|value| value["bits"].as_str()).unwrap_or(""));
            let own_sign_bits =
                imitated.get(&register).and_then(|value| value["sign_bits"].as_u64()).unwrap_or(1);
            let place = || format!("@{name} {}", &found[1]);
            if known(bits) + known(own) > 0 {
                case.tally(Agreement, "registers with GISelValueTracking's bits", own == bits, place);
            }
            if sign_bits.max(own_sign_bits) > 1 {
                case.tally(
                    Agreement,
                    "registers with GISelValueTracking's sign bits",
                    own_sign_bits == sign_bits,
                    place,
                );
            }
            if bits.contains('?') {
                case.add(
                    "bits of variables known in precise mode, beside GISelValueTracking",
                    known(best),
                    known(bits),
                );
            }
        }
    }
    Ok(())
}
