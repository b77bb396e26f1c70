//! Values over a loop's first iterations, against its bound.

use irlens_core::view::{Plot, Series};
use yew::prelude::*;

const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 150.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = HEIGHT - 20.0;
const RIGHT: f64 = WIDTH - 14.0;

/// Series differ in their lines' dashes as well as in colour.
const DASHES: [&str; 4] = ["none", "6 3", "2 3", "8 3 2 3"];

pub(super) fn plot(Plot { series, bound }: &Plot) -> Html {
    let levels = series.iter().flat_map(|series| &series.values).chain(bound.iter().map(|(_, level)| level));
    let (least, greatest) =
        levels.fold((f64::MAX, f64::MIN), |(least, most), &level| (least.min(level), most.max(level)));
    let Some(last) =
        series.iter().map(|series| series.values.len()).max().and_then(|count| count.checked_sub(1))
    else {
        return Html::default();
    };
    let left = 12.0 + 6.7 * number(least).len().max(number(greatest).len()) as f64;
    let x = |iteration: usize| {
        (left + 6.0 + (RIGHT - left - 6.0) * iteration as f64 / last.max(1) as f64).round()
    };
    let y = |level: f64| (BOTTOM - (BOTTOM - TOP) * (level - least) / (greatest - least).max(1.0)).round();
    let label = |anchor: &'static str, x: f64, y: f64, text: String| html!(<text text-anchor={anchor} x={x.to_string()} y={y.to_string()}>{text}</text>);
    let line = |(index, series): (usize, &Series)| {
        let points = series.values.iter().enumerate().map(|(iteration, &level)| (x(iteration), y(level)));
        let dots: String = points.clone().map(|(x, y)| format!("M{x} {y}h0")).collect();
        html! {
            <g class={format!("series group-{index}")}>
                <polyline stroke-dasharray={DASHES[index % DASHES.len()]} points={points.map(|(x, y)| format!("{x},{y} ")).collect::<String>()} />
                <path d={dots} />
            </g>
        }
    };
    html! {
        <figure class="plot">
            <svg viewBox={format!("0 0 {WIDTH} {HEIGHT}")} role="img" aria-label="The values in the first iterations">
                <path class="axis" d={format!("M{left} {}V{}H{WIDTH}", TOP - 6.0, BOTTOM + 5.0)} />
                {for [least, greatest].map(|level| label("end", left - 5.0, y(level) + 4.0, number(level)))}
                {label("start", x(0) - 3.0, HEIGHT - 2.0, "iteration 0".into())}
                if last > 0 { {label("middle", x(last), HEIGHT - 2.0, last.to_string())} }
                if let Some((name, level)) = bound {
                    <path class="bound" d={format!("M{left} {}H{WIDTH}", y(*level))} />
                    {label("start", left + 6.0, y(*level) - 4.0, name.clone())}
                }
                {for series.iter().enumerate().map(line)}
            </svg>
            <figcaption>{for series.iter().enumerate().map(legend)}</figcaption>
        </figure>
    }
}

fn legend((index, series): (usize, &Series)) -> Html {
    let values: Vec<String> = series.values.iter().copied().map(number).collect();
    html! {
        <div>
            <svg class={format!("series group-{index}")} viewBox="0 0 24 8" aria-hidden="true">
                <polyline stroke-dasharray={DASHES[index % DASHES.len()]} points="0,4 24,4" />
            </svg>
            <span class="code">{&series.name}</span>{" "}<span class="faint">{values.join(", ")}</span>
        </div>
    }
}

fn number(level: f64) -> String {
    if level.abs() < 1e12 { level.to_string() } else { format!("{level:.2e}") }
}
