//! Runs every check on files and on mutants of them, with no fuzzer to install. It prints one short
//! case for each place that panics.
//!
//! `cargo run -p irlens-stress --example mutate -- MUTANTS_PER_FILE FILE…`

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, fs, panic};

use irlens_stress::{Effort, analyse, mutant};

/// An input that takes longer is reported.
const PATIENCE: Duration = Duration::from_secs(10);

/// Where the last panic was, and its message.
static LAST_PANIC: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));

fn main() -> ExitCode {
    let mut arguments = env::args().skip(1);
    let Some(count) = arguments.next().and_then(|count| count.parse::<u64>().ok()) else {
        eprintln!("usage: mutate MUTANTS_PER_FILE FILE…");
        return ExitCode::from(2);
    };
    panic::set_hook(Box::new(|info| {
        let message = info.payload_as_str().unwrap_or_default();
        // One check serves every analysis, and its message starts with which.
        let subject = message.split_once(" broke ").map_or("", |(subject, _)| subject);
        let place = info.location().map(|place| format!("{place} {subject}")).unwrap_or_default();
        *LAST_PANIC.lock().unwrap() = (place, message.into());
    }));
    let mut seen = BTreeSet::new();
    for path in arguments {
        let text = String::from_utf8_lossy(&fs::read(&path).expect("the file can be read")).into_owned();
        for seed in 0..=count {
            let case = if seed == 0 { text.clone() } else { mutant(&text, seed) };
            let start = Instant::now();
            let failure = failure(&case);
            if start.elapsed() > PATIENCE {
                println!("=== {path}, mutant {seed}: took {:.0?}", start.elapsed());
            }
            if let Some((place, _)) = failure.filter(|(place, _)| seen.insert(place.clone())) {
                let (short, message) = shorten(case, &place);
                println!("=== {path}, mutant {seed}: {place}\n{message}\n--- case\n{short}");
            }
        }
    }
    if seen.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn failure(text: &str) -> Option<(String, String)> {
    panic::catch_unwind(|| analyse(text, Effort::Thorough)).err().map(|_| LAST_PANIC.lock().unwrap().clone())
}

/// Removes ever shorter runs of lines while the same place still panics.
fn shorten(case: String, place: &str) -> (String, String) {
    let mut message = LAST_PANIC.lock().unwrap().1.clone();
    let mut lines: Vec<&str> = case.split('\n').collect();
    let mut run = lines.len();
    while run > 1 {
        run = run.div_ceil(2);
        for start in (0..lines.len()).step_by(run).rev() {
            let rest = [&lines[..start], lines.get(start + run..).unwrap_or_default()].concat();
            if let Some(found) = failure(&rest.join("\n")).filter(|found| found.0 == place) {
                (lines, message) = (rest, found.1);
            }
        }
    }
    (lines.join("\n"), message)
}
