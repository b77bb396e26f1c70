//! Shapes in MIR.

use super::repeat;

pub fn copies(size: usize) -> String {
    let body = repeat(size, |n, next| format!("  %{next}:_(s32) = COPY %{n}\n"));
    format!(
        "bb.0:\n  %0:_(s32) = G_CONSTANT i32 12\n{body}  $w0 = COPY %{size}\n  RET_ReallyLR implicit $w0\n"
    )
}

pub fn flags_across_blocks(size: usize) -> String {
    let count = size / 3;
    let body = repeat(count, |n, next| {
        format!(
            "bb.{next}:\n  %v{next}:gpr32 = CSINCWr %v{n}, %v0, 11, implicit $nzcv\n  \
             Bcc 0, %bb.{}, implicit $nzcv\n  B %bb.{}\n",
            count + 1,
            next + 1
        )
    });
    format!(
        "bb.0:\n  %v0:gpr32common = COPY $w0\n  %d:gpr32 = SUBSWri %v0, 9, 0, implicit-def $nzcv\n\
             {body}bb.{}:\n  RET_ReallyLR\n",
        count + 1
    )
}

pub fn wide_phi(size: usize) -> String {
    let (count, end) = (size / 3, size / 3 + 1);
    let body = repeat(count, |n, next| {
        format!(
            "bb.{next}:\n  %v{next}:_(s32) = G_AND %v{n}, %v0\n  G_BRCOND %c, %bb.{end}\n  G_BR %bb.{}\n",
            next + 1
        )
    });
    let inputs: Vec<String> = (1..=count).map(|n| format!("%v{n}, %bb.{n}")).collect();
    format!(
        "bb.0:\n  %v0:_(s32) = COPY $w0\n  %c:_(s1) = G_TRUNC %v0\n{body}bb.{end}:\n  \
             %r:_(s32) = G_PHI {}\n  $w0 = COPY %r\n  RET_ReallyLR implicit $w0\n",
        inputs.join(", ")
    )
}

pub fn nested_loops(size: usize) -> String {
    let count = size / 5;
    let latch = |depth: usize| 2 * count + 1 - depth;
    let headers = repeat(count, |n, next| {
        format!("bb.{next}:\n  %i{next}:gpr32common = PHI %i{n}, %bb.{n}, %next{next}, %bb.{}\n", latch(next))
    });
    let latches = repeat(count, |outwards, _| {
        let n = count - outwards;
        format!(
            "bb.{}:\n  %next{n}:gpr32common = ADDWri %i{n}, 1, 0\n  \
             %d{n}:gpr32 = SUBSWri %next{n}, 9, 0, implicit-def $nzcv\n  \
             Bcc 3, %bb.{n}, implicit $nzcv\n  B %bb.{}\n",
            latch(n),
            latch(n - 1)
        )
    });
    format!("bb.0:\n  %i0:gpr32common = COPY $w0\n{headers}{latches}bb.{}:\n  RET_ReallyLR\n", latch(0))
}

/// Each diamond may change a register that the next one reads.
pub fn registers_across_calls(size: usize) -> String {
    let count = size / 4;
    let body = repeat(count, |n, next| {
        let register = n % 28;
        format!(
            "bb.{}:\n  %v{n}:gpr64 = COPY $x{register}\n  CBZX %v{n}, %bb.{}\nbb.{}:\n  \
             $x{register} = ADDXri %v{n}, 1, 0\n  \
             BL @f, csr_aarch64_aapcs, implicit-def $lr\n",
            2 * n,
            2 * next,
            2 * n + 1
        )
    });
    format!("{body}bb.{}:\n  RET_ReallyLR\n", 2 * count)
}

pub fn stack_objects(size: usize) -> String {
    let count = size / 3;
    let objects = repeat(count, |n, _| format!("  - {{ id: {n}, size: 8, alignment: 8 }}\n"));
    let body = repeat(count, |n, next| {
        format!(
            "    %at{n}:_(p0) = G_FRAME_INDEX %stack.{n}\n    \
             G_STORE %v{n}(s64), %at{n}(p0) :: (store (s64) into %stack.{n})\n    \
             %v{next}:_(s64) = G_LOAD %at{0}(p0) :: (load (s64) from %stack.{0})\n",
            n / 2
        )
    });
    format!(
        "name: shape\nstack:\n{objects}body: |\n  bb.0:\n    %v0:_(s64) = COPY $x0\n{body}    RET_ReallyLR\n"
    )
}

pub fn bundle(size: usize) -> String {
    let body = repeat(size, |n, next| format!("    $w{} = ADDWri $w{}, 1, 0\n", next % 8, n % 8));
    format!("bb.0:\n  BUNDLE implicit-def $w0 {{\n{body}  }}\n  %r:gpr32 = COPY $w0\n  RET_ReallyLR\n")
}

pub fn wide_instruction(size: usize) -> String {
    let lanes = (0..size / 2).map(|n| format!("%v{n}:_(s8)")).collect::<Vec<_>>().join(", ");
    let vector = format!("<{} x s8>", size / 2);
    format!(
        "bb.0:\n  %in:_({vector}) = G_IMPLICIT_DEF\n  {lanes} = G_UNMERGE_VALUES %in\n  \
         %out:_({vector}) = G_BUILD_VECTOR {}\n  RET_ReallyLR\n",
        lanes.replace(":_(s8)", "")
    )
}

pub fn jump_tables(size: usize) -> String {
    let count = size / 3;
    let tables =
        repeat(count, |n, next| format!("    - {{ id: {n}, blocks: [ '%bb.{next}', '%bb.{count}' ] }}\n"));
    let body = repeat(count, |n, _| {
        format!(
            "  bb.{n}:\n    %i{n}:_(s64) = COPY $x0\n    %t{n}:_(p0) = G_JUMP_TABLE %jump-table.{n}\n    \
             G_BRJT %t{n}, %jump-table.{n}, %i{n}\n"
        )
    });
    format!("name: shape\njumpTable:\n  entries:\n{tables}body: |\n{body}  bb.{count}:\n    RET_ReallyLR\n")
}

/// Every block is a meeting point for each of 256 registers.
pub fn many_registers(size: usize) -> String {
    let count = size / 3;
    let body = repeat(count, |n, next| {
        let [result, left, right] = [7 * n, n, 3 * n].map(|register| register % 256);
        format!(
            "bb.{n}:\n  $vgpr{result} = V_ADD_U32_e32 $vgpr{left}, $vgpr{right}, implicit $exec\n  \
             S_CMP_EQ_U32 $sgpr0, 0, implicit-def $scc\n  S_CBRANCH_SCC1 %bb.{}, implicit $scc\n",
            count.min(next + 1)
        )
    });
    format!("{body}bb.{count}:\n  S_ENDPGM 0\n")
}
