//! Paste clean-up: finds the code in what people copy from terminals, reviews and bug reports.
//!
//! Nothing is ever moved. What is not code is overwritten with white space, so an offset means the
//! same in the cleaned text and in the user's. The wrappings come off from the outside in, which
//! lets them combine: a coloured diff in a fence in a quoted mail is read like any other.

mod diff;
mod fences;
mod foreign;
mod invisible;
mod margins;
mod prose;
pub(crate) mod shape;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

pub use foreign::foreign;

use crate::lines::lines;
use crate::{Diagnostic, Name, Sorting};

#[derive(Debug, Default)]
pub struct Cleaned {
    /// None if nothing had to go. Otherwise as long as the pasted text, with white space for all but code.
    pub text: Option<String>,
    /// The offset and title of each heading of a pass dump, and of each of several fenced snippets.
    pub headings: Vec<(u32, Name)>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The ranges that one stage found not to be code.
type Blanks = Vec<Range<usize>>;

pub fn clean(pasted: &str) -> Cleaned {
    if let Some(with_line_feeds) = invisible::line_ends(pasted) {
        let found = clean(&with_line_feeds);
        return Cleaned { text: found.text.or(Some(with_line_feeds)), ..found };
    }
    let mut found = Cleaned::default();
    let mut text = invisible::replace(pasted);
    blank(margins::line_numbers(&text), &mut text);

    // Clean text has no marks, and so is done in one scan.
    let mut has_marks = false;
    let unmarked = lines(&text).take_while(|line| {
        has_marks = is_marked(line.content);
        !has_marks
    });
    let mut prose = prose::headings_and_prose(unmarked, &mut found);
    if has_marks {
        found = unwrap_snippets(&mut text);
        prose = prose::headings_and_prose(lines(&text), &mut found);
    }
    blank(prose, &mut text);
    found.headings.arrange_by_key(|&(offset, _)| offset);
    if let Cow::Owned(text) = text {
        found.text = Some(text);
    }
    found
}

/// Whether a line shows that its text is quoted, fenced or a diff.
fn is_marked(content: &str) -> bool {
    matches!(content.as_bytes(), [b'>' | b'`' | b'~' | b'+', ..]) || diff::is_sign_of_diff(content)
}

fn unwrap_snippets(text: &mut Cow<str>) -> Cleaned {
    let mut found = Cleaned::default();
    blank(margins::quote_marks(text), text);
    let snippets = fences::snippets(text);
    let mut blanks = fences::around(&snippets, text.len());
    for (index, snippet) in snippets.iter().enumerate() {
        if snippets.len() > 1 {
            found.headings.push((snippet.start as u32, format!("Snippet {}", index + 1).into()));
        }
        blanks.extend(diff::marks(text, snippet.clone(), &mut found.diagnostics));
    }
    blank(blanks, text);
    found
}

fn blank(blanks: Blanks, text: &mut Cow<str>) {
    if blanks.iter().all(Range::is_empty) {
        return;
    }
    let mut bytes = std::mem::take(text).into_owned().into_bytes();
    for range in blanks {
        bytes[range].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    *text = Cow::Owned(String::from_utf8(bytes).expect("only whole characters are blanked"));
}
