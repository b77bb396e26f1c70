use expect_test::expect;

use crate::testing::random::{Language, Recipe, program};
use crate::testing::{json, listing, summary, why};

const SUM: &str = "
define i32 @sum(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %added, %loop ]
  %added = add i32 %total, %i
  %next = add i32 %i, 1
  %more = icmp ule i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %added
}";

fn ending(command: &str, body: &str) -> String {
    let text = format!("define i8 @f(i8 %x, ptr %p) {{\n{body}\n}}");
    json(command, &text)["message"].as_str().unwrap().into()
}

#[test]
fn shows_the_last_result_of_each_value() {
    expect![[r#"
        define i32 @sum(i32 %n) {  ; %n = 4
        %i = phi i32 [ 1, %entry ], [ %next, %loop ]  ; = 4
        %total = phi i32 [ 0, %entry ], [ %added, %loop ]  ; = 6
        %added = add i32 %total, %i  ; = 10
        %next = add i32 %i, 1  ; = 5
        %more = icmp ule i32 %next, %n  ; = 0
        ret i32 %added  ; It returned 10.
    "#]]
    .assert_eq(&listing("run set=%n=0x4", SUM));
    expect![[r#"
        %added = 10
        It is %total + %i.
        It was computed 4 times: 1, 3, 6, 10
    "#]]
    .assert_eq(&why("run set=%n=4", SUM, "%added"));
}

#[test]
fn stops_at_the_step_limit_and_names_unused_settings() {
    expect![[r#"
        It stopped at the step limit.
        It ran 50 instructions, the last being %total = phi i32 [ 0, %entry ], [ %added, %loop….
        %m=2 was not used: it must name an input below and give it a number.
          Input  Value
          %n     4294967295 (-1)  given
    "#]]
    .assert_eq(&summary("run set=%n=-1 set=%m=2 limit=50", SUM));
}

#[test]
fn phis_read_their_inputs_together() {
    let swap = "entry:\n br label %loop\nloop:\n %a = phi i8 [ 1, %entry ], [ %b, %loop ]
        %b = phi i8 [ 2, %entry ], [ %a, %loop ]\n %c = icmp eq i8 %a, 1
        br i1 %c, label %loop, label %exit\nexit:\n ret i8 %b";
    assert_eq!(ending("run", swap), "It returned 1.");
}

#[test]
fn poison_spreads_until_it_is_frozen_or_decides_something() {
    let overflow = "%y = add nsw i8 %x, 1\n";
    let after = |rest: &str| ending("run set=%x=127", &format!("{overflow}{rest}"));
    assert_eq!(after("%z = and i8 %y, 0\n ret i8 %z"), "It returned poison.");
    assert_eq!(after("%z = select i1 true, i8 7, i8 %y\n ret i8 %z"), "It returned 7.");
    assert_eq!(after("%z = freeze i8 %y\n ret i8 %z"), "It returned 0.");
    assert_eq!(after("store i8 %y, ptr %p\n %z = load i8, ptr %p\n ret i8 %z"), "It returned poison.");
    assert_eq!(
        after("%c = trunc i8 %y to i1\n br i1 %c, label %a, label %a\na:\n ret i8 0"),
        "It stopped at undefined behaviour: a branch on poison."
    );
}

#[test]
fn what_cannot_be_run_stops_with_its_cause() {
    expect!["It stopped at undefined behaviour: a division by zero or by poison."]
        .assert_eq(&ending("run", "%y = udiv i8 1, %x\n ret i8 %y"));
    expect!["It stopped: the text has no body for @g."]
        .assert_eq(&ending("run", "%y = call i8 @g()\n ret i8 %y"));
    expect!["It stopped: calls are nested more than 200 deep."]
        .assert_eq(&ending("run", "%y = call i8 @f(i8 %x, ptr %p)\n ret i8 %y"));
    expect![
        "It returned, but a value from fptoui is unknown, \
             because fptoui is not an integer operation that we run."
    ]
    .assert_eq(&ending("run", "%y = uitofp i8 %x to float\n %z = fptoui float %y to i8\n ret i8 %z"));
}

#[test]
fn memory_follows_the_layout_through_globals_and_calls() {
    let text = |layout: &str| {
        format!(
            "target datalayout = \"{layout}\"
            @word = constant {{ i8, i32 }} {{ i8 1, i32 287454020 }}
            @pointer = global ptr @word
            define i8 @first(ptr %p) {{\n %byte = load i8, ptr %p\n ret i8 %byte\n}}
            define i8 @f() {{
              %slot = alloca i32
              %base = load ptr, ptr @pointer
              %field = getelementptr {{ i8, i32 }}, ptr %base, i32 0, i32 1
              call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %field, i64 4, i1 false)
              %byte = call i8 @first(ptr %slot)
              ret i8 %byte
            }}"
        )
    };
    assert_eq!(json("run", &text("e"))["result"], 0x44.to_string());
    assert_eq!(json("run", &text("E"))["result"], 0x11.to_string());
}

#[test]
fn an_initializer_that_is_not_run_is_unknown_to_its_end() {
    let text = "@g = global <4000000 x i8> splat (i8 1)
        define i8 @f() {\n %last = load i8, ptr getelementptr (i8, ptr @g, i64 3999999)\n ret i8 %last\n}";
    assert_eq!(
        json("run", text)["message"],
        "It returned, but a global's initializer is an expression that is not run."
    );
}

#[test]
fn much_work_counts_as_several_steps() {
    let text = "define void @f(<1024 x i8> %v) {\n %w = add <1024 x i8> %v, %v\n ret void\n}";
    assert_eq!(json("run limit=5", text)["end"], "limit");
}

#[test]
fn vectors_run_lane_by_lane() {
    let body = "%v = insertelement <2 x i8> <i8 1, i8 2>, i8 %x, i32 0
        %w = shufflevector <2 x i8> %v, <2 x i8> splat (i8 3), <2 x i32> <i32 2, i32 0>
        %m = mul <2 x i8> %v, %w\n store <2 x i8> %m, ptr %p
        %q = getelementptr i8, ptr %p, i32 1\n %r = load i8, ptr %q\n ret i8 %r";
    assert_eq!(ending("run set=%x=5", body), "It returned 10.");
}

#[test]
fn random_programs_end() {
    let returned = (0..100).filter(|&seed| {
        let text = program(seed, Language::Ir, &Recipe { memory: true, ..Recipe::default() });
        let end = json("run noise=1", &text)["end"].clone();
        assert!(end == "returned" || end == "undefined", "{end}\n{text}");
        end == "returned"
    });
    assert!(returned.count() > 60);
}
