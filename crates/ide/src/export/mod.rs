//! What is on show as texts to take away, and rewrites as edits of the text.

mod lit;
mod markdown;

use irlens_core::inspect::{self, Annotation, Trace};
use irlens_core::view::Section;
use irlens_core::view::{About, Explanation};
use irlens_core::{Diff, Document, Function, JSON_VERSION, Report};
use serde_json::json;

use crate::page::{Edit, Export, Graph, Pane, Stage, View, runner};
use crate::subject::Subject;
use crate::{Progress, Workbench, check, comparison, graph, navigate, panes};

impl Workbench {
    pub(super) fn export(
        &mut self,
        view: &View,
        kind: Export,
        found: Vec<Section>,
        progress: Progress,
    ) -> Result<String, String> {
        if view.shows_pair() && matches!(kind, Export::Diff | Export::Json) {
            return Ok(self.export_diff(view, kind, progress)?
                + &markdown::verdict(if kind == Export::Diff { &found } else { &[] }));
        }
        let document = self.source.document();
        let (function, options) = (shown(document, view)?, view.options(view.about()));
        let subject = Subject::new(&function, self.source.revision, &options, progress);
        Ok(match kind {
            Export::Function => document.module.excerpt(function.flow().index()),
            Export::Listing => listing(&subject, view)?,
            Export::Explanation => explanation(&subject, view, found)?,
            Export::Comment => {
                report(&subject)?.comment(navigate::focus(&function, view.selection.as_ref()), &view.sources)
            }
            Export::Pane => pane(&subject, view)? + &markdown::verdict(&found),
            Export::Diff => return Err("only the Diff tab compares two texts".into()),
            Export::Rewritten => {
                report(&subject)?;
                document.emit(&options).map_err(|error| error.to_string())?
            }
            Export::Json => versioned(report(&subject)?.json()),
            Export::LitTest => lit::test(&function, view.about())?,
            Export::Svg => self.graph(&subject, view)?.to_svg(),
            Export::Dot => self.graph(&subject, view)?.to_dot(),
        })
    }

    fn export_diff(&mut self, view: &View, kind: Export, progress: Progress) -> Result<String, String> {
        self.other.read(progress);
        progress(Stage::Comparing);
        let (pair, diff) = comparison::open([&self.source, &self.other], view)?;
        let is_mir = self.source.document().function(0).is_some_and(|first| first.model().is_mir());
        Ok(match kind {
            Export::Json => versioned(Diff::pair_json(&pair, &diff)),
            _ => markdown::comparison(view, &pair, &diff, is_mir),
        })
    }

    /// A large function is drawn around the same block as in the pane.
    fn graph(&self, subject: &Subject, view: &View) -> Result<Graph, String> {
        let (function, model) = (subject.function, subject.function.model());
        let focus = navigate::focus(function, view.selection.as_ref());
        let is_open = matches!(view.shown_pane(), Pane::Graph | Pane::Dominators);
        let around = (self.scenes.panes.centre(function).filter(|_| is_open))
            .or(focus.map(|focus| focus.place.block(model)));
        // The graph needs only a function without errors, and not an analysis that accepts it.
        let overlay = match report(subject) {
            Err(cause) if function.has_errors() => return Err(cause),
            Ok(report) if view.shows_overlay() => report.analysis.overlay(),
            _ => Vec::new(),
        };
        let rows = if view.step.is_some() {
            Vec::new()
        } else {
            crate::listing::rows(function, &subject.annotations())
        };
        let graph =
            graph::draw(function, panes::graph_kind(view), around.unwrap_or(model.entry()), &overlay, &rows);
        Ok(if view.step.is_some() { graph } else { subject.dead_code().dim(function, graph) })
    }
}

fn versioned(function: serde_json::Value) -> String {
    format!("{:#}\n", json!({ "version": JSON_VERSION, "functions": [function] }))
}

fn report<'s, 'f>(subject: &'s Subject<'f>) -> Result<&'s Report<'f>, String> {
    subject.report().map_err(ToString::to_string)
}

/// The view's trace, and how many of its steps have been taken.
fn steps(subject: &Subject, view: &View) -> (Trace, usize) {
    let trace = subject.trace(navigate::focus(subject.function, view.stepped()));
    let taken = view.step.map_or(usize::MAX, |taken| taken as usize).min(trace.steps.len());
    (trace, taken)
}

/// Says how far the steps have got, unless they are at the end of a finished result.
fn stage(view: &View, trace: &Trace, taken: usize) -> Option<String> {
    let more = if trace.is_cut { "; the later ones were not kept" } else { "" };
    (view.step.is_some() || trace.is_cut)
        .then(|| format!("After {taken} of {} steps{more}.", trace.steps.len()))
}

fn listing(subject: &Subject, view: &View) -> Result<String, String> {
    let (function, own) = (subject.function, report(subject)?);
    let (mut annotations, mut remarks): (Vec<Annotation>, _) = (Vec::new(), Vec::new());
    if view.shown_pane() == Pane::Run {
        let options = view.options(runner());
        let run = Subject::new(function, subject.key.revision, &options, subject.progress);
        annotations = report(&run)?.analysis.annotations();
        remarks.push(format!(
            "Each value's last result in a run comes first{}.",
            markdown::switches(&options, function.model().is_mir())
        ));
    }
    if view.step.is_some() {
        let (trace, taken) = steps(subject, view);
        annotations.extend(trace.replay(taken).annotations.iter().map(|(&place, &row)| (place, row.clone())));
        remarks.extend(stage(view, &trace, taken));
    } else {
        annotations.extend(own.analysis.annotations());
    }
    Ok(markdown::page(subject, remarks, "llvm", &own.listing_of(&annotations, ToString::to_string)))
}

fn explanation(subject: &Subject, view: &View, found: Vec<Section>) -> Result<String, String> {
    let report = report(subject)?;
    if !view.shows_steps() {
        let focus = navigate::focus(subject.function, view.selection.as_ref());
        let explanation = match focus {
            Some(focus) if found.is_empty() => report.explain_focus(focus),
            Some(focus) => report.explain_with(focus, || found),
            None => report.analysis.summary(),
        };
        return Ok(markdown::page(subject, None, "text", &explanation.to_string()));
    }
    let (trace, taken) = steps(subject, view);
    let mut log = Explanation::new("Steps so far");
    trace.steps[..taken].iter().for_each(|step| log.line(step.depth, step.sentence.clone()));
    Ok(markdown::page(subject, stage(view, &trace, taken), "text", &log.to_string()))
}

fn pane(subject: &Subject, view: &View) -> Result<String, String> {
    match view.shown_pane() {
        Pane::State => {
            report(subject)?;
            let (trace, taken) = steps(subject, view);
            let mut state = Explanation::new("State");
            for (heading, rows) in trace.tables.iter().zip(trace.replay(taken).tables) {
                state.heading(heading.title);
                state.table(heading.columns, rows.into_values().map(<[_]>::to_vec).collect());
            }
            Ok(markdown::page(subject, stage(view, &trace, taken), "text", &state.to_string()))
        }
        Pane::Run => {
            let options = view.options(runner());
            let run = Subject::new(subject.function, subject.key.revision, &options, subject.progress);
            Ok(markdown::page(&run, None, "text", &report(&run)?.summary()))
        }
        Pane::Rewrite => {
            report(subject)?;
            Ok(markdown::page(subject, None, "diff", &markdown::unified(&panes::rewritten(subject))))
        }
        Pane::Findings => Ok(crate::findings::as_text(subject.function.document).to_string()),
        Pane::Source => Err("a source line is exported with a comment for a review".into()),
        Pane::Graph | Pane::Dominators => Err("a graph is exported as SVG or DOT".into()),
    }
}

pub(super) fn edits(document: &Document, view: &View, command: &str) -> Result<Vec<Edit>, String> {
    let about = About::find(command).ok_or_else(|| format!("there is no analysis `{command}`"))?;
    let function = shown(document, view)?;
    let options = crate::findings::rewrite_options(&function, view, about);
    let edits = check(&options).and_then(|()| function.analyse(&options)?.edits());
    let mut edits = document.complete(edits.map_err(|error| error.to_string())?);
    if edits.is_empty() {
        return Err("the rewrite finds nothing to change in this function".into());
    }
    inspect::sort(&mut edits);
    let located = |inspect::Edit { span, text }| {
        let range = document.range(span);
        Edit { start: range.start, end: range.end, text }
    };
    Ok(edits.into_iter().map(located).collect())
}

fn shown<'d>(document: &'d Document, view: &View) -> Result<Function<'d>, String> {
    navigate::function(document, view).ok_or_else(|| "the text has no function".into())
}
