//! A snapshot and its problems as Markdown, to paste into a bug report.

use kubeargs_core::{Snapshot, Source, Unchecked, analyze};

use crate::language::Language;

const MAX_PROBLEMS: usize = 30;

pub fn render(snapshot: &Snapshot) -> String {
    let report = analyze(&[Source::new("", &snapshot.text)], &snapshot.options);
    let mut markdown = fenced(Language::of(&report).name(), &snapshot.text);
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
            format!(
                "line {}: {}[{}]: {}\n",
                problem.location.line, problem.severity, problem.code, problem.message
            )
        })
        .collect();
    if report.diagnostics.len() > MAX_PROBLEMS {
        lines += &format!("and {} more\n", report.diagnostics.len() - MAX_PROBLEMS);
    }
    if lines.is_empty() {
        lines += "no problems found\n";
    }
    for Unchecked { location, what, .. } in report.unchecked.iter().take(MAX_PROBLEMS) {
        lines += &format!("line {}: not checked: {what}\n", location.line);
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
