//! Lines between the code: the headings of pass dumps, what tools say, and people's sentences.
//!
//! Skipping a mistyped line would hide an error. So once code has begun, only what is plainly a
//! sentence is skipped. Before it, and between the functions of a dump, whatever has no sign of code is.

use super::shape::{self, MACHINE_DUMP_END, MACHINE_DUMP_START, first_word};
use super::{Blanks, Cleaned};
use crate::Diagnostic;
use crate::lines::Line;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    BeforeCode,
    InCode,
    /// Its header has lines such as `Function Live Ins:`, which the MIR reader wants.
    InMachineDump,
}

pub(super) fn headings_and_prose<'a>(lines: impl Iterator<Item = Line<'a>>, found: &mut Cleaned) -> Blanks {
    let mut blanks = Blanks::new();
    let mut place = Place::BeforeCode;
    let mut is_dump = false;
    let mut first_sentence = None;
    // `Reproducer:` is a block's label only if an instruction follows it.
    let mut caption = None;
    for line in lines.filter(|line| !line.content.is_empty()) {
        let content = line.content;
        if let Some(title) = heading(content) {
            found.headings.push((line.start as u32, title.into()));
            blanks.push(line.content_range());
            (place, is_dump) = (Place::BeforeCode, true);
        } else if content.starts_with(MACHINE_DUMP_START) {
            blanks.extend(caption.take());
            (place, is_dump) = (Place::InMachineDump, true);
        } else if place == Place::InMachineDump {
            if content.starts_with(MACHINE_DUMP_END) {
                place = Place::BeforeCode;
            }
        } else if is_sentence(content) {
            blanks.push(line.content_range());
            if place == Place::InCode {
                first_sentence.get_or_insert(line.content_range());
            }
        } else if place == Place::InCode {
            if is_dump && content == "}" {
                place = Place::BeforeCode;
            }
        } else if content.strip_suffix(':').is_some_and(is_capitalised) {
            blanks.extend(caption.replace(line.content_range()));
        } else if !line.is_blank_or_comment() && !may_be_code(content) {
            blanks.push(line.content_range());
        } else if !line.is_blank_or_comment() {
            blanks.extend(caption.take().filter(|_| !shape::is_ir_instruction(content)));
            place = Place::InCode;
        }
    }
    let message = "this line is taken as prose, and skipped like any others of its kind";
    found.diagnostics.extend(first_sentence.map(|range| Diagnostic::assumption(range.into(), message)));
    blanks
}

/// The `After InstCombinePass` of `; *** IR Dump After InstCombinePass on f ***`.
fn heading(line: &str) -> Option<&str> {
    if !line.starts_with([';', '#', '*']) {
        return None;
    }
    let starred = line.trim_start_matches([';', '#', ' ']).strip_prefix("*** IR ")?;
    let title = starred.strip_prefix("Dump ").unwrap_or(starred).trim_end_matches([':', '*', ' ']);
    // The old pass manager's names are phrases, which may have an `on` of their own.
    let ends_name = |before: &str| before.ends_with([')', '>']) || before.matches(' ').nth(1).is_none();
    let unit = title.match_indices(" on ").take(4).find(|&(at, _)| ends_name(&title[..at]));
    Some(unit.map_or(title, |(at, _)| &title[..at]))
}

/// `Thanks,` or `This is wrong`, but not `Bcc 1, %bb.2` or `Entry: ret void`.
fn is_sentence(line: &str) -> bool {
    if !line.starts_with(char::is_uppercase) || line.contains("*/") {
        return false;
    }
    let (first, rest) = first_word(line);
    let bare = first.trim_end_matches([',', '.', '!', '?']);
    let continues = rest.starts_with(char::is_alphabetic) && !first_word(rest).0.contains(['(', '-', '_']);
    is_capitalised(bare) && (bare != first || continues) && !shape::is_machine_instruction(line)
}

fn is_capitalised(word: &str) -> bool {
    let mut letters = word.chars();
    letters.next().is_some_and(char::is_uppercase)
        && letters.all(|letter| letter.is_lowercase() || matches!(letter, '\'' | '’'))
}

fn may_be_code(line: &str) -> bool {
    let (first, rest) = first_word(line);
    let is_command = matches!(first, "$" | "%" | "❯");
    let is_message = ["warning: ", "error: ", "note: ", "remark: "].iter().any(|kind| line.contains(kind));
    if shape::is_code(line) || shape::is_machine_label(line) {
        return true;
    }
    if is_command || is_message || line.contains(" for function") {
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
