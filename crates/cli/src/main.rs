//! The `irlens` command.

mod analyse;
mod arguments;
mod budget;
mod compile;
mod diagnostics;
mod diff;
mod findings;
mod input;
mod lesson;
mod link;
mod output;
mod paint;
mod progress;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::ArgMatches;
use clap_complete::Shell;
use irlens_core::view::About;

/// Parsing and analysing make many small allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Why a command stopped early.
enum Failure {
    /// The input has errors, which have been shown.
    Diagnosed,
    Input(String),
    Usage(String),
    Output(io::Error),
}

impl Failure {
    /// For a command whose status 1 is an answer, so that any trouble gives 2.
    fn into_trouble(self) -> Failure {
        match self {
            Failure::Input(message) => Failure::Usage(message),
            Failure::Output(error) => Failure::Usage(format!("cannot write the output: {error}")),
            other => other,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

impl From<irlens_core::Error> for Failure {
    fn from(error: irlens_core::Error) -> Failure {
        match error {
            irlens_core::Error::Usage(message) => Failure::Usage(message),
            other => Failure::Input(other.to_string()),
        }
    }
}

fn main() -> ExitCode {
    let matches = arguments::command().get_matches();
    let (message, status) = match run(&matches) {
        Ok(status) => return status,
        Err(Failure::Diagnosed) => return ExitCode::FAILURE,
        Err(Failure::Output(error)) => (format!("cannot write the output: {error}"), 1),
        Err(Failure::Input(message)) => (message, 1),
        Err(Failure::Usage(message)) => (message, 2),
    };
    diagnostics::show_plain_error(&message);
    ExitCode::from(status)
}

fn run(matches: &ArgMatches) -> Result<ExitCode, Failure> {
    match matches.subcommand().expect("clap requires a command") {
        ("completions", matches) => {
            let shell = *matches.get_one::<Shell>("shell").expect("clap requires a shell");
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut arguments::command(), "irlens", &mut script);
            let mut out = output::open();
            out.write_all(&script)?;
            out.flush()?;
        }
        ("check", matches) if let Some(outcome) = lesson::check(matches) => outcome?,
        ("link", matches) => link::run(matches)?,
        (command, matches) => {
            let about = About::find(command).expect("clap offers only the catalog's commands");
            let outcome = match command {
                "diff" => diff::run(about, matches),
                "verify" => verify::run(about, matches),
                "findings" => findings::run(about, matches),
                _ => return analyse::run(about, matches).map(|()| ExitCode::SUCCESS),
            };
            return outcome.map_err(Failure::into_trouble);
        }
    }
    Ok(ExitCode::SUCCESS)
}
