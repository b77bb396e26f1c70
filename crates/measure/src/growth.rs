//! How each command's time grows when one function gets ten times as long.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use irlens_stress::shapes::SHAPES;

use crate::speed::cost;

const SIZES: [usize; 2] = [10_000, 100_000];
const RUNS: usize = 3;
const COMMANDS: [&str; 11] = [
    "check",
    "rename --emit",
    "loops --format=json",
    "known-bits --format=json",
    "known-bits --format=json --mode=llvm",
    "predicates --emit",
    "branches --format=json",
    "gvn --emit",
    "findings",
    "promote --emit",
    "diff",
];

pub fn report(irlens: &Path, scratch: &Path) -> Result<()> {
    println!("\nTime for {} instructions over time for {}, and the former in ms:\n", SIZES[1], SIZES[0]);
    let headings = COMMANDS.map(|command| command.replace(" --emit", "").replace(" --format=json", ""));
    println!("| shape | {} |\n|---|{}", headings.join(" | "), "--:|".repeat(COMMANDS.len()));
    for &(name, shape) in SHAPES {
        let [small, large] =
            SIZES.map(|size| write_versions(&shape(size), &scratch.join(format!("shape{size}"))));
        let (small, large) = (small?, large?);
        print!("| {name} |");
        for command in COMMANDS {
            let best = |[plain, edited @ ..]: &[PathBuf; 3]| {
                let files = if command == "diff" { edited } else { std::slice::from_ref(plain) };
                let mut runs =
                    (0..RUNS).map(|_| cost(Command::new(irlens).args(command.split(' ')).args(files)));
                runs.try_fold(f64::INFINITY, |best, run| anyhow::Ok(best.min(run?.seconds)))
            };
            let (small, large) = (best(&small)?, best(&large)?);
            print!(" {:.0} ({:.0}) |", large / small, large * 1e3);
        }
        println!();
    }
    Ok(())
}

/// The text as it is, and two edited versions for `diff` to compare.
fn write_versions(text: &str, stem: &Path) -> Result<[PathBuf; 3]> {
    let files = ["plain", "before", "after"].map(|version| stem.with_extension(version));
    for (file, text) in files.iter().zip([text, &edited(text, 1), &edited(text, 2)]) {
        fs::write(file, text)?;
    }
    Ok(files)
}

/// Adds an instruction above a quarter of the others. There are only two kinds, so that two such
/// versions differ all over in lines that both have, which is the hardest case for a diff.
fn edited(text: &str, seed: u8) -> String {
    let kinds = match text.starts_with("define") {
        true => [" = freeze i8 0", " = freeze i16 0"],
        false => [":_(s8) = G_IMPLICIT_DEF", ":_(s16) = G_IMPLICIT_DEF"],
    };
    let mut edited = String::new();
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let mut hasher = DefaultHasher::new();
        (seed, number).hash(&mut hasher);
        let code = line.trim_start();
        let has_room =
            code.starts_with("br ") || (code.contains(" = ") && !code.to_lowercase().contains("phi "));
        if let Some(kind) = kinds.get(hasher.finish() as usize % 8).filter(|_| has_room) {
            edited += &format!("{}%added{number}{kind}\n", &line[..line.len() - code.len()]);
        }
        edited += line;
    }
    edited
}
