//! Reads a `cluster.yml`.

use std::collections::HashMap;
use std::rc::Rc;

use super::cluster::RELEASES;
use super::{CONSUMER, Cluster, ID, target_of, validate};
use crate::model::{Context, Document, Rendered};
use crate::schema::{Consumer, Scalars};
use crate::syntax::{Entry, EntryForm, Node, Value};

/// With a `custom_config`, RKE converts the whole file to JSON and back.
const THROUGH_JSON: Consumer = Consumer { scalars: Scalars::ThroughJson, on_duplicate_map: None, ..CONSUMER };

pub fn render_all(context: &mut Context, documents: &[&Document]) -> Rendered {
    let mut rendered = Rendered::default();
    for document in documents {
        let is_through_json =
            document.root.at("services.kube-api.secrets_encryption_config.custom_config").is_map();
        let consumer = if is_through_json { THROUGH_JSON } else { CONSUMER };
        let root = if is_through_json { document.root.clone() } else { merge_sections(&document.root) };
        let target = target_of(context, root.get("kubernetes_version"));
        // Older RKE releases had fields that have since been removed.
        let is_old = target.minor() < *RELEASES.start();
        rendered.checked.push(document.check(
            context,
            target,
            Consumer { has_fixed_schema: !is_old, ..consumer },
        ));
        let services = root.get("services").entries().iter();
        let has_windows = services
            .flat_map(|service| service.node.entries())
            .any(|field| field.name.starts_with("win_extra_args"));
        let name = root.get("cluster_name").set_text();
        let cluster = Cluster {
            installer: ID,
            root: &root,
            scalars: consumer.scalars,
            target,
            name,
            partial: document.partial,
            encoded: &document.encoded,
            has_windows,
        };
        validate::check(&cluster, &mut context.problems);
        rendered.append(cluster.install(context));
    }
    rendered
}

/// RKE merges a repeated section into the earlier one.
fn merge_sections(node: &Node) -> Node {
    let Value::Map(entries) = &node.value else { return node.clone() };
    let (mut merged, mut sections) = (Vec::<Entry>::new(), HashMap::new());
    for entry in entries.iter() {
        let at = if entry.node.is_map() {
            *sections.entry(&entry.name).or_insert(merged.len())
        } else {
            merged.len()
        };
        match merged.get_mut(at).map(|earlier| &mut earlier.node.value) {
            Some(Value::Map(earlier)) => Rc::make_mut(earlier).extend_from_slice(entry.node.entries()),
            _ => merged.push(Entry { form: EntryForm::Key, ..entry.clone() }),
        }
    }
    merged.iter_mut().for_each(|entry| entry.node = merge_sections(&entry.node));
    Node { value: Value::Map(Rc::new(merged)), ..node.clone() }
}
