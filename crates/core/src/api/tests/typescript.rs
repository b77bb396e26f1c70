//! The npm package's types are generated from the JSON's. `UPDATE_EXPECT=1` writes them anew.

use std::collections::BTreeMap;

use expect_test::expect_file;
use ts_rs::{Config, TS, TypeVisitor};

use crate::*;

/// What each command says of one function. Values and blocks are spelled as in the text, an instruction is
/// its index from 0, and a number that may be large is a string of decimal digits.
#[derive(TS)]
#[ts(rename_all = "kebab-case")]
#[expect(dead_code, reason = "only its type is read")]
struct Facts {
    check: check::json::CheckFacts,
    rename: rename::show::json::NameFacts,
    loops: induction::show::json::LoopFacts,
    known_bits: known_bits::show::json::BitFacts,
    predicates: predicates::show::json::PredicateFacts,
    branches: branches::show::json::BranchFacts,
    flow: crate::groundwork::json::FlowFacts,
    findings: crate::findings::json::FindingFacts,
    memory_ssa: memory::show::json::MemoryFacts,
    gvn: gvn::show::json::NumberFacts,
    run: interpreter::show::json::RunFacts,
    promote: promote::show::json::SlotFacts,
}

struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let text = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0));
            if self.1.insert(T::name(&self.0), text).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}

#[test]
fn the_npm_package_has_the_types_of_every_analysis() {
    let mut found = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    found.visit::<Facts>();
    found.visit::<Counterexample>();
    for about in CATALOG.iter().filter(|about| !about.is_on_pairs()) {
        assert!(
            found.1["Facts"].replace('"', "").contains(&format!(" {}: ", about.command)),
            "{}",
            about.command
        );
    }
    let head = "// Generated from the Rust types by crates/core/src/api/tests/typescript.rs.\n\n\
                /** Digits, a value's name, or `[operation, width, ...operands]`. */\n\
                export type Formula = string | [string, number, ...Formula[]];\n";
    let text = found.1.into_values().fold(head.to_owned(), |text, declaration| text + &declaration);
    expect_file!["../../../../wasm/npm/facts.ts"].assert_eq(&text.replace(" \n", "\n"));
}
