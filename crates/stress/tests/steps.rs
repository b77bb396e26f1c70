//! Walks every step of every example and lesson, as the page would, and holds the sentence, the
//! State pane and the editor against one another.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use irlens_core::view::{Piece, Rich, Settings};
use irlens_core::{Document, Mode};
use irlens_formats::lesson::Lesson;
use irlens_ide::Workbench;
use irlens_ide::page::{Motion, Move, Query, Reply, Request, Scene, Side, Stepping, View, tabs};

type Switches = BTreeMap<String, String>;

fn files(folder: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(format!("{}/../../web/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let read = |entry: fs::DirEntry| {
        (entry.file_name().display().to_string(), fs::read_to_string(entry.path()).unwrap())
    };
    entries.map(Result::unwrap).map(read).collect()
}

#[test]
fn every_step_of_every_example_agrees() {
    let walk_file = |(name, text): &(String, String)| walk_text(name, text, Switches::new());
    assert_agreed(files("examples").iter().map(walk_file));
}

#[test]
fn every_step_of_every_lesson_agrees() {
    let mut stages = BTreeMap::new();
    for (name, markdown) in files("lessons").into_iter().filter(|(name, _)| name != "index.md") {
        for stage in Lesson::read(&markdown).unwrap().stages {
            for mut place in stage.reveal.map(|reveal| reveal.place).into_iter().chain([stage.place]) {
                place.switches.remove("mode");
                stages
                    .insert((stage.code.source.clone(), place.switches), format!("{name}, {}", stage.title));
            }
        }
    }
    assert_agreed(stages.into_iter().map(|((text, switches), name)| walk_text(&name, &text, switches)));
}

#[derive(Default)]
struct Findings {
    step_count: u32,
    faults: Vec<String>,
}

fn assert_agreed(all: impl Iterator<Item = Findings>) {
    let (counts, faults): (Vec<u32>, Vec<_>) = all.map(|found| (found.step_count, found.faults)).unzip();
    assert!(counts.len() > 10 && counts.iter().all(|&count| count > 0), "{counts:?}");
    assert!(faults.concat().is_empty(), "{}", faults.concat().join("\n"));
}

/// Each function on each tab and in each mode: its whole trace, and that of each value that has its own.
fn walk_text(name: &str, text: &str, switches: Switches) -> Findings {
    let mut walker = Walker { workbench: Workbench::default(), text, findings: Findings::default() };
    walker.workbench.answer(Request::whole_text(Side::Source, text.into()), &|_| ());
    for function in 0..Document::read(text).function_names().len() as u32 {
        for (tab, about) in tabs().filter(|(_, about)| !about.is_on_pairs()) {
            let tab = tab.key.to_owned();
            for mode in [Mode::Precise].into_iter().chain(about.imitates.map(|_| Mode::Llvm)) {
                let settings = Settings { mode, switches: switches.clone() };
                let view = View { tab: tab.clone(), settings, ..View::default() };
                let whole = walker.show(&view, Move::Open(function));
                walker.walk(name, &whole);
                for &(line, _) in &whole.listing.as_ref().unwrap().rows {
                    let own = walker.show(&whole.view, Move::PointAtLine(line));
                    if own.stepping != whole.stepping {
                        walker.walk(name, &own);
                    }
                }
            }
        }
    }
    walker.findings
}

struct Walker<'t> {
    workbench: Workbench,
    text: &'t str,
    findings: Findings,
}

impl Walker<'_> {
    fn show(&mut self, view: &View, to: Move) -> Scene {
        let query = Query {
            view: view.clone(),
            moves: vec![to],
            lines: 0..1000,
            wants_all: true,
            ..Query::default()
        };
        match self.workbench.answer(Request::Show(query.into()), &|_| ()) {
            Some(Reply::Scene(scene)) => *scene,
            reply => panic!("{reply:?}"),
        }
    }

    fn walk(&mut self, name: &str, finished: &Scene) {
        let View { tab, settings, selection, .. } = &finished.view;
        let selection = selection.as_ref().map(ToString::to_string).unwrap_or_default();
        let (mut before, mut stated) = (Editor::new(), BTreeSet::new());
        let count = finished.stepping.as_ref().unwrap().count;
        for taken in 1..=count {
            let scene = self.show(&finished.view, Move::Step(Motion::To(taken)));
            let (stepping, editor) = (scene.stepping.as_ref().unwrap(), editor(&scene));
            let sentence = &stepping.log.last().unwrap().2;
            let is_gap = |sign: char| !sign.is_alphanumeric() && !"#?".contains(sign);
            stated.extend(sentence.to_string().split(is_gap).map(String::from));
            let frame = Frame {
                stated: &stated,
                text: self.text,
                stepping,
                sentence,
                editor: &editor,
                before: &before,
            };
            let last =
                (taken == count && selection.is_empty()).then(|| frame.ends_in(&self::editor(finished)));
            let faults = frame.faults().into_iter().chain(last.into_iter().flatten());
            let place = format!("{name}, {tab}, {:?} {selection}, step {taken}", settings.mode);
            self.findings.faults.extend(faults.map(|fault| format!("{place}: {fault}\n    {sentence}")));
            self.findings.step_count += 1;
            before = editor;
        }
    }
}

/// The annotation of each line.
type Editor = BTreeMap<u32, Rich>;

fn editor(scene: &Scene) -> Editor {
    scene.listing.as_ref().unwrap().rows.iter().cloned().collect()
}

/// What the page shows after one step.
struct Frame<'f> {
    text: &'f str,
    stepping: &'f Stepping,
    sentence: &'f Rich,
    editor: &'f Editor,
    before: &'f Editor,
    /// The words of all sentences so far.
    stated: &'f BTreeSet<String>,
}

/// Bit patterns that tell something, value numbers and hashes.
fn facts(rich: &Rich) -> BTreeSet<String> {
    let is_fact = |piece: &&Piece| match piece {
        Piece::Bits(_) => piece.to_string().contains(['0', '1']),
        Piece::Label { text, .. } => {
            text.starts_with('#') || text.len() > 4 && text.chars().all(|it| it.is_ascii_hexdigit())
        }
        _ => false,
    };
    rich.0.iter().filter(is_fact).map(ToString::to_string).collect()
}

fn names(rich: &Rich) -> impl Iterator<Item = &str> {
    rich.0.iter().filter_map(|piece| match piece {
        Piece::Value(name) | Piece::Block(name) | Piece::Instruction { label: name, .. } => {
            Some(name.as_str())
        }
        _ => None,
    })
}

impl Frame<'_> {
    fn faults(&self) -> Vec<String> {
        [self.lit_line(), self.new_annotations(), self.new_rows(), self.cited_states()].concat()
    }

    fn line(&self, line: u32) -> &str {
        self.text.lines().nth(line as usize).unwrap().trim()
    }

    fn fresh_rows(&self) -> impl Iterator<Item = Rich> {
        let rows = self.stepping.tables.iter().flat_map(|table| &table.rows);
        rows.filter(|row| row.is_fresh).map(|row| Rich::join(row.cells.iter().cloned(), " | "))
    }

    /// The line that is lit has something that the sentence or a new row of State names.
    fn lit_line(&self) -> Vec<String> {
        // A step within a query leaves the query's line lit.
        let is_outermost = self.stepping.log.last().is_some_and(|&(_, depth, _)| depth == 0);
        let Some(line) = self.stepping.line.filter(|_| is_outermost).map(|line| self.line(line)) else {
            return Vec::new();
        };
        let told = Rich::join(self.fresh_rows().chain([self.sentence.clone()]), " ");
        let is_here = |name: &str| {
            // After allocation, a value is its register and a suffix. One that enters a block stands at the label.
            let register = name.split('@').next().filter(|_| name.starts_with('$'));
            register.is_some_and(|it| line.contains(it) || line.ends_with(':'))
                || line.contains(name.trim_start_matches('%'))
                || self.stepping.block.as_deref() == Some(name)
        };
        let is_elsewhere = names(&told).next().is_some() && !names(&told).any(is_here);
        is_elsewhere.then(|| format!("`{line}` is lit")).into_iter().collect()
    }

    /// A fact that appears in the editor is one that the sentence states.
    fn new_annotations(&self) -> Vec<String> {
        let is_unstated = |(line, row): &(&u32, &Rich)| {
            let known = &self.before.get(line).map(facts).unwrap_or_default() | &facts(self.sentence);
            !facts(row).is_subset(&known)
        };
        let fault = |(&line, row)| format!("`{}` gains `{row}`", self.line(line));
        self.editor.iter().filter(is_unstated).map(fault).collect()
    }

    /// A row that appears in State has only facts that a sentence has stated.
    fn new_rows(&self) -> Vec<String> {
        let is_unstated = |row: &Rich| !facts(row).is_subset(self.stated);
        self.fresh_rows().filter(is_unstated).map(|row| format!("State gains `{row}`")).collect()
    }

    /// A state of memory that the sentence cites has its label in the editor.
    fn cited_states(&self) -> Vec<String> {
        let sentence = self.sentence.to_string();
        let cited =
            sentence.split("state ").skip(1).filter_map(|rest| rest.split(' ').next()?.parse::<u32>().ok());
        let is_missing = |state: &u32| {
            !self.editor.values().any(|row| row.to_string().contains(&format!("{state} = Memory")))
        };
        cited.filter(is_missing).map(|state| format!("state {state} has no label")).collect()
    }

    /// The facts that the last step leaves are those of the finished result.
    fn ends_in(&self, finished: &Editor) -> Vec<String> {
        let differs = |(line, row): &(&u32, &Rich)| {
            !facts(row).is_subset(&finished.get(line).map(facts).unwrap_or_default())
        };
        let fault = |(line, row): (&u32, &Rich)| {
            format!(
                "`{}` ends as `{row}`, not `{}`",
                self.line(*line),
                finished.get(line).cloned().unwrap_or_default()
            )
        };
        self.editor.iter().filter(differs).map(fault).collect()
    }
}
