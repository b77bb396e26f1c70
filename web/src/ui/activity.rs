//! What a worker is busy with, or why it has stopped.

use irlens_ide::page::{JobKind, Stage};
use yew::prelude::*;

use crate::app::{Dispatch, Halt, Intent, Run};

pub fn progress(stage: Stage, milliseconds: f64, dispatch: &Dispatch) -> Html {
    let doing = match stage {
        Stage::Reading => "Reading the text",
        Stage::Analysing => "Analysing",
        Stage::Tracing => "Recording the steps",
        Stage::Drawing => "Laying out the graph",
        Stage::Running => "Running",
        Stage::Comparing => "Comparing",
    };
    bar(doing, None, milliseconds, dispatch.reform(|_| Intent::Halt(Halt::Cancelled)))
}

pub fn job_progress(run: &Run, milliseconds: f64, dispatch: &Dispatch) -> Html {
    let doing = match run.job.kind {
        JobKind::Explanation => "Searching",
        JobKind::Findings => "Looking through the functions",
        JobKind::Comparison => "Counting changes",
        JobKind::Exercise | JobKind::Judgement | JobKind::Verdicts => "Verifying",
    };
    let share = run.total.map(|total| (run.done, total));
    bar(doing, share, milliseconds, dispatch.reform(|_| Intent::HaltJobs(Halt::Cancelled)))
}

fn bar(
    doing: &'static str,
    share: Option<(u32, u32)>,
    milliseconds: f64,
    cancel: Callback<MouseEvent>,
) -> Html {
    let seconds = (milliseconds / 1000.0) as u32;
    html! {
        <div class="activity">
            if let Some((done, total)) = share {
                <progress aria-label={doing} value={done.to_string()} max={total.to_string()} />
                <span>{format!("{doing}: {done} of {total}")}</span>
            } else {
                <progress aria-label={doing} />
                <span>{doing}{"…"} if seconds > 0 { {format!(" {seconds} s")} }</span>
            }
            <button type="button" onclick={cancel}>{"Cancel"}</button>
        </div>
    }
}

pub fn halted(what: &str, halt: &Halt, retry: Callback<MouseEvent>) -> Html {
    html! {
        <div class="activity" role="alert">
            if let Halt::Failed(cause) = halt {
                <span>{what}{" stopped. Your text is safe. "}<span class="code">{cause}</span></span>
            } else {
                <span>{what}{" was cancelled."}</span>
            }
            <button type="button" onclick={retry}>{"Try again"}</button>
        </div>
    }
}
