//! Drops what a line can differ in without meaning anything: comments, and the amount of white space.

/// Follows a line piece by piece, since names are cut out from between the pieces.
#[derive(Default)]
pub(super) struct Speller {
    in_string: bool,
    in_comment: bool,
}

impl Speller {
    /// `follows_name` says that what `out` ends with is not what came before this piece.
    pub fn add(&mut self, piece: &str, follows_name: bool, out: &mut String) {
        let mut after_space = !follows_name && (out.is_empty() || out.ends_with(' '));
        for character in piece.chars() {
            self.in_comment |= character == ';' && !self.in_string;
            if self.in_comment {
                return;
            }
            self.in_string ^= character == '"';
            let is_space = !self.in_string && character.is_ascii_whitespace();
            if !(is_space && after_space) {
                out.push(if is_space { ' ' } else { character });
            }
            after_space = is_space;
        }
    }

    pub fn in_comment(&self) -> bool {
        self.in_comment
    }

    /// A string of IR may go on over several lines.
    pub fn next_line(&mut self) {
        self.in_comment = false;
    }
}

pub(super) fn plain(line: &str) -> String {
    let mut out = String::with_capacity(line.len());
    Speller::default().add(line, false, &mut out);
    out.truncate(out.trim_end().len());
    out
}
