//! Pairs up the commands of the old and the new config, and finds the flags that differ.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::{Change, ChangeKind, CommandChange, Risk};
use crate::diagnostic::Severity;
use crate::diagnostic::wording::quote;
use crate::model::{CommandLine, Invocation, KUBELET_UNIT_FLAGS};
use crate::syntax::placeholder;

type Pair<'a> = (Option<&'a Invocation>, Option<&'a Invocation>);

/// Pairs by group name where possible, and otherwise in order. A running command is paired with the first
/// command of the same component.
pub fn pairs<'a>(before: &'a [Invocation], after: &'a [Invocation]) -> Vec<Pair<'a>> {
    let mut pairs: Vec<Pair> = before.iter().map(|old| (Some(old), None)).collect();
    let mut left: Vec<&Invocation> = after.iter().collect();
    let has_running = before.iter().chain(after).any(|one| one.is_running);
    for precision in (0..3).rev().filter(|precision| *precision > 0 || has_running) {
        let key = |one: &'a Invocation| {
            (
                one.program.component,
                (precision > 0).then_some(one.node),
                one.group.as_deref().filter(|_| precision > 1),
            )
        };
        let mut open: HashMap<_, VecDeque<usize>> = HashMap::new();
        before
            .iter()
            .enumerate()
            .filter(|(index, _)| pairs[*index].1.is_none())
            .for_each(|(index, old)| open.entry(key(old)).or_default().push_back(index));
        left.retain(|new| {
            open.get_mut(&key(new))
                .and_then(VecDeque::pop_front)
                .map(|index| pairs[index].1 = Some(new))
                .is_none()
        });
    }
    pairs.extend(left.into_iter().map(|new| (None, Some(new))));
    pairs.retain(|pair| !has_running || matches!(pair, (Some(_), Some(_))));
    pairs
}

pub fn flags(before: &[Invocation], after: &[Invocation]) -> Vec<CommandChange> {
    pairs(before, after).into_iter().filter_map(of_pair).collect()
}

fn of_pair((old, new): Pair) -> Option<CommandChange> {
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
        let sorted = |values: &[String]| values.iter().cloned().collect::<BTreeSet<_>>();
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
        BTreeSet::from_iter(before.keys().chain(after.keys())).into_iter().filter_map(change).collect();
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
        group: own.group.clone(),
        changes,
        is_shuffled,
    })
}

pub fn risks(commands: &[CommandChange]) -> Vec<Risk> {
    let mut risks = Vec::new();
    for change in commands
        .iter()
        .flat_map(|command| &command.changes)
        .filter(|change| change.flag == "service-account-issuer")
    {
        let (Some(old), Some(new)) = (change.before.first(), change.after.first()) else { continue };
        let (severity, consequence) = match change.after.contains(old) {
            _ if old == new => continue,
            true => (
                Severity::Warning,
                "existing tokens stay valid, but anything that trusts only the old issuer will reject new ones",
            ),
            false => (Severity::Error, "every token that was already issued stops working"),
        };
        let risk = Risk {
            severity,
            message: format!("{} will sign tokens instead of {}: {consequence}", quote(new), quote(old)),
        };
        if !risks.contains(&risk) {
            risks.push(risk);
        }
    }
    risks
}
