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
    hardware_loops(case)?;
    super::known_bits::compare_mir(case)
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

fn hardware_loops(case: &mut Case) -> Result<()> {
    let Some(converted) = case
        .text()
        .contains("J2_")
        .then(|| case.llvm.run("llc -x mir -run-pass=hwloops -o -", case.text()).ok())
        .flatten()
    else {
        return Ok(());
    };
    let (ours, end) = (case.facts("loops", Mode::Llvm)?, Regex::new(r"ENDLOOP[01] (%bb\.\d+)")?);
    let before: HashMap<String, String> =
        bodies(case.text()).map(|(name, body)| (name.into(), body.into())).collect();
    for (name, body) in bodies(&converted.out) {
        for found in
            end.captures_iter(body).filter(|found| !before[name].contains(&format!("{},", &found[0])))
        {
            let own = members(&ours, name, "loops").iter().find(|own| own["header"] == found[1]);
            let is_matched = own.is_some_and(|own| own["induction_register"].is_object());
            case.tally(Agreement, "loops matched, of those that hwloops converts", is_matched, || {
                format!("@{name} {}", &found[1])
            });
        }
    }
    Ok(())
}
