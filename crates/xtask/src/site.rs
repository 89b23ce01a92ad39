//! Serves and builds the page.

use anyhow::Result;

use crate::process::Run;
use crate::tools::{self, Tools};

pub fn serve(trunk_args: &[&str]) -> Result<()> {
    tools::install()?.command("trunk", &["serve"]).args(trunk_args).run()
}

pub fn dist(tools: &Tools) -> Result<()> {
    tools.command("trunk", &["build", "--release", "--public-url", "./"]).run()
}
