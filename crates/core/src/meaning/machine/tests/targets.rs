//! What is particular to each target.

use expect_test::expect;

use super::means;

#[test]
fn generic_opcodes_follow_their_types() {
    means(
        "aarch64",
        "%0:_(s32) = COPY $w0
         %1:_(s64) = COPY $x1
         %2:_(p0) = G_INTTOPTR %1
         %3:_(s32) = G_SHL %0, %1(s64)
         %4:_(s32) = G_ICMP intpred(ult), %0(s32), %3
         %5:_(s32), %6:_(s1) = G_UADDO %0, %3
         %7:_(s32), %8:_(s32) = G_UNMERGE_VALUES %1(s64)
         %9:_(s64) = G_MERGE_VALUES %8(s32), %7(s32)
         %10:_(s32) = G_SEXTLOAD %2(p0) :: (load (s8))
         G_STORE %10(s32), %2(p0) :: (store (s16))
         %11:_(s32) = G_FADD %0, %0
         %12:_(<2 x s32>) = G_BITCAST %1(s64)
         %13:_(<2 x s32>) = G_ICMP intpred(eq), %12(<2 x s32>), %12",
        expect![[r#"
            %2 = cast(%1)
            %3 = %0 << trunc32(%1)
            %4 = zext32(%0 <u %3)
            %5 = %0 + %3
            %6 = uadd.overflows(%0, %3)
            %7 = trunc32(%1)
            %8 = trunc32(%1 >>u 32)
            %9 = zext64(%8) | (zext64(%7) << 32)
            %10 = sext32(load8(%2))
            store(%2, trunc16(%10))
            %11 = G_FADD(%0, %0)
            %12 = vector(trunc32(%1), trunc32(%1 >>u 32))
            %13 = sext32(%12 == %12)
        "#]],
    );
}

#[test]
fn a_compare_on_an_unknown_target_has_undefined_upper_bits() {
    means(
        "generic",
        "%0:_(s32) = COPY $r3\n%1:_(s32) = G_ICMP intpred(eq), %0(s32), %0",
        expect![[r#"
        %1 = anyext32(%0 == %0)
    "#]],
    );
}

#[test]
fn aarch64_immediates_are_decoded() {
    means(
        "aarch64",
        "%0:gpr32 = COPY $w0
         %1:gpr64 = COPY $x1
         %2:gpr32 = ANDWri %0, 7
         %3:gpr64 = EORXri %1, 60
         %4:gpr32 = UBFMWri %0, 30, 29
         %5:gpr32 = UBFMWri %0, 4, 11
         %6:gpr64 = SBFMXri %1, 0, 31
         %7:gpr64 = ADDXrx %1, %0, 50
         %8:gpr32 = nsw ORRWrs $wzr, %0, 0
         early-clobber %9:gpr64sp, %10:gpr32 = LDRBBpost %1, 1 :: (load (s8))
         %11:gpr64 = ADRP target-flags(aarch64-page) @g
         %12:gpr32 = LDRWui %11, target-flags(aarch64-pageoff, aarch64-nc) @g :: (load (s32))
         %13:gpr64 = ADRP target-flags(aarch64-page, aarch64-got) @g",
        expect![[r#"
            %2 = %0 & 255
            %3 = %1 ^ 0x5555555555555555
            %4 = %0 << 2
            %5 = (%0 >>u 4) & 255
            %6 = sext64(trunc32(%1))
            %7 = %1 + (sext64(%0) << 2)
            %8 = %0
            %10 = zext32(load8(%1))
            %9 = %1 + 1
            %11 = @g & -4096
            %12 = load32(%11 + (@g & 4095))
            %13 = target-flags(aarch64-page, aarch64-got) @g in ADRP()
        "#]],
    );
}

#[test]
fn aarch64_conditional_compares_become_logic() {
    means(
        "aarch64",
        "%0:gpr32 = COPY $w0
         %1:gpr32 = COPY $w1
         $wzr = ADDSWri %0, 5, 0, implicit-def $nzcv
         CCMPWr %0, %1, 4, 11, implicit-def $nzcv, implicit $nzcv
         %2:gpr32 = CSINCWr $wzr, $wzr, 0, implicit $nzcv",
        expect![[r#"
            %2 = zext32(((%0 >=s -5) | (%0 == %1)) ^ 1)
        "#]],
    );
}

#[test]
fn x86_partial_writes_keep_or_clear_the_rest() {
    means(
        "x86_64",
        "$eax = MOV32ri 305419896
         $ah = MOV8ri 0
         %0:gr32 = COPY $eax
         %1:gr64 = COPY $rax
         $ecx = COPY %0
         %2:gr64 = COPY $rcx
         %3:gr8 = COPY %0.sub_8bit_hi",
        expect![[r#"
            %0 = 0x12340078
            %1 = 0x12340078
            %2 = anyext64(%0)
            %3 = trunc8(%0 >>u 8)
        "#]],
    );
}

#[test]
fn riscv_depends_on_its_register_width() {
    let body = "%0:gpr = COPY $x10\n%1:gpr = SLL %0, %0\n%2:gpr = LUI 524288\n%3:gpr = ADDI $x0, -1";
    means(
        "riscv32",
        body,
        expect![[r#"
        %1 = %0 << (%0 & 31)
        %2 = 0x80000000
        %3 = -1
    "#]],
    );
    means(
        "riscv64",
        body,
        expect![[r#"
        %1 = %0 << (%0 & 63)
        %2 = 0xFFFFFFFF80000000
        %3 = -1
    "#]],
    );
}

#[test]
fn a_predicated_arm_instruction_selects_or_is_unknown() {
    means(
        "thumb",
        "t2CMPri $r0, 3, 14, $noreg, implicit-def $cpsr
         $r1 = t2ADDri $r0, 1, 0, $cpsr, $noreg
         $r2 = t2LDRi12 $r0, 0, 0, $cpsr :: (load (s32))
         %0:gpr = COPY $r1
         %1:gpr = COPY $r2",
        expect![[r#"
            %0 = ($r0 == 3) ? ($r0 + 1) : $r1
            %1 = ($r0 == 3) ? load32($r0) : $r2
        "#]],
    );
}

#[test]
fn thumb_shifts_through_the_carry_may_be_predicated() {
    means(
        "thumb",
        "t2CMPri $r0, 3, 14, $noreg, implicit-def $cpsr
         $r2 = t2RRX $r0, 0, $cpsr, $noreg, implicit $cpsr
         $r1 = t2LSRs1 $r0, 0, $cpsr, implicit-def $cpsr
         %0:gpr = COPY $r1
         %1:gpr = COPY $r2",
        expect![[r#"
            %0 = ($r0 == 3) ? ($r0 >>u 1) : $r1
            %1 = ($r0 == 3) ? ((zext32($r0 >=u 3) << 31) | ($r0 >>u 1)) : $r2
        "#]],
    );
}

#[test]
fn registers_past_the_allowance_of_phis_are_unknown() {
    let writes: String =
        (0..256).map(|n| format!("$vgpr{n} = V_MOV_B32_e32 $vgpr{n}, implicit $exec\n")).collect();
    // Each of these nested loops needs a PHI for every register.
    let headers: String = (1..400).map(|n| format!("bb.{n}:\nS_NOP 0\n")).collect();
    let latches: String = (1..400)
        .map(|n| format!("bb.{}:\nS_CBRANCH_SCC1 %bb.{}, implicit $scc\n", 399 + n, 400 - n))
        .collect();
    let reads = "%first:vgpr_32 = COPY $vgpr0\n%last:vgpr_32 = COPY $vgpr255\n";
    let body = format!("bb.0:\n{writes}{headers}{reads}{writes}{latches}bb.799:\nS_ENDPGM 0");
    super::with_function("amdgcn", &body, |function| {
        let (function, meaning) = (function.context().function(), function.context().meaning());
        let shown = ["%first", "%last"].map(|name| {
            meaning.expression(function, crate::report::find_value(function, name).unwrap().into())
        });
        assert_eq!(shown, ["$vgpr0@bb.399", "unknown"]);
    });
}

#[test]
fn a_hexagon_hardware_loop_is_a_counter() {
    means(
        "hexagon",
        "bb.0:
           successors: %bb.1
           J2_loop0i %bb.1, 25, implicit-def $lc0, implicit-def $sa0, implicit-def $usr
         bb.1:
           successors: %bb.1, %bb.2
           ENDLOOP0 %bb.1, implicit-def $pc, implicit-def $lc0, implicit $sa0, implicit $lc0
         bb.2:
           PS_jmpret $r31, implicit-def dead $pc",
        expect![[r#"
            $lc0@0 = 25
            $lc0@bb.1 = phi($lc0@0, $lc0@1)
            $lc0@1 = $lc0@bb.1 - 1
            to %bb.1 if $lc0@bb.1 >u 1
        "#]],
    );
}

#[test]
fn a_hexagon_packet_reads_before_it_writes() {
    means(
        "hexagon",
        "BUNDLE implicit-def $r0, implicit-def $r1, implicit $r0, implicit $r1 {
           $r0 = A2_addi $r1, 1
           $r1 = A2_addi $r0, 2
         }
         %0:intregs = COPY $r1",
        expect![[r#"
            %0 = $r0 + 2
        "#]],
    );
}

#[test]
fn an_amdgpu_mask_is_opaque_but_for_its_own_lane() {
    means(
        "amdgpu",
        "%0:vgpr_32 = COPY $vgpr0
         %1:sreg_64 = V_CMP_LT_U32_e64 %0, 9, implicit $exec
         %2:sreg_64 = S_AND_B64 %1, $exec, implicit-def dead $scc
         %3:vgpr_32 = V_CNDMASK_B32_e64 0, 7, 0, %0, %2, implicit $exec
         %4:sreg_32 = V_READFIRSTLANE_B32 %3, implicit $exec
         $vgpr1 = V_MOV_B32_e32 1, implicit $exec
         $exec = COPY %2
         %5:vgpr_32 = COPY $vgpr1
         %6:vgpr_32 = V_CNDMASK_B32_e64 0, 7, 0, %0, %1, implicit $exec",
        expect![[r#"
            %1 = ballot(%0 <u 9, $exec)
            %2 = %1 & $exec
            %3 = (%0 <u 9) ? %0 : 7
            %4 = first_lane(%3, $exec)
            %5 = unknown
            %6 = own_lane(%1) ? %0 : 7
        "#]],
    );
}

#[test]
fn some_x86_opcodes_treat_the_rest_of_a_register_in_their_own_way() {
    means(
        "x86_64",
        "$rax = MOV64ri -1
         $ax = NOT16r_ND $cx
         %0:gr64 = COPY $rax
         $rdx = MOV64ri -1
         $edx = BSF32rr $edx, $ecx, implicit-def $eflags
         %1:gr64 = COPY $rdx
         $rbx, $rbx = MULX64rr $rcx, implicit $rdx
         %2:gr64 = COPY $rbx",
        expect![[r#"
            %0 = zext64($cx ^ -1)
            %1 = (unknown & 0xFFFFFFFF00000000) | zext64(($ecx == 0) ? -1 : cttz($ecx))
            %2 = unknown
        "#]],
    );
}

#[test]
fn a_scaled_index_is_not_taken_for_a_plain_one() {
    means(
        "amdgcn",
        "%0:sreg_64 = COPY $sgpr0_sgpr1
         %1:vgpr_32 = COPY $vgpr0
         %2:vgpr_32 = GLOBAL_LOAD_USHORT_SADDR %0, %1, 0, 1, implicit $exec :: (load (s16))
         %3:vgpr_32 = GLOBAL_LOAD_USHORT_SADDR %0, %1, 0, 2049, implicit $exec :: (load (s16))
         GLOBAL_STORE_DWORD_SADDR %1, %1, %0, 0, 2048, implicit $exec :: (store (s32))",
        expect![[r#"
            %2 = zext32(load16(%0 + zext64(%1)))
            %3 = unknown
        "#]],
    );
}

#[test]
fn a_dumped_mask_keeps_the_registers_that_it_lists() {
    means(
        "x86_64",
        "$ebx = MOV32ri 1
         $r12d = MOV32ri 2
         $r13d = MOV32ri 3
         CALL64pcrel32 @g, <regmask $bl $ebx $rbx $r13d $r12>
         %0:gr32 = COPY $ebx
         %1:gr32 = COPY $r12d
         %2:gr32 = COPY $r13d",
        expect![[r#"
            %0 = 1
            %1 = 2
            %2 = unknown
        "#]],
    );
    means(
        "aarch64",
        "$w20 = MOVi32imm 1
         BL @g, <regmask $fp $lr $s10 $s11 and 92 more...>
         %0:gpr32 = COPY $w20
         BL @g, <regmask $fp $lr $s10 $s11 and 9 more...>
         %1:gpr32 = COPY $w20",
        expect![[r#"
            %0 = 1
            %1 = unknown
        "#]],
    );
}
