//! A field that has different places in two API versions.

use super::Kind;
use crate::syntax::Node;

/// Where a field belongs if its document's API version doesn't know it where it is written.
pub struct MovedField<'a> {
    /// The map that the paths start at.
    pub owner: &'a Node,
    pub path: &'static str,
    /// The API version that does have the field at `path`, without its group.
    pub version: &'static str,
    pub to: Destination,
    /// The value in the form that the destination takes. `None` if that would change its meaning.
    pub convert: fn(&Node) -> Option<Node>,
    /// What `convert` leaves out or assumes.
    pub caveat: Option<&'static str>,
}

pub enum Destination {
    /// Each of these paths below the same owner.
    Paths(Vec<&'static str>),
    /// This path in each of the file's documents of these kinds. One of the first kind is added if `may_add`.
    Documents { kinds: &'static [&'static Kind], path: &'static str, may_add: bool },
    /// Nowhere in this file, for this reason.
    Gone(&'static str),
}

impl<'a> MovedField<'a> {
    pub fn new(owner: &'a Node, path: &'static str, version: &'static str, to: Destination) -> Self {
        Self { owner, path, version, to, convert: |value| Some(value.clone()), caveat: None }
    }

    pub fn field(&self) -> &'a Node {
        self.owner.at(self.path)
    }

    /// The nodes from below the owner down to the field. The schema may lack any of them.
    pub fn steps(&self) -> impl Iterator<Item = &'a Node> {
        self.path.split('.').scan(self.owner, |node, name| {
            *node = node.get(name);
            Some(*node)
        })
    }
}
