//! A document whose `kind` is a typo for one that kubeargs reads, or is not in its API group at all.

use indoc::indoc;

use super::formats;
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Explanation, Problems, Remedy};
use crate::model::{group_of, header};
use crate::syntax::Node;

/// The API groups whose kinds are all known, each with those that kubeargs does not read. Providers add their own
/// kinds to Cluster API's groups.
const CLOSED_GROUPS: &[(&str, &[&str])] = &[
    ("kubeadm.k8s.io", &["ClusterStatus", "MasterConfiguration", "NodeConfiguration"]),
    ("kind.x-k8s.io", &[]),
    ("audit.k8s.io", &["Event", "EventList", "PolicyList"]),
    ("kubeproxy.config.k8s.io", &[]),
    ("kubescheduler.config.k8s.io", &["Policy"]),
    (
        "kubelet.config.k8s.io",
        &["CredentialProviderConfig", "ImagePullIntent", "ImagePulledRecord", "SerializedNodeConfigSource"],
    ),
    (
        "apiserver.config.k8s.io",
        &[
            "MutatingAdmissionPolicyConfiguration",
            "ValidatingAdmissionPolicyConfiguration",
            "WebhookAdmission",
        ],
    ),
    ("apiserver.k8s.io", &[]),
    ("pod-security.admission.config.k8s.io", &[]),
    ("eventratelimit.admission.k8s.io", &[]),
];

pub fn check(root: &Node, problems: &mut Problems) {
    let (kind, api_version) = (header(root, "kind"), header(root, "apiVersion"));
    let (Some(name), Some(group)) = (kind.known_text(), api_version.known_text().map(group_of)) else {
        return;
    };
    let in_group =
        formats::kinds().filter(|kind| kind.schema.is_some() && !group.is_empty() && kind.group == group);
    let names: Vec<&str> = in_group.map(|kind| kind.name).collect();
    let others = CLOSED_GROUPS.iter().find(|(own, _)| *own == group).map(|(_, others)| *others);
    let is_plugin_args = group == "kubescheduler.config.k8s.io" && name.ends_with("Args");
    if names.contains(&name) || others.is_some_and(|others| others.contains(&name)) || is_plugin_args {
        return;
    }
    let is_of_provider = |known: &&str| others.is_some() || !has_other_provider(name, known);
    let near = nearest(name, names.iter().copied().filter(is_of_provider))
        .or_else(|| others.and_then(|_| abbreviated(name, &names)));
    if near.is_none() && others.is_none() {
        return;
    }
    let message = format!("{} has no kind {}, so this document has no effect", quote(group), quote(name));
    let problem = problems.at(Code::IgnoredField, kind, message);
    match near {
        Some(near) => {
            problem.help(format!("did you mean `{near}`?")).remedy(Remedy::replace(kind.span, name, near))
        }
        None => problem.help(format!("use {}, or correct `apiVersion`", one_of(names))),
    };
}

/// `GKEControlPlane` is near `RKE2ControlPlane` only because all providers' kinds end in `ControlPlane` or `Config`.
fn has_other_provider(written: &str, known: &str) -> bool {
    let providers = written.split_once("Con").zip(known.split_once("Con"));
    providers.is_some_and(|((own, _), (other, _))| nearest(own, [other]).is_none())
}

/// The only kind that starts with what was written, as `ClusterConfiguration` does with `ClusterConfig`.
fn abbreviated<'a>(written: &str, names: &[&'a str]) -> Option<&'a str> {
    let mut longer = names.iter().filter(|name| name.to_lowercase().starts_with(&written.to_lowercase()));
    longer.next().filter(|_| longer.next().is_none()).copied()
}

pub const EXPLANATION: Explanation = Explanation {
    text: "This is accepted, but has no effect. Examples are a document with a misspelt `kind`, and a patch \
        that matches nothing.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: InitConfigurations
        ---
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: InitConfiguration
        ---
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
    "},
};
