//! Measures how many lines a diff shows beyond the edit that was made. See docs/diff.md for the method.
//!
//! `cargo run --release --example diff_noise -- [SWITCH=VALUE]… [FILE]…`

mod edits;

use std::error::Error;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use irlens_core::{Diff, Document, Mode, Options};
use irlens_ir::{Function, Module};

/// Each kind of edit is tried on this many functions of each file, or on each of fewer several times.
const TRIALS_PER_FILE: usize = 200;
/// A smaller function has no room for noise.
const FEWEST_INSTRUCTIONS: usize = 20;

const COLUMNS: [&str; 4] = ["raw text", "LLVM mode", "precise names alone", "precise mode"];

fn main() -> Result<(), Box<dyn Error>> {
    let (switches, files): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|argument| argument.contains('='));
    let mut switches = switches.iter().filter_map(|switch| switch.split_once('='));
    let precise =
        switches.try_fold(Options::new("rename")?, |options, (name, value)| options.set(name, value))?;
    let modes = [Options::new("rename")?.mode(Mode::Llvm), precise];
    let files =
        if files.is_empty() { own_programs()? } else { files.into_iter().map(PathBuf::from).collect() };

    let mut rng = Rng::with_seed(1);
    let mut noise = vec![Vec::new(); edits::EDITS.len() + 1];
    for file in &files {
        let text = std::fs::read_to_string(file).map_err(|error| format!("{}: {error}", file.display()))?;
        for before in sample(&Module::read(text), &mut rng) {
            let function = edits::parse(&before);
            for ((_, edit), noise) in edits::EDITS.iter().zip(&mut noise) {
                if let Some(edited) = edit(&function, &mut rng) {
                    let size = Diff::of_texts(&code_lines(&before), &code_lines(&edited), 0).raw.total();
                    let after = edits::renumbered(&edits::parse(&edited), None);
                    noise.push(
                        changed_lines(&before, &after, &modes)?.map(|lines| lines.saturating_sub(size)),
                    );
                }
            }
            noise[edits::EDITS.len()].push(changed_lines(
                &before,
                &edits::renumbered(&function, Some(&mut rng)),
                &modes,
            )?);
        }
    }
    print_table(&noise);
    Ok(())
}

fn own_programs() -> std::io::Result<Vec<PathBuf>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/programs/compiled");
    let mut files = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "ll" || extension == "mir"));
    files.sort();
    Ok(files)
}

/// The texts of random functions, numbered in order.
fn sample(module: &Module, rng: &mut Rng) -> Vec<String> {
    let functions = (0..module.entries().len()).map(|index| module.function(index));
    let mut functions: Vec<_> = functions
        .filter(|it| !it.has_errors() && it.is_ssa && it.insts.len() >= FEWEST_INSTRUCTIONS)
        .collect();
    rng.shuffle(&mut functions);
    let chosen = functions.iter().cycle().take(TRIALS_PER_FILE.min(functions.len() * 10));
    chosen.map(|function| edits::renumbered(&edits::parse(&without_register_list(function)), None)).collect()
}

/// llc repeats each class at its definition. Counting `registers:` too would only flatter the names.
fn without_register_list(function: &Function) -> String {
    let mut in_list = false;
    let is_kept = |line: &&str| {
        in_list = line.starts_with("registers:") || in_list && line.starts_with(' ');
        !in_list
    };
    function.text.split_inclusive('\n').filter(is_kept).collect()
}

fn code_lines(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.trim().is_empty()).collect()
}

/// One count for each of [`COLUMNS`].
fn changed_lines(
    before: &str,
    after: &str,
    [llvm, precise]: &[Options; 2],
) -> Result<[u32; 4], irlens_core::Error> {
    let (before, after) = (Document::read(before), Document::read(after));
    let named = |options| Diff::between(&before, &after).named_by(options);
    let diffs = [named(llvm)?.raw(), named(llvm)?, named(precise)?.unmatched(), named(precise)?];
    Ok(diffs.map(|diff| diff.pairs().iter().map(|pair| diff.compare(pair).renamed.total()).sum()))
}

fn print_table(noise: &[Vec<[u32; 4]>]) {
    println!("Diff lines beyond the edit, as median / mean.\n");
    println!("| edit | trials | {} |\n|---|---|{}", COLUMNS.join(" | "), "---|".repeat(COLUMNS.len()));
    for (name, trials) in edits::EDITS.iter().map(|(name, _)| *name).chain(["renumber everything"]).zip(noise)
    {
        let cell = |column: usize| {
            let mut lines: Vec<u32> = trials.iter().map(|trial| trial[column]).collect();
            lines.sort_unstable();
            let mean = f64::from(lines.iter().sum::<u32>()) / lines.len() as f64;
            lines.get(lines.len() / 2).map_or("none".into(), |median| format!("{median} / {mean:.2}"))
        };
        println!(
            "| {name} | {} | {} |",
            trials.len(),
            (0..COLUMNS.len()).map(cell).collect::<Vec<_>>().join(" | ")
        );
    }
}
