//! What a document is called, and what it refers to. This joins the files of a repository.

use crate::base::Span;
use crate::syntax::Node;

#[derive(Default)]
pub struct Links {
    /// Only for an object of the Kubernetes API, which means the same whichever file it is in.
    pub object: Option<Name>,
    pub is_cluster: bool,
    pub references: Vec<Reference>,
}

#[derive(Clone)]
pub struct Name {
    pub kind: String,
    pub name: String,
    /// `None` fits any namespace.
    pub namespace: Option<String>,
}

pub struct Reference {
    pub relation: Relation,
    pub to: Name,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// Other documents may use the target too.
    Shares,
    /// The target is usually for this document alone.
    Owns,
    /// This document is a part of the target.
    BelongsTo,
    /// The name is the path of a folder, which has files of a `Format::NamedFile` kind.
    ReadsFolder,
}

impl Name {
    pub fn new(kind: &str, name: &str, namespace: Option<&str>) -> Self {
        Self { kind: kind.to_owned(), name: name.to_owned(), namespace: namespace.map(str::to_owned) }
    }

    pub fn of_object(kind: &str, root: &Node) -> Self {
        Self::new(kind, root.at("metadata.name").text_or(""), root.at("metadata.namespace").known_text())
    }
}

impl Reference {
    /// `None` if the field that has the name is not set.
    pub fn new(relation: Relation, kind: &str, name: &Node, namespace: Option<&str>) -> Option<Self> {
        Some(Self { relation, to: Name::new(kind, name.set_text()?, namespace), span: name.key })
    }
}
