//! A location in the text that a fix edits.

use super::{Checked, Document};
use crate::base::Span;
use crate::schema::ArgsForm;
use crate::syntax::Node;
use crate::syntax::edit::{Text, name_in, path_to};

pub struct Site<'a> {
    /// All documents of the input.
    pub checked: &'a [Checked],
    pub document: &'a Document,
    pub text: Text<'a>,
    /// The nodes from the document's root down to the location.
    pub path: Vec<&'a Node>,
}

impl<'a> Site<'a> {
    /// Searches backwards, because an embedded file is checked after its document and is the closer match.
    pub fn at(checked: &'a [Checked], raw: &'a str, span: Span) -> Option<Self> {
        // Edits reach only the first file.
        if span.start > raw.len() {
            return None;
        }
        let mut documents = checked
            .iter()
            .rev()
            .map(|checked| &checked.document)
            .filter(|document| !document.is_command_line && document.is_editable);
        let (document, path) =
            documents.find_map(|document| Some((document, path_to(&document.root, span)?)))?;
        Some(Self { checked, document, text: Text::new(raw, document.kind.is_hcl()), path })
    }

    /// The node this many levels above the location.
    pub fn up(&self, levels: usize) -> Option<&'a Node> {
        self.path.iter().rev().nth(levels).copied()
    }

    /// Whether the location is a string that has both a flag's name and its value.
    pub fn is_in_strings(&self) -> bool {
        let names: Vec<&str> = self.path.windows(2).map(|pair| name_in(pair[0], pair[1])).collect();
        let form = |pair: &[&str]| (self.document.kind.args_at)(pair[0], pair[1]).map(|args| args.form);
        [&[""], &names[..]].concat().windows(2).any(|pair| form(pair) == Some(ArgsForm::Strings))
    }

    /// How many levels up the whole flag is: 1 for the `name` or `value` of a list item, otherwise 0.
    pub fn flag_level(&self) -> usize {
        let is_half =
            |parent: &Node| matches!(name_in(parent, self.path[self.path.len() - 1]), "name" | "value");
        usize::from(self.up(1).is_some_and(|parent| {
            is_half(parent) && (self.text.is_hcl || self.up(2).is_some_and(Node::is_list))
        }))
    }
}
