//! A link holds only what is known to be harmless, and its recipient sees what the sender saw.

mod support;

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use kubeargs_core::{Code, Options, Replaced, Report, SecondSide, Severity, Snapshot, Source, analyze};
use support::planting::{self, Planted};

fn snapshot(text: &str, options: &Options) -> Snapshot {
    let mut snapshot = Snapshot::default();
    (snapshot.text, snapshot.options) = (text.to_owned(), options.clone());
    snapshot
}

fn of_files(files: &[Source], options: &Options) -> Snapshot {
    let mut snapshot = snapshot(files[0].text(), options);
    (snapshot.name, snapshot.other_files) = (files[0].name().to_owned(), files[1..].to_vec());
    snapshot
}

/// Each document as a file of its own, between two files that are no config.
fn split(text: &str, options: &Options) -> Snapshot {
    let documents =
        text.split("\n---\n").zip(1..).map(|(text, number)| Source::new(format!("part-{number}"), text));
    let (notes, script) =
        (Source::new("README.md", "# Notes\r\n\r\nAsk José first"), Source::new("run.sh", "set -e\n"));
    of_files(&Vec::from_iter([notes].into_iter().chain(documents).chain([script])), options)
}

fn all_text(snapshot: &Snapshot) -> String {
    snapshot.sources().iter().flat_map(|source| [source.text(), "\n"]).collect()
}

fn report(snapshot: &Snapshot) -> Report {
    analyze(&snapshot.sources(), &snapshot.options)
}

fn errors(report: &Report) -> Vec<(Code, &str, usize)> {
    let errors = report.diagnostics.iter().filter(|one| one.severity == Severity::Error);
    errors.map(|one| (one.code, &*one.location.file, one.location.line)).collect()
}

/// All that `check` prints of the input.
fn messages(snapshot: &Snapshot, report: &Report) -> String {
    serde_json::to_string(&(&report.diagnostics, &report.variables, &report.unchecked)).unwrap()
        + Source::new("", &snapshot.text).masked().text()
}

/// The text, and whatever base64 or gzip in it decodes to.
fn with_decoded(text: &str) -> String {
    let words = text
        .split([':', '-', ','])
        .map(|run| run.trim_start_matches([' ', '|']).split_whitespace().collect::<String>());
    let words = words.chain(text.split(['"', ' ', '\n', '\r']).map(str::to_owned));
    let decoded = words.filter_map(|word| BASE64_STANDARD.decode(word).ok());
    let unpacked = decoded.map(|bytes| {
        miniz_oxide::inflate::decompress_to_vec(bytes.get(10..).unwrap_or_default()).unwrap_or(bytes)
    });
    unpacked.fold(text.to_owned(), |all, bytes| all + &String::from_utf8_lossy(&bytes))
}

/// How the recipient's view differs from the sender's, apart from stand-ins.
fn difference(sent: &Snapshot) -> Option<String> {
    let received = sent.without_secrets().0;
    let (before, after) = (report(sent), report(&received));
    if all_text(sent).lines().count() != all_text(&received).lines().count() {
        return Some("the number of lines changed".into());
    }
    if errors(&before) != errors(&after) {
        return Some(format!("{:?} became {:?}", errors(&before), errors(&after)));
    }
    let [before, after] = [before, after]
        .map(|report| report.commands.into_iter().flat_map(|one| one.args).collect::<Vec<_>>());
    if before.len() != after.len() {
        return Some(format!("{} flags became {}", before.len(), after.len()));
    }
    let mut pairs = before.iter().zip(&after);
    // kubeadm writes a node's name in lower case.
    let changed = pairs.find(|(before, after)| before != after && !after.to_uppercase().contains("STANDIN"));
    changed.map(|(before, after)| format!("{before} became {after}"))
}

#[test]
fn no_secret_of_the_cases_is_in_a_link_or_a_message() {
    let mut failures = Vec::new();
    let files = [
        include_str!("../../../tests/cases/secrets.txt"),
        include_str!("../../../tests/cases/secrets-in-templates.txt"),
    ];
    for block in files.iter().flat_map(|file| file.split("=== ").skip(1)) {
        let (name, rest) = block.split_once("\n!! ").unwrap();
        let (planted, text) = rest.split_once('\n').unwrap();
        let options = &Options::default();
        for sent in
            [snapshot(text, options), snapshot(&text.replace('\n', "\r\n"), options), split(text, options)]
        {
            let text = all_text(&sent);
            let (link, messages) =
                (with_decoded(&all_text(&sent.without_secrets().0)), messages(&sent, &report(&sent)));
            for secret in planted.split(" !! ") {
                assert!(with_decoded(&text).contains(secret), "{name}: {secret} is not planted");
                failures.extend(link.contains(secret).then(|| format!("{name}: {secret} is in the link")));
                failures
                    .extend(messages.contains(secret).then(|| format!("{name}: {secret} is in a message")));
            }
            failures.extend(difference(&sent).map(|difference| format!("{name}: {difference}")));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn the_recipient_of_any_input_sees_the_same_errors_and_flags() {
    let differs = |(source, options): (Source, Options)| {
        Some(format!("{}: {}", source.name(), difference(&snapshot(source.text(), &options))?))
    };
    let failures: Vec<String> = support::inputs().into_iter().filter_map(differs).collect();
    assert!(failures.is_empty(), "{} differ:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn the_recipient_of_any_set_of_files_sees_the_same_errors_and_flags() {
    let differs = |(source, options): (Source, Options)| {
        Some(format!("{}: {}", source.name(), difference(&split(source.text(), &options))?))
    };
    let mut failures: Vec<String> = support::inputs().into_iter().filter_map(differs).collect();
    // A known fault: with its stand-ins, this is no log any more, so the error is put on the first file.
    let moved = r#"[(NothingRecognised, "part-1", 1)] became [(NothingRecognised, "README.md", 3)]"#;
    assert_eq!(failures.extract_if(.., |one| *one == format!("etcd's JSON log: {moved}")).count(), 1);
    assert!(failures.is_empty(), "{} differ:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn no_secret_of_one_file_is_in_another() {
    for block in include_str!("../../../tests/cases/secrets-in-files.txt").split("=== ").skip(1) {
        let mut parts = block.split("\n>>> ");
        let (head, files) = (parts.next().unwrap(), parts.map(|part| part.split_once('\n').unwrap()));
        let mut files: Vec<Source> = files.map(|(name, text)| Source::new(name, text)).collect();
        for _ in 0..files.len() {
            files.rotate_left(1);
            let sent = of_files(&files, &Options::default());
            let (received, replaced) = sent.without_secrets();
            let link = all_text(&received);
            for line in head.lines().skip(1) {
                let (mark, text) = line.split_once(' ').unwrap();
                assert!(all_text(&sent).contains(text), "{text} is not planted");
                assert_eq!(link.contains(text), mark == "++", "{line}\n{link}");
            }
            assert_eq!(difference(&sent), None, "{link}");
            assert_eq!(sent.without_secrets_except(&Vec::from_iter(0..replaced.len())).0, sent);
        }
    }
}

#[test]
fn each_item_names_its_file_and_its_place_there() {
    let files = [Source::new("a.yaml", "kind: ClusterConfiguration # one"), Source::new("b.yaml", "# two\n")];
    let sent = of_files(&files, &Options::default());
    let (received, replaced) = sent.without_secrets_except(&[1]);
    let texts = received.sources();
    let item = |one: &Replaced| (one.place.clone(), texts[one.file].text()[one.ranges[0].clone()].to_owned());
    let expected = [("line 1 of a.yaml", "(comment left out)"), ("line 1 of b.yaml", "two")];
    assert_eq!(
        Vec::from_iter(replaced.iter().map(item)),
        expected.map(|(place, text)| (place.into(), text.into()))
    );
}

/// The markers read like names, so no search can find them: only their place decides.
fn assert_only_kept_markers_travel(plant: fn(&str) -> Option<Planted>, fewest: usize) {
    let kept: BTreeSet<&str> = planting::kept_fields().collect();
    let (mut failures, mut count) = (BTreeMap::new(), 0);
    let inputs = support::inputs();
    let forms = [snapshot, split].into_iter().flat_map(|form| inputs.iter().map(move |input| (form, input)));
    for (form, (source, options)) in forms {
        let Some(Planted { text, places }) = plant(source.text()) else { continue };
        let sent = form(&text, options);
        let report = report(&sent);
        let shown = all_text(&sent.without_secrets().0) + &messages(&sent, &report);
        // An anchor or a variable can bring any value into a flag.
        let flags = report.commands.into_iter().flat_map(|one| one.args);
        let flags: String = flags.filter(|flag| !planting::takes_credential(flag)).collect();
        let in_flags: BTreeSet<usize> = planting::markers_in(&flags).collect();
        count += places.len();
        for number in planting::markers_in(&shown).filter(|number| !in_flags.contains(number)) {
            if !planting::is_listed(&places[number], &kept) {
                failures.entry(places[number].clone()).or_insert_with(|| source.name().to_owned());
            }
        }
    }
    assert!(count > fewest, "{count}");
    let failures: Vec<String> = failures.iter().map(|(place, name)| format!("{place} in {name}")).collect();
    assert!(failures.is_empty(), "{} travel:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn a_yaml_value_travels_only_from_a_field_that_is_listed_as_kept() {
    assert_only_kept_markers_travel(planting::in_yaml_values, 10_000);
}

#[test]
fn a_terraform_string_travels_only_from_a_field_that_is_listed_as_kept() {
    assert_only_kept_markers_travel(planting::in_hcl_strings, 100);
}

#[test]
fn no_comment_travels() {
    assert_only_kept_markers_travel(planting::in_comments, 10_000);
}

const CONFIG: &str = "\
kind: ClusterConfiguration # pl4nted-note
apiServer:
  extraArgs: {audit-log-path: '${B}'}
  extraEnvs: [{name: A, value: '${A}'}, {name: C, value: pl4nted-same}]
";

fn with_variables_and_a_comparison() -> Snapshot {
    let mut sent = snapshot(CONFIG, &Options::default());
    sent.options.variables = [("A", "pl4nted"), ("B", "/var/audit"), ("UNUSED", "pl4nted")]
        .map(|(name, value)| (name.into(), value.into()))
        .into();
    sent.comparison.get_or_insert_with(SecondSide::default).text =
        "secret: pl4nted-other\ntoken: pl4nted-same\n".into();
    sent
}

#[test]
fn variables_and_the_compared_config_follow_the_same_rule() {
    let (clean, replaced) = with_variables_and_a_comparison().without_secrets();
    assert!(!serde_json::to_string(&(&clean, &replaced)).unwrap().contains("pl4nted"));
    assert!(
        clean.text.ends_with("{name: A, value: '${A}'}, {name: C, value: STANDIN-2}]\n"),
        "{}",
        clean.text
    );
    assert_eq!(clean.comparison.unwrap().text, "secret: STANDIN-3\ntoken: STANDIN-2\n");
    assert_eq!(clean.options.variables["B"], "/var/audit");
}

#[test]
fn a_secret_of_one_side_of_a_comparison_is_not_in_the_other() {
    let secret = "kind: JoinConfiguration\ndiscovery: {tlsBootstrapToken: Zq7madeUp9Lm2}\n";
    let flag = "kube-apiserver --v=2 --api-audiences=Zq7madeUp9Lm2\n";
    for (old, new) in [(secret, flag), (flag, secret)] {
        let mut sent = snapshot(old, &Options::default());
        sent.comparison.get_or_insert_with(SecondSide::default).text = new.into();
        let link = serde_json::to_string(&sent.without_secrets().0).unwrap();
        assert!(link.contains("--v=2") && !link.contains("Zq7madeUp9Lm2"), "{link}");
    }
}

#[test]
fn an_item_that_is_put_back_is_the_only_change() {
    let sent = with_variables_and_a_comparison();
    let (clean, replaced) = sent.without_secrets();
    let comment = replaced.iter().position(|one| one.is_comment).unwrap();
    let (with_comment, listed) = sent.without_secrets_except(&[comment]);
    assert_eq!(with_comment.text, clean.text.replace("(comment left out)", "pl4nted-note"));
    assert_eq!(&with_comment.text[listed[comment].ranges[0].clone()], "pl4nted-note");

    let mut everything = sent.without_secrets_except(&Vec::from_iter(0..replaced.len())).0;
    everything.options.variables.insert("UNUSED".into(), "pl4nted".into());
    assert_eq!(everything, sent);
}

#[test]
fn short_values_that_differ_get_stand_ins_that_differ() {
    let values =
        (0..30).map(|index| format!("  - {{name: A, value: {}{index}}}\n", "x".repeat(5 + index % 3)));
    let text = format!("kind: ClusterConfiguration\napiServer:\n  extraEnvs:\n{}", String::from_iter(values));
    let shared = snapshot(&text, &Options::default()).without_secrets().0.text;
    assert_eq!(BTreeSet::from_iter(shared.lines().filter(|line| line.contains("STANDIN"))).len(), 30);
}
