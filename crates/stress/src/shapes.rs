//! Functions of about a given number of instructions, each stressing one way of being slow.

type Shape = fn(usize) -> String;

pub const SHAPES: &[(&str, Shape)] = &[
    ("straight line", straight_line),
    ("stores between loads", stores_between_loads),
    ("else-if ladder", ladder),
    ("guarded stores", guarded_stores),
    ("loops in a row", loops_in_a_row),
    ("nested loops", nested_loops),
    ("one large switch", large_switch),
    ("stack slots", stack_slots),
    ("chained blocks", chained_blocks),
    ("bare nested loops", bare_nested_loops),
    ("irreducible cycles", irreducible_cycles),
    ("pointer chain", pointer_chain),
    ("assumes of one value", assumes),
    ("MIR: copies", copies),
    ("MIR: flags across blocks", flags_across_blocks),
    ("MIR: one wide PHI", wide_phi),
    ("MIR: nested loops", machine_loops),
    ("MIR: registers across calls", registers_across_calls),
    ("MIR: stack objects", stack_objects),
    ("MIR: one bundle", bundle),
    ("MIR: one wide instruction", wide_instruction),
];

fn repeat(count: usize, part: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|n| part(n, n + 1)).collect()
}

fn ir(body: String) -> String {
    format!(
        "define i64 @shape(i64 %x0, ptr %out, ptr noalias %in) {{\nstart:\n  br label %b0\nb0:\n{body}}}\n"
    )
}

fn straight_line(size: usize) -> String {
    let count = size / 2;
    let body = repeat(count, |n, next| {
        format!("  %r{n} = lshr i64 %x{}, 3\n  %x{next} = sub i64 %x{n}, %r{n}\n", n * 3 / 4)
    });
    ir(format!("{body}  ret i64 %x{count}\n"))
}

fn stores_between_loads(size: usize) -> String {
    let count = size / 4;
    let body = repeat(count, |n, next| {
        format!(
            "  %at{n} = getelementptr inbounds i64, ptr %out, i64 {next}\n  store i64 %x{n}, ptr %at{n}\n  \
             %first{n} = load i64, ptr %out\n  %x{next} = xor i64 %x{n}, %first{n}\n"
        )
    });
    ir(format!("{body}  ret i64 %x{count}\n"))
}

fn ladder(size: usize) -> String {
    let count = size / 4;
    let rungs = repeat(count, |n, next| {
        format!(
            "  %is{n} = icmp eq i64 %x0, {n}\n  br i1 %is{n}, label %hit{n}, label %b{next}\n\
             hit{n}:\n  %r{n} = mul i64 %x0, 3\n  br label %end\nb{next}:\n"
        )
    });
    let inputs = repeat(count, |n, _| format!(", [ %r{n}, %hit{n} ]"));
    ir(format!("{rungs}  br label %end\nend:\n  %r = phi i64 [ %x0, %b{count} ]{inputs}\n  ret i64 %r\n"))
}

fn guarded_stores(size: usize) -> String {
    let count = size / 6;
    let body = repeat(count, |n, next| {
        format!(
            "  %seen{n} = load i64, ptr %in\n  %less{n} = icmp slt i64 %x{n}, %seen{n}\n  br i1 %less{n}, label %then{n}, label %b{next}\n\
             then{n}:\n  store i64 %x{n}, ptr %out\n  br label %b{next}\n\
             b{next}:\n  %x{next} = phi i64 [ %seen{n}, %then{n} ], [ %x{n}, %b{n} ]\n"
        )
    });
    ir(format!("{body}  ret i64 %x{count}\n"))
}

fn loops_in_a_row(size: usize) -> String {
    let count = size / 6;
    let body = repeat(count, |n, next| {
        format!(
            "  br label %loop{n}\nloop{n}:\n  %i{n} = phi i64 [ %x{n}, %b{n} ], [ %x{next}, %loop{n} ]\n  store i64 %i{n}, ptr %out\n  \
             %x{next} = add i64 %i{n}, 1\n  %done{n} = icmp sge i64 %x{next}, {n}\n  br i1 %done{n}, label %b{next}, label %loop{n}\nb{next}:\n"
        )
    });
    ir(format!("{body}  ret i64 %x{count}\n"))
}

fn nested_loops(size: usize) -> String {
    let count = size / 6;
    let headers = repeat(count, |n, next| {
        format!(
            "  br label %b{next}\nb{next}:\n  %x{next} = phi i64 [ %x{n}, %b{n} ], [ %next{next}, %latch{next} ]\n  store i64 %x{next}, ptr %out\n"
        )
    });
    let latches = repeat(count, |outwards, _| {
        let n = count - outwards;
        format!(
            "latch{n}:\n  %next{n} = add i64 %x{n}, 2\n  %more{n} = icmp ult i64 %next{n}, 100\n  br i1 %more{n}, label %b{n}, label %latch{}\n",
            n - 1
        )
    });
    ir(format!(
        "{headers}  br label %latch{count}\n{latches}latch0:\n  %r = load i64, ptr %in\n  ret i64 %r\n"
    ))
}

fn large_switch(size: usize) -> String {
    let count = size / 3;
    let cases = repeat(count, |n, _| format!("    i64 {n}, label %case{n}\n"));
    let arms = repeat(count, |n, _| {
        format!("case{n}:\n  %r{n} = or i64 %x0, 8\n  store i64 %r{n}, ptr %out\n  br label %end\n")
    });
    ir(format!(
        "  switch i64 %x0, label %end [\n{cases}  ]\n{arms}end:\n  %r = load i64, ptr %out\n  ret i64 %r\n"
    ))
}

fn stack_slots(size: usize) -> String {
    let count = size / 7;
    let slots = repeat(count, |n, _| format!("  %slot{n} = alloca i64\n"));
    let body = repeat(count, |n, next| {
        format!(
            "  store i64 0, ptr %slot{n}\n  %odd{n} = trunc i64 %x{n} to i1\n  br i1 %odd{n}, label %set{n}, label %b{next}\n\
             set{n}:\n  store i64 %x{n}, ptr %slot{n}\n  br label %b{next}\nb{next}:\n  %x{next} = load i64, ptr %slot{n}\n"
        )
    });
    ir(format!("{body}  ret i64 %x{count}\n")).replacen("start:\n", &format!("start:\n{slots}"), 1)
}

fn chained_blocks(size: usize) -> String {
    let body = repeat(size, |_, next| format!("  br label %b{next}\nb{next}:\n"));
    ir(format!("{body}  %r = load i64, ptr %in\n  ret i64 %r\n"))
}

fn bare_nested_loops(size: usize) -> String {
    let count = size / 2;
    let headers = repeat(count, |_, next| format!("  br label %b{next}\nb{next}:\n"));
    let latches =
        repeat(count, |n, next| format!("  br i1 %again, label %b{}, label %l{next}\nl{next}:\n", count - n));
    let innermost = "  store i64 0, ptr %out\n  %again = icmp eq i64 %x0, 0\n";
    ir(format!("{headers}{innermost}{latches}  %r = load i64, ptr %in\n  ret i64 %r\n"))
}

/// Each block can go to the next and to the one before, and the entry to either end.
fn irreducible_cycles(size: usize) -> String {
    let count = size / 3;
    let body = repeat(count, |n, next| {
        let before = n.max(1);
        format!(
            "b{next}:\n  store i64 {n}, ptr %out\n  %r{n} = load i64, ptr %in\n  br i1 %c, label %b{before}, label %b{}\n",
            next + 1
        )
    });
    ir(format!(
        "  %c = trunc i64 %x0 to i1\n  br i1 %c, label %b1, label %b{count}\n{body}b{}:\n  ret i64 %x0\n",
        count + 1
    ))
}

fn pointer_chain(size: usize) -> String {
    let count = size / 4;
    let body = repeat(count, |n, next| {
        format!(
            "  %step{n} = getelementptr i8, ptr %p{n}, i64 8\n  %p{next} = select i1 %c, ptr %step{n}, ptr %p{n}\n  \
             store i64 {n}, ptr %p{next}\n  %r{n} = load i64, ptr %step{n}\n"
        )
    });
    ir(format!("  %c = trunc i64 %x0 to i1\n  %p0 = alloca i8, i64 %x0\n{body}  ret i64 %x0\n"))
}

fn assumes(size: usize) -> String {
    let count = size / 3;
    let body = repeat(count, |n, _| {
        format!(
            "  %c{n} = icmp ne i64 %x0, {n}\n  call void @llvm.assume(i1 %c{n})\n  %r{n} = add i64 %x0, {n}\n"
        )
    });
    ir(format!("{body}  ret i64 %x0\n"))
}

fn copies(size: usize) -> String {
    let body = repeat(size, |n, next| format!("  %{next}:_(s32) = COPY %{n}\n"));
    format!(
        "bb.0:\n  %0:_(s32) = G_CONSTANT i32 12\n{body}  $w0 = COPY %{size}\n  RET_ReallyLR implicit $w0\n"
    )
}

fn flags_across_blocks(size: usize) -> String {
    let count = size / 3;
    let body = repeat(count, |n, next| {
        format!(
            "bb.{next}:\n  %v{next}:gpr32 = CSINCWr %v{n}, %v0, 11, implicit $nzcv\n  Bcc 0, %bb.{}, implicit $nzcv\n  B %bb.{}\n",
            count + 1,
            next + 1
        )
    });
    format!(
        "bb.0:\n  %v0:gpr32common = COPY $w0\n  %d:gpr32 = SUBSWri %v0, 9, 0, implicit-def $nzcv\n{body}bb.{}:\n  RET_ReallyLR\n",
        count + 1
    )
}

fn wide_phi(size: usize) -> String {
    let (count, end) = (size / 3, size / 3 + 1);
    let body = repeat(count, |n, next| {
        format!(
            "bb.{next}:\n  %v{next}:_(s32) = G_AND %v{n}, %v0\n  G_BRCOND %c, %bb.{end}\n  G_BR %bb.{}\n",
            next + 1
        )
    });
    let inputs: Vec<String> = (1..=count).map(|n| format!("%v{n}, %bb.{n}")).collect();
    format!(
        "bb.0:\n  %v0:_(s32) = COPY $w0\n  %c:_(s1) = G_TRUNC %v0\n{body}bb.{end}:\n  %r:_(s32) = G_PHI {}\n  $w0 = COPY %r\n  RET_ReallyLR implicit $w0\n",
        inputs.join(", ")
    )
}

fn machine_loops(size: usize) -> String {
    let count = size / 5;
    let latch = |depth: usize| 2 * count + 1 - depth;
    let headers = repeat(count, |n, next| {
        format!("bb.{next}:\n  %i{next}:gpr32common = PHI %i{n}, %bb.{n}, %next{next}, %bb.{}\n", latch(next))
    });
    let latches = repeat(count, |outwards, _| {
        let n = count - outwards;
        format!(
            "bb.{}:\n  %next{n}:gpr32common = ADDWri %i{n}, 1, 0\n  %d{n}:gpr32 = SUBSWri %next{n}, 9, 0, implicit-def $nzcv\n  \
             Bcc 3, %bb.{n}, implicit $nzcv\n  B %bb.{}\n",
            latch(n),
            latch(n - 1)
        )
    });
    format!("bb.0:\n  %i0:gpr32common = COPY $w0\n{headers}{latches}bb.{}:\n  RET_ReallyLR\n", latch(0))
}

/// Each diamond may change a register that the next one reads.
fn registers_across_calls(size: usize) -> String {
    let count = size / 4;
    let body = repeat(count, |n, next| {
        let register = n % 28;
        format!(
            "bb.{}:\n  %v{n}:gpr64 = COPY $x{register}\n  CBZX %v{n}, %bb.{}\nbb.{}:\n  $x{register} = ADDXri %v{n}, 1, 0\n  \
             BL @f, csr_aarch64_aapcs, implicit-def $lr\n",
            2 * n,
            2 * next,
            2 * n + 1
        )
    });
    format!("{body}bb.{}:\n  RET_ReallyLR\n", 2 * count)
}

fn stack_objects(size: usize) -> String {
    let count = size / 3;
    let objects = repeat(count, |n, _| format!("  - {{ id: {n}, size: 8, alignment: 8 }}\n"));
    let body = repeat(count, |n, next| {
        format!(
            "    %at{n}:_(p0) = G_FRAME_INDEX %stack.{n}\n    G_STORE %v{n}(s64), %at{n}(p0) :: (store (s64) into %stack.{n})\n    \
             %v{next}:_(s64) = G_LOAD %at{0}(p0) :: (load (s64) from %stack.{0})\n",
            n / 2
        )
    });
    format!(
        "name: shape\nstack:\n{objects}body: |\n  bb.0:\n    %v0:_(s64) = COPY $x0\n{body}    RET_ReallyLR\n"
    )
}

fn bundle(size: usize) -> String {
    let body = repeat(size, |n, next| format!("    $w{} = ADDWri $w{}, 1, 0\n", next % 8, n % 8));
    format!("bb.0:\n  BUNDLE implicit-def $w0 {{\n{body}  }}\n  %r:gpr32 = COPY $w0\n  RET_ReallyLR\n")
}

fn wide_instruction(size: usize) -> String {
    let lanes = (0..size / 2).map(|n| format!("%v{n}:_(s8)")).collect::<Vec<_>>().join(", ");
    let vector = format!("<{} x s8>", size / 2);
    format!(
        "bb.0:\n  %in:_({vector}) = G_IMPLICIT_DEF\n  {lanes} = G_UNMERGE_VALUES %in\n  \
         %out:_({vector}) = G_BUILD_VECTOR {}\n  RET_ReallyLR\n",
        lanes.replace(":_(s8)", "")
    )
}
