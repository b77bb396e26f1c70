//! The components. Each draws plain data from the worker, and answers the user with intents.

mod activity;
mod bits;
mod choices;
mod comparison;
mod dialog;
mod diff;
mod examples;
mod explanation;
mod export;
mod findings;
mod glossary;
mod graph;
mod help;
mod icon;
mod lattice;
mod open;
mod picker;
mod plot;
mod problems;
mod rich;
mod run;
mod selection;
mod source;
mod splitter;
mod state;
mod stepper;
mod switches;
mod tabs;
mod verdict;
mod viewport;

pub use activity::{halted, job_progress, progress};
pub use comparison::ComparisonView;
pub use dialog::DialogButton;
pub use diff::{RewritePane, undo_bar};
pub use examples::{ExampleMenu, FIRST_EXAMPLE};
pub use explanation::{ExplanationView, hover_pieces};
pub use export::ExportMenu;
pub use findings::FindingsPane;
pub use glossary::Terms;
pub use graph::GraphPane;
pub use help::{HelpMenu, unreadable, welcome};
pub use icon::Icon;
pub use open::OpenButton;
pub use picker::FunctionPicker;
pub use problems::Problems;
pub use rich::pieces;
pub use rich::{html as rich_text, message};
pub use run::{RUN_WIDTH, RunPane};
pub use selection::SelectionBar;
pub use source::{SourcePane, promotion_offer};
pub use splitter::Splitter;
pub use state::{StatePane, StepLog};
pub use stepper::Stepper;
pub use switches::{mode_toggle, setting_errors, switches, target_menu};
pub use tabs::Tabs;
pub use verdict::VerdictView;

use irlens_core::view::counted;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

/// What an input, a text area or a menu holds after this event.
fn value_of(event: impl TargetCast) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

fn is_checked(event: Event) -> bool {
    event.target_unchecked_into::<HtmlInputElement>().checked()
}

/// Scrolls a pane, and never the page, so that the last element in it that matches is in sight.
fn keep_in_sight(pane: &NodeRef, selector: &str) {
    let scroll = || {
        let pane = pane.cast::<Element>()?;
        let found = pane.query_selector_all(selector).ok()?;
        let inner =
            wasm_bindgen::JsCast::unchecked_into::<Element>(found.get(found.length().checked_sub(1)?)?);
        let (inner, outer) = (inner.get_bounding_client_rect(), pane.get_bounding_client_rect());
        let (below, above) = (inner.bottom() + 8.0 - outer.bottom(), inner.top() - 8.0 - outer.top());
        pane.scroll_by_with_x_and_y(0.0, below.max(0.0).min(above));
        Some(())
    };
    scroll();
}
