//! The references that `neighbours.rs` follows within one input, for finding their targets in other files.

use super::class::{class_name, class_namespace, groups_in};
use super::kinds::{self, CLUSTER, CLUSTER_CLASS};
use super::neighbours::machine_spec;
use crate::model::{Document, Links, Name, Reference, Relation};
use crate::syntax::Node;

pub fn of(document: &Document) -> Links {
    let root = &document.root;
    let namespace = root.at("metadata.namespace").known_text();
    let to_object = |relation, reference: &Node| {
        Reference::new(relation, reference.get("kind").text()?, reference.get("name"), namespace)
    };
    let mut references = Vec::new();
    if document.is(&CLUSTER) {
        let written = class_namespace(document);
        let of_class = if written.is_null() { namespace } else { written.known_text() };
        references.push(Reference::new(Relation::Shares, CLUSTER_CLASS.name, class_name(document), of_class));
        references.push(to_object(Relation::Owns, root.at("spec.controlPlaneRef")));
    } else if document.is(&CLUSTER_CLASS) {
        references.extend(groups_in(root).iter().map(|group| to_object(Relation::Shares, group.reference())));
    } else {
        let cluster = match kinds::configures_machines(document) {
            true => root.at("metadata.labels").get("cluster.x-k8s.io/cluster-name"),
            false => root.at("spec.clusterName"),
        };
        references.push(Reference::new(Relation::BelongsTo, CLUSTER.name, cluster, namespace));
        references.push(to_object(Relation::Shares, machine_spec(document).at("bootstrap.configRef")));
    }
    Links {
        object: Some(Name::of_object(document.kind.name, root)),
        is_cluster: document.is(&CLUSTER),
        references: references.into_iter().flatten().collect(),
    }
}
