//! Measures each speed target in one run, relative to another tool or to kubeargs itself.

mod fleet;
mod measure;
mod peers;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::process::{Run, command};
use crate::{site, tools};

/// `shared` contains `corpus/capi` and `reference/crds`, and `binaries` contains kubeadm.
pub fn cli(shared: &str, binaries: &str, kubeconform: Option<&str>) -> Result<()> {
    let shared = Path::new(shared).canonicalize()?;
    let corpus = shared.join("corpus/capi");
    ensure!(corpus.is_dir(), "{} is not a folder", corpus.display());
    command("cargo", &["build", "--release", "--locked", "--package", "kubeargs"]).run()?;

    peers::one_file(&Path::new(binaries).canonicalize()?)?;
    peers::many_files(&corpus, &shared.join("reference/crds"), kubeconform)?;
    fleet::run()
}

/// The CLI, the core and the page.
pub fn all(shared: &str, binaries: &str, kubeconform: Option<&str>) -> Result<()> {
    let (tools, chromium) = (tools::install()?, tools::chromium()?);
    site::dist(&tools)?;
    cli(shared, binaries, kubeconform)?;
    command("cargo", &["bench", "--quiet", "--locked", "--package", "kubeargs-core", "--bench", "*", "--"])
        .arg(Path::new(shared).canonicalize()?.join("corpus/capi"))
        .run()?;
    command("npx", &["playwright", "test", "--config", "tests/browser", "--workers=1", "--reporter=dot"])
        .env("KUBEARGS_BENCH", "1")
        .envs(chromium.map(|path| ("KUBEARGS_CHROMIUM", path)))
        .run()?;
    site::check_size()
}
