//! Putting a scene together from what is remembered and what must be worked out.

use std::ops::Range;

use irlens_core::inspect::{Focus, Trace};
use irlens_core::view::{Explanation, Rich};
use rustc_hash::FxHashMap;

use crate::listing::{self, AROUND_TARGET, Window};
use crate::memo::Memo;
use crate::page::{Job, JobKind, Listed, Listing, Move, Pane, Query, Scene, Stepping, View};
use crate::panes::Panes;
use crate::status::Statuses;
use crate::subject::{Key, Subject};
use crate::text::Text;
use crate::{Progress, folds, navigate, picked, stepping};

#[derive(Default)]
pub(super) struct Scenes {
    functions: Memo<u32, Vec<Listed>>,
    demangled: FxHashMap<String, Option<[String; 2]>>,
    /// The revision, the function and the lines of the folds that the page has.
    folded: Option<(u32, Option<usize>, [Range<u32>; 2])>,
    status: Statuses,
    /// None if the function has errors.
    finished: Memo<Key, Option<Listing>>,
    explanation: Memo<(Key, Option<Focus>), Explanation>,
    traces: Traces,
    pub panes: Panes,
}

#[derive(Default)]
struct Traces(Memo<(Key, Option<Focus>), Trace>);

impl Scenes {
    pub fn show(&mut self, source: &Text, query: &Query, progress: Progress) -> Scene {
        let document = source.document();
        let mut scene = Scene { revision: query.revision, view: query.view.clone(), ..Scene::default() };
        for to in &query.moves {
            navigate::apply(document, &mut scene.view, to);
        }
        let function = navigate::function(document, &scene.view);
        scene.functions =
            self.functions.update(&source.revision, || navigate::list(document, &mut self.demangled));
        scene.status = self.status.update(source, function.as_ref());
        self.panes.keep_to(source.generation);
        if let Some(function) = &function {
            navigate::settle(function, &mut scene.view);
            let options = scene.view.options(scene.view.about());
            self.analyse(&Subject::new(function, source.revision, &options, progress), query, &mut scene);
        }
        // The editor is about to scroll to a step or a selection that is out of sight.
        let target =
            scene.stepping.as_ref().and_then(|it| it.line).or(scene.picked.as_ref().map(|it| it.line));
        let target =
            target.or(function.as_ref().map(|it| it.line(0))).filter(|line| !query.lines.contains(line));
        let lines = [
            query.lines.clone(),
            target.map_or(0..0, |line| line.saturating_sub(AROUND_TARGET)..line + AROUND_TARGET),
        ];
        let key = Some((source.revision, function.as_ref().map(|it| it.flow().index()), lines.clone()));
        if std::mem::replace(&mut self.folded, key.clone()) != key {
            let [asked, around] = lines;
            let parts =
                [around.start..around.end.min(asked.start), around.start.max(asked.end)..around.end, asked];
            let parts = parts.into_iter().filter(|part| !part.is_empty());
            scene.folds =
                Some(parts.flat_map(|part| folds::in_lines(document, function.as_ref(), part)).collect());
        }
        scene
    }

    fn analyse(&mut self, subject: &Subject, query: &Query, scene: &mut Scene) {
        let function = subject.function;
        let whole = || {
            (!function.has_errors()).then(|| Listing {
                dead: subject.dead_code().ranges(function),
                ..listing::whole(function, &subject.annotations())
            })
        };
        let Some(whole) = self.finished.get(&subject.key, whole) else { return };
        let focus = navigate::focus(function, scene.view.selection.as_ref());
        scene.picked = focus.map(|focus| picked::picked(function, focus, &query.view.sources));
        scene.explanation = self.explanation.update(&(subject.key.clone(), focus), || subject.explain(focus));

        let mut window =
            Window { asked: query.lines.clone(), target: scene.picked.as_ref().map(|picked| picked.line) };
        if scene.view.shows_pair() {
            scene.listing = Some(window.listing(whole));
            return;
        }
        let stepped_rows = self.traces.step(subject, query, focus, &mut window, scene);
        if !scene.view.shows_steps() && self.explanation.latest().is_some_and(|shown| !shown.is_complete()) {
            let View { function, tab, settings, selection, .. } = scene.view.clone();
            let view = View { function, tab, settings, selection, ..View::default() };
            scene.jobs.push(Job { kind: JobKind::Explanation, revision: query.revision, view });
        }
        let mut listing = window.listing(whole);
        if query.wants_answers {
            listing.answers = listing.rows.iter().map(|(line, row)| (*line, row.to_string())).collect();
        }
        listing.rows = stepped_rows.unwrap_or(listing.rows);
        listing.run_rows = window.cut(self.panes.show(subject, &whole.rows, query, scene));
        scene.listing = Some(listing);
    }
}

impl Traces {
    /// Takes the query's steps. Gives the annotations so far, unless the finished result shows.
    fn step(
        &mut self,
        subject: &Subject,
        query: &Query,
        focus: Option<Focus>,
        window: &mut Window,
        scene: &mut Scene,
    ) -> Option<Vec<(u32, Rich)>> {
        let (function, view) = (subject.function, &mut scene.view);
        let motions = query
            .moves
            .iter()
            .filter_map(|to| if let Move::Step(motion) = to { Some(*motion) } else { None });
        view.traced = view.stepped().cloned();
        let key = (subject.key.clone(), navigate::focus(function, view.traced.as_ref()));
        let is_needed = query.wants_all || view.step.is_some() || motions.clone().next().is_some();
        if !is_needed && !self.0.has(&key) {
            (scene.is_partial, view.traced) = (true, None);
            return None;
        }
        let trace = self.0.get(&key, || subject.trace(key.1));
        let (count, selected) = (trace.steps.len() as u32, focus.map(|focus| focus.place));
        let from = view.step.map(|taken| taken.min(count));
        view.step =
            motions.fold(from, |from, motion| stepping::moved(function, trace, from, motion, selected));
        if view.step.is_none() {
            // The finished result's steps are the selection's, which may no longer be these.
            scene.is_partial |= view.traced.take() != view.selection;
        }

        let shows_state = view.shown_pane() == Pane::State;
        let frame = trace.replay(view.step.or(shows_state.then_some(count)).unwrap_or(0) as usize);
        let tables = if shows_state { stepping::tables(trace, &frame) } else { Vec::new() };
        let done = &trace.steps[..if shows_state { view.step.unwrap_or(count) as usize } else { 0 }];
        let climb = stepping::climb(function, done, selected);
        let stepping = scene.stepping.insert(Stepping {
            tables,
            climb,
            ..stepping::stepping(function, trace, view.step)
        });
        window.target = stepping.line.or(window.target);
        view.step.map(|_| window.rows(function, frame.annotations.iter().map(|(&place, &row)| (place, row))))
    }
}
