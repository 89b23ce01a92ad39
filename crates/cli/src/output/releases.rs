//! One row for each Kubernetes release: fine, or what breaks there.

use kubeargs_core::{Code, Diagnostic, Evidence, Location, ReleaseResult, Severity};

use super::{BOLD, DIM, GREEN, RED, count, escape_controls, unchecked};

const VERDICT_WIDTH: usize = "not known".len();

pub fn render(results: &[ReleaseResult], names_files: bool) -> String {
    let mut text = rows(results, names_files);
    let current = results.iter().filter(|result| result.is_current);
    text.extend(current.map(|result| unchecked::list(&result.unchecked)));
    if results.len() > 1 {
        text += &format!("{DIM}* is the release that `check` uses.{}{DIM:#}\n", caveat(results));
    }
    text
}

pub fn rows(results: &[ReleaseResult], names_files: bool) -> String {
    let width = results.iter().map(|result| result.version.to_string().len()).max().unwrap_or(0);
    let mut text = String::new();
    // The first of the releases before this one that all break in the same way.
    let mut first_alike: Option<&ReleaseResult> = None;
    for result in results {
        first_alike = first_alike.filter(|first| breaks(first) == breaks(result));
        let details = match first_alike {
            Some(first) if !breaks(first).is_empty() => vec![format!("as in {}", first.version)],
            _ => details(result, names_files),
        };
        first_alike.get_or_insert(result);

        let verdict = result.verdict();
        let style = match (result.errors().count(), result.doubts().count()) {
            (0, 0) => GREEN,
            (0, _) => BOLD,
            _ => RED,
        };
        let (mark, version) = (if result.is_current { '*' } else { ' ' }, result.version.to_string());
        text += &format!("{mark} {BOLD}{version:width$}{BOLD:#}  {style}{verdict}{style:#}");
        for (index, detail) in details.iter().enumerate() {
            text += &match index {
                0 => " ".repeat(VERDICT_WIDTH.saturating_sub(verdict.len()) + 2),
                _ => format!("\n{}", " ".repeat(width + VERDICT_WIDTH + 6)),
            };
            text += detail;
        }
        text += "\n";
    }
    text + "\n"
}

fn details(result: &ReleaseResult, names_files: bool) -> Vec<String> {
    let describe = |diagnostic: &Diagnostic| {
        let Location { file, line, .. } = &diagnostic.location;
        let place = if names_files { format!("{file}:{line}") } else { format!("line {line}") };
        let clusters = Some(&diagnostic.clusters).filter(|names| !names.is_empty());
        let clusters =
            clusters.map(|names| format!(" (affects {})", super::some_of(names))).unwrap_or_default();
        escape_controls(&format!("{place}: {}{clusters}", diagnostic.message)).into_owned()
    };
    let faults: Vec<String> = result.errors().chain(result.doubts()).map(describe).collect();
    let warnings = result.diagnostics.iter().filter(|one| one.severity == Severity::Warning).count();
    if faults.is_empty() && warnings > 0 { vec![count(warnings, "warning")] } else { faults }
}

/// What breaks and where, without the release's own number.
fn breaks(result: &ReleaseResult) -> Vec<(String, &Location, &[String])> {
    let version = result.version.to_string();
    let minor = version.splitn(3, '.').take(2).collect::<Vec<_>>().join(".");
    let general =
        |message: &str| message.replace(&format!(" {version} "), " ").replace(&format!(" {minor} "), " ");
    result
        .errors()
        .chain(result.doubts())
        .map(|one| (general(&one.message), &one.location, &*one.clusters))
        .collect()
}

pub fn caveat(results: &[ReleaseResult]) -> String {
    let documented = results.iter().find(|result| result.evidence == Evidence::Documented);
    documented
        .map(|first| format!(" From {} on, the data is read from source.", first.version))
        .unwrap_or_default()
}

pub trait Faults {
    fn errors(&self) -> impl Iterator<Item = &Diagnostic>;
    /// What the data for this release is too thin to judge.
    fn doubts(&self) -> impl Iterator<Item = &Diagnostic>;

    fn verdict(&self) -> String {
        match (self.errors().count(), self.doubts().count()) {
            (0, 0) => "fine".to_owned(),
            (0, _) => "not known".to_owned(),
            (errors, _) => count(errors, "error"),
        }
    }
}

impl Faults for ReleaseResult {
    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|one| one.severity == Severity::Error)
    }

    fn doubts(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|one| one.code == Code::Unverified)
    }
}
