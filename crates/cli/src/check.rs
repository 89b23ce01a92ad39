//! `kubeargs check` and `kubeargs render`.

use std::io;

use kubeargs_core::{Report, Severity};

use crate::args::{CheckArgs, Format};
use crate::{Status, input, output};

pub fn run(args: &CheckArgs, with_commands: bool) -> io::Result<Status> {
    let (mut status, mut all, mut text) = (Status::Clean, Report::default(), String::new());
    let mut read = Vec::new();
    for path in input::or_stdin(&args.paths)? {
        match input::read(&path) {
            Ok(source) => read.push(source),
            Err(error) => {
                output::complain(&error.to_string());
                status = Status::Trouble;
            }
        }
    }
    for sources in read.chunks(if args.together { usize::MAX } else { 1 }) {
        let mut report = args.analysis.analyze(sources);
        if !with_commands {
            report.commands.clear();
            report.encryption.retain(|_| !args.analysis.resource.is_empty());
        }
        if args.format == Format::Text {
            text += &output::text(&report, sources);
        }
        all.append(report);
    }
    output::print(&match args.format {
        Format::Text => text + &output::summary(&all),
        Format::Json => output::json(&all)?,
        Format::Yaml => output::yaml(&all)?,
    })?;
    Ok(status.max(if all.count(Severity::Error) > 0 { Status::Faults } else { Status::Clean }))
}
