//! `kubeargs diff`.

mod folders;
mod kustomize;
mod pairing;

use kubeargs_core::{Comparison, Options, Severity, compare};

pub use folders::{ClusterChange, FleetChange, Verdict};

use crate::args::{DataFormat, DiffArgs};
use crate::error::{Error, Result};
use crate::{Status, input, output};

pub fn run(args: &DiffArgs) -> Result<Status> {
    let options = [args.from, args.to].map(|version| {
        let mut options = args.analysis.options();
        options.kubernetes_version = version.or(options.kubernetes_version);
        options
    });
    let after = args.after.as_ref().unwrap_or(&args.before);
    match [&args.before, after].map(|path| path.is_dir()) {
        [false, false] => files(args, &options),
        [true, true] => folders::run(args, &options),
        [_, after_is_folder] => {
            input::read(if after_is_folder { &args.before } else { after })?;
            Err(Error::FileAndFolder)
        }
    }
}

fn files(args: &DiffArgs, [old, new]: &[Options; 2]) -> Result<Status> {
    let before = [input::read(&args.before)?];
    let after = match &args.after {
        Some(path) => [input::read(path)?],
        None => before.clone(),
    };
    let mut comparison = compare((&before, old), (&after, new));
    comparison.new_problems.retain(|problem| !args.analysis.project.ignores(problem.code));
    output::print(&match args.format {
        DataFormat::Text => output::comparison::render(&comparison, &after),
        DataFormat::Json => output::json(&comparison)?,
        DataFormat::Yaml => output::yaml(&comparison)?,
        DataFormat::Markdown => output::markdown::comparison(&comparison),
    })?;
    Ok(Status::of(has_error(&comparison), &[]))
}

fn has_error(comparison: &Comparison) -> bool {
    let of_problems = comparison.new_problems.iter().map(|problem| problem.severity);
    of_problems
        .chain(comparison.risks.iter().map(|risk| risk.severity))
        .any(|severity| severity == Severity::Error)
}
