//! How each command's time grows when one function gets ten times as long.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use irlens_stress::shapes::SHAPES;

use crate::speed::cost;

const SIZES: [usize; 2] = [10_000, 100_000];
const RUNS: usize = 3;
const COMMANDS: [&str; 8] = [
    "check",
    "rename --emit",
    "loops --format=json",
    "known-bits --format=json",
    "known-bits --format=json --mode=llvm",
    "predicates --emit",
    "gvn --emit",
    "promote --emit",
];

pub fn report(irlens: &Path, scratch: &Path) -> Result<()> {
    println!("\nTime for {} instructions over time for {}, and the former in ms:\n", SIZES[1], SIZES[0]);
    let headings = COMMANDS.map(|command| command.replace(" --emit", "").replace(" --format=json", ""));
    println!("| shape | {} |\n|---|{}", headings.join(" | "), "--:|".repeat(COMMANDS.len()));
    for &(name, shape) in SHAPES {
        let files = SIZES.map(|size| scratch.join(format!("shape{size}")));
        SIZES.iter().zip(&files).try_for_each(|(&size, file)| fs::write(file, shape(size)))?;
        print!("| {name} |");
        for command in COMMANDS {
            let best = |file: &Path| {
                let mut runs =
                    (0..RUNS).map(|_| cost(Command::new(irlens).args(command.split(' ')).arg(file)));
                runs.try_fold(f64::INFINITY, |best, run| anyhow::Ok(best.min(run?.seconds)))
            };
            let (small, large) = (best(&files[0])?, best(&files[1])?);
            print!(" {:.0} ({:.0}) |", large / small, large * 1e3);
        }
        println!();
    }
    Ok(())
}
