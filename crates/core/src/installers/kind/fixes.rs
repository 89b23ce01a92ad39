//! The edits that fixes make to a Cluster. A flag is in a patch, and the patch is a string in the Cluster.

use super::mounts::{is_mounted, path_on_node, provides};
use super::schema::{CLUSTER, is_control_plane};
use crate::diagnostic::wording::quote;
use crate::installers::kubeadm::fixes::{extra_volume, volume_list};
use crate::installers::kubeadm::kinds::args_path;
use crate::model::{Plan, Repeats, Site, Volume};
use crate::syntax::Node;
use crate::syntax::edit::pair;
use crate::syntax::edit::spell::{self, list, map, nest, plain, string};

/// Adds whichever of the two links is missing: the Pod's volume, and each control-plane node's mount.
pub fn mount(volume: &Volume, site: &Site) -> Option<Plan> {
    let cluster = cluster_around(site)?;
    let (mut plan, on_node) = match path_on_node(volume.invocation, volume.wanted) {
        Some((_, on_node)) => (Plan::new("", Vec::new()), on_node),
        None => (add_volume(volume, site)?, volume.wanted.to_owned()),
    };
    if volume.is_output {
        return Some(plan);
    }
    let nodes = cluster.get("nodes").items();
    let of_other_node =
        nodes.iter().flat_map(|node| node.get("extraMounts").items()).find(|mount| provides(mount, &on_node));
    let (local, target) = match of_other_node {
        Some(mount) => (mount.get("hostPath").set_text()?.to_owned(), mount.get("containerPath").text()?),
        None => (format!("./{}", on_node.rsplit('/').next()?), &*on_node),
    };
    let item =
        map([("hostPath", string(&local)), ("containerPath", string(target)), ("readOnly", plain(true))]);
    let mounts = ("extraMounts", list([item]));
    let mut edits = Vec::new();
    if nodes.is_empty() {
        edits = site
            .text
            .add(cluster, &nest("nodes", list([map([("role", string("control-plane")), mounts.clone()])])))?;
    }
    for node in nodes.iter().filter(|node| is_control_plane(node) && !is_mounted(&on_node, node)) {
        edits.extend(site.text.add(node, &map([mounts.clone()]))?);
    }
    if !edits.is_empty() {
        // Where the file is on the user's machine is a guess.
        (plan.how, plan.needs_review) = (format!("and add {} to `extraMounts`", quote(&local)), true);
        plan.edits.extend(edits);
    }
    Some(plan)
}

/// A patch's `extraVolumes` replaces any earlier list, so the volume joins the list that wins.
fn add_volume(volume: &Volume, site: &Site) -> Option<Plan> {
    let mut written =
        volume.invocation.mounts.iter().flatten().filter(|mount| !mount.span.is_none()).peekable();
    if written.peek().is_none() {
        return extra_volume(volume, site);
    }
    let winner = written.find_map(|mount| {
        Site::at(site.checked, site.text.raw, mount.span)?.up(2).filter(|list| list.is_list())
    })?;
    Some(Plan::new("", site.text.add(winner, &volume_list(volume))?))
}

/// A JSON patch is the only way to repeat a flag, and only v1beta4 has a list to append to.
pub fn by_json_patch(repeats: &Repeats) -> Option<Plan> {
    let (site, patched) = (repeats.site, repeats.site.document.kind);
    if !repeats.invocation.takes_list {
        return None;
    }
    let path = format!("/{}/-", args_path(repeats.invocation.program.component)?.replace('.', "/"));
    let operation = |value: &String| {
        map([("op", string("add")), ("path", string(&path)), ("value", pair(repeats.name, value))])
    };
    let operations = spell::block(&list(repeats.values[1..].iter().map(operation)), 0);
    let item = map([
        ("group", string(patched.group)),
        ("version", string("v1beta4")),
        ("kind", string(patched.name)),
        ("patch", string(&operations)),
    ]);
    let cluster = cluster_around(site)?;
    let owner = cluster
        .get("nodes")
        .items()
        .iter()
        .find(|node| node.span.contains(site.document.root.key))
        .unwrap_or(cluster);
    let mut edits = repeats.delete(repeats.entries.get(1..)?)?;
    edits.extend(site.text.add(owner, &nest("kubeadmConfigPatchesJSON6902", list([item])))?);
    Some(Plan::new("with a JSON patch", edits))
}

fn cluster_around<'a>(site: &Site<'a>) -> Option<&'a Node> {
    let mut documents = site.checked.iter().map(|checked| &checked.document);
    documents
        .find(|document| document.is(&CLUSTER) && document.root.span.contains(site.document.root.key))
        .map(|document| &document.root)
}
