//! Loops in the instructions of targets.

use expect_test::expect;

use crate::testing::{listing, summary};

fn function(body: &str) -> String {
    let lines: String = body
        .lines()
        .map(|line| format!("  {}{}\n", if line.trim().ends_with(':') { "" } else { "  " }, line.trim()))
        .collect();
    format!("name: f\nbody: |\n{lines}")
}

fn verdict(command: &str, body: &str) -> String {
    summary(command, &function(body)).lines().next().unwrap().to_owned()
}

#[test]
fn a_byte_counter_on_aarch64() {
    let body = "bb.0:
        %0:gpr32 = MOVi32imm 200
        bb.1:
        %1:gpr32common = PHI %0, %bb.0, %4, %bb.1
        %2:gpr32common = ADDWri %1, 10, 0
        %3:gpr32sp = ANDWri %2, 7
        %4:gpr32all = COPY %2
        %5:gpr32 = SUBSWri %3, 100, 0, implicit-def $nzcv
        Bcc 8, %bb.1, implicit $nzcv
        bb.2:
        RET_ReallyLR";
    expect![[r#"
        bb.0:  ; preheader of %bb.1
        bb.1:  ; loop: 6 trips
        %1:gpr32common = PHI %0, %bb.0, %4, %bb.1  ; {200,+,10}<%bb.1>
        %2:gpr32common = ADDWri %1, 10, 0  ; {210,+,10}<%bb.1>
        %3:gpr32sp = ANDWri %2, 7  ; zext32({-46,+,10}<%bb.1>)
        %4:gpr32all = COPY %2  ; {210,+,10}<%bb.1>
        Bcc 8, %bb.1, implicit $nzcv  ; latch and exit of %bb.1
    "#]]
    .assert_eq(&listing("loops", &function(body)));
}

#[test]
fn a_word_counter_on_riscv_meets_a_bound_of_64_bits() {
    let body = "bb.0:
        %0:gpr = COPY $x10
        %1:gpr = ADDI $x0, 0
        bb.1:
        %2:gpr = PHI %1, %bb.0, %3, %bb.1
        %3:gpr = ADDIW %2, 1
        BLT %3, %0, %bb.1
        bb.2:
        PseudoRET";
    expect![[r#"
        bb.0:  ; preheader of %bb.1
        bb.1:  ; loop: smax(trunc32(smax(%0, -2147483648)), 1) trips, if it ends
        %2:gpr = PHI %1, %bb.0, %3, %bb.1  ; sext64({0,+,1}<%bb.1>)
        %3:gpr = ADDIW %2, 1  ; sext64({1,+,1}<%bb.1>)
        BLT %3, %0, %bb.1  ; latch and exit of %bb.1
    "#]]
    .assert_eq(&listing("loops", &function(body)));
}

#[test]
fn hexagon_in_both_modes() {
    let body = "bb.0:
        %0:intregs = A2_tfrsi 0
        bb.1:
        %1:intregs = PHI %0, %bb.0, %2, %bb.1
        %2:intregs = A2_addi %1, 4
        %3:predregs = C2_cmpgti %2, 99
        J2_jumpf %3, %bb.1, implicit-def $pc
        bb.2:
        PS_jmpret $r31, implicit-def $pc";
    expect!["Loop %bb.1: 25 trips"].assert_eq(&verdict("loops", body));
    expect!["Loop %bb.1: induction register %1, 25 trips"].assert_eq(&verdict("loops mode=llvm", body));
}

#[test]
fn a_hardware_loop() {
    let body = "bb.0:
        J2_loop0i %bb.1, 25, implicit-def $lc0, implicit-def $sa0, implicit-def $usr
        bb.1:
        ENDLOOP0 %bb.1, implicit-def $pc, implicit-def $lc0, implicit $sa0, implicit $lc0
        bb.2:
        PS_jmpret $r31, implicit-def $pc";
    expect!["Loop %bb.1: 25 trips"].assert_eq(&verdict("loops", body));
}

#[test]
fn a_load_that_bumps_its_pointer_gives_one_recurrence() {
    let body = "bb.0:
        %0:intregs = COPY $r0
        bb.1:
        %1:intregs = PHI %0, %bb.0, %3, %bb.1
        %2:intregs, %3:intregs = L2_loadri_pi %1, 8 :: (load (s32))
        %4:predregs = C2_cmpeqi %2, 0
        J2_jumpf %4, %bb.1, implicit-def $pc
        bb.2:
        PS_jmpret $r31, implicit-def $pc";
    expect![[r#"
        bb.0:  ; preheader of %bb.1
        bb.1:  ; loop: no trip count
        %1:intregs = PHI %0, %bb.0, %3, %bb.1  ; {%0,+,8}<%bb.1>
        %2:intregs, %3:intregs = L2_loadri_pi %1, 8 :: (load (s32))  ; {%0 + 8,+,8}<%bb.1>
        J2_jumpf %4, %bb.1, implicit-def $pc  ; latch and exit of %bb.1
    "#]]
    .assert_eq(&listing("loops", &function(body)));
}

#[test]
fn a_conditional_return_is_an_exit_without_an_edge() {
    let body = "bb.0:
        %0:rgpr = t2MOVi 0, 14, $noreg, $noreg
        bb.1:
        successors: %bb.2
        %1:rgpr = PHI %0, %bb.0, %2, %bb.2
        t2CMPri $r0, 0, 14, $noreg, implicit-def $cpsr
        tBX_RET 0, $cpsr
        bb.2:
        %2:rgpr = t2ADDri %1, 1, 14, $noreg, $noreg
        t2CMPri %2, 10, 14, $noreg, implicit-def $cpsr
        t2Bcc %bb.1, 1, $cpsr
        bb.3:
        tBX_RET 14, $noreg";
    expect!["Loop %bb.1: at most 10 trips"].assert_eq(&verdict("loops", body));
}
