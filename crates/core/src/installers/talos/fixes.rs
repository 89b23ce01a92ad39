//! The edits that fixes make to a machine config or a patch.

use super::kinds::{COMPONENT_KEYS, JSON_PATCH, MAIN};
use crate::base::Component;
use crate::installers::host_file::{NO_PLACE, path_on_node};
use crate::model::{Plan, Repeats, Site, Volume};
use crate::syntax::Node;
use crate::syntax::edit::spell::{self, list, map, nest, plain, string};

/// Only the three static Pods take volumes, and their documents of 1.14 don't.
pub fn mount(volume: &Volume, host_path: &str, site: &Site) -> Option<Plan> {
    let component = volume.invocation.program.component;
    let keys =
        COMPONENT_KEYS.iter().find(|keys| keys.component == component && component != Component::Etcd)?;
    let fields = [
        ("hostPath", string(host_path)),
        ("mountPath", string(volume.path)),
        ("readonly", plain(!volume.is_output)),
    ];
    let (root, volumes) = (&site.document.root, list([map(fields)]));
    let is_json = site.document.is(&JSON_PATCH);
    let has_list = volume.invocation.mounts.iter().flatten().any(|mount| !mount.span.is_none());
    let how = if is_json && !has_list { "and replace any `extraVolumes` that the config has" } else { "" };
    let additions = if is_json {
        let (end, value) = if has_list { ("/-", volumes.items()[0].clone()) } else { ("", volumes) };
        let path = format!("/{}/extraVolumes{end}", keys.section.replace('.', "/"));
        list([map([("op", string("add")), ("path", string(&path)), ("value", value)])])
    } else if site.document.is(&MAIN) {
        nest(keys.section, nest("extraVolumes", volumes))
    } else {
        return None;
    };
    // Only `/var` is writable on the host, and a JSON patch may replace a list that the input does not show.
    let needs_review = is_json || !host_path.starts_with("/var/");
    Some(Plan { needs_review, ..Plan::new(how, site.text.add(root, &additions)?) })
}

/// Talos creates files only below `/var`.
pub fn add_file(volume: &Volume, content: &str, site: &Site) -> Result<Plan, String> {
    if !site.document.is(&MAIN) || site.document.within.is_some() {
        return Err(NO_PLACE.to_owned());
    }
    let (mut plan, path) = match path_on_node(volume.invocation, volume.wanted) {
        Some((_, path)) if path.starts_with("/var/") => (Plan::new("", Vec::new()), path),
        Some(_) => return Err(NO_PLACE.to_owned()),
        None => (
            mount(volume, &format!("/var{}", volume.path), site).ok_or(NO_PLACE)?,
            format!("/var{}", volume.wanted),
        ),
    };
    let file = map([
        ("path", string(&path)),
        ("op", string("create")),
        ("permissions", plain("0o644")),
        ("content", string(content)),
    ]);
    plan.edits
        .extend(site.text.add(&site.document.root, &nest("machine.files", list([file]))).ok_or(NO_PLACE)?);
    Ok(plan)
}

/// From 1.13, a list gives one flag for each item. Before that, the trial of this fix fails.
pub fn as_list(repeats: &Repeats) -> Option<Plan> {
    let (text, first) = (repeats.site.text, repeats.entries.first()?);
    let site = Site::at(repeats.site.checked, text.raw, first.value_span)?;
    let values = list(repeats.values.iter().map(|value| string(value)));
    let edits = match site.up(1).filter(|parent| Node::is_list(parent)) {
        Some(items) => {
            let is_missing = |value: &&Node| repeats.entries.iter().all(|arg| !value.is(arg.value()));
            text.add(items, &list(values.items().iter().filter(is_missing).cloned()))?
        }
        None => [
            repeats.delete(&repeats.entries[1..])?,
            vec![text.replace(first.value_span, &spell::flow(&values))],
        ]
        .concat(),
    };
    Some(Plan::new("as a list", edits))
}
