//! Annotations in colour, where standard output is a terminal.

use anstream::ColorChoice;
use anstyle::{AnsiColor, Style};
use irlens_core::view::{Bits, Piece, Rich, Tone};

const GROUP_COLOURS: [AnsiColor; 5] =
    [AnsiColor::Cyan, AnsiColor::Magenta, AnsiColor::Yellow, AnsiColor::Blue, AnsiColor::Green];

#[derive(Clone, Copy)]
pub struct Painter {
    is_coloured: bool,
}

impl Painter {
    pub fn for_standard_output() -> Painter {
        Painter { is_coloured: anstream::AutoStream::choice(&std::io::stdout()) != ColorChoice::Never }
    }

    pub fn styled(self, style: Style, text: impl std::fmt::Display) -> String {
        if self.is_coloured { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    pub fn rich(self, text: &Rich) -> String {
        if !self.is_coloured {
            return text.to_string();
        }
        let piece = |piece: &Piece| match piece {
            Piece::Bits(bits) => self.bits(bits),
            Piece::Label { text, tone } => self.styled(tone_style(*tone), text),
            Piece::Value(_) | Piece::Block(_) => self.styled(AnsiColor::Cyan.on_default(), piece),
            _ => piece.to_string(),
        };
        text.0.iter().map(piece).collect()
    }

    fn bits(self, bits: &Bits) -> String {
        let marks = bits.marks.chars().chain(std::iter::repeat(' '));
        let cells: Vec<(char, Style)> =
            bits.cells.chars().zip(marks).map(|(cell, mark)| (cell, cell_style(cell, mark))).collect();
        let runs = cells.chunk_by(|left, right| left.1 == right.1);
        runs.map(|run| self.styled(run[0].1, run.iter().map(|(cell, _)| cell).collect::<String>())).collect()
    }
}

fn cell_style(cell: char, mark: char) -> Style {
    match (cell, mark) {
        ('?', _) => Style::new().dimmed(),
        (_, Bits::PRECISE_ONLY) => AnsiColor::Magenta.on_default().underline(),
        (_, Bits::ASSUMED) => AnsiColor::Yellow.on_default().italic(),
        _ => AnsiColor::Green.on_default(),
    }
}

fn tone_style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Faint => Style::new().dimmed(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Bad => AnsiColor::Red.on_default(),
        Tone::Notable => AnsiColor::Magenta.on_default().underline(),
        Tone::Group(group) => GROUP_COLOURS[group as usize % GROUP_COLOURS.len()].on_default().bold(),
    }
}
