//! Serves and builds the page.

use std::io::Write;

use anyhow::{Result, ensure};
use lzma_rust2::{CheckType, XzOptions, XzWriter};

use crate::process::{Run, root};
use crate::tools::{self, Tools};

pub fn serve(trunk_args: &[&str]) -> Result<()> {
    tools::install()?.command("trunk", &["serve"]).args(trunk_args).run()
}

pub fn dist(tools: &Tools) -> Result<()> {
    tools.command("trunk", &["build", "--release", "--public-url", "./"]).run()
}

/// Replaces `file` with `file.xz`.
pub fn pack(file: &str) -> Result<()> {
    let mut options = XzOptions::with_preset(6);
    options.set_check_sum_type(CheckType::Crc32);
    // These suit wasm, which has no alignment.
    (options.lzma_options.pb, options.lzma_options.lc) = (0, 4);
    let mut writer = XzWriter::new(std::fs::File::create(format!("{file}.xz"))?, options)?;
    writer.write_all(&std::fs::read(file)?)?;
    writer.finish()?;
    Ok(std::fs::remove_file(file)?)
}

/// All that a visit loads, as a host would send it.
pub fn check_size() -> Result<()> {
    const BUDGET: usize = 750_000;
    const GZIP_FRAME: usize = 18;
    let mut total = 0;
    for entry in std::fs::read_dir(root().join("dist"))? {
        total += GZIP_FRAME + miniz_oxide::deflate::compress_to_vec(&std::fs::read(entry?.path())?, 6).len();
    }
    println!("the page: {} KB gzipped, target at most {}", total / 1000, BUDGET / 1000);
    ensure!(total <= BUDGET, "the page is over its budget");
    Ok(())
}
