//! Groups kubeadm's documents by the node that they configure.

use std::collections::{HashMap, HashSet};

use super::kinds::{CLUSTER, INIT, JOIN, PATCH_FILE, RESET, UPGRADE};
use super::{CONSUMER, Host, ID, Machine, Network, Section, config_file, render, validate};
use crate::base::NodeRole;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::installers::host_file::HostFile;
use crate::model::{Context, Document, Rendered};
use crate::syntax::Node;

pub fn render_all(context: &mut Context, documents: &[&Document]) -> Rendered {
    let mut rendered = Rendered::default();
    let (patch_files, documents): (Vec<&Document>, Vec<_>) =
        documents.iter().partition(|document| document.is(&PATCH_FILE));
    config_file::check(context, &documents);
    let of_kind = |kind| documents.iter().copied().filter(move |document| document.is(kind));
    let clusters: HashMap<usize, &Document> = of_kind(&CLUSTER).map(|one| (one.unit, one)).collect();
    let only_cluster = if clusters.len() == 1 { clusters.values().next() } else { None };
    let cluster_of = |document: &Document| clusters.get(&document.unit).or(only_cluster).copied();
    let has_init: HashSet<usize> = of_kind(&INIT).filter_map(cluster_of).map(|one| one.unit).collect();

    for &document in &documents {
        let cluster = cluster_of(document);
        let target = context.target(cluster.map_or(Node::MISSING, Document::version_field));
        rendered.checked.push(document.check(context, target, CONSUMER));
        let cluster_section = Section::whole(cluster.map_or(Node::MISSING, |cluster| &cluster.root));
        let network = Network::of(cluster_section.node());
        let (role, node) = match document.kind {
            kind if *kind == CLUSTER => {
                validate::cluster(
                    Section::whole(&document.root),
                    &Network::of(&document.root),
                    target,
                    &mut context.problems,
                );
                validate::version(document.version_field(), &mut context.problems);
                if has_init.contains(&document.unit)
                    || !cluster.is_some_and(|own| std::ptr::eq(own, document))
                {
                    continue;
                }
                (NodeRole::ControlPlane, Node::MISSING)
            }
            kind if *kind == INIT => (NodeRole::ControlPlane, &document.root),
            kind if *kind == JOIN => (join_role(context, document, cluster.is_some()), &document.root),
            kind if *kind == RESET => {
                validate::reset(&document.root, target, &mut context.problems);
                continue;
            }
            kind if *kind == UPGRADE => {
                validate::upgrade(&document.root, target, &mut context.problems);
                continue;
            }
            _ => continue,
        };
        validate::node(node, target, &mut context.problems);
        let folder = node.at("patches.directory").text_or("");
        let in_folder = |file: &&Document| {
            HostFile::new(&format!("{folder}/{}", file.label.as_deref().unwrap_or_default()), &file.root)
        };
        let files: Vec<HostFile> = patch_files.iter().map(in_folder).collect();
        let machine = Machine {
            role,
            target,
            installer: ID,
            host: Host::of(context.options),
            drops_nulls: None,
            worker_taint: None,
            group: None,
            cluster: cluster_section,
            node: Section::whole(node),
            network: &network,
            files: &files,
            partial: cluster
                .map_or(document.partial || role == NodeRole::ControlPlaneJoin, |cluster| cluster.partial),
        };
        rendered.invocations.extend(render(context, &machine));
    }
    record_unapplied(&patch_files, &documents, &mut context.problems);
    rendered
}

/// The directory may also be given on kubeadm's command line.
fn record_unapplied(patch_files: &[&Document], documents: &[&Document], problems: &mut Problems) {
    if documents.iter().all(|document| document.root.at("patches.directory").set_text().is_none()) {
        for file in patch_files {
            let name = quote(file.label.as_deref().unwrap_or_default());
            let what = format!("the patch {name}, because no kubeadm document sets `patches.directory`");
            problems.not_checked(UncheckedKind::Patch, file.root.key, what);
        }
    }
}

fn join_role(context: &mut Context, join: &Document, has_cluster: bool) -> NodeRole {
    validate::discovery(&join.root, join.partial, &mut context.problems);
    let control_plane = join.root.get("controlPlane");
    if control_plane.is_null() {
        return NodeRole::Worker;
    }
    if !has_cluster {
        let message = "a joining node uses the cluster's stored ClusterConfiguration, so these flags are only the defaults";
        context
            .problems
            .at(Code::Unresolved, control_plane, message)
            .help("add that document to see the real ones")
            .hides(UncheckedKind::Document, "the ClusterConfiguration that the cluster stores");
    }
    NodeRole::ControlPlaneJoin
}
