//! Finds the browser that tests run in.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shell::{Run, Shell};

pub fn chromium(shell: &Shell) -> Result<PathBuf> {
    find_or_install(shell, &["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"])
}

pub fn chromedriver(shell: &Shell) -> Result<PathBuf> {
    find_or_install(shell, &["chromedriver"])
}

fn find_or_install(shell: &Shell, names: &[&str]) -> Result<PathBuf> {
    let find = || names.iter().find_map(|name| shell.find(name));
    if find().is_none() && is_root_on_debian(shell) {
        eprintln!("Installing Chromium and its driver from Debian's packages");
        shell.run("apt-get update --quiet")?;
        shell
            .command("apt-get install --quiet --yes --no-install-recommends chromium chromium-driver")?
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run()?;
    }
    find().with_context(|| {
        format!(
            "the tests need `{}` on the PATH. Install Chromium or Chrome, and the matching ChromeDriver \
             (on Debian: sudo apt-get install chromium chromium-driver)",
            names[0]
        )
    })
}

fn is_root_on_debian(shell: &Shell) -> bool {
    let release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    release.lines().any(|line| line == "ID=debian") && shell.read("id -u").is_ok_and(|user| user == "0")
}
