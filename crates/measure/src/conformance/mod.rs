//! Puts the same questions to IR Lens and to LLVM's own programs, and counts the answers that agree.
//!
//! Each file is first printed anew by LLVM, so that both sides number its values alike.

mod ir;
mod known_bits;
mod lit;
mod memory;
mod mir;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use irlens_core::{Document, Mode, Options};
use rayon::prelude::*;
use serde_json::Value;

use crate::inputs::is_mir;
use crate::llvm::Llvm;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// Any miss is a fault, and fails the run.
    Correctness,
    Agreement,
}

#[derive(Default)]
struct Figure {
    ours: usize,
    of: usize,
    misses: Vec<String>,
}

/// One file under comparison.
struct Case<'a> {
    llvm: &'a Llvm,
    /// The program that prints ValueTracking's answers.
    asker: &'a Path,
    name: String,
    document: Document,
    figures: BTreeMap<(Kind, &'static str), Figure>,
}

impl Case<'_> {
    fn text(&self) -> &str {
        self.document.text()
    }

    /// Our JSON for each function that the analysis accepts, by name.
    fn facts(&self, command: &str, mode: Mode) -> Result<HashMap<String, Value>> {
        let options = Options::new(command)?.mode(mode);
        let functions = self.document.functions();
        Ok(functions
            .filter_map(|function| {
                Some((function.name().to_owned(), function.analyse(&options).ok()?.json()))
            })
            .collect())
    }

    /// Empty if the analysis refuses, which then counts as a miss.
    fn emitted(&self, command: &str, mode: Mode) -> Result<String> {
        Ok(self.document.emit(&Options::new(command)?.mode(mode)).unwrap_or_default())
    }

    fn tally(&mut self, kind: Kind, title: &'static str, holds: bool, place: impl FnOnce() -> String) {
        let figure = self.figures.entry((kind, title)).or_default();
        figure.ours += usize::from(holds);
        figure.of += 1;
        figure.misses.extend((!holds).then(|| format!("{} {}", self.name, place())));
    }

    fn add(&mut self, title: &'static str, ours: usize, theirs: usize) {
        let figure = self.figures.entry((Kind::Agreement, title)).or_default();
        figure.ours += ours;
        figure.of += theirs;
    }
}

/// The members of a list in a function's JSON.
fn members<'a>(facts: &'a HashMap<String, Value>, function: &str, list: &str) -> &'a [Value] {
    facts.get(function).and_then(|json| json[list].as_array()).map_or(&[], Vec::as_slice)
}

/// A function's name as our JSON has it.
fn bare(name: &str) -> &str {
    name.trim().trim_start_matches('@').trim_matches(['"', '\''])
}

/// Replaces each match by the number of distinct matches before its first appearance, so that two
/// texts come out equal if they differ only in those names.
fn anonymous(text: &str, name: &regex_lite::Regex) -> String {
    let mut numbers = HashMap::new();
    let number = |found: &regex_lite::Captures| {
        let next = numbers.len();
        format!("%{}", numbers.entry(found[0].to_owned()).or_insert(next))
    };
    name.replace_all(text, number).into_owned()
}

pub fn compare(llvm: &Llvm, files: &[PathBuf], misses_shown: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let asker = known_bits::build_asker(llvm, scratch.path())?;
    let compare_file = |file: &PathBuf| {
        let reprint = if is_mir(file) { mir::REPRINT } else { "opt -S" };
        let Ok(reprinted) = llvm.run(reprint, &String::from_utf8_lossy(&fs::read(file)?)) else {
            return Ok(None);
        };
        let name = file.file_name().unwrap_or_default().display().to_string();
        let mut case = Case {
            llvm,
            asker: &asker,
            name,
            document: Document::read(reprinted.out),
            figures: BTreeMap::new(),
        };
        if is_mir(file) { mir::compare(&mut case) } else { ir::compare(&mut case) }?;
        lit::compare(&mut case, is_mir(file))?;
        Ok(Some(case.figures))
    };
    let compared: Vec<_> =
        files.par_iter().map(compare_file).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    ensure!(!compared.is_empty(), "LLVM accepts none of these files");
    println!(
        "Files compared: {}. Left out because LLVM rejects them: {}.\n",
        compared.len(),
        files.len() - compared.len()
    );
    let mut totals = BTreeMap::<_, Figure>::new();
    for (key, figure) in compared.into_iter().flatten() {
        let total = totals.entry(key).or_default();
        (total.ours, total.of) = (total.ours + figure.ours, total.of + figure.of);
        total.misses.extend(figure.misses);
    }
    println!("| figure | IR Lens | of | share |\n|---|--:|--:|--:|");
    for ((_, title), Figure { ours, of, .. }) in totals.iter().filter(|(_, figure)| figure.of > 0) {
        println!("| {title} | {ours} | {of} | {:.1}% |", 100.0 * *ours as f64 / *of as f64);
    }
    for ((_, title), figure) in
        totals.iter().filter(|(_, figure)| !figure.misses.is_empty() && misses_shown > 0)
    {
        println!("\nNot among {title}:");
        figure.misses.iter().take(misses_shown).for_each(|miss| println!("  {miss}"));
    }
    let faults: usize = totals
        .iter()
        .filter(|((kind, _), _)| *kind == Kind::Correctness)
        .map(|(_, figure)| figure.misses.len())
        .sum();
    ensure!(faults == 0, "wrong answers: {faults}");
    Ok(())
}
