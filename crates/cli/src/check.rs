//! `kubeargs check` and `kubeargs render`.

use std::io;

use kubeargs_core::{Report, Severity};

use crate::args::{CheckArgs, Format};
use crate::kustomize::Patches;
use crate::walk::{self, Job};
use crate::{Status, input, output, parallel};

#[derive(Default)]
struct Outcome {
    report: Report,
    text: String,
    checked_files: usize,
    unrelated_files: usize,
    troubles: Vec<String>,
}

pub fn run(args: &CheckArgs, with_commands: bool) -> io::Result<Status> {
    let (jobs, troubles) = walk::jobs(&input::or_stdin(&args.paths)?, args.together);
    let patches = Patches::among(jobs.iter().flat_map(|job| &job.paths));
    let mut all = Outcome { troubles, ..Outcome::default() };
    all.report.is_unrelated = true;
    for outcome in parallel::map(&jobs, |job| check(job, &patches, args, with_commands)) {
        all.report.append(outcome.report);
        all.text += &outcome.text;
        all.checked_files += outcome.checked_files;
        all.unrelated_files += outcome.unrelated_files;
        all.troubles.extend(outcome.troubles);
    }
    // Unrelated files are no fault, but a run that checked nothing must not look like a pass.
    if all.checked_files == 0 && all.troubles.is_empty() && !args.skip_unrelated {
        let name = args.paths.first().map(|path| input::name_of(path)).unwrap_or_default();
        let sources = [kubeargs_core::Source::new(name, "")];
        all.report = args.analysis.analyze(&sources);
        all.text = output::problems(&all.report, &[]);
    }
    let summary = output::summary(&all.report) + &files_line(&all);
    output::print(&match args.format {
        Format::Text => all.text + &summary,
        Format::Json => output::json(&all.report)?,
        Format::Yaml => output::yaml(&all.report)?,
        Format::Sarif => output::json(&output::ci::sarif(&all.report))?,
        Format::Github => output::ci::github(&all.report) + &summary,
    })?;
    all.troubles.iter().for_each(|trouble| output::complain(trouble));
    let fails = all.report.count(Severity::Error) > 0
        || args.deny_warnings && all.report.count(Severity::Warning) > 0;
    Ok(if !all.troubles.is_empty() {
        Status::Trouble
    } else if fails {
        Status::Faults
    } else {
        Status::Clean
    })
}

fn check(job: &Job, patches: &Patches, args: &CheckArgs, with_commands: bool) -> Outcome {
    let (mut outcome, mut sources) = (Outcome::default(), Vec::new());
    for path in &job.paths {
        match input::read(path) {
            Ok(source) if patches.holds(path) => sources.push(source.into_partial()),
            Ok(source) => sources.push(source),
            Err(error) => outcome.troubles.push(error.to_string()),
        }
    }
    if sources.is_empty() {
        return outcome;
    }
    let mut report =
        if with_commands { args.analysis.analyze(&sources) } else { args.analysis.check(&sources) };
    if report.is_unrelated && (job.was_found || args.skip_unrelated) {
        return Outcome { unrelated_files: sources.len(), ..outcome };
    }
    report.diagnostics.retain(|diagnostic| !args.ignore.contains(&diagnostic.code));
    let text = if args.format == Format::Text { output::text(&report, &sources) } else { String::new() };
    Outcome { report, text, checked_files: sources.len(), ..outcome }
}

fn files_line(all: &Outcome) -> String {
    if all.checked_files + all.unrelated_files + all.troubles.len() < 2 && all.unrelated_files == 0 {
        return String::new();
    }
    format!(
        "Files: {} checked, {} unrelated and skipped, {} unreadable\n",
        all.checked_files,
        all.unrelated_files,
        all.troubles.len()
    )
}
