//! What the page reads from outside: links, and the lessons that they can hold.

use irlens_formats::lesson::Lesson;
use irlens_formats::link::{Content, Link};
use irlens_formats::{Code, Place};

/// Reads the text as a link's fragment, and makes a link of it. Whatever opens must open the same
/// when it is shared again.
pub fn link(text: &str) {
    let code = Code { source: text.into(), other: text.lines().next().unwrap_or_default().into() };
    let made = Link { content: Content::Code(code, Place::default()), embedded: false };
    for link in Link::decode(text).ok().flatten().into_iter().chain([made]) {
        if let Ok(fragment) = link.encode() {
            assert_eq!(Link::decode(&fragment), Ok(Some(link)));
        }
    }
}

/// An error must name a line of the text.
pub fn lesson(text: &str) {
    if let Err(error) = Lesson::read(text) {
        assert!((1..=text.split(['\n', '\r']).count()).contains(&error.line), "{error}");
    }
}
