//! `cargo xtask test`.

use anyhow::Result;
use clap::{Args, Subcommand};

use crate::shell::{Run, Shell};
use crate::tools::{self, WASM_TARGET};
use crate::{browser, packages, site};

#[derive(Subcommand)]
pub enum Check {
    /// rustfmt, clippy, Biome, tsc and actionlint
    Lint,
    /// `cargo test`, on the whole workspace unless arguments are given
    Native(Passed),
    /// The JavaScript API's tests, in a headless browser
    Wasm(Passed),
    /// The crates and the npm package, as their users get them
    Packages(site::Build),
    /// Playwright's tests of the built page
    Browser {
        #[command(flatten)]
        build: site::Build,
        /// Test what is already in dist/
        #[arg(long, conflicts_with = "dev")]
        no_build: bool,
        #[command(flatten)]
        passed: Passed,
    },
}

#[derive(Args, Default)]
pub struct Passed {
    /// Passed on to the test runner
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pub arguments: Vec<String>,
}

pub fn run_all(shell: &mut Shell) -> Result<()> {
    lint(shell)?;
    native(shell, &[])?;
    wasm(shell, &[])?;
    packages::test(shell, site::Build::default())?;
    site::dist(shell, site::Build::default())?;
    page(shell, &[])?;
    eprintln!("Every check passed.");
    Ok(())
}

impl Check {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        match self {
            Check::Lint => lint(shell),
            Check::Native(passed) => native(shell, &passed.arguments),
            Check::Wasm(passed) => wasm(shell, &passed.arguments),
            Check::Packages(build) => packages::test(shell, build),
            Check::Browser { build, no_build, passed } => {
                if !no_build {
                    site::dist(shell, build)?;
                }
                page(shell, &passed.arguments)
            }
        }
    }
}

fn lint(shell: &mut Shell) -> Result<()> {
    tools::provide_wasm_target(shell)?;
    tools::provide_npm_packages(shell)?;
    for component in ["fmt", "clippy"] {
        if shell.read(&format!("cargo {component} --version")).is_err() {
            shell.run("rustup component add rustfmt clippy")?;
        }
    }
    shell.run("cargo fmt --all --check")?;
    shell.run("cargo fmt --manifest-path fuzz/Cargo.toml --check")?;
    shell.run("biome ci --error-on-warnings")?;
    shell.run("tsc")?;
    shell.run("tsc --project web/offline")?;
    shell.run("tsc --project web/rehearsal")?;
    shell.run("tsc --project crates/wasm/npm --noEmit")?;
    // No registry that Rust or Node brings with it has actionlint.
    if shell.find("actionlint").is_some() || tools::ACTIONLINT.provide(shell).is_ok() {
        shell.run("actionlint .github/workflows/pages.yml")?;
    } else {
        eprintln!("The GitHub workflow was not checked: that needs actionlint or micromamba on the PATH.");
    }
    shell.run("cargo clippy --locked --workspace --all-targets -- --deny warnings")?;
    let fuzz_targets = "--manifest-path fuzz/Cargo.toml --no-default-features --target-dir target";
    shell.run(&format!("cargo clippy {fuzz_targets} -- --deny warnings"))?;
    let for_browser = "--package irlens-web --package irlens-wasm";
    shell.run(&format!(
        "cargo clippy --locked {for_browser} --all-targets --target {WASM_TARGET} -- --deny warnings"
    ))
}

fn native(shell: &Shell, arguments: &[String]) -> Result<()> {
    let scope = arguments.is_empty().then_some("--workspace");
    shell.command("cargo test --locked")?.args(scope).args(arguments).run()
}

fn wasm(shell: &mut Shell, arguments: &[String]) -> Result<()> {
    tools::provide_wasm_target(shell)?;
    tools::WASM_BINDGEN.provide(shell)?;
    tools::WASM_PACK.provide(shell)?;
    browser::chromium(shell)?;
    shell
        .command("wasm-pack test --headless --chrome --mode no-install --chromedriver")?
        .arg(browser::chromedriver(shell)?)
        .arg("crates/wasm")
        .args(arguments)
        .env("WASM_BINDGEN_TEST_TIMEOUT", "300")
        .run()
}

fn page(shell: &mut Shell, arguments: &[String]) -> Result<()> {
    tools::provide_npm_packages(shell)?;
    shell.command("playwright test")?.args(arguments).env("IRLENS_BROWSER", browser::chromium(shell)?).run()
}
