//! A patch that sets a whole list, where adding to it was probably meant.

use std::collections::HashSet;

use crate::base::{Cost, limits};
use crate::diagnostic::wording::{list, quote};
use crate::diagnostic::{Code, Problems};
use crate::syntax::Node;
use crate::syntax::patch::json;

const NAMED_ITEMS: usize = 3;

/// `root` is the template before the operation sets `value`.
pub fn check(root: &Node, operation: &Node, value: &Node, problems: &mut Problems) {
    let field = operation.get("path");
    let path = field.text_or("");
    let name = path.rsplit('/').next().unwrap_or_default();
    let Some(old) = json::get(root, path).filter(|_| name != "0") else { return };
    if !problems.try_spend(Cost::Rendering, old.weight(2 * limits::NESTING).unwrap_or(0), field.key) {
        return;
    }
    let Some((name, mut lost)) = first_loss(name, old, value) else { return };
    if value.is_null() || value.is_unknown() {
        // The template could not be run, and may well print the items that it mentions.
        let source = operation.at("valueFrom.template").text_or("");
        let words: HashSet<&str> =
            source.split(|next: char| next.is_whitespace() || "\"',:[]{}".contains(next)).collect();
        let is_mentioned = |text: &str| text.split_whitespace().all(|word| words.contains(word));
        lost.retain(|(name, item)| !name.or(item.text()).is_some_and(is_mentioned));
    }
    let Some((_, first)) = lost.first() else { return };
    let what = match lost.iter().map(|(name, _)| name.map(quote)).collect::<Option<Vec<_>>>() {
        Some(names) if names.len() <= NAMED_ITEMS => list(names, "and"),
        _ if lost.len() == 1 => "an item that it had".to_owned(),
        _ => format!("{} items that it had", lost.len()),
    };
    let message =
        format!("this patch replaces the whole of {}, so the nodes will not get {what}", quote(name));
    let help = if old.is_list() {
        "to keep what is there, add each new item with a path that ends in `/-`"
    } else {
        "to keep what is there, add each new entry with a path of its own"
    };
    problems.at(Code::SuspiciousValue, field, message).related(first.key, "this is lost").help(help);
}

/// Items, each with its name if it has one.
type Items<'a> = Vec<(Option<&'a str>, &'a Node)>;

fn first_loss<'a>(name: &'a str, old: &'a Node, new: &Node) -> Option<(&'a str, Items<'a>)> {
    if old.is_map() && !name.ends_with("xtraArgs") {
        return old.surviving().find_map(|entry| first_loss(&entry.name, &entry.node, new.get(&entry.name)));
    }
    let identity = |(name, item): &(Option<&str>, &Node)| {
        name.map_or_else(|| item.to_json(&|text| text.into()).to_string(), str::to_owned)
    };
    let kept: HashSet<String> = items(new).iter().map(identity).collect();
    let mut lost = items(old);
    // Templates often hold an empty or unknown item only so that the list exists.
    lost.retain(|item| {
        !kept.contains(&identity(item))
            && (item.0.is_some() || item.1.is_map() || item.1.known_text().is_some())
    });
    (!lost.is_empty()).then_some((name, lost))
}

fn items(collection: &Node) -> Items<'_> {
    let entries = collection.entries().iter().map(|entry| (Some(&*entry.name), &entry.node));
    entries
        .chain(collection.items().iter().map(|item| (item.get("path").or(item.get("name")).text(), item)))
        .collect()
}
