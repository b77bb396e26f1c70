//! Results as texts to take away, and as edits of the text.

mod lit;
mod markdown;

use serde_json::json;

use super::{navigate, options, panes};
use crate::view::About;
use crate::view::page::{Edit, Export, View};
use crate::{Document, Function, JSON_VERSION, graph, rewrite};

pub(super) fn text(document: &Document, view: &View, kind: Export) -> Result<String, String> {
    let (function, options) = (shown(document, view)?, options(view.about(), view));
    let report = || function.analyse(&options).map_err(|error| error.to_string());
    let focus = navigate::focus(&function, view.selection.as_ref());
    let graph = || {
        let (overlay, model) = (report()?.analysis.overlay(), function.model());
        let around = focus.map_or(model.entry(), |focus| focus.place.block(model));
        Ok::<_, String>(graph::draw(function.context(), panes::graph_kind(view), around, &overlay))
    };
    Ok(match kind {
        Export::Function => document.module.excerpt(function.context().index()),
        Export::Listing => markdown::listing(&function, &options, &report()?),
        Export::Explanation => {
            let analysis = report()?.analysis;
            let explanation = focus.map_or_else(|| analysis.summary(), |focus| analysis.why(focus));
            markdown::explanation(&function, &options, &explanation)
        }
        Export::Rewritten => document.emit(&options).map_err(|error| error.to_string())?,
        Export::Json => {
            format!("{:#}\n", json!({ "version": JSON_VERSION, "functions": [report()?.json()] }))
        }
        Export::LitTest => lit::test(&function, view.about())?,
        Export::Svg => graph()?.to_svg(),
        Export::Dot => graph()?.to_dot(),
    })
}

pub(super) fn edits(document: &Document, view: &View, command: &str) -> Result<Vec<Edit>, String> {
    let about = About::find(command).ok_or_else(|| format!("there is no analysis `{command}`"))?;
    let (function, options) = (shown(document, view)?, options(about, view));
    let edits = function.analyse(&options).and_then(|report| report.edits());
    let mut edits = document.complete(edits.map_err(|error| error.to_string())?);
    rewrite::sort(&mut edits);
    let located = |rewrite::Edit { span, text }| {
        let range = document.range(span);
        Edit { start: range.start, end: range.end, text }
    };
    Ok(edits.into_iter().map(located).collect())
}

fn shown<'d>(document: &'d Document, view: &View) -> Result<Function<'d>, String> {
    navigate::function(document, view).ok_or_else(|| "the text has no function".into())
}
