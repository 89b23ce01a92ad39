//! The one tree for every format. It keeps order, duplicates, spans and each scalar as typed.

use std::collections::HashMap;
use std::rc::Rc;

use super::placeholder;
use super::scalar::{self, Scalar};
use crate::base::Span;
use crate::diagnostic::Located;

#[derive(Clone, Debug)]
pub struct Node {
    /// Where a problem with this value is reported: its key, or the start of a list item.
    pub key: Span,
    pub span: Span,
    pub value: Value,
}

/// Collections are shared, so that an alias or a patched copy costs little.
#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Scalar(Rc<str>, Style),
    List(Rc<Vec<Node>>),
    Map(Rc<Vec<Entry>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Its type is for the consumer to decide.
    Plain,
    /// Always text.
    Quoted,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Rc<str>,
    pub style: Style,
    pub form: EntryForm,
    pub node: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryForm {
    Key,
    /// Merged in by the `<<` at this offset.
    Merged(usize),
    /// HCL's two forms. Only a block may repeat.
    Attribute,
    Block,
}

impl Node {
    /// What a lookup returns when it finds nothing.
    pub const MISSING: &'static Self = &Self { key: Span::NONE, span: Span::NONE, value: Value::Null };

    pub const BYTES_PER_WEIGHT: usize = 32;

    pub fn new(span: Span, value: Value) -> Self {
        Self { key: span, span, value }
    }

    pub fn string(span: Span, text: &str) -> Self {
        Self::new(span, Value::Scalar(text.into(), Style::Quoted))
    }

    pub fn list(span: Span, items: Vec<Self>) -> Self {
        Self::new(span, Value::List(Rc::new(items)))
    }

    pub fn map<'a>(span: Span, entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let entries = entries.into_iter().map(|(name, node)| Entry::new(name, node));
        Self::new(span, Value::Map(Rc::new(entries.collect())))
    }

    pub fn of_entries(span: Span, entries: Vec<Entry>) -> Self {
        Self::new(span, Value::Map(Rc::new(entries)))
    }

    /// Every value of a key, as HCL's blocks repeat.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.entries().iter().filter(move |entry| &*entry.name == name).map(|entry| &entry.node)
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.entries().iter().map(|entry| &entry.node).chain(self.items())
    }

    /// A measure of the tree's size. `None` if it is more than `depth` levels deep.
    pub fn weight(&self, depth: usize) -> Option<usize> {
        let own = 1 + self.text().map_or(0, str::len) / Self::BYTES_PER_WEIGHT;
        self.children().try_fold(own, |sum, child| Some(sum + child.weight(depth.checked_sub(1)?)?))
    }

    pub fn contains_unknown(&self) -> bool {
        self.is_unknown() || self.children().any(Self::contains_unknown)
    }

    /// `plain` converts an unquoted scalar.
    pub fn to_json(&self, plain: &impl Fn(&str) -> serde_json::Value) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Scalar(text, Style::Plain) => plain(text),
            Value::Scalar(text, Style::Quoted) => (**text).into(),
            Value::List(items) => items.iter().map(|item| item.to_json(plain)).collect(),
            Value::Map(entries) => {
                entries.iter().map(|entry| (entry.name.to_string(), entry.node.to_json(plain))).collect()
            }
        }
    }

    /// The value of a key. If the key is duplicated, the last one wins.
    pub fn get(&self, name: &str) -> &Self {
        self.get_bytes(name.as_bytes())
    }

    fn get_bytes(&self, name: &[u8]) -> &Self {
        self.entries()
            .iter()
            .rfind(|entry| entry.name.as_bytes() == name)
            .map_or(Self::MISSING, |entry| &entry.node)
    }

    /// Follows a dotted path.
    pub fn at(&self, path: &str) -> &Self {
        let steps = path.as_bytes().split(|byte| *byte == b'.').filter(|name| !name.is_empty());
        steps.fold(self, Self::get_bytes)
    }

    /// Whether any of these dotted paths is in the text. A step `0` is the first item of a list.
    pub fn has_any(&self, paths: &[&str]) -> bool {
        fn step<'a>(node: &'a Node, name: &str) -> &'a Node {
            if name == "0" { node.items().first().unwrap_or(Node::MISSING) } else { node.get(name) }
        }
        paths.iter().any(|path| path.split('.').fold(self, step).is_written())
    }

    /// Returns this node, or `other` if this one is null.
    pub fn or<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.is_null() { other } else { self }
    }

    pub fn entries(&self) -> &[Entry] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// For each entry, the index of the last entry with the same name.
    pub fn winners(&self) -> Vec<usize> {
        const FEW: usize = 16;
        let entries = self.entries();
        if entries.len() <= FEW {
            let last = |name| entries.iter().rposition(|other| other.name == name).unwrap_or(0);
            return entries.iter().map(|entry| last(entry.name.clone())).collect();
        }
        let last: HashMap<&str, usize> = entries.iter().map(|entry| &*entry.name).zip(0..).collect();
        entries.iter().map(|entry| last[&*entry.name]).collect()
    }

    /// The entries that no later duplicate replaces.
    pub fn surviving(&self) -> impl Iterator<Item = &Entry> {
        let winners = self.winners().into_iter().enumerate();
        winners.filter(|(index, winner)| index == winner).map(|(index, _)| &self.entries()[index])
    }

    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    /// Whether the key appears in the text, even with a null value.
    pub fn is_written(&self) -> bool {
        !self.key.is_none()
    }

    /// A scalar's text, whatever its type.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    /// The text, unless it is empty. Go treats an empty string as unset.
    pub fn set_text(&self) -> Option<&str> {
        self.text().filter(|text| !text.is_empty())
    }

    pub fn text_or<'a>(&'a self, default: &'a str) -> &'a str {
        self.set_text().unwrap_or(default)
    }

    /// The text, if there is any and no placeholder hides part of it.
    pub fn known_text(&self) -> Option<&str> {
        self.set_text().filter(|text| !placeholder::is_in(text))
    }

    pub fn is_unknown(&self) -> bool {
        self.text().is_some_and(placeholder::is_in)
    }

    pub fn is(&self, text: &str) -> bool {
        self.text() == Some(text)
    }

    /// A scalar as Kubernetes types it.
    pub fn scalar(&self) -> Option<Scalar> {
        match &self.value {
            Value::Scalar(text, Style::Plain) => Some(scalar::resolve(text)),
            Value::Scalar(_, Style::Quoted) => Some(Scalar::Text),
            _ => None,
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        match self.scalar()? {
            Scalar::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn integer(&self) -> Option<i128> {
        match self.scalar()? {
            Scalar::Int(value) => Some(value),
            Scalar::Float(value) if value.fract() == 0.0 => Some(value as i128),
            _ => None,
        }
    }
}

impl Located for Node {
    fn key_span(&self) -> Span {
        self.key
    }

    fn value_span(&self) -> Span {
        self.span
    }
}

impl Entry {
    pub fn new(name: &str, node: Node) -> Self {
        Self { name: name.into(), style: Style::Quoted, form: EntryForm::Key, node }
    }

    /// The key after Kubernetes converts it to a string, if that differs from what was typed.
    pub fn coerced_name(&self) -> Option<String> {
        let plain = (self.style == Style::Plain).then(|| scalar::resolve(&self.name))?;
        plain.printed().filter(|printed| **printed != *self.name)
    }
}
