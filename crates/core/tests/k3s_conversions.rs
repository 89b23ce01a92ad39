//! Conversions to and from k3s and RKE2.

mod support;

use std::collections::BTreeMap;

use indoc::indoc;
use kubeargs_core::{
    Code, Conversion, ConvertTo, Options, Origin, Report, Severity, Source, analyze, convert,
};

/// Cases whose flags conflict with a default of k3s and RKE2, or have no effect in the input either.
const UNSUITED: [&str; 6] = [
    "a fragment may leave out the node mask",
    "a variable may name a file that replaces the flags",
    "a file replaces all flags",
    "kube-proxy ignores most flags beside its file",
    "sound settings",
    "the allocator is not read while nothing is allocated",
];

fn check(snippet: &Conversion, options: &Options) -> Report {
    analyze(&[&[Source::new("", &snippet.text)][..], &snippet.files].concat(), options)
}

/// The values that the user wrote for each flag of the first command of each component but etcd.
fn written(report: &Report) -> BTreeMap<(&str, &str), Vec<&str>> {
    let (mut all, mut seen) = (BTreeMap::<_, Vec<_>>::new(), vec!["etcd"]);
    for command in &report.commands {
        let component = command.component.as_str();
        if !seen.contains(&component) {
            seen.push(component);
            for flag in command.flags.iter().filter(|flag| flag.origin == Origin::Written) {
                let pair = flag.arg.strip_prefix("--").and_then(|text| text.split_once('='));
                pair.into_iter()
                    .for_each(|(name, value)| all.entry((component, name)).or_default().push(value));
            }
        }
    }
    all
}

#[test]
fn a_clean_input_gives_a_clean_config_with_the_same_values_in_the_same_order() {
    let (mut configs, mut flags, mut faults) = (0, 0, Vec::new());
    let targets = [(ConvertTo::Rke2, "RKE2"), (ConvertTo::K3s, "k3s")];
    for ((source, mut options), (to, installer)) in
        support::core_inputs().iter().flat_map(|input| targets.map(|target| (input.clone(), target)))
    {
        let before = analyze(std::slice::from_ref(&source), &options);
        let Some(version) = before.commands.first().map(|command| command.release.version) else { continue };
        if before.count(Severity::Error) > 0 || !("1.29".."1.37").contains(&&*version.to_string()) {
            continue;
        }
        let Ok(snippet) = convert(&source, &options, to) else { continue };
        (options.kubernetes_version, options.read_as) = (Some(version), None);
        let (after, notes) = (check(&snippet, &options), snippet.notes.join("\n"));
        let mut fault =
            |what: &str| faults.push(format!("{} as {to}: {what}\n{}", source.name(), snippet.text));
        // An excerpt may lack what its flags need, which shows in a whole config for any installer.
        let has_errors = |other: Conversion| check(&other, &options).count(Severity::Error) > 0;
        let is_sound = !convert(&source, &options, ConvertTo::Kubeadm).is_ok_and(has_errors)
            && !UNSUITED.iter().any(|name| source.name().starts_with(name));
        for one in after.diagnostics.iter().filter(|_| is_sound) {
            let is_about_form =
                matches!(one.code, Code::IgnoredField | Code::FlagOverridden | Code::FlagReordered);
            if one.severity == Severity::Error
                || is_about_form && before.diagnostics.iter().all(|old| old.code != one.code)
            {
                fault(&one.message);
            }
        }
        assert!(after.commands.iter().all(|command| command.installer == installer), "{}", snippet.text);
        configs += 1;
        if ["more than one cluster", "variable", "placeholder", "host paths"]
            .iter()
            .any(|words| notes.contains(words))
        {
            continue;
        }
        for ((component, name), values) in written(&before) {
            if notes.contains(&format!("`--{name}`")) || source.text().contains("${") || name.contains('_') {
                continue;
            }
            let command = after.commands.iter().find(|command| command.component.as_str() == component);
            let args = command.into_iter().flat_map(|command| &command.args);
            let got: Vec<&str> = args.filter_map(|arg| arg.strip_prefix(&format!("--{name}="))).collect();
            let mut rest = got.iter();
            let is_setting = matches!(name, "cluster-domain" | "pod-infra-container-image");
            let is_in_order = values.iter().all(|value| rest.any(|own| own == value));
            let only_last_counts = got.len() <= 2 && got.last() == values.last();
            if !(is_in_order || only_last_counts || is_setting && snippet.text.contains(values[0])) {
                fault(&format!("{component} gets {name} {got:?}, not {values:?}"));
            }
            flags += 1;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(configs > 150 && flags > 150, "only {configs} configs and {flags} flags were tried");
}

#[test]
fn secrets_reach_neither_a_note_nor_a_file() {
    let rke = indoc! {"
        services:
          etcd:
            external_urls: ['https://192.0.2.1:2379']
            path: /rke
            ca_cert: public
            cert: public
            key: planted-one
          kubelet: {extra_env: [PASSWORD=planted-two]}
          kube-api:
            secrets_encryption_config:
              enabled: true
              custom_config: {resources: [{resources: [secrets], providers: [{aescbc: {keys: [{name: a, secret: planted}]}}]}]}
        authentication:
          webhook:
            config_file: |
              users: [{name: a, user: {token: planted-3f9a8b7c6d5e4f3a}}]
    "};
    let k3s = "token: planted-one\ndatastore-endpoint: mysql://a:planted@tcp(db)/k\netcd-s3-secret-key: planted\ntls-san: a\n";
    for (text, to) in [(rke, ConvertTo::Rke2), (rke, ConvertTo::K3s), (k3s, ConvertTo::Rke2)] {
        let snippet = convert(&Source::new("", text), &Options::default(), to).unwrap();
        assert!(!format!("{snippet:?}").contains("planted"), "{snippet:?}");
    }
}
