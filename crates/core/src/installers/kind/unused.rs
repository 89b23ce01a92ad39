//! A patch that has no effect. kind says nothing about these.

use std::collections::BTreeMap;

use super::cluster::Cluster;
use super::generated::{PATCHABLE, api_version};
use super::patch::{Patch, Patches};
use crate::base::NodeRole;
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Problems, Remedy};
use crate::installers::kubeadm::kinds::{CLUSTER, INIT, JOIN};
use crate::model::{Context, Kind};
use crate::rules::files::component_config::PROXY;

/// The first control-plane node runs `kubeadm init`. The others join, and download the rest from the cluster.
pub fn is_used_on(role: NodeRole, kind: &Kind) -> bool {
    match role {
        NodeRole::ControlPlane => *kind != JOIN,
        _ => *kind == JOIN,
    }
}

/// Reports the patches that have no effect, and returns the others with their targets. `own` has each node's patches.
pub fn check<'a>(
    shared: &'a Patches,
    own: &'a [Patches],
    cluster: &Cluster,
    context: &mut Context,
) -> Vec<(&'a Patch, &'static Kind)> {
    // An excerpt may leave out the nodes that join.
    let has_joiners = cluster.nodes.len() > 1 || cluster.is_partial;
    let owners =
        [(shared, None)].into_iter().chain(own.iter().zip(cluster.nodes.iter().map(|node| Some(node.role))));
    let (mut used, mut unused) = (BTreeMap::new(), Vec::new());
    for (patches, owner) in owners {
        let is_used = |kind: &&Kind| match owner {
            Some(role) => is_used_on(role, kind) || cluster.is_partial && **kind == JOIN,
            None => **kind != JOIN || has_joiners,
        };
        let targets: Vec<_> = patches.all.iter().map(|patch| patch.target(cluster).filter(is_used)).collect();
        let uses_any = targets.iter().any(Option::is_some);
        for (patch, target) in patches.all.iter().zip(targets) {
            match target {
                Some(kind) => _ = used.insert(patch.place, (patch, kind)),
                None => unused.push((patch, owner, uses_any)),
            }
        }
    }
    // Through an alias, several nodes can share a list that has a patch for each of them.
    for (patch, owner, _) in
        unused.into_iter().filter(|(patch, _, uses_any)| !(*uses_any && used.contains_key(&patch.place)))
    {
        report(patch, owner, used.contains_key(&patch.place), cluster, context);
    }
    used.into_values().collect()
}

/// `owner` is the role of the node that the patch belongs to, unless it is the whole Cluster's.
fn report(patch: &Patch, owner: Option<NodeRole>, is_shared: bool, cluster: &Cluster, context: &mut Context) {
    let Some(kind) = PATCHABLE.into_iter().find(|kind| patch.kind.is(kind.name)) else {
        return unknown_kind(patch, &mut context.problems);
    };
    let generated = api_version(cluster, kind);
    if let Some((written, place)) = patch.api_version.as_ref().filter(|(written, _)| written != generated) {
        let message = format!(
            "kind silently ignores this patch, because it is for {} and kind generates `{generated}`",
            quote(written)
        );
        let problem = context.problems.add(Code::IgnoredField, *place, message);
        if patch.body.is_list() && written.split('/').filter(|part| !part.is_empty()).count() < 2 {
            problem.help("give both `group` and `version`, or neither");
        } else {
            problem.help("rewrite it for that version, unless it is meant for other releases");
        }
        if kind.group == CLUSTER.group {
            problem.note(format!(
                "{}, with kind {}",
                cluster.target.reason(&context.sources),
                cluster.kind_version
            ));
        }
        return;
    }
    let (reason, help) = match owner {
        _ if *kind == PROXY && !cluster.runs_kube_proxy() => ("`kubeProxyMode` is `none`", None),
        None => ("no node joins this cluster", Some("for the only node, patch the InitConfiguration")),
        Some(NodeRole::ControlPlane) => {
            ("the first control-plane node doesn't join", Some("use `kind: InitConfiguration` on this node"))
        }
        Some(_) if *kind == INIT => (
            "only the first control-plane node uses an InitConfiguration",
            Some("use `kind: JoinConfiguration` on this node"),
        ),
        Some(_) => (
            "a joining node takes this document from the cluster",
            Some("move the patch to the Cluster's own list, where it applies to all nodes"),
        ),
    };
    let problem = context.problems.add(
        Code::IgnoredField,
        patch.place,
        format!("this patch has no effect, because {reason}"),
    );
    problem.help = help.map(str::to_owned);
    // A patch that another node uses through an alias must keep its kind.
    if owner.is_some() && !is_shared && [&INIT, &JOIN].contains(&kind) && patch.body.is_map() {
        problem.remedy(Remedy::replace(
            patch.kind.span,
            kind.name,
            if *kind == INIT { JOIN.name } else { INIT.name },
        ));
    }
}

fn unknown_kind(patch: &Patch, problems: &mut Problems) {
    let (written, names) = (patch.kind.text_or(""), PATCHABLE.map(|kind| kind.name));
    let reason = if written.is_empty() {
        "it has no `kind`".to_owned()
    } else {
        format!("kind generates no {} document", quote(written))
    };
    let problem = problems.add(
        Code::IgnoredField,
        patch.place,
        format!("this patch is silently ignored, because {reason}"),
    );
    match nearest(written, names) {
        Some(near) => problem.help(format!("did you mean `{near}`?")).remedy(Remedy::replace(
            patch.kind.span,
            written,
            near,
        )),
        None => problem.help(format!("`kind` must be {}", one_of(names))),
    };
}
