//! Measures IR Lens beside an installed LLVM 22. `cargo xtask` builds and runs this.

mod conformance;
mod growth;
mod inputs;
mod llvm;
mod speed;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::llvm::Llvm;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Time each command beside LLVM, and on functions that grow
    Bench {
        /// Files or folders of .ll, .mir or .c; the largest IR and generic MIR are timed
        paths: Vec<PathBuf>,
        /// Measure only this
        #[arg(long)]
        only: Option<Benchmark>,
    },
    /// Compare each analysis's answers with LLVM's
    Conformance {
        /// Files or folders of .ll, .mir or .c
        #[arg(default_value = inputs::OWN_PROGRAMS)]
        paths: Vec<PathBuf>,
        /// How many differences to list under each figure
        #[arg(long, default_value_t = 3)]
        misses: usize,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    Speed,
    Growth,
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    match Task::parse() {
        Task::Conformance { paths, misses } => {
            let llvm = Llvm::find()?;
            conformance::compare(&llvm, &inputs::gather(&llvm, &paths, scratch.path())?, misses)
        }
        Task::Bench { paths, only } => {
            let irlens = std::env::current_exe()?.with_file_name("irlens");
            if only != Some(Benchmark::Growth) {
                let llvm = Llvm::find()?;
                let files = match paths[..] {
                    [] => inputs::large(&llvm, scratch.path())?,
                    _ => inputs::gather(&llvm, &paths, scratch.path())?,
                };
                speed::report(&irlens, &llvm, &files)?;
            }
            if only != Some(Benchmark::Speed) {
                growth::report(&irlens, scratch.path())?;
            }
            Ok(())
        }
    }
}
