//! The link from the user's machine to the node. The rule for all installers checks the one from the node to the Pod.

use std::rc::Rc;

use super::cluster::ClusterNode;
use crate::base::go::text::{below, clean_path};
use crate::catalog::Repeat;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, Remedy};
pub use crate::installers::host_file::path_on_node;
use crate::model::{CommandLine, FlagUse, Invocation};
use crate::syntax::edit::spell;
use crate::syntax::{Node, placeholder};

/// kubeadm writes these on each control-plane node, whether or not it mounts them.
const KUBECONFIGS: [&str; 5] =
    ["admin.conf", "super-admin.conf", "kubelet.conf", "controller-manager.conf", "scheduler.conf"];

/// `invocations` are those of one node.
pub fn check(invocations: &[Invocation], node: &ClusterNode, problems: &mut Problems) {
    for invocation in
        invocations.iter().filter(|one| one.mounts.iter().flatten().any(|mount| !mount.span.is_none()))
    {
        let line = CommandLine::parse(invocation);
        let wins = |one: &FlagUse| {
            one.facts.repeat() != Repeat::LastWins
                || line.last(&one.name).is_some_and(|last| last.index == one.index)
        };
        let inputs = line.uses.iter().filter(|one| {
            line.shows_mounts
                && one.is_known
                && one.arg.is_own()
                && one.facts.is_path()
                && !one.facts.is_output()
        });
        for one in inputs.filter(|one| wins(one)) {
            for path in one.paths().iter().map(|path| clean_path(path.trim())) {
                let Some((volume, on_node)) = path_on_node(invocation, &path) else { continue };
                if volume.span.is_none()
                    || is_from_kubeadm(&on_node, invocations)
                    || is_mounted(&on_node, node.fields)
                {
                    continue;
                }
                let message = format!(
                    "{} can't see {}, because nothing puts {} on the node {}",
                    invocation.program.component,
                    quote(&path),
                    quote(&on_node),
                    quote(&node.name)
                );
                let problem = problems.add(Code::UnmountedPath, one.arg.name_span, message);
                if invocation.has_unseen_patches {
                    problem.unless_patched();
                }
                problem
                    .cause(one.value_span)
                    .related(
                        volume.span,
                        "this volume's `hostPath` is a path on the node, not on your machine",
                    )
                    .note("unless the node's image contains the file")
                    .help("add it to the node's `extraMounts`")
                    .remedy(Remedy::Mount {
                        name: one.arg.name_span,
                        path,
                        is_folder: false,
                        is_output: false,
                    });
            }
        }
    }
}

/// Each path that the node's `extraMounts` provide, and where on the user's machine it comes from.
pub fn sources(node: &Node) -> Rc<[(String, Node)]> {
    let source = |mount: &Node| {
        let path = clean_path(mount.get("containerPath").set_text()?);
        Some((
            path,
            spell::map([("hostPath", spell::string(&clean_path(mount.get("hostPath").text_or(""))))]),
        ))
    };
    node.get("extraMounts").items().iter().filter_map(source).collect()
}

/// Whether the node's `extraMounts` provide a path, or may do so behind a placeholder.
pub fn is_mounted(path: &str, node: &Node) -> bool {
    let mounts = node.get("extraMounts");
    let may_provide =
        |mount: &Node| mount.is_unknown() || mount.get("containerPath").is_unknown() || provides(mount, path);
    placeholder::is_in(path) || mounts.is_unknown() || mounts.items().iter().any(may_provide)
}

/// Whether this item of `extraMounts` puts the path on the node.
pub fn provides(mount: &Node, path: &str) -> bool {
    mount.get("containerPath").set_text().is_some_and(|target| below(path, &clean_path(target)).is_some())
}

fn is_from_kubeadm(path: &str, invocations: &[Invocation]) -> bool {
    let mut built_in =
        invocations.iter().flat_map(|one| one.mounts.iter().flatten()).filter(|mount| mount.span.is_none());
    built_in.any(|mount| below(path, &mount.host_path).is_some())
        || path.strip_prefix("/etc/kubernetes/").is_some_and(|name| KUBECONFIGS.contains(&name))
}
