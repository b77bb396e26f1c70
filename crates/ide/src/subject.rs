//! The analysis that a scene is about.

use std::cell::OnceCell;

use irlens_core::inspect::{Analysis, Annotation, Focus, Trace};
use irlens_core::view::{Explanation, Section, Settings};
use irlens_core::{Document, Error, Function, Options, Report};

use crate::dead_code::DeadCode;
use crate::page::{Stage, View};
use crate::{Progress, navigate};

/// An explanation's list or table is cut after this many lines.
const MOST_LINES: usize = 400;

/// All that an analysis's result depends on.
#[derive(Clone, PartialEq)]
pub(super) struct Key {
    pub revision: u32,
    pub function: usize,
    command: &'static str,
    settings: Settings,
}

/// An analysis of a function, which runs only if something is not remembered.
pub(super) struct Subject<'f> {
    pub function: &'f Function<'f>,
    pub options: &'f Options,
    pub key: Key,
    report: OnceCell<Result<Report<'f>, Error>>,
    pub progress: Progress<'f>,
}

impl<'f> Subject<'f> {
    pub fn new(
        function: &'f Function<'f>,
        revision: u32,
        options: &'f Options,
        progress: Progress<'f>,
    ) -> Self {
        let key = Key {
            revision,
            function: function.flow().index(),
            command: options.about.command,
            settings: options.settings.clone(),
        };
        Subject { function, options, key, report: OnceCell::new(), progress }
    }

    pub fn report(&self) -> Result<&Report<'f>, &Error> {
        let report = self.report.get_or_init(|| {
            (self.progress)(Stage::Analysing);
            super::check(self.options)?;
            self.function.analyse(self.options)
        });
        report.as_ref()
    }

    pub fn analysis(&self) -> Result<&dyn Analysis, &Error> {
        self.report().map(|report| &*report.analysis)
    }

    pub fn explain(&self, focus: Option<Focus>) -> Explanation {
        match self.analysis() {
            Ok(analysis) => shortened(focus.map_or_else(
                || analysis.summary(),
                |focus| self.function.with_premises(analysis.why(focus)),
            )),
            Err(error) => {
                let mut refusal = Explanation::new("This analysis cannot run here");
                refusal.paragraph(error.to_string());
                refusal
            }
        }
    }

    pub fn annotations(&self) -> Vec<Annotation> {
        self.analysis().map(Analysis::annotations).unwrap_or_default()
    }

    pub fn dead_code(&self) -> DeadCode {
        DeadCode(self.analysis().into_iter().flat_map(Analysis::dead_edges).collect())
    }

    pub fn trace(&self, focus: Option<Focus>) -> Trace {
        let analysis = self.analysis();
        (self.progress)(Stage::Tracing);
        analysis.map(|analysis| analysis.trace(focus)).unwrap_or_default()
    }
}

/// What the explanation of a view's selection has deferred.
pub(super) fn deferred(document: &Document, view: &View) -> Option<Vec<Section>> {
    let (function, options) = (navigate::function(document, view)?, view.options(view.about()));
    let focus = navigate::focus(&function, view.selection.as_ref())?;
    Some(function.analyse(&options).ok()?.deferred(focus))
}

/// Cuts lists that are too long to read or to draw.
fn shortened(Explanation { title, sections }: Explanation) -> Explanation {
    let mut short = Explanation::new(title);
    for mut section in sections {
        let left_out = match &mut section {
            Section::Tree(lines) => lines.drain(lines.len().min(MOST_LINES)..).count(),
            Section::Table(table) => table.rows.drain(table.rows.len().min(MOST_LINES)..).count(),
            _ => 0,
        };
        short.sections.push(section);
        if left_out > 0 {
            short.paragraph(format!("{left_out} more lines are left out here. Export has them all."));
        }
    }
    short
}
