//! Finds an author's mistakes by holding each stage of a lesson against its code.

use irlens_core::view::counted;
use irlens_core::{Document, Function};
use irlens_formats::Place;
use irlens_formats::lesson::{Answer, Lesson, LessonError, Reveal, Stage};

use crate::page::View;
use crate::page::place::{places, to_view, unknown_names};
use crate::subject::Subject;
use crate::{listing, navigate};

/// In the order of their lines.
pub fn mistakes(lesson: &Lesson) -> Vec<LessonError> {
    let mut all = unknown_names(lesson);
    for (stage, place, lines) in places(lesson) {
        // What a `reveal` takes over from its `view` has no line there, and is reported once.
        let located = |(key, message): (&str, String)| Some(LessonError { line: *lines.get(key)?, message });
        all.extend(unknown_pane(place).into_iter().chain(in_place(stage, place)).filter_map(located));
    }
    all.sort_by_key(|mistake| mistake.line);
    all
}

fn unknown_pane(place: &Place) -> Option<(&'static str, String)> {
    let (view, name) = (to_view(place.clone()), place.pane.as_ref()?);
    view.panes()
        .all(|pane| Some(pane) != view.pane)
        .then(|| ("pane", format!("this tab has no pane `{name}`")))
}

/// Each with the name of its setting.
fn in_place(stage: &Stage, place: &Place) -> Vec<(&'static str, String)> {
    let (mut view, read) = (to_view(place.clone()), || Document::read(stage.code.source.as_str()));
    let document = view.target().and_then(|target| read().for_target(target).ok()).unwrap_or_else(read);
    if let Some(name) = &place.function {
        match document.function_names().filter(|other| other == name).count() {
            0 => return vec![("function", format!("this stage's code has no function @{name}"))],
            copies if copies <= place.copy as usize => {
                return vec![(
                    "copy",
                    format!("this stage's code has {} of @{name}, counted from 0", counted(copies, "copy")),
                )];
            }
            _ => {}
        }
    }
    match navigate::function(&document, &view).filter(|function| !function.has_errors()) {
        Some(function) => {
            navigate::settle(&function, &mut view);
            in_function(&function, &view, stage, place)
        }
        None => ["select", "step", "ask"]
            .map(|key| (key, "this stage's code has errors, so it cannot be analysed".into()))
            .into(),
    }
}

fn in_function(
    function: &Function,
    view: &View,
    stage: &Stage,
    place: &Place,
) -> Vec<(&'static str, String)> {
    let (options, mut found) = (view.options(view.about()), Vec::new());
    let (subject, focus) =
        (Subject::new(function, 0, &options, &|_| ()), navigate::focus(function, view.selection.as_ref()));
    let is_whole = focus.zip(view.selection.as_ref()).is_some_and(|(focus, asked)| {
        focus.at.is_some() == asked.at.is_some() && focus.other.is_some() == asked.other.is_some()
    });
    if let Some(selection) = place.selection.as_ref().filter(|_| !is_whole) {
        found.push(("select", format!("@{} has no `{selection}`", function.name())));
    }
    if let Some(step) = view.step {
        let count = subject.trace(navigate::focus(function, view.stepped())).steps.len();
        found.extend(
            ["step", "ask"]
                .map(|key| {
                    (
                        key,
                        format!(
                            "there is no step {step}, since the analysis takes {}",
                            counted(count, "step")
                        ),
                    )
                })
                .into_iter()
                .filter(|_| step as usize > count),
        );
    }
    let rows = listing::rows(function, &subject.annotations());
    let Some(Reveal { answers, ask, .. }) =
        stage.reveal.as_ref().filter(|reveal| std::ptr::eq(&reveal.place, place))
    else {
        return found;
    };
    let annotation = |answer: &Answer| {
        let line = answer.find_line(&stage.code.source);
        rows.iter().find(|row| Some(row.0 as usize) == line).map(|row| row.1.to_string()).unwrap_or_default()
    };
    for answer in answers.iter().filter(|answer| !answer.agrees_with(&annotation(answer))) {
        found.push(("answer", format!("the analysis says `{}` of `{}`", annotation(answer), answer.line)));
    }
    if let Some((_, line)) = ask
        .as_ref()
        .and_then(|ask| Some((ask, ask.line()?)))
        .filter(|(ask, line)| ask.answer_in(&annotation(line)).is_none())
    {
        found.push((
            "ask",
            format!("this tab says `{}` of `{}`, which does not answer that", annotation(line), line.line),
        ));
    }
    found
}
