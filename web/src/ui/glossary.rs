//! The manual's glossary, reached from the terms that a text uses.

use yew::prelude::*;

use super::{DialogButton, rich};

const GLOSSARY: &str = include_str!("../../../docs/glossary.md");

fn entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    GLOSSARY.lines().filter_map(|line| line.strip_prefix("- **")?.split_once("**: "))
}

/// As a whole word, or its plural, and not within a name such as `%latch`.
fn uses(text: &str, term: &str) -> bool {
    let is_in_name = |character: char| character.is_alphanumeric() || "%@$_-".contains(character);
    text.match_indices(term).any(|(start, _)| {
        let rest = &text[start + term.len()..];
        !text[..start].ends_with(is_in_name)
            && !text[..start].ends_with('.')
            && !rest.strip_prefix('s').unwrap_or(rest).starts_with(is_in_name)
    })
}

#[derive(Properties, PartialEq)]
pub struct TermsProps {
    pub text: AttrValue,
}

#[function_component]
pub fn Terms(TermsProps { text }: &TermsProps) -> Html {
    let used = use_memo(text.clone(), |text| {
        let text = text.to_lowercase();
        Vec::from_iter(entries().filter(|(term, _)| uses(&text, &term.to_lowercase())))
    });
    let button = |&(term, definition): &(&'static str, &'static str)| {
        let entry = |(term, definition)| html!(<><dt>{term}</dt><dd>{rich::message(definition)}</dd></>);
        let content = move |_| {
            html! {
                <div class="glossary">
                    <p>{rich::message(definition)}</p>
                    <details><summary>{"The whole glossary"}</summary><dl>{for entries().map(entry)}</dl></details>
                </div>
            }
        };
        html!(<DialogButton key={term} label={term} content={Callback::from(content)} />)
    };
    html!(if !used.is_empty() { <div class="terms" role="group" aria-label="Terms">{for used.iter().map(button)}</div> })
}
