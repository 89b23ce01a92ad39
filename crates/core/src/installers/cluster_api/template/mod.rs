//! Go templates, as Cluster API runs them on a ClusterClass's variables.
//!
//! `gotmpl` parses and executes them. Braces can also appear in strings and comments, so only `scan` looks at
//! the source, and everything else works on the parse tree.

mod budget;
mod engine;
mod failure;
mod format;
mod scan;
mod semver;
mod sprig;
#[cfg(test)]
mod tests;
mod tree;
mod variables;

pub use budget::Budget;
pub use failure::Failure;
use tree::Tree;
pub use variables::look_up;

use crate::syntax::Node;

/// Parses the template without running it, as Cluster API's webhook does.
pub fn check(source: &str) -> Result<(), Failure> {
    Tree::parse(source).map(drop)
}

pub fn render(source: &str, data: &Node, budget: &Budget) -> Result<String, Failure> {
    budget.spend(source.len() / Node::BYTES_PER_WEIGHT)?;
    let tree = Tree::parse(source)?;
    if let Some(text) = variables::substitute(&tree, data) {
        return Ok(text);
    }
    if let Some(path) = variables::first_unknown(&tree, data) {
        return Err(Failure::Unknown(format!("it depends on `{path}`, whose value is not known")));
    }
    engine::run(tree, data, budget)
}
