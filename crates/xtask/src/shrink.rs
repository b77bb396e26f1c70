//! Makes the published page quick to download, in the folder where Trunk has built it.
//!
//! The worker holds both readers and every analysis, and is too large to wait for. So a first visit
//! is rehearsed in Node, and every function that did not run moves to `worker_rest.wasm`, which
//! web/boot/worker-loader.ts loads at the first call to any of them. The rehearsal decides only
//! when code arrives, never what it does.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::shell::{Run, Shell};
use crate::tools::BINARYEN;

const FEATURES: &str = "--enable-bulk-memory --enable-nontrapping-float-to-int";

/// Inlining would tie code that a first visit needs to code that it does not. Functions of like
/// names have like code, which gzip finds only if they are close.
const FOR_DOWNLOAD: &str =
    "--one-caller-inline-max-function-size 0 --reorder-functions-by-name --strip-debug --strip-producers";

pub fn shrink(shell: &Shell, assets: &Path) -> Result<()> {
    for (module, level) in [("app", "-Oz"), ("lesson_reader", "-Oz"), ("worker", "-Os")] {
        let (code, script) = (assets.join(format!("{module}_bg.wasm")), assets.join(format!("{module}.js")));
        let words = format!("wasm-opt {FEATURES} {level} {FOR_DOWNLOAD}");
        shell.command(&words)?.arg(&code).arg("--output").arg(&code).run()?;
        esbuild(shell, &script, &script)?;
    }
    // Binaryen's npm package lacks this one program.
    let version = BINARYEN.version;
    if !shell.read("wasm-split --version").is_ok_and(|found| found.contains(version)) {
        eprintln!("The first load is not cut down: that needs Binaryen {version}'s wasm-split on the PATH.");
        return Ok(());
    }
    split_worker(shell, assets)
}

fn split_worker(shell: &Shell, assets: &Path) -> Result<()> {
    let (worker, scratch) = (assets.join("worker_bg.wasm"), assets.join("rehearsal"));
    let [script, instrumented, profile] =
        ["rehearse.mjs", "worker.wasm", "profile"].map(|file| scratch.join(file));
    esbuild(shell, Path::new("web/rehearsal/rehearse.ts"), &script)?;
    let wasm_split = || shell.command(&format!("wasm-split {FEATURES}"));
    wasm_split()?.arg("--instrument").arg(&worker).arg("--output").arg(&instrumented).run()?;
    shell.command("node")?.args([&script, &assets.join("worker.js"), &instrumented, &profile]).run()?;
    wasm_split()?
        .args([&worker, Path::new("--profile"), &profile])
        .args([Path::new("--primary-output"), &worker])
        .args([Path::new("--secondary-output"), &assets.join("worker_rest.wasm")])
        .run()?;
    Ok(fs::remove_dir_all(scratch)?)
}

fn esbuild(shell: &Shell, source: &Path, minified: &Path) -> Result<()> {
    let mut command = shell.command("esbuild --minify --allow-overwrite --log-level=warning")?;
    command.arg(source).arg(format!("--outfile={}", minified.display())).run()
}
