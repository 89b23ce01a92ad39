//! `kubeargs check` and `kubeargs render`.

use std::collections::{HashMap, HashSet};

use kubeargs_core::{Command, Diagnostic, InputSet, Location, Report, Severity, Source};

use crate::args::{CheckArgs, Format};
use crate::error::Result;
use crate::output::stream::Stream;
use crate::repository::{Findings, Input, Outcome, Repository, Request};
use crate::{Status, input, output, parallel};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Check,
    Render,
}

/// All that is kept until the end. Commands are printed as they come, because they take far more memory.
#[derive(Default)]
struct Total {
    report: Report,
    findings: Findings,
    checked_scans: HashSet<usize>,
    templates: usize,
    titles: HashSet<String>,
}

pub fn run(args: &CheckArgs, mode: Mode) -> Result<Status> {
    let (options, project) = (args.analysis.options(), &args.analysis.project);
    let repository = Repository::load(&Request {
        paths: &input::or_stdin(&args.paths)?,
        options: &options,
        is_excluded: &|file| project.excludes(file),
        together: args.together,
        skips_unrelated: args.skip_unrelated,
    });
    let inputs = repository.inputs();
    let check = |set: &InputSet| {
        if mode == Mode::Check && args.analysis.resource.is_empty() {
            return set.check(&options);
        }
        let mut report = args.analysis.analyze(&set.sources());
        set.add_ambiguities(&mut report.diagnostics);
        report.commands.retain(|_| mode == Mode::Render);
        report
    };

    let (mut total, mut stream) = (Total::default(), Stream::new(args.format));
    total.report.is_unrelated = true;
    for (input, outcome) in parallel::stream("Checked", &inputs, |input| input.outcome(check)) {
        let mut report = match outcome {
            Outcome::Checked(report) => {
                total.checked_scans.extend(input.set.scans());
                report
            }
            Outcome::Unrendered(report) => {
                total.templates += 1;
                report
            }
            Outcome::Unrelated => continue,
        };
        if inputs.len() > 1 {
            total.keep_titles_apart(input, &mut report.commands);
        }
        stream.write_results(&report)?;
        report.commands.clear();
        let is_shown = |one: &Diagnostic| {
            !project.ignores(one.code) && args.ignore.iter().all(|ignored| ignored.0 != one.code)
        };
        total.findings.add(&input.set, input.file, report.diagnostics.drain(..).filter(is_shown));
        total.report.append(report);
    }

    let counts = total.file_counts(&repository);
    let mut report = total.report;
    report.diagnostics = total.findings.into_diagnostics();
    // Unrelated files are fine, but a run that checked nothing must not look like a pass.
    if total.checked_scans.is_empty() && repository.errors.is_empty() && !args.skip_unrelated {
        let name = args.paths.first().map(|path| input::name_of(path)).unwrap_or_default();
        let mut nothing = args.analysis.analyze(&[Source::new(name, "")]);
        for error in nothing.diagnostics.iter_mut().filter(|_| total.templates > 0) {
            error.message = "nothing was checked: all control-plane config here is in templates".to_owned();
            error.help = Some("render them first, or pass `--skip-unrelated` to accept this".to_owned());
        }
        report.append(nothing);
    }
    put_in_order(&mut report, &repository);
    let summary = output::settings(project) + &output::summary(&report) + &counts;
    match args.format {
        Format::Text => output::print(&(output::by_file(&report, &repository) + &summary))?,
        Format::Json | Format::Yaml => stream.finish(&report)?,
        Format::Sarif => output::print(&output::json(&output::ci::sarif(&report))?)?,
        Format::Github => output::print(&(output::ci::github(&report) + &summary))?,
    }
    let denies_warnings = args.deny_warnings.unwrap_or(project.deny_warnings);
    let has_problems =
        report.count(Severity::Error) > 0 || denies_warnings && report.count(Severity::Warning) > 0;
    Ok(Status::of(has_problems, &repository.errors))
}

impl Total {
    /// Adds the cluster's name to each title that lacks it, and a number if that is not enough.
    fn keep_titles_apart(&mut self, input: &Input, commands: &mut [Command]) {
        let (name, mut renamed) = (input.set.name(), HashMap::new());
        for command in commands {
            let rename = |title: &String| {
                let own = if title.ends_with(&format!(" {name}")) {
                    title.clone()
                } else {
                    format!("{title} ({name})")
                };
                let mut titles =
                    [own.clone()].into_iter().chain((2..).map(|number| format!("{own} ({number})")));
                titles.find(|title| self.titles.insert(title.clone())).unwrap_or_default()
            };
            command.node_title = renamed.entry(command.node_title.clone()).or_insert_with_key(rename).clone();
        }
    }

    fn file_counts(&self, repository: &Repository) -> String {
        let checked: usize = self.checked_scans.iter().map(|scan| repository.sources_of(*scan).len()).sum();
        let (unrelated, unreadable) =
            (repository.files.saturating_sub(checked + self.templates), repository.errors.len());
        if checked + unreadable < 2 && unrelated + self.templates == 0 {
            return String::new();
        }
        let templates = match self.templates {
            0 => String::new(),
            count => format!("{} not checked, ", output::count(count, "template")),
        };
        format!(
            "Files: {checked} checked, {templates}{unrelated} skipped as unrelated, {unreadable} unreadable\n"
        )
    }
}

/// Sorts by file and line, and drops what was listed for each of the clusters that share a file.
fn put_in_order(report: &mut Report, repository: &Repository) {
    fn sort<T: PartialEq>(items: &mut Vec<T>, key: impl Fn(&T) -> (usize, usize, usize, String)) {
        items.sort_by_cached_key(key);
        items.dedup();
    }
    let ranks: HashMap<&str, usize> =
        repository.sources().map(|(source, _)| source.name()).zip(0..).collect();
    let key = |place: &Location, text: &str| {
        (ranks.get(&*place.file).copied().unwrap_or(usize::MAX), place.line, place.column, text.to_owned())
    };
    sort(&mut report.diagnostics, |one| key(&one.location, ""));
    sort(&mut report.documents, |one| key(&one.location, &one.kind));
    sort(&mut report.skipped, |one| key(&one.location, &one.kind));
    sort(&mut report.unchecked, |one| key(&one.location, &one.what));
}
