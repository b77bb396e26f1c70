//! LLVM mode on IR.

use expect_test::expect;

use super::bits;
use crate::testing::steps;

const GUARDED: &str = "
    define void @f(i8 %x, i8 noundef %y, i8 range(i8 0, 4) %small) {
    entry:
      %early = shl i8 %y, 1
      %odd = trunc i8 %y to i1
      call void @llvm.assume(i1 %odd)
      %below = icmp ult i8 %y, 32
      %arm = select i1 %below, i8 %y, i8 %small
      %fits = icmp ult i8 %x, 16
      br i1 %fits, label %loop, label %exit
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %loop ]
      %guarded = add i8 %x, 0
      %one = and i8 %guarded, 3
      %two = or i8 %one, 1
      %next = add nsw i8 %i, 4
      br i1 %odd, label %loop, label %join
    join:
      %near = phi i8 [ %one, %loop ]
      %far = phi i8 [ %two, %loop ]
      %wide = sext i8 %x to i16
      br label %exit
    exit:
      ret void
    }";

#[test]
fn it_uses_assumes_branches_ranges_and_recurrences_and_one_level_of_a_phi() {
    let names = ["%small", "%early", "%odd", "%arm", "%i", "%guarded", "%two", "%near", "%far", "%wide"];
    expect![[r#"
        %small 000000?? 6
        %early ??????10 1
        %odd ? 1
        %arm 000????? 3
        %i 0?????00 1
        %guarded 0000???? 1
        %two 000000?1 6
        %near 000000?? 6
        %far ???????1 6
        %wide 000000000000???? 9
    "#]]
    .assert_eq(&bits("known-bits mode=llvm", GUARDED, &names));
}

#[test]
fn the_switches_that_mean_something_on_ir_apply() {
    expect![[r#"
        %i ???????? 1
        %guarded ???????? 1
        %two ???????1 1
    "#]]
    .assert_eq(&bits("known-bits mode=llvm through-phis=off depth=1", GUARDED, &["%i", "%guarded", "%two"]));
    assert!(
        crate::testing::listing("known-bits mode=llvm copy-costs-depth=on", GUARDED)
            .contains("IR has no COPY")
    );
}

#[test]
fn steps_name_the_function_to_look_in() {
    let told = steps("known-bits mode=llvm", GUARDED);
    for function in [
        "computeKnownBitsFromContext",
        "adjustKnownBitsForSelectArm",
        "matchSimpleRecurrence",
        "computeKnownBitsFromOperator",
    ] {
        assert!(told.contains(function), "{function}\n{told}");
    }
}
