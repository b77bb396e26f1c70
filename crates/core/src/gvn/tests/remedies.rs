//! Why a load stays: every obstacle is listed, and every remedy works.

use expect_test::expect;

use super::random::repetitive_program;
use crate::testing::{options, why, with_remedies};
use crate::{Document, Question};

fn diagnosis(text: &str, load: &str) -> String {
    why("gvn", text, load)
        .split_once("\n\nWhat ")
        .map_or_else(String::new, |(_, rest)| format!("What {rest}"))
}

#[test]
fn every_write_in_the_way_is_named_and_only_sufficient_promises_are_offered() {
    let text = r#"
        declare i32 @log(ptr)
        define i32 @f(ptr %a, ptr %b, ptr %k) {
          store i32 0, ptr %b
          %first = load i32, ptr %k, !tbaa !0
          store i8 1, ptr %a, !tbaa !3
          %n = call i32 @log(ptr %b)
          %second = load i32, ptr %k, !tbaa !0
          ret i32 %second
        }
        !0 = !{!1, !1, i64 0}
        !1 = !{!"int", !2, i64 0}
        !2 = !{!"omnipotent char", !4, i64 0}
        !3 = !{!2, !2, i64 0}
        !4 = !{!"root"}"#;
    expect![[r#"
        What is in the way
        It would go if none of these could change what it rests on. Each alone is enough to keep it.
          store i8 1, ptr %a: the argument %k and the argument %a may point into the same object. In the source it is a char store, which may alias anything.
          %n = call i32 @log(ptr %b): the argument %k and the argument %b may point into the same object.

        What would remove it
        Each line works by itself. A change of the text is a promise, and it is for you to know that it is true.
          noalias on %k. In the source: restrict.
          memory(read) on %n = call i32 @log(ptr %b) and noalias on %a. In the source: __attribute__((pure)) on the function, and restrict.
          Using %first again. In the source: a local copy.
    "#]].assert_eq(&diagnosis(text, "%second"));
}

#[test]
fn no_write_is_blamed_for_a_first_read() {
    let told = why(
        "gvn",
        "define i32 @f(ptr %p, ptr %q) {\n store i32 1, ptr %q\n %v = load i32, ptr %p\n ret i32 %v\n}",
        "%v",
    );
    assert!(told.contains("Even if no write were in its way") && !told.contains("noalias"), "{told}");
}

#[test]
fn a_load_in_a_loop_says_what_keeps_it_there() {
    let text = "
        define void @f(ptr %out, ptr %scale, i32 %n) {
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %body ]
          %more = icmp slt i32 %i, %n
          br i1 %more, label %body, label %exit
        body:
          %by = load i32, ptr %scale
          %at = getelementptr i32, ptr %out, i32 %i
          %old = load i32, ptr %at
          %new = mul i32 %old, %by
          store i32 %new, ptr %at
          %next = add i32 %i, 1
          br label %loop
        exit:
          ret void
        }";
    let hoisting =
        |load| why("gvn", text, load).split_once("\n\nIt c").map(|(_, rest)| format!("It c{rest}")).unwrap();
    expect![[r#"
        It cannot be hoisted out of %loop
          yes Its address is the same in every iteration.
          NO  It is conditional: br i1 %more, label %body, label %exit may keep it from running, and its address may not be safe to read then.
          NO  The loop may write what it reads.
          store i32 %new, ptr %at: the argument %scale and the argument %out may point into the same object.

        What would let it be hoisted
        Each line works by itself. A change of the text is a promise, and it is for you to know that it is true.
          noalias on %scale and dereferenceable(4) on %scale. In the source: restrict, and a reference, or [static 1] in C.
          noalias on %out and dereferenceable(4) on %scale. In the source: restrict, and a reference, or [static 1] in C.
          Loading it once, at the end of %entry. In the source: a local copy.
    "#]].assert_eq(&hoisting("%by"));
    expect![[r#"
        It cannot be hoisted out of %loop
          NO  Its address rests on a value that the loop computes.
    "#]]
    .assert_eq(&hoisting("%old"));
}

#[test]
fn each_offered_remedy_gives_the_promised_result() {
    let mut applied = 0;
    for text in (0..30).map(repetitive_program) {
        let is_load = |line: &&str| line.contains(" = load ");
        for load in text
            .lines()
            .skip_while(|line| *line != "b0:")
            .filter(is_load)
            .filter_map(|line| line.split_whitespace().next())
            .take(8)
        {
            applied +=
                with_remedies(&options("gvn"), &text, &Question::about(load), |promise, options, mended| {
                    let document = Document::read(mended);
                    let function = document.functions().last().unwrap();
                    let told = function.analyse(options).unwrap().why(&load.into()).unwrap_or_else(|_| {
                        assert!(!mended.contains(&format!("{load} =")));
                        " redundant?".into()
                    });
                    let is_kept = told.contains(" redundant?")
                        || promise.contains("hoisted") && told.contains("It could be hoisted");
                    assert!(is_kept, "{promise}\n{told}\n{mended}");
                });
        }
    }
    assert!(applied > 40, "{applied}");
}
