//! Converts a `valueFrom.template` without running it: each action is masked, and the rest is edited as YAML.

use std::collections::HashMap;

use super::rewrite;
use crate::base::Span;
use crate::diagnostic::Problems;
use crate::installers::cluster_api::template;
use crate::syntax::edit::{Text, apply, spell};
use crate::syntax::{Excerpt, Node, yaml};

const MASK: &str = "kubeargs-action-";

pub struct Masked<'a> {
    text: String,
    /// The source of each mask, and whether it is a line that prints nothing.
    actions: Vec<(&'a str, bool)>,
    pub root: Node,
}

pub fn has_action(text: &str) -> bool {
    text.contains(MASK)
}

pub fn is_action(text: &str) -> bool {
    text.starts_with(MASK) && text.ends_with("-x")
}

fn mask(index: usize, is_line: bool) -> String {
    format!("{}{MASK}{index}-x", if is_line { "#" } else { "" })
}

/// How an action changes the depth of blocks. `None` if it prints a value.
fn nesting(action: &str) -> Option<isize> {
    let inner = action.trim_matches(['{', '}', '-', ' ']);
    match inner.split([' ', '(']).next()? {
        "if" | "range" | "with" => Some(1),
        "end" => Some(-1),
        "else" => Some(0),
        _ => (inner.starts_with("/*") || inner.starts_with('$') && inner.contains(":=")).then_some(0),
    }
}

impl<'a> Masked<'a> {
    /// `None` if the template's actions shape its YAML in ways that can't be followed.
    pub fn new(source: &'a str) -> Option<Self> {
        let (mut text, mut actions) = (String::new(), Vec::new());
        for line in source.split_inclusive('\n') {
            let (mut rest, mut found, mut masked, mut literal) =
                (line, Vec::new(), String::new(), String::new());
            while let Some(start) = rest.find("{{") {
                let end = start + rest[start..].find("}}")? + 2;
                literal.push_str(&rest[..start]);
                masked.extend([&rest[..start], &mask(actions.len() + found.len(), false)]);
                found.push(&rest[start..end]);
                rest = &rest[end..];
            }
            let prints_nothing =
                (literal + rest).trim().is_empty() && found.iter().all(|one| nesting(one).is_some());
            if prints_nothing && !found.is_empty() {
                text.extend([&mask(actions.len(), true), &line[line.trim_end().len()..]]);
                actions.push((line.trim_end(), true));
                continue;
            }
            let opens_early = line.split(':').next()?.split("{{").skip(1).any(|one| nesting(one).is_some());
            let has_lines = found.iter().any(|one| one.contains("indent") || one.contains("toYaml"));
            if found.iter().filter_map(|one| nesting(one)).sum::<isize>() != 0
                || opens_early
                || has_lines && line.trim_start().starts_with("{{")
            {
                return None;
            }
            text.extend([&masked, rest]);
            actions.extend(found.into_iter().map(|action| (action, false)));
        }
        let root = parse(&text).filter(|_| !has_action(source))?;
        Some(Self { text, actions, root })
    }

    pub fn has_branches(&self) -> bool {
        self.actions.iter().any(|(_, is_line)| *is_line)
    }

    /// The template of one value. `None` if it has several lines, or may be in a branch.
    pub fn source_of(&self, value: &Node) -> Option<String> {
        let text = self
            .text
            .get(value.span.start..value.span.end)
            .filter(|text| !text.contains('\n') && !self.has_branches())?;
        let mut pieces = text.split(MASK);
        let mut source = pieces.next()?.to_owned();
        for piece in pieces {
            let (index, rest) = piece.split_once("-x")?;
            source.extend([self.actions.get(index.parse::<usize>().ok()?)?.0, rest]);
        }
        template::check(&source).is_ok().then_some(source)
    }

    /// The template that gives `new` where this one gives `root`.
    pub fn rewritten(&self, new: &Node) -> Option<String> {
        let text = Text::new(&self.text, false);
        let mut edits = match new.is_list() && self.root.is_map() {
            true if text.is_flow(&self.root) => vec![text.replace(self.root.span, &spell::flow(new))],
            true => text.args_to_list(&self.root, |_| true)?,
            false => rewrite::edits(text, &self.root, new)?,
        };
        let edited = self.with_own_quotes(&apply(&self.text, &mut edits)?)?;
        let (mut source, mut rest) = (String::new(), edited.as_str());
        for (index, &(action, is_line)) in self.actions.iter().enumerate() {
            let (before, after) = rest.split_once(&mask(index, is_line))?;
            source.extend([before, action]);
            rest = after;
        }
        source.push_str(rest);
        (!has_action(&source) && template::check(&source).is_ok()).then_some(source)
    }

    /// An edit may add or drop the quotes around a mask, but they decide how the action's output is read.
    fn with_own_quotes(&self, edited: &str) -> Option<String> {
        let (old, new) = (Text::new(&self.text, false), Text::new(edited, false));
        let spellings: HashMap<&str, &str> =
            computed(&self.root).into_iter().map(|(value, span)| (value, old.of(span))).collect();
        let root = parse(edited)?;
        let restore = |(value, span)| {
            let spelling = spellings.get(value).filter(|spelling| !spelling.contains('\n'))?;
            Some(new.replace(span, spelling))
        };
        apply(edited, &mut computed(&root).into_iter().filter_map(restore).collect::<Vec<_>>())
    }
}

fn parse(text: &str) -> Option<Node> {
    let parsed = yaml::parse(&Excerpt::copy(text, 0), &mut Problems::default());
    parsed.documents.into_iter().next().filter(|_| parsed.whole)
}

/// The text and the place of each value that has an action.
fn computed(node: &Node) -> Vec<(&str, Span)> {
    let own = node.text().filter(|text| has_action(text)).map(|text| (text, node.span));
    own.into_iter().chain(node.children().flat_map(computed)).collect()
}
