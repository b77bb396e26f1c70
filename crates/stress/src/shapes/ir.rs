//! Shapes in IR.

use super::repeat;

fn function(body: String) -> String {
    format!(
        "define i64 @shape(i64 %x0, ptr %out, ptr noalias %in) {{\nstart:\n  br label %b0\nb0:\n{body}}}\n"
    )
}

pub fn straight_line(size: usize) -> String {
    let count = size / 2;
    let body = repeat(count, |n, next| {
        format!("  %r{n} = lshr i64 %x{}, 3\n  %x{next} = sub i64 %x{n}, %r{n}\n", n * 3 / 4)
    });
    function(format!("{body}  ret i64 %x{count}\n"))
}

pub fn stores_between_loads(size: usize) -> String {
    let count = size / 4;
    let body = repeat(count, |n, next| {
        format!(
            "  %at{n} = getelementptr inbounds i64, ptr %out, i64 {next}\n  store i64 %x{n}, ptr %at{n}\n  \
             %first{n} = load i64, ptr %out\n  %x{next} = xor i64 %x{n}, %first{n}\n"
        )
    });
    function(format!("{body}  ret i64 %x{count}\n"))
}

pub fn ladder(size: usize) -> String {
    let count = size / 4;
    let rungs = repeat(count, |n, next| {
        format!(
            "  %is{n} = icmp eq i64 %x0, {n}\n  br i1 %is{n}, label %hit{n}, label %b{next}\n\
             hit{n}:\n  %r{n} = mul i64 %x0, 3\n  br label %end\nb{next}:\n"
        )
    });
    let inputs = repeat(count, |n, _| format!(", [ %r{n}, %hit{n} ]"));
    function(format!(
        "{rungs}  br label %end\nend:\n  %r = phi i64 [ %x0, %b{count} ]{inputs}\n  ret i64 %r\n"
    ))
}

pub fn guarded_stores(size: usize) -> String {
    let count = size / 6;
    let body = repeat(count, |n, next| {
        format!(
            "  %seen{n} = load i64, ptr %in\n  %less{n} = icmp slt i64 %x{n}, %seen{n}\n  \
             br i1 %less{n}, label %then{n}, label %b{next}\n\
             then{n}:\n  store i64 %x{n}, ptr %out\n  br label %b{next}\n\
             b{next}:\n  %x{next} = phi i64 [ %seen{n}, %then{n} ], [ %x{n}, %b{n} ]\n"
        )
    });
    function(format!("{body}  ret i64 %x{count}\n"))
}

pub fn loops_in_a_row(size: usize) -> String {
    let count = size / 6;
    let body = repeat(count, |n, next| {
        format!(
            "  br label %loop{n}\nloop{n}:\n  %i{n} = phi i64 [ %x{n}, %b{n} ], [ %x{next}, %loop{n} ]\n  \
             store i64 %i{n}, ptr %out\n  \
             %x{next} = add i64 %i{n}, 1\n  %done{n} = icmp sge i64 %x{next}, {n}\n  \
             br i1 %done{n}, label %b{next}, label %loop{n}\nb{next}:\n"
        )
    });
    function(format!("{body}  ret i64 %x{count}\n"))
}

pub fn nested_loops(size: usize) -> String {
    let count = size / 6;
    let headers = repeat(count, |n, next| {
        format!(
            "  br label %b{next}\nb{next}:\n  \
             %x{next} = phi i64 [ %x{n}, %b{n} ], [ %next{next}, %latch{next} ]\n  store i64 %x{next}, ptr %out\n"
        )
    });
    let latches = repeat(count, |outwards, _| {
        let n = count - outwards;
        format!(
            "latch{n}:\n  %next{n} = add i64 %x{n}, 2\n  %more{n} = icmp ult i64 %next{n}, 100\n  \
             br i1 %more{n}, label %b{n}, label %latch{}\n",
            n - 1
        )
    });
    function(format!(
        "{headers}  br label %latch{count}\n{latches}latch0:\n  %r = load i64, ptr %in\n  ret i64 %r\n"
    ))
}

pub fn large_switch(size: usize) -> String {
    let count = size / 3;
    let cases = repeat(count, |n, _| format!("    i64 {n}, label %case{n}\n"));
    let arms = repeat(count, |n, _| {
        format!("case{n}:\n  %r{n} = or i64 %x0, 8\n  store i64 %r{n}, ptr %out\n  br label %end\n")
    });
    function(format!(
        "  switch i64 %x0, label %end [\n{cases}  ]\n{arms}end:\n  %r = load i64, ptr %out\n  ret i64 %r\n"
    ))
}

pub fn stack_slots(size: usize) -> String {
    let count = size / 7;
    let slots = repeat(count, |n, _| format!("  %slot{n} = alloca i64\n"));
    let body = repeat(count, |n, next| {
        format!(
            "  store i64 0, ptr %slot{n}\n  %odd{n} = trunc i64 %x{n} to i1\n  \
             br i1 %odd{n}, label %set{n}, label %b{next}\n\
             set{n}:\n  store i64 %x{n}, ptr %slot{n}\n  br label %b{next}\nb{next}:\n  \
             %x{next} = load i64, ptr %slot{n}\n"
        )
    });
    function(format!("{body}  ret i64 %x{count}\n")).replacen("start:\n", &format!("start:\n{slots}"), 1)
}

/// The text's order is the reverse of the order in which the blocks run.
pub fn diamonds_last_to_first(size: usize) -> String {
    let count = size / 4;
    let diamond = |n: usize| {
        let next = n + 1;
        format!(
            "d{n}:\n  %old{n} = load i64, ptr %slot\n  br i1 %odd, label %set{n}, label %d{next}\n\
             set{n}:\n  store i64 %old{n}, ptr %slot\n  br label %d{next}\n"
        )
    };
    function(format!(
        "  %slot = alloca i64\n  store i64 %x0, ptr %slot\n  %odd = trunc i64 %x0 to i1\n  br label %d0\n\
         d{count}:\n  %r = load i64, ptr %slot\n  ret i64 %r\n{}",
        (0..count).rev().map(diamond).collect::<String>()
    ))
}

pub fn chained_blocks(size: usize) -> String {
    let body = repeat(size, |_, next| format!("  br label %b{next}\nb{next}:\n"));
    function(format!("{body}  %r = load i64, ptr %in\n  ret i64 %r\n"))
}

pub fn bare_nested_loops(size: usize) -> String {
    let count = size / 2;
    let headers = repeat(count, |_, next| format!("  br label %b{next}\nb{next}:\n"));
    let latches =
        repeat(count, |n, next| format!("  br i1 %again, label %b{}, label %l{next}\nl{next}:\n", count - n));
    let innermost = "  store i64 0, ptr %out\n  %again = icmp eq i64 %x0, 0\n";
    function(format!("{headers}{innermost}{latches}  %r = load i64, ptr %in\n  ret i64 %r\n"))
}

/// Each block can go to the next and to the one before, and the entry to either end.
pub fn irreducible_cycles(size: usize) -> String {
    let count = size / 3;
    let body = repeat(count, |n, next| {
        let before = n.max(1);
        format!(
            "b{next}:\n  store i64 {n}, ptr %out\n  %r{n} = load i64, ptr %in\n  \
             br i1 %c, label %b{before}, label %b{}\n",
            next + 1
        )
    });
    function(format!(
        "  %c = trunc i64 %x0 to i1\n  br i1 %c, label %b1, label %b{count}\n{body}b{}:\n  ret i64 %x0\n",
        count + 1
    ))
}

pub fn pointer_chain(size: usize) -> String {
    let count = size / 4;
    let body = repeat(count, |n, next| {
        format!(
            "  %step{n} = getelementptr i8, ptr %p{n}, i64 8\n  \
             %p{next} = select i1 %c, ptr %step{n}, ptr %p{n}\n  \
             store i64 {n}, ptr %p{next}\n  %r{n} = load i64, ptr %step{n}\n"
        )
    });
    function(format!("  %c = trunc i64 %x0 to i1\n  %p0 = alloca i8, i64 %x0\n{body}  ret i64 %x0\n"))
}

pub fn assumes(size: usize) -> String {
    let count = size / 3;
    let body = repeat(count, |n, _| {
        format!(
            "  %c{n} = icmp ne i64 %x0, {n}\n  call void @llvm.assume(i1 %c{n})\n  %r{n} = add i64 %x0, {n}\n"
        )
    });
    function(format!("{body}  ret i64 %x0\n"))
}

pub fn wide_call(size: usize) -> String {
    let count = size / 2;
    let slots = repeat(count, |n, _| format!("  %slot{n} = alloca i64\n"));
    let arguments = repeat(count, |n, _| format!(", ptr readonly captures(none) %slot{n}"));
    let loads = repeat(count, |n, _| format!("  %r{n} = load i64, ptr %slot{n}\n"));
    function(format!(
        "{slots}  call void @g(ptr %out{arguments}) memory(argmem: readwrite)\n{loads}  ret i64 %x0\n"
    ))
}

pub fn long_vector(size: usize) -> String {
    let vector = format!("<{size} x i64>");
    let lanes = repeat(size - 1, |_, next| format!(", i64 {next}"));
    let body = repeat(size, |n, _| format!("  %r{n} = extractelement {vector} %all, i64 {n}\n"));
    function(format!("  %all = add {vector} <i64 0{lanes}>, zeroinitializer\n{body}  ret i64 %x0\n"))
}

/// The PHIs of one block pass their values round.
pub fn ring_of_phis(size: usize) -> String {
    let phis =
        repeat(size, |n, next| format!("  %p{n} = phi i64 [ {n}, %start ], [ %p{}, %b0 ]\n", next % size));
    function(format!(
        "{phis}  %more = icmp ne i64 %p0, %x0\n  br i1 %more, label %b0, label %end\nend:\n  ret i64 %p1\n"
    ))
}
