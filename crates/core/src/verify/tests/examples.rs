use expect_test::expect;

use super::verdict;
use crate::Verdict;

const DECLARATIONS: &str = r#"
@g = global i8 0
@table = constant [4 x i8] c"\01\02\04\08"
declare void @use(i8)
declare void @lend(ptr)
declare i8 @get()
declare i8 @pure(i8) memory(none) nounwind willreturn
declare i64 @strlen(ptr)
declare void @stop() noreturn
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
"#;

fn told(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Proved => "proved".into(),
        Verdict::Refuted(example) => {
            let mends = Vec::from_iter(example.mends.iter().map(|mend| format!(" [{}]", mend.text)));
            format!("refuted: {}{}", example.cause, mends.concat())
        }
        _ => format!("{}: {}", verdict.word(), verdict.reason()),
    }
}

/// Each case has a name and two bodies, with `;` between the instructions.
fn verdicts(signature: &str, cases: &[(&str, &str, &str)]) -> String {
    let text = |body: &str| format!("{DECLARATIONS}define {signature} {{\n{}\n}}", body.replace(';', "\n"));
    cases
        .iter()
        .map(|(name, before, after)| format!("{name}: {}\n", told(&verdict(&text(before), &text(after), ""))))
        .collect()
}

#[test]
fn integers_and_poison() {
    let cases = [
        ("shift", "%r = mul i8 %x, 4; ret i8 %r", "%r = shl i8 %x, 2; ret i8 %r"),
        ("new flag", "%r = add i8 %x, 1; ret i8 %r", "%r = add nsw i8 %x, 1; ret i8 %r"),
        ("dropped flag", "%r = add nsw i8 %x, 1; ret i8 %r", "%r = add i8 %x, 1; ret i8 %r"),
        ("rounding", "%r = sdiv i8 %x, 2; ret i8 %r", "%r = ashr i8 %x, 1; ret i8 %r"),
        (
            "select",
            "%c = icmp eq i8 %x, 0; %r = select i1 %c, i8 0, i8 %y; ret i8 %r",
            "%c = icmp ne i8 %x, 0; %m = sext i1 %c to i8; %r = and i8 %m, %y; ret i8 %r",
        ),
        ("division", "ret i8 %x", "%q = udiv i8 1, %y; ret i8 %x"),
        (
            "assume",
            "%c = icmp ult i8 %x, 8; call void @llvm.assume(i1 %c); %r = and i8 %x, 7; ret i8 %r",
            "ret i8 %x",
        ),
        (
            "vector",
            "%v = insertelement <2 x i8> <i8 1, i8 1>, i8 %x, i32 0; %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %v); ret i8 %r",
            "%r = add i8 %x, 1; ret i8 %r",
        ),
        (
            "aggregate",
            "%p = call {i8, i1} @llvm.uadd.with.overflow.i8(i8 %x, i8 %y); %r = extractvalue {i8, i1} %p, 0; ret i8 %r",
            "%r = add nuw i8 %x, %y; ret i8 %r",
        ),
    ];
    expect![[r#"
        shift: proved
        new flag: refuted: `nsw` makes `%r` poison when `%x` is 127 [drop `nsw` from `%r`]
        dropped flag: proved
        rounding: refuted: the second returns -1, where the first returns 0, when `%x` is -1
        select: refuted: `%r` is poison when `%x` is 0 and `%y` is poison [freeze `%y`]
        division: refuted: the second has undefined behaviour (a division by zero or by poison), where the first returns 0, when `%y` is 0
        assume: proved
        vector: proved
        aggregate: refuted: `nuw` makes `%r` poison when `%x` is -1 and `%y` is 1 [drop `nuw` from `%r`]
    "#]].assert_eq(&verdicts("i8 @f(i8 %x, i8 %y)", &cases));
}

#[test]
fn choices() {
    let cases = [
        ("undef to a number", "ret i8 undef", "ret i8 7"),
        ("a number to undef", "ret i8 7", "ret i8 undef"),
        ("undef to poison", "ret i8 undef", "ret i8 poison"),
        ("thawed", "%r = freeze i8 %x; ret i8 %r", "ret i8 %x"),
        ("frozen", "ret i8 %x", "%r = freeze i8 %x; ret i8 %r"),
        ("one choice to many", "%r = freeze i8 undef; ret i8 %r", "ret i8 undef"),
        ("two uses differ", "%u = or i8 undef, 0; %r = sub i8 %u, %u; ret i8 %r", "ret i8 5"),
        ("frozen uses agree", "%u = freeze i8 undef; %r = sub i8 %u, %u; ret i8 %r", "ret i8 5"),
        ("even", "%r = shl i8 undef, 1; ret i8 %r", "ret i8 3"),
    ];
    expect![[r#"
        undef to a number: proved
        a number to undef: refuted: the second's result has undefined bits, which may differ from use to use
        undef to poison: refuted: the second returns poison, where the first returns 0
        thawed: refuted: the second returns poison, where the first returns 0, when `%x` is poison [freeze `%x`]
        frozen: proved
        one choice to many: refuted: the second's result has undefined bits, which may differ from use to use
        two uses differ: proved
        frozen uses agree: refuted: the second returns 5, where the first returns 0
        even: refuted: the second returns 3, where the first returns 0
    "#]].assert_eq(&verdicts("i8 @f(i8 %x)", &cases));
}

#[test]
fn memory() {
    let cases = [
        ("forwarded", "store i8 1, ptr %p; %r = load i8, ptr %p; ret i8 %r", "store i8 1, ptr %p; ret i8 1"),
        (
            "aliased",
            "store i8 1, ptr %p; store i8 2, ptr %q; %r = load i8, ptr %p; ret i8 %r",
            "store i8 1, ptr %p; store i8 2, ptr %q; ret i8 1",
        ),
        (
            "by types",
            "store i8 1, ptr %p, !tbaa !3; store i8 2, ptr %q, !tbaa !4; %r = load i8, ptr %p, !tbaa !3; ret i8 %r",
            "store i8 1, ptr %p, !tbaa !3; store i8 2, ptr %q, !tbaa !4; ret i8 1",
        ),
        ("new tag", "%r = load i8, ptr %p; ret i8 %r", "%r = load i8, ptr %p, !tbaa !3; ret i8 %r"),
        ("lost store", "store i8 1, ptr @g; ret i8 0", "ret i8 0"),
        ("dead store", "store i8 1, ptr %p; store i8 2, ptr %p; ret i8 0", "store i8 2, ptr %p; ret i8 0"),
        (
            "local",
            "%a = alloca i8; store i8 1, ptr %a; store i8 2, ptr %p; %r = load i8, ptr %a; ret i8 %r",
            "store i8 2, ptr %p; ret i8 1",
        ),
        (
            "widened",
            "%r = load i8, ptr %p; ret i8 %r",
            "%w = load i16, ptr %p, align 1; %r = trunc i16 %w to i8; ret i8 %r",
        ),
        ("aligned", "%r = load i8, ptr %p; ret i8 %r", "%r = load i8, ptr %p, align 2; ret i8 %r"),
        (
            "table",
            "%e = getelementptr i8, ptr @table, i8 %i; %r = load i8, ptr %e; ret i8 %r",
            "%r = shl i8 1, %i; ret i8 %r",
        ),
        (
            "filled",
            "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 2, i1 false); ret i8 0",
            "store i16 0, ptr %p, align 1; ret i8 0",
        ),
        (
            "moved",
            "%n = zext i8 %i to i64; call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false); ret i8 0",
            "ret i8 0",
        ),
        (
            "as a number",
            "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false); ret i8 0",
            "%b = load i8, ptr %q; store i8 %b, ptr %p; ret i8 0",
        ),
        (
            "out of bounds",
            "%e = getelementptr i8, ptr @g, i8 %i; %r = ptrtoint ptr %e to i8; ret i8 %r",
            "%e = getelementptr inbounds i8, ptr @g, i8 %i; %r = ptrtoint ptr %e to i8; ret i8 %r",
        ),
        (
            "dead",
            "%a = alloca i8; store i8 1, ptr %a; ret i8 1",
            "%a = alloca i8; store i8 1, ptr %a; call void @llvm.lifetime.end.p0(ptr %a); %r = load i8, ptr %a; ret i8 %r",
        ),
        ("volatile", "%r = load volatile i8, ptr %p; ret i8 0", "ret i8 0"),
    ];
    expect![[r#"
        forwarded: proved
        aliased: refuted: the second returns 1, where the first returns 2, when `%p` is &A and `%q` is &A
        by types: proved
        new tag: unknown: the answer may depend on `!tbaa`, which is not modelled
        lost store: refuted: the second returns 0 with 0x00 in the byte at &@g, where the first returns 0 with 0x01 in the byte at &@g
        dead store: proved
        local: proved
        widened: refuted: the second has undefined behaviour (a memory access outside its pointer's object), where the first returns 0, when `%p` is &A
        aligned: refuted: the second has undefined behaviour (a memory access that is not aligned as it says), where the first returns 0, when `%p` is &A+31
        table: proved
        filled: proved
        moved: refuted: the second returns 0 with 0x00 in the byte at &A+34, where the first returns 0 with 0x01 in the byte at &A+34, when `%p` is &A and `%q` is &B and `%i` is 40
        as a number: partial: there is no counterexample while pointers with one address count as equal
        out of bounds: refuted: `inbounds` makes `%e` poison when `%i` is -1 [drop `inbounds` from `%e`]
        dead: refuted: `%r` is poison
        volatile: refuted: the second returns 0, where the first makes a volatile load at &A, when `%p` is &A
    "#]].assert_eq(&verdicts("i8 @f(ptr %p, ptr %q, i8 %i)", &cases));
    let with_noalias = verdicts("i8 @f(ptr noalias %p, ptr %q)", &cases[1..2]);
    assert_eq!(with_noalias, "aliased: proved\n");
}

#[test]
fn calls() {
    let cases = [
        (
            "same",
            "%r = call i8 @get(); %s = add i8 %r, %r; ret i8 %s",
            "%r = call i8 @get(); %s = shl i8 %r, 1; ret i8 %s",
        ),
        ("dropped", "call void @use(i8 %x); ret i8 0", "ret i8 0"),
        ("argument", "call void @use(i8 %x); ret i8 0", "call void @use(i8 0); ret i8 0"),
        ("merged", "%a = call i8 @get(); %b = call i8 @get(); ret i8 %b", "%a = call i8 @get(); ret i8 %a"),
        (
            "pure",
            "%a = call i8 @pure(i8 %x); %b = call i8 @pure(i8 %x); ret i8 %b",
            "%a = call i8 @pure(i8 %x); ret i8 %a",
        ),
        ("speculated", "ret i8 0", "%a = call i8 @pure(i8 %x); ret i8 0"),
        (
            "clobbered",
            "store i8 1, ptr @g; call void @use(i8 0); %r = load i8, ptr @g; ret i8 %r",
            "store i8 1, ptr @g; call void @use(i8 0); ret i8 1",
        ),
        (
            "private",
            "%a = alloca i8; store i8 1, ptr %a; call void @use(i8 0); %r = load i8, ptr %a; ret i8 %r",
            "call void @use(i8 0); ret i8 1",
        ),
        (
            "lent",
            "%a = alloca i8; store i8 1, ptr %a; call void @lend(ptr %a); ret i8 0",
            "%a = alloca i8; store i8 2, ptr %a; call void @lend(ptr %a); ret i8 0",
        ),
        (
            "hoisted over a call",
            "call void @use(i8 0); %q = udiv i8 1, %x; ret i8 %q",
            "%q = udiv i8 1, %x; call void @use(i8 0); ret i8 %q",
        ),
        ("no return", "call void @stop(); ret i8 0", "call void @stop(); unreachable"),
        ("library", "%n = call i64 @strlen(ptr @table); ret i8 0", "ret i8 0"),
    ];
    expect![[r#"
        same: proved
        dropped: refuted: the second returns 0, where the first calls @use(0), when `%x` is 0
        argument: refuted: the second calls @use(0), where the first calls @use(1), when `%x` is 1
        merged: refuted: the second returns 0, where the first calls @get(), when `%x` is 0
        pure: proved
        speculated: unknown: the answer may depend on a new call of `@pure`, which is not modelled
        clobbered: refuted: the second returns 1, where the first returns 0, when `%x` is 0
        private: proved
        lent: refuted: the second calls @lend(&%a) with 0x02 in the byte at &%a, where the first calls @lend(&%a) with 0x01 in the byte at &%a, when `%x` is 0
        hoisted over a call: refuted: the second has undefined behaviour (a division by zero or by poison), where the first calls @use(0), when `%x` is 0
        no return: proved
        library: unknown: the answer may depend on what `@strlen` does, which is not modelled
    "#]].assert_eq(&verdicts("i8 @f(i8 noundef %x)", &cases));
}

#[test]
fn loops_hold_within_their_bounds() {
    let sum = |bound: &str| {
        format!(
            "br label %l; l: %i = phi i8 [0, %0], [%n, %l]; %s = phi i8 [0, %0], [%t, %l]; %t = add i8 %s, 2; %n = add i8 %i, 1; \
                 %c = icmp ult i8 %n, {bound}; br i1 %c, label %l, label %e; e: ret i8 %t"
        )
    };
    let (fixed, open) = (sum("20"), sum("%x"));
    let cases = [
        ("counted", &fixed[..], "ret i8 40"),
        ("closed form", &open, "%m = call i8 @llvm.umax.i8(i8 %x, i8 1); %r = shl i8 %m, 1; ret i8 %r"),
        ("no trip", &open, "%r = shl i8 %x, 1; ret i8 %r"),
    ];
    expect![[r#"
        counted: proved
        closed form: partial: there is no counterexample while each loop makes at most 4 trips
        no trip: refuted: the second returns 0, where the first returns 2, when `%x` is 0
    "#]]
    .assert_eq(&verdicts("i8 @f(i8 %x)", &cases));
}

#[test]
fn generic_mir_is_covered_and_selected_mir_is_not() {
    let text = |body: &str| {
        format!(
            "bb.0:\n  liveins: $w0\n  %0:_(s32) = COPY $w0\n  %1:_(s32) = G_CONSTANT i32 1\n  {body}\n  $w0 = COPY %2(s32)\n  RET_ReallyLR implicit $w0\n"
        )
    };
    let [double, shift, flagged] =
        ["G_ADD %0, %0", "G_SHL %0, %1", "nuw G_SHL %0, %1"].map(|it| text(&format!("%2:_(s32) = {it}")));
    let selected = "bb.0:\n  %0:gpr32 = COPY $w0\n  %1:gpr32 = ADDWrr %0, %0\n  $w0 = COPY %1\n  RET_ReallyLR implicit $w0\n";
    let all = [&shift[..], &flagged, selected].map(|after| told(&verdict(&double, after, "")) + "\n");
    expect![[r#"
        proved
        refuted: `nuw` makes `%2` poison when `$w0` is -1 [drop `nuw` from `%2`]
        unknown: MIR after instruction selection is not covered
    "#]]
    .assert_eq(&all.concat());
}

#[test]
fn a_counterexample_has_both_runs_and_where_they_part() {
    let text = |flag: &str| {
        format!(
            "declare void @use(i8)\ndefine void @f(ptr %p) {{\n%v = load i8, ptr %p\n%w = add {flag} i8 %v, 1\ncall void @use(i8 %w)\nret void\n}}"
        )
    };
    let Verdict::Refuted(example) = verdict(&text(""), &text("nuw"), "") else { panic!() };
    expect![[r#"
        {"inputs":[["%p","&A"]],
        "memory":["A has 3 bytes at 0x30000, and holds [0: 0xFF]."],
        "outcomes":["calls @use(0)","calls @use(poison)"],
        "cause":"`nuw` makes `%w` poison when `%p` is &A","line":4,"runs":[[{"line":2,"text":"%p = &A"},{"line":3,"text":"%v = -1"},{"line":4,"text":"%w = 0"},{"line":5,"text":"calls @use(0)"},{"line":6,"text":"returns"}],
        [{"line":2,"text":"%p = &A"},{"line":3,"text":"%v = -1"},{"line":4,"text":"%w = poison"},{"line":5,"text":"calls @use(poison)"},{"line":6,"text":"returns"}]],
        "parting":[2,2],
        "mends":[{"text":"drop `nuw` from `%w`"}]}"#]].assert_eq(
        &serde_json::to_string(&example).unwrap().replace(r#"],""#, "],\n\"").replace("}],[", "}],\n["),
    );
}
