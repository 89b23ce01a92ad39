//! Serves and builds the page.

use std::io::Write;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::process::{Run, root};
use crate::tools::{self, Tools};

pub fn serve(trunk_args: &[&str]) -> Result<()> {
    tools::install()?.command("trunk", &["serve"]).args(trunk_args).run()
}

pub fn dist(tools: &Tools) -> Result<()> {
    tools.command("trunk", &["build", "--release", "--public-url", "./"]).run()
}

/// Adds up every file of the site, gzipped as a typical host would send it.
pub fn check_size() -> Result<()> {
    // The page misses its target, so the limit only catches further growth. `docs/limits.md` has the reason.
    const TARGET_KB: usize = 1400;
    const MAX_KB: usize = 1650;
    let mut bytes = 0;
    for entry in std::fs::read_dir(root().join("dist"))? {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        gzip.write_all(&std::fs::read(entry?.path())?)?;
        bytes += gzip.finish()?.len();
    }
    let kilobytes = bytes.div_ceil(1000);
    println!("page size: {kilobytes} KB gzipped (target {TARGET_KB} KB, limit {MAX_KB} KB)");
    ensure!(kilobytes <= MAX_KB, "the page is over its size limit");
    Ok(())
}
