//! Go templates, as Cluster API runs them on a ClusterClass's variables.
//!
//! `gotmpl` parses and executes them. Braces can also appear in strings and comments, so only `scan` looks at
//! the source, and everything else works on the parse tree.

mod budget;
mod data;
mod engine;
mod failure;
mod format;
pub mod pattern;
mod scan;
mod sprig;
#[cfg(test)]
mod tests;
mod tree;
mod variables;

pub use budget::Budget;
pub use data::Data;
pub use failure::Failure;
use gotmpl::parse;
use tree::Tree;
pub use variables::look_up;

use crate::diagnostic::wording::quote;
use crate::syntax::Node;

/// Parses the template without running it, as Cluster API's webhook does.
pub fn check(source: &str) -> Result<(), Failure> {
    Tree::parse(source).map(drop)
}

/// Whether a template that has only Go's own functions does nothing but print values.
pub fn only_prints(source: &str) -> Result<bool, Failure> {
    let tree = Tree::parse_with(source, |name| {
        let reason =
            || format!("the function {} does not exist here, as sprig is not available", quote(name));
        (!sprig::names::is_built_in(name)).then(reason)
    })?;
    Ok(tree.main.nodes.iter().all(|node| matches!(node, parse::Node::Text(_) | parse::Node::Action(_))))
}

/// Every piece of text that a template can print. `None` if it also prints values.
pub fn fixed_texts(source: &str) -> Option<Vec<String>> {
    Tree::parse(source).ok()?.fixed_texts()
}

/// The path of the first field that a template reads and that the data lacks.
pub fn first_unset(source: &str, data: &Data, budget: &Budget) -> Option<String> {
    budget.spend(data.search_steps(source)).ok()?;
    variables::first_unset(&Tree::parse(source).ok()?, &data.node)
}

pub fn render(source: &str, data: &Data, budget: &Budget) -> Result<String, Failure> {
    budget.spend(data.search_steps(source).saturating_add(source.len() / Node::BYTES_PER_WEIGHT))?;
    let tree = Tree::parse(source)?;
    if let Some(text) = variables::substitute(&tree, &data.node) {
        return Ok(text);
    }
    if let Some(path) = variables::first_unknown(&tree, &data.node) {
        return Err(Failure::Unknown(format!("it depends on {}, whose value is not known", quote(&path))));
    }
    engine::run(tree, data, budget)
}
