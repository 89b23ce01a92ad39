//! What the installers' snippets have in common.

use crate::catalog::{Program, Repeat};
use crate::model::Flags;
use crate::syntax::Node;
use crate::syntax::edit::spell::{map, nest, string};
use crate::syntax::patch::merge;

/// A component's flags, split by whether the args field can express them.
#[derive(Default)]
pub struct Divided<'a> {
    pub entries: Vec<(&'a str, String)>,
    /// The extra values of repeated flags, which must be passed another way.
    pub further: Vec<(&'a str, &'a [String])>,
}

/// `can_repeat` says whether the field keeps these values of one flag, in this order.
pub fn divide(program: Program, flags: &Flags, can_repeat: impl Fn(&[String]) -> bool) -> Divided<'_> {
    let mut divided = Divided::default();
    for (name, values) in flags {
        let facts = program.flag(name).ok();
        match (facts, &values[..]) {
            (Some(facts), [_, _, ..]) if facts.splits_on_commas() => {
                divided.entries.push((name, values.join(",")))
            }
            (Some(facts), [.., last]) if facts.repeat() == Repeat::LastWins => {
                divided.entries.push((name, last.clone()))
            }
            (_, [first, rest @ ..]) if !can_repeat(values) => {
                divided.entries.push((name, first.clone()));
                divided.further.extend((!rest.is_empty()).then_some((name.as_str(), rest)));
            }
            _ => divided.entries.extend(values.iter().map(|value| (name.as_str(), value.clone()))),
        }
    }
    divided
}

impl Divided<'_> {
    pub fn as_map(&self) -> Node {
        map(self.entries.iter().map(|(name, value)| (*name, string(value))))
    }
}

/// Sets a value at a dotted path, unless it is an empty map or list.
pub fn put(tree: &mut Node, path: &str, value: Node) {
    if value.text().is_some() || value.children().next().is_some() {
        merge::apply(tree, &nest(path, value));
    }
}
