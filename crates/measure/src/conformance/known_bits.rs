//! Known bits, beside ValueTracking on IR and GISelValueTracking on MIR.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use irlens_core::Mode;
use regex_lite::Regex;

use super::Kind::Agreement;
use super::{Case, bare, members};
use crate::llvm::Llvm;

/// A function's name, and one of its values' name, bits and sign bits.
type Row<'a> = [&'a str; 4];

/// Builds the program that asks ValueTracking.
pub(super) fn build_asker(llvm: &Llvm, scratch: &Path) -> Result<PathBuf> {
    let (asker, flags) =
        (scratch.join("value-tracking"), llvm.run("llvm-config --cxxflags --ldflags --libs", "")?.out);
    llvm.run(&format!("clang++ -x c++ - -o {} {flags}", asker.display()), include_str!("value_tracking.cpp"))
        .context("LLVM's headers are needed (on Debian, `apt-get install llvm-22-dev`)")?;
    Ok(asker)
}

pub(super) fn compare_ir(case: &mut Case) -> Result<()> {
    let Ok(printed) = case.llvm.run(&case.asker.display().to_string(), case.text()) else { return Ok(()) };
    let rows = printed.out.lines().filter_map(|line| Vec::from_iter(line.split('\t')).try_into().ok());
    let titles = [
        "values with ValueTracking's bits",
        "values with ValueTracking's sign bits",
        "bits of variables known in precise mode, beside ValueTracking",
    ];
    compare(case, rows, titles)
}

pub(super) fn compare_mir(case: &mut Case) -> Result<()> {
    let print = "llc -x mir -passes=print<gisel-value-tracking> -filetype=null";
    let Some(printed) = case.text().contains(" G_").then(|| case.llvm.run(print, case.text()).ok()).flatten()
    else {
        return Ok(());
    };
    let row = Regex::new(r"(?m)^ +(%[\w.]+):\S+ KnownBits:([01?]+) SignBits:(\d+)")?;
    let rows = printed.log.split("name: @").skip(1).flat_map(|part| {
        let name = bare(part.lines().next().unwrap_or_default());
        row.captures_iter(part).map(move |found| {
            let (_, [value, bits, sign_bits]) = found.extract();
            [name, value, bits, sign_bits]
        })
    });
    let titles = [
        "registers with GISelValueTracking's bits",
        "registers with GISelValueTracking's sign bits",
        "bits of variables known in precise mode, beside GISelValueTracking",
    ];
    compare(case, rows, titles)
}

fn compare<'a>(
    case: &mut Case,
    rows: impl Iterator<Item = Row<'a>>,
    titles: [&'static str; 3],
) -> Result<()> {
    let answers = [case.facts("known-bits", Mode::Llvm)?, case.facts("known-bits", Mode::Precise)?];
    let [imitated, precise] = answers.each_ref().map(|facts| {
        let values = facts.keys().flat_map(|name| {
            members(facts, name, "values")
                .iter()
                .map(move |value| ((name.as_str(), value["name"].as_str()), value))
        });
        values.collect::<HashMap<_, _>>()
    });
    let known = |bits: &str| bits.bytes().filter(|&bit| bit != b'?').count();
    for [function, value, bits, sign_bits] in rows {
        let key = (function, Some(value));
        let [own, best] = [&imitated, &precise]
            .map(|values| values.get(&key).and_then(|value| value["bits"].as_str()).unwrap_or(""));
        let own_sign_bits = imitated.get(&key).and_then(|value| value["sign_bits"].as_u64()).unwrap_or(1);
        let place = || format!("@{function} {value}");
        if known(bits) + known(own) > 0 {
            case.tally(Agreement, titles[0], own == bits, place);
        }
        if sign_bits.parse::<u64>()?.max(own_sign_bits) > 1 {
            case.tally(Agreement, titles[1], own_sign_bits.to_string() == sign_bits, place);
        }
        if bits.contains('?') {
            case.add(titles[2], known(best), known(bits));
        }
    }
    Ok(())
}
