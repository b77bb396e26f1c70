//! `irlens check` on a lesson.

use std::io::Write;
use std::path::PathBuf;

use clap::ArgMatches;
use irlens_core::view::counted;
use irlens_formats::lesson::{Lesson, is_lesson};

use crate::{Failure, diagnostics, output};

/// None unless the file is a lesson.
pub fn check(matches: &ArgMatches) -> Option<Result<(), Failure>> {
    let path = matches
        .get_one::<PathBuf>("file")
        .filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md")))?;
    let markdown = std::fs::read_to_string(path).ok().filter(|text| is_lesson(text))?;
    let mistakes = match Lesson::read(&markdown)
        .map(|lesson| (irlens_ide::lessons::mistakes(&lesson), lesson))
    {
        Ok((mistakes, lesson)) if mistakes.is_empty() => {
            let mut out = output::open();
            let written =
                writeln!(out, "{}: {}, and no mistakes", lesson.title, counted(lesson.stages.len(), "stage"));
            return Some(written.and_then(|()| out.flush()).map_err(Failure::from));
        }
        Ok((mistakes, _)) => mistakes,
        Err(mistake) => vec![mistake],
    };
    mistakes.iter().for_each(|it| {
        diagnostics::show_plain_error(&format!("{}:{}: {}", path.display(), it.line, it.message))
    });
    Some(Err(Failure::Diagnosed))
}
