//! Runs the lit tests that the page exports, with lit itself.

use std::fs;

use anyhow::{Result, ensure};
use irlens_core::Document;
use irlens_ide::Workbench;
use irlens_ide::page::{Export, FunctionName, Reply, Request, Side, View, tabs};

use super::{Case, Kind};

/// Each test starts LLVM, so a text's functions are sampled.
const FUNCTIONS: usize = 12;

const CONFIGURATION: &str = "import lit.formats\nconfig.name = 'exports'\n\
    config.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.ll', '.mir']\n";

/// Tries the text as it is, and in the other forms in which LLVM prints it.
pub(super) fn compare(case: &mut Case, is_mir: bool) -> Result<()> {
    // Debian has them in a package of their own, llvm-22-tools.
    if ["FileCheck", "lit"].iter().any(|tool| case.llvm.run(&format!("{tool} --version"), "").is_err()) {
        return Ok(());
    }
    let (llvm, text) = (case.llvm, case.text().to_owned());
    let printed = |command: &str| llvm.run(command, &text).ok();
    let forms = if is_mir {
        let resumed = |flags: &str| printed(&format!("llc -x mir -start-after=finalize-isel {flags}"));
        vec![
            ("with debug information", printed("llc -x mir -run-pass=mir-debugify -o -").map(|it| it.out)),
            ("out of SSA", resumed("-stop-after=greedy -o -").map(|it| it.out)),
            ("allocated", resumed("-stop-after=virtregrewriter -o -").map(|it| it.out)),
            ("as a dump", resumed("-print-after=machine-cse,greedy -filetype=null").map(|it| it.log)),
        ]
    } else {
        let dump = "opt -passes=instcombine,loop-rotate,globalopt -print-after-all -disable-output";
        vec![
            ("with debug information", printed("opt -S -passes=debugify").map(|it| it.out)),
            ("as a dump", printed(dump).map(|it| it.log)),
        ]
    };
    run_all(case, "as it is", &text)?;
    forms
        .into_iter()
        .filter_map(|(form, text)| Some((form, text?)))
        .try_for_each(|(form, text)| run_all(case, form, &text))
}

fn run_all(case: &mut Case, form: &str, text: &str) -> Result<()> {
    let (tests, folder) = (exported(text), tempfile::tempdir()?);
    if tests.is_empty() {
        return Ok(());
    }
    let file =
        |number: usize, test: &str| format!("{number}.{}", if test.starts_with('#') { "mir" } else { "ll" });
    fs::write(folder.path().join("lit.cfg"), CONFIGURATION)?;
    for (number, (_, test)) in tests.iter().enumerate() {
        fs::write(folder.path().join(file(number, test)), test)?;
    }
    let mut lit = case.llvm.command("lit --workers=1 --show-pass --path");
    let output = lit.arg(case.llvm.programs()).arg(folder.path()).output()?;
    let report = String::from_utf8_lossy(&output.stdout);
    ensure!(report.contains("Testing Time"), "lit did not run: {}", String::from_utf8_lossy(&output.stderr));
    for (number, (title, test)) in tests.iter().enumerate() {
        let passes = report.contains(&format!("PASS: exports :: {} ", file(number, test)));
        case.tally(Kind::Correctness, "exported lit tests that pass", passes, || format!("{form}, {title}"));
    }
    Ok(())
}

/// Each test that the page offers, with what it is for.
fn exported(text: &str) -> Vec<(String, String)> {
    let mut workbench = Workbench::default();
    workbench.answer(Request::whole_text(Side::Source, text.into()), &|_| ());
    let document = Document::read(text);
    let names: Vec<&str> = document.function_names().collect();
    let mut tests = Vec::new();
    for (index, &name) in names.iter().enumerate().step_by(names.len().div_ceil(FUNCTIONS).max(1)) {
        let copy = names[..index].iter().filter(|&&earlier| earlier == name).count() as u32;
        for (tab, _) in tabs().filter(|(_, about)| !about.is_on_pairs()) {
            let (tab, title) = (tab.key.to_owned(), tab.title);
            let view =
                View { tab, function: Some(FunctionName { name: name.into(), copy }), ..View::default() };
            let request = Request::Export(view.into(), Export::LitTest, Vec::new());
            if let Some(Reply::Text(Ok(test))) = workbench.answer(request, &|_| ()) {
                tests.push((format!("@{name} (copy {copy}), {title}"), test));
            }
        }
    }
    tests
}
