//! What is no difference by default, and what must stay one.

use expect_test::expect;

use super::{diff, diff_by};
use crate::{Diff, Document};

/// The two differ only in the noise of this switch, which the diff names and the switch shows.
fn differ_only_in(switch: &str, before: &str, after: &str) {
    assert_eq!(diff(before, after), "");
    assert_ne!(diff_by(&format!("diff {switch}=on"), before, after), "");
    let json = Diff::between(&Document::read(before), &Document::read(after)).json().to_string();
    assert!(json.contains(&format!("\"{switch}\"")), "{json}");
}

#[test]
fn debug_information_is_left_out() {
    let plain = "@g = global i8 0\ndefine i8 @f(i8 %x) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}\n\
                 !llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"wchar_size\", i32 4}\n";
    let debug = "@g = global i8 0, !dbg !6\ndefine i8 @f(i8 %x) !dbg !3 {\n    #dbg_value(i8 %x, !5, !DIExpression(), !4)\n  \
                 %y = add i8 %x, 1, !dbg !4\n  ret i8 %y, !dbg !4\n}\n!llvm.dbg.cu = !{!2}\n!llvm.module.flags = !{!0, !1}\n\
                 !0 = !{i32 2, !\"Debug Info Version\", i32 3}\n!1 = !{i32 1, !\"wchar_size\", i32 4}\n\
                 !2 = distinct !DICompileUnit(language: DW_LANG_C11)\n!3 = distinct !DISubprogram(name: \"f\", retainedNodes: !7)\n\
                 !4 = !DILocation(line: 2, scope: !3)\n!5 = !DILocalVariable(name: \"x\", scope: !3)\n\
                 !6 = !DIGlobalVariableExpression(expr: !DIExpression())\n!7 = !{!5}\n";
    differ_only_in("debug-info", plain, debug);
    assert_ne!(diff(plain, &debug.replace("i32 4}", "i32 2}")), "");
    let mir = |more: &str, record: &str| {
        format!("bb.0:\n %0:gpr32 = LDRWui $x0, 0{more} :: (load (s32))\n{record}")
    };
    let record = " DBG_VALUE %0, $noreg, !7, !DIExpression(), debug-location !8\n";
    differ_only_in(
        "debug-info",
        &mir("", ""),
        &mir(", debug-instr-number 1, debug-location !DILocation(line: 3, scope: !4)", record),
    );
}

#[test]
fn numbers_of_undefined_metadata_may_be_exchanged_but_not_merged() {
    let text = |[a, b, c]: [u32; 3]| {
        format!(
            "%a = load i8, ptr %p, !tbaa !{a}\n%b = load i8, ptr %q, !tbaa !{b}\nstore i8 %a, ptr %r, !tbaa !{c}"
        )
    };
    differ_only_in("metadata-numbers", &text([1, 2, 1]), &text([2, 7, 2]));
    expect![[r#"
        @@ -3,1 +3,1 @@ @body
        -  store i8 %a, ptr %r, !tbaa !1
        +  store i8 %a, ptr %r, !tbaa !2
    "#]]
    .assert_eq(&diff(&text([1, 2, 1]), &text([2, 7, 7])));
}

#[test]
fn a_private_constant_is_known_by_its_content() {
    let text = |name: &str, content: &str| {
        format!(
            "@{name} = private unnamed_addr constant [2 x i8] c\"{content}\"\ndefine ptr @f() {{\n  ret ptr @{name}\n}}\n"
        )
    };
    differ_only_in("constant-numbers", &text(".str", "ab"), &text(".str.1", "ab"));
    expect![[r#"
        @@ -1,1 +1,1 @@ outside the functions
        -@.str = private unnamed_addr constant [2 x i8] c"ab"
        +@.str' = private unnamed_addr constant [2 x i8] c"cd"
        @@ -3,1 +3,1 @@ @f
        -  ret ptr @.str
        +  ret ptr @.str'
    "#]]
    .assert_eq(&diff(&text(".str", "ab"), &text(".str", "cd")));
}

#[test]
fn a_symbol_hash_counts_only_where_both_texts_have_the_symbol() {
    let symbol = |path: &str, hash: u64| format!("@_ZN1m1{path}17h{hash:016x}E");
    let text = |[own, called, other]: [u64; 3]| {
        let [own, called, first, second] =
            [symbol("f", own), symbol("g", called), symbol("g", 2), symbol("g", other)];
        format!(
            "define void {own}() {{\n  call void {called}()\n  ret void\n}}\ndeclare void {first}()\ndeclare void {second}()\n\
                 define void @main() {{\n  ret void\n}}\n"
        )
    };
    differ_only_in("symbol-hashes", &text([1, 3, 3]), &text([7, 9, 9]));
    assert_ne!(diff(&text([1, 3, 3]), &text([1, 2, 3])), "");
}

#[test]
fn liveness_flags_and_the_names_in_the_ir_are_left_out() {
    let flags = |killed: &str, dead: &str| {
        format!("bb.0:\n $eax = ADD32rr {killed}$eax, $esi, implicit-def {dead}$eflags\n")
    };
    differ_only_in("liveness-flags", &flags("", ""), &flags("killed ", "dead "));
    let file = |[p, q, entry, read]: [&str; 4]| {
        format!(
            "--- |\n  define void @f(ptr %{p}, ptr %{q}) {{\n  {entry}:\n    ret void\n  }}\n...\n---\nname: f\nbody: |\n  \
             bb.0.{entry}:\n    %0:gpr32 = LDRWui $x0, 0 :: (load (s32) from %ir.{read})\n...\n"
        )
    };
    differ_only_in("ir-names", &file(["p", "q", "entry", "p"]), &file(["q", "p", "start", "q"]));
    assert_ne!(diff(&file(["p", "q", "entry", "p"]), &file(["p", "q", "entry", "q"])), "");
}

#[test]
fn only_a_consistent_exchange_of_free_registers_can_be_ignored() {
    let text = |[argument, first, second, wide]: [u32; 4]| {
        format!(
            "bb.0:\n liveins: $w0, $w1\n $w{first} = ADDWri $w{argument}, 1, 0\n $w{second} = MOVZWi 3, 0\n \
             $x0 = ADDXri $x{wide}, 2, 0\n STRWui $w{second}, $x0, 0\n RET undef $lr, implicit $x0\n"
        )
    };
    let differs = |after| !diff_by("diff register-choice=off", &text([0, 8, 9, 8]), &text(after)).is_empty();
    assert_ne!(diff(&text([0, 8, 9, 8]), &text([0, 9, 8, 9])), "");
    assert!(!differs([0, 9, 8, 9]) && !differs([0, 10, 9, 10]));
    // The wide read sees the other definition, the argument is another, and a register is one that must be saved.
    assert!(
        [[0, 8, 9, 9], [0, 9, 8, 8], [0, 10, 9, 8], [1, 8, 9, 8], [0, 19, 9, 19]].into_iter().all(differs)
    );
}
