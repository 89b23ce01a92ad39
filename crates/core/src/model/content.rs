//! What the fields of a kind hold, which decides whether a link or a message may show them.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::Kind;

#[derive(Clone, Copy)]
pub enum Content {
    /// A version, name, path, address or setting that can't be a credential.
    Harmless,
    /// Harmless if it reads like a name, and not like random text.
    IfPlain,
    /// Each field below is looked up by its own name. A value that is not listed is left out.
    Fields,
    Flags,
    /// A program and its arguments.
    Command,
    /// A JSON patch, for the kind whose name is at this path next to it.
    Patch(&'static str),
    /// A document, as a tree or as a string. Without a header, it is of this kind.
    Document(&'static Kind),
    /// The content of a file. The function gives the kind of one that has no header, by its path and its text.
    File(fn(&str, &str) -> Option<&'static Kind>),
    /// Kept only where it ends up in a harmless value.
    Variable,
    Environment,
    Script,
    Secret,
    /// Free text, or anything else that is left out with all that is below it.
    Private,
}

/// Each row lists fields as `name`, `parent.name` or `parent.*`. Numbers, booleans, durations and enums need no row.
pub struct Contents {
    rows: &'static [&'static [(Content, &'static str)]],
    by_name: OnceLock<HashMap<&'static str, Vec<(&'static str, Content)>>>,
}

impl Contents {
    pub const fn new(rows: &'static [&'static [(Content, &'static str)]]) -> Self {
        Self { rows, by_name: OnceLock::new() }
    }

    /// The row for this field under exactly this parent. Either can be `*`.
    pub fn get(&self, parent: &str, name: &str) -> Option<Content> {
        self.by_name().get(name)?.iter().find(|(own, _)| *own == parent).map(|(_, content)| *content)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let fields = self.rows.iter().copied().flatten().flat_map(|(_, fields)| fields.split_whitespace());
        fields.map(|field| split(field).1)
    }

    fn by_name(&self) -> &HashMap<&'static str, Vec<(&'static str, Content)>> {
        self.by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
            for (content, fields) in self.rows.iter().copied().flatten() {
                for (parent, name) in fields.split_whitespace().map(split) {
                    by_name.entry(name).or_default().push((parent, *content));
                }
            }
            by_name
        })
    }
}

fn split(field: &str) -> (&str, &str) {
    field.split_once('.').unwrap_or(("*", field))
}

/// The header and the metadata of a Kubernetes object.
pub const OBJECT: &[(Content, &str)] = &[
    (
        Content::Harmless,
        "apiVersion kind name namespace generateName labels.* finalizers resourceVersion uid $patch $retainKeys",
    ),
    (Content::Private, "managedFields status"),
];
