use expect_test::expect;

use crate::testing::random::{Language, Recipe, program};
use crate::testing::{json, listing, options, summary, why};
use crate::{Document, Error};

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
        loop:  ; ran 4 times
        %i = phi i32 [ 1, %entry ], [ %next, %loop ]  ; = 4
        %total = phi i32 [ 0, %entry ], [ %added, %loop ]  ; = 6
        %added = add i32 %total, %i  ; = 10
        %next = add i32 %i, 1  ; = 5
        %more = icmp ule i32 %next, %n  ; = 0
        exit:  ; ran 1 time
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
        It ran 50 instructions, the last being %i = phi i32 [ 1, %entry ], [ %next, %loop ].
        %m=2 is ignored: the function has no such input.
          Input  Value
          %n     4294967295 (-1)  given
          Value   Times  Results
          %i      9      1, 2, 3, 4, 5, 6, 7, 8, 9
          %total  9      0, 1, 3, 6, 10, 15, 21, 28, 36
          %added  8      1, 3, 6, 10, 15, 21, 28, 36
          %next   8      2, 3, 4, 5, 6, 7, 8, 9
          %more   8      1, 1, 1, 1, 1, 1, 1, 1
          Block   Times
          %entry  1
          %loop   9
          %exit   0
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
        "It returned, but a value from fptoui is unknown, because fptoui is not an operation that we run."
    ]
    .assert_eq(&ending("run", "%y = uitofp i8 %x to half\n %z = fptoui half %y to i8\n ret i8 %z"));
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

/// Each setting may have spaces in it.
fn message_with(settings: &[&str], text: &str) -> String {
    let options = settings.iter().fold(options("run"), |options, entry| options.set("set", entry).unwrap());
    let document = Document::read(text);
    let function = document.functions().next_back().unwrap();
    function
        .analyse(&options)
        .map_or_else(|error| error.to_string(), |report| report.json()["message"].as_str().unwrap().into())
}

#[test]
fn aggregates_are_built_taken_apart_and_stored() {
    let text = "define {i8, i1} @sum(i8 %a, i8 %b) {\n %r = call {i8, i1} @llvm.uadd.with.overflow.i8(i8 %a, i8 %b)\n ret {i8, i1} %r\n}
        define {i8, [2 x i16]} @f({i8, [2 x i16]} %s) {\n %a = extractvalue {i8, [2 x i16]} %s, 0
        %pair = call {i8, i1} @sum(i8 %a, i8 200)\n %low = extractvalue {i8, i1} %pair, 0
        %t = insertvalue {i8, [2 x i16]} %s, i8 %low, 0\n %slot = alloca {i8, [2 x i16]}\n store {i8, [2 x i16]} %t, ptr %slot
        %last = getelementptr i8, ptr %slot, i64 4\n store i16 9, ptr %last
        %u = load {i8, [2 x i16]}, ptr %slot\n ret {i8, [2 x i16]} %u\n}";
    assert_eq!(message_with(&["%s={100, [poison, 2]}"], text), "It returned {44, {poison, 9}}.");
    assert!(message_with(&["%s={1, 2, 3}"], text).ends_with("expected 2 values between brackets"));
}

#[test]
fn floats_follow_ieee() {
    let cases = [
        ("float", "fadd float %x, 1.0", "16777216.0"),
        ("double", "fadd double %x, 1.0", "16777216.0"),
        ("float", "fdiv float 1.0, %x", "-0.0"),
        ("float", "fdiv ninf float 1.0, %x", "0.0"),
        ("double", "frem double %x, 2.0", "-5.5"),
        ("double", "call double @llvm.sqrt.f64(double %x)", "-1.0"),
        ("double", "call double @llvm.minnum.f64(double %x, double 2.0)", "nan"),
        ("float", "call float @llvm.roundeven.f32(float %x)", "2.5"),
    ];
    let row = |(ty, operation, x): (&str, &str, &str)| {
        let text = format!("define {ty} @f({ty} %x) {{\n %r = {operation}\n ret {ty} %r\n}}");
        format!("{operation}, {x}: {}\n", message_with(&[&format!("%x={x}")], &text))
    };
    expect![[r#"
        fadd float %x, 1.0, 16777216.0: It returned 16777216.0.
        fadd double %x, 1.0, 16777216.0: It returned 16777217.0.
        fdiv float 1.0, %x, -0.0: It returned -inf.
        fdiv ninf float 1.0, %x, 0.0: It returned poison.
        frem double %x, 2.0, -5.5: It returned -1.5.
        call double @llvm.sqrt.f64(double %x), -1.0: It returned NaN.
        call double @llvm.minnum.f64(double %x, double 2.0), nan: It returned 2.0.
        call float @llvm.roundeven.f32(float %x), 2.5: It returned 2.0.
    "#]]
    .assert_eq(&cases.map(row).concat());
    let compared = |predicate: &str| {
        let body = format!(
            "%f = sitofp i8 %x to float\n %c = fcmp {predicate} float %f, 0x7FF8000000000000\n %r = zext i1 %c to i8\n ret i8 %r"
        );
        ending("run", &body)
    };
    assert_eq!(["one", "une"].map(compared), ["It returned 0.", "It returned 1."]);
    assert_eq!(ending("run", "%r = fptosi float 128.0 to i8\n ret i8 %r"), "It returned poison.");
}

#[test]
fn a_pointer_cannot_leave_its_object() {
    let text = "define i16 @f(ptr %p, i64 %i) {\n %slot = alloca ptr\n store ptr %p, ptr %slot\n %q = load ptr, ptr %slot
                %at = getelementptr i16, ptr %q, i64 %i\n %v = load i16, ptr %at\n ret i16 %v\n}";
    assert_eq!(message_with(&["%p=i16[5, 6, 7]", "%i=2"], text), "It returned 7.");
    assert_eq!(message_with(&["%p=\"A\"", "%i=0"], text), "It returned 65.");
    let outside = "It stopped at undefined behaviour: a memory access outside its pointer's object.";
    assert_eq!(message_with(&["%p=i16[5, 6, 7]", "%i=3"], text), outside);
    let is_poison = |index: i8| {
        let body = format!(
            "%a = alloca i16\n %b = getelementptr inbounds i8, ptr %a, i8 {index}\n %r = ptrtoint ptr %b to i8\n ret i8 %r"
        );
        ending("run", &body).contains("poison")
    };
    assert_eq!([-1, 0, 2, 3].map(is_poison), [true, false, false, true]);
}

#[test]
fn a_call_without_a_body_can_be_given_its_result() {
    let text =
        "define <2 x i8> @f() {\n %v = call i16 @g()\n %r = bitcast i16 %v to <2 x i8>\n ret <2 x i8> %r\n}";
    assert_eq!(message_with(&["@g=0x0102"], text), "It returned <2, 1>.");
}

fn message(command: &str, text: &str) -> String {
    json(command, text)["message"].as_str().unwrap().into()
}

fn refusal(command: &str, text: &str) -> String {
    let (document, options) = (Document::read(text), options(command));
    let function = document.function(0).unwrap();
    let error = function.analyse(&options).err().unwrap();
    assert!(matches!(error, Error::Usage(_)));
    error.to_string()
}

#[test]
fn a_setting_must_be_a_number_that_fits() {
    let text = "define i8 @f(i8 %x) {\n ret i8 %x\n}";
    for (number, result) in [("255", "255"), ("-128", "128"), ("-0x1", "255"), ("0b101", "5"), ("true", "1")]
    {
        assert_eq!(json(&format!("run set=%x={number}"), text)["result"], result);
    }
    for number in ["256", "-129", "0x100"] {
        let cause = format!("`%x={number}` cannot be used in @f: the number does not fit in 8 bits");
        assert_eq!(refusal(&format!("run set=%x={number}"), text), cause);
    }
    for entry in ["%x=", "%x=1.5", "%x=--1", "%x=0x", "%x=ff", "%other=seven"] {
        assert!(refusal(&format!("run set={entry}"), text).contains("expected a whole number"), "{entry}");
    }
    assert_eq!(message("run set=%x=poison", text), "It returned poison.");
    assert!(refusal("run stop-at=%x=0", text).contains("expected a count"));
}

#[test]
fn a_register_takes_what_fits_its_own_width() {
    let text = "bb.0:\n liveins: $w0\n %0:gpr32 = COPY $w0\n %1:gpr32 = ADDWrr %0, %0\n";
    assert_eq!(json("run set=$x0=0x100000003", text)["values"][1]["value"], "6");
    assert!(refusal("run set=$w0=0x100000003", text).ends_with("does not fit in 32 bits"));
    assert_eq!(json("run set=$w0=poison", text)["values"][1]["value"], serde_json::Value::Null);
    assert_eq!(json("run set=$w5=1", text)["unused_settings"][0], "$w5=1");
}

#[test]
fn stops_where_it_is_asked_and_shows_the_way_there() {
    expect![[r#"
        It stopped at %total = 3, computed for the 3rd time.
        It ran 15 instructions, the last being %total = phi i32 [ 0, %entry ], [ %added, %loop….
          Input  Value
          %n     9      given
          Value   Times  Results
          %i      3      1, 2, 3
          %total  3      0, 1, 3
          %added  2      1, 3
          %next   2      2, 3
          %more   2      1, 1
          Block   Times
          %entry  1
          %loop   3
          %exit   0
    "#]]
    .assert_eq(&summary("run set=%n=9 stop-at=%total=3", SUM));
    expect!["It stopped on reaching %added = add i32 %total, %i for the 2nd time, with %total = 1, %i = 2."]
        .assert_eq(&message("run set=%n=9 stop-at=3=2", SUM));
    assert_eq!(json("run set=%n=2 stop-at=%total=3", SUM)["end"], "returned");
}

#[test]
fn an_alias_is_its_aliasee_unless_it_may_be_replaced() {
    let text = |linkage: &str| {
        format!(
            "@row = global {{ i8, [3 x i8] }} {{ i8 1, [3 x i8] c\"abc\" }}
            @tail = alias i8, getelementptr ({{ i8, [3 x i8] }}, ptr @row, i32 0, i32 1)
            @last = {linkage} alias i8, getelementptr (i8, ptr @tail, i32 2)
            @holder = constant ptr @last
            @twin = alias i8 (ptr), ptr @read
            define i8 @read(ptr %p) {{\n %v = load i8, ptr %p\n ret i8 %v\n}}
            define i8 @f() {{\n %p = load ptr, ptr @holder\n %v = call i8 @twin(ptr %p)\n ret i8 %v\n}}"
        )
    };
    assert_eq!(message("run", &text("internal")), "It returned 99.");
    assert_eq!(json("run", &text("weak"))["end"], "stuck");
}

#[test]
fn what_the_text_does_not_decide_is_unknown() {
    let load = "define i8 @f() {\n %v = load i8, ptr @g\n ret i8 %v\n}";
    for global in ["external global i8", "weak global i8 1", "externally_initialized global i8 1"] {
        let text = format!("@g = {global}\n{load}");
        assert_eq!(
            message("run", &text),
            "It returned, but @g may be set outside this text, and only a seed fills it."
        );
        assert!(json("run noise=1", &text)["result"].is_string());
    }
    let replaceable =
        "define weak i8 @g() {\n ret i8 1\n}\ndefine i8 @f() {\n %v = call i8 @g()\n ret i8 %v\n}";
    assert_eq!(message("run", replaceable), "It stopped: the linker may replace the body of @g.");
}

#[test]
fn objects_lie_where_narrow_pointers_reach() {
    let text = |bits: u32| {
        format!(
            "target datalayout = \"p:{bits}:8\"\n@a = global i8 3\n@b = global i8 40\n@to = global ptr @b
            define i8 @f() {{\n %s = alloca i8\n store i8 100, ptr %s\n %a = load i8, ptr @a\n %p = load ptr, ptr @to
              %b = load i8, ptr %p\n %c = load i8, ptr %s\n %ab = add i8 %a, %b\n %r = add i8 %ab, %c\n ret i8 %r\n}}"
        )
    };
    for bits in [8, 16, 24, 32, 128] {
        assert_eq!(json("run", &text(bits))["result"], "143", "{bits}");
    }
}

#[test]
fn null_is_an_address_where_the_langref_says_so() {
    let text = |access: &str, space: &str, attribute: &str| {
        format!(
            "define i8 @f() #0 {{\n store {access} i8 9, ptr {space} null\n %v = load {access} i8, ptr {space} null
            ret i8 %v\n}}\nattributes #0 = {{ {attribute} }}"
        )
    };
    assert_eq!(json("run", &text("", "", "nounwind"))["end"], "undefined");
    for text in [
        text("", "", "null_pointer_is_valid"),
        text("", "addrspace(3)", "cold"),
        text("volatile", "", "cold"),
    ] {
        assert_eq!(json("run", &text)["result"], "9", "{text}");
    }
}

#[test]
fn stack_objects_keep_their_distances() {
    let text = |objects: &str, kind: &str| {
        format!(
            "name: f\n{objects}\nbody: |\n  bb.0:\n    %0:gpr64sp = ADDXri %{kind}.0, 0, 0\n    %1:gpr32 = MOVi32imm 77
    STRWui %1, %0, 3\n    %2:gpr32 = LDRWui %{kind}.1, 0\n    $w0 = COPY %2\n    RET_ReallyLR implicit $w0\n"
        )
    };
    let objects = |list: &str, [first, second]: [&str; 2]| {
        format!(
            "{list}:\n  - {{ id: 0, size: 12, alignment: 4{first} }}\n  - {{ id: 1, size: 4, alignment: 4{second} }}"
        )
    };
    let local = objects("stack", [", local-offset: -20", ", local-offset: -8"]);
    assert_eq!(json("run", &text(&local, "stack"))["result"], "77");
    let fixed = objects("fixedStack", [", offset: 4", ", offset: 16"]);
    assert_eq!(json("run", &text(&fixed, "fixed-stack"))["result"], "77");
    assert_eq!(json("run", &text(&objects("stack", ["", ""]), "stack"))["end"], "stuck");
}

#[test]
fn a_skipped_call_leaves_what_it_is_given_unknown() {
    let body =
        "%a = alloca i8\n %b = alloca i8\n store i8 1, ptr %a\n store i8 2, ptr %b\n call void @g(ptr %a)\n";
    let then_load =
        |from: &str| ending("run skip-calls=on", &format!("{body} %v = load i8, ptr {from}\n ret i8 %v"));
    assert_eq!(then_load("%b"), "It returned 2.");
    assert_eq!(then_load("%a"), "It returned, but a skipped call may have written to this memory.");
    assert_eq!(
        ending("run skip-calls=on", "call void @abort()\n unreachable"),
        "It stopped: the code ends here, so a skipped call does not return."
    );
    let mir =
        "name: f\nstack:\n  - { id: 0, size: 4, alignment: 4 }\nbody: |\n  bb.0:\n    %0:gpr32 = MOVi32imm 5
    STRWui %0, %stack.0, 0\n    %1:gpr64sp = ADDXri %stack.0, 0, 0\n    $x0 = COPY %1
    BL @g, csr_aarch64_aapcs, implicit-def $lr, implicit $x0\n    %2:gpr32 = LDRWui %stack.0, 0
    $w0 = COPY %2\n    RET_ReallyLR implicit $w0\n";
    assert_eq!(json("run", mir)["end"], "stuck");
    assert_eq!(
        message("run skip-calls=on", mir),
        "It returned, but a skipped call may have written to this memory."
    );
}
