//! Comparisons on IR, with `opt` and `lli`. One that LLVM cannot answer for a file is left out.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use irlens_core::Mode;
use irlens_core::{Document, Options};
use regex_lite::Regex;

use super::Kind::{Agreement, Correctness};
use super::{Case, anonymous, bare, members, memory};

pub(super) fn compare(case: &mut Case) -> Result<()> {
    reading(case)?;
    trip_counts(case)?;
    predicates(case)?;
    memory::compare(case)?;
    super::known_bits::compare_ir(case)?;
    redundancies(case)?;
    rivals(case)?;
    rewrites(case)
}

/// Each defined function's name and the lines of its body, in text that LLVM printed.
pub(super) fn bodies(text: &str) -> Vec<(&str, Vec<&str>)> {
    let mut lines = text.lines();
    let mut found = Vec::new();
    while let Some(head) = lines.find(|line| line.starts_with("define ")) {
        let name = head.split_once('@').map_or("", |(_, rest)| rest);
        let end = name.strip_prefix('"').map_or(name.find('('), |quoted| quoted.find('"').map(|at| at + 2));
        found.push((
            bare(&name[..end.unwrap_or(0)]),
            lines.by_ref().take_while(|line| *line != "}").collect(),
        ));
    }
    found
}

/// A switch's cases, an invoke's targets and debug records are indented further.
pub(super) fn is_instruction(line: &str) -> bool {
    line.strip_prefix("  ")
        .is_some_and(|rest| !rest.starts_with([' ', ']', ';']) && !rest.starts_with("uselistorder"))
}

fn reading(case: &mut Case) -> Result<()> {
    let (ours, text) = (case.facts("check", Mode::Precise)?, case.text().to_owned());
    for (name, lines) in bodies(&text).into_iter().filter(|(name, _)| !name.contains('\\')) {
        let count = lines.iter().filter(|line| is_instruction(line)).count();
        let is_same = ours.get(name).is_some_and(|json| json["instructions"] == count);
        case.tally(Correctness, "functions read with LLVM's instruction count", is_same, || {
            format!("@{name}")
        });
    }
    Ok(())
}

fn trip_counts(case: &mut Case) -> Result<()> {
    let print =
        "opt -disable-output -passes=print<scalar-evolution> -scalar-evolution-classify-expressions=false";
    let Ok(printed) = case.llvm.run(print, case.text()) else { return Ok(()) };
    let ours = case.facts("loops", Mode::Precise)?;
    let counted =
        Regex::new(r"(?m)^Loop (%.*?): (?:<multiple exits> )?backedge-taken count is (?:i(\d+) (-?\d+)$)?")?;
    for part in printed.log.split("Determining loop execution counts for: ").skip(1) {
        let name = bare(part.lines().next().unwrap_or_default());
        for found in counted.captures_iter(part) {
            let own = members(&ours, name, "loops").iter().find(|own| own["header"] == found[1]);
            let own = own.and_then(|own| own["trip_count"].as_str());
            let place = || format!("@{name} {}", &found[1]);
            case.tally(
                Agreement,
                "loops counted, of those that ScalarEvolution counts",
                own.is_some(),
                place,
            );
            let taken = found.get(2).and_then(|width| {
                Some((width.as_str().parse::<u32>().ok()?, found[3].parse::<i128>().ok()?))
            });
            if let (Some((width @ ..127, taken)), Some(Ok(own))) = (taken, own.map(str::parse::<i128>)) {
                case.tally(
                    Correctness,
                    "constant trip counts equal to LLVM's",
                    own == taken.rem_euclid(1 << width) + 1,
                    place,
                );
            }
        }
    }
    Ok(())
}

fn predicates(case: &mut Case) -> Result<()> {
    let Ok(printed) = case.llvm.run("opt -disable-output -passes=print-predicateinfo", case.text()) else {
        return Ok(());
    };
    let emitted = case.emitted("predicates", Mode::Llvm)?;
    let ours: HashMap<_, _> = bodies(&emitted).into_iter().collect();
    // A function that is printed alone numbers its attribute groups and metadata differently.
    let (local, numbered) = (Regex::new(r#"%(?:[-\w$.]+|"[^"]*")"#)?, Regex::new(r"[#!]\d+")?);
    let outline = |lines: &[&str]| {
        let instructions: Vec<&str> = lines.iter().copied().filter(|line| is_instruction(line)).collect();
        anonymous(&numbered.replace_all(&instructions.join("\n"), ""), &local)
    };
    for (name, lines) in bodies(&printed.log) {
        if lines.iter().any(|line| line.contains("predicate info")) {
            let is_same = ours.get(name).is_some_and(|own| outline(own) == outline(&lines));
            case.tally(Agreement, "functions with PredicateInfo's copies", is_same, || format!("@{name}"));
        }
    }
    Ok(())
}

fn redundancies(case: &mut Case) -> Result<()> {
    let loads_left = |passes: &str, text: &str| {
        anyhow::Ok(case.llvm.run(&format!("opt -S -passes={passes}"), text)?.out.matches(" = load ").count())
    };
    let (Ok(before), Ok(theirs)) =
        (loads_left("dce", case.text()), loads_left("gvn<no-load-pre>,dce", case.text()))
    else {
        return Ok(());
    };
    let emitted = case.emitted("gvn", Mode::Precise)?;
    let ours = loads_left("dce", &emitted).ok().filter(|_| !emitted.is_empty()).unwrap_or(before);
    case.add(
        "loads removed, beside `gvn<no-load-pre>`",
        before.saturating_sub(ours),
        before.saturating_sub(theirs),
    );
    Ok(())
}

/// Values go by their names, so each must have one. What is left unused counts as removed.
fn rivals(case: &mut Case) -> Result<()> {
    let Ok(named) = case.llvm.run("opt -S -passes=instnamer", case.text()).map(|printed| printed.out) else {
        return Ok(());
    };
    let left_by = |passes: &str, text: &str| {
        let swept = case.llvm.run(&format!("opt -S -passes={passes}"), text).ok()?.out;
        let values = bodies(&swept).into_iter().flat_map(|(name, lines)| {
            lines.into_iter().filter_map(move |line| Some((name, line.split_once(" = ")?)))
        });
        let kept = values.filter(|(_, (_, operation))| !operation.starts_with("phi "));
        Some(HashSet::<String>::from_iter(kept.map(|(name, (value, _))| format!("@{name} {}", value.trim()))))
    };
    let emitted =
        Document::read(named.clone()).emit(&Options::new("gvn")?.set("load-pre", "on")?).unwrap_or_default();
    let [Some(before), ours, Some(gvn), Some(newgvn)] = [
        left_by("dce", &named),
        left_by("dce", &emitted),
        left_by("gvn,dce", &named),
        left_by("newgvn,dce", &named),
    ] else {
        return Ok(());
    };
    let ours = ours.filter(|_| !emitted.is_empty()).unwrap_or_else(|| before.clone());
    case.add(
        "values removed with load PRE, beside `gvn`",
        before.difference(&ours).count(),
        before.difference(&gvn).count(),
    );
    for (title, theirs) in
        [("removals of `gvn` that are ours too", gvn), ("removals of `newgvn` that are ours too", newgvn)]
    {
        before
            .difference(&theirs)
            .for_each(|value| case.tally(Agreement, title, !ours.contains(value), || value.clone()));
    }
    Ok(())
}

fn rewrites(case: &mut Case) -> Result<()> {
    let run = |case: &Case, text: &str| case.llvm.run("lli -O0", text).ok().map(|printed| printed.out);
    let is_program = case.document.function_names().any(|name| name == "main");
    let behaviour = is_program.then(|| run(case, case.text())).flatten();
    for command in ["rename", "predicates", "gvn", "gvn --load-pre=on", "promote"] {
        let options = match command.split_once(' ') {
            Some((command, _)) => Options::new(command)?.set("load-pre", "on")?,
            None => Options::new(command)?,
        };
        let emitted = case.document.emit(&options).unwrap_or_default();
        let is_valid = !emitted.is_empty() && case.llvm.run("opt -disable-output", &emitted).is_ok();
        case.tally(Correctness, "rewritten modules that LLVM verifies", is_valid, || command.into());
        if behaviour.is_some() {
            let is_same = run(case, &emitted) == behaviour;
            case.tally(Correctness, "rewritten programs that print the same", is_same, || command.into());
        }
    }
    Ok(())
}
