//! Finds the flags that differ between the old and the new config.

use std::collections::BTreeSet;

use super::pairing::{Pair, nodes_of, pairs};
use super::{Change, ChangeKind, CommandChange};
use crate::base::Gather;
use crate::model::{CommandLine, Invocation, KUBELET_UNIT_FLAGS};
use crate::syntax::placeholder;

pub fn flags(before: &[Invocation], after: &[Invocation]) -> Vec<CommandChange> {
    let pairs = pairs(before, after);
    pairs.iter().zip(nodes_of(&pairs)).filter_map(|(pair, node)| of_pair(*pair, node)).collect()
}

fn of_pair((old, new): Pair, node: Option<String>) -> Option<CommandChange> {
    let texts = |side: Option<&'_ Invocation>| {
        side.map(|one| one.args.iter().map(|arg| arg.text.clone()).collect::<Vec<_>>())
    };
    if texts(old) == texts(new) {
        return None;
    }
    let own = new.or(old)?;
    let [before, after] =
        [old, new].map(|side| side.map(|one| CommandLine::parse(one).values()).unwrap_or_default());
    let is_mixed =
        old.map(|one| one.is_running) != new.map(|one| one.is_running) && old.is_some() && new.is_some();
    let has_unit = [old, new].iter().flatten().any(|one| one.has_systemd_unit);
    let change = |flag: &String| {
        let [before, after] = [&before, &after].map(|side| side.get(flag).cloned().unwrap_or_default());
        let sorted = |values: &[String]| values.iter().cloned().gather::<BTreeSet<_>>();
        // A placeholder could have the same value as the running flag.
        let agrees = |(one, other): (&String, &String)| {
            one == other || is_mixed && (placeholder::is_in(one) || placeholder::is_in(other))
        };
        let kind = match (before.len(), after.len()) {
            _ if is_mixed && has_unit && KUBELET_UNIT_FLAGS.contains(&flag.as_str()) => return None,
            (old, new) if old == new && before.iter().zip(&after).all(agrees) => return None,
            (0, _) => ChangeKind::Added,
            (_, 0) => ChangeKind::Removed,
            (old, new) if old == new && sorted(&before) == sorted(&after) => ChangeKind::Reordered,
            _ => ChangeKind::Changed,
        };
        Some(Change { flag: flag.clone(), kind, before, after })
    };
    let changes: Vec<Change> =
        before.keys().chain(after.keys()).gather::<BTreeSet<_>>().into_iter().filter_map(change).collect();
    let shared_order = |side: Option<&Invocation>| {
        let names = side.into_iter().flat_map(|one| &one.args).map(|arg| arg.name().to_owned());
        let mut names: Vec<String> =
            names.filter(|name| before.contains_key(name) && after.contains_key(name)).collect();
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(name.clone()));
        names
    };
    let is_shuffled = !is_mixed && shared_order(old) != shared_order(new);
    (is_shuffled || !changes.is_empty()).then(|| CommandChange {
        component: own.program.component,
        node: own.node,
        group: node.or_else(|| own.group.clone()),
        changes,
        is_shuffled,
    })
}
