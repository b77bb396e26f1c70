//! Whole-process time and peak memory, beside LLVM doing the same job.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

use crate::inputs::is_mir;
use crate::llvm::Llvm;

const RUNS: usize = 7;

/// Ours, and LLVM's. A job is on MIR if it uses llc.
const JOBS: [(&str, &str); 9] = [
    ("check", "opt -disable-output"),
    ("rename --emit", "llc -run-pass=mir-namer -o -"),
    ("known-bits --format=json", "llc -passes=print<gisel-value-tracking> -filetype=null"),
    (
        "loops --format=json",
        "opt -disable-output -passes=print<scalar-evolution> -scalar-evolution-classify-expressions=false",
    ),
    ("predicates --emit", "opt -disable-output -passes=print-predicateinfo"),
    ("memory-ssa", "opt -disable-output -passes=print<memoryssa>"),
    ("gvn --emit", "opt -S -passes=gvn<no-load-pre>"),
    ("promote --emit", "opt -S -passes=mem2reg"),
    ("findings", "opt -disable-output -O2"),
];

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

/// Runs a command with its output thrown away.
pub fn cost(command: &mut Command) -> Result<Cost> {
    // `diff` exits with 1 when it finds differences.
    let is_diff = command.get_args().next().is_some_and(|first| first == "diff");
    let start = Instant::now();
    let used = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    ensure!(used.status.success() || (is_diff && used.status.code() == Some(1)), "{command:?} failed");
    Ok(Cost { seconds: start.elapsed().as_secs_f64(), megabytes: used.rusage.maxrss as f64 / 1e6 })
}

fn median(mut costs: Vec<Cost>) -> Cost {
    costs.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
    costs[costs.len() / 2]
}

pub fn report(irlens: &Path, llvm: &Llvm, files: &[PathBuf]) -> Result<()> {
    let size = |file: &&PathBuf| fs::metadata(file).map_or(0, |metadata| metadata.len());
    let is_generic =
        |file: &&PathBuf| is_mir(file) && fs::read_to_string(file).is_ok_and(|text| text.contains(" G_"));
    let ir = files.iter().filter(|file| !is_mir(file)).max_by_key(size);
    let mir = files.iter().filter(is_generic).max_by_key(size);
    for file in ir.iter().chain(&mir) {
        println!("{}: {:.1} MB", file.file_name().unwrap_or_default().display(), size(file) as f64 / 1e6);
    }
    println!(
        "\n| command | IR Lens | LLVM | times faster | IR Lens, peak | LLVM, peak |\n|---|--:|--:|--:|--:|--:|"
    );
    for (ours, theirs) in JOBS {
        let Some(file) = (if theirs.starts_with("llc") { mir } else { ir }) else { continue };
        // The two take turns, so that a slow moment of the machine slows both.
        let pair = |_| {
            Ok((
                cost(Command::new(irlens).args(ours.split(' ')).arg(file))?,
                cost(llvm.command(theirs).arg(file))?,
            ))
        };
        let (own, peer): (Vec<_>, Vec<_>) = (0..RUNS).map(pair).collect::<Result<_>>()?;
        let (own, peer) = (median(own), median(peer));
        println!(
            "| `{ours}` | {:.0} ms | {:.0} ms | {:.1} | {:.0} MB | {:.0} MB |",
            own.seconds * 1e3,
            peer.seconds * 1e3,
            peer.seconds / own.seconds,
            own.megabytes,
            peer.megabytes
        );
    }
    Ok(())
}
