//! Which variables a template reads, and whether their values are known.

use std::collections::HashSet;

use gotmpl::parse::{self, CommandNode, Expr, PipeNode, SmolStr};

use super::tree::Tree;
use crate::base::limits;
use crate::syntax::Node;
use crate::syntax::scalar::Scalar;

/// Longer output is left to the engine, which charges for it.
const SUBSTITUTED_BYTES: usize = limits::INPUT_BYTES / 16;

/// Follows a path such as `a.b[0]`. A path that goes through an unknown value returns that value.
pub fn look_up<'a>(data: &'a Node, path: &str) -> &'a Node {
    path.split(['.', '[', ']']).filter(|step| !step.is_empty()).fold(data, child)
}

/// Renders a template that does nothing but print string variables, possibly quoted. Placeholders in those
/// strings are kept, whereas any other use of a placeholder makes the whole result unknown.
pub fn substitute(tree: &Tree, data: &Node) -> Option<String> {
    let mut output = String::new();
    for node in &tree.main.nodes {
        match node {
            parse::Node::Text(text) => output += &text.text,
            parse::Node::Action(action) => {
                let (fields, quote) = printed_field(&action.pipe)?;
                let value = follow(data, fields);
                let text = value.text()?;
                if value.scalar() != Some(Scalar::Text) || text.contains(['"', '\\', '\n']) {
                    return None;
                }
                output.extend([quote, text, quote]);
            }
            _ => return None,
        }
        if output.len() > SUBSTITUTED_BYTES {
            return None;
        }
    }
    Some(output)
}

/// The path of the first variable that the template may read and that contains a placeholder.
///
/// Inside `with` and `range`, a field belongs to the value that the block names, which is checked as a whole.
pub fn first_unknown(tree: &Tree, data: &Node) -> Option<String> {
    // Once the template uses `.` or `$` as a value, any string or field may select a variable from it, as in
    // `index . "name"` or `$root.name`.
    let mut passes_root = false;
    tree.visit(&mut |expr| match expr {
        Expr::Dot(_) => passes_root = true,
        Expr::Variable(_, name, fields) => passes_root |= name == "$" && fields.is_empty(),
        _ => {}
    });
    // A value can be large, so each path is searched only once.
    let mut searched = HashSet::new();
    let mut unknown_path = |fields: &[SmolStr]| {
        let is_new = !fields.is_empty() && searched.insert(fields.to_vec());
        (is_new && follow(data, fields).contains_unknown()).then(|| fields.join("."))
    };
    let mut found = None;
    tree.visit(&mut |expr| {
        if found.is_some() {
            return;
        }
        found = match expr {
            Expr::Field(_, fields) => unknown_path(fields),
            Expr::Variable(_, name, fields) if name == "$" || passes_root => unknown_path(fields),
            Expr::Chain(_, _, fields) if passes_root => unknown_path(fields),
            Expr::String(_, key) if passes_root => unknown_path(&[SmolStr::new(key)]),
            _ => None,
        };
    });
    found
}

pub fn first_unset(tree: &Tree, data: &Node) -> Option<String> {
    let mut found = None;
    tree.visit(&mut |expr| {
        if let Expr::Field(_, fields) = expr
            && found.is_none()
            && follow(data, fields).is_null()
        {
            found = Some(fields.join("."));
        }
    });
    found
}

/// Matches `.a.b` and `.a.b | quote`. Returns the fields, and what to print on each side of the value.
fn printed_field(pipe: &PipeNode) -> Option<(&[SmolStr], &'static str)> {
    let is_quote =
        |command: &CommandNode| matches!(&command.args[..], [Expr::Identifier(_, name)] if name == "quote");
    let (value, quote) = match &pipe.commands[..] {
        [value] => (value, ""),
        [value, filter] if is_quote(filter) => (value, "\""),
        _ => return None,
    };
    match &value.args[..] {
        [Expr::Field(_, fields)] if pipe.decl.is_empty() => Some((fields, quote)),
        _ => None,
    }
}

fn follow<'a>(data: &'a Node, fields: &[SmolStr]) -> &'a Node {
    fields.iter().map(SmolStr::as_str).fold(data, child)
}

fn child<'a>(node: &'a Node, step: &str) -> &'a Node {
    match step.parse::<usize>() {
        _ if node.is_unknown() => node,
        Ok(index) if node.is_list() => node.items().get(index).unwrap_or(Node::MISSING),
        _ => node.get(step),
    }
}
