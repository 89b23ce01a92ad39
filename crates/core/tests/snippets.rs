//! Properties of every snippet, checked on all test inputs.

mod support;

use kubeargs_core::{Code, Conversion, ConvertTo, Flag, Options, Origin, Report, Source, analyze, convert};

const TARGETS: [ConvertTo; 6] = [
    ConvertTo::Kubeadm,
    ConvertTo::ClusterApi,
    ConvertTo::Rke,
    ConvertTo::Terraform,
    ConvertTo::Rke2,
    ConvertTo::K3s,
];

/// Each input's report, with its snippet for one target. The targets take turns.
fn snippets() -> impl Iterator<Item = (Source, Options, Report, ConvertTo, Conversion)> {
    support::inputs().into_iter().zip(TARGETS.into_iter().cycle()).filter_map(|((source, options), to)| {
        let snippet = convert(&source, &options, to).ok()?;
        let report = analyze(std::slice::from_ref(&source), &options);
        Some((source, options, report, to, snippet))
    })
}

fn name_and_value(flag: &Flag) -> (&str, &str) {
    let text = flag.arg.trim_start_matches('-');
    text.split_once('=').unwrap_or((text, ""))
}

fn all_text(snippet: &Conversion) -> String {
    let files = snippet.files.iter().map(Source::text);
    files
        .chain([&*snippet.text])
        .chain(snippet.notes.iter().map(String::as_str))
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn each_written_flag_is_in_the_snippet_or_named() {
    let mut tried = 0;
    for (source, _, report, to, snippet) in snippets() {
        let text = all_text(&snippet);
        if text.contains("more than one cluster") {
            continue;
        }
        for command in &report.commands {
            let is_named_whole = text.contains(&format!("{}'s flags are left out", command.component));
            for flag in command.flags.iter().filter(|flag| flag.origin == Origin::Written) {
                let (name, value) = name_and_value(flag);
                let is_plain = name.chars().all(|next| next.is_ascii_lowercase() || next == '-');
                // A setting has the value under another name.
                let is_setting =
                    snippet.text.lines().any(|line| !line.starts_with(' ') && line.contains(value));
                let is_told =
                    is_named_whole || text.contains(name) || text.contains("config.yaml\n") && is_setting;
                assert!(!is_plain || is_told, "{} as {to} loses {}:\n{text}", source.name(), name);
                tried += 1;
            }
        }
    }
    assert!(tried > 300, "only {tried} flags were tried");
}

/// Adds a field that no installer knows next to each block of args.
#[test]
fn a_field_next_to_the_flags_is_named() {
    let mut tried = 0;
    for (source, options, report, to, _) in snippets() {
        let is_args = |line: &&str| matches!(line.trim(), "extraArgs:" | "kubeletExtraArgs:" | "extra_args:");
        let Some(line) = source.text().lines().find(is_args) else { continue };
        if report.diagnostics.iter().any(|one| matches!(one.code, Code::UnknownField | Code::DuplicateKey)) {
            continue;
        }
        let indent = &line[..line.len() - line.trim_start().len()];
        let text =
            source.text().replacen(&format!("\n{line}\n"), &format!("\n{indent}zzAdded: 1\n{line}\n"), 1);
        let changed = Source::new("", &text);
        let is_read = analyze(std::slice::from_ref(&changed), &options)
            .diagnostics
            .iter()
            .any(|one| one.message.contains("zzAdded"));
        if let (true, Ok(snippet)) = (is_read, convert(&changed, &options, to)) {
            let notes = snippet.notes.join("\n");
            let is_in_string = ["`kubeadmConfigPatches", "`patches`", "`nodes`", "`ClusterClass`"]
                .iter()
                .any(|name| notes.contains(name));
            assert!(notes.contains("`zzAdded`") || is_in_string, "{} as {to}:\n{notes}", source.name());
            tried += 1;
        }
    }
    assert!(tried > 50, "only {tried} inputs were tried");
}

#[test]
fn a_snippet_has_no_node_identity_and_mounts_what_was_mounted() {
    let mut tried = 0;
    for (source, options, before, to, snippet) in snippets() {
        let after = analyze(&[&[Source::new("", &snippet.text)][..], &snippet.files].concat(), &options);
        let context = format!("{} as {to}:\n{}", source.name(), all_text(&snippet));
        let flags = after.commands.iter().flat_map(|command| &command.flags);
        for flag in flags.filter(|flag| flag.origin == Origin::Written && !flag.arg.contains("{{")) {
            let (name, value) = name_and_value(flag);
            let is_one_nodes = matches!(name, "hostname-override" | "provider-id" | "initial-cluster")
                || matches!(name, "node-ip" | "advertise-address") && value.starts_with("192.");
            assert!(!is_one_nodes, "{context}");
        }
        let lacks_mount =
            |report: &Report| report.diagnostics.iter().any(|one| one.code == Code::UnmountedPath);
        let is_told = snippet.notes.iter().any(|note| note.contains("mount"));
        assert!(!lacks_mount(&after) || lacks_mount(&before) || is_told, "{context}");
        tried += 1;
    }
    assert!(tried > 100, "only {tried} snippets were tried");
}
