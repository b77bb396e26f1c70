//! What the page asks of its worker: scenes, steps, hovers, exports and edits.

use irlens_core::Document;
use irlens_ide::Workbench;
use irlens_ide::page::{Edit, Export, Motion, Move, Pane, Position, Query, Reply, Request, Side, View, tabs};

use crate::{dice_for, one_of};

const EXPORTS: [Export; 10] = [
    Export::Listing,
    Export::Explanation,
    Export::Pane,
    Export::Diff,
    Export::Rewritten,
    Export::LitTest,
    Export::Json,
    Export::Svg,
    Export::Dot,
    Export::Function,
];

/// Opens the text in each tab and points at it here and there. Every request must get its answer.
pub fn browse(text: &str) {
    let (mut dice, mut workbench) = (dice_for(text), Workbench::default());
    let is_good = !Document::read(text).functions().any(|function| function.has_errors());
    let line_count = text.lines().count() as u32;
    let somewhere =
        |dice: &mut fastrand::Rng| Position { line: dice.u32(..=line_count), column: dice.u32(..40) };
    let mut ask = |request| workbench.answer(request, &|_| {});
    let typed = |at: Position, text: &str| vec![Edit { start: at, end: at, text: text.into() }];
    ask(Request::Edit(Side::Source, typed(Position { line: 0, column: 0 }, text)));
    ask(Request::Edit(Side::Other, typed(Position { line: 0, column: 0 }, &text.replacen('1', "2", 3))));
    for tab in tabs().map(|(tab, _)| tab.key.to_owned()) {
        let mut view = View { tab, pane: one_of(&mut dice, &Pane::ALL).copied(), ..View::default() };
        view.settings.switches.insert("limit".into(), crate::RUN_LIMIT.into());
        let [one, other] = [(); 2].map(|()| somewhere(&mut dice));
        let stepping = [Motion::To(dice.u32(..200)), Motion::NextOver, Motion::PreviousTouching];
        for moves in [
            vec![Move::Follow(one.line), Move::Point(one), Move::Compare(other)],
            stepping.map(Move::Step).into(),
        ] {
            let query = Query { view, moves, lines: 0..100, ..Query::default() };
            let Some(Reply::Scene(scene)) = ask(Request::Show(query.into())) else { panic!("no scene") };
            assert!(
                scene.listing.is_some() || !is_good || scene.view.function.is_none(),
                "a good function is not shown"
            );
            view = scene.view;
        }
        let export = *one_of(&mut dice, &EXPORTS).expect("there are exports");
        for request in [
            Request::Hover(one),
            Request::Definition(other),
            Request::Export(view.into(), export, Vec::new()),
        ] {
            assert!(ask(request).is_some());
        }
    }
    ask(Request::Edit(Side::Source, typed(somewhere(&mut dice), "\n")));
    assert!(ask(Request::Show(Query::default().into())).is_some());
}
