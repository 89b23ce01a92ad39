//! Checks the core against every suite in `tests/conformance/`.

mod support;

use kubeargs_core::{Code, Diagnostic, Report, Severity, Source, analyze};
use serde_json::{Value, json};
use support::conformance::{self, ExpectedCommand, ExpectedDiagnostic, Run};

/// An expected diagnostic must be an error if its code is listed here, and must not be one otherwise.
const ERROR_CODES: &[Code] = &[
    Code::Syntax,
    Code::DuplicateKey,
    Code::UnknownField,
    Code::WrongType,
    Code::InvalidValue,
    Code::UnsupportedVersion,
    Code::UnknownFlag,
    Code::InvalidFlagValue,
    Code::LimitExceeded,
];

#[test]
fn every_case_passes() {
    let mut failures = Vec::new();
    for case in conformance::suites().into_iter().flat_map(|suite| suite.cases) {
        failures.extend(case.runs.iter().flat_map(|run| run_failures(&case.source, run)));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn each_kind_of_wrong_expectation_fails() {
    let source = Source::new("", "kube-scheduler --v=1 --nope --v=2\n");
    let passes =
        |run: &Value| run_failures(&source, &serde_json::from_value(run.clone()).unwrap()).is_empty();
    let diagnostic = |expected: Value| json!({"errors": true, "diagnostics": [expected]});
    let command = |mut expected: Value| {
        expected["component"] = json!("kube-scheduler");
        expected["node"] = json!("control-plane");
        json!({"errors": true, "commands": [expected]})
    };
    for right in [
        diagnostic(json!({"code": "unknown-flag", "line": [1, 2]})),
        command(json!({"args": ["--v=1", "--nope", "--v=2"], "includes": ["--v=1", "--v=2"]})),
        command(json!({"args": ["--nope", "--v=1", "--v=2"], "ordered": false})),
    ] {
        assert!(passes(&right), "{right}");
    }
    for wrong in [
        json!({"errors": false}),
        json!({"errors": true, "absent": ["unknown-flag"]}),
        json!({"errors": true, "commands": [{"component": "kube-scheduler", "node": "worker"}]}),
        diagnostic(json!({"code": "syntax"})),
        diagnostic(json!({"code": "unknown-flag", "line": 2})),
        diagnostic(json!({"code": "unknown-flag", "column": 1})),
        command(json!({"args": ["--nope", "--v=1", "--v=2"]})),
        command(json!({"args": ["--nope", "--v=2", "--v=1"], "ordered": false})),
        command(json!({"includes": ["--v=2", "--v=1"]})),
        command(json!({"excludes": ["--nope"]})),
    ] {
        assert!(!passes(&wrong), "{wrong}");
    }
}

fn run_failures(source: &Source, run: &Run) -> Vec<String> {
    let mut failures = Vec::new();
    for call in run.calls() {
        let found = report_failures(run, &analyze(std::slice::from_ref(source), &call.options));
        failures.extend(found.iter().map(|failure| format!("{} [{}]: {failure}", source.name(), call.label)));
    }
    failures
}

fn report_failures(run: &Run, report: &Report) -> Vec<String> {
    let mut failures = Vec::new();
    let reported: Vec<String> = report
        .diagnostics
        .iter()
        .map(|one| format!("{}[{}] at {}:{}", one.severity, one.code, one.location.line, one.location.column))
        .collect();
    if (report.count(Severity::Error) > 0) != run.errors {
        failures.push(format!(
            "expected {}, got {reported:?}",
            if run.errors { "an error" } else { "no errors" }
        ));
    }
    for expected in &run.diagnostics {
        if !report.diagnostics.iter().any(|diagnostic| matches(expected, diagnostic)) {
            failures.push(format!("expected {expected:?}, got {reported:?}"));
        }
    }
    for diagnostic in report.diagnostics.iter().filter(|diagnostic| run.absent.contains(&diagnostic.code)) {
        failures.push(format!("unexpected {}: {}", diagnostic.code, diagnostic.message));
    }
    for expected in &run.commands {
        let closest = report
            .commands
            .iter()
            .filter(|command| command.component == expected.component && command.node == expected.node)
            .map(|command| command_failures(expected, &command.args))
            .min_by_key(Vec::len)
            .unwrap_or_else(|| vec!["not rendered".into()]);
        let place = format!("{} on {}", expected.component, expected.node);
        failures.extend(closest.iter().map(|failure| format!("{place}: {failure}")));
    }
    failures
}

fn matches(expected: &ExpectedDiagnostic, diagnostic: &Diagnostic) -> bool {
    diagnostic.code == expected.code
        && (diagnostic.severity == Severity::Error) == ERROR_CODES.contains(&expected.code)
        && expected.line.is_none_or(|lines| lines.contains(diagnostic.location.line))
        && expected.column.is_none_or(|column| column == diagnostic.location.column)
}

fn command_failures(expected: &ExpectedCommand, args: &[String]) -> Vec<String> {
    let mut failures = Vec::new();
    if let Some(wanted) = &expected.args {
        let is_ordered = expected.ordered.unwrap_or(true);
        let is_equal = if is_ordered { args == wanted } else { by_flag_name(args) == by_flag_name(wanted) };
        if !is_equal {
            let missing: Vec<_> = wanted.iter().filter(|arg| !args.contains(arg)).collect();
            let extra: Vec<_> = args.iter().filter(|arg| !wanted.contains(arg)).collect();
            failures.push(if missing.is_empty() && extra.is_empty() {
                format!("wrong order or count: {args:?}")
            } else {
                format!("missing {missing:?}, extra {extra:?}")
            });
        }
    }
    let mut rest = args.iter();
    if !expected.includes.iter().all(|wanted| rest.any(|arg| arg == wanted)) {
        failures.push(format!("expected {:?} in this order, got {args:?}", expected.includes));
    }
    let forbidden = expected.excludes.iter().filter(|arg| args.contains(arg));
    failures.extend(forbidden.map(|arg| format!("unexpected {arg}")));
    failures
}

/// The sort is stable, so repeats of one flag keep their order.
fn by_flag_name(args: &[String]) -> Vec<&String> {
    let mut sorted: Vec<&String> = args.iter().collect();
    #[expect(clippy::disallowed_methods, reason = "not part of the page")]
    sorted.sort_by_key(|arg| arg.split('=').next());
    sorted
}
