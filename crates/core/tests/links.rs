mod support;

use base64::prelude::{BASE64_STANDARD, Engine};
use kubeargs_core::{Code, LinkError, Options, Report, SecondSide, Snapshot, Source, analyze};

fn snapshot(text: &str) -> Snapshot {
    let mut snapshot = Snapshot::default();
    snapshot.text = text.to_owned();
    snapshot
}

fn report(text: &str, options: &Options) -> Report {
    analyze(&[Source::new("", text)], options)
}

fn codes_and_lines(report: &Report) -> Vec<(Code, usize)> {
    report
        .diagnostics
        .iter()
        .filter(|one| one.code != Code::StandIn)
        .map(|one| (one.code, one.location.line))
        .collect()
}

/// The text, and whatever base64 or gzip in it decodes to.
fn with_decoded(text: &str) -> String {
    let words = text
        .split([':', '-', ','])
        .map(|run| run.trim_start_matches([' ', '|']).split_whitespace().collect::<String>());
    let decoded = words.filter_map(|word| BASE64_STANDARD.decode(word).ok());
    let unpacked = decoded.map(|bytes| {
        miniz_oxide::inflate::decompress_to_vec(bytes.get(10..).unwrap_or_default()).unwrap_or(bytes)
    });
    unpacked.fold(text.to_owned(), |all, bytes| all + &String::from_utf8_lossy(&bytes))
}

#[test]
fn redaction_removes_every_secret_and_keeps_the_diagnostics() {
    let mut failures = Vec::new();
    for block in include_str!("../../../tests/cases/secrets.txt").split("=== ").skip(1) {
        let (name, rest) = block.split_once("\n!! ").unwrap();
        let (planted, text) = rest.split_once('\n').unwrap();
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            let clean = snapshot(&text).without_secrets().0.text;
            let (before, after) = (report(&text, &Options::default()), report(&clean, &Options::default()));
            let output = serde_json::to_string(&(&before.diagnostics, &before.variables)).unwrap()
                + Source::new("", &text).masked().text();
            for secret in planted.split(" !! ") {
                assert!(with_decoded(&text).contains(secret), "{name}: {secret} is not planted");
                failures.extend(
                    with_decoded(&clean).contains(secret).then(|| format!("{name}: {secret} is in the link")),
                );
                failures.extend(output.contains(secret).then(|| format!("{name}: {secret} is in a message")));
            }
            failures.extend((codes_and_lines(&before) != codes_and_lines(&after)).then(|| {
                format!("{name}: {:?} became {:?}", codes_and_lines(&before), codes_and_lines(&after))
            }));
            assert!(after.diagnostics.iter().any(|one| one.code == Code::StandIn), "{name}");
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn the_recipient_of_any_input_sees_the_same_problems_and_flags() {
    for (source, options) in support::inputs() {
        let clean = snapshot(source.text()).without_secrets().0.text;
        let (before, after) = (report(source.text(), &options), report(&clean, &options));
        assert_eq!(codes_and_lines(&before), codes_and_lines(&after), "{}", source.name());
        let args = |report: Report| report.commands.into_iter().flat_map(|one| one.args).collect::<Vec<_>>();
        let (before, after) = (args(before), args(after));
        assert_eq!(before.len(), after.len(), "{}", source.name());
        // A flag whose value is a secret has to differ.
        for (before, after) in before.iter().zip(&after).filter(|(_, after)| !after.contains("STANDIN")) {
            assert_eq!(before, after, "{}", source.name());
        }
    }
}

#[test]
fn variables_and_the_compared_config_are_redacted_too() {
    let mut shared = snapshot("secret: pl4nted-same\npassword: ${A}\nname: ${B} # or pl4nted-same\n");
    shared.options.variables = [("A", "pl4nted"), ("B", "kept"), ("UNUSED", "pl4nted")]
        .map(|(name, value)| (name.into(), value.into()))
        .into();
    shared.comparison.get_or_insert_with(SecondSide::default).text =
        "secret: pl4nted-other\ntoken: pl4nted-same\n".into();
    let (clean, replaced) = shared.without_secrets();
    assert!(!serde_json::to_string(&(&clean, &replaced)).unwrap().contains("pl4nted"));
    assert_eq!(clean.text, "secret: STANDIN-2\npassword: ${A}\nname: ${B} # or STANDIN-2\n");
    assert_eq!(clean.comparison.unwrap().text, "secret: STANDIN-3\ntoken: STANDIN-2\n");
    assert_eq!(clean.options.variables["B"], "kept");
}

#[test]
fn a_bad_link_says_what_is_wrong_with_it() {
    let shared = snapshot("kind: ClusterConfiguration # é\n");
    let link = shared.to_fragment().unwrap();
    assert_eq!(Snapshot::from_fragment(&format!("#{link}).")), Ok(shared));
    for length in 2..link.len() {
        assert_eq!(Snapshot::from_fragment(&link[..length]), Err(LinkError::CutOff), "{length}");
    }
    assert_eq!(
        Snapshot::from_fragment(&format!("{}AAAA{}", &link[..link.len() - 6], &link[link.len() - 2..])),
        Err(LinkError::Damaged)
    );
    assert_eq!(Snapshot::from_fragment("section-2"), Err(LinkError::Damaged));
    assert_eq!(Snapshot::from_fragment(&link.replacen("v1", "v2", 1)), Err(LinkError::Newer));
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 17 << 20], 1);
    assert_eq!(
        Snapshot::from_fragment(&format!("v1.{}", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(bomb))),
        Err(LinkError::TooLarge)
    );
}

/// Each line has a link, and the content that it must still decode to.
#[test]
fn frozen_links_still_open() {
    fn contains(wanted: &serde_json::Value, got: &serde_json::Value) -> bool {
        wanted
            .as_object()
            .map_or(wanted == got, |fields| fields.iter().all(|(name, value)| contains(value, &got[name])))
    }
    let frozen = include_str!("../../../tests/cases/links.txt");
    assert!(frozen.lines().count() >= 3);
    for (link, wanted) in frozen.lines().map(|line| line.split_once(' ').unwrap()) {
        let got = serde_json::to_value(Snapshot::from_fragment(link).unwrap()).unwrap();
        assert!(contains(&serde_json::from_str(wanted).unwrap(), &got), "{link}: {got}");
    }
}
