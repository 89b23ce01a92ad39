//! `kubeargs diff`.

use std::io;

use kubeargs_core::{Severity, compare};

use crate::args::{DataFormat, DiffArgs};
use crate::{Status, input, output};

pub fn run(args: &DiffArgs) -> io::Result<Status> {
    let before = [input::read(&args.before)?];
    let after = args
        .after
        .as_deref()
        .map_or_else(|| Ok(before.clone()), |path| input::read(path).map(|source| [source]))?;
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
        .map(|one| one.severity)
        .chain(comparison.risks.iter().map(|one| one.severity));
    Ok(if severities.any(|severity| severity == Severity::Error) { Status::Faults } else { Status::Clean })
}
