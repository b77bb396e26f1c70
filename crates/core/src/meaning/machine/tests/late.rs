//! Code from after SSA: variables, physical registers and stack slots as values.

use std::collections::BTreeMap;

use expect_test::expect;

use super::means;
use super::programs::broken_bits;
use crate::testing::random::{Language, Recipe, program};
use crate::testing::{json, listing, options, why};
use crate::{Document, Question};

/// With the IR of a function that has the locals `%i` and `%shared`, of which the second escapes.
fn with_frame(body: &str) -> String {
    let body: String = body.lines().map(|line| format!("  {line}\n")).collect();
    format!(
        "--- |\n  target triple = \"aarch64\"\n  declare void @g(ptr)\n  define void @f() {{\n    %i = alloca i32\n    \
         %shared = alloca i32\n    call void @g(ptr %shared)\n    ret void\n  }}\n...\n---\nname: f\nstack:\n  \
         - {{ id: 0, type: spill-slot, offset: -4, size: 4 }}\n  - {{ id: 1, type: spill-slot, offset: -8, size: 4 }}\n  \
         - {{ id: 2, name: i, offset: -12, size: 4 }}\n  - {{ id: 3, name: shared, offset: -16, size: 4 }}\nbody: |\n{body}...\n"
    )
}

/// The low byte of what is returned, when 5 is stored in a slot and reloaded after some code.
fn reloaded(slot: &str, between: &str) -> String {
    let body = format!(
        "bb.0:\n$w8 = MOVZWi 5, 0\nSTRWui $w8, $sp, 3 :: (store (s32) into {slot})\n{between}\n\
         $w0 = LDRWui $sp, 3 :: (load (s32) from {slot})\nRET undef $lr, implicit $w0"
    );
    json("known-bits", &with_frame(&body))["result"]["bits"].as_str().unwrap()[24..].into()
}

#[test]
fn a_slot_keeps_its_value_unless_something_may_write_it() {
    let codes = [
        "BL @g, csr_aarch64_aapcs, implicit-def $lr",
        "BL &sincos, csr_aarch64_aapcs, implicit-def $lr",
        "STRWui $w1, $x2, 0 :: (store (s32) into %ir.p)",
        "STRWui $w1, $x2, 0 :: (store (s32))",
        "STRWui $w1, $x2, 0",
        "STRSui $s1, $sp, 3 :: (store (s32) into %stack.0), (store (s32) into %stack.2.i)",
    ];
    let row = |code| {
        format!(
            "{}  {code}\n",
            ["%stack.0", "%ir.i", "%ir.shared"].map(|slot| reloaded(slot, code)).join(" ")
        )
    };
    expect![[r#"
        00000101 00000101 ????????  BL @g, csr_aarch64_aapcs, implicit-def $lr
        00000101 ???????? ????????  BL &sincos, csr_aarch64_aapcs, implicit-def $lr
        00000101 00000101 ????????  STRWui $w1, $x2, 0 :: (store (s32) into %ir.p)
        00000101 ???????? ????????  STRWui $w1, $x2, 0 :: (store (s32))
        ???????? ???????? ????????  STRWui $w1, $x2, 0
        ???????? ???????? ????????  STRSui $s1, $sp, 3 :: (store (s32) into %stack.0), (store (s32) into %stack.2.i)
    "#]].assert_eq(&codes.map(row).concat());
}

#[test]
fn a_bit_is_followed_back_through_a_paired_spill() {
    let body = "bb.0:\nliveins: $w0, $w1\n$w8 = UBFMWri $w0, 28, 27\n\
                STPWi $w8, $w1, $sp, 2 :: (store (s32) into %stack.0), (store (s32) into %stack.1)\n\
                BL @g, csr_aarch64_aapcs, implicit-def $lr\n$w0 = LDRWui $sp, 2 :: (load (s32) from %stack.1)";
    expect![[r#"
        Why bit 2 of $w0@3 is 0
        ????????????????????????????0000
          $w0@3 ????????????????????????????0000 has 0 in bit 2: the same as %stack.1@1
            %stack.1@1 ????????????????????????????0000 has 0 in bit 2: the same as $w8@0
              $w8@0 ????????????????????????????0000 has 0 in bit 2: from $w0 << 4
                the constant 4 has 1 in bit 2

        What stopped LLVM mode
        Only precise mode knows that bit 2 is 0.
        LLVM tracks known bits only while the code is in SSA form, so LLVM mode has nothing to say at this stage.
    "#]].assert_eq(&why("known-bits", &with_frame(body), Question::about("$w0@3").bit(2)));
}

#[test]
fn a_counter_in_a_stack_slot_is_counted() {
    let body = "bb.0:\nSTRWui $wzr, $sp, 1 :: (store (s32) into %ir.i)\nbb.1:\nsuccessors: %bb.1, %bb.2\n\
                $w8 = LDRWui $sp, 1 :: (load (s32) from %ir.i)\n$w8 = ADDWri $w8, 2, 0\n\
                STRWui $w8, $sp, 1 :: (store (s32) into %ir.i)\n$wzr = SUBSWri $w8, 20, 0, implicit-def $nzcv\n\
                Bcc 11, %bb.1, implicit $nzcv\nbb.2:\nRET undef $lr";
    expect![[r#"
        bb.0:  ; preheader of %bb.1
        bb.1:  ; loop: 10 trips  %ir.i@bb.1 {0,+,2}<%bb.1>
        $w8 = LDRWui $sp, 1 :: (load (s32) from %ir.i)  ; {0,+,2}<%bb.1>
        $w8 = ADDWri $w8, 2, 0  ; {2,+,2}<%bb.1>
        STRWui $w8, $sp, 1 :: (store (s32) into %ir.i)  ; {2,+,2}<%bb.1>
        Bcc 11, %bb.1, implicit $nzcv  ; latch and exit of %bb.1
    "#]]
    .assert_eq(&listing("loops", &with_frame(body)));
}

#[test]
fn each_definition_and_each_part_of_a_variable_is_a_value() {
    let body = "bb.0:\nsuccessors: %bb.1, %bb.2\nundef %0.sub_32bit:gr64 = MOV32ri 7\n%1:gr32 = COPY $edi\n\
                %1.sub_8bit:gr32 = MOV8ri 1\nTEST32rr %1, %1, implicit-def $eflags\nJCC_1 %bb.2, 4, implicit $eflags\n\
                bb.1:\n%0:gr64 = ADD64ri32 %0, 1, implicit-def dead $eflags\nbb.2:\n$rax = COPY %0\nRET 0, $rax";
    means(
        "x86_64",
        body,
        expect![[r#"
        %0.sub_32bit@0 = 7
        %1.sub_8bit@2 = 1
        to %bb.2 if ((%1@1 & -256) | zext32(%1.sub_8bit@2)) == 0
        %0@5 = zext64(%0.sub_32bit@0) + 1
        %0@bb.2 = phi(zext64(%0.sub_32bit@0), %0@5)
        $rax@6 = %0@bb.2
    "#]],
    );
}

#[test]
fn predicated_accesses_and_returns_have_a_meaning() {
    let thumb = "bb.0:\nsuccessors: %bb.1\nt2CMPri $r0, 0, 14, $noreg, implicit-def $cpsr\nt2IT 1, 4, implicit-def $itstate\n\
                 t2STRi12 $r0, $r1, 0, 1, $cpsr :: (store (s32))\ntBX_RET 1, $cpsr, implicit $r0\n\
                 bb.1:\n$r0 = t2MOVi 9, 14, $noreg, $noreg\ntBX_RET 14, $noreg, implicit $r0";
    let results =
        [0, 4].map(|number| json(&format!("run set=$r0={number} set=$r1=64"), thumb)["result"].clone());
    assert_eq!(results, ["9", "4"]);
    let packet = "bb.0:\nBUNDLE {\n$r0 = A2_tfrt $p0, $r1\n$r0 = A2_paddif $p0, $r0, 1\n$r1 = A2_tfr $r0\n}";
    means(
        "hexagon",
        packet,
        expect![[r#"
        $r0@1 = trunc1($p0) ? $r1 : $r0
        $r0@2 = (trunc1($p0) ^ 1) ? ($r0 + 1) : $r0@1
    "#]],
    );
}

#[test]
fn an_entry_of_a_jump_table_is_followed_to_its_branch() {
    let text = "name: f\njumpTable:\n  entries:\n    - id: 0\n      blocks: [ '%bb.1', '%bb.2' ]\nbody: |\n  bb.0:\n    \
                successors: %bb.1, %bb.2\n    $rcx = LEA64r $rip, 1, $noreg, %jump-table.0, $noreg\n    \
                $rax = MOVSX64rm32 $rcx, 4, $rdi, 0, $noreg :: (load (s32) from jump-table)\n    \
                $rax = ADD64rr $rax, $rcx, implicit-def dead $eflags\n    JMP64r $rax\n  \
                bb.1:\n    $eax = MOV32ri 10\n    RET64 $eax\n  bb.2:\n    $eax = MOV32ri 20\n    RET64 $eax\n";
    assert_eq!(
        [0, 1].map(|index| json(&format!("run set=$rdi={index}"), text)["result"].clone()),
        ["10", "20"]
    );
}

#[test]
fn a_text_that_has_left_ssa_is_named_but_not_rewritten() {
    let text = "bb.0:\n%0:gr32 = COPY $edi\n%0:gr32 = ADD32ri %0, 1, implicit-def dead $eflags\n";
    assert_eq!(json("check", text)["stage"], "out of SSA");
    assert_eq!(why("rename", text, "%0@1"), why("rename", text, "%0"));
    let refusal = Document::read(text).emit(&options("gvn")).unwrap_err();
    expect!["@body is not in SSA form, so a register may have changed by the time that another use would read it, and `gvn` cannot rewrite it safely"].assert_eq(&refusal.to_string());
}

/// As PHI elimination does it: each PHI copies a register of its own, which each predecessor sets last.
fn without_phis(text: &str) -> String {
    let (mut copies, mut blocks) = (BTreeMap::<String, Vec<String>>::new(), vec![Vec::new()]);
    for (line, number) in text.lines().zip(0..) {
        if line.trim_start().starts_with("bb.") {
            blocks.push(Vec::new());
        }
        let line = line.split_once(" = G_PHI ").map_or(line.to_owned(), |(result, inputs)| {
            let ty = &result[result.find(':').unwrap()..];
            for input in Vec::from_iter(inputs.split(", ")).chunks(2) {
                copies
                    .entry(format!("{}:", &input[1][1..]))
                    .or_default()
                    .push(format!("    %p{number}{ty} = COPY {}", input[0]));
            }
            format!("{result} = COPY %p{number}")
        });
        blocks.last_mut().unwrap().push(line);
    }
    for block in blocks.iter_mut().filter(|block| !block.is_empty()) {
        let end = block.iter().position(|line| line.trim_start().starts_with("G_BR")).unwrap_or(block.len());
        let own = copies.remove(block[0].trim()).unwrap_or_default();
        block.splice(end..end, own);
    }
    assert!(copies.is_empty(), "{copies:?}\n{text}");
    blocks.concat().join("\n")
}

#[test]
fn random_programs_mean_the_same_without_their_phis() {
    let mut rebuilt = 0;
    for seed in 0..60 {
        let before = program(seed, Language::Mir, &Recipe { memory: true, ..Recipe::default() });
        let after = without_phis(&before);
        rebuilt += u32::from(after.matches("%p").count() > 2);
        let counts = |text| {
            Vec::from_iter(
                json("loops", text)["loops"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|it| it["max_trip_count"].clone()),
            )
        };
        assert_eq!(counts(&before), counts(&after), "{after}");
        let ([old, new], known) =
            ([&before, &after].map(|text| json("run", text)), json("known-bits", &after));
        assert_eq!([&old["result"], &old["blocks"]], [&new["result"], &new["blocks"]], "{after}");
        assert_eq!(broken_bits(&known, &new), None, "{after}");
    }
    assert!(rebuilt > 30, "only {rebuilt} programs had PHIs");
}
