mod dumps;
#[path = "../../../examples/diff_noise/edits.rs"]
mod edits;
mod noise;

use expect_test::expect;
use fastrand::Rng;

use crate::testing::options;
use crate::testing::random::{Language, Recipe, program};
use crate::{Diff, Document};

fn diff_by(command: &str, before: &str, after: &str) -> String {
    let (before, after) = (Document::read(before), Document::read(after));
    Diff::between(&before, &after).named_by(&options(command)).unwrap().context(0).unified()
}

fn diff(before: &str, after: &str) -> String {
    diff_by("rename", before, after)
}

/// Functions numbered in order, each with the dice for its edits.
fn random_functions() -> impl Iterator<Item = (String, Rng)> {
    (0..40).flat_map(|seed| {
        [Language::Ir, Language::Mir].map(|language| {
            let text = program(seed, language, &Recipe { memory: true, ..Recipe::default() });
            (edits::renumbered(&edits::parse(&text), None), Rng::with_seed(seed))
        })
    })
}

#[test]
fn no_edit_is_hidden_under_any_names() {
    let commands = [
        "rename",
        "rename mode=llvm",
        "rename operands=number",
        "rename ties=counter blocks=order symbols=nothing",
    ];
    let mut made = vec![0; edits::EDITS.len()];
    for (before, mut rng) in random_functions() {
        for ((name, edit), made) in edits::EDITS.iter().zip(&mut made) {
            let Some(edited) = edit(&edits::parse(&before), &mut rng) else { continue };
            let after = edits::renumbered(&edits::parse(&edited), Some(&mut rng));
            *made += 1;
            for command in commands {
                assert_ne!(
                    diff_by(command, &before, &after),
                    "",
                    "{name} under `{command}`:\n{before}\n{after}"
                );
            }
        }
    }
    assert!(made.iter().all(|&count| count >= 20), "{made:?}");
}

#[test]
fn renumbering_is_no_difference() {
    for (before, mut rng) in random_functions() {
        let after = edits::renumbered(&edits::parse(&before), Some(&mut rng));
        assert_ne!(before, after);
        assert_eq!(diff(&before, &after), "", "{before}\n{after}");
    }
}

#[test]
fn renumbering_adds_nothing_to_an_edit() {
    for (before, mut rng) in random_functions() {
        for edited in
            edits::EDITS.iter().filter_map(|(_, edit)| edit(&edits::parse(&before), &mut Rng::with_seed(7)))
        {
            let scattered = edits::renumbered(&edits::parse(&edited), Some(&mut rng));
            assert_eq!(
                diff(&before, &scattered).lines().count(),
                diff(&before, &edited).lines().count(),
                "{before}\n{edited}"
            );
        }
    }
}

#[test]
fn swapping_operands_that_hash_alike_is_one_changed_line() {
    let text = |operands| {
        format!(
            "bb.0:\n %0:_(p0) = COPY $x0\n %1:_(s8) = G_LOAD %0\n %2:_(s8) = G_LOAD %0\n %3:_(s8) = G_SUB {operands}\n"
        )
    };
    expect![[r#"
        @@ -5,1 +5,1 @@ @body
        -  %3:_(s8) = G_SUB %1, %2
        +  %3:_(s8) = G_SUB %2, %1
    "#]]
    .assert_eq(&diff(&text("%1, %2"), &text("%2, %1")));
}

#[test]
fn what_has_no_written_definition_cannot_trade_names() {
    for text in [
        "%r = sub i8 A, B",
        "define i8 @f(i8, i8) {\n %r = sub i8 A, B\n ret i8 %r\n}",
        "define i8 @f() {\ne:\n call i8 @g()\n call i8 @g()\n %r = sub i8 A, B\n ret i8 %r\n}",
        "define void @f(i1 %c) {\ne:\n br i1 %c, label A, label B\n ret void\n unreachable\n}",
        "%2:_(s8) = G_SUB A, B",
    ] {
        let filled =
            |first, second| text.replace(" A,", &format!(" {first},")).replace(" B", &format!(" {second}"));
        assert_ne!(diff(&filled("%0", "%1"), &filled("%1", "%0")), "", "{text}");
    }
}

#[test]
fn an_altered_instruction_does_not_rename_its_uses() {
    let text = |opcode| format!("%1 = {opcode} i8 %x, 1\n%2 = mul i8 %1, %1 ; {opcode}\nret i8 %2");
    expect![[r#"
        @@ -1,1 +1,1 @@ @body
        -  %1 = add i8 %x, 1
        +  %1 = xor i8 %x, 1
    "#]]
    .assert_eq(&diff(&text("add"), &text("xor")));
    expect![[r#"
        @@ -1,3 +1,3 @@ @body
        -  %bb0_40b53f93__1 = add i8 %x, 1
        -  %bb0_b2133223__1 = mul i8 %bb0_40b53f93__1, %bb0_40b53f93__1
        -  ret i8 %bb0_b2133223__1
        +  %bb0_5ea1a221__1 = xor i8 %x, 1
        +  %bb0_c2ca66c4__1 = mul i8 %bb0_5ea1a221__1, %bb0_5ea1a221__1
        +  ret i8 %bb0_c2ca66c4__1
    "#]]
    .assert_eq(&diff_by("rename mode=llvm", &text("add"), &text("xor")));
}

#[test]
fn many_alterations_of_code_that_repeats_itself_are_one_line_each() {
    let text = |is_altered: &mut dyn FnMut() -> bool| -> String {
        let line = |index: usize| {
            let opcode = if is_altered() { "sub" } else { ["add", "xor", "mul"][index % 3] };
            format!("%v{} = {opcode} i32 %v{index}, %v{}\n", index + 1, index / 2)
        };
        (0..300).map(line).collect()
    };
    let mut rng = Rng::with_seed(1);
    let altered = text(&mut || rng.u8(..4) == 0);
    let added = diff(&text(&mut || false), &altered).lines().filter(|line| line.starts_with('+')).count();
    assert_eq!(added, altered.matches("sub").count());
}

#[test]
fn a_header_differs_only_in_what_it_says() {
    let before = "\
name: f
registers:
  - { id: 0, class: gr32, preferred-register: '' }
  - { id: 1, class: gr32, preferred-register: '%0' }
  - { id: 2, class: gr32 }
liveins:
  - { reg: '$edi', virtual-reg: '%0' }
  - { reg: '$esi', virtual-reg: '%2' }
jumpTable:
  entries:
    - id: 0
      blocks: [ '%bb.1', '%bb.1' ]
body: |
  bb.0:
    %0 = COPY $edi
  bb.1:
    %1 = COPY %0
";
    let renumbered = "\
name:      f
registers:
  - { id: 10, class: gr32, preferred-register: '%11' }
  - { id: 11, class: gr32, preferred-register: '' }
liveins:
  - { reg: '$edi', virtual-reg: '%11' }
  - { reg: '$esi', virtual-reg: '%25' }
jumpTable:
  entries:
    - id: 0
      blocks: [ '%bb.70',
                '%bb.70' ]
body: |
  bb.3:
    %11:gr32 = COPY $edi

  bb.70:
    %10 = COPY %11
";
    assert_eq!(diff(before, renumbered), "");
    let changed = renumbered.replace("id: 10, class: gr32", "id: 10, class: gr64").replace("$esi", "$edx");
    expect![[r#"
        @@ -8,1 +7,1 @@ @f
        -  - { reg: '$esi', virtual-reg: '%unused' }
        +  - { reg: '$edx', virtual-reg: '%unused' }
        @@ -4,1 +3,1 @@ @f
        -  - { id: %1, class: gr32, preferred-register: '%0' }
        +  - { id: %10, class: gr64, preferred-register: '%0' }
        @@ -17,1 +18,1 @@ @f
        -  %1:gr32 = COPY %0
        +  %10:gr64 = COPY %0
    "#]]
    .assert_eq(&diff(before, &changed));
}

#[test]
fn metadata_and_attribute_groups_go_by_their_content() {
    let text = |group, node, range| {
        format!(
            "define i8 @f(ptr %p) #{group} {{\n  %v = load i8, ptr %p, !range !{node}\n  ret i8 %v\n}}\n\
             attributes #{group} = {{ nounwind }}\n!{node} = !{{i8 0, i8 {range}}}\n"
        )
    };
    assert_eq!(diff(&text(0, 1, 5), &text(3, 8, 5)), "");
    expect![[r#"
        @@ -6,1 +6,1 @@ outside the functions
        -!1 = !{i8 0, i8 5}
        +!1' = !{i8 0, i8 6}
        @@ -2,1 +2,1 @@ @f
        -  %v = load i8, ptr %p, !range !1
        +  %v = load i8, ptr %p, !range !1'
    "#]]
    .assert_eq(&diff(&text(0, 1, 5), &text(0, 1, 6)));
}

#[test]
fn the_ir_inside_a_mir_file_may_be_renumbered_too() {
    let text = |[first, second, accessed]: [u32; 3]| {
        format!(
            "--- |\n  define void @f(ptr %p) {{\n    %{first} = getelementptr i8, ptr %p, i8 1\n    \
             %{second} = getelementptr i8, ptr %p, i8 2\n    ret void\n  }}\n...\n---\nname: f\nbody: |\n  \
             bb.0 (%ir-block.0):\n    LOAD :: (load (s8) from %ir.{accessed})\n"
        )
    };
    assert_eq!(diff(&text([1, 2, 2]), &text([2, 5, 5])), "");
    expect![[r#"
        @@ -12,1 +12,1 @@ @f
        -  LOAD :: (load (s8) from %ir.2)
        +  LOAD :: (load (s8) from %ir.1)
    "#]]
    .assert_eq(&diff(&text([1, 2, 2]), &text([2, 5, 2])));
}

#[test]
fn functions_pair_up_by_name() {
    let function = |name: &str, result| format!("define i8 @{name}() {{\n  ret i8 {result}\n}}\n");
    let before =
        [function("gone", 0), function("same", 1), function("changed", 2), function("broken", 3)].concat();
    let after = [
        function("changed", 9),
        function("same", 1),
        function("new", 0),
        function("broken", 3).replace("ret", "rot"),
    ];
    expect![[r#"
        @@ -1,1 +1,1 @@ outside the functions
        -@g = global i8 1
        +@g = global i8 2
        @@ -9,1 +3,1 @@ @changed
        -  ret i8 2
        +  ret i8 9
        @@ -0,0 +8,3 @@ @new (added)
        +define i8 @new() {
        +  ret i8 0
        +}
        @@ -12,1 +12,1 @@ @broken
        -  ret i8 3
        +  rot i8 3
        @@ -2,3 +0,0 @@ @gone (removed)
        -define i8 @gone() {
        -  ret i8 0
        -}
    "#]]
    .assert_eq(&diff(
        &format!("@g = global i8 1\n{before}"),
        &format!("@g = global i8 2\n{}", after.concat()),
    ));
}

#[test]
fn a_dump_shows_what_each_pass_changed() {
    let copy =
        |heading, body| format!("; *** IR Dump {heading} on f ***\ndefine i8 @f(i8 %x) {{\n{body}\n}}\n");
    let titles = |copies: &[String]| {
        let dump = Document::read(copies.concat());
        let diff = Diff::of_passes(&dump);
        diff.pairs()
            .iter()
            .map(|pair| format!("{} {}\n", pair.title(), diff.compare(pair).renamed))
            .collect::<String>()
    };
    let (long, short) = ("%1 = add i8 %x, 0\nret i8 %1", "ret i8 %x");
    let after = [copy("After A", long), copy("After B", long), copy("After C", short)];
    let before = [copy("Before A", long), copy("Before B", short), copy("Before C", short)];
    let both =
        [copy("Before A", long), copy("After A", short), copy("Before B", short), copy("After B", short)];
    expect![[r#"
        @f: B -0 +0
        @f: C -2 +1

        @f: A -2 +1
        @f: B -0 +0

        @f: A -2 +1
        @f: B -0 +0
    "#]]
    .assert_eq(&[titles(&after), titles(&before), titles(&both)].join("\n"));
}

#[test]
fn slot_indices_and_comments_of_a_machine_dump_are_no_difference() {
    let dump = |index, register| {
        format!(
            "# Machine code for function f: IsSSA\nFunction Live Ins: $edi in %{register}\n\n0B\tbb.0:\n\
             {index}B\t  %{register}:gr32 = COPY $edi; a.c:{index}\n# End machine code for function f.\n"
        )
    };
    assert_eq!(diff(&dump(16, 1), &dump(128, 20)), "");
}

#[test]
fn hunks_join_where_their_context_meets() {
    let diff = Diff::of_texts("a\nb\nc\nd\ne\nf\ng\nh\ni", "a\nB\nX\nc\nd\nf\ng\nh\ni\nj", 1);
    let mut shown = String::new();
    for hunk in &diff.hunks {
        let cell = |line: Option<&crate::view::DiffLine>| {
            line.map_or("..".into(), |line| format!("{}{}", line.mark(), line.text))
        };
        shown += &format!("{}\n", hunk.heading());
        shown.extend(hunk.side_by_side().into_iter().map(|row| row.map(cell).join("|") + "\n"));
    }
    expect![[r#"
        @@ -1,6 +1,6 @@
         a| a
        -b|+B
        ..|+X
         c| c
         d| d
        -e|..
         f| f
        @@ -9,1 +9,2 @@
         i| i
        ..|+j
    "#]]
    .assert_eq(&shown);
}

#[test]
fn a_label_whose_address_is_taken_keeps_its_name() {
    let version = |first: &str, second: &str| {
        format!(
            "@table = constant [1 x ptr] [ptr blockaddress(@f, %a)]\ndefine i8 @f(ptr %to) {{\n  \
             indirectbr ptr %to, [label %{first}, label %{second}]\n{first}:\n  ret i8 3\n{second}:\n  ret i8 4\n}}\n"
        )
    };
    assert_ne!(diff(&version("a", "b"), &version("b", "a")), "");
    assert_eq!(diff(&version("a", "b"), &version("a", "c")), "");
}

#[test]
fn what_a_module_pass_deletes_shows() {
    let module = |pass: &str, more: &str| {
        format!(
            "; *** IR Dump After {pass} on [module] ***\n; ModuleID = 'm'\n{more}define void @main() {{\n  ret void\n}}\n"
        )
    };
    let dump = module("First", "@old = global i8 1\ndefine internal i8 @dead() {\n  ret i8 0\n}\n")
        + &module("Second", "");
    expect![[r#"
        @@ -3,1 +0,0 @@ outside the functions: Second
        -@old = global i8 1
        @@ -4,3 +0,0 @@ @dead (removed): Second
        -define internal i8 @dead() {
        -  ret i8 0
        -}
    "#]]
    .assert_eq(&Diff::of_passes(&Document::read(dump)).unified());
}
