//! The list of a site's lessons: a Markdown file with links to them under `##` headings.

use serde::{Deserialize, Serialize};

use super::prose::{self, Prose, Style};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    /// The heading above the link; empty if there is none.
    pub topic: String,
    pub title: String,
    pub name: String,
}

pub fn read_catalogue(markdown: &str) -> Vec<Listed> {
    let mut listed = Vec::new();
    let mut topic = String::new();
    for (_, block) in prose::blocks(markdown.trim_start_matches('\u{feff}')) {
        match block {
            Prose::Styled(Style::Heading(2), _) => topic = block.text(),
            _ => collect(&block, &topic, &mut listed),
        }
    }
    listed
}

fn collect(prose: &Prose, topic: &str, listed: &mut Vec<Listed>) {
    match prose {
        Prose::Styled(Style::LessonLink(name), _) => {
            listed.push(Listed { topic: topic.to_owned(), title: prose.text(), name: name.clone() });
        }
        Prose::Styled(_, children) => children.iter().for_each(|child| collect(child, topic, listed)),
        Prose::Text(_) => {}
    }
}
