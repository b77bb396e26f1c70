//! What stands to the left of every line: the marks of quoted mail, and line numbers.

use rustc_hash::FxHashSet;

use super::Blanks;
use super::shape::is_code;
use crate::lines::lines;

/// The quote marks, and the whole of each level of quoting that has no code, such as the reply.
pub(super) fn quote_marks(text: &str) -> Blanks {
    let holds_code = |rest: &str| is_code(rest.trim_start_matches(['+', '-']).trim_ascii_start());
    let quoted = lines(text).map(|line| {
        let rest = line.content.trim_start_matches(['>', ' ', '\t', '\r']);
        let marks = &line.content[..line.content.len() - rest.len()];
        (line, marks.matches('>').count(), rest)
    });
    // A vector constant may be broken so that its `>` starts a line.
    let is_quotation = |rest: &str| holds_code(rest) || rest.starts_with(char::is_alphabetic);
    if !quoted.clone().any(|(_, depth, rest)| depth > 0 && is_quotation(rest)) {
        return Blanks::new();
    }
    let with_code: FxHashSet<usize> =
        quoted.clone().filter(|(_, _, rest)| holds_code(rest)).map(|(_, depth, _)| depth).collect();
    let mut blanks = Blanks::new();
    for (line, depth, rest) in quoted {
        if with_code.is_empty() || with_code.contains(&depth) {
            let marks = line.content[..line.content.len() - rest.len()].match_indices('>');
            blanks.extend(marks.map(|(at, _)| line.content_start() + at..line.content_start() + at + 1));
        } else {
            blanks.push(line.content_range());
        }
    }
    blanks
}

/// The numbers that `cat -n`, `grep -n` or a code browser puts on every line.
pub(super) fn line_numbers(text: &str) -> Blanks {
    let mut blanks = Blanks::new();
    let mut previous = None;
    for line in lines(text).filter(|line| !line.content.is_empty()) {
        let rest = line.content.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let number = line.content[..line.content.len() - rest.len()].parse::<u64>().ok();
        if number.is_none() || number <= previous {
            return Blanks::new();
        }
        previous = number;
        let code = [":", " |", " │"].iter().find_map(|bar| rest.strip_prefix(bar)).unwrap_or(rest);
        blanks.push(line.content_start()..line.content_range().end - code.len());
    }
    // One numbered line is more likely a block's label.
    if blanks.len() < 2 { Blanks::new() } else { blanks }
}
