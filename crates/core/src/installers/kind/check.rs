//! Checks a document after all patches, as the program that reads it does.

use super::cluster::Cluster;
use crate::base::Span;
use crate::catalog::Target;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems};
use crate::installers::kubeadm::kinds::{CLUSTER, JOIN};
use crate::installers::kubeadm::{self, Network, Section};
use crate::model::{Context, Document, Invocation};
use crate::rules::files::component_config;
use crate::schema::Consumer;
use crate::syntax::Node;
use crate::syntax::patch::json;

const KUBEADM: Consumer =
    Consumer { rejects: "kubeadm will reject the patched configuration", ..kubeadm::CONSUMER };

/// `last_patch` is where a problem goes that has no better place.
pub fn patched(document: &Document, last_patch: Span, cluster: &Cluster, context: &mut Context) {
    let (root, target) = (&document.root, cluster.target);
    if !has_header(document) {
        let message =
            format!("{}, because a patch removes or changes its `kind` or `apiVersion`", KUBEADM.rejects);
        context
            .problems
            .add(Code::InvalidValue, last_patch, message)
            .note("in a merge patch, a key without a value deletes that key");
    } else if component_config::KINDS.contains(&document.kind) {
        // `component_file` checks it, once the node's flags are known.
    } else if !root.get("apiVersion").is_written()
        && (document.kind.is_served)(cluster.kubeadm_api_version(), target.minor()) == Some(false)
    {
        let message = format!(
            "kubeadm {} can't read the `{}` that kind {} generates",
            target.version,
            cluster.kubeadm_api_version(),
            cluster.kind_version
        );
        context.problems.add(Code::UnsupportedVersion, target.span, message).help("use kind 0.32 or later");
    } else {
        document.check(context, target, KUBEADM);
        validate(document, cluster, &mut context.problems);
    }
}

/// The kubelet's or kube-proxy's configuration. `invocations` are those of its node.
pub fn component_file(
    document: &Document,
    target: Target,
    invocations: &[Invocation],
    context: &mut Context,
) {
    if has_header(document) {
        component_config::decode(context, &without_generated_gates(document), target, invocations);
    }
    component_config::validate(context, document, target, invocations);
}

fn has_header(document: &Document) -> bool {
    document.root.get("kind").is(document.kind.name) && document.root.get("apiVersion").set_text().is_some()
}

/// The Cluster's `featureGates` are checked where the user wrote them.
fn without_generated_gates(document: &Document) -> Document {
    let gates = document.root.get("featureGates");
    let mut document = document.clone();
    if gates.is_map() {
        let written: Vec<_> = gates.entries().iter().filter(|gate| gate.node.is_written()).cloned().collect();
        // A gate that is left out here may be one that a written gate needs.
        document.partial |= written.len() < gates.entries().len();
        let gates = Node { key: gates.key, ..Node::of_entries(gates.span, written) };
        _ = json::apply(&mut document.root, "/featureGates", json::Operation::Replace(gates));
    }
    document
}

fn validate(document: &Document, cluster: &Cluster, problems: &mut Problems) {
    let root = &document.root;
    if document.is(&CLUSTER) {
        kubeadm::validate::cluster(Section::whole(root), &Network::of(root), cluster.target, problems);
        kubeadm::validate::version(document.version_field(), problems);
        check_release(document.version_field(), cluster.target, problems);
        check_cert_sans(root.at("apiServer.certSANs"), cluster, problems);
    } else {
        kubeadm::validate::node(root, cluster.target, problems);
    }
    if document.is(&JOIN) {
        kubeadm::validate::discovery(root, false, problems);
    }
}

fn check_release(field: &Node, target: Target, problems: &mut Problems) {
    if let Some(own) = Target::named_by(field)
        && own.minor() != target.minor()
    {
        let message = format!(
            "this asks for a control plane of Kubernetes {}, but the checks and flags are for {}",
            own.version, target.version
        );
        problems
            .at(Code::Unverified, field, message)
            .help("choose the version with the nodes' `image` instead");
    }
}

/// The kubeconfig that kind writes reaches the API server at `apiServerAddress`.
fn check_cert_sans(names: &Node, cluster: &Cluster, problems: &mut Problems) {
    let address = cluster.api_server_address();
    if let Some(address) = address.known_text()
        && names.is_list()
        && !names.contains_unknown()
        && !names.items().iter().any(|name| name.is(address))
    {
        let message = format!("this replaces kind's own `certSANs`, so {} will be missing", quote(address));
        problems
            .at(Code::DefaultReplaced, names, message)
            .note("without it, kubectl on your machine rejects the API server's certificate")
            .help("list it too");
    }
}
