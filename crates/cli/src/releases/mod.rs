//! `kubeargs releases`.

use kubeargs_core::{ReleaseResult, Severity, releases};
use serde::Serialize;

use crate::args::{DataFormat, ReleasesArgs};
use crate::error::Result;
use crate::{Status, input, output};

/// An object, so that fields can be added later.
#[derive(Serialize)]
struct Data<'a> {
    releases: &'a [ReleaseResult],
}

pub fn run(args: &ReleasesArgs) -> Result<Status> {
    let paths = input::or_stdin(&args.paths)?;
    let sources = paths.iter().map(|path| input::read(path)).collect::<Result<Vec<_>>>()?;
    let results = releases(&sources, &args.analysis.options());
    output::print(&match args.format {
        DataFormat::Text => output::releases::render(&results, sources.len() > 1),
        DataFormat::Json => output::json(&Data { releases: &results })?,
        DataFormat::Yaml => output::yaml(&Data { releases: &results })?,
    })?;
    // Nearly every config fails on some release, so only its own decides the status.
    let mut own = results.iter().filter(|result| result.is_current).flat_map(|result| &result.diagnostics);
    let fails = own.any(|diagnostic| diagnostic.severity == Severity::Error);
    Ok(if fails { Status::ProblemsFound } else { Status::Clean })
}
