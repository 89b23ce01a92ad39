//! Cluster API v1beta1 to v1beta2. Each object is converted as a tree, and its text is then edited to match.

mod class;
mod conditions;
mod contents;
mod flag_list;
mod operations;
mod prune;
mod rewrite;
mod rules;
mod templated;
mod tree;
mod upgrade;
mod values;

use std::collections::HashSet;

use super::kinds::CLUSTER_CLASS;
use super::moves::moved_fields;
use crate::model::{ConvertTo, Document, Migration, Pass, header};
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
    ],
    steps: &[convert],
    note_on: |_| None,
    moved_fields,
};

/// Kinds that kubeargs doesn't check, but that belong to a set. A class that is v1beta2 may have v1beta1 templates.
const COMPANIONS: [(&str, &str); 4] = [
    ("MachineHealthCheck", "cluster.x-k8s.io/v1beta1"),
    ("ClusterResourceSet", "addons.cluster.x-k8s.io/v1beta1"),
    ("ClusterResourceSetBinding", "addons.cluster.x-k8s.io/v1beta1"),
    ("ClusterClass", "cluster.x-k8s.io/v1beta2"),
];

fn convert(pass: &mut Pass) -> Option<()> {
    let objects = objects(pass.documents);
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

/// The kind and the root of each object to convert.
fn objects(documents: &[Document]) -> Vec<(&'static str, &Node)> {
    let mut objects: Vec<_> = documents.iter().map(|document| (document.kind.name, &document.root)).collect();
    let mut seen = HashSet::new();
    let streams = documents.iter().filter_map(|document| document.stream.as_ref());
    for root in streams.filter(|(roots, _)| seen.insert(roots.as_ptr())).flat_map(|(roots, _)| roots.iter()) {
        for root in std::iter::once(root).chain(root.get("items").items()) {
            let is_it = |(kind, version): &(&str, &str)| {
                root.get("kind").is(kind) && root.get("apiVersion").is(version)
            };
            objects.extend(COMPANIONS.into_iter().find(is_it).map(|(kind, _)| (kind, root)));
        }
    }
    objects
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
