//! Completes the input's command lines with the variables that its environment files and units set.

use std::collections::{HashMap, HashSet};

use super::fragment::{self, Language};
use crate::base::{Component, Cost, Order, Span};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::model::{Document, Options};
use crate::syntax::Node;
use crate::syntax::environment::{Assignment, Form, names_flags, names_in, reference};
use crate::syntax::shell::ShellCommand;

/// Each comes with the unit of text that it was found in.
#[derive(Default)]
pub struct Commands {
    pub lines: Vec<(usize, ShellCommand)>,
    pub assignments: Vec<(usize, Assignment)>,
}

impl Commands {
    pub fn into_documents(self, options: &Options, problems: &mut Problems) -> Vec<Document> {
        let assignments = effective(self.assignments, problems);
        let lines = without_replaced(self.lines, problems);
        // An environment file overrides `Environment=`, wherever it is. Otherwise the last one wins.
        let mut values: HashMap<&str, &Assignment> = HashMap::new();
        for (_, assignment) in &assignments {
            let winner = values.entry(&assignment.name).or_insert(assignment);
            if assignment.form >= winner.form {
                *winner = assignment;
            }
        }
        let (mut used, mut commands) = (HashSet::new(), Vec::new());
        for (unit, line) in &lines {
            let words = expand(&line.words, &values, &mut used, problems);
            if words.iter().any(|word| word.text_or("").starts_with('-')) {
                commands.push((*unit, words, line.is_excerpt));
            }
        }
        let unused = assignments.iter().filter(|(_, assignment)| !used.contains(&assignment.name_span));
        let unused = without_unreferenced(unused.collect(), &assignments, &lines, problems).into_iter();
        commands.extend(join(unused).into_iter().map(|(unit, words)| (unit, words, true)));
        let document = |(unit, words, partial): (usize, Vec<Node>, bool)| {
            let (first, last) = (words[0].span, words[words.len() - 1].span);
            let root =
                Node { key: first, ..Node::list(Span::new(first.start, last.end.max(first.end)), words) };
            let found = fragment::recognise(root, Language::Yaml, options, problems).pop();
            if found.is_none() {
                problems.not_checked(
                    UncheckedKind::Document,
                    first,
                    "flags that belong to no known component",
                );
            }
            Some(Document { is_command_line: true, partial, unit, ..found? })
        };
        commands.into_iter().filter_map(document).collect()
    }
}

/// Reports and leaves out the assignments that a later one in the same file replaces.
fn effective(all: Vec<(usize, Assignment)>, problems: &mut Problems) -> Vec<(usize, Assignment)> {
    let (mut later, mut kept) = (HashMap::new(), Vec::new());
    for (unit, assignment) in all.into_iter().rev() {
        let is_own = assignment.component().is_some();
        if let Some(stray) = assignment.stray.filter(|_| is_own) {
            let message =
                "systemd ends the variable at the first space, so the flags from here on have no effect";
            problems
                .add(Code::IgnoredField, stray, message)
                .help("put the whole assignment in double quotes");
        }
        if let Some(comment) = assignment.comment.filter(|_| is_own) {
            let message =
                "systemd takes this comment as part of the value, so it ends up on the command line";
            problems
                .add(Code::SuspiciousValue, comment, message)
                .note("the component will probably not start, unless a shell reads this file instead")
                .help("move the comment to a line of its own");
        }
        let key = (unit, assignment.form, assignment.name.clone());
        let extends =
            assignment.words.iter().any(|word| reference(word.text_or("")) == Some(&assignment.name));
        match later.get(&key) {
            Some(&winner) if is_own && !assignment.words.is_empty() => {
                let message =
                    format!("{} is set again below, so these flags have no effect", quote(&assignment.name));
                problems
                    .add(Code::FlagOverridden, assignment.name_span, message)
                    .related(winner, "this one wins")
                    .help("put all the flags in one assignment");
            }
            Some(_) => {}
            None => {
                if assignment.form != Form::Script && !extends {
                    later.insert(key, assignment.name_span);
                }
                kept.push((unit, assignment));
            }
        }
    }
    kept.reverse();
    kept
}

/// Leaves out a unit's command if a drop-in replaces it.
fn without_replaced(all: Vec<(usize, ShellCommand)>, problems: &mut Problems) -> Vec<(usize, ShellCommand)> {
    let (mut replacements, mut kept) = (HashSet::new(), Vec::new());
    for (unit, line) in all.into_iter().rev() {
        if line.is_service && replacements.contains(&(unit, line.component())) {
            problems.not_checked(
                UncheckedKind::Document,
                line.words[0].span,
                "a command that a later `ExecStart` replaces",
            );
            continue;
        }
        if line.replaces {
            replacements.insert((unit, line.component()));
        }
        kept.push((unit, line));
    }
    kept.reverse();
    kept
}

/// Reports and leaves out the variables that can't reach their component, because its `ExecStart` never names them.
fn without_unreferenced<'a>(
    mut unused: Vec<&'a (usize, Assignment)>,
    assignments: &[(usize, Assignment)],
    lines: &[(usize, ShellCommand)],
    problems: &mut Problems,
) -> Vec<&'a (usize, Assignment)> {
    let services = lines.iter().filter(|(_, line)| line.is_service && !line.is_excerpt);
    let services: HashMap<_, _> =
        services.filter_map(|(unit, line)| Some((line.component()?, (*unit, line)))).collect();
    let in_values =
        assignments.iter().flat_map(|(_, one)| names_in(&one.words).filter(|name| *name != one.name));
    let named: HashSet<&str> =
        lines.iter().flat_map(|(_, line)| names_in(&line.words)).chain(in_values).collect();
    unused.retain(|(unit, assignment)| {
        let service = assignment.component().and_then(|component| services.get(&component));
        let Some((own_unit, line)) = service.filter(|_| !named.contains(&*assignment.name)) else {
            return true;
        };
        let (name, span) = (quote(&assignment.name), assignment.name_span);
        if assignment.words.is_empty() {
            return false;
        }
        if own_unit == unit && assignment.form == Form::Unit {
            problems
                .add(
                    Code::IgnoredField,
                    span,
                    format!("`ExecStart` does not use {name}, so these flags have no effect"),
                )
                .related(line.words[0].span, "the command is here")
                .help("add the variable to `ExecStart`, or move its flags to one that is used");
        }
        problems.not_checked(
            UncheckedKind::Value,
            span,
            format!("the flags in {name}, which `ExecStart` does not use"),
        );
        false
    });
    unused
}

fn expand(
    words: &[Node],
    values: &HashMap<&str, &Assignment>,
    used: &mut HashSet<Span>,
    problems: &mut Problems,
) -> Vec<Node> {
    let mut expanded = Vec::new();
    for word in words {
        let name = reference(word.text_or(""));
        match name.and_then(|name| values.get(name)) {
            Some(value) => {
                used.insert(value.name_span);
                let weight = value.words.iter().filter_map(|word| word.weight(1));
                if problems.budget.is_over(Cost::Nodes)
                    || !problems.try_spend(Cost::Nodes, weight.sum(), word.span)
                {
                    return Vec::new();
                }
                expanded.extend(value.words.iter().cloned());
            }
            None => {
                if let Some(name) = name.filter(|name| names_flags(name)) {
                    problems.not_checked(
                        UncheckedKind::Value,
                        word.span,
                        format!("the flags in {}", quote(name)),
                    );
                }
                expanded.push(word.clone());
            }
        }
    }
    expanded
}

/// Joins each component's variables into a part of its command line. A name that repeats starts another one.
fn join<'a>(assignments: impl Iterator<Item = &'a (usize, Assignment)>) -> Vec<(usize, Vec<Node>)> {
    let mut groups: Vec<(usize, Component, Vec<&Assignment>)> = Vec::new();
    let mut open: HashMap<Component, (usize, HashSet<&str>)> = HashMap::new();
    for (unit, assignment) in assignments {
        let Some(component) = assignment.component() else { continue };
        let has_room = open
            .get_mut(&component)
            .and_then(|(index, names)| names.insert(&assignment.name).then_some(*index));
        match has_room {
            Some(index) => groups[index].2.push(assignment),
            None => {
                open.insert(component, (groups.len(), HashSet::from([&*assignment.name])));
                groups.push((*unit, component, vec![assignment]));
            }
        }
    }
    let words = |(unit, component, mut group): (usize, Component, Vec<&Assignment>)| {
        let program = Node::string(group[0].name_span, component.as_str());
        // kubeadm's drop-in passes `KUBELET_EXTRA_ARGS` last.
        group.order_by_key(|assignment| assignment.name.ends_with("_EXTRA_ARGS"));
        (unit, [program].into_iter().chain(group.iter().flat_map(|one| one.words.iter().cloned())).collect())
    };
    groups.into_iter().map(words).collect()
}
