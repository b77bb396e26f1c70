use expect_test::expect;

use crate::testing::with_context;

fn expressions(text: &str) -> String {
    with_context(text, |cx| {
        let (function, meaning) = (cx.function(), cx.meaning());
        let results = function.insts.values().filter_map(|inst| inst.result());
        results
            .map(|value| {
                format!("{} = {}\n", function.value_name(value), meaning.expression(function, value.into()))
            })
            .collect()
    })
}

#[test]
fn addresses_are_sums_under_the_layout() {
    let text = "
%pair = type { i8, [4 x i32] }
@table = global [8 x i16] zeroinitializer
define void @f(ptr %p, i32 %i) {
  %field = getelementptr inbounds %pair, ptr %p, i64 1, i32 1, i32 %i
  %same = getelementptr %pair, ptr %p, i64 0, i32 0
  %missing = getelementptr %absent, ptr %p, i64 1
  %entry = load i16, ptr getelementptr ([8 x i16], ptr @table, i64 0, i64 3)
  %low = ptrtoint ptr %p to i32
  ret void
}";
    expect![[r#"
        %field = (%p + 24) + (sext64(%i) * 4)
        %same = %p
        %missing = getelementptr %absent(%p, 1)
        %entry = load16(@table + 6)
        %low = trunc32(cast(%p))
    "#]]
    .assert_eq(&expressions(text));
}

#[test]
fn integer_intrinsics_are_operations() {
    let text = "
define void @f(i8 %x, i8 %y, float %z) {
  %least = call i8 @llvm.umin.i8(i8 %x, i8 %y)
  %pair = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %x, i8 %y)
  %product = extractvalue { i8, i1 } %pair, 0
  %overflow = extractvalue { i8, i1 } %pair, 1
  %order = call i8 @llvm.ucmp.i8.i8(i8 %x, i8 %y)
  %sum = fadd float %z, %z
  %other = call i8 @g(i8 %x)
  ret void
}";
    expect![[r#"
        %least = umin(%x, %y)
        %pair = llvm.smul.with.overflow.i8(%x, %y)
        %product = %x * %y
        %overflow = smul.overflows(%x, %y)
        %order = zext8(%x >u %y) - zext8(%x <u %y)
        %sum = fadd(%z, %z)
        %other = @g(%x)
    "#]]
    .assert_eq(&expressions(text));
}

#[test]
fn intrinsics_of_x86_work_on_their_lanes() {
    let (words, bytes) = (
        "<8 x i16> <i16 -32768, i16 -1, i16 300, i16 4, i16 32767, i16 1, i16 0, i16 -300>",
        "<16 x i8> splat (i8 -2)",
    );
    let counts = |low: i16, high: i16| {
        format!("<8 x i16> <i16 {low}, i16 {high}, i16 0, i16 0, i16 9, i16 9, i16 9, i16 9>")
    };
    let cases = [
        ("<8 x i16>", "sse2.psrl.w", format!("{words}, {}", counts(2, 0))),
        ("<8 x i16>", "sse2.psra.w", format!("{words}, {}", counts(2, 1))),
        ("<8 x i16>", "sse2.pslli.w", format!("{words}, i32 16")),
        ("<8 x i16>", "ssse3.psign.w.128", format!("{words}, {}", counts(-1, -1))),
        ("<8 x i16>", "ssse3.phadd.sw.128", format!("{words}, {}", counts(1, 2))),
        ("<4 x i32>", "sse2.pmadd.wd", format!("{words}, {}", counts(2, 3))),
        ("<8 x i16>", "ssse3.pmadd.ub.sw.128", format!("{bytes}, {bytes}")),
        ("<8 x i16>", "sse2.pmulhu.w", format!("{words}, {words}")),
        ("<8 x i16>", "sse2.pavg.w", format!("{words}, {}", counts(1, -1))),
        ("<16 x i8>", "sse2.packuswb.128", format!("{words}, {}", counts(255, 256))),
    ];
    let row = |(ty, name, operands): &(&str, &str, String)| {
        let text =
            format!("define {ty} @f() {{\n%r = call {ty} @llvm.x86.{name}({operands})\nret {ty} %r\n}}");
        format!("{name}: {}\n", crate::testing::json("run", &text)["result"].as_str().unwrap())
    };
    expect![[r#"
        sse2.psrl.w: <8192, 16383, 75, 1, 8191, 0, 0, 16309>
        sse2.psra.w: <65535, 65535, 0, 0, 0, 0, 0, 65535>
        sse2.pslli.w: <0, 0, 0, 0, 0, 0, 0, 0>
        ssse3.psign.w.128: <32768, 1, 0, 0, 32767, 1, 0, 65236>
        ssse3.phadd.sw.128: <32768, 304, 32767, 65236, 3, 0, 18, 18>
        sse2.pmadd.wd: <4294901757, 0, 294912, 4294964596>
        ssse3.pmadd.ub.sw.128: <64520, 64520, 64520, 64520, 64520, 64520, 64520, 64520>
        sse2.pmulhu.w: <16384, 65534, 1, 0, 16383, 0, 0, 64937>
        sse2.pavg.w: <16385, 65535, 150, 2, 16388, 5, 5, 32623>
        sse2.packuswb.128: <0, 0, 255, 4, 255, 1, 0, 0, 255, 255, 0, 0, 9, 9, 9, 9>
    "#]]
    .assert_eq(&cases.iter().map(row).collect::<String>());
}
