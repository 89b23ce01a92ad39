//! Fixes and conversions of a file that is checked together with others.

mod support;

use indoc::indoc;
use kubeargs_core::{
    Code, Component, ConvertTo, Options, Severity, Source, analyze, convert, convert_together, fixes,
    fixes_together,
};

const REPEATS: &str = indoc! {"
    apiVersion: kubeadm.k8s.io/v1beta3
    kind: ClusterConfiguration
    kubernetesVersion: v1.30.2
    apiServer:
      extraArgs:
        service-account-issuer: https://new.example
        service-account-issuer: https://earlier.example
"};
const ISSUER_PATCH: &str = "kube-apiserver-service-account-issuer+json.yaml";
const INIT: &str = indoc! {"
    apiVersion: kubeadm.k8s.io/v1beta3
    kind: InitConfiguration
    patches: {directory: /etc/patches}
"};
const NOTES: &str = "# Notes\r\n\r\nNothing to see here, é.\r\n";

fn files(all: &[(&str, &str)]) -> Vec<Source> {
    all.iter().map(|(name, text)| Source::new(*name, *text)).collect()
}

fn appending(flag: &str) -> String {
    format!("- {{op: add, path: /spec/containers/0/command/-, value: {flag}}}\n")
}

fn fixed(sources: Vec<Source>) -> Vec<Source> {
    fixed_where(sources, |code| code != Code::DefaultReplaced)
}

/// Applies the first fix until none is left, and adds each new file under its base name, as the page does.
fn fixed_where(mut sources: Vec<Source>, is_wanted: fn(Code) -> bool) -> Vec<Source> {
    for _ in 0..10 {
        let found = fixes_together(&sources, &Options::default());
        let Some(fix) = found.into_iter().find(|fix| is_wanted(fix.code)) else { return sources };
        let diagnostics = analyze(&sources, &Options::default()).diagnostics;
        assert!(diagnostics.iter().any(|one| (one.code, &one.location) == (fix.code, &fix.location)));
        let edited = sources.iter_mut().find(|source| source.name() == fix.location.file).unwrap();
        *edited = Source::new(edited.name(), fix.apply(edited.text()).unwrap());
        for (name, edits) in &fix.other_edits {
            let other = sources.iter_mut().find(|source| source.name() == name).unwrap();
            let mut there = fix.clone();
            there.edits.clone_from(edits);
            *other = Source::new(name, there.apply(other.text()).unwrap());
        }
        if let Some(file) = fix.file {
            let name = file.name().rsplit('/').next().unwrap();
            assert!(sources.iter().all(|source| source.name() != name), "{name}");
            sources.push(Source::new(name, file.text()));
        }
    }
    panic!("the fixes never settle")
}

/// The values that the one API server gets, in an input without errors.
fn values(sources: &[Source], flag: &str) -> Vec<String> {
    let report = analyze(sources, &Options::default());
    assert_eq!(report.count(Severity::Error), 0, "{:#?}", report.diagnostics);
    let servers: Vec<_> =
        report.commands.iter().filter(|one| one.component == Component::ApiServer).collect();
    assert_eq!(servers.len(), 1);
    servers[0]
        .args
        .iter()
        .filter_map(|arg| arg.strip_prefix(&format!("--{flag}=")))
        .map(str::to_owned)
        .collect()
}

fn issuers(sources: &[Source]) -> Vec<String> {
    values(sources, "service-account-issuer")
}

#[test]
fn an_unrelated_file_changes_no_fix_and_no_conversion() {
    let mut count = 0;
    for (source, options) in support::core_inputs() {
        let sources = [Source::new("README.md", NOTES), Source::new("case", source.text())];
        let alone = fixes(&sources[1], &options);
        assert_eq!(fixes_together(&sources, &options), alone, "{}", source.name());
        count += alone.len();
        for to in [ConvertTo::V1beta4, ConvertTo::V1beta2, ConvertTo::AuthenticationConfig] {
            let together = convert_together(&sources, 1, &options, to).ok();
            assert_eq!(together, convert(&sources[1], &options, to).ok(), "{}", source.name());
        }
    }
    assert!(count > 100, "{count}");
}

#[test]
fn two_repeated_flags_get_a_patch_each() {
    let keys = "    service-account-key-file: /etc/kubernetes/pki/sa.pub\n    \
        service-account-key-file: /etc/kubernetes/pki/old.pub\n";
    let sources = fixed(files(&[("README.md", NOTES), ("kubeadm.yaml", &format!("{REPEATS}{keys}"))]));
    assert_eq!(sources.len(), 4);
    assert_eq!(issuers(&sources), ["https://new.example", "https://earlier.example"]);
    assert_eq!(
        values(&sources, "service-account-key-file"),
        ["/etc/kubernetes/pki/sa.pub", "/etc/kubernetes/pki/old.pub"]
    );
}

#[test]
fn a_new_patch_gets_the_next_free_name() {
    let second = ISSUER_PATCH.replace('+', "-2+");
    let sources = fixed(files(&[
        (ISSUER_PATCH, &appending("--service-account-issuer=https://third.example")),
        (&second, &appending("--v=2")),
        ("kubeadm.yaml", &format!("{REPEATS}---\n{INIT}")),
    ]));
    assert_eq!(sources[3].name(), ISSUER_PATCH.replace('+', "-3+"));
    assert_eq!(
        issuers(&sources),
        ["https://new.example", "https://third.example", "https://earlier.example"]
    );
    assert_eq!(values(&sources, "v"), ["2"]);
}

#[test]
fn a_second_fix_of_one_flag_adds_its_value_last() {
    let sources = fixed_where(files(&[("kubeadm.yaml", REPEATS)]), |_| true);
    let default = "https://kubernetes.default.svc.cluster.local";
    assert_eq!(issuers(&sources), ["https://new.example", "https://earlier.example", default]);
}

#[test]
fn a_fix_that_was_undone_uses_the_patch_that_is_still_open() {
    let mut sources = fixed(files(&[("kubeadm.yaml", REPEATS)]));
    sources[0] = Source::new("kubeadm.yaml", REPEATS);
    let sources = fixed(sources);
    assert_eq!(sources.len(), 2);
    assert_eq!(issuers(&sources), ["https://new.example", "https://earlier.example"]);
}

#[test]
fn the_patch_directory_can_be_set_in_another_file() {
    let sources = fixed(files(&[("init.yaml", INIT), ("cluster.yaml", REPEATS)]));
    assert_eq!(sources[0].text(), INIT);
    assert_eq!(issuers(&sources), ["https://new.example", "https://earlier.example"]);
}

#[test]
fn the_patch_directory_is_added_to_another_file() {
    let header = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: InitConfiguration";
    let field = "patches:\n  directory: /etc/kubernetes/patches\n";
    let wanted = format!("{header}\n{field}");
    for (init, wanted) in [
        (format!("{header}\n"), wanted.clone()),
        (header.to_owned(), wanted.clone()),
        (format!("{header}\npatches:\n"), wanted.clone()),
        (format!("{header}\n").replace('\n', "\r\n"), wanted.replace('\n', "\r\n")),
        (format!("\u{feff}{header}\n"), format!("\u{feff}{wanted}")),
    ] {
        let mut sources = files(&[("init.yaml", &init), ("cluster.yaml", REPEATS), ("README.md", NOTES)]);
        for _ in 0..sources.len() {
            sources.rotate_left(1);
            let sources = fixed(sources.clone());
            assert!(sources.contains(&Source::new("init.yaml", &wanted)), "{sources:#?}");
            assert_eq!(issuers(&sources), ["https://new.example", "https://earlier.example"]);
        }
    }
}

#[test]
fn only_a_joining_control_plane_node_gets_the_patch_directory() {
    let worker = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: JoinConfiguration\ndiscovery: {file: {kubeConfigPath: /a}}\n";
    let join = format!("{worker}controlPlane: {{}}\n");
    let sources = fixed(files(&[("cluster.yaml", REPEATS), ("join.yaml", &join), ("worker.yaml", worker)]));
    let has_directory =
        sources.iter().map(|source| source.text().contains("directory: /etc/kubernetes/patches"));
    assert_eq!(Vec::from_iter(has_directory), [true, true, false, false]);
}

#[test]
fn a_patch_that_had_no_directory_applies_after_the_fix() {
    let patch = appending("--service-account-issuer=https://third.example");
    let sources = fixed(files(&[("kubeadm.yaml", REPEATS), ("kube-apiserver0+json.yaml", &patch)]));
    assert_eq!(
        issuers(&sources),
        ["https://new.example", "https://earlier.example", "https://third.example"]
    );
}

#[test]
fn a_fix_goes_by_the_first_version_of_all_files() {
    let cluster = |version: &str| {
        format!(
            "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: {version}\n"
        )
    };
    let pod = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n    command:\n    \
        - kube-apiserver\n    - --cloud-provider=external\n";
    for (first, second, is_removed) in [("v1.33.1", "v1.32.1", true), ("v1.32.1", "v1.33.1", false)] {
        let sources =
            files(&[("a.yaml", &cluster(first)), ("b.yaml", &format!("{}---\n{pod}", cluster(second)))]);
        let found = fixes_together(&sources, &Options::default());
        assert_eq!(found.iter().any(|fix| fix.code == Code::UnknownFlag), is_removed);
    }
}

const RESOURCE: &str = indoc! {r#"
    resource "rancher2_cluster" "main" {
      name = "main"
      rke_config {
        kubernetes_version = var.release
        services {
          kube_api {
            extra_args = local.flags
          }
        }
      }
    }
"#};
const VARIABLES: &str = indoc! {r#"
    variable "release" {
      default = "v1.31.6-rancher1-1"
    }

    locals {
      flags = {
        audit-log-maxag = "30" # a month
      }
    }
"#};

#[test]
fn a_local_is_fixed_in_the_file_that_has_it() {
    for order in [[0, 1], [1, 0]] {
        let all = [("main.tf", RESOURCE), ("variables.tf", VARIABLES)];
        let sources = fixed(files(&order.map(|index| all[index])));
        assert_eq!(sources[order[1]].text(), VARIABLES.replace("maxag ", "maxage "));
        assert_eq!(values(&sources, "audit-log-maxage"), ["30"]);
    }
}

#[test]
fn a_snippet_has_the_flags_of_all_files() {
    let cluster = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nscheduler:\n  extraArgs: [{name: v, value: '3'}]\n";
    let init = INIT.replace("v1beta3", "v1beta4");
    let patch = appending("--event-ttl=2h");
    let sources = files(&[
        ("init.yaml", &init),
        ("kube-apiserver0+json.yaml", &patch),
        ("cluster.yaml", cluster),
        (
            "README.md",
            "Our settings:\n```\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n```\n",
        ),
    ]);
    for index in 0..sources.len() {
        let snippet = convert_together(&sources, index, &Options::default(), ConvertTo::Rke).unwrap();
        assert!(
            snippet.text.contains("event-ttl: \"2h\"") && snippet.text.contains("v: \"3\""),
            "{}",
            snippet.text
        );
        for note in [
            "only the flags of kube-apiserver0+json.yaml are kept",
            "the text around the config is left out: line 1 of README.md",
        ] {
            assert!(snippet.notes.iter().any(|own| own == note), "{:#?}", snippet.notes);
        }
    }
    assert!(convert_together(&sources, sources.len(), &Options::default(), ConvertTo::Rke).is_err());
}

const OIDC: &str = indoc! {"
    apiVersion: kubeadm.k8s.io/v1beta3
    kind: ClusterConfiguration
    apiServer:
      extraArgs:
        oidc-issuer-url: https://id.example
        oidc-client-id: kubernetes
"};

#[test]
fn a_conversion_in_place_takes_the_version_from_another_file_and_leaves_that_alone() {
    let other = format!("{OIDC}kubernetesVersion: v1.29.3\n");
    let sources =
        files(&[("other.yaml", &other), ("authentication-config.yaml", ""), ("kubeadm.yaml", OIDC)]);
    let done = convert_together(&sources, 2, &Options::default(), ConvertTo::AuthenticationConfig).unwrap();
    assert!(
        done.text.contains("/authentication-config-2.yaml") && !done.text.contains("oidc-"),
        "{}",
        done.text
    );
    assert!(done.files[0].name().ends_with("/authentication-config-2.yaml"));
    assert!(done.files[0].text().contains("v1alpha1"), "{}", done.files[0].text());
}

#[test]
fn a_broken_file_stops_only_what_depends_on_it() {
    let sources = files(&[("broken.yaml", "kind: InitConfiguration\na: [\n"), ("kubeadm.yaml", REPEATS)]);
    let options = Options::default();
    assert!(fixes_together(&sources, &options).iter().any(|fix| fix.code == Code::DuplicateKey));
    let sources = files(&[("broken.yaml", sources[0].text()), ("kubeadm.yaml", OIDC)]);
    let done = convert_together(&sources, 1, &options, ConvertTo::V1beta4).unwrap();
    assert!(
        done.text.contains("v1beta4")
            && done.notes.iter().any(|note| note.contains("another file can't be read"))
    );
    for (index, to) in [(0, ConvertTo::V1beta4), (1, ConvertTo::Rke)] {
        let refusal = convert_together(&sources, index, &options, to).unwrap_err().to_string();
        assert!(refusal.starts_with("`broken.yaml` can't be read"), "{refusal}");
    }
}

#[test]
fn templates_are_not_converted_if_that_breaks_a_patch_in_another_file() {
    let template = indoc! {"
        apiVersion: controlplane.cluster.x-k8s.io/v1beta1
        kind: KubeadmControlPlaneTemplate
        metadata: {name: a}
        spec:
          template:
            spec:
              kubeadmConfigSpec:
                clusterConfiguration:
                  apiServer:
                    extraArgs:
                      v: '2'
    "};
    let class = indoc! {"
        apiVersion: cluster.x-k8s.io/v1beta1
        kind: ClusterClass
        metadata: {name: standard}
        spec:
          infrastructure: {ref: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerClusterTemplate, name: a}}
          controlPlane: {ref: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlaneTemplate, name: a}}
          patches:
          - name: events
            definitions:
            - selector:
                apiVersion: controlplane.cluster.x-k8s.io/v1beta1
                kind: KubeadmControlPlaneTemplate
                matchResources: {controlPlane: true}
              jsonPatches:
              - {op: add, path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraArgs/event-ttl, value: 2h}
    "};
    let options = Options::default();
    assert!(convert(&Source::new("", template), &options, ConvertTo::V1beta2).is_ok());
    let sources = files(&[("class.yaml", class), ("template.yaml", template)]);
    for index in 0..2 {
        let result = convert_together(&sources, index, &options, ConvertTo::V1beta2);
        assert!(result.is_err(), "{index}: {result:?}");
    }
}

#[test]
fn a_conversion_adds_no_node_that_another_file_describes() {
    let cluster = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\napiServer:\n  timeoutForControlPlane: 5m\n";
    let sources = files(&[("init.yaml", INIT), ("cluster.yaml", cluster)]);
    let refusal =
        convert_together(&sources, 1, &Options::default(), ConvertTo::V1beta4).unwrap_err().to_string();
    assert!(refusal.contains("InitConfiguration"), "{refusal}");
}

#[test]
fn a_mount_in_a_talos_json_patch_says_what_it_replaces() {
    let patch =
        "- {op: add, path: /cluster/apiServer/extraArgs, value: {token-auth-file: /var/auth/tokens.csv}}\n";
    let offered = fixes(&Source::new("", patch), &Options::default());
    assert_eq!(offered[0].title, "Mount `/var/auth` and replace any `extraVolumes` that the config has");
}
