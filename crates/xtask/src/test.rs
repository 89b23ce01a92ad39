//! Everything that must pass before a change lands.

use anyhow::Result;

use crate::process::{Run, command};
use crate::{site, tools};

pub fn run() -> Result<()> {
    let tools = tools::install()?;
    let chromium = tools::chromium()?;
    let deny_warnings = ["--", "--deny", "warnings"];

    step("rustfmt");
    command("cargo", &["fmt", "--all", "--check"]).run()?;
    command("cargo", &["fmt", "--check", "--manifest-path", "fuzz/Cargo.toml"]).run()?;
    step("clippy, native");
    command("cargo", &["clippy", "--workspace", "--all-targets", "--locked"]).args(deny_warnings).run()?;
    step("clippy, wasm");
    let wasm = ["clippy", "--package", "kubeargs-web", "--locked", "--target", tools::WASM_TARGET];
    tools.command("cargo", &wasm).args(deny_warnings).run()?;
    step("Biome and tsc");
    command("npm", &["run", "--silent", "lint"]).run()?;
    step("Rust tests");
    command("cargo", &["test", "--workspace", "--locked"]).run()?;
    step("release site");
    site::dist(&tools)?;
    site::check_size()?;
    step("browser tests");
    command("npx", &["playwright", "test", "--config", "tests/browser"])
        .envs(chromium.map(|path| ("KUBEARGS_CHROMIUM", path)))
        .envs(tools::firefox().map(|path| ("KUBEARGS_FIREFOX", path)))
        .run()
}

fn step(name: &str) {
    eprintln!("\n== {name}");
}
