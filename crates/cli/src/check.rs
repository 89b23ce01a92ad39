//! `kubeargs check` and `kubeargs render`.

use kubeargs_core::{Report, Severity, Source};
use rayon::prelude::*;

use crate::args::{CheckArgs, Format};
use crate::error::{Error, Result};
use crate::kustomize::Patches;
use crate::progress::Progress;
use crate::walk::{self, Job};
use crate::{Status, input, output};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Check,
    Render,
}

#[derive(Default)]
struct Outcome {
    report: Report,
    text: String,
    checked_files: usize,
    unrelated_files: usize,
    read_errors: Vec<Error>,
}

pub fn run(args: &CheckArgs, mode: Mode) -> Result<Status> {
    let (jobs, read_errors) = walk::jobs(&input::or_stdin(&args.paths)?, args.together);
    let mut total = Outcome { read_errors, ..Outcome::default() };
    total.report.is_unrelated = true;
    for outcome in check_all(&jobs, args, mode) {
        total.report.append(outcome.report);
        total.text += &outcome.text;
        total.checked_files += outcome.checked_files;
        total.unrelated_files += outcome.unrelated_files;
        total.read_errors.extend(outcome.read_errors);
    }
    // Unrelated files are fine, but a run that checked nothing must not look like a pass.
    if total.checked_files == 0 && total.read_errors.is_empty() && !args.skip_unrelated {
        let name = args.paths.first().map(|path| input::name_of(path)).unwrap_or_default();
        total.report = args.analysis.analyze(&[Source::new(name, "")]);
        total.text = output::problems(&total.report, &[]);
    }
    let summary = output::summary(&total.report) + &file_counts(&total);
    output::print(&match args.format {
        Format::Text => total.text + &summary,
        Format::Json => output::json(&total.report)?,
        Format::Yaml => output::yaml(&total.report)?,
        Format::Sarif => output::json(&output::ci::sarif(&total.report))?,
        Format::Github => output::ci::github(&total.report) + &summary,
    })?;
    total.read_errors.iter().for_each(output::print_error);
    let has_problems = total.report.count(Severity::Error) > 0
        || args.deny_warnings && total.report.count(Severity::Warning) > 0;
    Ok(if !total.read_errors.is_empty() {
        Status::Failed
    } else if has_problems {
        Status::ProblemsFound
    } else {
        Status::Clean
    })
}

/// Returns the outcomes in the order of the jobs.
fn check_all(jobs: &[Job], args: &CheckArgs, mode: Mode) -> Vec<Outcome> {
    let patches = Patches::find(jobs.iter().flat_map(|job| &job.paths));
    let check = |job| check(job, &patches, args, mode);
    // One file isn't worth the time that it takes to start a thread pool.
    if let [job] = jobs {
        return vec![check(job)];
    }
    let progress = Progress::new(jobs.len());
    // Files differ a lot in size, so threads take them one at a time.
    jobs.par_iter().with_max_len(1).map(check).inspect(|_| progress.advance()).collect()
}

fn check(job: &Job, patches: &Patches, args: &CheckArgs, mode: Mode) -> Outcome {
    let (mut outcome, mut sources) = (Outcome::default(), Vec::new());
    for path in &job.paths {
        match input::read(path) {
            Ok(source) if patches.contains(path) => sources.push(source.into_partial()),
            Ok(source) => sources.push(source),
            Err(error) => outcome.read_errors.push(error),
        }
    }
    if sources.is_empty() {
        return outcome;
    }
    let mut report = match mode {
        Mode::Check => args.analysis.check(&sources),
        Mode::Render => args.analysis.analyze(&sources),
    };
    if report.is_unrelated && (job.is_from_folder || args.skip_unrelated) {
        return Outcome { unrelated_files: sources.len(), ..outcome };
    }
    report.diagnostics.retain(|diagnostic| !args.ignore.contains(&diagnostic.code));
    let text = match args.format {
        Format::Text if job.is_from_folder => {
            output::text(&report, &sources) + &output::unchecked::counts(&report.unchecked)
        }
        Format::Text => output::text(&report, &sources) + &output::unchecked::list(&report.unchecked),
        _ => String::new(),
    };
    Outcome { report, text, checked_files: sources.len(), ..outcome }
}

fn file_counts(total: &Outcome) -> String {
    let (checked, unrelated, unreadable) =
        (total.checked_files, total.unrelated_files, total.read_errors.len());
    if checked + unreadable < 2 && unrelated == 0 {
        return String::new();
    }
    format!("Files: {checked} checked, {unrelated} skipped as unrelated, {unreadable} unreadable\n")
}
