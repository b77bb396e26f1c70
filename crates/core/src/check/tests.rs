use expect_test::{Expect, expect};

use crate::{Document, Options};

fn diagnoses(text: &str, expected: Expect) {
    let document = Document::read(text);
    let function = document.function(0).unwrap();
    let shown: String =
        function.diagnostics().iter().map(|found| format!("{:?} {found}\n", found.severity)).collect();
    expected.assert_eq(&shown);
}

fn diamond(join: &str) -> String {
    format!(
        "define i8 @f(i1 %c) {{\nentry:\n  br i1 %c, label %then, label %join\nthen:\n  %x = add i8 1, 2\n  br label %join\njoin:\n{join}\n}}"
    )
}

#[test]
fn a_definition_must_dominate_its_uses() {
    diagnoses(
        &diamond("  ret i8 %x"),
        expect![[r#"
        Error 8:10: `%x` is defined in `%then`, which does not dominate its use in `%join`
    "#]],
    );
    diagnoses(
        &diamond("  %y = add i8 %y, 1\n  ret i8 %y"),
        expect![[r#"
        Error 8:15: `%y` is used before its definition
    "#]],
    );
    diagnoses(
        &diamond("  %y = phi i8 [ %x, %entry ], [ %x, %then ]\n  ret i8 %y"),
        expect![[r#"
        Error 8:17: `%x` is defined in `%then`, which does not dominate its use in `%entry`
    "#]],
    );
}

#[test]
fn unreachable_code_may_use_anything() {
    diagnoses(&diamond("  ret i8 0\ndead:\n  %y = add i8 %y, %x\n  ret i8 %y"), expect![""]);
}

#[test]
fn a_phi_must_match_its_predecessors() {
    diagnoses(
        &diamond("  %y = phi i8 [ %x, %then ]\n  ret i8 %y"),
        expect![[r#"
        Error 8:3: this PHI has no input from `%entry`, which branches to `%join`
    "#]],
    );
    diagnoses(
        &diamond("  %y = phi i8 [ %x, %then ], [ 0, %entry ], [ 0, %join ]\n  ret i8 %y"),
        expect![[r#"
        Error 8:3: this PHI has an input from `%join`, which does not branch to `%join`
    "#]],
    );
    diagnoses(
        &diamond("  %y = phi i8 [ %x, %then ], [ 0, %entry ], [ 1, %entry ]\n  ret i8 %y"),
        expect![[r#"
        Error 8:3: this PHI has two different inputs from `%entry`
    "#]],
    );
}

#[test]
fn mir_whose_phi_lacks_an_input_is_read_but_not_run() {
    let document =
        Document::read("bb.0:\n  %0:gpr32 = MOVi32imm 1\nbb.1:\n  %1:gpr32 = PHI %1, %bb.1\n  B %bb.1\n");
    let function = document.function(0).unwrap();
    assert!(function.analyse(&Options::new("check").unwrap()).is_ok());
    let refusal = function.analyse(&Options::new("run").unwrap()).err().unwrap();
    expect![
        "@body has a PHI that does not match its block's predecessors, so `run` cannot tell what it gives"
    ]
    .assert_eq(&refusal.to_string());
}
