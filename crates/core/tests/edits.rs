//! Properties of every fix and every conversion, checked on all test inputs.

mod support;

use kubeargs_core::{
    Code, ConvertTo, Options, Report, Severity, Source, analyze, compare, convert, fix_all, fixes,
};

fn report(text: &str, file: Option<Source>, options: &Options) -> Report {
    analyze(&[Source::new("", text)].into_iter().chain(file).collect::<Vec<_>>(), options)
}

fn count(report: &Report, code: Code) -> usize {
    report.diagnostics.iter().filter(|one| one.code == code).count()
}

/// Each input, and a copy of it with CRLF line endings.
fn inputs() -> impl Iterator<Item = (Source, Options)> {
    support::inputs().into_iter().flat_map(|(source, options)| {
        let crlf = Source::new(source.name(), source.text().replace("\r\n", "\n").replace('\n', "\r\n"));
        [(source, options.clone()), (crlf, options)]
    })
}

fn keeps_line_ends(before: &str, after: &str) -> bool {
    if before.contains("\r\n") { !after.replace("\r\n", "").contains('\n') } else { !after.contains('\r') }
}

#[test]
fn each_fix_removes_its_diagnostic_and_breaks_nothing_else() {
    let mut tried = 0;
    for (source, options) in inputs() {
        let (name, text) = (source.name(), source.text());
        let before = report(text, None, &options);
        for fix in fixes(&source, &options) {
            let fixed = fix.apply(text).unwrap();
            let after = report(&fixed, fix.file.clone(), &options);
            assert!(
                count(&after, fix.code) < count(&before, fix.code) + fix.notes.len(),
                "{name}: {}",
                fix.title
            );
            let announced = fix.notes.iter().filter(|note| note.contains("uncovers another error")).count();
            assert!(
                after.count(Severity::Error) <= before.count(Severity::Error) + announced,
                "{name}: {}",
                fix.title
            );
            // Checking the config without its new file must not silence what is still true with it.
            let alone = report(&fixed, None, &options);
            for warning in after.diagnostics.iter().filter(|one| one.location.file.is_empty()) {
                assert!(count(&alone, warning.code) > 0, "{name}: {} hides {}", fix.title, warning.code);
            }
            let args =
                |report: &Report| report.commands.iter().map(|one| one.args.clone()).collect::<Vec<_>>();
            assert!(!fix.is_safe || args(&before) == args(&after), "{name}: {} is not safe", fix.title);
            assert!(keeps_line_ends(text, &fixed), "{name}: {}", fix.title);

            // The text between the edits must be unchanged.
            let (mut from, mut to) = (0, 0);
            for edit in &fix.edits {
                assert!(fixed[to..].starts_with(&text[from..edit.start]), "{name}: {}", fix.title);
                (to, from) = (to + edit.start - from + edit.text.len(), edit.end);
            }
            assert_eq!(fixed[to..], text[from..]);
            tried += 1;
        }
        support::fix_one_by_one(&source, &options);
        let all = fix_all(&source, &options, true);
        assert!(all.is_finished && all.withheld.is_empty(), "{name}");
        if !all.applied.is_empty() && all.files.is_empty() {
            let again = fix_all(&Source::new(name, &all.text), &options, true);
            assert_eq!(again.applied, [], "{name}: fixing does not settle");
        }
    }
    assert!(tried > 60, "only {tried} fixes were tried");
}

#[test]
fn converting_in_place_keeps_the_flags() {
    let mut tried = 0;
    for (source, mut options) in inputs() {
        options.kubernetes_version = "1.34.3".parse().ok();
        let (name, before) = (source.name(), report(source.text(), None, &options));
        let is_class = before.documents.iter().any(|document| document.kind == "ClusterClass");
        for (to, old) in [
            (ConvertTo::V1beta4, "apiVersion: kubeadm.k8s.io/v1beta3"),
            (ConvertTo::V1beta2, "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1"),
        ] {
            let converted = convert(&source, &options, to);
            if before.count(Severity::Error) > 0 {
                continue;
            }
            let Ok(converted) = converted.inspect_err(|error| {
                let is_excused = is_class || error.to_string().ends_with("it belongs to another provider");
                assert!(is_excused || !source.text().lines().any(|line| line == old), "{name}: {error}")
            }) else {
                continue;
            };
            let after = report(&converted.text, None, &options);
            let errors: Vec<_> =
                after.diagnostics.iter().filter(|one| one.severity == Severity::Error).collect();
            assert!(errors.is_empty(), "{name}: {errors:#?}\n{}", converted.text);
            let changed = compare(
                (std::slice::from_ref(&source), &options),
                (&[Source::new("", &converted.text)], &options),
            )
            .commands;
            assert!(changed.is_empty(), "{name}: {changed:#?}");
            assert!(keeps_line_ends(source.text(), &converted.text), "{name}");
            tried += 1;
        }
    }
    assert!(tried > 8, "only {tried} conversions were tried");
}

#[test]
fn a_snippet_can_be_read_and_gives_the_flags_that_were_written() {
    for (source, mut options) in support::inputs() {
        options.kubernetes_version = "1.32.3".parse().ok();
        let before = report(source.text(), None, &options);
        for to in [ConvertTo::Kubeadm, ConvertTo::ClusterApi, ConvertTo::Rke, ConvertTo::Terraform] {
            let Ok(snippet) = convert(&source, &options, to) else { continue };
            let after = analyze(&[&[Source::new("", &snippet.text)][..], &snippet.files].concat(), &options);
            let mut codes = after.diagnostics.iter().map(|one| one.code);
            assert!(
                !codes.any(|code| matches!(
                    code,
                    Code::Syntax | Code::WrongType | Code::UnknownField | Code::DuplicateKey
                )),
                "{}: {}",
                source.name(),
                snippet.text
            );
            let own = |report: &Report| {
                let flags = report
                    .commands
                    .iter()
                    .take(1)
                    .filter(|one| one.component.as_str() == "kube-apiserver")
                    .flat_map(|one| one.args.clone());
                flags
                    .filter(|arg| arg.starts_with("--service-account-issuer=") && !arg.contains('$'))
                    .collect::<Vec<_>>()
            };
            let has_variable =
                snippet.notes.iter().any(|note| note.contains("variable") || note.contains("${"));
            if snippet.text.contains("service-account-issuer") && own(&before).len() > 1 && !has_variable {
                assert_eq!(own(&before), own(&after), "{}: {}", source.name(), snippet.text);
            }
        }
    }
}
