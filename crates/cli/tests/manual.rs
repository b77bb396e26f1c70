//! The commands that the manual shows, run by a shell in a copy of docs/examples.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Chores, which the test run itself does or which take minutes.
const CHORES: [&str; 3] = ["cargo ", "UPDATE_EXPECT=1 cargo ", "fuzz/run "];

/// The examples in a repository whose last commit changes one, and stand-ins for LLVM, which need not be installed.
const SET_UP: &str = r#"
    cp "$ROOT"/docs/examples/* "$ROOT"/tests/programs/debug/* . && ln -s "$ROOT/tests" tests
    mkdir -p bin .local/share/bash-completion/completions
    printf '#!/bin/sh\nsed s/SROAPass/machine-sink/ "$ROOT/web/examples/passes.txt" >&2' > bin/llc-22 && chmod +x bin/llc-22
    printf '#!/bin/sh\ncat histogram.ll' > bin/clang && chmod +x bin/clang
    commit() { git add f.mir && git -c user.name=test -c user.email=test@example.org commit -qm "$1"; }
    git init -q && cp before.mir f.mir && commit before && cp after.mir f.mir && commit after
"#;

fn run(folder: &Path, line: &str) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_irlens")).parent().unwrap().display();
    let path = format!("{programs}:{}/bin:{}", folder.display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-ec", line]).current_dir(folder).env("HOME", folder).env("PATH", path).env("ROOT", ROOT);
    let output = shell.env("NO_COLOR", "1").env_remove("IRLENS_CLANG").output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    let found_changes = ["irlens diff", "irlens verify"].iter().any(|it| line.starts_with(it))
        && output.status.code() == Some(1);
    assert!(
        (output.status.success() || found_changes) && !complaint.contains("error"),
        "{line}\n{complaint}"
    );
    String::from_utf8(output.stdout).unwrap()
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

#[test]
fn every_command_runs_and_prints_the_lines_that_are_shown() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual");
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    run(&folder, SET_UP);
    let docs = fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let readmes = ["README.md", "crates/cli/README.md"].map(|file| PathBuf::from(ROOT).join(file));
    let mut commands = 0;
    for page in docs.filter(|path| path.extension().is_some_and(|it| it == "md")).chain(readmes) {
        for block in fs::read_to_string(&page).unwrap().split("\n```") {
            if let Some(lines) = block.strip_prefix("sh\n") {
                for line in lines.lines().filter(|line| !CHORES.iter().any(|chore| line.starts_with(chore))) {
                    let is_quiet = line.contains('>') || line.starts_with("git config");
                    assert!(!run(&folder, line).is_empty() || is_quiet, "{line} prints nothing");
                    commands += 1;
                }
            } else if let Some(session) = block.strip_prefix("console\n$ ") {
                let (line, shown) = session.split_once('\n').unwrap();
                let output = run(&folder, line);
                let mut printed = output.lines();
                for shown in shown.lines() {
                    assert!(
                        printed.any(|it| words(it) == words(shown)),
                        "{line} does not print\n{shown}\n{output}"
                    );
                }
                commands += 1;
            }
        }
    }
    assert!(commands > 30, "{commands}");
}
