//! The Diff tab: the source against the other text or, if there is none, a dump's passes.

use irlens_core::view::{DiffPair, PairDiff, Settings};
use irlens_core::{Choice, Options};
use irlens_core::{Diff, Error};

use crate::memo::Memo;
use crate::page::verifier;
use crate::page::{
    Comparison, DIFF_PAIR, DIFF_RAW, Job, JobKind, PairCounts, Part, Query, Results, Scene, Stage, TARGET,
    View,
};
use crate::page::{DIFF_VERSUS, DIFF_WHY};
use crate::text::Text;
use crate::verdicts;
use crate::{Progress, check, navigate};

/// No more lines of a diff are sent. Its counts are still those of the whole.
const MOST_LINES: usize = 1500;
/// Bytes of functions that are compared in search of a pair to open first.
const LONGEST_SEARCH: usize = 2 << 20;
/// A part of the job compares this share of the texts, or at least [`SHORTEST_PART`] bytes.
const PARTS: usize = 64;
const SHORTEST_PART: usize = 256 << 10;

/// Both texts' revisions, the settings, whether names stay as they are written, and the function that has a twin.
type Key = ([u32; 2], Settings, bool, Option<String>);
/// With the user's choice, and the function on show.
type OpenKey = (Key, Option<usize>, Option<u32>);

#[derive(Default)]
pub(super) struct Comparisons {
    all: Memo<Key, Comparison>,
    open: Memo<OpenKey, (u32, PairDiff)>,
    /// The generations of the texts that `all` is for.
    generations: [u32; 2],
}

impl Comparisons {
    pub fn show(&mut self, texts: [&Text; 2], query: &Query, progress: Progress, scene: &mut Scene) {
        let key = key(texts, &scene.view);
        if !query.wants_all && !self.all.has(&key) {
            scene.is_partial = true;
            return;
        }
        let generations = texts.map(|text| text.generation);
        let is_same_text = std::mem::replace(&mut self.generations, generations) == generations;
        let earlier = self.all.latest().filter(|_| is_same_text);
        let earlier = earlier.and_then(|all| identity(all, choice(&scene.view)?));

        let (diff, refusal) = diff(texts, &scene.view)
            .map_or_else(|error| (None, Some(error.to_string())), |diff| (Some(diff), None));
        let pairs = diff.as_ref().map_or(&[][..], Diff::pairs);
        scene.comparison = self.all.update(&key, || {
            progress(Stage::Comparing);
            let (is_of_compilations, history) =
                (diff.as_ref().is_some_and(Diff::is_of_compilations), diff.as_ref().and_then(Diff::history));
            let rewrites = verdicts::rewrites(texts);
            let is_work = |pair: &&DiffPair| {
                verdicts::is_rewrite(&rewrites, pair, is_of_compilations) && !rewrites.is_untouched(pair)
            };
            let rewrite_count = pairs.iter().filter(is_work).count() as u32;
            Comparison {
                is_dump: is_dump(texts),
                is_of_compilations,
                pairs: pairs.into(),
                history,
                rewrite_count,
                refusal,
            }
        });
        let history =
            self.all.latest().and_then(|all| all.history.as_ref()?.first().map(|touch| touch.pair as usize));
        let Some(diff) = diff.as_ref().filter(|_| !pairs.is_empty()) else { return };
        if let Some(earlier) = earlier.filter(|_| scene.comparison.is_some()) {
            follow(pairs, &earlier, &mut scene.view);
        }
        let view = &scene.view;
        scene.diff = self.open.update(&(key, choice(view), present(texts, view)), || {
            progress(Stage::Comparing);
            let open =
                history.filter(|_| choice(view).is_none()).unwrap_or_else(|| chosen(diff, texts, view));
            (open as u32, shortened(diff.compare(&pairs[open])))
        });
        let mut settings = view.settings.clone();
        settings.switches.retain(|key, _| {
            [DIFF_RAW, TARGET.name].contains(&&**key) || view.owner(key).0.on_function() == view.about()
        });
        let function = view.function.clone().filter(|_| twin(view).is_some());
        let mut view = View { tab: view.tab.clone(), function, settings, ..View::default() };
        let job = |kind, view: &View| Job { kind, revision: query.revision, view: view.clone() };
        scene.jobs.push(job(JobKind::Comparison, &view));
        let limits =
            scene.view.settings.switches.iter().filter(|(key, _)| scene.view.owner(key).0 == verifier());
        view.settings.switches.extend(limits.map(|(key, value)| (key.clone(), value.clone())));
        if self.all.latest().is_some_and(|all| all.is_verified(&scene.view)) {
            scene.jobs.push(job(JobKind::Verdicts, &view));
        }
        view.settings
            .switches
            .extend(self.open.latest().map(|(open, _)| (DIFF_PAIR.into(), open.to_string())));
        scene.jobs.push(job(JobKind::Judgement, &view));
    }
}

/// The pair that a view has open, with all its changes.
pub(super) fn open(texts: [&Text; 2], view: &View) -> Result<(DiffPair, PairDiff), String> {
    let diff = diff(texts, view).map_err(|error| error.to_string())?;
    let pair = diff.pairs().get(chosen(&diff, texts, view)).ok_or("nothing is being compared")?;
    Ok((pair.clone(), diff.compare(pair)))
}

/// Counts the changes of some pairs after the first `done`.
pub(super) fn count_some(texts: [&Text; 2], view: &View, done: u32) -> Part {
    let Ok(diff) = diff(texts, view) else { return Part { done: 0, total: 0, results: Results::default() } };
    let bytes: usize = texts.iter().map(|text| text.document().source().code().len()).sum();
    let rest = diff.pairs().iter().skip(done as usize);
    let count = |pair| {
        let PairDiff { raw, renamed, .. } = diff.compare(pair);
        PairCounts { raw, renamed }
    };
    let counts: Vec<_> =
        rest.take_while(within(&diff, SHORTEST_PART.max(bytes / PARTS))).map(count).collect();
    let (done, total) = (done + counts.len() as u32, diff.pairs().len() as u32);
    Part { done, total, results: Results { counts, ..Results::default() } }
}

/// Holds of pairs until those before have had this many bytes.
fn within(diff: &Diff, mut room: usize) -> impl FnMut(&&DiffPair) -> bool {
    move |pair| {
        let has_room = room > 0;
        room = room.saturating_sub(diff.texts(pair).iter().map(|version| version.len()).sum());
        has_room
    }
}

fn key(texts: [&Text; 2], view: &View) -> Key {
    (texts.map(|text| text.revision), options(texts, view).settings, view.is_on(DIFF_RAW), twin(view))
}

/// The function on show, if it is to be compared with another.
fn twin(view: &View) -> Option<String> {
    view.function
        .as_ref()
        .filter(|_| view.settings.switches.contains_key(DIFF_VERSUS))
        .map(|it| it.name.clone())
}

/// The diff's own switches, and those of the names. Questions about a dump wait while there is a second text.
fn options(texts: [&Text; 2], view: &View) -> Options {
    let mut options = view.options(view.command());
    options.settings.switches.retain(|name, _| is_dump(texts) || ![DIFF_WHY, DIFF_VERSUS].contains(&&**name));
    options.settings.switches.extend(view.options(view.about()).settings.switches);
    options
}

pub(super) fn is_dump(texts: [&Text; 2]) -> bool {
    texts[1].document().source().code().trim().is_empty()
}

pub(super) fn diff<'t>(texts: [&'t Text; 2], view: &View) -> Result<Diff<'t>, Error> {
    let [source, other] = texts.map(Text::document);
    let (options, other) = (options(texts, view), Some(other).filter(|_| !is_dump(texts)));
    let chosen = twin(view).filter(|_| other.is_none()).map(Choice::Name);
    check(&options)?;
    let diff = Diff::asked(source, other, chosen.as_slice(), &options)?;
    Ok(if view.is_on(DIFF_RAW) { diff.raw() } else { diff })
}

pub(super) fn choice(view: &View) -> Option<usize> {
    view.settings.switches.get(DIFF_PAIR)?.parse().ok()
}

/// A pair's function and pass, and how many before it have the same.
type Identity = (Option<String>, Option<String>, usize);

fn identity(all: &Comparison, index: usize) -> Option<Identity> {
    let DiffPair { name, pass, .. } = all.pairs.get(index)?;
    let earlier = all.pairs[..index].iter().filter(|it| it.name == *name && it.pass == *pass);
    Some((name.clone(), pass.clone(), earlier.count()))
}

/// An edit may add or remove pairs. The choice goes where its pair went, or is dropped.
fn follow(pairs: &[DiffPair], (name, pass, earlier): &Identity, view: &mut View) {
    let mut alike = (0..).zip(pairs).filter(|(_, it)| it.name == *name && it.pass == *pass);
    match alike.nth(*earlier) {
        Some((index, _)) => view.settings.switches.insert(DIFF_PAIR.into(), u32::to_string(&index)),
        None => view.settings.switches.remove(DIFF_PAIR),
    };
}

fn present(texts: [&Text; 2], view: &View) -> Option<u32> {
    navigate::function(texts[0].document(), view).map(|function| function.flow().index() as u32)
}

/// The user's choice, or else the first that has a change: of the present function if it can be.
fn chosen(diff: &Diff, texts: [&Text; 2], view: &View) -> usize {
    if let Some(choice) = choice(view).filter(|&choice| choice < diff.pairs().len()) {
        return choice;
    }
    let (function, is_dump) = (present(texts, view), is_dump(texts));
    let name = view.function.as_ref().map(|function| &function.name);
    let is_present = |pair: &DiffPair| match diff.is_of_compilations() {
        true => pair.name.as_ref() == name,
        false => function == if is_dump { pair.after } else { pair.before },
    };
    let mut likeliest: Vec<_> = diff.pairs().iter().enumerate().collect();
    likeliest.sort_by_cached_key(|(_, pair)| {
        let [before, after] = diff.texts(pair);
        (pair.name.is_none(), before == after, !is_present(pair))
    });
    let mut has_room = within(diff, LONGEST_SEARCH);
    let mut searched = likeliest.iter().take_while(|(_, pair)| has_room(pair));
    let changed = searched.find(|(_, pair)| diff.compare(pair).renamed.total() > 0);
    changed.or(likeliest.first()).map_or(0, |&(index, _)| index)
}

pub(super) fn shortened(mut diff: PairDiff) -> PairDiff {
    let mut room = MOST_LINES;
    diff.hunks.retain_mut(|hunk| {
        hunk.lines.truncate(room);
        room -= hunk.lines.len();
        !hunk.lines.is_empty()
    });
    diff
}
