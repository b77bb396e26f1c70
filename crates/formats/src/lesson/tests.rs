use expect_test::expect;

use super::*;

const LESSON: &str = "# Shifts

Welcome.

## First

```llvm source
%x.1 = add i8 %a, 1
%x = shl i8 %a, 1
```

```view
tab: known-bits
mode: llvm
step: 0
```

What is known?

```reveal
select: %x
answer: %x => ???0
```

The low bit.

## Second

```c
x << 1
```
";

fn texts(prose: &[Prose]) -> Vec<String> {
    prose.iter().map(Prose::text).collect()
}

#[test]
fn stages_have_their_code_places_and_prose() {
    let lesson = Lesson::read(LESSON).unwrap();
    let [first, second] = &lesson.stages[..] else { panic!("{lesson:?}") };
    let reveal = first.reveal.as_ref().unwrap();
    assert_eq!((&*lesson.title, &*first.title), ("Shifts", "First"));
    assert_eq!(texts(&first.prose), ["Welcome.", "What is known?"]);
    assert_eq!(texts(&reveal.prose), ["The low bit."]);
    expect![[r#"[("tab", "known-bits"), ("step", "0"), ("switch.mode", "llvm")]"#]]
        .assert_eq(&format!("{:?}", first.place.fields()));
    expect![[r#"[("tab", "known-bits"), ("select", "%x"), ("switch.mode", "llvm")]"#]]
        .assert_eq(&format!("{:?}", reveal.place.fields()));
    assert_eq!(reveal.answers[0].find_line(&first.code.source), Some(1));
    assert!(reveal.answers[0].agrees_with("???? ???0") && !reveal.answers[0].agrees_with("???? ????"));
    assert_eq!((&second.code, &second.place, &second.reveal), (&first.code, &Place::default(), &None));
    assert_eq!(texts(&second.prose), ["x << 1\n"]);
}

#[test]
fn a_file_saved_on_windows_is_the_same_lesson() {
    let saved = format!("\u{feff}{}", LESSON.replace('\n', "\r\n"));
    assert!(is_lesson(&saved));
    assert_eq!(Lesson::read(&saved), Lesson::read(LESSON));
}

#[test]
fn code_in_fences_is_not_a_lesson() {
    assert!(!is_lesson("# A bug\n\n## Input\n\n```llvm\nret void\n```\n"));
}

#[test]
fn faults_are_located() {
    let faults = [
        ("# Shifts", "Shifts"),
        ("## First", ""),
        ("step: 0", "step: first"),
        ("step: 0", "step 0"),
        ("step: 0", "version: 2"),
        ("step: 0", "answer: %x"),
        ("answer: %x", "answer: %y"),
        ("The low bit.", "```view\n```"),
    ];
    let errors =
        faults.map(|(good, bad)| format!("{}\n", Lesson::read(&LESSON.replace(good, bad)).unwrap_err()));
    expect![[r#"
        line 1: a lesson starts with its title, as in `# Known bits`
        line 7: this block belongs in a stage, below a `## ` heading
        line 15: `step` takes a number
        line 15: expected `name: value`
        line 15: this lesson is of version 2, which needs a newer IR Lens
        line 15: `answer` belongs in a `reveal` block
        line 22: no line of this stage's code starts with `%y`
        line 25: only prose may follow a stage's `reveal` block: start a new stage with `## `
    "#]]
    .assert_eq(&errors.concat());
}

#[test]
fn markup_stays_text() {
    let markdown = "<script>a()</script>\n\n<b onclick=c>![d](https://example.com/e.png) [f](javascript:g()) \
                    [h](//example.com) [i](../j.md) [k](https://example.com) [l](m.md)";
    let parts = prose::blocks(markdown).into_iter().flat_map(|(_, block)| match block {
        Prose::Styled(Style::Paragraph, parts) => parts,
        other => panic!("{other:?} is no paragraph"),
    });
    let shown: String = parts.filter(|part| part.text() != " ").map(|part| format!("{part:?}\n")).collect();
    expect![[r#"
        Text("<script>a()</script>\n")
        Text("<b onclick=c>")
        Styled(Plain, [Text("d")])
        Styled(Plain, [Text("f")])
        Styled(Plain, [Text("h")])
        Styled(Plain, [Text("i")])
        Styled(Link("https://example.com"), [Text("k")])
        Styled(LessonLink("m"), [Text("l")])
    "#]]
    .assert_eq(&shown);
}

#[test]
fn deep_nesting_is_flattened() {
    let lesson = Lesson::read(&format!("{LESSON}\n{}deep", "> ".repeat(100_000))).unwrap();
    assert_eq!(texts(&lesson.stages[1].prose)[1], "deep");
}

#[test]
fn a_catalogue_lists_links_under_their_topics() {
    let listed =
        read_catalogue("# All\n- [One](one.md)\n## Loops\n- [`Two`](./two.md)\n- [Web](https://example.com)");
    let listed: Vec<_> =
        listed.iter().map(|lesson| (&*lesson.topic, &*lesson.title, &*lesson.name)).collect();
    assert_eq!(listed, [("", "One", "one"), ("Loops", "Two", "two")]);
}

#[test]
fn markdown_as_other_tools_write_it_is_the_same_lesson() {
    let plain = Lesson::read(LESSON).unwrap();
    for text in
        [LESSON.replace("```reveal", "```Reveal").replace("select:", "Select:"), LESSON.replace("```", "~~~")]
    {
        assert!(is_lesson(&text));
        assert_eq!(Lesson::read(&text).as_ref(), Ok(&plain));
    }
    let fronted = Lesson::read(&LESSON.replace("# Shifts", "---\ntitle: \"Shifts\"\nweek: 3\n---")).unwrap();
    assert_eq!((&fronted.title, &fronted.stages[0].prose), (&plain.title, &plain.stages[0].prose));
    assert_eq!(fronted.stages[0].lines["step"], plain.stages[0].lines["step"] + 3);
    assert_eq!(
        read_catalogue("- [One](week3.1.md \"The first\")\n- [Two](..md)")
            .into_iter()
            .map(|it| it.name)
            .collect::<Vec<_>>(),
        ["week3.1"]
    );
}

#[test]
fn predictions_are_marked_against_the_annotation() {
    let line = || Answer { line: "%x".into(), expected: None };
    for (ask, text, right, wrong) in [
        (Ask::Bits(line()), "000???00 0 to 24", "000? ??00", "0000 ??00"),
        (Ask::Trips(line()), "loop: 174 trips", "174 trips", "17"),
        (Ask::Clobber(line()), "#3  MemoryUse(liveOnEntry)", "LiveOnEntry", "3"),
        (Ask::Check(line()), "never", "Never.", "always"),
        (Ask::Step, "body:  ; preds = %head", "%body", "%head"),
    ] {
        assert_eq!(
            [right, wrong, ""].map(|it| ask.mark(it, text).unwrap().is_right),
            [true, false, false],
            "{text}"
        );
    }
    assert_eq!(Ask::Bits(line()).mark("0000 ??00", "000???00").unwrap().bit, Some(4));
}
