//! The examples in web/examples/, and their menu.

use yew::prelude::*;

use super::DialogButton;
use crate::session::{Place, Session, SessionProps};

#[derive(Clone, Copy)]
pub struct Example {
    title: &'static str,
    note: &'static str,
    /// The view to open it in, with the keys and values of a link.
    view: &'static [(&'static str, &'static str)],
    pub text: &'static str,
}

macro_rules! examples {
    ($($file:literal: $title:literal, $note:literal, $view:expr;)*) => {
        const EXAMPLES: &[Example] = &[$(Example {
            title: $title,
            note: $note,
            view: &$view,
            text: include_str!(concat!("../../examples/", $file)),
        }),*];
    };
}

examples! {
    "first.ll": "Bits round a loop", "Known bits · IR", [("tab", "known-bits")];
    "pack.mir": "Packing a pixel", "Known bits · generic MIR", [("tab", "known-bits")];
    "collisions.mir": "Hashes that collide", "Names · generic MIR", [("tab", "names"), ("switch.mode", "llvm")];
    "nest.ll": "A nest of loops", "Loops · IR", [("tab", "loops")];
    "sum.ll": "A loop without a PHI", "Loops · IR from clang -O0", [("tab", "loops")];
    "sum.aarch64.mir": "That loop on AArch64", "Loops · selected MIR", [("tab", "loops")];
    "sum.hexagon.mir": "That loop on Hexagon", "Loops · selected MIR", [("tab", "loops")];
    "facts.ll": "Facts from branches", "Predicates · IR", [("tab", "predicates")];
    "order.ll": "An order that is none", "Predicates · IR", [("tab", "predicates"), ("switch.order", "dominance"), ("pane", "rewrite")];
    "search.ll": "A bounds check that cannot fail", "Branches · IR", [("tab", "branches"), ("pane", "findings")];
    "aliasing.ll": "A load that stays", "Value numbers · IR", [("tab", "value-numbers")];
    "paths.ll": "A value on every path", "Value numbers · IR", [("tab", "value-numbers")];
    "passes.txt": "What each pass changed", "Diff · a -print-after-all dump", [("tab", "diff")];
    "negate.ll": "A rewrite that is wrong", "Diff · @src and @tgt", [("tab", "diff")];
}

/// What a first visit shows.
pub const FIRST_EXAMPLE: Example = EXAMPLES[0];

impl Example {
    pub fn place(&self) -> Place {
        Place::from_fields(self.view.iter().copied())
    }
}

#[function_component]
pub fn ExampleMenu(SessionProps { session }: &SessionProps) -> Html {
    let content = use_callback(session.clone(), |close: Callback<()>, session| {
        let choices = EXAMPLES.iter().map(|example| choice(example, session, &close));
        html!(<ul class="sheet-list catalogue">{for choices}</ul>)
    });
    html!(<DialogButton label="Examples" {content} />)
}

fn choice(example: &'static Example, session: &Session, close: &Callback<()>) -> Html {
    let session = session.clone();
    let onclick = close.reform(move |_| session.open_example(example.text, example.place()));
    html!(<li><button type="button" class="sheet-choice" {onclick}>{example.title}{" "}<small>{example.note}</small></button></li>)
}
