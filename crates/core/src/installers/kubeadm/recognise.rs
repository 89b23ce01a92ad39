//! Recognises a part of a kubeadm configuration that has no header.

use super::kinds::{CLUSTER, INIT, JOIN};
use crate::base::Component;
use crate::model::{Clues, Confidence, Fragment, Kind, Match, ReadAs, guess_component};
use crate::syntax::{Entry, Node};

static CLUES: Clues = Clues {
    choices: &[(ReadAs::Kubeadm, &CLUSTER), (ReadAs::KubeadmInit, &INIT), (ReadAs::KubeadmJoin, &JOIN)],
    paths: &[
        (&CLUSTER, &["apiServer", "controllerManager", "scheduler.extraArgs", "etcd.local", "etcd.external"]),
        (&CLUSTER, &["extraArgs", "apiserver.extraArgs", "controlPlaneEndpoint"]),
        (&CLUSTER, &["networking.podSubnet", "networking.serviceSubnet"]),
        (&JOIN, &["discovery.bootstrapToken", "discovery.file"]),
        (&INIT, &["nodeRegistration", "kubeletExtraArgs", "localAPIEndpoint", "bootstrapTokens"]),
    ],
    confidence: Confidence::Likely,
    args_keys: &["extraArgs"],
};

pub fn recognise(fragment: &Fragment) -> Option<Match> {
    let mut found = for_kubelet(with_args_key(fragment)).matching(&CLUES)?;
    if let [(kind, root)] = &found.parts[..]
        && **kind == CLUSTER
    {
        found.parts = split_off_init(root);
    }
    Some(found)
}

/// Wraps a bare list of names and values in `extraArgs`. A bare map is wrapped only if the user names its component.
pub fn with_args_key(fragment: &Fragment) -> Fragment {
    let is_pair = ["name", "value"].iter().all(|key| fragment.first_item().get(key).is_written());
    let entries = fragment.root.entries();
    let is_flat_map = !entries.is_empty() && entries.iter().all(|entry| entry.node.text().is_some());
    let is_args = match fragment.read_as.and_then(ReadAs::component) {
        Some(_) => is_pair || is_flat_map && guess_component(&fragment.root).is_some(),
        None => is_pair && guess_component(&fragment.root).is_some(),
    };
    if is_args { fragment.under("extraArgs") } else { fragment.clone() }
}

/// kubeadm has a key of its own for the kubelet's flags.
fn for_kubelet(fragment: Fragment) -> Fragment {
    let [entry] = fragment.root.entries() else { return fragment };
    let component = || match fragment.read_as {
        Some(choice) => choice.component(),
        None => guess_component(&entry.node),
    };
    if &*entry.name != "extraArgs" || component() != Some(Component::Kubelet) {
        return fragment;
    }
    let renamed = Entry { name: "kubeletExtraArgs".into(), ..entry.clone() };
    Fragment {
        root: Node { key: fragment.root.key, ..Node::of_entries(fragment.root.span, vec![renamed]) },
        ..fragment
    }
}

/// People often paste a ClusterConfiguration and an InitConfiguration as one document.
fn split_off_init(root: &Node) -> Vec<(&'static Kind, Node)> {
    let is_of_node =
        |entry: &Entry| matches!(&*entry.name, "nodeRegistration" | "localAPIEndpoint" | "bootstrapTokens");
    let (of_node, of_cluster): (Vec<Entry>, Vec<Entry>) =
        root.entries().iter().cloned().partition(is_of_node);
    let part = |(kind, entries): (&'static Kind, Vec<Entry>)| {
        Some((kind, Node { key: entries.first()?.node.key, ..Node::of_entries(root.span, entries) }))
    };
    [(&CLUSTER, of_cluster), (&INIT, of_node)].into_iter().filter_map(part).collect()
}
