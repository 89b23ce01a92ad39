//! A snapshot and its problems as Markdown, for an issue.

use kubeargs_core::{Snapshot, Source, analyze};

const MOST_PROBLEMS: usize = 30;

pub fn of(snapshot: &Snapshot) -> String {
    let report = analyze(&[Source::new("", &snapshot.text)], &snapshot.options);
    let is_hcl = report.documents.iter().any(|document| document.kind == "rancher2_cluster");
    let mut markdown = fenced(if is_hcl { "hcl" } else { "yaml" }, &snapshot.text);
    if let Some(side) = snapshot.comparison.as_ref().filter(|side| !side.text.trim().is_empty()) {
        markdown += &format!("Compared with:\n\n{}", fenced("yaml", &side.text));
    }
    let release = report
        .releases
        .first()
        .map(|release| format!(" on Kubernetes {}", release.version))
        .unwrap_or_default();
    let problems = report.diagnostics.iter().take(MOST_PROBLEMS);
    let mut lines: String = problems
        .map(|one| format!("line {}: {}[{}]: {}\n", one.location.line, one.severity, one.code, one.message))
        .collect();
    if report.diagnostics.len() > MOST_PROBLEMS {
        lines += &format!("and {} more\n", report.diagnostics.len() - MOST_PROBLEMS);
    }
    markdown
        + &format!(
            "kubeargs{release}:\n\n{}",
            fenced("text", if lines.is_empty() { "no problems" } else { &lines })
        )
}

/// The fence is longer than any run of backticks inside, so the text stays text.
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
