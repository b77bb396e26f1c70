//! Finding, choosing and showing lessons. Their format is in irlens-formats.

mod exercise;
mod library;
mod menu;
mod panel;
mod prose;

pub use exercise::Checking;
pub(crate) use library::load;
pub use menu::LessonMenu;
pub use panel::LessonPanel;
