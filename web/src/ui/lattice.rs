//! A value's way up its lattice, round by round.

use irlens_core::view::{Rich, Rung};
use yew::prelude::*;

use super::rich;

/// In the drawing's own units.
const LEFT: u32 = 86;
const PITCH: u32 = 44;
const HEIGHT: u32 = 84;
const MARGIN: u32 = 16;

pub fn climb((subject, rungs): &(Rich, Vec<Rung>)) -> Html {
    let top = rungs.first().map_or(1, |rung| rung.top);
    // The lowest levels get more room, since that is where most of the way is.
    let y = |height: u32| {
        format!(
            "{:.1}",
            f64::from(MARGIN)
                + f64::from(HEIGHT) * (1.0 - f64::from(height + 1).ln() / f64::from(top + 1).ln())
        )
    };
    let (x, width) =
        (|place: usize| (LEFT + PITCH * place as u32).to_string(), LEFT + PITCH * (rungs.len() as u32 + 1));
    let level = |(height, name): (u32, &str)| {
        html! {
            <g class="level">
                <line x1={x(0)} x2={width.to_string()} y1={y(height)} y2={y(height)} />
                <text x={(LEFT - 8).to_string()} y={y(height)}>{name}</text>
            </g>
        }
    };
    let rung = |(place, rung): (usize, &Rung)| {
        let before = place.checked_sub(1).map_or(0, |before| rungs[before].height);
        html! {
            <g class={classes!("rung", rung.is_widened.then_some("is-widened"))}>
                <title>{format!("{}: {}", rung.when, rung.facts)}</title>
                <line x1={x(place)} y1={y(before)} x2={x(place + 1)} y2={y(rung.height)} />
                <circle cx={x(place + 1)} cy={y(rung.height)} r="4" />
                <text x={x(place + 1)} y={(HEIGHT + MARGIN + 14).to_string()}>{rung.when.strip_prefix("round ").unwrap_or("end")}</text>
                if rung.is_widened && !rungs[..place].iter().any(|it| it.is_widened) { <text x={x(place + 1)} y={y(rung.height)} dy="-7">{"widened"}</text> }
            </g>
        }
    };
    let words = rungs
        .iter()
        .map(|it| format!("{}{}: {}", it.when, if it.is_widened { ", widened" } else { "" }, it.facts));
    html! {
        <div class="lattice">
            <h2>{rich::html(subject, None)}{" in its lattice, by round"}</h2>
            <svg role="img" aria-label={words.collect::<Vec<_>>().join(". ")} viewBox={format!("0 0 {width} {}", HEIGHT + MARGIN + 18)}
                style={format!("width: {}em", width / 13)}>
                {for [(0, "⊥ no value"), (1, "a constant"), (top, "⊤ any bits")].map(level)}
                {for rungs.iter().enumerate().map(rung)}
            </svg>
        </div>
    }
}
