//! Which values a `yq` expression assigns to.

use super::value::Value;
use crate::base::limits;
use crate::syntax::Node;

pub struct Assignment {
    /// `None` if the expression is not understood.
    path: Option<Vec<Step>>,
    /// Whether everything below the path is replaced too. `+=` and `|=` may keep it.
    replaces_all: bool,
}

#[derive(Clone)]
enum Step {
    Key(String),
    Index(usize),
    Each,
    /// `select(.key == "text")`.
    Select(String, String),
}

impl Assignment {
    pub fn all(expression: &str, most: usize) -> Vec<Self> {
        let (mut found, mut context, mut rest) = (Vec::new(), Some(Vec::new()), expression);
        while !rest.is_empty() && found.len() < most {
            let stage;
            (stage, rest) = split_outside_brackets(rest, '|').unwrap_or((rest, ""));
            let Some((target, value)) = split_outside_brackets(stage, '=') else {
                context = context.and_then(|steps| extended(steps, stage));
                // The assignment is inside a call, such as `with(.a; .b = 1)`.
                if stage.replace("==", "").replace("!=", "").contains('=') {
                    found.push(Self { path: None, replaces_all: false });
                }
                continue;
            };
            let plain = target.trim_end_matches(['|', '+', '-', '*']);
            let is_derived = value.trim_start_matches([' ', '(']).starts_with('.') || plain != target;
            let path = context.clone().and_then(|steps| extended(steps, plain));
            found.push(Self { path, replaces_all: !is_derived });
        }
        found
    }

    pub fn changes(&self, value: &Value) -> bool {
        let Some(((root, node), path)) = value.place.zip(self.path.as_ref()) else {
            return value.is_stand_in();
        };
        let Some(targets) = follow(root, path) else { return value.is_stand_in() };
        targets.into_iter().any(|target| {
            std::ptr::eq(target, node) || contains(target, node) && (self.replaces_all || value.is_stand_in())
        })
    }
}

fn contains(parent: &Node, node: &Node) -> bool {
    parent.children().any(|child| std::ptr::eq(child, node) || contains(child, node))
}

/// `None` if the path takes a map for a list. Cluster API turns a map of flags into one on the node.
fn follow<'a>(root: &'a Node, path: &[Step]) -> Option<Vec<&'a Node>> {
    let mut nodes = vec![root];
    for step in path {
        nodes = match step {
            Step::Index(_) | Step::Each if nodes.iter().any(|node| node.is_map()) => return None,
            Step::Key(name) => nodes.iter().map(|node| node.get(name)).collect(),
            Step::Index(index) => nodes.iter().filter_map(|node| node.items().get(*index)).collect(),
            Step::Each => nodes.iter().flat_map(|node| node.items()).collect(),
            Step::Select(key, text) => {
                // A section of a Cluster API object gets its `kind` on the node.
                nodes.retain(|node| node.at(key).is(text) || key == "kind" && node.get(key).is_null());
                nodes
            }
        };
    }
    Some(nodes)
}

/// Adds the steps of a path such as `(.a[] | select(.name == "b")).value`.
fn extended(mut steps: Vec<Step>, mut path: &str) -> Option<Vec<Step>> {
    let name = |text: &str| {
        Some(text.trim().trim_matches('"').to_owned()).filter(|name| !name.contains(['$', '*', '"']))
    };
    loop {
        path = path.trim_start_matches([' ', '\n', '(', ')', '|']);
        let step;
        if path.is_empty() {
            return Some(steps);
        } else if steps.len() > limits::NESTING || path.starts_with("..") {
            return None;
        } else if let Some(rest) = path.strip_prefix("select(") {
            (step, path) = rest.split_once(')')?;
            let (key, text) = step.trim().strip_prefix('.')?.split_once("==")?;
            steps.push(Step::Select(name(key)?, name(text)?));
        } else if let Some(rest) = path.strip_prefix('[') {
            (step, path) = rest.split_once(']')?;
            steps.push(match step {
                "" => Step::Each,
                _ if step.starts_with('"') => Step::Key(name(step)?),
                _ => Step::Index(step.parse().ok()?),
            });
        } else if let Some(rest) = path.strip_prefix(".\"") {
            (step, path) = rest.split_once('"')?;
            steps.push(Step::Key(name(step)?));
        } else {
            let rest = path.strip_prefix('.')?;
            path = rest.trim_start_matches(|next: char| next.is_alphanumeric() || "-_/".contains(next));
            step = &rest[..rest.len() - path.len()];
            steps.extend((!step.is_empty()).then(|| Step::Key(step.to_owned())));
        }
    }
}

/// Splits at the first `|` or `=` that is outside brackets and strings, and doesn't start `|=` or compare.
fn split_outside_brackets(text: &str, mark: char) -> Option<(&str, &str)> {
    let (mut depth, mut is_quoted) = (0, false);
    for (at, next) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + next.len_utf8()..]);
        match next {
            '"' if !before.ends_with('\\') => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ if next == mark && depth == 0 && !after.starts_with('=') && !before.ends_with(['=', '!']) => {
                return Some((before, after));
            }
            _ => {}
        }
    }
    None
}
