//! Pins whole messages and whole flag lists, so that any change to them shows up as a diff.
//!
//! To accept a change, run this test with `INSTA_UPDATE=always`.

mod support;

use std::fmt::{self, Write};

use kubeargs_core::{Command, Diagnostic, Encryption, Fix, Location, Report, analyze, fixes};
use support::conformance::{self, Call, Case};

#[test]
fn messages() {
    for suite in conformance::suites() {
        let text = describe(&suite.cases, |out, case, call, report| {
            write_messages(out, &report.diagnostics, &fixes(&case.source, &call.options))
        });
        assert_snapshot(&format!("messages-{}", suite.name), &text);
    }
}

#[test]
fn kubeadm_flags() {
    assert_flags(
        "kubeadm",
        &[
            "kubeadm/multi-document.yaml",
            "kubeadm/duplicate-in-map.yaml",
            "kubeadm/later-issuer-order.yaml",
            "kubeadm/join-worker-taints.yaml",
            "flags/clean-repeats.yaml",
        ],
    );
}

#[test]
fn cluster_api_flags() {
    assert_flags(
        "cluster-api",
        &[
            "capi/all-components-v1beta2.yaml",
            "capi/duplicate-issuer-v1beta1.yaml",
            "capi/second-issuer-by-kubeadm-patch.yaml",
            "capi/kubelet-worker-taints-v1beta1.yaml",
        ],
    );
}

#[test]
fn cluster_class_flags() {
    assert_flags(
        "cluster-class",
        &[
            "clusterclass/add-replaces-whole-list.yaml",
            "clusterclass/machine-deployment-selectors.yaml",
            "clusterclass/template-with-sprig.yaml",
        ],
    );
}

#[test]
fn talos_flags() {
    assert_flags(
        "talos",
        &["talos/ok-whole-control-plane.yaml", "talos/ok-kube-documents.yaml", "talos/ok-worker.yaml"],
    );
}

#[test]
fn k3s_and_rke2_flags() {
    assert_flags(
        "k3s",
        &["k3s/ok-k3s-settings.yaml", "k3s/ok-install-script.txt", "k3s/ok-rke2-audit-and-mounts.yaml"],
    );
}

#[test]
fn k3s_wrapper_flags() {
    assert_flags("k3s-wrappers", &["k3s/ok-rancher-cluster.yaml", "k3s/kthrees-anonymous-auth-forced.yaml"]);
}

#[test]
fn rke_flags() {
    assert_flags(
        "rke",
        &["rke/ok-every-service.yaml", "rke/array-overrides-map.yaml", "rke/ok-windows-map-replaces.yaml"],
    );
}

#[test]
fn terraform_flags() {
    assert_flags(
        "terraform",
        &[
            "terraform/ok-every-service.tf",
            "terraform/duplicate-object-key.tf",
            "terraform/ok-unknown-references.tf",
        ],
    );
}

#[test]
fn kind_flags() {
    assert_flags(
        "kind",
        &[
            "kind/ok-gates-and-runtime-config.yaml",
            "kind/ok-ipv6.yaml",
            "kind/ok-worker-join.yaml",
            "kind/patch-order.yaml",
            "kind/v1beta4-repeat-collapses.yaml",
        ],
    );
}

#[test]
fn static_pod_and_command_line_flags() {
    assert_flags(
        "static-pod",
        &[
            "flags/pod-clean-two-items.yaml",
            "flags/pod-repeat-scalar.yaml",
            "paste/continued-command-line.yaml",
            "paste/ps-line.yaml",
        ],
    );
}

#[test]
fn encryption_chains() {
    let cases = [
        "encryption/ok-all-local-providers.yaml",
        "encryption/ok-wildcards-narrow-to-wide.yaml",
        "encryption/ok-same-resource-in-two-entries.yaml",
        "encryption/indent-provider-under-identity.yaml",
        "capi/encryption-file-mounted.yaml",
        "rke/custom-config-identity-first.yaml",
        "terraform/ok-heredoc-encryption.tf",
    ];
    let text = describe(&cases.map(conformance::case), |out, _, _, report| {
        report.encryption.iter().try_for_each(|encryption| write_encryption(out, encryption))
    });
    assert_snapshot("encryption-chains", &text);
}

fn assert_flags(installer: &str, inputs: &[&str]) {
    let cases: Vec<Case> = inputs.iter().map(|input| conformance::case(input)).collect();
    let text = describe(&cases, |out, _, _, report| {
        report.commands.iter().try_for_each(|command| write_command(out, command))
    });
    assert_snapshot(&format!("flags-{installer}"), &text);
}

fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

/// Writes a section for each run that has something to show. The versions of a run share their expectation,
/// so only the last one is used.
fn describe(cases: &[Case], write: impl Fn(&mut String, &Case, &Call, &Report) -> fmt::Result) -> String {
    let mut sections = Vec::new();
    for case in cases {
        for call in case.runs.iter().filter_map(|run| run.calls().pop()) {
            let report = analyze(std::slice::from_ref(&case.source), &call.options);
            let mut body = String::new();
            write(&mut body, case, &call, &report).unwrap();
            if !body.is_empty() {
                sections.push(format!("=== {} [{}]\n{body}", case.source.name(), call.label));
            }
        }
    }
    sections.join("\n")
}

fn write_messages(out: &mut String, diagnostics: &[Diagnostic], fixes: &[Fix]) -> fmt::Result {
    let is_for = |fix: &Fix, one: &Diagnostic| fix.code == one.code && fix.location == one.location;
    for fix in fixes {
        assert!(diagnostics.iter().any(|one| is_for(fix, one)), "a fix without a diagnostic: {fix:?}");
    }
    for diagnostic in diagnostics {
        writeln!(out, "{}[{}]: {}", diagnostic.severity, diagnostic.code, diagnostic.message)?;
        match &diagnostic.label {
            Some(label) => writeln!(out, "  at {}: {label}", place(&diagnostic.location))?,
            None => writeln!(out, "  at {}", place(&diagnostic.location))?,
        }
        for related in &diagnostic.related {
            writeln!(out, "  see {}: {}", place(&related.location), related.label)?;
        }
        for note in &diagnostic.notes {
            writeln!(out, "  note: {note}")?;
        }
        if let Some(help) = &diagnostic.help {
            writeln!(out, "  help: {help}")?;
        }
        for fix in fixes.iter().filter(|fix| is_for(fix, diagnostic)) {
            writeln!(out, "  {} fix: {}", if fix.is_safe { "safe" } else { "unsafe" }, fix.title)?;
        }
    }
    Ok(())
}

fn write_command(out: &mut String, command: &Command) -> fmt::Result {
    assert!(command.flags.iter().map(|flag| &flag.arg).eq(&command.args));
    let group = command.group.as_ref().map(|group| format!(" ({group})")).unwrap_or_default();
    writeln!(out, "\n{} on {}{group}", command.component, command.node)?;
    writeln!(out, "  installer: {}", command.installer)?;
    let release = &command.release;
    writeln!(out, "  release: {} ({}, {})", release.version, release.source, release.evidence)?;
    writeln!(out, "  ordering: {}", command.ordering)?;
    for flag in &command.flags {
        let at = flag.location.as_ref().map(|location| format!("  at {}", place(location)));
        writeln!(out, "  {:8} {}{}", flag.origin.as_str(), flag.arg, at.unwrap_or_default())?;
        for note in &flag.notes {
            writeln!(out, "             note: {note}")?;
        }
    }
    for dropped in &command.dropped {
        writeln!(out, "  dropped  {}  at {}: {}", dropped.arg, place(&dropped.location), dropped.reason)?;
    }
    for effective in &command.effective {
        writeln!(out, "  repeated --{}: {}: {:?}", effective.flag, effective.summary, effective.values)?;
    }
    Ok(())
}

fn write_encryption(out: &mut String, encryption: &Encryption) -> fmt::Result {
    writeln!(out, "file at {}, loads: {}", place(&encryption.location), encryption.loads)?;
    for chain in &encryption.chains {
        let rule = chain.rule.as_deref().unwrap_or("none");
        write!(out, "  {} (rule: {rule})", chain.resource)?;
        writeln!(out, ", writes plain: {}, reads plain: {}", chain.writes_plain, chain.reads_plain)?;
        for provider in &chain.providers {
            let name = provider.name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
            writeln!(out, "    {}{name}  at {}", provider.kind, place(&provider.location))?;
        }
    }
    Ok(())
}

fn place(location: &Location) -> String {
    let Location { line, column, end_line, end_column, .. } = location;
    if line == end_line {
        format!("{line}:{column}-{end_column}")
    } else {
        format!("{line}:{column}-{end_line}:{end_column}")
    }
}
