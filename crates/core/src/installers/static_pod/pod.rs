//! Recognises a Pod that runs a component, and finds its command.

use super::contents::CONTENTS;
use crate::base::{Component, Span, limits};
use crate::installers::kubeadm::recognise::with_args_key;
use crate::model::{Clues, Confidence, Fragment, Hints, Kind, Match, ReadAs};
use crate::schema::Schema;
use crate::syntax::{Entry, Excerpt, Node, shell};

static SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/pod.tsv"));

pub static POD: Kind = Kind {
    claims: |_, _, root| components(root).next().is_some(),
    inner_values: words,
    hints: Hints { version_field: versioned_image, ..Hints::NONE },
    ..Kind::new("Pod", "", &SCHEMA, &CONTENTS)
};

const ARGS_KEYS: &[&str] = &["command", "args"];

static CLUES: Clues = Clues {
    choices: &[(ReadAs::Pod, &POD)],
    paths: &[(&POD, &["spec.containers", "containers", "command", "args"])],
    confidence: Confidence::Likely,
    args_keys: ARGS_KEYS,
};

pub fn recognise(fragment: &Fragment) -> Option<Match> {
    if let Some(found) = proxy_args(fragment) {
        return Some(found);
    }
    let first = fragment.first_item();
    let fragment = if first.get("command").is_written() {
        Fragment { root: first.clone(), ..*fragment }
    } else if first.text().is_some_and(|text| text.starts_with("--") || Component::run_by(text).is_some()) {
        fragment.under("command")
    } else {
        fragment.clone()
    };
    let (mut found, root) = (fragment.matching(&CLUES)?, &fragment.root);
    let args = root.entries().iter().find(|entry| ARGS_KEYS.contains(&&*entry.name));
    let names_program =
        |args: &Entry| args.node.items().iter().any(|item| item.text().and_then(Component::run_by).is_some());
    if args.is_some_and(|args| !names_program(args)) && root.get("image").is_null() {
        found.parts = vec![(&POD, with_image(root, found.component?))];
    }
    Some(found)
}

/// kubeadm passes no flags to kube-proxy, so its bare `extraArgs` are read as the `args` of its container.
fn proxy_args(fragment: &Fragment) -> Option<Match> {
    if fragment.read_as != Some(ReadAs::Proxy) {
        return None;
    }
    let root = &with_args_key(fragment).root;
    let args = Some(root.get("extraArgs")).filter(|args| args.is_written() && root.entries().len() == 1)?;
    let flag = |name: &str, key: Span, value: &Node| {
        Node::string(
            Span::new(key.start, value.span.or(key).end.max(key.end)),
            &format!("--{name}={}", value.text_or("")),
        )
    };
    let of_map = args.entries().iter().map(|entry| flag(&entry.name, entry.node.key, &entry.node));
    let of_list =
        args.items().iter().map(|item| flag(item.get("name").text_or(""), item.key, item.get("value")));
    let items = Node { key: args.key, ..Node::list(args.span, of_map.chain(of_list).collect()) };
    let container = Node { key: args.key, ..Node::map(root.span, [("args", items)]) };
    let parts = vec![(&POD, with_image(&container, Component::Proxy))];
    Some(Match { confidence: Confidence::Chosen, parts, component: Some(Component::Proxy) })
}

/// Bare flags become the `args` of a container whose image runs the component.
fn with_image(container: &Node, component: Component) -> Node {
    let image = Entry::new("image", Node::string(Span::NONE, component.as_str()));
    let as_args = |entry: &Entry| match &*entry.name {
        "command" => Entry { name: "args".into(), ..entry.clone() },
        _ => entry.clone(),
    };
    let entries = container.entries().iter().map(as_args).chain([image]).collect();
    Node { key: container.key, ..Node::of_entries(container.span, entries) }
}

/// The first image whose tag is a Kubernetes version.
fn versioned_image(pod: &Node) -> &Node {
    let container = components(pod).find(|(_, component, _)| *component != Component::Etcd);
    container.map_or(Node::MISSING, |(container, ..)| container.get("image"))
}

/// An upper bound on the number of words in the Pod's scripts.
fn words(pod: &Node) -> usize {
    let containers = pod.at("spec.containers").items().iter();
    let items = containers.flat_map(|one| one.get("command").items().iter().chain(one.get("args").items()));
    items.map(|item| item.text_or("").split_whitespace().count()).sum()
}

/// Each container that runs a component, with the items after the program's name.
pub fn components(pod: &Node) -> impl Iterator<Item = (&Node, Component, Vec<Node>)> {
    pod.at("spec.containers").items().iter().filter_map(|container| {
        let command = container.get("command").items();
        let mut items: Vec<Node> = command.iter().chain(container.get("args").items()).cloned().collect();
        if let Some(script) = items.iter().skip_while(|item| !item.is("-c")).nth(1) {
            let lines = shell::find(
                &Excerpt::standing_for(script.text_or("").to_owned(), script.span),
                limits::NODES,
            );
            items = lines.into_iter().flatten().next().map_or(items, |line| line.words);
        }
        let program = items
            .iter()
            .enumerate()
            .find_map(|(index, item)| Some((index + 1, Component::run_by(item.text()?)?)));
        let entry_point = || {
            container
                .get("image")
                .text()?
                .rsplit('/')
                .next()?
                .split([':', '@'])
                .next()
                .and_then(Component::run_by)
        };
        let (skipped, component) =
            program.or_else(|| command.is_empty().then(|| Some((0, entry_point()?)))?)?;
        items.drain(..skipped);
        Some((container, component, items))
    })
}
