//! The variables that patches see: the Cluster's, the class's defaults, and the builtins.

pub mod builtins;
mod defaults;
pub mod definitions;
pub mod topology;
mod values;

use std::collections::{HashMap, HashSet};

use super::{Group, Role};
use crate::base::{Span, limits};
use crate::catalog::Target;
use crate::diagnostic::Problems;
use crate::diagnostic::wording::nearest;
use crate::model::Document;
use crate::syntax::{Entry, Node};

/// The values and defaults that fail validation. Patches take them as unknown, so that each is reported once.
pub type Rejected = HashSet<Span>;

/// One group of one Cluster. Without a Cluster, the class's defaults count as set.
pub struct Scope<'a> {
    pub class: &'a Document,
    pub cluster: Option<&'a Document>,
    pub group: &'a Group<'a>,
    pub template: &'a Document,
}

pub fn of(scope: &Scope, target: Target, rejected: &Rejected, problems: &mut Problems) -> Node {
    let Scope { class, cluster, group, .. } = scope;
    let root = cluster.map_or(Node::MISSING, |cluster| &cluster.root);
    let mut given = by_name(root.at("spec.topology.variables"));
    let overrides = group.topology.at("variables.overrides");
    given.extend(by_name(overrides));
    let may_set_more = cluster.is_none_or(|cluster| cluster.partial)
        || [root.at("spec.topology.variables"), overrides].into_iter().any(may_have_other_names);
    let mut entries = Vec::new();
    for declared in declarations(class) {
        let (name, schema) = (declared.get("name").text_or(""), schema_of(declared));
        let value =
            given.remove(name).map_or(Node::MISSING, |one| one.get("value")).or(schema.get("default"));
        // A required variable that is missing is reported once, and not by each patch.
        let is_open = may_set_more || declared.get("required").boolean() == Some(true);
        if rejected.contains(&value.key) || value.is_null() && is_open {
            entries.push(Entry::new(name, unknown(name)));
        } else if !value.is_null() {
            entries.push(Entry::new(name, defaults::apply(value, schema, problems)));
        }
    }
    // Inline patches don't see the variables that a runtime extension declares.
    if may_omit_declarations(class) {
        entries.extend(given.into_iter().map(|(name, one)| Entry::new(name, one.get("value").clone())));
    }
    entries.push(Entry::new("builtin", builtins::of(scope, target)));
    Node::of_entries(Span::NONE, entries)
}

/// Every variable and property that can be set for a role, each with an unknown value.
pub fn all_possible(class: &Document, role: Option<Role>) -> Node {
    let declared =
        declarations(class).iter().map(|one| (one.get("name").text_or(""), outline(schema_of(one))));
    Node::map(Span::NONE, declared.chain([("builtin", builtins::all_possible(role))]))
}

fn outline(schema: &Node) -> Node {
    let properties = schema.get("properties").entries();
    if properties.is_empty() || schema.get("x-kubernetes-preserve-unknown-fields").is_written() {
        return unknown("value");
    }
    Node::map(Span::NONE, properties.iter().map(|property| (&*property.name, outline(&property.node))))
}

pub fn declarations(class: &Document) -> &[Node] {
    class.root.at("spec.variables").items()
}

/// Whether the class may have variables that the input does not show.
pub fn may_omit_declarations(class: &Document) -> bool {
    class.partial || may_have_other_names(class.root.at("spec.variables"))
}

fn may_have_other_names(list: &Node) -> bool {
    list.is_unknown() || list.items().iter().any(|item| item.is_unknown() || item.get("name").is_unknown())
}

/// The declared name that was probably meant. The class sets how many there are, so only the first are tried.
pub fn nearest_declared<'a>(written: &str, declared: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    nearest(written, declared.take(limits::SUGGESTED_VARIABLES))
}

fn by_name(list: &Node) -> HashMap<&str, &Node> {
    list.items().iter().filter_map(|item| Some((item.get("name").text()?, item))).collect()
}

fn schema_of(declared: &Node) -> &Node {
    declared.at("schema.openAPIV3Schema")
}

fn unknown(what: &str) -> Node {
    let name = what.replace(|next: char| !next.is_ascii_alphanumeric(), "-");
    Node::string(Span::NONE, &format!("<{}>", name.trim_start_matches('-')))
}
