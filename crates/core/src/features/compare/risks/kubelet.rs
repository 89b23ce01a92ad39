//! The settings of a KubeletConfiguration that existing nodes, Pods and clients rely on.

use super::network::dns_domain;
use super::table::of_kubelet_setting;
use super::transition::{quoted, risk_of};
use crate::diagnostic::Severity::Warning;
use crate::features::compare::{Comparison, Risk};
use crate::model::Checked;
use crate::syntax::Node;

const KIND: &str = "KubeletConfiguration";

/// Each field, the flag that it stands for, and its default, unless that depends on the installer.
const FIELDS: [(&str, &str, Option<&str>); 12] = [
    ("clusterDNS", "cluster-dns", None),
    ("cgroupDriver", "cgroup-driver", None),
    ("cpuManagerPolicy", "cpu-manager-policy", Some("none")),
    ("memoryManagerPolicy", "memory-manager-policy", Some("None")),
    ("address", "address", Some("0.0.0.0")),
    ("port", "port", Some("10250")),
    ("readOnlyPort", "read-only-port", Some("0")),
    ("tlsMinVersion", "tls-min-version", Some("VersionTLS12")),
    ("tlsCipherSuites", "tls-cipher-suites", None),
    ("rotateCertificates", "rotate-certificates", None),
    ("authentication.x509.clientCAFile", "client-ca-file", None),
    ("authentication.webhook.enabled", "authentication-token-webhook", Some("true")),
];

pub fn of_files(old: &[Checked], new: &[Checked], comparison: &mut Comparison) {
    let [old, new] = [old, new].map(|side| {
        let files = side.iter().map(|one| &one.document).filter(|one| one.kind.name == KIND);
        files.map(|one| &one.root).collect::<Vec<_>>()
    });
    let what = format!("the DNS, TLS, port and resource manager settings in the {KIND}");
    match (&old[..], &new[..]) {
        // The scope already lists a file that only the old input has.
        (_, []) => {}
        ([old], [new]) => {
            comparison.compared.push(what);
            let domains = old.get("clusterDomain").set_text().zip(new.get("clusterDomain").set_text());
            comparison.risks.extend(domains.and_then(|(old, new)| dns_domain(old, new)));
            comparison.risks.extend(FIELDS.iter().filter_map(|field| of_field(old, new, *field)));
        }
        ([], _) => comparison.not_compared.push(format!("{what}, because the old input has none")),
        _ => comparison.not_compared.push(format!("{what}, because an input has several")),
    }
}

fn of_field(old: &Node, new: &Node, (path, flag, default): (&str, &str, Option<&str>)) -> Option<Risk> {
    let (old, new) = (values(old.at(path), default)?, values(new.at(path), default)?);
    let [old, new] = [&old, &new].map(|items| items.iter().map(String::as_str).collect::<Vec<_>>());
    let consequence = of_kubelet_setting(flag, &old, &new)?;
    let message =
        format!("the kubelet's `{path}` changes from {} to {}: {consequence}", quoted(&old), quoted(&new));
    Some(risk_of(&[old, new].concat(), Warning, message))
}

/// A field's items or its one value, as a flag would have them.
fn values(field: &Node, default: Option<&str>) -> Option<Vec<String>> {
    let text = |node: &Node| {
        let other = || {
            node.boolean()
                .map(|on| on.to_string())
                .or_else(|| node.integer().map(|number| number.to_string()))
        };
        node.set_text().map(str::to_owned).or_else(other)
    };
    let values: Vec<String> = field.items().iter().chain([field]).filter_map(text).collect();
    if values.is_empty() { default.map(|value| vec![value.to_owned()]) } else { Some(values) }
}
