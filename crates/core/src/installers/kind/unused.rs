//! A patch that has no effect. kind says nothing about these.

use super::cluster::Cluster;
use super::generated::{PATCHABLE, api_version};
use super::patch::Patch;
use crate::base::NodeRole;
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Problems, Remedy};
use crate::installers::kubeadm::kinds::{CLUSTER, INIT, JOIN, V1BETA3, V1BETA4};
use crate::model::{Context, Kind};
use crate::rules::files::component_config::PROXY;

/// The first control-plane node runs `kubeadm init`. The others join, and download the rest from the cluster.
pub fn is_used_on(role: NodeRole, kind: &Kind) -> bool {
    (role == NodeRole::ControlPlane) != (*kind == JOIN)
}

/// `owner` is the role of the node that the patch belongs to, unless it is the whole Cluster's.
pub fn report(patch: &Patch, owner: Option<NodeRole>, cluster: &Cluster, context: &mut Context) {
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
            problem
                .notes
                .extend(cluster.differing_default().filter(|_| written == V1BETA4).map(str::to_owned));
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
    if owner.is_some() && [&INIT, &JOIN].contains(&kind) && patch.body.is_map() {
        problem.remedy(Remedy::replace(
            patch.kind.span,
            kind.name,
            if *kind == INIT { JOIN.name } else { INIT.name },
        ));
    }
}

/// A patch that applies to the assumed release, but not to the one that kind runs by default.
pub fn report_version_dependent(patch: &Patch, cluster: &Cluster, problems: &mut Problems) {
    if let Some((V1BETA3, place)) =
        patch.api_version.as_ref().map(|(version, place)| (version.as_str(), *place))
        && let Some(default) = cluster.differing_default()
    {
        let message = format!(
            "this patch applies to the assumed Kubernetes {}, but kind silently ignores it from 1.36",
            cluster.target.version
        );
        problems
            .add(Code::Unresolved, place, message)
            .note(default)
            .help("choose your Kubernetes version, or set the nodes' `image`");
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
