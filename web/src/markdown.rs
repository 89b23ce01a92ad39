//! A snapshot and its problems as Markdown, to paste into a bug report.

use kubeargs_core::{Snapshot, Unchecked, analyze};

use crate::language::Language;
use crate::place;

const MAX_PROBLEMS: usize = 30;

pub fn render(snapshot: &Snapshot) -> String {
    let sources = snapshot.sources();
    let (report, names_files) = (analyze(&sources, &snapshot.options), sources.len() > 1);
    let mut markdown = String::new();
    for source in &sources {
        if names_files {
            markdown += &format!("`{}`:\n\n", source.name().replace(['`', '\n', '\r'], " "));
        }
        markdown += &fenced(Language::of(source.name(), Some(&report)).name(), source.text());
    }
    if let Some(side) = snapshot.comparison.as_ref().filter(|side| !side.text.trim().is_empty()) {
        markdown += &format!("Compared with:\n\n{}", fenced("yaml", &side.text));
    }
    let release = report
        .releases
        .first()
        .map(|release| format!(" on Kubernetes {}", release.version))
        .unwrap_or_default();
    let problems = report.diagnostics.iter().take(MAX_PROBLEMS);
    let mut lines: String = problems
        .map(|problem| {
            let place = place::describe(&problem.location, names_files);
            format!("{place}: {}[{}]: {}\n", problem.severity, problem.code, problem.message)
        })
        .collect();
    if report.diagnostics.len() > MAX_PROBLEMS {
        lines += &format!("and {} more\n", report.diagnostics.len() - MAX_PROBLEMS);
    }
    if lines.is_empty() {
        lines += "no problems found\n";
    }
    for Unchecked { location, what, .. } in report.unchecked.iter().take(MAX_PROBLEMS) {
        lines += &format!("{}: not checked: {what}\n", place::describe(location, names_files));
    }
    markdown + &format!("kubeargs{release}:\n\n{}", fenced("text", &lines))
}

/// The fence is longer than any run of backticks inside, so the text can't close it.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|next| next != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n\n", text.trim_end())
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_cannot_close_its_fence() {
        assert_eq!(super::fenced("yaml", "a\n````\n"), "`````yaml\na\n````\n`````\n\n");
    }
}
