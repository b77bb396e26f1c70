//! The readers and paste clean-up.

use irlens_core::{Diagnostic, Document, Options, Severity};

/// Reads every part of a text. The text must be kept, and each diagnostic must point into it.
pub fn read(text: &str) -> Document {
    let document = Document::read(text);
    assert!(document.text() == text, "the text was changed");
    let assumptions = document.functions().flat_map(|function| function.assumptions());
    for diagnostic in diagnostics(&document).into_iter().chain(assumptions) {
        assert!(text.get(diagnostic.bytes.clone()).is_some(), "outside the text: {diagnostic:?}");
        assert!(!diagnostic.message.is_empty() && diagnostic.line > 0, "not a message: {diagnostic:?}");
    }
    document
}

fn diagnostics(document: &Document) -> Vec<Diagnostic> {
    let mut found = document.diagnostics();
    found.extend(document.functions().flat_map(|function| function.diagnostics()));
    found
}

pub(crate) fn first_error(document: &Document) -> Option<Diagnostic> {
    diagnostics(document).into_iter().find(|diagnostic| diagnostic.severity == Severity::Error)
}

/// Reads a text in each form in which people paste one. If it is good, other line ends and a byte
/// order mark must not change what it holds.
pub fn paste(text: &str) {
    let prefixed = |prefix: &str| text.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>();
    let forms = [
        format!("Look:\n\n```llvm\n{text}\n```\nWhy?\n"),
        format!("Someone wrote:\n{}", prefixed("> ")),
        format!("--- a/f\n+++ b/f\n@@ -0,0 +1,9 @@\n{}", prefixed("+")),
        format!("; *** IR Dump After A on f ***\n{text}\n; *** IR Dump After B on f ***\n{text}"),
        text.replace("  ", "\u{a0} "),
    ];
    forms.iter().for_each(|form| drop(read(form)));
    let clean = read(text);
    if text.is_ascii() && !text.contains('\r') && first_error(&clean).is_none() {
        let saved = read(&format!("\u{feff}{}", text.replace('\n', "\r\n")));
        assert_eq!(sizes(&saved), sizes(&clean), "line ends changed the functions");
    }
}

/// The blocks and instructions of each function that has no errors.
fn sizes(document: &Document) -> Vec<Option<String>> {
    let options = Options::new("check").expect("`check` is an analysis");
    let size = |function: irlens_core::Function| {
        let facts = function.analyse(&options).ok()?.json();
        Some(format!("{} blocks, {} instructions", facts["blocks"], facts["instructions"]))
    };
    document.functions().map(size).collect()
}
