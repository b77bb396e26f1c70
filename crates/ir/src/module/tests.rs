use std::sync::Arc;

use crate::{Module, Type};

fn read(text: &str) -> Module {
    Module::read(text.to_owned())
}

#[test]
fn layout_comes_from_the_text_then_the_triple_then_the_default() {
    let types = "%s = type { i8, i64, ptr, [3 x i24] }";
    for (head, offsets, size) in [
        ("", [0, 4, 16, 24], 40),
        ("target triple = \"x86_64-linux\"", [0, 8, 16, 24], 40),
        ("; RUN: llc -mtriple=i686-- < %s", [0, 4, 12, 16], 28),
        ("target triple = \"x86_64\" target datalayout = \"E-p:16:16-i64:8\"", [0, 1, 10, 12], 24),
    ] {
        let (module, ty) = (read(&format!("{head}\n{types}")), Type::Named("s".into()));
        assert_eq!(
            [0, 1, 2, 3].map(|index| module.member(&ty, index).unwrap().1.unwrap()),
            offsets,
            "{head}"
        );
        assert_eq!(module.allocation_size(&ty), Some(size), "{head}");
        assert_eq!(module.is_big_endian(), head.contains("\"E"));
    }
}

#[test]
fn rereading_keeps_the_functions_that_mean_the_same() {
    let text = |width: u32, value: u32| {
        format!("%t = type i{width}\ndefine i8 @a() {{ ret i8 {value} }}\ndefine %t @b() {{ ret %t 0 }}")
    };
    let module = read(&text(8, 1));
    let (first, second) = (module.function(0), module.function(1));
    let module = module.reread(text(8, 100));
    assert!(!Arc::ptr_eq(&first, &module.function(0)));
    assert!(Arc::ptr_eq(&second, &module.function(1)));
    assert!(!Arc::ptr_eq(&second, &module.reread(text(16, 100)).function(1)));
}

#[test]
fn a_number_that_a_dump_gives_two_meanings_has_none() {
    let copy = |pass: &str, attribute: &str| {
        format!(
            "; *** IR Dump After {pass} on [module] ***\ndefine void @f() #0 {{\n  ret void\n}}\n\
             attributes #0 = {{ {attribute} }}\nattributes #1 = {{ cold }}\n"
        )
    };
    let module = read(&(copy("A", "nounwind") + &copy("B", "noreturn")));
    assert_eq!((module.entries().len(), module.diagnostics()), (2, &[][..]));
    assert!(module.entries()[1].pass.as_ref().unwrap().contains('B'));
    assert!(module.attribute_group(0).is_none());
    assert_eq!(module.attribute_group(1).unwrap()[0].name, "cold");
}

#[test]
fn threads_can_share_a_module() {
    let module = read("@g = constant i8 7, align 2");
    let align = std::thread::scope(|scope| scope.spawn(|| module.global("g")?.align).join());
    assert_eq!(align.unwrap(), Some(2));
}
