//! A quick, seeded stand-in for the fuzzers, and cases at the edges or that once failed.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use irlens_stress::{Effort, analyse, lesson, link, mutant, paste, read};

const MUTANTS: u64 = 12;

/// The name and the text of each file in one of this crate's folders.
fn files(folder: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let files: Vec<_> =
        paths.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect();
    assert!(!files.is_empty());
    files
}

fn check_mutants(folder: &str, check: fn(&str)) {
    for (name, text) in files(folder) {
        for seed in 0..MUTANTS {
            let case = if seed == 0 { text.clone() } else { mutant(&text, seed) };
            assert!(catch_unwind(|| check(&case)).is_ok(), "mutant {seed} of {name}:\n{case}");
        }
    }
}

fn check_code(text: &str) {
    paste(text);
    analyse(text, Effort::Thorough);
}

#[test]
fn seeds_are_good_code() {
    for (name, text) in ["seeds/ll", "seeds/mir", "seeds/paste"].into_iter().flat_map(files) {
        let document = read(&text);
        let errors: Vec<_> = document.functions().flat_map(|function| function.diagnostics()).collect();
        assert!(document.functions().next().is_some() && errors.is_empty(), "{name}: {errors:?}");
    }
}

#[test]
fn damaged_ir() {
    check_mutants("seeds/ll", check_code);
}

#[test]
fn damaged_mir() {
    check_mutants("seeds/mir", check_code);
}

#[test]
fn damaged_pastes() {
    check_mutants("seeds/paste", check_code);
}

#[test]
fn damaged_links_and_lessons() {
    check_mutants("seeds/link", |text| {
        link(text);
        lesson(text);
    });
}

#[test]
fn extreme_cases() {
    for (name, text) in files("cases") {
        assert!(catch_unwind(|| check_code(&text)).is_ok(), "{name}");
    }
}
