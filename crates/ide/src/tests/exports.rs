//! Exports hold what is on show. `cargo xtask conformance` gives the lit tests to LLVM.

use expect_test::expect;

use super::*;

#[test]
fn markdown_keeps_a_text_inside_its_fence() {
    let mut page =
        Page::new("known-bits", "define i8 @\"`f\"(i8 %x) {\n  %y = or i8 %x, 1 ; ````\n  ret i8 %y\n}\n");
    page.view.settings.mode = Mode::Llvm;
    page.view.settings.switches.extend([("depth".into(), "3".into()), ("order".into(), "dominance".into())]);
    expect![[r#"
        **Known bits** of `` @`f `` (IR Lens, LLVM 22 mode, as ValueTracking, `--depth=3`)

        `````llvm
        define i8 @"`f"(i8 %x) {   ; %x ????????
          %y = or i8 %x, 1 ; ````  ; ???????1
          ret i8 %y
        }
        `````
    "#]]
    .assert_eq(&page.export(Export::Listing).unwrap());
}

#[test]
fn a_lit_test_checks_what_llvm_mode_says() {
    let mir = "name: f\nbody: |\n  bb.0:\n    liveins: $w0\n    %0:_(s32) = COPY $w0\n    %1:_(s8) = G_TRUNC %0\n    \
               %2:_(s4) = G_TRUNC %0 ; RUN: false\n    %3:_(s8) = G_ZEXT %2\n    RET_ReallyLR\n";
    let ir = "define i8 @f(ptr %p, i8 %x) {\nentry:\n  %c = icmp ult i8 %x, 9\n  br i1 %c, label %then, label %join\n\
              then:\n  store i8 %x, ptr %p\n  br label %join\njoin:\n  %v = load i8, ptr %p\n  ret i8 %v\n}\n";
    let directives = |(tab, text)| match Page::new(tab, text).export(Export::LitTest) {
        Ok(test) => test
            .lines()
            .filter(|line| line.contains("RUN:") || line.contains("CHECK") || line.ends_with("END."))
            .map(|line| format!("{line}\n"))
            .collect(),
        Err(cause) => format!("{cause}\n"),
    };
    let cases =
        [("names", mir), ("known-bits", mir), ("predicates", ir), ("value-numbers", ir), ("names", ir)];
    expect![[r#"
        # RUN: llc -mtriple=aarch64 -run-pass=mir-namer %s -o - | FileCheck %s
        # END.
        # CHECK: %bb0_[[V1:[0-9a-f]+]]__1{{[^0-9=][^=]*|[ ]}}= {{.*}}COPY
        # CHECK: %bb0_[[V2:[0-9a-f]+]]__1{{[^0-9=][^=]*|[ ]}}= {{.*}}G_TRUNC
        # CHECK: %bb0_[[V2]]__2{{[^0-9=][^=]*|[ ]}}= {{.*}}G_TRUNC
        # CHECK: %bb0_[[V3:[0-9a-f]+]]__1{{[^0-9=][^=]*|[ ]}}= {{.*}}G_ZEXT
            %2:_(s4) = G_TRUNC %0 ; RUN: false

        # RUN: llc -mtriple=aarch64 -passes='print<gisel-value-tracking>' -filetype=null %s 2>&1 | FileCheck %s
        # END.
        # CHECK: name: @
        # CHECK-NEXT: KnownBits:???????????????????????????????? SignBits:1
        # CHECK-NEXT: KnownBits:???????? SignBits:1
        # CHECK-NEXT: KnownBits:???? SignBits:1
        # CHECK-NEXT: KnownBits:0000???? SignBits:4
            %2:_(s4) = G_TRUNC %0 ; RUN: false

        ; RUN: opt -passes=print-predicateinfo -disable-output %s 2>&1 | FileCheck %s
        ; END.
        ; CHECK: PredicateInfo for function: f
        ; CHECK-DAG: Edge: [label %entry,label %then]

        ; RUN: opt -passes='print<memoryssa>' -disable-output %s 2>&1 | FileCheck %s
        ; END.
        ; CHECK: ; [[V1:[0-9]+]] = MemoryDef(liveOnEntry)
        ; CHECK: {{^}}join:
        ; CHECK-NEXT: ; [[V2:[0-9]+]] = MemoryPhi(
        ; CHECK: ; MemoryUse([[V2]])

        LLVM has this pass only for MIR
    "#]].assert_eq(&cases.map(directives).join("\n"));
}

#[test]
fn a_lit_test_has_all_the_debug_information_that_llvm_asks_for() {
    let text = "define void @f(ptr %p) !dbg !3 {\n  store i8 0, ptr %p\n  ret void\n}\n\
                !llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!2}\n\
                !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)\n\
                !1 = !DIFile(filename: \"f.c\", directory: \"\")\n!2 = !{i32 2, !\"Debug Info Version\", i32 3}\n\
                !3 = distinct !DISubprogram(name: \"f\", type: !4, unit: !0)\n!4 = !DISubroutineType(types: !{})\n";
    let test = Page::new("value-numbers", text).export(Export::LitTest).unwrap();
    assert_eq!(text.lines().find(|line| !test.contains(line)), None);
}

#[test]
fn a_lit_test_is_deaf_to_directives_in_the_text() {
    let text = include_str!("../../../../tests/programs/directives.ll");
    let test = Page::new("predicates", text).export(Export::LitTest).unwrap();
    assert!(test.contains("--check-prefix=CHECKX\n; END.\n") && test.contains("\nDRY_RUN:\n"), "{test}");
}

#[test]
fn a_lit_test_that_llvm_would_fail_is_refused_with_the_reason() {
    let allocated = "name: f\nbody: |\n  bb.0:\n    %0:gpr32 = MOVi32imm 1\n    %0:gpr32 = MOVi32imm 2\n    RET_ReallyLR\n";
    let dump = "# Machine code for function f: IsSSA\n\nbb.0:\n  %0:gpr32 = MOVi32imm 1\n  RET_ReallyLR\n\n\
                # End machine code for function f.\n";
    let call = "define void @f() {\n  call void @g()\n  ret void\n}\n";
    let cases =
        [("names", allocated), ("names", dump), ("predicates", call), ("predicates", "%y = add i8 %x, 1\n")];
    let refusal = |(tab, text)| Page::new(tab, text).export(Export::LitTest).unwrap_err() + "\n";
    expect![[r#"
        LLVM's pass needs SSA form; take the MIR from before PHI elimination
        llc cannot read a dump of machine code; take the MIR with `llc -stop-after=PASS`
        LLVM needs a whole function, and here `@g` is not declared, so nothing is known of it
        LLVM needs a whole function, and this is only a part of one
    "#]]
    .assert_eq(&cases.map(refusal).concat());
}

#[test]
fn while_stepping_the_exports_hold_the_steps_so_far() {
    let mut page = Page::new("known-bits", TWO);
    page.show(&[Move::Open(1), Move::Step(Motion::To(5))]);
    let exported =
        [Export::Listing, Export::Explanation, Export::Pane].map(|form| page.export(form).unwrap());
    expect![[r#"
        **Known bits** of `@two` (IR Lens, precise mode)

        After 5 of 20 steps.

        ```llvm
        define i8 @two(i8 %x, i1 %c) {                 ; %x ????????  %c ?
        entry:
          br label %loop
        loop:
          %i = phi i8 [ 0, %entry ], [ %next, %loop ]  ; 00000000
          %next = add i8 %i, 2
          store i8 %next, ptr @limit
          br i1 %c, label %loop, label %out
        out:
          ret i8 %next
        }
        ```

        **Known bits** of `@two` (IR Lens, precise mode)

        After 5 of 20 steps.

        ```text
        Steps so far
          Nothing is known of %x: it is an argument.
          Nothing is known of %c: it is an argument.
          A cycle runs through %i. Hope for the best: start from bottom, which is no value at all.
          Round 1.
            %i is 00000000: what the PHI's inputs share.
        ```

        **Known bits** of `@two` (IR Lens, precise mode)

        After 5 of 20 steps.

        ```text
        State

        The cycle's PHIs
          value  facts     last changed
          %i     00000000  round 1
        ```
    "#]]
    .assert_eq(&exported.join("\n"));
}

#[test]
fn the_diff_tab_exports_its_diff() {
    let mut page = Page::new("diff", TWO);
    page.edit(Side::Other, at(0, 0), at(0, 0), &TWO.replace("%i, 2", "%i, 4"));
    page.set(DIFF_RAW, "on");
    expect![[r#"
        **Diff** of `@two` (IR Lens, as written)

        ```diff
        @@ -9,7 +9,7 @@
           br label %loop
         loop:
           %i = phi i8 [ 0, %entry ], [ %next, %loop ]
        -  %next = add i8 %i, 2
        +  %next = add i8 %i, 4
           store i8 %next, ptr @limit
           br i1 %c, label %loop, label %out
         out:
        ```
    "#]]
    .assert_eq(&page.export(Export::Diff).unwrap());
    assert!(page.export(Export::Json).unwrap().contains("add i8 %i, 4"));
}

#[test]
fn a_partial_graph_is_exported_as_it_is_drawn_and_says_so() {
    let mut page = Page::new("names", &chain(1300));
    page.show(&[Move::PointAtLine(1202)]);
    page.view.selection = None;
    for form in [Export::Svg, Export::Dot] {
        let graph = page.export(form).unwrap();
        assert!(graph.contains("b400") && graph.contains("blocks left out"), "{graph}");
    }
}

#[test]
fn a_graph_is_exported_with_the_overlay_only_while_that_shows() {
    let mut page = Page::new("value-numbers", TWO);
    let edge_count = page.show(&[Move::Open(1)]).graph.unwrap().edges.len();
    let arrows = |page: &mut Page| page.export(Export::Dot).unwrap().matches(" -> ").count();
    assert_eq!(arrows(&mut page), edge_count);
    page.set(OVERLAY, "on");
    assert!(arrows(&mut page) > edge_count);
}
