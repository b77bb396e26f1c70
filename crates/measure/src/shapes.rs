//! Functions of about a given number of instructions, each stressing one way of being slow.

type Shape = fn(usize) -> String;

pub const SHAPES: [(&str, Shape); 11] = [
    ("straight line", straight_line),
    ("stores between loads", stores_between_loads),
    ("else-if ladder", ladder),
    ("guarded stores", guarded_stores),
    ("loops in a row", loops_in_a_row),
    ("nested loops", nested_loops),
    ("one large switch", large_switch),
    ("stack slots", stack_slots),
    ("MIR: copies", copies),
    ("MIR: flags across blocks", flags_across_blocks),
    ("MIR: one wide PHI", wide_phi),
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
