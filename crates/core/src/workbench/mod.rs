//! The page's worker, without the browser: it holds the texts and answers [`Request`]s.
//!
//! The page describes the view that it wants, and gets a scene. Whatever is slow to work out is
//! remembered under what it depends on, so a step or a scroll runs no analysis, and only what has
//! changed or is in sight crosses to the page.

mod comparison;
mod export;
mod glossary;
mod hover;
mod listing;
mod memo;
mod navigate;
mod panes;
mod picked;
mod scene;
mod status;
mod stepping;
mod subject;
#[cfg(test)]
mod tests;
mod text;

use crate::view::page::{Reply, Request, Side, Stage, View};
use crate::view::{About, Settings};
use crate::{Function, Options};

/// Told when a slow part of the work starts.
type Progress<'p> = &'p dyn Fn(Stage);

#[derive(Default)]
pub struct Workbench {
    source: text::Text,
    other: text::Text,
    scenes: scene::Scenes,
    comparisons: comparison::Comparisons,
}

impl Workbench {
    /// An edit has no reply.
    pub fn answer(&mut self, request: Request, progress: Progress) -> Option<Reply> {
        if !matches!(request, Request::Edit(..)) {
            self.source.read(progress);
        }
        let document = self.source.document();
        Some(match request {
            Request::Edit(side, edits) => {
                if side == Side::Source { &mut self.source } else { &mut self.other }.edit(edits);
                return None;
            }
            Request::Show(query) => {
                let mut scene = self.scenes.show(&self.source, &query, progress);
                if scene.view.is_diff() {
                    self.other.read(progress);
                    self.comparisons.show([&self.source, &self.other], &query, progress, &mut scene);
                }
                Reply::Scene(scene.into())
            }
            Request::Hover(position) => Reply::Hover(hover::help(document, position)),
            Request::Definition(position) => Reply::Definition(navigate::definition(document, position)),
            Request::Rewrite(view, command) => Reply::Edits(export::edits(document, &view, &command)),
            Request::Export(view, kind) => {
                progress(Stage::Analysing);
                Reply::Text(export::text(document, &view, kind))
            }
        })
    }
}

/// The view's settings that this analysis reads, so that other tabs' switches cause it no work.
fn options(about: &'static About, view: &View) -> Options {
    let is_own = |(name, _): &(String, String)| about.switches.iter().any(|switch| switch.name == name);
    let switches = view.settings.switches.clone().into_iter().filter(is_own).collect();
    let mode = if about.imitates.is_some() { view.settings.mode } else { Default::default() };
    Options { about, settings: Settings { mode, switches } }
}

impl Function<'_> {
    fn model(&self) -> &irlens_ir::Function {
        self.context().function()
    }
}
