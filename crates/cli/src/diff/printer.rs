//! A diff as people read it: counts, one column, or two.

use std::collections::HashSet;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use irlens_core::view::Touch;
use irlens_core::view::{DiffCounts, DiffHunk, DiffLine, DiffPair, PairDiff};

use crate::input::Input;
use crate::paint::Painter;

pub struct Printer<W> {
    pub out: W,
    pub painter: Painter,
}

impl<W: Write> Printer<W> {
    pub fn counts(&mut self, found: &[(&DiffPair, PairDiff)]) -> io::Result<()> {
        let mut row = |raw: String, renamed: String, title: &str| {
            writeln!(self.out, "{raw:>14} {renamed:>14}  {title}")
        };
        row("raw".into(), "renamed".into(), "")?;
        for (pair, diff) in found
            .iter()
            .filter(|(pair, diff)| pair.pass.is_some() || diff.raw.total() + diff.renamed.total() > 0)
        {
            let shown = |counts: DiffCounts| {
                if counts.total() == 0 { "no change".into() } else { counts.to_string() }
            };
            row(shown(diff.raw), shown(diff.renamed), &pair.title())?;
        }
        let total = |counts: fn(&PairDiff) -> DiffCounts| {
            found.iter().map(|(_, diff)| counts(diff)).sum::<DiffCounts>().to_string()
        };
        row(total(|diff| diff.raw), total(|diff| diff.renamed), "in all")
    }

    pub fn history(&mut self, pairs: &[DiffPair], touches: &[Touch]) -> io::Result<()> {
        if touches.is_empty() {
            return writeln!(self.out, "No pass in the dump made, changed or removed such an instruction.");
        }
        touches.iter().try_for_each(|Touch { pair, fate, line }| {
            let number = line.after.or(line.before).unwrap_or(0);
            let title = self.painter.styled(Style::new().bold(), pairs[*pair as usize].title());
            writeln!(self.out, "{title} {fate} it\n{number:>8}  {}", line.text)
        })
    }

    /// What only one of two compilations has, and where each function's two versions first differ.
    pub fn partings(
        &mut self,
        all: &[DiffPair],
        functions: &[&[DiffPair]],
        partings: &[Option<(&DiffPair, PairDiff)>],
    ) -> io::Result<()> {
        for (side, which) in [(0, "first"), (1, "second")] {
            let passes =
                all.iter().filter(|pair| pair.only_in == Some(side)).filter_map(|pair| pair.pass.as_deref());
            let lone = all.iter().filter(|pair| pair.versions()[usize::from(1 - side)].is_none());
            let lone = lone
                .filter_map(|pair| Some(format!("@{}", pair.short_name.as_ref().or(pair.name.as_ref())?)));
            let mut seen = HashSet::new();
            for name in passes
                .map(|pass| pass.trim_start_matches("After ").to_owned())
                .chain(lone)
                .filter(|it| seen.insert(it.clone()))
            {
                writeln!(self.out, "Only in the {which}: {name}")?;
            }
        }
        for (pairs, parting) in functions.iter().zip(partings) {
            let function = DiffPair { pass: None, only_in: None, ..pairs[0].clone() }.title();
            match parting.as_ref().map(|(pair, _)| pair.pass.as_deref()) {
                Some(Some(pass)) => writeln!(
                    self.out,
                    "{function}: they first differ {}",
                    pass.replacen("After", "after", 1)
                )?,
                Some(None) => writeln!(self.out, "{function}: they differ")?,
                None => writeln!(self.out, "{function}: they never differ")?,
            }
        }
        Ok(())
    }

    pub fn changes(
        &mut self,
        inputs: &[Input],
        found: &[(&DiffPair, PairDiff)],
        width: Option<usize>,
    ) -> io::Result<()> {
        let bold = |text| self.painter.styled(Style::new().bold(), text);
        if let ([before, after], true) = (inputs, found.iter().any(|(_, diff)| !diff.hunks.is_empty())) {
            writeln!(
                self.out,
                "{}\n{}",
                bold(format!("--- {}", before.name)),
                bold(format!("+++ {}", after.name))
            )?;
        }
        for (pair, diff) in found {
            if diff.hunks.is_empty() && inputs.len() == 1 {
                writeln!(
                    self.out,
                    "{}",
                    self.painter
                        .styled(Style::new().dimmed(), format_args!("{} changed nothing", pair.title()))
                )?;
            }
            if diff.follows_loop_pass {
                writeln!(
                    self.out,
                    "{}",
                    self.painter.styled(
                        Style::new().dimmed(),
                        format_args!("{}. {}", pair.title(), PairDiff::AFTER_LOOP_PASS)
                    )
                )?;
            }
            for hunk in &diff.hunks {
                writeln!(
                    self.out,
                    "{} {}",
                    self.painter.styled(AnsiColor::Cyan.on_default(), hunk.heading()),
                    pair.title()
                )?;
                match width {
                    Some(width) => self.columns(hunk, width)?,
                    None => hunk.lines.iter().try_for_each(|line| {
                        writeln!(
                            self.out,
                            "{}",
                            paint(self.painter, line, format!("{}{}", line.mark(), line.text))
                        )
                    })?,
                }
            }
        }
        Ok(())
    }

    /// A line that is wider than its column goes on below, since the change may be at its end.
    fn columns(&mut self, hunk: &DiffHunk, width: usize) -> io::Result<()> {
        let column = (width.saturating_sub(3) / 2).clamp(10, 1000);
        for row in hunk.side_by_side() {
            let gutter = match row {
                [Some(line), _] if line.mark() == ' ' => ' ',
                [Some(_), Some(_)] => '|',
                [Some(_), None] => '<',
                _ => '>',
            };
            let texts = row.map(|line| line.map_or(Vec::new(), |line| line.text.chars().collect::<Vec<_>>()));
            for start in (0..texts[0].len().max(texts[1].len())).step_by(column) {
                let [left, right] =
                    texts.each_ref().map(|text| text.iter().skip(start).take(column).collect::<String>());
                let [left, right] = [(row[0], format!("{left:column$}")), (row[1], right)]
                    .map(|(line, text)| line.map_or(text.clone(), |line| paint(self.painter, line, text)));
                writeln!(self.out, "{}", format!("{left} {gutter} {right}").trim_end())?;
            }
        }
        Ok(())
    }
}

fn paint(painter: Painter, line: &DiffLine, text: String) -> String {
    match line.mark() {
        '-' => painter.styled(AnsiColor::Red.on_default(), text),
        '+' => painter.styled(AnsiColor::Green.on_default(), text),
        _ => text,
    }
}
