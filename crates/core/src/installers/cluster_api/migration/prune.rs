//! Leaves out the empty values that v1beta2 rejects.

use super::tree;
use super::upgrade::Log;
use crate::installers::cluster_api::kinds::{ALL, SCHEMA};
use crate::schema::{Shape, Type};
use crate::syntax::Node;
use crate::syntax::edit::Departure;

/// The type of a field in v1beta2.
pub fn type_at(kind: &str, path: &str) -> &'static Type {
    let known = ALL.iter().find(|one| one.name == kind && one.schema.is_some());
    let root = known.and_then(|one| SCHEMA.root(one.name, &format!("{}/v1beta2", one.group)));
    path.split('/').filter(|step| !step.is_empty()).fold(root.unwrap_or(Type::ANY), child_type)
}

fn child_type(of: &'static Type, name: &str) -> &'static Type {
    match &of.shape {
        Shape::List(item) => item,
        _ => SCHEMA
            .fields_within(of)
            .iter()
            .find(|field| field.name == name)
            .map_or(Type::ANY, |field| &field.of),
    }
}

pub fn within(node: &mut Node, of: &'static Type, log: &mut Log) {
    if let Shape::List(item) = &of.shape {
        return tree::items_mut(node).into_iter().flatten().for_each(|one| within(one, item, log));
    }
    let Some(entries) = tree::entries_mut(node) else { return };
    entries.retain_mut(|entry| {
        let of = child_type(of, &entry.name);
        within(&mut entry.node, of, log);
        let is_kept = !is_rejected(&entry.node, of);
        if !is_kept {
            log.departures.push(Departure::respelt(entry.node.span));
        }
        is_kept
    });
}

/// Whether v1beta2 rejects the value for being empty.
pub fn is_rejected(node: &Node, of: &'static Type) -> bool {
    let needs_fields = node.is_map() && SCHEMA.fields_within(of).iter().any(|field| field.of.is_required());
    (tree::is_empty(node) || node.integer() == Some(0)) && (of.has_minimum() || needs_fields)
}
