//! `cargo xtask bench` and `cargo xtask conformance`. They live in a crate of their own, so that the
//! other tasks need not build the analyses.

use anyhow::Result;

use crate::checks::Passed;
use crate::shell::{Run, Shell};

pub fn run(shell: &Shell, task: &str, passed: &Passed) -> Result<()> {
    shell.run("cargo build --release --locked --package irlens")?;
    shell
        .command(&format!("cargo run --quiet --release --locked --package irlens-measure -- {task}"))?
        .args(&passed.arguments)
        .run()
}
