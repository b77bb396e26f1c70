use yew::prelude::*;

#[derive(Clone, Copy)]
pub enum Icon {
    Lens,
    First,
    Previous,
    Next,
    Last,
    Over,
    Touching,
    Play,
    Pause,
    Switches,
    Theme,
    Present,
    Down,
}

impl Icon {
    /// An outline in a square of 16. Whatever holds it needs a name of its own.
    pub fn html(self) -> Html {
        let (outline, filled) = match self {
            Icon::Lens => ("M11.3 6.8a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M10.3 10.3 14 14", ""),
            Icon::First => ("M4 3.5v9M12 3.5 7.5 8l4.5 4.5", ""),
            Icon::Previous => ("M10 3.5 5.5 8 10 12.5", ""),
            Icon::Next => ("M6 3.5 10.5 8 6 12.5", ""),
            Icon::Last => ("M12 3.5v9M4 3.5 8.5 8 4 12.5", ""),
            Icon::Over => (
                "M2.5 9a5.7 5.7 0 0 1 11-1M13.8 4v4.2H9.6",
                "M9.7 12.5a1.7 1.7 0 1 1-3.4 0 1.7 1.7 0 0 1 3.4 0",
            ),
            Icon::Touching => ("M1.5 8h6.5M5.5 5l3 3-3 3", "M15 8a2.2 2.2 0 1 1-4.4 0A2.2 2.2 0 0 1 15 8"),
            Icon::Play => ("", "M4 2.5 13.5 8 4 13.5z"),
            Icon::Pause => ("", "M3.5 3h3.2v10H3.5zM9.3 3h3.2v10H9.3z"),
            Icon::Switches => ("M2 5h12M2 11h12M6 2.8v4.4M10.5 8.8v4.4", ""),
            Icon::Theme => ("M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0", "M8 2a6 6 0 0 0 0 12z"),
            Icon::Present => ("M2 3h12v8H2zM5.5 14h5M8 11v3", ""),
            Icon::Down => ("M4.5 6.5 8 10l3.5-3.5", ""),
        };
        html!(<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={outline} /><path class="filled" d={filled} /></svg>)
    }
}
