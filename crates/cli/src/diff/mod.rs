//! `kubeargs diff`.

use kubeargs_core::{Severity, compare};

use crate::args::{DataFormat, DiffArgs};
use crate::error::Result;
use crate::{Status, input, output};

pub fn run(args: &DiffArgs) -> Result<Status> {
    let before = [input::read(&args.before)?];
    let after = match &args.after {
        Some(path) => [input::read(path)?],
        None => before.clone(),
    };
    let [old, new] = [args.from, args.to].map(|version| {
        let mut options = args.analysis.options();
        options.kubernetes_version = version.or(options.kubernetes_version);
        options
    });
    let comparison = compare((&before, &old), (&after, &new));
    output::print(&match args.format {
        DataFormat::Text => output::comparison::render(&comparison, &after),
        DataFormat::Json => output::json(&comparison)?,
        DataFormat::Yaml => output::yaml(&comparison)?,
    })?;
    let mut severities = comparison
        .new_problems
        .iter()
        .map(|problem| problem.severity)
        .chain(comparison.risks.iter().map(|risk| risk.severity));
    Ok(if severities.any(|severity| severity == Severity::Error) {
        Status::ProblemsFound
    } else {
        Status::Clean
    })
}
