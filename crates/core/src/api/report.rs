use std::fmt::Write;

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::{Edits, Error, Function, Options, Question};
use crate::analysis::Analysis;
use crate::report::Place;
use crate::report::{Annotation, Focus, rows_by_line};
use crate::rewrite::Edit;
use crate::source::{demangled, names_file, short_name};
use crate::verify::{self, Limits};
use crate::view::Section;
use crate::view::{Explanation, Rich};
use crate::view::{Piece, Tone};

/// Annotations start in one column, unless a line is longer than this.
const WIDEST_ALIGNED_LINE: usize = 72;
const MOST_ON_LINE: usize = 20;

/// What an analysis found in a [`Function`].
///
/// The JSON is for programs. The other answers are for people, and their wording may change.
pub struct Report<'f> {
    pub(super) function: &'f Function<'f>,
    pub(super) options: &'f Options,
    #[doc(hidden)]
    pub analysis: Box<dyn Analysis + 'f>,
}

impl<'f> Report<'f> {
    pub(crate) fn new(
        function: &'f Function<'f>,
        options: &'f Options,
        analysis: Box<dyn Analysis + 'f>,
    ) -> Report<'f> {
        Report { function, options, analysis }
    }

    /// The facts, as one member of `functions` in the command line's JSON.
    pub fn json(&self) -> Value {
        let mut fields = Map::new();
        fields.insert("name".into(), self.function.name().into());
        fields.extend(demangled(self.function.name()).map(|name| ("demangled".into(), name.into())));
        fields.extend(self.function.pass().map(|pass| ("pass".into(), pass.into())));
        if let Value::Object(facts) = self.analysis.json() {
            fields.extend(facts);
        }
        fields.into()
    }

    /// The function's text, with the facts as comments.
    pub fn listing(&self) -> String {
        let assumed = self.function.premises().into_iter().map(|it| format!("; assumed: {}\n", it.message));
        [self.listing_with(|annotation| annotation.to_string())].into_iter().chain(assumed).collect()
    }

    /// The listing, with each annotation written by `show`.
    #[doc(hidden)]
    pub fn listing_with(&self, show: impl Fn(&Rich) -> String) -> String {
        self.listing_of(&[self.analysis.annotations(), self.source_names()].concat(), show)
    }

    /// Each value's variable and each mangled callee's name, which a listing's own lines do not show.
    fn source_names(&self) -> Vec<Annotation> {
        let (function, faint) =
            (self.function.model(), |text: String| Piece::label(text, Tone::Faint).into());
        let variables = self.function.flow().debug_info().variables().into_iter();
        let callee = |inst| Some((Place::Inst(inst), faint(short_name(function.callee_name(inst)?)?)));
        variables
            .map(|(value, name)| (value.into(), faint(format!("‹{name}›"))))
            .chain(function.insts.keys().filter_map(callee))
            .collect()
    }

    #[doc(hidden)]
    pub fn listing_of(&self, annotations: &[Annotation], show: impl Fn(&Rich) -> String) -> String {
        let lines = self.lines(annotations);
        let widths = lines
            .iter()
            .filter(|(_, annotation)| !annotation.is_empty())
            .map(|(source, _)| source.chars().count());
        let column = widths.filter(|&width| width <= WIDEST_ALIGNED_LINE).max().unwrap_or(0);
        lines.iter().fold(String::new(), |mut listing, (source, annotation)| {
            let _ = match show(annotation).trim_end() {
                "" => writeln!(listing, "{source}"),
                shown => writeln!(listing, "{source:column$}  ; {shown}"),
            };
            listing
        })
    }

    /// The lines of the function's code, each with its annotation. MIR's YAML fields are left out.
    pub(crate) fn lines(&self, annotations: &[Annotation]) -> Vec<(&'f str, Rich)> {
        let function = self.function.context().function();
        let mut rows = rows_by_line(function, annotations.iter().map(|(place, content)| (*place, content)))
            .into_iter()
            .peekable();
        let first_block =
            function.blocks.values().next().map_or(function.text.len(), |block| block.span.start as usize);
        let header_lines =
            if function.is_mir() { function.text[..first_block].matches('\n').count() } else { 0 };
        let lines = (0..).zip(function.text.trim_end().lines()).map(|(number, source)| {
            (
                source.trim_end(),
                rows.next_if(|(line, _)| *line == number).map(|(_, content)| content).unwrap_or_default(),
            )
        });
        let is_code =
            |number: usize, source: &str| !function.is_mir() || number >= header_lines && source != "...";
        lines
            .enumerate()
            .filter(|(number, (source, _))| is_code(*number, source))
            .map(|(_, line)| line)
            .collect()
    }

    /// Each entry of a list switch that has no effect on this function, with the cause.
    pub fn unused_settings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.analysis.unused_settings().iter().map(|unused| (&*unused.entry, &*unused.flaw.cause))
    }

    /// The result in a few lines.
    pub fn summary(&self) -> String {
        self.analysis.summary().to_string()
    }

    /// The derivation of a fact, or the cause of its absence.
    pub fn why(&self, question: &Question) -> Result<String, Error> {
        Ok(self.explain(question)?.to_string())
    }

    #[doc(hidden)]
    pub fn explain(&self, question: &Question) -> Result<Explanation, Error> {
        let on_line = self.on_source_line(question);
        let focus = question.focus(self.function.model(), on_line.first().copied())?;
        let mut explanation = self.explain_with(focus, || self.deferred(focus));
        if let [_, others @ ..] = &on_line[..]
            && !others.is_empty()
        {
            let pieces = others.iter().take(MOST_ON_LINE).map(|&place| self.function.piece(place));
            explanation.heading("Also from this line");
            explanation.paragraph(Rich::join(pieces, ", "));
        }
        Ok(explanation)
    }

    #[doc(hidden)]
    pub fn focus(&self, question: &Question) -> Result<Focus, Error> {
        question.focus(self.function.model(), self.on_source_line(question).first().copied())
    }

    /// What comes from the source line that a question names: the highlights, then what is annotated, then the rest.
    fn on_source_line(&self, question: &Question) -> Vec<Place> {
        let Some((file, line)) = question.source_line() else { return Vec::new() };
        let (flow, mut seen) = (self.function.flow(), FxHashSet::default());
        let annotated = self.analysis.annotations().into_iter().filter(|(place, _)| place.value().is_some());
        let places = self.analysis.highlights().into_iter().chain(annotated).map(|(place, _)| place);
        let insts =
            flow.function().insts.iter().map(|(inst, data)| data.result().map_or(inst.into(), Place::Value));
        let is_there =
            |place: &Place| place.chain(flow).iter().any(|it| it.line == line && names_file(it.file, file));
        places.chain(insts).filter(|place| seen.insert(*place) && is_there(place)).collect()
    }

    #[doc(hidden)]
    pub fn explain_focus(&self, focus: Focus) -> Explanation {
        self.explain_with(focus, || self.analysis.deferred(focus, None))
    }

    #[doc(hidden)]
    pub fn explain_with(&self, focus: Focus, deferred: impl FnOnce() -> Vec<Section>) -> Explanation {
        self.function.with_premises(self.analysis.why(focus).completed(deferred))
    }

    /// What an explanation defers, with the solver's help. Whoever never calls this does not link the solver.
    #[doc(hidden)]
    pub fn deferred(&self, focus: Focus) -> Vec<Section> {
        let (cx, limits) = (self.function.context().with_llvm_sizes(), Limits::FOR_EXPLANATIONS);
        self.analysis.deferred(focus, Some(&|inquiry| verify::settle(cx, inquiry, limits)))
    }

    /// What the algorithm did, a sentence a line: for the whole function, or for one question.
    pub fn steps(&self, question: Option<&Question>) -> Result<String, Error> {
        let focus = question.map(|question| self.focus(question)).transpose()?;
        let trace = self.analysis.trace(focus);
        let mut text = String::new();
        for step in &trace.steps {
            let indent = "  ".repeat(step.depth.min(40) as usize);
            let _ = writeln!(text, "{indent}{}", step.sentence.to_string().trim_end());
        }
        if trace.is_cut {
            let _ = writeln!(text, "The trace is cut after {} steps.", trace.steps.len());
        }
        Ok(text)
    }

    /// What `--emit` changes for this function. See [`Document::apply`](crate::Document::apply).
    pub fn edits(&self) -> Result<Edits, Error> {
        if self.options.about.emits.is_none() {
            return Err(Error::Usage(format!("`{}` does not rewrite the text", self.options.about.command)));
        }
        if self.options.about.needs_ssa && !self.function.is_ssa() {
            return Err(Error::NotSsa(format!(
                "@{} is not in SSA form, so a register may have changed by the time that another use would read it, \
                 and `{}` cannot rewrite it safely",
                self.function.name(),
                self.options.about.command
            )));
        }
        let base = self.function.entry().span.start;
        let own =
            self.analysis.edits().into_iter().map(|edit| Edit { span: edit.span.shifted(base), ..edit });
        let list: Vec<Edit> = own.chain(self.analysis.edits_elsewhere()).collect();
        Ok(Edits { changes_uses: !list.is_empty() && self.analysis.changes_uses(), list })
    }
}
