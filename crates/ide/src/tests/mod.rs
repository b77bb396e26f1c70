mod errors;
mod exports;
mod following;

use irlens_core::Mode;
use irlens_core::view::{Selection, Tab};

use crate::page::*;
use crate::*;

const TWO: &str = "\
@limit = global i8 9
define i8 @one(i8 %x) {
  %low = and i8 %x, 15
  %high = shl i8 %low, 2, !dbg !0
  ret i8 %high
}
define i8 @two(i8 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  store i8 %next, ptr @limit
  br i1 %c, label %loop, label %out
out:
  ret i8 %next
}
!0 = !DILocation(line: 7, column: 3, scope: !1)
!1 = distinct !DILexicalBlock(scope: !2)
!2 = distinct !DISubprogram(name: \"one\", file: !3)
!3 = !DIFile(filename: \"one.c\", directory: \"\")
";

/// Plays the page's part.
struct Page {
    workbench: Workbench,
    view: View,
    lines: std::ops::Range<u32>,
}

fn at(line: u32, column: u32) -> Position {
    Position { line, column }
}

impl Page {
    fn new(tab: &str, text: &str) -> Page {
        let view = View { tab: tab.into(), ..View::default() };
        let mut page = Page { workbench: Workbench::default(), view, lines: 0..100 };
        page.edit(Side::Source, at(0, 0), at(0, 0), text);
        page
    }

    fn edit(&mut self, side: Side, start: Position, end: Position, text: &str) {
        let edit = Edit { start, end, text: text.into() };
        assert_eq!(self.workbench.answer_any(Request::Edit(side, vec![edit]), &|_| ()), None);
    }

    fn ask(&mut self, request: Request) -> Reply {
        self.workbench.answer_any(request, &|_| ()).unwrap()
    }

    fn query(&mut self, moves: &[Move], wants_all: bool, progress: Progress) -> Scene {
        let (view, lines) = (self.view.clone(), self.lines.clone());
        let query = Query { view, moves: moves.into(), lines, wants_all, ..Query::default() };
        let Some(Reply::Scene(scene)) = self.workbench.answer_any(Request::Show(query.into()), progress)
        else {
            panic!()
        };
        self.view = scene.view.clone();
        *scene
    }

    fn show(&mut self, moves: &[Move]) -> Scene {
        self.query(moves, true, &|_| ())
    }

    fn select(&mut self, to: Move) -> String {
        let view = self.show(&[to]).view;
        format!(
            "{} {}",
            view.function.unwrap().name,
            view.selection.map_or("nothing".into(), |found| found.to_string())
        )
    }

    fn step(&mut self, motion: Motion) -> Option<u32> {
        self.show(&[Move::Step(motion)]).view.step
    }

    fn set(&mut self, switch: &str, value: &str) {
        self.view.settings.switches.insert(switch.into(), value.into());
    }

    fn switch(&self, name: &str) -> Option<&str> {
        self.view.settings.switches.get(name).map(String::as_str)
    }

    fn export(&mut self, form: Export) -> Result<String, String> {
        let Reply::Text(text) = self.ask(Request::Export(self.view.clone().into(), form, Vec::new())) else {
            panic!()
        };
        text
    }
}

fn rows(scene: &Scene) -> Vec<String> {
    scene
        .listing
        .iter()
        .flat_map(|listing| &listing.rows)
        .map(|(line, row)| format!("{line}: {row}"))
        .collect()
}

#[test]
fn edits_change_the_annotations_and_an_error_withholds_them() {
    let mut page = Page::new("known-bits", TWO);
    assert!(rows(&page.show(&[]))[1].starts_with("2: 0000????"));
    page.edit(Side::Source, at(0, 0), at(0, 0), "; é😀\n");
    page.edit(Side::Source, at(3, 20), at(3, 22), "3");
    assert!(rows(&page.show(&[]))[1].starts_with("3: 000000??"));

    page.edit(Side::Source, at(3, 9), at(3, 12), "nand");
    let broken = page.show(&[Move::Follow(3)]);
    assert_eq!(broken.listing, None);
    assert_eq!(broken.status.unwrap().problems[0].range.start, at(3, 9));
}

#[test]
fn pointing_selects_values_uses_blocks_and_instructions_in_any_function() {
    let mut page = Page::new("known-bits", TWO);
    assert_eq!(page.select(Move::Point(at(2, 4))), "one %low");
    assert_eq!(page.select(Move::Point(at(3, 18))), "one %low at 1");
    assert_eq!(page.select(Move::Point(at(11, 11))), "two %next");
    assert_eq!(page.select(Move::Point(at(8, 13))), "two %loop");
    assert_eq!(page.select(Move::PointAtLine(12)), "two 3");
    assert_eq!(page.select(Move::PointAtLine(14)), "two %out");
    assert_eq!(page.select(Move::Point(at(0, 1))), "two nothing");
}

#[test]
fn a_second_value_is_kept_only_where_the_analysis_compares() {
    for (Tab { key: tab, .. }, about) in tabs().filter(|(_, about)| !about.is_on_pairs()) {
        let mut page = Page::new(tab, TWO);
        let alone = page.show(&[Move::Point(at(2, 4))]).explanation;
        let compared = page.show(&[Move::Compare(at(3, 4))]);
        let expected = if about.compares() { "%low versus %high" } else { "%high" };
        assert_eq!(compared.view.selection.unwrap().to_string(), expected, "{tab}");
        assert!(compared.explanation.is_some() && compared.explanation != alone, "{tab}");
    }
}

#[test]
fn a_selection_reads_back_from_its_spelling() {
    for text in ["%x", "7", "%x at 7 bit 3", "%\"a bit 3\" versus %\"b at 1\""] {
        assert_eq!(Selection::parse(text).unwrap().to_string(), text);
    }
    assert_eq!(Selection::parse("%\"a bit 3\"").unwrap().bit, None);
    assert_eq!(Selection::parse(" "), None);
}

#[test]
fn the_selection_has_its_uses_and_its_source_line() {
    let mut page = Page::new("names", TWO);
    let picked = page.show(&[Move::PointAtLine(3)]).picked.unwrap();
    assert_eq!(picked.chain[0].label, "one.c:7:3");
    assert_eq!(picked.uses.iter().map(|(range, _)| range.start).collect::<Vec<_>>(), [at(4, 9)]);
}

#[test]
fn definitions_are_found_in_and_outside_functions() {
    let mut page = Page::new("names", TWO);
    let mut line_of = |position| match page.ask(Request::Definition(position)) {
        Reply::Definition(range) => range.map(|range| range.start.line),
        reply => panic!("{reply:?}"),
    };
    let found = [at(15, 11), at(12, 25), at(3, 32), at(19, 48), at(2, 10)].map(&mut line_of);
    assert_eq!(found, [Some(11), Some(0), Some(17), Some(20), None]);
}

#[test]
fn hovering_an_opcode_tells_what_it_does_and_means() {
    let Reply::Hover(Some(help)) = Page::new("names", TWO).ask(Request::Hover(at(3, 11))) else { panic!() };
    let help = help.to_string();
    assert!(["Shifts left", "%low << 2", "one.c:7:3"].iter().all(|part| help.contains(part)), "{help}");
}

#[test]
fn every_ir_instruction_has_help() {
    let opcodes = irlens_ir::Opcode::ALL.iter().map(|opcode| opcode.keyword());
    assert_eq!(Vec::from_iter(opcodes.filter(|opcode| glossary::describe(opcode).is_none())), ["<machine>"]);
}

#[test]
fn stepping_back_shows_what_stepping_forward_showed_on_every_tab() {
    for (Tab { key: tab, .. }, _) in tabs().filter(|(_, about)| !about.is_on_pairs()) {
        let mut page = Page::new(tab, TWO);
        page.show(&[Move::Open(1)]);
        let finished = rows(&page.show(&[]));
        let mut seen = vec![page.show(&[Move::Step(Motion::To(0))])];
        assert_eq!(rows(&seen[0]), [""; 0], "{tab}");
        while page.view.step.is_some() {
            seen.push(page.show(&[Move::Step(Motion::Next)]));
        }
        assert_eq!(rows(&seen.pop().unwrap()), finished, "{tab}");
        for forward in seen.iter().rev() {
            let back = page.show(&[Move::Step(Motion::Previous)]);
            assert_eq!((rows(&back), &back.stepping), (rows(forward), &forward.stepping), "{tab}");
        }
    }
}

#[test]
fn a_query_can_be_stepped_over_and_keeps_its_steps_while_the_selection_moves() {
    let mut page = Page::new("known-bits", TWO);
    page.view.settings.mode = Mode::Llvm;
    let count = page.show(&[Move::PointAtLine(3)]).stepping.unwrap().count;
    assert_eq!(page.step(Motion::To(1)), Some(1));
    assert!(page.step(Motion::NextOver) > Some(2));
    assert_eq!(page.step(Motion::PreviousOver), Some(1));

    assert_eq!(page.show(&[Move::PointAtLine(2)]).stepping.unwrap().count, count);
    let touching = page.show(&[Move::Step(Motion::NextTouching)]).stepping.unwrap();
    assert_eq!(touching.line, Some(2));
}

#[test]
fn annotations_come_first_and_a_step_or_a_scroll_runs_nothing() {
    let mut page = Page::new("names", TWO);
    let stages = |page: &mut Page, moves: &[Move], wants_all| {
        let seen = std::cell::RefCell::new(Vec::new());
        let scene = page.query(moves, wants_all, &|stage| seen.borrow_mut().push(stage));
        (seen.into_inner(), scene.is_partial)
    };
    assert_eq!(stages(&mut page, &[], false), (vec![Stage::Reading, Stage::Analysing], true));
    assert_eq!(stages(&mut page, &[], true), (vec![Stage::Analysing, Stage::Tracing, Stage::Drawing], false));
    assert_eq!(stages(&mut page, &[Move::Step(Motion::Previous)], false), (vec![], false));
    page.lines = 1..2;
    assert_eq!(stages(&mut page, &[], false), (vec![], false));
}

/// A chain of blocks, each with one instruction and a branch.
fn chain(blocks: usize) -> String {
    let block = |index: usize| {
        format!("b{index}:\n  %v{} = add i8 %v{index}, 1\n  br label %b{}\n", index + 1, index + 1)
    };
    format!(
        "define i8 @f(i8 %v0) {{\n{}b{blocks}:\n  ret i8 0\n}}\n",
        (0..blocks).map(block).collect::<String>()
    )
}

#[test]
fn only_the_lines_in_sight_are_sent_and_a_large_graph_follows_the_selection() {
    let mut page = Page::new("known-bits", &chain(1300));
    page.lines = 30..36;
    let scene = page.show(&[]);
    assert_eq!(scene.listing.unwrap().rows.iter().map(|(line, _)| *line).collect::<Vec<_>>(), [32, 35]);
    assert!(!scene.graph.unwrap().left_out.is_empty());
    assert_eq!(page.show(&[Move::PointAtLine(8)]).graph, None);
    let far = page.show(&[Move::PointAtLine(1202)]).graph.unwrap();
    assert!(far.nodes.iter().any(|node| node.block == "%b400"));
}

#[test]
fn the_diff_opens_on_the_function_that_changed() {
    let mut page = Page::new("diff", TWO);
    page.edit(Side::Other, at(0, 0), at(0, 0), &TWO.replace("%low", "%masked").replace("%i, 2", "%i, 4"));
    let scene = page.show(&[]);
    let counts = finish(&mut page, &scene.jobs[0].clone()).0.counts;
    let counts: Vec<_> = counts.iter().map(|pair| (pair.raw.total(), pair.renamed.total())).collect();
    assert_eq!((counts, scene.diff.unwrap().0), (vec![(0, 0), (4, 0), (2, 2)], 2));
}

#[test]
fn a_switch_that_two_analyses_name_alike_is_each_one_s_own() {
    let mut view = View { tab: "names".into(), ..View::default() };
    view.set("seed", "7".into());
    let seed = |view: &View| view.options(view.about()).settings.switches.get("seed").cloned();
    assert_eq!(seed(&view).as_deref(), Some("7"));
    view.tab = "predicates".into();
    assert_eq!(seed(&view), None);
    view.set("rename.seed", "8".into());
    assert_eq!(seed(&view), None);
}

/// A job's results, and in how many parts they came.
fn finish(page: &mut Page, job: &Job) -> (Results, usize) {
    let (mut all, mut done) = (Results::default(), 0);
    for parts in 1.. {
        let Reply::Part(part) = page.ask(Request::Job(job.clone().into(), done)) else { panic!() };
        all.append(part.results);
        done = part.done;
        if done == part.total {
            return (all, parts);
        }
    }
    unreachable!()
}

#[test]
fn a_dump_is_listed_at_once_and_counted_in_parts() {
    let copy = |pass: usize| {
        let text = chain(2000).replacen("add i8 %v0, 1", &format!("add i8 %v0, {}", pass / 3), 1);
        format!("; *** IR Dump After Pass{pass} on f ***\n{text}")
    };
    let mut page = Page::new("diff", &(0..7).map(copy).collect::<String>());
    let scene = page.show(&[]);
    assert_eq!((scene.comparison.unwrap().pairs.len(), scene.diff.unwrap().0), (6, 2));
    let job = scene.jobs[0].clone();
    let (results, parts) = finish(&mut Page::new("diff", page.workbench.source.document().text()), &job);
    let changes: Vec<_> = results.counts.iter().map(|counts| counts.renamed.total()).collect();
    assert_eq!((changes, parts), (vec![0, 0, 2, 0, 0, 2], 3));
    page.set(DIFF_PAIR, "4");
    assert_eq!(page.show(&[Move::Open(3)]).jobs[0], job);
}

#[test]
fn witnesses_are_left_to_a_job_and_an_export_has_them() {
    let mut page = Page::new("known-bits", TWO);
    assert_eq!(page.show(&[Move::PointAtLine(2)]).jobs, []);
    page.view.selection = Selection::parse("%low bit 1");
    let scene = page.show(&[]);
    let (first, job) = (scene.explanation.unwrap(), scene.jobs[0].clone());
    assert!(first.to_string().contains("Witnesses\nSearching for witnesses…"), "{first}");
    let whole = first.completed(|| finish(&mut Page::new("names", TWO), &job).0.sections).to_string();
    assert!(whole.contains("The bit really varies"), "{whole}");
    assert!(page.export(Export::Explanation).unwrap().contains(&whole));
}
