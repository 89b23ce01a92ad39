//! Gives each node a title that no other has, and that says no more than it needs for that.

use std::collections::HashMap;

use super::{Command, Report};
use crate::base::Sources;
use crate::model::{Arg, Invocation, NodeEntry};
use crate::privacy::Scrubber;

struct Titled<'a> {
    title: String,
    commands: &'a [Invocation],
    /// An earlier entry shows the very same commands.
    is_duplicate: bool,
}

/// The title for each command, or `None` if it only repeats another.
pub fn of(invocations: &[Invocation], sources: &Sources, scrubber: &Scrubber) -> Vec<Option<String>> {
    let shown =
        |name: &Option<String>| name.clone().filter(|name| !name.is_empty() && !scrubber.has_secret(name));
    let mut nodes = Vec::new();
    for commands in invocations.chunk_by(share_node) {
        let entry = &commands[0].entry;
        let title =
            shown(&entry.name).map_or(entry.roles.clone(), |name| format!("{} · {name}", entry.roles));
        nodes.push(Titled { title, commands, is_duplicate: false });
    }
    for namesakes in namesakes(&nodes) {
        for pair in namesakes.windows(2) {
            let [first, previous, own] = [namesakes[0], pair[0], pair[1]].map(|index| nodes[index].commands);
            let is_pool =
                |node: &[Invocation]| node[0].entry.detail.as_deref() == Some(NodeEntry::MACHINE_POOL);
            nodes[pair[1]].is_duplicate =
                is_same(first, own, false) || is_same(previous, own, is_pool(own) && !is_pool(previous));
        }
    }
    tell_apart(&mut nodes, &|one| shown(&one.setup.cluster).filter(|_| one.setup.cluster != one.entry.name));
    tell_apart(&mut nodes, &|one| shown(&one.entry.detail));
    tell_apart(&mut nodes, &|one| {
        let file = sources.file_at(one.entry.place.start).filter(|_| !one.entry.place.is_none())?;
        Some(file.source.name().to_owned()).filter(|name| !name.is_empty())
    });
    // A name can itself end like a number, so this may take another round.
    while let clashes @ [_, ..] = &namesakes(&nodes)[..] {
        for namesakes in clashes {
            for (index, number) in namesakes[1..].iter().zip(2..) {
                nodes[*index].title += &format!(" ({number})");
            }
        }
    }
    let titles =
        nodes.iter().map(|node| vec![(!node.is_duplicate).then(|| node.title.clone()); node.commands.len()]);
    titles.flatten().collect()
}

/// Renames the nodes of a report that is added to another.
pub fn keep_apart(earlier: &[Command], added: &mut Report) {
    let file = added.documents.first().map_or("", |document| &document.location.file);
    let is_taken = |suffix: &str| {
        let mut titles: Vec<String> =
            added.commands.iter().map(|one| [&one.node_title, suffix].concat()).collect();
        titles.dedup();
        earlier.iter().any(|one| titles.contains(&one.node_title))
    };
    if added.commands.is_empty() || !is_taken("") {
        return;
    }
    let (mut suffix, mut number) = (format!(" ({file})"), 1);
    while suffix == " ()" || is_taken(&suffix) {
        number += 1;
        suffix = format!(" ({number})");
    }
    added.commands.iter_mut().for_each(|command| command.node_title += &suffix);
}

/// An installer renders the components of a node in order. A Pod or a command line stands alone.
fn share_node(one: &Invocation, next: &Invocation) -> bool {
    !one.is_running
        && one.program.component < next.program.component
        && (&one.entry.roles, &one.entry.name, one.entry.place)
            == (&next.entry.roles, &next.entry.name, next.entry.place)
}

/// Whether both have the same flags in one cluster. Only two worker classes may get them from different text.
fn is_same(one: &[Invocation], other: &[Invocation], are_classes: bool) -> bool {
    let is_same_arg =
        |one: &Arg, other: &Arg| one.text == other.text && (are_classes || one.name_span == other.name_span);
    let is_same_command = |(one, other): (&Invocation, &Invocation)| {
        (are_classes || one.entry.place == other.entry.place)
            && (&one.setup.cluster, one.target.version) == (&other.setup.cluster, other.target.version)
            && (one.args.len(), one.dropped.len()) == (other.args.len(), other.dropped.len())
            && one.args.iter().zip(&other.args).all(|(one, other)| is_same_arg(one, other))
    };
    one.len() == other.len() && one.iter().zip(other).all(is_same_command)
}

/// The indices of the nodes that have one title. Pods and command lines may share one if their components differ.
fn namesakes(nodes: &[Titled]) -> Vec<Vec<usize>> {
    let (mut groups, mut by_title) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (index, node) in nodes.iter().enumerate().filter(|(_, node)| !node.is_duplicate) {
        let first = &node.commands[0];
        let component = if first.is_running { first.program.component.as_str() } else { "" };
        let group = *by_title.entry(format!("{component} {}", node.title)).or_insert(groups.len());
        match groups.get_mut(group) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

/// Adds a detail to equal titles, unless all have the same.
fn tell_apart(nodes: &mut [Titled], detail_of: &dyn Fn(&Invocation) -> Option<String>) {
    for namesakes in namesakes(nodes) {
        let details: Vec<_> = namesakes.iter().map(|index| detail_of(&nodes[*index].commands[0])).collect();
        if details.iter().any(|detail| *detail != details[0]) {
            for (index, detail) in namesakes.into_iter().zip(details) {
                nodes[index].title.extend(detail.map(|detail| format!(" ({detail})")));
            }
        }
    }
}
