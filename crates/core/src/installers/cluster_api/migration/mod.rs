//! Cluster API v1beta1 to v1beta2. Each object is converted as a tree, and its text is then edited to match.

mod class;
mod conditions;
mod contents;
mod emptiness;
mod flag_list;
mod operations;
mod prune;
mod rewrite;
mod rules;
mod templated;
mod tree;
mod upgrade;
mod values;

use super::kinds::CLUSTER_CLASS;
use super::moves::moved_fields;
use crate::model::{ConvertTo, Migration, Pass, header};
use crate::syntax::Node;
use crate::syntax::edit::Departure;
use crate::syntax::edit::spell::string;
use upgrade::Log;

pub static TO_V1BETA2: Migration = Migration {
    to: ConvertTo::V1beta2,
    from: &[
        "cluster.x-k8s.io/v1beta1",
        "controlplane.cluster.x-k8s.io/v1beta1",
        "bootstrap.cluster.x-k8s.io/v1beta1",
        "addons.cluster.x-k8s.io/v1beta1",
    ],
    // A class that is v1beta2 may have v1beta1 templates.
    also_edits: |document| {
        document.is(&CLUSTER_CLASS) && header(&document.root, "apiVersion").is("cluster.x-k8s.io/v1beta2")
    },
    keeps_flags: true,
    patches: |document| {
        if document.is(&CLUSTER_CLASS) { document.root.at("spec.patches").items() } else { &[] }
    },
    steps: &[convert],
    note_on: |_| None,
    moved_fields,
};

fn convert(pass: &mut Pass) -> Option<()> {
    let objects: Vec<_> =
        pass.documents.iter().map(|document| (document.kind.name, &document.root)).collect();
    let templates = class::Templates::new(&objects);
    for &(kind, old) in &objects {
        let mut log = Log::default();
        let new = match converted(kind, old, &templates, &mut log) {
            Ok(new) => new,
            Err(reason) => return pass.refuse(reason),
        };
        pass.edits.extend(rewrite::edits(pass.text, old, &new)?);
        pass.departures.append(&mut log.departures);
        pass.notes.append(&mut log.notes);
    }
    Some(())
}

fn converted(kind: &str, old: &Node, templates: &class::Templates, log: &mut Log) -> Result<Node, String> {
    let mut new = old.clone();
    if !header(old, "apiVersion").text_or("").ends_with("/v1beta2") {
        new = upgrade::object(kind, old, log)?;
        prune::within(&mut new, prune::type_at(kind, ""), log);
        if old.get("spec").is_written() && !new.get("spec").is_written() {
            log.notes.push(format!(
                "a {kind} sets nothing, and v1beta2 rejects empty sections, so its `spec` is left out"
            ));
        }
        let name = old.entries().iter().rfind(|entry| entry.name.eq_ignore_ascii_case("apiVersion"));
        if let Some(field) = name.and_then(|entry| tree::at_mut(&mut new, &entry.name)) {
            raise_version(field, log);
        }
    }
    if kind == CLUSTER_CLASS.name {
        class::convert(&mut new, templates, log)?;
    }
    Ok(new)
}

fn raise_version(field: &mut Node, log: &mut Log) {
    if let Some(group) = field.text().and_then(|text| text.strip_suffix("/v1beta1")) {
        log.departures.push(Departure::respelt(field.span));
        field.value = string(&format!("{group}/v1beta2")).value;
    }
}
