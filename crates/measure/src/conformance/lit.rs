//! Runs the lit tests that the page exports.

use std::io::Write;

use anyhow::{Context, Result};
use irlens_core::view::page::{Edit, Export, FunctionName, Reply, Request, Side, View, tabs};
use irlens_core::workbench::Workbench;

use super::{Case, Kind};

/// Each test starts LLVM, so a file's functions are sampled.
const FUNCTIONS: usize = 12;

pub(super) fn compare(case: &mut Case) -> Result<()> {
    // Debian has it in a package of its own, llvm-22-tools.
    if case.llvm.run("FileCheck --version", "").is_err() {
        return Ok(());
    }
    let mut workbench = Workbench::default();
    let whole = Edit { start: Default::default(), end: Default::default(), text: case.text().into() };
    workbench.answer(Request::Edit(Side::Source, vec![whole]), &|_| ());
    let names: Vec<String> = case.document.function_names().map(Into::into).collect();
    for name in names.iter().step_by(names.len().div_ceil(FUNCTIONS).max(1)) {
        for (tab, title, _) in tabs() {
            let view =
                View { tab, function: Some(FunctionName { name: name.clone(), copy: 0 }), ..View::default() };
            let Some(Reply::Text(Ok(test))) =
                workbench.answer(Request::Export(view.into(), Export::LitTest), &|_| ())
            else {
                continue;
            };
            let outcome = run(case, &test);
            let cause = outcome.as_ref().err().map(ToString::to_string).unwrap_or_default();
            let place = || format!("@{name}, {title}: {cause}");
            case.tally(Kind::Agreement, "exported lit tests that pass", outcome.is_ok(), place);
        }
    }
    Ok(())
}

/// Does what lit does with the test's one `RUN` line.
fn run(case: &Case, test: &str) -> Result<()> {
    let (_, line) = test.lines().next().and_then(|line| line.split_once("RUN: ")).context("no RUN line")?;
    let suffix = if line.starts_with("llc") { ".mir" } else { ".ll" };
    let mut file = tempfile::Builder::new().suffix(suffix).tempfile()?;
    file.write_all(test.as_bytes())?;
    let line = line.replace('\'', "").replace("%s", &file.path().to_string_lossy());
    let (tool, checker) = line.split_once(" | ").context("no pipe in the RUN line")?;
    let printed = match tool.strip_suffix(" 2>&1") {
        Some(tool) => case.llvm.run(tool, "")?.log,
        None => case.llvm.run(tool, "")?.out,
    };
    case.llvm.run(checker, &printed).map(drop)
}
