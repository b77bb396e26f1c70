//! Witnesses, and the runs that their buttons start.

use expect_test::expect;

use crate::testing::random::{Language, Recipe, program};
use crate::testing::{options, why};
use crate::view::{Action, Piece, Section};
use crate::{Document, Function, Question, Report};

fn witnesses(command: &str, text: &str, value: &str, bit: u32) -> String {
    let answer = why(command, text, Question::about(value).bit(bit));
    let rest = answer.split_once("Witnesses\n").unwrap().1;
    rest.split("\n\n").next().unwrap().trim_end().to_owned() + "\n"
}

/// Presses each button for each unknown bit of a value, and counts them.
fn press_buttons(function: &Function, report: &Report, fact: &serde_json::Value, most_bits: usize) -> usize {
    let (name, bits) = (fact["name"].as_str().unwrap(), fact["bits"].as_str().unwrap());
    let question = Question::about(name);
    let question = fact["instruction"].as_u64().map_or(question.clone(), |at| question.at(at as usize));
    let mut pressed = 0;
    for (bit, _) in (0..).zip(bits.chars().rev()).filter(|&(_, cell)| cell == '?').take(most_bits) {
        let question = question.clone().bit(bit);
        // The solver is slow beside the search, so it is asked of one bit in a few.
        let asks_solver = bit == 1 && fact["line"].as_u64().unwrap().is_multiple_of(4);
        let sections = if asks_solver {
            report.explain(&question).unwrap()
        } else {
            report.explain_focus(report.focus(&question).unwrap())
        }
        .sections;
        let tables =
            sections.iter().filter_map(|it| if let Section::Table(table) = it { Some(table) } else { None });
        for row in tables.flat_map(|table| &table.rows).filter(|row| row[1].to_string().contains(" = ")) {
            let Some(Piece::Button { action: Action::Run { settings }, .. }) = row[2].0.last() else {
                assert!(
                    !row[2].to_string().contains("seed"),
                    "only the solver's runs may lack a button: {}",
                    row[2]
                );
                continue;
            };
            let run =
                settings.iter().fold(options("run"), |run, (switch, value)| run.set(switch, value).unwrap());
            let json = function.analyse(&run).unwrap().json();
            let shown =
                json["values"].as_array().unwrap().iter().find(|value| value["name"] == name).unwrap();
            let shown = shown["value"].as_str().unwrap();
            assert_eq!(json["end"], "stopped", "{}", row[2]);
            assert_eq!(row[1].to_string().split(" (").next().unwrap(), format!("{name} = {shown}"));
            if let Ok(number) = shown.parse::<u128>() {
                assert_eq!(row[0].to_string(), format!("{} in", number >> bit & 1));
            }
            pressed += 1;
        }
    }
    pressed
}

/// For every `stride`th value and use in each function of a text.
fn press_all(text: &str, stride: usize, most_bits: usize) -> usize {
    let (document, known_bits) = (Document::read(text), options("known-bits"));
    let in_function = |function: Function| {
        let report = function.analyse(&known_bits).unwrap();
        let json = report.json();
        let facts = ["values", "uses"]
            .into_iter()
            .flat_map(|list| json[list].as_array().unwrap().iter().step_by(stride));
        facts.map(|fact| press_buttons(&function, &report, fact, most_bits)).sum::<usize>()
    };
    document.functions().map(in_function).sum()
}

#[test]
fn each_button_in_each_example_shows_its_sighting() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/examples")).unwrap() {
        let path = entry.unwrap().path();
        assert!(press_all(&std::fs::read_to_string(&path).unwrap(), 1, usize::MAX) > 0, "{path:?}");
    }
}

#[test]
fn so_does_each_in_random_programs() {
    let pressed = (0..8).zip([Language::Ir, Language::Mir].into_iter().cycle()).map(|(seed, language)| {
        press_all(&program(seed, language, &Recipe { memory: seed % 4 == 0, ..Recipe::default() }), 7, 1)
    });
    assert!(pressed.sum::<usize>() > 30);
}

#[test]
fn inputs_are_small_and_iterations_are_named() {
    let text = "define void @f(i32 %n, i32 %unused) {
entry:
  %high = lshr i32 %n, 20
  br label %outer
outer:
  %row = phi i32 [ 0, %entry ], [ %below, %latch ]
  br label %inner
inner:
  %column = phi i32 [ 0, %outer ], [ %right, %inner ]
  %product = mul i32 %row, %column
  %right = add i32 %column, 1
  %more = icmp ult i32 %right, %n
  br i1 %more, label %inner, label %latch
latch:
  %below = add i32 %row, 1
  %again = icmp ult i32 %below, %n
  br i1 %again, label %outer, label %done
done:
  ret void
}";
    expect![[r#"
        The bit really varies.
          0 in  %product = 0  in the 1st iteration of %inner, in the 1st iteration of %outer, with %n=0 %unused=0 and seed 0
          1 in  %product = 9  in the 4th iteration of %inner, in the 4th iteration of %outer, with %n=4 %unused=0 and seed 0
    "#]].assert_eq(&witnesses("known-bits", text, "%product", 3));
    expect![[r#"
        The bit really varies.
          0 in  %n = 0                with %n=0 %unused=0 and seed 0
          1 in  %n = 4294967295 (-1)  with %n=-1 %unused=0 and seed 0
    "#]]
    .assert_eq(&witnesses("known-bits", text, "%n", 9));
    expect![[r#"
        The bit really varies.
          0 in  %n = 5  with %n=5 %unused=0 and seed 0
          1 in  %n = 7  with %n=7 %unused=0 and seed 0
    "#]]
    .assert_eq(&witnesses("known-bits pin=%n=1?1", text, "%n", 1));
}

#[test]
fn seeds_and_skipped_calls_are_named() {
    let text = "define i8 @f(ptr %p) {\n %early = load i8, ptr %p\n call void @log()\n %late = load i8, ptr %p\n ret i8 %late\n}";
    expect![[r#"
        The bit really varies.
          0 in  %early = 0          with seed 0
          1 in  %early = 213 (-43)  with seed 1
    "#]]
    .assert_eq(&witnesses("known-bits", text, "%early", 0));
    expect![[r#"
        The bit varies, if the skipped calls can return and change no memory but what they are given.
          0 in  %late = 0          with seed 0, skipping calls
          1 in  %late = 213 (-43)  with seed 1, skipping calls
    "#]]
    .assert_eq(&witnesses("known-bits", text, "%late", 0));
}

#[test]
fn a_read_past_an_object_is_no_witness() {
    let text = "@odd = constant [2 x i8] [i8 1, i8 3]
        define i8 @f(i64 %i) {\n %p = getelementptr i8, ptr @odd, i64 %i\n %v = load i8, ptr %p\n ret i8 %v\n}";
    assert!(witnesses("known-bits", text, "%v", 0).starts_with("The analysis missed a fact"));
    assert!(witnesses("known-bits", text, "%v", 1).starts_with("The bit really varies"));
}
