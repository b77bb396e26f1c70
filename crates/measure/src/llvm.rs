//! The installed LLVM 22's programs.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub struct Llvm {
    programs: PathBuf,
}

/// What a program printed. LLVM's printer passes write to standard error.
pub struct Printed {
    pub out: String,
    pub log: String,
}

impl Llvm {
    pub fn find() -> Result<Llvm> {
        let ask = |config: &str, what: &str| {
            Some(
                String::from_utf8(Command::new(config).arg(what).output().ok()?.stdout)
                    .ok()?
                    .trim()
                    .to_owned(),
            )
        };
        let chosen = std::env::var("LLVM_CONFIG").ok();
        let mut configs = chosen.as_deref().into_iter().chain(["llvm-config-22", "llvm-config"]);
        let config =
            configs.find(|config| ask(config, "--version").is_some_and(|version| version.starts_with("22.")));
        let programs = config.and_then(|config| ask(config, "--bindir")).context(
            "LLVM 22 was not found: install it (on Debian, `apt-get install llvm-22 llvm-22-dev clang-22`), \
             or set LLVM_CONFIG to its llvm-config",
        )?;
        Ok(Llvm { programs: programs.into() })
    }

    pub fn programs(&self) -> &Path {
        &self.programs
    }

    /// A command from words that are separated by spaces.
    pub fn command(&self, words: &str) -> Command {
        let mut words = words.split_whitespace();
        let mut command = Command::new(self.programs.join(words.next().unwrap_or_default()));
        command.args(words);
        command
    }

    /// Runs a command on a text, given as its standard input.
    pub fn run(&self, words: &str, input: &str) -> Result<Printed> {
        let mut file = tempfile::tempfile()?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        let output =
            self.command(words).stdin(file).output().with_context(|| format!("could not start `{words}`"))?;
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        ensure!(output.status.success(), "`{words}` failed: {}", log.lines().next().unwrap_or_default());
        Ok(Printed { out: String::from_utf8_lossy(&output.stdout).into_owned(), log })
    }
}
