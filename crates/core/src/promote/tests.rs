use expect_test::expect;

use crate::Verdict;
use crate::interpreter::{End, Inputs, execute};
use crate::testing::seeds;
use crate::testing::{emit, listing, steps, why, with_context};
use crate::verify::tests::verdict;

const SUM: &str = "define i32 @sum(i32 %0) {
  %2 = alloca i32
  %3 = alloca i32
  %total = alloca i32
  store i32 %0, ptr %2
  store i32 0, ptr %3 ; i = 0
  store i32 0, ptr %total
  br label %4

4:                                                ; preds = %8, %1
  %5 = load i32, ptr %3
  %6 = load i32, ptr %2
  %7 = icmp slt i32 %5, %6 ; i < n
  br i1 %7, label %8, label %12

8:                                                ; preds = %4
  %9 = load i32, ptr %total
  %10 = add i32 %9, %5
  store i32 %10, ptr %total
  %11 = add nsw i32 %5, 1
  store i32 %11, ptr %3
  br label %4

12:                                               ; preds = %4
  %13 = load i32, ptr %total
  ret i32 %13
}
";

#[test]
fn slots_become_phis_and_the_rest_is_numbered_anew() {
    expect![[r#"
        define i32 @sum(i32 %0) {
          br label %2

        2:                                                ; preds = %4, %1
          %slot1.0 = phi i32 [ 0, %1 ], [ %6, %4 ]
          %total.0 = phi i32 [ 0, %1 ], [ %5, %4 ]
          %3 = icmp slt i32 %slot1.0, %0 ; i < n
          br i1 %3, label %4, label %7

        4:                                                ; preds = %2
          %5 = add i32 %total.0, %slot1.0
          %6 = add nsw i32 %slot1.0, 1
          br label %2

        7:                                               ; preds = %2
          ret i32 %total.0
        }
    "#]]
    .assert_eq(&emit("promote", SUM));
    expect![[r#"
        %13 is the PHI for %total in %4
          from %1: 0
          from %8: %10
    "#]]
    .assert_eq(&why("promote", SUM, "%13"));
    expect![[r#"
        %2 can be promoted.
        %3 can be promoted.
        %total can be promoted.
        Stores to %3 meet in %4, which is in their iterated dominance frontier and gets a PHI.
        Stores to %total meet in %4, which is in their iterated dominance frontier and gets a PHI.
        Renaming goes down the dominator tree into %1.
        %2 now holds %0.
        %3 now holds 0.
        %total now holds 0.
        Renaming goes down the dominator tree into %4.
        %5 is what %3 holds: the PHI for %3 in %4.
        %6 is what %2 holds: %0.
        Renaming goes down the dominator tree into %8.
        %9 is what %total holds: the PHI for %total in %4.
        %total now holds %10.
        %3 now holds %11.
        Renaming goes down the dominator tree into %12.
        %13 is what %total holds: the PHI for %total in %4.
    "#]]
    .assert_eq(&steps("promote", SUM));
}

#[test]
fn slots_that_must_stay_say_why() {
    let text = "define void @f(i32 %n) {
  %passed = alloca i32
  %stored = alloca ptr
  %volatile = alloca i32
  %punned = alloca i32
  %many = alloca i32, i32 %n
  call void @g(ptr %passed)
  store ptr %stored, ptr %stored
  store volatile i32 1, ptr %volatile
  %real = load float, ptr %punned
  ret void
}";
    expect![[r#"
        %passed = alloca i32  ; stays: call void @g(ptr %passed) uses its address
        %stored = alloca ptr  ; stays: store ptr %stored, ptr %stored uses its address
        %volatile = alloca i32  ; stays: store volatile i32 1, ptr %volatile is volatile
        %punned = alloca i32  ; stays: %real = load float, ptr %punned takes it as another type
        %many = alloca i32, i32 %n  ; stays: it is not a single value in the entry block
    "#]]
    .assert_eq(&listing("promote", text));
    assert_eq!(emit("promote", text), text);
}

#[test]
fn a_phi_has_an_input_for_every_edge() {
    let text = "define i8 @f(i8 %x) {
entry:
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(ptr %slot)
  switch i8 %x, label %set [ i8 1, label %end
                             i8 2, label %end ]
set:
  store i8 7, ptr %slot
  br label %end
dead:
  %never = load i8, ptr %slot
  store i8 %never, ptr %slot
  br label %end
end:
  %result = load i8, ptr %slot
  ret i8 %result
}";
    expect![[r#"
        define i8 @f(i8 %x) {
        entry:
          switch i8 %x, label %set [ i8 1, label %end
                                     i8 2, label %end ]
        set:
          br label %end
        dead:
          br label %end
        end:
          %slot.0 = phi i8 [ undef, %entry ], [ undef, %entry ], [ 7, %set ], [ undef, %dead ]
          ret i8 %slot.0
        }"#]]
    .assert_eq(&emit("promote", text));
}

#[test]
fn a_debugger_still_finds_the_variable() {
    let text = "define i8 @f(i1 %c) {
entry:
  %slot = alloca i8
    #dbg_declare(ptr %slot, !1, !DIExpression(), !2)
  call void @llvm.dbg.declare(metadata ptr %slot, metadata !1, metadata !DIExpression())
  store i8 1, ptr %slot
  br i1 %c, label %set, label %end
set:
  store i8 2, ptr %slot
  br label %end
end:
  %result = load i8, ptr %slot
  ret i8 %result
}";
    expect![[r#"
        define i8 @f(i1 %c) {
        entry:
          #dbg_value(i8 1, !1, !DIExpression(), !2)
          br i1 %c, label %set, label %end
        set:
          #dbg_value(i8 2, !1, !DIExpression(), !2)
          br label %end
        end:
          %slot.0 = phi i8 [ 1, %entry ], [ 2, %set ]
          #dbg_value(i8 %slot.0, !1, !DIExpression(), !2)
          ret i8 %slot.0
        }"#]]
    .assert_eq(&emit("promote", text));
}

/// Blocks that branch anywhere, irreducibly too, and compute in three slots until their fuel runs out.
fn random_program(seed: u64) -> String {
    let mut dice = fastrand::Rng::with_seed(seed);
    let slots = ["a", "b", "c", "fuel"]
        .map(|slot| format!("%{slot} = alloca i8\nstore i8 {}, ptr %{slot}\n", dice.u8(20..40)));
    let count = dice.u8(2..9);
    let block = |n: u8| {
        let [from, other, to] = [(); 3].map(|()| dice.choice(["a", "b", "c"]).unwrap());
        let stored = dice.choice([format!("%z{n}"), format!("%z{n}"), format!("%x{n}"), "3".into()]).unwrap();
        let [then, otherwise] = [(); 2].map(|()| dice.u8(..count));
        format!(
            "b{n}:\n%x{n} = load i8, ptr %{from}\n%y{n} = load i8, ptr %{other}\n%z{n} = add i8 %x{n}, %y{n}\n\
             store i8 {stored}, ptr %{to}\n%f{n} = load i8, ptr %fuel\n%g{n} = sub i8 %f{n}, 1\nstore i8 %g{n}, ptr %fuel\n\
             %e{n} = icmp eq i8 %g{n}, 0\nbr i1 %e{n}, label %end, label %on{n}\n\
             on{n}:\n%h{n} = xor i8 %z{n}, %g{n}\n%o{n} = trunc i8 %h{n} to i1\nbr i1 %o{n}, label %b{then}, label %b{otherwise}\n"
        )
    };
    let blocks: String = (0..count).map(block).collect();
    let end = "end:\n%p = load i8, ptr %a\n%q = load i8, ptr %b\n%r = sub i8 %p, %q\nret i8 %r";
    format!("define i8 @f() {{\nentry:\n{}br label %b0\n{blocks}{end}\n}}\n", slots.concat())
}

#[test]
fn promoted_programs_give_the_same_results() {
    let result = |text: &str| with_context(text, |cx| execute(cx, &Inputs::default(), &mut ()).end);
    for text in (0..300).map(random_program) {
        let (promoted, expected) = (emit("promote", &text), result(&text));
        assert!(!promoted.contains("alloca") && matches!(expected, End::Returned(_)), "{promoted}");
        assert_eq!(result(&promoted), expected, "{text}\n{promoted}");
    }
}

#[test]
fn promotions_are_proved() {
    let mut proved = 0;
    for text in seeds(60).map(random_program) {
        let found = verdict(&text, &emit("promote", &text), "trips=40");
        assert!(found == Verdict::Proved || found.reason().contains("irreducible"), "{found:?}\n{text}");
        proved += usize::from(found == Verdict::Proved);
    }
    assert!(proved > 10, "{proved}");
}
