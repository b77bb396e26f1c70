//! What becomes of the view when a text is opened or edited.

use irlens_ide::page::{Move, Side, View};

use super::paint::Reveal;
use super::{App, leave_steps, place};
use crate::session::Show;

impl App {
    pub(super) fn show(&mut self, Show { place, is_new_text }: Show) {
        let mut view = place::to_view(place);
        if !is_new_text {
            view.inherit(self.view.clone());
        }
        // A lesson has set its switches for the reader, and needs their room.
        self.shows_switches |=
            !view.options(view.about()).settings.switches.is_empty() && self.session.lesson().is_none();
        self.look_for_mistakes();
        self.start_over(view);
    }

    fn start_over(&mut self, view: View) {
        (self.player, self.reveal) = (None, Some(Reveal::Function));
        self.sync.start_over();
        self.view = view;
    }

    pub(super) fn edited(&mut self, side: Side, line: u32, by_user: bool, is_whole: bool) {
        self.sync.note_edit();
        self.jobs.note_edit(self.analyst.revision(), js_sys::Date::now());
        if is_whole {
            self.jobs.forget();
            self.shown.note_new_text(side);
        }
        if side == Side::Source && is_whole && by_user {
            let mut view = self.view.clone();
            view.forget_text();
            self.start_over(view);
        } else if side == Side::Source && !is_whole {
            let first = self.hides_answers().then_some(0);
            self.change(|view| {
                leave_steps(view);
                view.step = view.step.or(first);
            });
            self.make(Move::Follow(line));
        }
    }
}
