//! The edits that fixes make to a kubeadm configuration.

use super::kinds::{CLUSTER, INIT, JOIN, V1BETA3, V1BETA4};
use super::migration::keeping_repeats;
use crate::base::{Component, Source};
use crate::model::{Document, Plan, Repeats, Site, Volume, header, new_document};
use crate::syntax::Node;
use crate::syntax::edit::spell::{self, list, map, nest, string};
use crate::syntax::edit::{Edit, pair};

const PATCH_FOLDER: &str = "/etc/kubernetes/patches";

pub fn extra_volume(volume: &Volume, site: &Site) -> Option<Plan> {
    let edits =
        site.text.add(site.up(site.flag_level() + 2)?, &map([("extraVolumes", volume_list(volume))]))?;
    Some(Plan::new("", edits))
}

pub fn volume_list(volume: &Volume) -> Node {
    let host_fields = [("hostPath", string(volume.path)), ("pathType", string(volume.path_type))];
    list([map(volume.mount_fields().into_iter().chain(host_fields))])
}

pub fn as_list(repeats: &Repeats) -> Option<Plan> {
    let site = repeats.site;
    let args = site.up(site.flag_level() + 1)?;
    if !args.is_list() {
        return keeping_repeats(site.text, site.document);
    }
    let missing =
        repeats.values.iter().filter(|value| repeats.entries.iter().all(|arg| arg.value() != *value));
    Some(Plan::new(
        "in the list",
        site.text.add(args, &list(missing.map(|value| pair(repeats.name, value))))?,
    ))
}

/// A patch appends its values after kubeadm has sorted the flags.
pub fn by_patch_file(repeats: &Repeats) -> Option<Plan> {
    let (site, document) = (repeats.site, repeats.site.document);
    let (patch, mut edits) = move_to_patch(repeats)?;
    let is_control_plane =
        |one: &&Document| one.is(&INIT) || one.is(&JOIN) && one.root.get("controlPlane").is_written();
    let documents = || site.checked.iter().map(|checked| &checked.document);
    let is_only_cluster = documents().all(|one| !one.is(&CLUSTER) || one.unit == document.unit);
    let nodes: Vec<_> = documents()
        .filter(is_control_plane)
        .filter(|one| is_only_cluster || one.unit == document.unit)
        .collect();
    let mut elsewhere = Vec::new();
    for node in nodes.iter().filter(|node| node.root.at("patches.directory").set_text().is_none()) {
        if node.is_editable && node.root.span.start > site.text.raw.len() {
            elsewhere.push((node.root.clone(), patch_folder_field()));
            continue;
        }
        // A node that can't be edited would not get the patch.
        Site::at(site.checked, site.text.raw, node.root.span)?;
        edits.extend(site.text.add(&node.root, &patch_folder_field())?);
    }
    if !nodes.iter().any(|node| node.is(&INIT)) {
        let api_version = header(&document.root, "apiVersion").text_or(if site.flag_level() == 1 {
            V1BETA4
        } else {
            V1BETA3
        });
        edits.push(new_document(site.text, document, api_version, &INIT, &patch_folder_field())?);
    }
    let folder = patch_folder(nodes.first().map_or(Node::MISSING, |node| &node.root));
    let file = Source::new(format!("{folder}/{}", patch.name()), patch.text());
    Some(Plan { file: Some(file), elsewhere, ..Plan::new("with a kubeadm patch in a second file", edits) })
}

/// A patch with every value but the first, and the edits that delete those from the args.
pub fn move_to_patch(repeats: &Repeats) -> Option<(Source, Vec<Edit>)> {
    let component = repeats.invocation.program.component;
    if component == Component::Kubelet {
        return None;
    }
    let edits = repeats.delete(repeats.entries.get(1..)?)?;
    Some((appending_patch(component, repeats.name, &repeats.values[1..]), edits))
}

/// A kubeadm patch that appends values of a flag.
pub fn appending_patch(component: Component, flag: &str, values: &[String]) -> Source {
    let operation = |value: &String| {
        map([
            ("op", string("add")),
            ("path", string("/spec/containers/0/command/-")),
            ("value", string(&format!("--{flag}={value}"))),
        ])
    };
    Source::new(format!("{component}-{flag}+json.yaml"), spell::block(&list(values.iter().map(operation)), 0))
}

/// The patch directory of an InitConfiguration or a JoinConfiguration, or the usual one.
pub fn patch_folder(node: &Node) -> &str {
    node.at("patches.directory").text_or(PATCH_FOLDER).trim_end_matches('/')
}

pub fn patch_folder_field() -> Node {
    nest("patches.directory", string(PATCH_FOLDER))
}
