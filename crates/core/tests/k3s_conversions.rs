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

const RANCHER: &str = "apiVersion: provisioning.cattle.io/v1\nkind: Cluster\nmetadata: {name: c}\nspec:\n  \
    kubernetesVersion: v1.32.5+rke2r1\n  rkeConfig:\n    ";
const RKE: &str = "kubernetes_version: v1.31.6-rancher1-1\n";
const K3S_PROVIDER: &str = "apiVersion: controlplane.cluster.x-k8s.io/v1beta2\nkind: KThreesControlPlane\n\
    metadata: {name: c}\nspec:\n  version: v1.32.5+k3s1\n  kthreesConfigSpec:\n    serverConfig:\n      ";
const RKE2_PROVIDER: &str = "apiVersion: controlplane.cluster.x-k8s.io/v1beta1\nkind: RKE2ControlPlane\n\
    metadata: {name: c}\nspec:\n  version: v1.32.5+rke2r1\n  serverConfig:\n    ";

/// Looks in the text, the files and the notes, and returns them.
#[track_caller]
fn assert_gives(input: &[&str], to: ConvertTo, present: &[&str], absent: &[&str]) -> String {
    let result = convert(&Source::new("", input.concat() + "\n"), &Options::default(), to).unwrap();
    let files: String = result.files.iter().map(Source::text).collect();
    let all = result.text + &files + &result.notes.join("\n");
    present.iter().for_each(|words| assert!(all.contains(words), "no {words:?} in\n{all}"));
    absent.iter().for_each(|words| assert!(!all.contains(words), "{words:?} in\n{all}"));
    all
}

#[test]
fn a_file_that_a_wrapper_writes_is_printed_or_named() {
    let settings = "machineGlobalConfig:\n      cloud-provider-config: 'x: planted'\n      audit-policy-file: \
        '{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: Request}]}'";
    let present = ["level: Request", "rke2/cloud-provider-config` may contain a secret", "to each node"];
    assert_gives(&[RANCHER, settings], ConvertTo::Rke2, &present, &["config-files", "planted"]);
    let present = ["audit-policy-file=/etc/rancher/k3s/audit-policy.yaml", "level: Request"];
    assert_gives(&[RANCHER, settings], ConvertTo::K3s, &present, &["k3s/cloud-provider-config"]);
    let rancher = RANCHER.replace("rke2r1", "k3s1");
    let flannel = |content| format!("machineGlobalConfig: {{flannel-conf: '{{\"Backend\": {content}}}'}}");
    assert_gives(&[&rancher, &flannel("{}")], ConvertTo::K3s, &["Backend", "agents need"], &[]);
    assert_gives(&[&rancher, &flannel("{\"PSK\": \"planted\"}")], ConvertTo::K3s, &["secret"], &["planted"]);
    let terraform = indoc! {r#"
        resource "rancher2_cluster_v2" "c" {
          kubernetes_version = "v1.32.5+rke2r1"
          rke_config {
            machine_global_config = yamlencode({audit-policy-file = yamlencode({kind = "Policy", rules = [{level = "None"}]})})
          }
        }
    "#};
    assert_gives(&[terraform], ConvertTo::Rke2, &["level: None"], &["is left out"]);
    let present = ["lacks the content of `/etc/rancher/rke2/audit-policy.yaml`"];
    assert_gives(
        &[RKE2_PROVIDER, "auditPolicySecret: {name: a}"],
        ConvertTo::Rke2,
        &present,
        &["auditPolicySecret"],
    );
}

#[test]
fn agents_are_told_of_each_setting_that_they_read() {
    let settings = "machineGlobalConfig: {profile: cis, selinux: true, tls-san: [a], etcd-image: b}";
    let all = assert_gives(&[RANCHER, settings], ConvertTo::Rke2, &[], &["`tls-san`", "`etcd-image`"]);
    assert!(all.ends_with("every agent `profile` and `selinux`"), "{all}");
}

#[test]
fn what_a_wrapper_adds_is_named_and_does_not_pass_for_the_users() {
    let input =
        [K3S_PROVIDER, "kubeAPIServerArg: [anonymous-auth=false, tls-cipher-suites=TLS_AES_128_GCM_SHA256]"];
    for to in [ConvertTo::Rke2, ConvertTo::Kubeadm] {
        assert_gives(&input, to, &["false", "its own `--anonymous-auth`"], &["true", "ECDHE"]);
    }
    let present = ["cluster-init: true", "left out: `--cloud-provider`", "`disable-cloud-controller`"];
    assert_gives(&input, ConvertTo::K3s, &present, &[]);
    let oidc =
        [K3S_PROVIDER, "kubeAPIServerArg:\n      - oidc-issuer-url=https://a\n      - oidc-client-id=x"];
    assert_gives(&oidc, ConvertTo::AuthenticationConfig, &["- authentication-config="], &["anonymous-auth"]);
}

#[test]
fn a_wrappers_fields_are_carried_without_a_false_note() {
    let fields = "{cni: cilium, cniMultusEnable: true, disableComponents: {pluginComponents: [rke2-coredns]}, \
        kubeAPIServer: {extraEnv: {A: b}, extraMounts: {/a: /b}}}";
    let present = ["- multus\n  - cilium", "- rke2-coredns", "- A=b", "- /a:/b"];
    assert_gives(&[RKE2_PROVIDER, fields], ConvertTo::Rke2, &present, &["serverConfig"]);
    let selector = "machineGlobalConfig: {kubelet-arg: [v=2]}\n    machineSelectorConfig:\n    \
        - {config: {kube-apiserver-arg: [v=3]}, machineLabelSelector: {matchLabels: {zone: a}}}";
    assert_gives(&[RANCHER, selector], ConvertTo::Rke2, &["v=2", "`--v`"], &["more than one cluster", "v=3"]);
}

#[test]
fn credentials_of_any_form_are_named_and_not_printed() {
    for input in [
        "services: {kubelet: {extra_args: {v: 2}}}\nauthentication: {webhook: {config_file: 'users: [{user: {exec: {args: [planted]}}}]'}}",
        "# /etc/rancher/k3s/config.yaml\nkubelet-arg: [v=2]\ndatastore-endpoint: postgres://db/k?user=u&password=planted",
        "# /etc/rancher/k3s/config.yaml\nkube-apiserver-arg: [v=2, 'etcd-servers=https://u:planted@h']",
        "services: {kube-api: {extra_args: {v: 2}, extra_env: ['HTTPS_PROXY=http://u:planted@h', PASSWORD=planted]}}",
    ] {
        assert_gives(&[input], ConvertTo::Rke2, &["may contain a secret"], &["planted"]);
    }
}

#[test]
fn rkes_own_ways_are_translated_or_explained() {
    let gives = |services, to, present: &[&str], absent: &[&str]| {
        assert_gives(&[RKE, "services: ", services], to, present, absent)
    };
    gives(
        "{kube-api: {pod_security_configuration: restricted}}",
        ConvertTo::Rke2,
        &["`tigera-operator`"],
        &[],
    );
    let path = "{kubelet: {extra_args: {resolv-conf: /host/etc/r.conf}}}";
    gives(path, ConvertTo::Rke2, &["resolv-conf=/etc/r.conf"], &[]);
    gives(path, ConvertTo::Kubeadm, &["/etc/r.conf"], &["/host/etc"]);
    gives(path, ConvertTo::Rke, &["/host/etc/r.conf"], &[]);
    let keys = "{kube-api: {secrets_encryption_config: {enabled: true, custom_config: {resources: [{providers: \
        [{aescbc: {keys: [{name: k, secret: planted}]}}]}]}}}}";
    gives(keys, ConvertTo::K3s, &["`kind: EncryptionConfiguration`", "`k3s secrets-encrypt`"], &["planted"]);
    let all = gives("{kube-api: {extra_args: {audit-log-path: '-'}}}", ConvertTo::K3s, &[], &[]);
    assert_eq!(all.matches("audit-log-maxage=").count(), 1, "{all}");
    gives("{kubelet: {}}\nnetwork: {plugin: none}", ConvertTo::K3s, &["flannel-backend: none"], &[]);
}

#[test]
fn what_the_other_program_lacks_is_translated_or_named() {
    assert_gives(&["flannel-backend: none\ntls-san: a"], ConvertTo::Rke2, &["cni:\n  - none"], &["flannel"]);
    let present = ["`--audit-log-maxage`", "`protect-kernel-defaults`"];
    assert_gives(&["profile: cis\nkubelet-arg: [v=2]"], ConvertTo::K3s, &present, &[]);
    let flags =
        "services: {etcd: {extra_args: {quota-backend-bytes: '${Q}', grpc-keepalive-timeout: '${T}'}}}";
    assert_gives(&[RKE, flags], ConvertTo::Rke2, &["`${Q}`", "`--grpc-keepalive-timeout`"], &["${T}"]);
}
