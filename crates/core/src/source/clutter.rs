//! The parts of a line that a reader can do without. They are found from the line alone, so also in a text with errors.

use std::ops::Range;

use super::short_name;

/// Past this many bytes a line is data, not code to read.
const LONGEST_LINE: usize = 4000;

/// Attributes and linkage, with their arguments if they have any. `noalias` stays, since it decides so many answers.
const ATTRIBUTES: &str = "alignstack allocalign allocptr byval captures coldcc comdat dead_on_return \
    dead_on_unwind dereferenceable dereferenceable_or_null dso_local fastcc hidden immarg initializes inreg internal \
    linkonce_odr local_unnamed_addr nocapture nofpclass nofree nonnull notail noundef range readnone readonly returned \
    signext sret tail unnamed_addr weak_odr writable writeonly zeroext";

/// Bytes of a line, and what is shown in their place.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub bytes: Range<usize>,
    pub shown: String,
}

/// Whether the whole line is a debug record or a lifetime marker.
pub fn is_clutter(line: &str) -> bool {
    let line = line.trim_start();
    let callee = line.trim_start_matches("tail ").strip_prefix("call void @llvm.");
    ["#dbg_", "DBG_", "LIFETIME_"].iter().any(|start| line.starts_with(start))
        || callee.is_some_and(|name| {
            ["dbg.", "lifetime.", "experimental.noalias."].iter().any(|it| name.starts_with(it))
        })
}

/// Attachments and attributes, which show as nothing, and mangled names. They are in order, and do not overlap.
pub fn folds(line: &str) -> Vec<Fold> {
    let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
    // A line that defines a node or a group would have nothing left, nor would the brackets of a MIR label.
    if ["!", "attributes ", "#", "bb."].iter().any(|start| line.trim_start().starts_with(start)) {
        return Vec::new();
    }
    let (mut folds, mut at) = (Vec::<Fold>::new(), 0);
    while at < line.len() && !line[at..].starts_with(';') {
        let (end, is_hidden) = part(line, at);
        let word = &line[at..end];
        if is_hidden {
            let before = line[..at].trim_end_matches(' ');
            // One that starts a line or a list takes the space after it.
            let bytes = match before.trim().is_empty() || before.ends_with('(') {
                true => at..end + usize::from(line[end..].starts_with(' ')),
                false => before.strip_suffix(',').unwrap_or(before).len()..end,
            };
            match folds.last_mut().filter(|last| last.shown.is_empty() && last.bytes.end >= bytes.start) {
                Some(last) => last.bytes.end = bytes.end,
                None => folds.push(Fold { bytes, shown: String::new() }),
            }
        } else if let Some(name) = word.strip_prefix('@').and_then(|name| short_name(name.trim_matches('"')))
        {
            folds.push(Fold { bytes: at..end, shown: format!("@{name}") });
        }
        at = end;
    }
    // LLVM pads a label, so that its comment stands far to the right.
    let label = line[..at].trim_end();
    if label.ends_with(':') && at < line.len() && at > label.len() + 2 && line[label.len()..at].is_ascii() {
        folds.push(Fold { bytes: label.len() + 1..at - 1, shown: String::new() });
    }
    folds
}

/// Where the word or the sign at `start` ends, and whether it is clutter. Clutter ends after its argument.
fn part(line: &str, start: usize) -> (usize, bool) {
    let end = word_end(line, start);
    let (word, rest) = (&line[start..end], &line[end..]);
    let argument = || rest.starts_with(' ').then(|| word_end(line, end + 1));
    let is_node = rest.starts_with(" !");
    let hidden_to = match word {
        _ if word.starts_with('!') && word.len() > 1 && is_node => argument(),
        "debug-location" if is_node => argument(),
        "debug-instr-number" | "align" => argument().filter(|&to| line[end + 1..to].parse::<u64>().is_ok()),
        "personality" if rest.starts_with(" ptr @") => Some(word_end(line, end + " ptr ".len())),
        _ if word.strip_prefix('#').is_some_and(|group| group.parse::<u32>().is_ok()) => Some(end),
        _ if word.starts_with(char::is_lowercase)
            && !rest.starts_with(':')
            && ATTRIBUTES.split(' ').any(|it| it == word) =>
        {
            Some(end)
        }
        _ => None,
    };
    hidden_to.map_or((end, false), |to| (past_parentheses(line, to), true))
}

fn word_end(line: &str, start: usize) -> usize {
    let is_in_word = |sign: char| sign.is_alphanumeric() || "-_.$".contains(sign);
    let rest = line[start..].strip_prefix(['%', '@', '!', '#']).unwrap_or(&line[start..]);
    let after = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"').map_or("", |(_, after)| after),
        None => rest.trim_start_matches(is_in_word),
    };
    (line.len() - after.len()).max(line.ceil_char_boundary(start + 1))
}

fn past_parentheses(line: &str, start: usize) -> usize {
    let mut depth = 0;
    let closes = |sign| {
        depth += i32::from(sign == '(') - i32::from(sign == ')');
        depth == 0
    };
    let length = line[start..].starts_with('(').then(|| line[start..].find(closes)).flatten();
    length.map_or(start, |length| start + length + 1)
}

/// The line as it looks folded, without its indentation.
pub fn tidy(line: &str) -> String {
    let (mut text, mut at) = (String::new(), 0);
    for fold in folds(line) {
        text += &line[at..fold.bytes.start];
        text += &fold.shown;
        at = fold.bytes.end;
    }
    (text + &line[at..]).trim().to_owned()
}
