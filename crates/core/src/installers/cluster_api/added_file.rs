//! Adds a file for a component to `files`, and finds the ClusterClass patches that would get in the way.

use super::kinds::{CLUSTER_CLASS, CONTROL_PLANE_TEMPLATE, config_spec_path};
use crate::diagnostic::wording::quote;
use crate::installers::host_file::{HostFile, NO_PLACE, mounted};
use crate::installers::kubeadm::fixes::extra_volume;
use crate::model::{Document, Plan, Site, Volume};
use crate::syntax::Node;
use crate::syntax::edit::spell::{list, map, string};

/// A patch that sets one of these as a whole discards what the template has in it.
const EDITED_FIELDS: [&str; 6] = [
    "/kubeadmConfigSpec",
    "/files",
    "/clusterConfiguration",
    "/apiServer",
    "/apiServer/extraArgs",
    "/apiServer/extraVolumes",
];

pub fn plan(volume: &Volume, content: &str, site: &Site) -> Result<Plan, String> {
    if site.document.is(&CONTROL_PLANE_TEMPLATE)
        && let Some(patch) = site.checked.iter().find_map(|one| find_patch(&one.document, &overwrites_fields))
    {
        return Err(format!(
            "{patch} replaces a whole field that the file, its volume or its flag would go in; make it add items instead"
        ));
    }
    let spec = site.document.root.at(config_spec_path(site.document).ok_or(NO_PLACE)?);
    let (mut plan, path) = mounted(volume, extra_volume(volume, site))?;
    if HostFile::all(spec.get("files")).iter().any(|file| file.path == path) {
        return Err(format!("`files` already has {}", quote(&path)));
    }
    let item = map([("path", string(&path)), ("content", string(content))]);
    plan.edits.extend(site.text.add(spec, &map([("files", list([item]))])).ok_or(NO_PLACE)?);
    Ok(plan)
}

pub fn patch_naming(document: &Document, flags: &[&str]) -> Option<String> {
    find_patch(document, &|definition| names_any(definition.get("jsonPatches"), flags))
}

fn find_patch(document: &Document, has_definition: &dyn Fn(&Node) -> bool) -> Option<String> {
    let patches = if document.is(&CLUSTER_CLASS) { document.root.at("spec.patches").items() } else { &[] };
    let patch = patches.iter().find(|patch| patch.get("definitions").items().iter().any(has_definition))?;
    Some(format!("the ClusterClass patch {}", quote(patch.get("name").text_or(""))))
}

fn overwrites_fields(definition: &Node) -> bool {
    let overwrites = |operation: &Node| {
        EDITED_FIELDS.iter().any(|field| operation.get("path").text_or("").ends_with(field))
    };
    definition.at("selector.kind").is(CONTROL_PLANE_TEMPLATE.name)
        && definition.get("jsonPatches").items().iter().any(overwrites)
}

/// A flag can be in a path, in a key, or anywhere in a template.
fn names_any(node: &Node, flags: &[&str]) -> bool {
    let mut texts = node.entries().iter().map(|entry| &*entry.name).chain(node.text());
    texts.any(|text| flags.iter().any(|flag| text.contains(flag)))
        || node.children().any(|child| names_any(child, flags))
}
