//! Checks the core against every case in `tests/cases/`.

mod support;

use kubeargs_core::{ConvertTo, Diagnostic, Report, Source, convert};
use support::Case;

#[test]
fn every_case_passes() {
    let failures: Vec<String> = support::cases()
        .iter()
        .flat_map(|case| failures(case).into_iter().map(move |failure| format!("{}: {failure}", case.name)))
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn failures(case: &Case) -> Vec<String> {
    let report = case.analyze(&case.text);
    let mut failures = Vec::new();
    let mut found: Vec<&Diagnostic> = report.diagnostics.iter().collect();
    for (line, code, words) in &case.diagnostics {
        let fits = |one: &&Diagnostic| {
            one.location.line == *line && one.code.as_str() == code && full_text(one).contains(words)
        };
        match found.iter().position(fits) {
            Some(index) => _ = found.remove(index),
            None => failures.push(format!("no {code} on line {line} that says {words:?}")),
        }
    }
    failures.extend(
        found
            .iter()
            .map(|one| format!("unexpected {} on line {}: {}", one.code, one.location.line, full_text(one))),
    );
    failures.extend(case.claims.iter().filter_map(|claim| check_claim(claim, &report).err()));
    for (word, wanted) in &case.outcomes {
        let got = outcome(case, word);
        failures.extend((got != *wanted).then(|| format!(">>> {word} gives\n{got}")));
    }
    failures
}

fn outcome(case: &Case, word: &str) -> String {
    let source = Source::new("case", &case.text);
    let (text, files, notes) = match ConvertTo::ALL.iter().find(|to| to.as_str() == word) {
        Some(to) => {
            let refusal = |error| (format!("{error}\n"), Vec::new(), Vec::new());
            convert(&source, &case.options, *to)
                .map_or_else(refusal, |done| (done.text, done.files, done.notes))
        }
        None => {
            let (text, files) = support::fix_one_by_one(&source, &case.options);
            (text, files, Vec::new())
        }
    };
    let files = files.iter().map(|file| format!("> {}\n{}", file.name(), file.text()));
    [text].into_iter().chain(files).chain(notes.iter().map(|note| format!("> {note}\n"))).collect()
}

fn full_text(diagnostic: &Diagnostic) -> String {
    let related =
        diagnostic.related.iter().map(|related| format!("line {}: {}", related.location.line, related.label));
    let texts = [&diagnostic.message]
        .into_iter()
        .chain(&diagnostic.label)
        .chain(&diagnostic.notes)
        .chain(&diagnostic.help);
    [diagnostic.severity.to_string()]
        .into_iter()
        .chain(texts.cloned())
        .chain(related)
        .collect::<Vec<_>>()
        .join(" | ")
}

fn check_claim(claim: &str, report: &Report) -> Result<(), String> {
    let words: Vec<&str> = claim.split(' ').collect();
    let is_true = match words.as_slice() {
        ["skips", count] => report.skipped.len().to_string() == *count,
        ["release", version] => report.releases.iter().all(|one| one.version.to_string() == *version),
        ["unchecked", gaps @ ..] => {
            let found = report.unchecked.iter().map(|one| format!("{}:{}", one.location.line, one.kind));
            let found: Vec<String> = found.collect();
            return (found == gaps).then_some(()).ok_or(format!("what is unchecked is {found:?}"));
        }
        ["json", text @ ..] => serde_json::to_string(report).unwrap().contains(&text.join(" ")),
        [node, component, verb, flags @ ..] => {
            let mut commands = report
                .commands
                .iter()
                .filter(|one| one.node.as_str() == *node && one.component.as_str() == *component);
            commands.any(|command| match *verb {
                "is" => command.args == flags,
                "has" => {
                    let (mut rest, joined) = (command.args.iter(), format!(" {}", flags.join(" ")));
                    joined
                        .split(" --")
                        .skip(1)
                        .all(|flag| rest.any(|arg| arg.strip_prefix("--") == Some(flag)))
                }
                "lacks" => flags.iter().all(|flag| !command.args.iter().any(|arg| arg.starts_with(flag))),
                "drops" => command.dropped.iter().map(|dropped| &dropped.arg).eq(flags),
                _ => panic!("unknown claim: {claim}"),
            })
        }
        _ => panic!("unknown claim: {claim}"),
    };
    is_true.then_some(()).ok_or(format!("this is not true: {claim}"))
}
