//! Rich text as spans. Every string in it becomes a text node, so none can be markup.

use irlens_core::view::{self, Rich, Selected, Selection, Tone};
use yew::prelude::*;

use super::bits::{self, Folds};
use crate::app::Intent;
use crate::editor::Piece;

/// How many colours groups take turns at.
const GROUP_COLOURS: u32 = 8;

pub fn pieces(rich: &Rich, selection: Option<&Selection>) -> Vec<Piece> {
    aligned_pieces(rich, selection, &Folds::default())
}

pub(super) fn aligned_pieces(rich: &Rich, selection: Option<&Selection>, folds: &Folds) -> Vec<Piece> {
    let is_selected = |name: &String| {
        selection.is_some_and(|Selection { what, other, .. }| {
            other.as_ref() == Some(name)
                || matches!(what, Selected::Value(chosen) | Selected::Block(chosen) if chosen == name)
        })
    };
    let named = |class: &'static str, name: &String| Piece {
        key: Some(Intent::key_of_selection(Selected::Value(name.clone()))),
        class: if is_selected(name) { format!("{class} is-selected").into() } else { class.into() },
        ..Piece::text(class, name.clone())
    };
    let piece = |piece: &view::Piece| match piece {
        view::Piece::Text(text) => Piece::text("words", text.clone()),
        view::Piece::Code(text) => Piece::text("code", text.clone()),
        view::Piece::Value(name) => named("name value", name),
        view::Piece::Block(name) => named("name block", name),
        view::Piece::Instruction { index, label } => Piece {
            key: Some(Intent::key_of_selection(Selected::Instruction(*index))),
            ..Piece::text("name instruction", label.clone())
        },
        view::Piece::Bits(bits) => bits::cells(bits, selection, folds),
        view::Piece::Label { text, tone } => Piece::text(tone_class(*tone), text.clone()),
        view::Piece::Cause(_) => Piece::default(),
        view::Piece::Button { label, action } => {
            Piece { key: Some(Intent::key_of_action(action)), ..Piece::text("action", label.clone()) }
        }
    };
    rich.0.iter().filter(|piece| !matches!(piece, view::Piece::Cause(_))).map(piece).collect()
}

fn tone_class(tone: Tone) -> AttrValue {
    match tone {
        Tone::Plain => "tag".into(),
        Tone::Faint => "faint".into(),
        Tone::Good => "tag good".into(),
        Tone::Bad => "tag bad".into(),
        Tone::Notable => "tag notable".into(),
        Tone::Group(group) => format!("tag group-{}", group % GROUP_COLOURS).into(),
    }
}

pub fn html(rich: &Rich, selection: Option<&Selection>) -> Html {
    to_html(pieces(rich, selection))
}

/// A message in which backticks mark code.
pub fn message(text: &str) -> Html {
    html(&text.into(), None)
}

/// What can be clicked can be reached by keyboard too. Single bits are reached from the selection bar.
pub(super) fn to_html(pieces: Vec<Piece>) -> Html {
    let element = |piece: Piece| match piece.key.clone() {
        Some(key) => html!(<button type="button" class={piece.class} data-key={key}>{piece.text}</button>),
        None => span(piece),
    };
    pieces.into_iter().map(element).collect()
}

fn span(Piece { class, text, title, key, style, children }: Piece) -> Html {
    html!(<span {class} {title} {style} data-key={key}>{text}{for children.into_iter().map(span)}</span>)
}
