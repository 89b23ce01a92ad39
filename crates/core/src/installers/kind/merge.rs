//! A merge patch as kind applies it: RFC 7386, with two kinds of list merged item by item.

use std::collections::HashSet;
use std::rc::Rc;

use crate::base::Order;
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Problems, Remedy};
use crate::installers::kubeadm::kinds::is_args_key;
use crate::syntax::scalar::Scalar;
use crate::syntax::{Entry, EntryForm, Node, Value};

pub struct Merger<'a> {
    /// True for v1beta4.
    pub merges_args_by_name: bool,
    pub appends_cert_sans: bool,
    /// Only a patch without `apiVersion` may give v1beta4 a map of args.
    pub converts_maps: bool,
    pub problems: &'a mut Problems,
}

impl Merger<'_> {
    pub fn merge(&mut self, target: &Node, patch: &Node) -> Node {
        if !patch.is_map() {
            return without_duplicates(patch);
        }
        let mut entries = target.entries().to_vec();
        for change in patch.surviving() {
            let old = target.get(&change.name);
            let node = match &*change.name {
                name if self.merges_args_by_name && is_args_key(name) => {
                    Some(self.merge_args(old, &change.node))
                }
                "certSANs" if self.appends_cert_sans => Some(self.append(old, &change.node)),
                _ if change.node.is_null() => None,
                _ => Some(self.merge(old, &change.node)),
            };
            entries.retain(|entry| entry.name != change.name);
            entries.extend(node.map(|node| Entry { node, form: EntryForm::Key, ..change.clone() }));
        }
        Node { key: patch.key, ..Node::of_entries(patch.span, entries) }
    }

    fn merge_args(&mut self, old: &Node, patch: &Node) -> Node {
        // The flags that a placeholder hides can't be merged, so the whole list is unknown.
        if patch.is_unknown() {
            return patch.clone();
        }
        let changes = match &patch.value {
            Value::Map(_) if self.converts_maps => as_pairs(patch),
            _ => self.items_of(patch, "in v1beta4 it must be a list of `name` and `value` entries").to_vec(),
        };
        let mut items = if old.is_map() { as_pairs(old) } else { old.items().to_vec() };
        for change in &changes {
            let Some(name) = self.name_of(change) else { continue };
            let found = items.iter().position(|item| item.get("name").is(name));
            let fields = ["name", "value"].map(|field| (field, without_duplicates(change.get(field))));
            let item = Node { key: change.key, ..Node::map(change.span, fields) };
            match (found, change.get("value").is_null()) {
                (Some(index), false) => items[index] = item,
                (None, false) => items.push(item),
                (Some(index), true) => _ = items.remove(index),
                (None, true) => self.report_no_value(change),
            }
        }
        // An empty list is written as null, so a later JSON patch can't append to it.
        Node {
            key: patch.key,
            ..if items.is_empty() {
                Node::new(patch.span, Value::Null)
            } else {
                Node::list(patch.span, items)
            }
        }
    }

    fn append(&mut self, old: &Node, patch: &Node) -> Node {
        let mut items = old.items().to_vec();
        let known: HashSet<&str> = old.items().iter().filter_map(Node::text).collect();
        let added = self.items_of(patch, "it must be a list").iter();
        items.extend(added.filter(|item| item.text().is_none_or(|text| !known.contains(text))).cloned());
        Node { key: patch.key, ..Node::list(patch.span, items) }
    }

    fn items_of<'n>(&mut self, field: &'n Node, requirement: &str) -> &'n [Node] {
        if !field.is_list() && !field.is_null() && !field.is_unknown() {
            let problem = self.problems.at(
                Code::WrongType,
                field,
                format!("kind silently drops this field, because {requirement}"),
            );
            problem.remedy(if field.is_map() {
                Remedy::SwapArgs(field.key)
            } else {
                Remedy::Bracket(field.span)
            });
        }
        field.items()
    }

    fn name_of<'n>(&mut self, item: &'n Node) -> Option<&'n str> {
        let others = item.entries().iter().filter(|entry| !matches!(&*entry.name, "name" | "value"));
        for other in others {
            let message = format!("{} is not a field of a flag: kind silently drops it", quote(&other.name));
            let problem = self.problems.add(Code::UnknownField, other.node.key, message);
            match nearest(&other.name, ["name", "value"]) {
                Some(near) => problem.help(format!("did you mean `{near}`?")).remedy(Remedy::replace(
                    other.node.key,
                    &other.name,
                    near,
                )),
                None => problem.help("write each flag as `- name: …` with a `value: …`"),
            };
        }
        let name = item.get("name");
        if name.scalar() != Some(Scalar::Text) && !item.is_null() && !item.is_unknown() {
            self.problems.at(
                Code::IgnoredField,
                item,
                "kind silently skips this entry, because it has no `name`",
            );
        }
        name.text().filter(|_| name.scalar() == Some(Scalar::Text))
    }

    /// A null is a deliberate deletion, which is harmless if there is nothing to delete.
    fn report_no_value(&mut self, item: &Node) {
        if !item.get("value").is_written() {
            self.problems
                .at(Code::IgnoredField, item, "kind silently skips this entry, because it has no `value`")
                .help("give it one; a boolean flag takes `\"true\"`");
        }
    }
}

/// kind's own order varies from run to run, so these are sorted by name.
fn as_pairs(args: &Node) -> Vec<Node> {
    let mut entries: Vec<&Entry> = args.surviving().collect();
    entries.order_by_key(|entry| &entry.name);
    let pair = |entry: &Entry| {
        let name = Node::string(entry.node.key, entry.coerced_name().as_deref().unwrap_or(&entry.name));
        Node::map(entry.node.key, [("name", name), ("value", entry.node.clone())])
    };
    entries.into_iter().map(pair).collect()
}

/// kind converts a patch to JSON, so kubeadm never sees a repeated key.
pub fn without_duplicates(node: &Node) -> Node {
    let entry = |entry: &Entry| Entry {
        node: without_duplicates(&entry.node),
        form: EntryForm::Key,
        ..entry.clone()
    };
    let value = match &node.value {
        Value::Map(_) => Value::Map(Rc::new(node.surviving().map(entry).collect())),
        Value::List(items) => Value::List(Rc::new(items.iter().map(without_duplicates).collect())),
        other => other.clone(),
    };
    Node { value, ..*node }
}
