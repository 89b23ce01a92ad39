//! Recognises a part of a kubeadm configuration that has no header.

use super::kinds::{CLUSTER, INIT, JOIN};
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
    let mut found = with_args_key(fragment).matching(&CLUES)?;
    if let [(kind, root)] = &found.parts[..]
        && **kind == CLUSTER
    {
        found.parts = split_off_init(root);
    }
    Some(found)
}

/// Wraps a bare list of names and values in `extraArgs`.
pub fn with_args_key(fragment: &Fragment) -> Fragment {
    let is_pair = ["name", "value"].iter().all(|key| fragment.first_item().get(key).is_written());
    if is_pair && guess_component(&fragment.root).is_some() {
        fragment.under("extraArgs")
    } else {
        fragment.clone()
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
