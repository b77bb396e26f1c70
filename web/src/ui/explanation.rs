//! An explanation: paragraphs, trees, tables, checklists and plots.

use std::rc::Rc;

use irlens_core::view::{Check, Explanation, Rich, Section, Selection, TreeLine};
use yew::prelude::*;

use super::bits::Folds;
use super::{plot, rich};
use crate::editor::Piece;

#[derive(Properties, PartialEq)]
pub struct ExplanationProps {
    pub explanation: Rc<Explanation>,
    pub selection: Option<Selection>,
}

#[function_component]
pub fn ExplanationView(ExplanationProps { explanation, selection }: &ExplanationProps) -> Html {
    // Another question's answer is read from its start.
    let key = explanation.title.to_string();
    html!(<div class="prose scrolling" tabindex="0" {key}>{body(explanation, selection.as_ref())}<super::Terms text={explanation.to_string()} /></div>)
}

pub(super) fn body(explanation: &Explanation, selection: Option<&Selection>) -> Html {
    html! {
        <>
            if !explanation.title.is_empty() { <h2>{rich::html(&explanation.title, None)}</h2> }
            {for explanation.sections.iter().map(|part| section(part, selection))}
        </>
    }
}

pub(super) fn section(section: &Section, selection: Option<&Selection>) -> Html {
    match section {
        Section::Heading(text) => html!(<h3>{rich::html(text, selection)}</h3>),
        Section::Paragraph(text) => html!(<p>{rich::html(text, selection)}</p>),
        Section::Tree(lines) => tree(lines, selection),
        Section::Table(data) => table(&data.columns, data.rows.iter().map(|row| (None, &row[..])), selection),
        Section::Checklist(checks) => html! {
            <ul class="checklist">{for checks.iter().map(|(check, text)| checked(*check, text, selection))}</ul>
        },
        Section::Plot(data) => plot::plot(data),
        Section::Deferred(doing) => html!(<p class="faint" aria-busy="true">{doing}{"…"}</p>),
    }
}

fn tree(lines: &[TreeLine], selection: Option<&Selection>) -> Html {
    html! {
        <ul class="tree">
            for line in lines {
                <li style={format!("--depth: {}", line.indent())} aria-level={(line.depth + 1).to_string()}>
                    {rich::html(&line.content, selection)}
                </li>
            }
        </ul>
    }
}

/// Each row may have a class.
pub(super) fn table<'a>(
    columns: &[String],
    rows: impl Iterator<Item = (Option<&'static str>, &'a [Rich])> + Clone,
    selection: Option<&Selection>,
) -> Html {
    let folds = Folds::shared_by(rows.clone().flat_map(|(_, cells)| cells));
    let heading = |column: &String| {
        if column.is_empty() { html!(<td />) } else { html!(<th scope="col">{column}</th>) }
    };
    let cell = |cell| html!(<td>{rich::to_html(rich::aligned_pieces(cell, selection, &folds))}</td>);
    html! {
        <table>
            if !columns.is_empty() { <thead><tr>{for columns.iter().map(heading)}</tr></thead> }
            <tbody>{for rows.map(|(class, cells)| html!(<tr {class}>{for cells.iter().map(cell)}</tr>))}</tbody>
        </table>
    }
}

fn checked(check: Check, text: &Rich, selection: Option<&Selection>) -> Html {
    let (class, sign, word) = match check {
        Check::Passed => ("passed", "✓", "holds"),
        Check::Failed => ("failed", "✗", "fails"),
        Check::NotReached => ("not-reached", "–", "not reached"),
    };
    html! {
        <li {class}><span class="check" role="img" aria-label={word}>{sign}</span><span>{rich::html(text, selection)}</span></li>
    }
}

/// The editor's tooltip, in which each paragraph or line of a list is a line.
pub fn hover_pieces(help: &Explanation) -> Vec<Piece> {
    let lines = help.sections.iter().flat_map(|section| match section {
        Section::Heading(text) | Section::Paragraph(text) => vec![text],
        Section::Tree(lines) => lines.iter().map(|line| &line.content).collect(),
        Section::Checklist(_) | Section::Table(_) | Section::Plot(_) | Section::Deferred(_) => Vec::new(),
    });
    std::iter::once(&help.title)
        .chain(lines)
        .map(|line| Piece::group("line", rich::pieces(line, None)))
        .collect()
}
