//! kind's `Cluster`: how it is recognised, and how kind decodes it.

use super::contents::CONTENTS;
use std::rc::Rc;

use super::cluster::DEFAULT_IMAGE_MINOR;
use super::generated::{PATCHABLE, patch_targets};
use crate::base::Component;
use crate::model::{Confidence, Fragment, Hints, Kind, Match, group_of};
use crate::schema::{ArgsField, ArgsForm, Schema, Shape, Type};
use crate::syntax::scalar::{self, Scalar};
use crate::syntax::{Entry, Node, Style, Value};

static SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/kind.tsv"));

pub static CLUSTER: Kind = Kind {
    claims: |kind, api_version, root| {
        api_version.is_some_and(|version| group_of(version) == "kind.sigs.k8s.io")
            || kind.fits_group(api_version, {
                // Other tools, such as Omni, also have a Cluster with a `name` and no `apiVersion`.
                let has_name =
                    root.has_any(&["name"]) && (api_version.is_some() || root.entries().len() <= 2);
                has_name || root.has_any(&["nodes", "networking", "featureGates"]) || root.has_any(OWN_FIELDS)
            })
    },
    version_field: |root| first_control_plane(root).get("image"),
    args_at: |parent, field| {
        ((parent, field) == ("Cluster", "featureGates"))
            .then_some(ArgsField { component: Component::ApiServer, form: ArgsForm::Gates })
    },
    hints: Hints { newest_assumed: DEFAULT_IMAGE_MINOR, inner_kinds: patch_targets, ..Hints::NONE },
    ..Kind::new("Cluster", "kind.x-k8s.io", &SCHEMA, &CONTENTS)
};

/// No other format has these.
const OWN_FIELDS: &[&str] = &[
    "kubeadmConfigPatches",
    "kubeadmConfigPatchesJSON6902",
    "containerdConfigPatches",
    "containerdConfigPatchesJSON6902",
    "runtimeConfig",
    "extraMounts",
    "extraPortMappings",
    "networking.apiServerAddress",
    "networking.disableDefaultCNI",
    "networking.ipFamily",
    "networking.kubeProxyMode",
];

pub fn recognise(fragment: &Fragment) -> Option<Match> {
    let is_node = |node: &Node| {
        ["control-plane", "worker"].iter().any(|role| node.get("role").is(role))
            && node.get("address").is_null()
    };
    let has_nodes = |list: &Node| list.items().iter().any(|node| is_node(node) || node.has_any(OWN_FIELDS));
    let is_patch = |text: &str| {
        PATCHABLE.iter().any(|kind| text.lines().any(|line| line.strip_prefix("kind: ") == Some(kind.name)))
    };
    let fragment = if has_nodes(&fragment.root) {
        fragment.under("nodes")
    } else if fragment.first_item().text().is_some_and(is_patch) {
        fragment.under("kubeadmConfigPatches")
    } else {
        fragment.clone()
    };
    let is_cluster = fragment.root.has_any(OWN_FIELDS) || has_nodes(fragment.root.get("nodes"));
    is_cluster.then(|| fragment.as_part_of(&CLUSTER, Confidence::Certain, &[]))
}

/// A node without a role is a control-plane node.
pub fn is_control_plane(node: &Node) -> bool {
    node.get("role").known_text().is_none_or(|role| role == "control-plane")
}

fn first_control_plane(root: &Node) -> &Node {
    root.get("nodes")
        .items()
        .iter()
        .find(|node| node.is_map() && is_control_plane(node))
        .unwrap_or(Node::MISSING)
}

/// The Cluster with the leniencies of kind's YAML library applied, so that the schema needs none of its own.
pub fn decode(root: &Node) -> Node {
    SCHEMA.versions(CLUSTER.name).first().map_or_else(|| root.clone(), |version| decode_as(root, &version.of))
}

fn decode_as(node: &Node, of: &Type) -> Node {
    let value = match (&of.shape, &node.value) {
        (Shape::Bool, Value::Scalar(text, _)) if is_boolean_word(text) => {
            Value::Scalar(text.clone(), Style::Plain)
        }
        (Shape::String, Value::Scalar(text, _)) if text.is_empty() && !of.choices().is_empty() => Value::Null,
        (Shape::List(item), Value::List(items)) => Value::List(Rc::new(
            items.iter().filter(|node| !node.is_null()).map(|node| decode_as(node, item)).collect(),
        )),
        (Shape::Map(_) | Shape::Object(_), Value::Map(entries)) => {
            let entry = |entry: &Entry| Entry {
                node: decode_as(&entry.node, type_of(&entry.name, of)),
                ..entry.clone()
            };
            Value::Map(Rc::new(entries.iter().map(entry).collect()))
        }
        (_, other) => other.clone(),
    };
    Node { value, ..*node }
}

fn type_of<'a>(key: &str, parent: &'a Type) -> &'a Type {
    match &parent.shape {
        Shape::Map(value) => value,
        _ => SCHEMA
            .fields_within(parent)
            .iter()
            .find(|field| field.name == key)
            .map_or(Type::ANY, |field| &field.of),
    }
}

/// `yes`, `off` and the like are booleans even in quotes. `"true"` is not.
fn is_boolean_word(text: &str) -> bool {
    matches!(scalar::resolve(text), Scalar::Bool(_))
        && !["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word))
}
