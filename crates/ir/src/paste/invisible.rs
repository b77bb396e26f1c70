//! Characters that a reader of the pasted text does not see, or sees as a space.

use std::borrow::Cow;

use crate::lines::lines;

const ESCAPE: u8 = 0x1b;

/// Where every line ends in a carriage return alone, makes those line feeds.
pub(super) fn line_ends(text: &str) -> Option<String> {
    let lines = text.trim_ascii_end();
    (!lines.contains('\n') && lines.contains('\r')).then(|| text.replace('\r', "\n"))
}

/// Replaces byte order marks, unusual spaces and terminal colour codes, except inside strings.
pub(super) fn replace(text: &str) -> Cow<'_, str> {
    let is_suspect = |part: &str| !part.is_ascii() || memchr::memchr(ESCAPE, part.as_bytes()).is_some();
    let mut replaced = Cow::Borrowed(text);
    if is_suspect(text) {
        for line in lines(text).filter(|line| is_suspect(line.content)) {
            let plain = plain_line(line.content);
            if plain != line.content {
                replaced.to_mut().replace_range(line.content_range(), &plain);
            }
        }
    }
    replaced
}

fn plain_line(mut rest: &str) -> String {
    let mut plain = String::with_capacity(rest.len());
    let (mut in_string, mut in_margin) = (false, true);
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        let width = match character {
            '\x1b' => {
                length = colour_code_length(rest);
                Some(0)
            }
            _ if in_string => None,
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => Some(0),
            _ => (character.is_whitespace() && !character.is_ascii()).then_some(1),
        };
        if let Some(width) = width {
            // YAML counts indentation, so there the extra bytes must take no room: see `Line::indent`.
            plain.extend(std::iter::repeat_n(' ', width));
            plain.extend(std::iter::repeat_n(if in_margin { '\r' } else { ' ' }, length - width));
        } else {
            plain.push(character);
            in_string ^= character == '"';
            in_margin &= matches!(character, ' ' | '\t' | '>' | '+' | '-' | '0'..='9');
        }
        rest = &rest[length..];
    }
    plain
}

/// The length of `ESC [ 1 ; 31 m` or a like sequence, or 1 for a stray escape.
fn colour_code_length(text: &str) -> usize {
    let Some(parameters) = text.strip_prefix("\x1b[") else { return 1 };
    let rest =
        parameters.trim_start_matches(|character: char| character.is_ascii_digit() || character == ';');
    text.len() - rest.len() + usize::from(rest.starts_with(|last: char| last.is_ascii_alphabetic()))
}
