//! A lesson's prose as elements. Only the elements named here can appear.

use irlens_formats::lesson::{Prose, Style};
use yew::prelude::*;

pub fn render(prose: &[Prose]) -> Html {
    prose.iter().map(render_one).collect()
}

fn render_one(prose: &Prose) -> Html {
    let (style, children) = match prose {
        Prose::Text(text) => return text.into(),
        Prose::Styled(style, children) => (style, render(children)),
    };
    let tag = match style {
        Style::Plain => return children,
        Style::LineBreak => return html!(<br />),
        Style::Table => return html!(<table><tbody>{children}</tbody></table>),
        Style::Numbers { first } => return html!(<ol start={first.to_string()}>{children}</ol>),
        Style::LessonLink(name) => return html!(<a href={format!("#lesson={name}")}>{children}</a>),
        Style::Link(address) => {
            let target = (!address.starts_with('#')).then_some("_blank");
            return html!(<a href={address.clone()} {target} rel="noopener noreferrer">{children}</a>);
        }
        Style::Paragraph => "p",
        Style::Heading(_) => "h3",
        Style::Quote => "blockquote",
        Style::CodeBlock(_) => "pre",
        Style::Bullets => "ul",
        Style::Item => "li",
        Style::Row => "tr",
        Style::HeaderCell => "th",
        Style::Cell => "td",
        Style::Emphasis => "em",
        Style::Strong => "strong",
        Style::Code => "code",
    };
    html!(<@{tag}>{children}</@>)
}
