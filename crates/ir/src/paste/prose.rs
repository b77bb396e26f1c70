//! Lines between the code: the headings of pass dumps, what tools say, and people's sentences.
//!
//! Skipping a mistyped line would hide an error. So once code has begun, only what is plainly no code is
//! skipped. Before it, and after each function, whatever has no sign of code is. A sentence between two
//! instructions may stand for code, as in "Some stores here", so it counts as code that was left out.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::shape::{self, MACHINE_DUMP_END, MACHINE_DUMP_START, first_word};
use super::{Blanks, Found, Heading};
use crate::Diagnostic;
use crate::lines::Line;

#[derive(Default)]
pub(super) struct Asides {
    pub blanks: Blanks,
    /// Where a line that is blanked stands for code that was left out.
    pub gaps: Vec<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    BeforeCode,
    InCode,
    InFunction,
    /// Its header has lines such as `Function Live Ins:`, which the MIR reader wants.
    InMachineDump,
}

#[derive(Default)]
struct Scan<'a> {
    asides: Asides,
    place: Place,
    previous_code: &'a str,
    /// `Reproducer:` is a block's label only if an instruction follows it.
    caption: Option<Range<usize>>,
    first_sentence: Option<Range<usize>>,
    /// A loop's dump has an exit block once for each edge into it. These are the labels so far.
    exit_blocks: Option<FxHashSet<&'a str>>,
    is_in_repeated_block: bool,
}

pub(super) fn asides<'a>(lines: impl Iterator<Item = Line<'a>>, found: &mut Found) -> Asides {
    let mut scan = Scan::default();
    let mut parts = found.headings.iter().map(|part| part.offset as usize).collect::<Vec<_>>();
    parts.sort_unstable_by(|one, other| other.cmp(one));
    for line in lines.filter(|line| !line.content.is_empty()) {
        let heading = Heading::of_pass(line.start, line.content);
        let passed = std::iter::from_fn(|| parts.pop_if(|start| *start <= line.start)).count();
        if heading.is_some() || passed > 0 {
            scan = Scan { asides: scan.asides, first_sentence: scan.first_sentence, ..Scan::default() };
        }
        match heading {
            Some(heading) => {
                found.headings.push(heading);
                scan.skip(&line);
            }
            None => scan.read(&line),
        }
    }
    let message = "this line is taken as prose, and skipped like any others of its kind";
    found.diagnostics.extend(scan.first_sentence.map(|range| Diagnostic::assumption(range.into(), message)));
    scan.asides
}

impl<'a> Scan<'a> {
    fn skip(&mut self, line: &Line) {
        self.asides.blanks.push(line.content_range());
    }

    fn leave_gap(&mut self, line: &Line) {
        self.skip(line);
        self.asides.gaps.push(line.content_start());
    }

    fn read(&mut self, line: &Line<'a>) {
        let content = line.content;
        if content.starts_with(MACHINE_DUMP_START) {
            self.asides.blanks.extend(self.caption.take());
            self.place = Place::InMachineDump;
        } else if shape::is_gap(content) {
            self.leave_gap(line);
        } else if self.place == Place::InMachineDump {
            if content.starts_with(MACHINE_DUMP_END) {
                self.place = Place::BeforeCode;
            }
        } else if self.repeats_exit_block(content) || content.starts_with("(loop: %") {
            self.skip(line);
        } else if line.is_blank_or_comment() {
        } else if is_sentence(content) || is_tools(content) {
            self.pass_over_prose(line);
        } else if self.place != Place::InFunction && is_caption(content) {
            self.asides.blanks.extend(self.caption.replace(line.content_range()));
        } else if self.place == Place::BeforeCode && !may_be_code(content) {
            self.skip(line);
        } else {
            self.take_code(line);
        }
    }

    fn pass_over_prose(&mut self, line: &Line) {
        let previous = self.previous_code;
        let is_in_body = self.place == Place::InFunction
            || shape::is_ir_instruction(previous)
            || shape::is_machine_instruction(previous);
        match self.place != Place::BeforeCode && is_in_body && line.content.len() >= shape::GAP.len() {
            true if is_sentence(line.content) => self.leave_gap(line),
            _ => self.skip(line),
        }
        if self.place != Place::BeforeCode {
            self.first_sentence.get_or_insert(line.content_range());
        }
    }

    fn take_code(&mut self, line: &Line<'a>) {
        let content = line.content;
        if let Some(caption) = self.caption.take()
            && (shape::opens_code(content)
                || self.place == Place::BeforeCode && !shape::is_ir_instruction(content))
        {
            self.asides.blanks.push(caption);
        }
        // Alive2 spells a label as its uses do.
        if content.ends_with(':') && content.starts_with('%') && !content.contains(' ') {
            self.asides.blanks.push(line.content_start()..line.content_start() + 1);
        }
        self.place = match self.place {
            Place::InFunction if content == "}" => Place::BeforeCode,
            _ if content.starts_with("define ") && !content.ends_with('}') => Place::InFunction,
            Place::BeforeCode => Place::InCode,
            place => place,
        };
        self.previous_code = content;
    }

    fn repeats_exit_block(&mut self, content: &'a str) -> bool {
        if content == "; Exit blocks" {
            self.exit_blocks = Some(FxHashSet::default());
        }
        let Some(seen) = &mut self.exit_blocks else { return false };
        if let Some(label) = shape::ir_label(content) {
            self.is_in_repeated_block = !seen.insert(label);
        }
        self.is_in_repeated_block &= !shape::opens_code(content);
        self.is_in_repeated_block
    }
}

/// `Thanks,` or `This is wrong`, but not `Bcc 1, %bb.2`, `Entry: ret void` or `Store i32 0, ptr %p`.
fn is_sentence(line: &str) -> bool {
    if !line.starts_with(char::is_uppercase) || line.contains("*/") {
        return false;
    }
    let (first, rest) = first_word(line);
    let bare = first.trim_end_matches([',', '.', '!', '?']);
    let continues = rest.starts_with(char::is_alphabetic) && !first_word(rest).0.contains(['(', '-', '_']);
    is_capitalised(bare) && (bare != first || continues) && !is_mistyped_instruction(line)
}

fn is_mistyped_instruction(line: &str) -> bool {
    let mut words = line.split_ascii_whitespace().skip(1).take(4);
    shape::is_machine_instruction(line)
        || shape::is_ir_instruction(&line.to_ascii_lowercase()) && words.any(shape::is_type)
        || shape::is_type(first_word(first_word(line).1).0) && line.contains(['%', '@'])
}

fn is_capitalised(word: &str) -> bool {
    let mut letters = word.chars();
    letters.next().is_some_and(char::is_uppercase)
        && letters.all(|letter| letter.is_lowercase() || matches!(letter, '\'' | '’'))
}

fn is_caption(line: &str) -> bool {
    let is_word =
        |word: &str| is_capitalised(word) || matches!(word, "before" | "after" | "BEFORE" | "AFTER");
    line.strip_suffix(':').is_some_and(is_word)
}

/// A command with its prompt, a rule or an arrow, or the title above what a printing pass prints.
fn is_tools(line: &str) -> bool {
    // Nearly every line is an instruction or a metadata node.
    if let [b'%' | b'!', second, ..] = line.as_bytes()
        && *second != b' '
    {
        return false;
    }
    let (first, rest) = first_word(line);
    let is_named_prompt = match first.as_bytes() {
        [b'(', .., b')'] => matches!(first, "(gdb)" | "(lldb)"),
        [start, .., b'>'] => start.is_ascii_alphabetic() && !shape::is_type(&first[..first.len() - 1]),
        [start, .., b'$' | b'#' | b'%'] => {
            (start.is_ascii_alphabetic() || b"[~".contains(start)) && !rest.starts_with('=')
        }
        _ => first == "PS",
    };
    let is_rule = line.len() > 1
        && line != "---"
        && line != "--- |"
        && line.chars().all(|sign| "-=~_*+>→⇒↓─━ ".contains(sign))
        && line.contains(|sign| !"> ".contains(sign));
    matches!(first, "$" | "%" | "❯" | "➜")
        || is_named_prompt
        || is_rule
        || line.starts_with(char::is_uppercase) && line.contains(" for function") && !line.contains(';')
}

fn may_be_code(line: &str) -> bool {
    let (first, rest) = first_word(line);
    if shape::is_code(line) || shape::is_machine_label(line) {
        return true;
    }
    // A hunk may start at the end of a function.
    if line == "}" || ["warning: ", "error: ", "note: ", "remark: "].iter().any(|kind| line.contains(kind)) {
        return false;
    }
    let is_key = first.ends_with(':') && (rest.is_empty() || !first.starts_with(char::is_uppercase));
    let is_keyword = shape::is_ir_opcode(first)
        || matches!(first, "define" | "declare" | "target" | "module" | "attributes" | "---" | "...");
    is_key
        || is_keyword
        || line.starts_with(['!', '^', '$', '"', '/'])
        || line.contains(['%', '@', '=', '{', '}', ';'])
}
