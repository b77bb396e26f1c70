mod late;
mod lowering;
mod programs;
mod targets;

use std::fmt::Write;

use expect_test::Expect;

use crate::meaning::{Exit, Op};
use crate::target::Target;
use crate::{Document, Function};

/// Runs a test on a body of MIR for a target.
fn with_function<T>(target: &str, body: &str, test: impl FnOnce(&Function) -> T) -> T {
    let body = if body.contains("bb.0:") { body.to_owned() } else { format!("bb.0:\n{body}") };
    let document = Document::read(body).for_target(target).unwrap();
    let function = document.function(0).unwrap();
    assert!(!function.has_errors(), "{:#?}", function.diagnostics());
    test(&function)
}

/// Shows each result but those of the `COPY`s of incoming registers, each store, and each branch.
fn means(target: &str, body: &str, expected: Expect) {
    let shown = with_function(target, body, |function| {
        let cx = function.context();
        let (function, meaning) = (cx.function(), cx.meaning());
        let mut shown = String::new();
        for block in function.blocks.keys() {
            for term in meaning.terms_in(function, block) {
                let is_input = meaning[term].op == Op::Copy
                    && block == function.entry()
                    && matches!(meaning[meaning[term].args[0]].op, Op::Register(_));
                let expression = meaning.expression(function, term);
                match meaning.value_of(term) {
                    Some(value) if !is_input => {
                        writeln!(shown, "{} = {expression}", function.value_name(value)).unwrap()
                    }
                    None if meaning[term].op == Op::Store => writeln!(shown, "{expression}").unwrap(),
                    _ => {}
                }
            }
            if let Exit::Branch { condition, then, .. } = *meaning.exit(block) {
                writeln!(shown, "to {} if {}", function.block_name(then), meaning.name(function, condition))
                    .unwrap();
            }
        }
        shown
    });
    expected.assert_eq(&shown);
}

#[test]
fn every_row_is_well_formed() {
    for target in Target::FAMILIES.into_iter().chain([Target::Unknown]) {
        let broken: Vec<_> =
            target.table().rows().filter(|(_, row)| row.is_none()).map(|(name, _)| name).collect();
        assert!(broken.is_empty(), "{target:?}: {broken:?}");
    }
}

#[test]
fn every_register_that_a_row_names_is_declared() {
    for target in Target::FAMILIES {
        for (opcode, row) in target.table().rows() {
            for named in row.iter().flat_map(|row| &row.registers) {
                assert!(target.register(&named.name).is_some(), "{opcode} names ${}", named.name);
            }
        }
    }
}
