//! Finds the programs that tests run in or compare with, which come from the system's packages.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shell::{Run, Shell};

const CHROMIUM: &str = "chromium chromium-driver";

pub fn chromium(shell: &Shell) -> Result<PathBuf> {
    find_or_install(
        shell,
        &["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
        CHROMIUM,
    )
}

pub fn chromedriver(shell: &Shell) -> Result<PathBuf> {
    find_or_install(shell, &["chromedriver"], CHROMIUM)
}

pub fn firefox(shell: &Shell) -> Result<PathBuf> {
    find_or_install(shell, &["firefox", "firefox-esr"], "firefox-esr")
}

pub fn llvm(shell: &Shell) -> Result<PathBuf> {
    let chosen = std::env::var_os("LLVM_CONFIG").map(|config| Ok(config.into()));
    chosen.unwrap_or_else(|| {
        find_or_install(shell, &["llvm-config-22"], "llvm-22 llvm-22-dev llvm-22-tools clang-22")
    })
}

fn find_or_install(shell: &Shell, names: &[&str], packages: &str) -> Result<PathBuf> {
    let find = || names.iter().find_map(|name| shell.find(name));
    if find().is_none() && is_root_on_debian(shell) {
        shell.run("apt-get update --quiet")?;
        shell
            .command(&format!("apt-get install --quiet --yes --no-install-recommends {packages}"))?
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run()?;
    }
    find().with_context(|| {
        format!("the tests need `{}` on the PATH (on Debian: sudo apt-get install {packages})", names[0])
    })
}

fn is_root_on_debian(shell: &Shell) -> bool {
    let release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    release.lines().any(|line| line == "ID=debian") && shell.read("id -u").is_ok_and(|user| user == "0")
}
