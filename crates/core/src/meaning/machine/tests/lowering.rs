//! What is the same on every target: physical registers, ill-formed input, and what users are told.

use expect_test::expect;

use super::{means, with_function};
use crate::meaning::Effects;
use crate::testing::{summary, why};

#[test]
fn flags_reach_a_reader_in_another_block_unless_two_settings_meet() {
    means(
        "aarch64",
        "bb.0:
           %0:gpr32 = COPY $w0
           %1:gpr32 = SUBSWri %0, 9, 0, implicit-def $nzcv
           Bcc 11, %bb.2, implicit $nzcv
         bb.1:
           %2:gpr32 = CSELWr %0, %1, 8, implicit $nzcv
           %3:gpr32 = SUBSWri %0, 1, 0, implicit-def $nzcv
         bb.2:
           %4:gpr32 = CSELWr %0, %1, 8, implicit $nzcv",
        expect![[r#"
            %1 = %0 - 9
            to %bb.2 if %0 <s 9
            %2 = (%0 >u 9) ? %0 : %1
            %3 = %0 - 1
            %4 = unknown ? %0 : %1
        "#]],
    );
}

#[test]
fn a_physical_register_gets_a_phi_of_the_width_that_is_read() {
    means(
        "aarch64",
        "bb.0:
           $w8 = MOVZWi 3, 0
         bb.1:
           $w8 = ADDWri $w8, 2, 0
           CBNZW $w8, %bb.1
         bb.2:
           RET_ReallyLR",
        expect![[r#"
            $w8@0 = 3
            $w8@bb.1 = phi($w8@0, $w8@1)
            $w8@1 = $w8@bb.1 + 2
            to %bb.1 if $w8@1 != 0
        "#]],
    );
}

#[test]
fn a_call_keeps_only_what_its_mask_preserves() {
    means(
        "aarch64",
        "$x9 = MOVZXi 1, 0
         $x19 = MOVZXi 2, 0
         BL @g, csr_aarch64_aapcs, implicit-def $lr, implicit $sp
         %0:gpr64 = COPY $x9
         %1:gpr64 = COPY $x19
         BL @g, csr_never_seen, implicit-def $lr, implicit $sp
         %2:gpr64 = COPY $x19",
        expect![[r#"
            %0 = unknown
            %1 = 2
            %2 = unknown
        "#]],
    );
}

#[test]
fn registers_that_no_table_declares_may_overlap() {
    means(
        "generic",
        "%0:_(s32) = G_CONSTANT i32 1
         $r3 = COPY %0
         %1:_(s32) = COPY $r3
         $x3 = FOO
         %2:_(s32) = COPY $r3",
        expect![[r#"
            %0 = 1
            %1 = %0
            %2 = unknown
        "#]],
    );
}

#[test]
fn a_phi_may_take_parts_of_registers() {
    means(
        "hexagon",
        "bb.0:
           %0:doubleregs = COPY $d0
           %1:intregs = COPY $r2
           J2_jumpt $p0, %bb.2
         bb.1:
           %2:intregs = A2_addi %1, 1
         bb.2:
           %3:intregs = PHI %0.isub_hi, %bb.0, %2, %bb.1",
        expect![[r#"
            to %bb.2 if trunc1($p0)
            %2 = %1 + 1
            %3 = phi(trunc32(…), %2)
        "#]],
    );
}

#[test]
fn operands_that_do_not_fit_their_row_give_no_value() {
    means(
        "aarch64",
        "%0:gpr32 = COPY $w0
         %1:gpr32 = ADDWri %0, 1
         %2:gpr64 = ADDXrr %0, %0
         %3:gpr32 = UBFMWri %0, %0, 3
         %4:gpr32 = CSELWr %0, %0, 99, implicit $nzcv
         %5:gpr32 = SBFMWri %0, 3, -7
         %6:gpr32 = INSERT_SUBREG %0, %0, %subreg.dsub",
        expect![[r#"
            %1 = unknown
            %2 = ADDXrr(%0, %0)
            %3 = UBFMWri _, _, 3(%0, %0)
            %4 = unknown
            %5 = SBFMWri _, 3, -7(%0)
            %6 = INSERT_SUBREG _, _, %subreg.dsub(%0, %0)
        "#]],
    );
}

#[test]
fn a_fragment_s_inputs_take_their_width_from_their_use() {
    means(
        "x86_64",
        "%2:gr32 = LEA64_32r %0, 4, %1, 8, $noreg",
        expect![[r#"
        %2 = (trunc32(%0) + (trunc32(%1) * 4)) + 8
    "#]],
    );
}

#[test]
fn effects_are_known_apart_from_values() {
    let body = "%0:fpr64 = nofpexcept FADDDrr $d0, $d1, implicit $fpcr
                %1:fpr128 = LD1Rv2d $x0 :: (load (s64))
                STRWui $w1, $x0, 0 :: (volatile store (s32))
                %2:gpr32 = NEVER_SEEN $w1";
    let effects: Vec<Effects> = with_function("aarch64", body, |function| {
        function
            .context()
            .function()
            .insts
            .keys()
            .map(|inst| function.context().meaning().effects(inst))
            .collect()
    });
    let (unexplained_read, volatile_write) =
        (Effects::READS | Effects::UNTOLD, Effects::WRITES | Effects::ORDERED);
    assert_eq!(
        effects,
        [Effects::empty(), unexplained_read, volatile_write, Effects::ANYTHING | Effects::ORDERED]
    );
}

#[test]
fn instructions_are_like_generic_ones() {
    let like = |target: &str, body: &str| {
        with_function(target, body, |function| {
            let all = (0..body.lines().count()).flat_map(|index| function.like(index).unwrap());
            all.map(|like| format!("{like}\n")).collect::<String>()
        })
    };
    let shown = [
        like(
            "aarch64",
            "%1:gpr32 = UBFMWri %0, 31, 30\n%2:gpr32 = SUBSWri %0, 4, 0, implicit-def $nzcv\n%3:gpr32 = EORWrr %1, %2",
        ),
        like(
            "x86_64",
            "%1:gr64 = LEA64r %0, 1, $noreg, 16, $noreg\n%2:gr32 = MOV32r0 implicit-def dead $eflags",
        ),
        like("riscv64", "%1:gpr = ADDIW %0, 3\n%2:gpr = SLT %0, %1"),
        like("generic", "%1:_(s64) = G_CONSTANT i64 1\n%2:_(s32) = G_SHL %0:_(s32), %1(s64)"),
    ];
    expect![[r#"
        mul i32 %0, 2
        add i32 %0, -4
        icmp i32 %0, 4
        add i64 %0, 16
        constant i32 0
        add i32 %0, 3
        icmp slt i64 %0, %1
        constant i64 1
        mul i32 %0, 2
    "#]]
    .assert_eq(&shown.concat());
}

#[test]
fn check_lists_opcodes_without_meaning_and_shows_rows() {
    let text = "bb.0:
        %0:gpr32 = COPY $w0
        %1:gpr32 = ADDWrs %0, %0, 2
        %2:fpr32 = SCVTFUWSri %1, implicit $fpcr
        %3:fpr32 = FNEGSr %2
        %4:fpr32 = FNEGSr %3";
    expect![[r#"
        1 block, 5 instructions, for AArch64, selected
        No meaning: FNEGSr (2), SCVTFUWSri (1)
    "#]]
    .assert_eq(&summary("check", text));
    expect![["
        %1:gpr32 = ADDWrs %0, %0, 2
          %1 = %0 + (%0 << 2)
        It is like add i32 %0, (%0 << 2).

        Its row in the table
          ADDWrs/32 d a b #shift: d = a + shifted(b, shift)
            shifted(x, shift) = shift >> 6 == 0 ? x << (shift & 63) : shift >> 6 == 1 ? x >>u (shift & 63) : \
                shift >> 6 == 2 ? x >>s (shift & 63) : fshr(x, x, shift & 63)
    "]]
    .assert_eq(&why("check", text, "%1"));
    expect![[r#"
        1 block, 2 instructions, for RISC-V, selected
        No meaning: ADDI (1)
        Nothing tells whether this is 32-bit or 64-bit RISC-V. Name the target as riscv32 or riscv64.
    "#]]
    .assert_eq(&summary("check", "bb.0:\n%0:gpr = COPY $x10\n%1:gpr = ADDI %0, 1"));
}
