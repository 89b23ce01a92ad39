//! Installs the page's toolchain, pinned, into `.tools/`.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::process::{Run, command, on_path, root};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// conda-forge has no wasm library for the oldest Rust that the CLI supports.
const CONDA_RUST: &str = "1.96.0";
const TRUNK: &str = "0.21.14";
const BINARYEN: &str = "121";

/// Runs programs with the installed tools first on the PATH.
pub struct Tools {
    path: OsString,
}

impl Tools {
    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = command(program, args);
        // `CARGO` names the cargo that started this task, which may lack the wasm target.
        command.env("PATH", &self.path).env_remove("CARGO");
        command
    }

    fn has(&self, program: &str, version: &str) -> bool {
        self.command(program, &["--version"]).capture().is_ok_and(|(ok, text)| ok && text.contains(version))
    }

    fn has_wasm_target(&self) -> bool {
        let output = self.command("rustc", &["--print", "target-libdir", "--target", WASM_TARGET]).capture();
        output.is_ok_and(|(ok, folder)| ok && PathBuf::from(folder.trim()).is_dir())
    }
}

pub fn install() -> Result<Tools> {
    let folders = ["bin", "rust/bin", "trunk/bin", "binaryen/bin"].map(tool_folder);
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths(folders.iter().cloned().chain(std::env::split_paths(&inherited)))?;
    let tools = Tools { path };
    fs::create_dir_all(tool_folder(""))?;

    if !tools.has_wasm_target() {
        install_wasm_target()?;
    }
    if !tools.has("trunk", TRUNK) {
        log_install(&format!("Trunk {TRUNK}"));
        conda("trunk", &[&format!("trunk={TRUNK}")])
            .or_else(|_| cargo_install("trunk", TRUNK, "--locked"))?;
    }
    if !tools.has("wasm-opt", BINARYEN) {
        log_install(&format!("wasm-opt {BINARYEN}"));
        conda("binaryen", &[&format!("binaryen={BINARYEN}")]).or_else(|_| {
            let args = ["install", "--global", &format!("binaryen@{BINARYEN}"), "--prefix"];
            command("npm", &args).arg(tool_folder("binaryen")).run()
        })?;
    }
    let bindgen = locked_version("wasm-bindgen")?;
    if !tools.has("wasm-bindgen", &bindgen) {
        log_install(&format!("wasm-bindgen {bindgen} (a few minutes, once)"));
        cargo_install("wasm-bindgen-cli", &bindgen, "--debug")?;
    }
    if !tools.command("cargo", &["fetch", "--locked", "--offline"]).capture()?.0 {
        log_install("the crates in Cargo.lock");
        tools.command("cargo", &["fetch", "--locked"]).run()?;
    }
    install_node_modules()?;
    write_env_script(&folders)?;
    Ok(tools)
}

/// The browser for the tests, or `None` for the one that Playwright installs.
pub fn chromium() -> Result<Option<PathBuf>> {
    let found = std::env::var_os("KUBEARGS_CHROMIUM")
        .map(PathBuf::from)
        .or_else(|| ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(on_path));
    if found.is_none() {
        log_install("Playwright's Chromium");
        command("npx", &["playwright", "install", "chromium"])
            .run()
            .context("no browser: install Chromium, or set KUBEARGS_CHROMIUM to its path")?;
    }
    Ok(found)
}

/// The main paths are tested in Firefox too, where it is installed.
pub fn firefox() -> Option<PathBuf> {
    let found = std::env::var_os("KUBEARGS_FIREFOX")
        .map(PathBuf::from)
        .or_else(|| ["firefox-esr", "firefox"].into_iter().find_map(on_path));
    if found.is_none() {
        eprintln!("Firefox is not installed, so only Chromium is tested");
    }
    found
}

fn install_wasm_target() -> Result<()> {
    log_install(&format!("Rust's {WASM_TARGET} target"));
    if command("rustup", &["target", "add", WASM_TARGET]).capture().is_ok_and(|(ok, _)| ok) {
        return Ok(());
    }
    log_install(&format!("Rust {CONDA_RUST} with that target from conda-forge, as rustup can't add it"));
    conda("rust", &[&format!("rust={CONDA_RUST}"), &format!("rust-std-{WASM_TARGET}={CONDA_RUST}")])
        .context("the page needs either rustup with a network, or micromamba")
}

fn install_node_modules() -> Result<()> {
    let lock = fs::read(root().join("package-lock.json"))?;
    let stamp = root().join("node_modules/.installed-lock");
    if fs::read(&stamp).ok().as_ref() != Some(&lock) {
        log_install("the packages in package-lock.json");
        command("npm", &["ci", "--no-audit", "--no-fund"]).run()?;
        fs::write(stamp, lock)?;
    }
    Ok(())
}

/// `. .tools/env` gives a shell the same PATH, for plain `trunk serve`.
fn write_env_script(folders: &[PathBuf]) -> Result<()> {
    let path = std::env::join_paths(folders)?;
    let path = path.to_string_lossy();
    let quoted = shlex::try_quote(&path)?;
    Ok(fs::write(tool_folder("env"), format!("export PATH={quoted}:\"$PATH\"\n"))?)
}

fn conda(folder: &str, packages: &[&str]) -> Result<()> {
    if on_path("micromamba").is_none() {
        bail!("micromamba is not installed");
    }
    let args = ["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"];
    command("micromamba", &args).arg(tool_folder(folder)).args(packages).run()
}

fn cargo_install(package: &str, version: &str, option: &str) -> Result<()> {
    command("cargo", &["install", package, "--version", version, option, "--root"]).arg(tool_folder("")).run()
}

fn locked_version(package: &str) -> Result<String> {
    let lock = fs::read_to_string(root().join("Cargo.lock"))?;
    let mut lines = lock.lines().skip_while(|line| *line != format!("name = \"{package}\""));
    let version = lines.nth(1).and_then(|line| line.split('"').nth(1));
    version.map(str::to_owned).with_context(|| format!("{package} is not in Cargo.lock"))
}

fn tool_folder(name: &str) -> PathBuf {
    root().join(".tools").join(name)
}

fn log_install(what: &str) {
    eprintln!("Installing {what}");
}
