//! `kubeargs releases`.

mod folders;

use kubeargs_core::{Options, ReleaseResult, Severity, Source, releases};
use serde::Serialize;

pub use folders::ClusterReleases;

use crate::args::{DataFormat, ReleasesArgs};
use crate::error::Result;
use crate::project::Project;
use crate::{Status, input, output};

#[derive(Serialize)]
pub struct Outlook {
    pub releases: Vec<ReleaseResult>,
    /// This field and the next are only for a folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clusters: Vec<ClusterReleases>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub templates: Vec<kubeargs_core::Diagnostic>,
}

pub fn run(args: &ReleasesArgs) -> Result<Status> {
    let paths = input::or_stdin(&args.paths)?;
    let (options, project) = (args.analysis.options(), &args.analysis.project);
    let is_fleet = paths.iter().any(|path| path.is_dir());
    let (outlook, fails, errors) = if is_fleet {
        folders::check(&paths, &options, project)?
    } else {
        let sources = paths.iter().map(|path| input::read(path)).collect::<Result<Vec<_>>>()?;
        let releases = results(&sources, &options, project);
        let fails = fails_now(&releases);
        (Outlook { releases, clusters: Vec::new(), templates: Vec::new() }, fails, Vec::new())
    };
    output::print(&match args.format {
        DataFormat::Text if is_fleet => output::fleet::outlook(&outlook) + &output::settings(project),
        DataFormat::Text => output::releases::render(&outlook.releases, paths.len() > 1),
        DataFormat::Json => output::json(&outlook)?,
        DataFormat::Yaml => output::yaml(&outlook)?,
        DataFormat::Markdown => output::markdown::outlook(&outlook),
    })?;
    Ok(Status::of(fails, &errors))
}

fn results(sources: &[Source], options: &Options, project: &Project) -> Vec<ReleaseResult> {
    let mut results = releases(sources, options);
    results.iter_mut().for_each(|result| result.diagnostics.retain(|one| !project.ignores(one.code)));
    results
}

fn breaks(result: &ReleaseResult) -> bool {
    result.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}

/// Nearly every config fails on some release, so only its own decides the status.
fn fails_now(results: &[ReleaseResult]) -> bool {
    results.iter().any(|result| result.is_current && breaks(result))
}
