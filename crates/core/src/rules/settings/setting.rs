//! One value, from a flag, a field or a default.

use std::collections::HashSet;
use std::fmt;
use std::rc::Rc;

use crate::base::{Span, go};
use crate::catalog::Repeat;
use crate::diagnostic::wording::{nearest, quote};
use crate::model::{CommandLine, FlagUse};
use crate::syntax::scalar::Scalar;
use crate::syntax::{Entry, Node, Style, Value, placeholder};

/// Its readers return Go's zero value if it is absent, and `None` if it is not known.
#[derive(Clone)]
pub struct Setting {
    /// Its key is `Span::NONE` unless the user wrote it.
    pub node: Node,
    /// What a message calls it.
    name: Rc<str>,
    /// What comes before a name that is shown as code. Most names are never shown, so they are not formatted early.
    opening: &'static str,
    pub is_flag: bool,
    /// What is absent from it really is unset.
    is_whole: bool,
    faulty: Rc<HashSet<Span>>,
}

impl Setting {
    pub fn file(root: &Node, is_whole: bool, faulty: Rc<HashSet<Span>>) -> Self {
        Self { node: root.clone(), name: "".into(), opening: "", is_flag: false, is_whole, faulty }
    }

    /// `is_certain` says that the component reads no file, and not only that the input lacks it.
    pub fn no_file(is_certain: bool, faulty: Rc<HashSet<Span>>) -> Self {
        Self::file(Node::MISSING, is_certain, faulty)
    }

    /// The flag's value, in the shape that its field would have.
    pub fn flag(&self, line: &CommandLine, name: &str) -> Self {
        let absent = Self {
            name: name.into(),
            opening: "`--",
            is_flag: true,
            is_whole: true,
            ..self.holding(Node::MISSING)
        };
        let uses: Vec<&FlagUse> = line.all(name).collect();
        let Some(last) = uses.last() else {
            return if line.is_missing(name) { absent } else { absent.unknown() };
        };
        let uses = if last.facts.repeat() == Repeat::LastWins { &uses[uses.len() - 1..] } else { &uses };
        if uses.iter().any(|one| !one.is_known || self.faulty.contains(&one.arg.name_span)) {
            return absent.unknown();
        }
        absent.holding(&flag_node(uses, last))
    }

    pub fn get(&self, name: &str) -> Self {
        self.field(name, self.child(&self.node, name))
    }

    /// `None` if it is not known.
    fn child<'a>(&self, parent: &'a Node, name: &str) -> Option<&'a Node> {
        let child = parent.get(name);
        let hides_it = |entry: &Entry| {
            placeholder::is_in(&entry.name)
                || self.faulty.contains(&entry.node.key) && nearest(&entry.name, [name]).is_some()
        };
        let is_known = match child.is_null() {
            true if parent.is_map() => self.is_whole && !parent.entries().iter().any(hides_it),
            true => self.is_whole && parent.is_null(),
            false => self.is_flag || !self.faulty.contains(&child.key),
        };
        is_known.then_some(child)
    }

    fn field(&self, name: &str, value: Option<&Node>) -> Self {
        let field = Self { name: name.into(), opening: "`", ..self.holding(value.unwrap_or(Node::MISSING)) };
        if value.is_some() { field } else { field.unknown() }
    }

    /// Follows a dotted path, which also names the result.
    pub fn at(&self, path: &str) -> Self {
        self.field(path, path.split('.').try_fold(&self.node, |parent, name| self.child(parent, name)))
    }

    pub fn items(&self) -> Vec<Self> {
        let item = |node: &Node| {
            let name = match node.text() {
                Some(text) => format!("{} in {self}", quote(text)),
                None => format!("an item of {self}"),
            };
            self.holding(node).named(name)
        };
        self.node.items().iter().map(item).collect()
    }

    /// A map's entries, except those with a placeholder in their key.
    pub fn entries(&self) -> Vec<(String, Self)> {
        let entries = self.node.surviving().filter(|entry| !placeholder::is_in(&entry.name));
        let pair = |entry: &Entry| {
            let value = self.holding(&entry.node).named(format!("{} in {self}", quote(&entry.name)));
            (entry.name.to_string(), value)
        };
        entries.map(pair).collect()
    }

    /// Another value under the same name.
    pub fn holding(&self, node: &Node) -> Self {
        Self { node: node.clone(), ..self.clone() }
    }

    /// A piece of this value's text, which is reported in the same place.
    pub fn part(&self, text: &str) -> Self {
        self.holding(&Node { key: self.node.key, ..Node::string(self.node.span, text) })
    }

    pub fn named(self, name: String) -> Self {
        Self { name: name.into(), opening: "", ..self }
    }

    pub fn unknown(self) -> Self {
        Self { node: Node::string(Span::NONE, "..."), ..self }
    }

    pub fn is_written(&self) -> bool {
        self.node.is_written()
    }

    /// Whether it is neither absent nor empty.
    pub fn is_set(&self) -> Option<bool> {
        match &self.node.value {
            Value::Null => Some(false),
            Value::Scalar(text, _) => (!placeholder::is_in(text)).then_some(!text.is_empty()),
            Value::List(items) => Some(!items.is_empty()),
            Value::Map(entries) => Some(!entries.is_empty()),
        }
    }

    /// Whether it is certainly there, even if it is empty.
    pub fn is_present(&self) -> bool {
        !self.node.is_null() && !self.node.is_unknown()
    }

    pub fn is(&self, text: &str) -> bool {
        self.text() == Some(text)
    }

    pub fn text(&self) -> Option<&str> {
        match self.node.scalar() {
            None if self.node.is_null() => Some(""),
            Some(Scalar::Text) if !self.node.is_unknown() => self.node.text(),
            _ => None,
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        if self.node.is_null() { Some(false) } else { self.node.boolean() }
    }

    pub fn integer(&self) -> Option<i128> {
        if self.node.is_null() { Some(0) } else { self.node.integer() }
    }

    pub fn number(&self) -> Option<f64> {
        match self.node.scalar() {
            Some(Scalar::Float(number)) => Some(number),
            _ => self.integer().map(|number| number as f64),
        }
    }

    /// In nanoseconds.
    pub fn duration(&self) -> Option<i128> {
        self.integer().or_else(|| go::duration(self.text()?))
    }

    pub fn quantity(&self) -> Option<f64> {
        self.number().or_else(|| go::quantity(self.text()?))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}{}", self.opening, self.name, if self.opening.is_empty() { "" } else { "`" })
    }
}

/// A scalar whose type follows from its text.
pub fn plain(text: &str) -> Node {
    Node::new(Span::NONE, Value::Scalar(text.into(), Style::Plain))
}

fn flag_node(uses: &[&FlagUse], last: &FlagUse) -> Node {
    let placed = |one: &FlagUse, node: Node| match one.arg.is_reportable {
        true => Node { key: one.arg.name_span, span: one.value_span, ..node },
        false => node,
    };
    let string = |one: &FlagUse, text: &str| placed(one, Node::string(Span::NONE, text));
    let typed = |text: Option<String>| plain(text.as_deref().unwrap_or("..."));
    let node = match last.facts.kind {
        "bool" => typed(go::boolean(last.value).map(|on| on.to_string())),
        "int" | "int32" | "int64" => typed(go::integer(last.value).map(|number| number.to_string())),
        "float32" => plain(last.value),
        // An empty address leaves the default in place.
        "ip" | "ipport" if last.value.is_empty() => return Node::MISSING.clone(),
        "reserved-memory" => Node::list(Span::NONE, uses.iter().map(|one| string(one, one.value)).collect()),
        _ if last.facts.repeat() == Repeat::AppendsItems => {
            let items = uses.iter().flat_map(|one| one.items().into_iter().map(|item| string(one, &item)));
            Node::list(Span::NONE, items.collect())
        }
        _ if last.facts.repeat() == Repeat::Merges => {
            let entries = uses.iter().flat_map(|one| {
                let entry = |(key, value): (String, Option<String>)| {
                    Entry::new(&key, string(one, value.as_deref().unwrap_or_default()))
                };
                one.pairs().into_iter().map(entry)
            });
            Node::of_entries(Span::NONE, entries.collect())
        }
        _ => Node::string(Span::NONE, last.value),
    };
    placed(last, node)
}
