//! Cluster API v1beta1 to v1beta2, for the four Kubeadm kinds.

use super::kinds::{CLUSTER_CLASS, SCHEMA};
use super::moves::{In, MOVES, REMOVED, config, moved_fields, owner, seconds};
use crate::installers::kubeadm::kinds::ARGS_PATHS;
use crate::model::{ConvertTo, Migration, Pass};
use crate::schema::{Shape, Type};
use crate::syntax::edit::Departure;
use crate::syntax::edit::spell::{map, nest};
use crate::syntax::patch::merge;
use crate::syntax::{Entry, Node};

pub static TO_V1BETA2: Migration = Migration {
    to: ConvertTo::V1beta2,
    from: &["controlplane.cluster.x-k8s.io/v1beta1", "bootstrap.cluster.x-k8s.io/v1beta1"],
    steps: &[args, copy, remove_old, prune, version],
    note_on: |document| document.is(&CLUSTER_CLASS).then_some(CLASS_NOTE),
    moved_fields,
};
const CLASS_NOTE: &str = "the ClusterClass is not converted, and still refers to its templates as v1beta1; \
    when you migrate it, change its selectors and each patch path that ends in a flag's name";

fn args(pass: &mut Pass) -> Option<()> {
    for spec in pass.documents.iter().map(config) {
        for section in ["clusterConfiguration", "initConfiguration", "joinConfiguration"] {
            ARGS_PATHS
                .iter()
                .try_for_each(|(_, path)| pass.args_to_list(spec.get(section).at(path), false))?;
        }
        for ttl in spec
            .at("initConfiguration.bootstrapTokens")
            .items()
            .iter()
            .map(|token| token.get("ttl"))
            .filter(|ttl| !ttl.is_null())
        {
            pass.departures.push(Departure::respelt(ttl.span));
            match seconds(ttl) {
                Some(value) => pass.edits.push(pass.text.edit(
                    ttl.key.start,
                    pass.text.end(ttl),
                    &format!("{}: {}", pass.text.of(ttl.key).replace("ttl", "ttlSeconds"), value.text()?),
                )),
                None => pass.notes.push(left("ttl")),
            }
        }
    }
    Some(())
}

fn left(path: &str) -> String {
    format!("`{path}` is not converted, because its value is unknown or invalid; move it by hand")
}

fn copy(pass: &mut Pass) -> Option<()> {
    for document in pass.documents {
        for place in [In::Config, In::ControlPlane] {
            let (root, mut additions) = (owner(document, place), Node::MISSING.clone());
            for (_, from, to, form) in
                MOVES.iter().filter(|(own, from, ..)| *own == place && !root.at(from).is_null())
            {
                match form.to_v1beta2()(root.at(from)) {
                    Some(value) => merge::apply(&mut additions, &nest(to, value)),
                    None => pass.notes.push(left(from)),
                }
            }
            if !additions.is_null() {
                pass.add(root, "", additions)?;
            }
        }
    }
    Some(())
}

fn remove_old(pass: &mut Pass) -> Option<()> {
    for document in pass.documents {
        for (place, from, _, form) in &MOVES[1..] {
            let root = owner(document, *place);
            if root.at(from).is_null() || form.to_v1beta2()(root.at(from)).is_some() {
                pass.departures.push(Departure::respelt(root.at(from).span));
                pass.remove(root, from)?;
            }
        }
        let spec = config(document);
        for (path, reason) in REMOVED {
            if spec.at(path).set_text().is_some() || !spec.at(path).entries().is_empty() {
                pass.notes.push(format!("`{path}` is left out: {reason}"));
            }
            pass.departures.push(Departure::gone(spec.at(path).span, reason));
            pass.remove(spec, path)?;
        }
        for section in ["clusterConfiguration", "initConfiguration", "joinConfiguration"] {
            for name in ["apiVersion", "kind"] {
                pass.departures
                    .push(Departure::gone(spec.get(section).get(name).span, "v1beta2 has no such field"));
                pass.remove(spec.get(section), name)?;
            }
        }
        if document.root.get("status").children().next().is_some() {
            pass.notes.push("`status` is left out, because its schema has changed".to_owned());
        }
        pass.departures
            .push(Departure::gone(document.root.get("status").span, "`status` has another schema"));
        pass.delete(&document.root, "status")?;
    }
    Some(())
}

/// v1beta2 rejects most empty values.
fn prune(pass: &mut Pass) -> Option<()> {
    for document in pass.documents {
        let root = SCHEMA.root(document.kind.name, &format!("{}/v1beta2", document.kind.group));
        let is_empty_spec =
            |(entry, of): (&Entry, &'static Type)| &*entry.name == "spec" && is_rejected(&entry.node, of);
        if typed_entries(&document.root, root.unwrap_or(Type::ANY)).any(is_empty_spec) {
            pass.notes.push(format!("a {} sets nothing, and v1beta2 rejects empty sections, so its `spec` is left out; a patch must now create any parent fields that it needs", document.kind.name));
        }
        prune_within(pass, &document.root, root.unwrap_or(Type::ANY))?;
    }
    Some(())
}

fn prune_within(pass: &mut Pass, node: &Node, of: &'static Type) -> Option<()> {
    if let Shape::List(item) = &of.shape {
        return node.items().iter().try_for_each(|one| prune_within(pass, one, item));
    }
    // A key without a value would be null, which means something different from `controlPlane: {}`.
    if !node.entries().is_empty() && has_only_rejected(node, of) {
        pass.edits.push(pass.text.rewrite(node, &map([])));
        return Some(());
    }
    for (entry, of) in typed_entries(node, of) {
        if is_rejected(&entry.node, of) {
            pass.departures.push(Departure::gone(entry.node.span, "v1beta2 rejects an empty value"));
            pass.remove(node, &entry.name)?
        } else {
            prune_within(pass, &entry.node, of)?
        }
    }
    Some(())
}

fn typed_entries<'a>(node: &'a Node, of: &'static Type) -> impl Iterator<Item = (&'a Entry, &'static Type)> {
    let fields = SCHEMA.fields_within(of);
    node.entries()
        .iter()
        .filter_map(move |entry| Some((entry, &fields.iter().find(|field| field.name == &*entry.name)?.of)))
}

/// Whether v1beta2 rejects the value for being empty, or for containing only such values.
fn is_rejected(node: &Node, of: &'static Type) -> bool {
    let is_empty = match node.text() {
        Some(text) => text.is_empty() || node.integer() == Some(0),
        None => node.items().is_empty() && has_only_rejected(node, of),
    };
    let needs_fields = node.is_map() && SCHEMA.fields_within(of).iter().any(|field| field.of.is_required());
    is_empty && (of.has_minimum() || needs_fields)
}

fn has_only_rejected(node: &Node, of: &'static Type) -> bool {
    typed_entries(node, of).filter(|(entry, of)| is_rejected(&entry.node, of)).count() == node.entries().len()
}

fn version(pass: &mut Pass) -> Option<()> {
    pass.documents.iter().for_each(|document| pass.set_version(document, "v1beta1", "v1beta2"));
    Some(())
}
