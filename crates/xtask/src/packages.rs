//! The npm package and the crates, built and then tried as their users get them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::shell::{Run, Shell};
use crate::site::Build;
use crate::tools::{self, WASM_TARGET};

const NPM_FOLDER: &str = "target/npm";
const PUBLISHED_CRATES: [&str; 5] = ["irlens-ide", "irlens-ir", "irlens-core", "irlens-formats", "irlens"];

/// Returns the tarball.
pub fn npm(shell: &mut Shell, build: Build) -> Result<PathBuf> {
    tools::provide_wasm_target(shell)?;
    tools::provide_npm_packages(shell)?;
    tools::WASM_BINDGEN.provide(shell)?;
    tools::remove_folder(Path::new(NPM_FOLDER))?;
    let (profile, folder) = if build.dev { ("dev", "debug") } else { ("site", "site") };
    let package = format!("{NPM_FOLDER}/package");
    shell.run(&format!(
        "cargo build --locked --package irlens-wasm --profile {profile} --target {WASM_TARGET}"
    ))?;
    shell
        .command(&format!("wasm-bindgen --target web --no-typescript --remove-name-section --out-name bindings --out-dir {package}"))?
        .arg(target_folder(shell)?.join(WASM_TARGET).join(folder).join("irlens_wasm.wasm"))
        .run()?;
    shell.run("tsc --project crates/wasm/npm")?;
    for file in ["crates/wasm/npm/package.json", "crates/wasm/npm/README.md", "LICENSE-MIT", "LICENSE-APACHE"]
    {
        fs::copy(file, Path::new(&package).join(Path::new(file).file_name().unwrap_or_default()))?;
    }
    let name = shell.read(&format!("npm pack --silent --pack-destination {NPM_FOLDER} ./{package}"))?;
    eprintln!("The npm package is {NPM_FOLDER}/{name}.");
    Ok(env::current_dir()?.join(NPM_FOLDER).join(name))
}

/// `cargo package` builds each crate from its archive alone. The npm package is held against the native command.
pub fn test(shell: &mut Shell, build: Build) -> Result<()> {
    let tarball = npm(shell, build)?;
    let crates = PUBLISHED_CRATES.map(|name| format!("--package {name}")).join(" ");
    // Cargo passes the archives through a registry in the target folder, and keeps what it unpacks from there by
    // version alone. In a folder that it has seen before, a crate would be built against an older sibling.
    let fresh_target = tempfile::tempdir_in(target_folder(shell)?)?;
    shell
        .command(&format!("cargo package --locked --allow-dirty {crates} --target-dir"))?
        .arg(fresh_target.path())
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .run()?;
    shell
        .command("node --test tests/package/package.test.mjs")?
        .env("IRLENS_TARBALL", tarball)
        .env("IRLENS_COMMAND", native_program(shell, "irlens")?)
        .run()
}

/// Built as for the native tests, so that little is built twice.
pub fn native_program(shell: &Shell, name: &str) -> Result<PathBuf> {
    shell.run("cargo build --locked --workspace --all-targets")?;
    Ok(target_folder(shell)?.join("debug").join(name))
}

fn target_folder(shell: &Shell) -> Result<PathBuf> {
    let metadata: serde_json::Value =
        serde_json::from_str(&shell.read("cargo metadata --no-deps --format-version 1")?)?;
    Ok(metadata["target_directory"].as_str().context("cargo named no target folder")?.into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_npm_package_has_the_crates_version() {
        let package: serde_json::Value =
            serde_json::from_str(include_str!("../../wasm/npm/package.json")).unwrap();
        assert_eq!(package["version"], env!("CARGO_PKG_VERSION"));
    }
}
