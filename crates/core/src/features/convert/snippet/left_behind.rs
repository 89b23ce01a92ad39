//! Names every written value that neither the snippet nor another note accounts for, grouped by field.

use std::collections::{BTreeSet, HashSet};

use super::Account;
use crate::base::{Component, Gather, Span};
use crate::diagnostic::wording::{list, quote};
use crate::installers;
use crate::model::{Document, Kind};
use crate::pipeline::Analysis;
use crate::syntax::Node;

const ARGS_KEYS: [&str; 3] = ["extraArgs", "kubeletExtraArgs", "extra_args"];

pub fn name(analysis: &Analysis, account: &mut Account) {
    account.settled.remove(&Span::NONE);
    let roots: BTreeSet<Span> = analysis.checked.iter().map(|one| one.document.root.span).gather();
    let mut seen = HashSet::new();
    for checked in analysis.checked.iter().filter(|one| seen.insert(one.document.root.span)) {
        let document = &checked.document;
        let title = match document.name().or(document.label.as_deref()) {
            Some(name) => format!("the {} {}", checked.name, quote(name)),
            None => {
                let (sources, place) = (&analysis.sources, document.root.span.or(document.place()));
                format!("the {} on line {}{}", checked.name, sources.line(place), sources.of_file(place))
            }
        };
        if document.is_command_line || account.carries(document.root.span) {
            continue;
        }
        let mut walk =
            Walk { kind: document.kind, settled: &account.settled, roots: &roots, groups: Vec::new() };
        let is_read =
            installers::ALL.iter().any(|installer| installer.about().kinds.contains(&document.kind))
                || document.kind.is_part_of_another && walk.is_touched(&document.root);
        if !is_read {
            account.notes.push(format!("{title} is left out"));
            continue;
        }
        walk.fields(&document.root, "");
        let groups = walk.groups.into_iter().filter(|(_, names)| !names.is_empty());
        account.notes.extend(groups.map(|(path, names)| {
            let under = if path.is_empty() { String::new() } else { format!(", under {}", quote(&path)) };
            format!("left out of {title}{under}: {}", list(names, "and"))
        }));
    }
    let kinds: BTreeSet<String> = analysis.skipped.iter().map(|(kind, _)| quote(kind)).gather();
    if !kinds.is_empty() {
        account.notes.push(format!("documents of these kinds are left out: {}", list(kinds, "and")));
    }
    let lines = other_lines(analysis, account);
    if !lines.is_empty() {
        account.notes.push(format!("the text around the config is left out: {}", list(lines, "and")));
    }
}

struct Walk<'a> {
    kind: &'a Kind,
    settled: &'a BTreeSet<Span>,
    /// All documents. One that is inside a string has a walk of its own.
    roots: &'a BTreeSet<Span>,
    /// The path of each map, and what is left out of it.
    groups: Vec<(String, Vec<String>)>,
}

impl Walk<'_> {
    fn fields(&mut self, map: &Node, path: &str) {
        let group = self.groups.len();
        self.groups.push((path.to_owned(), Vec::new()));
        for entry in
            map.entries().iter().filter(|entry| !self.is_accounted_for(&entry.node)).collect::<Vec<_>>()
        {
            let (name, node) = (&*entry.name, &entry.node);
            let only_names_it =
                || node.entries().iter().all(|field| matches!(&*field.name, "name" | "namespace"));
            if path.is_empty()
                && (matches!(name, "apiVersion" | "kind") || name == "metadata" && only_names_it())
            {
                continue;
            }
            let inner = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
            let left = if node.is_map() && self.is_worth_opening(name, node) {
                self.fields(node, &inner);
                continue;
            } else if !self.is_touched(node) {
                quote(name) + &self.contents(name, node)
            } else if node.is_list() && !self.items(node, &inner) {
                continue;
            } else {
                format!("the rest of {}{}", quote(name), self.contents(name, node))
            };
            self.groups[group].1.push(left);
        }
    }

    /// Walks the items that are partly settled. Returns whether there are others.
    fn items(&mut self, items: &Node, path: &str) -> bool {
        let mut has_others = false;
        for (index, item) in items.items().iter().enumerate() {
            if item.is_map() && self.is_touched(item) && !self.is_accounted_for(item) {
                self.fields(item, &format!("{path}[{index}]"));
            } else {
                has_others |= !self.is_accounted_for(item);
            }
        }
        has_others
    }

    /// The flags of an args list, or the paths of a list of files.
    fn contents(&self, name: &str, node: &Node) -> String {
        let key = if ARGS_KEYS.contains(&name) { "name" } else { "path" };
        let untouched = node.items().iter().filter(|item| !self.is_touched(item));
        let names = list(untouched.filter_map(|item| item.get(key).set_text()).map(quote), "and");
        if names.is_empty() { names } else { format!(" ({names})") }
    }

    fn is_settled(&self, node: &Node) -> bool {
        let is_by_key = self.kind.places_values_at_keys && !node.is_list() && node.key.end <= node.span.start;
        self.settled.contains(&node.span) || is_by_key && self.settled.contains(&node.key)
    }

    fn is_accounted_for(&self, node: &Node) -> bool {
        match node.text() {
            _ if self.is_settled(node) => true,
            Some(text) => {
                let is_document = starts_in(self.roots, node.span) && self.is_touched(node);
                node.span.is_none()
                    || is_document
                    || Component::run_by(text).is_some() && node.key == node.span
            }
            // An empty list is a setting: `taints: []` removes the default taint.
            None if node.is_list() && node.items().is_empty() => false,
            None => node.children().all(|child| self.is_accounted_for(child)),
        }
    }

    /// Whether any of it is settled.
    fn is_touched(&self, node: &Node) -> bool {
        self.is_settled(node)
            || node.text().is_some() && starts_in(self.settled, node.span)
            || node.children().any(|child| self.is_touched(child))
    }

    /// The maps on the way to the components' sections are opened, and any other is named as a whole.
    fn is_worth_opening(&self, name: &str, map: &Node) -> bool {
        matches!(name, "spec" | "template")
            || name.ends_with("Spec")
            || name.ends_with("Configuration")
            || ARGS_KEYS.iter().any(|key| name.contains(key))
            || self.leads_to_args(name, map)
            || self.is_touched(map)
    }

    fn leads_to_args(&self, name: &str, map: &Node) -> bool {
        ARGS_KEYS.iter().any(|key| (self.kind.args_at)(name, key).is_some())
            || map
                .entries()
                .iter()
                .any(|entry| entry.node.is_map() && self.leads_to_args(&entry.name, &entry.node))
    }
}

fn starts_in(spans: &BTreeSet<Span>, outer: Span) -> bool {
    let first = spans.range(Span::new(outer.start, outer.start)..).next();
    !outer.is_none() && first.is_some_and(|span| span.start < outer.end)
}

/// The lines that belong to no document, such as the rest of a script or of cloud-init's user data.
fn other_lines(analysis: &Analysis, account: &mut Account) -> Vec<String> {
    let documents = || analysis.checked.iter().map(|one| &one.document);
    // These have lines of their own that are outside the tree.
    if documents().any(|one: &Document| one.kind.is_hcl() || one.is_command_line || one.root.span.is_none()) {
        return Vec::new();
    }
    let skipped: BTreeSet<Span> = analysis.skipped.iter().map(|(_, span)| *span).gather();
    let mut roots: BTreeSet<Span> = documents().map(|one| one.root.span).gather();
    // This covers the offset between two files, so that no gap is in both.
    roots.extend(analysis.sources.files().iter().map(|file| Span::new(file.end(), file.end() + 1)));
    let (mut ranges, mut done) = (Vec::new(), 0);
    for root in roots {
        let gap = Span::new(done, root.start);
        done = done.max(root.end);
        // Such a file is a kubeadm patch.
        if analysis.sources.files().iter().any(|file| gap == Span::new(file.start, file.end()))
            && starts_in(&account.settled, gap)
        {
            account.notes.push(format!("only the flags{} are kept", analysis.sources.of_file(gap)));
            continue;
        }
        let is_content = |line: &str| {
            let line = line
                .trim_start_matches(|next: char| next.is_whitespace() || "-.`{}[],\u{feff}".contains(next));
            !line.is_empty() && !line.starts_with('#')
        };
        let lines = analysis.sources.text(gap).lines().enumerate();
        let offsets: Vec<usize> =
            lines.filter(|(_, line)| is_content(line)).map(|(offset, _)| offset).collect();
        if let (Some(first), Some(last), false) = (offsets.first(), offsets.last(), starts_in(&skipped, gap))
        {
            let start = analysis.sources.line(gap);
            let lines = match first == last {
                true => format!("line {}", start + first),
                false => format!("lines {} to {}", start + first, start + last),
            };
            ranges.push(lines + &analysis.sources.of_file(gap));
        }
    }
    ranges
}
