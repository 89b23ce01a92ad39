//! Goes down through maps and lists, and judges their keys.

use super::Walk;
use crate::base::{Component, Span, limits};
use crate::model::{Content, Kind};
use crate::pipeline::formats;
use crate::privacy::field::Field;
use crate::privacy::removal::Reason;
use crate::privacy::scalar::Form;
use crate::privacy::{flags, words};
use crate::secrets::looks_plain;
use crate::syntax::{Entry, Node};

impl Walk<'_> {
    pub(super) fn node(&mut self, node: &Node, field: Field) {
        match field.content {
            _ if node.text().is_some() => self.scalar(node, field),
            Content::Command if node.is_list() => self.command(node.items(), field),
            _ if node.is_list() => node.items().iter().for_each(|item| self.item(item, field)),
            Content::Document(kind) if field.depth < limits::WRAPPERS => {
                self.document(node, field, Some(kind))
            }
            Content::Flags if node.get("value").is_written() => self.item(node, field),
            _ => self.entries(node, field),
        }
    }

    fn entries(&mut self, map: &Node, parent: Field) {
        let mut previous = parent;
        for entry in map.entries() {
            match self.is_bare_word(entry) {
                true => self.bare_word(entry, parent, previous),
                false => previous = self.entry(entry, map, parent),
            }
        }
    }

    /// Whether it is a key without a colon, which only a flow map can have.
    fn is_bare_word(&self, entry: &Entry) -> bool {
        let key = entry.node.key;
        entry.node.is_null()
            && !key.is_none()
            && !self.sources.text(Span::new(key.end, entry.node.span.start.max(key.end))).contains([':', '='])
            && !words::is_known_name(&entry.name)
    }

    /// It is `name:value` without a space, or else what follows a comma in the previous field's value.
    fn bare_word(&mut self, entry: &Entry, parent: Field, previous: Field) {
        let word = Node::string(entry.node.key, &entry.name);
        let (field, form) = match entry.name.split_once(':').filter(|(name, _)| words::is_known_name(name)) {
            Some((name, _)) => (self.child(parent, name, false), Form::After(':')),
            None => (previous, Form::Whole),
        };
        match field.content {
            Content::Harmless | Content::IfPlain | Content::Flags => self.key(&entry.name, word.span, parent),
            Content::Secret => self.hide(&word, field, Reason::Secret, form),
            _ => self.hide(&word, field, Reason::Field, form),
        }
    }

    /// In a list of flags, an item's name says what all of its other fields hold.
    pub(super) fn item(&mut self, item: &Node, field: Field) {
        let Some(name) = item.get("name").text().filter(|_| matches!(field.content, Content::Flags)) else {
            return match field.content {
                Content::Flags if item.is_map() => self.entries(item, field),
                _ => self.node(item, field),
            };
        };
        // A second value belongs to a flag whose name is commented out.
        let mut content = flags::content_of(name);
        for entry in item.entries() {
            self.key(&entry.name, entry.node.key, field);
            match entry.node.text().filter(|_| &*entry.name == "name") {
                Some(name) => self.key(name, entry.node.span, field),
                None => {
                    self.node(&entry.node, field.holding(std::mem::replace(&mut content, Content::Private)))
                }
            }
        }
    }

    pub(super) fn child<'c>(&mut self, field: Field, name: &'c str, has_fields: bool) -> Field<'c> {
        let left = &mut self.guesses_left;
        field.child(name, has_fields, &mut || left.checked_sub(1).map(|fewer| *left = fewer).is_some())
    }

    fn entry<'e>(&mut self, entry: &'e Entry, owner: &Node, parent: Field<'e>) -> Field<'e> {
        let node = &entry.node;
        self.key(&entry.name, node.key, parent);
        let has_fields = node.is_map() || node.items().iter().any(Node::is_map);
        // A directive of a strategic merge patch, such as `$deleteFromPrimitiveList/command`, holds what its field does.
        // So does `key+`.
        let name = entry
            .name
            .strip_prefix('$')
            .and_then(|name| name.split_once('/'))
            .map_or(entry.name.trim_end_matches('+'), |(_, name)| name);
        let mut field = match parent.content {
            // Such as gates that are written as a map.
            Content::Harmless
                if matches!(flags::content_of(parent.name), Content::Harmless)
                    && parent.name.contains('-') =>
            {
                parent
            }
            _ => self.child(parent, name, has_fields),
        };
        if matches!(field.content, Content::Script) {
            field.group = field.group.or(node.span);
        }
        match field.content {
            Content::File(_) => self.file(node, field, owner),
            Content::Command if runs_another_program(owner) => {
                self.node(node, field.holding(Content::Script))
            }
            Content::Patch(kind_at) => {
                let is_named = |kind: &&Kind| kind.schema.is_some() && owner.at(kind_at).is(kind.name);
                self.patch(node, field.inner(formats::kinds().find(is_named)));
            }
            _ => self.node(node, field),
        }
        field
    }

    pub(super) fn key(&mut self, name: &str, span: Span, parent: Field) {
        let key = Node::string(span, name);
        match parent.content {
            // A line of a script that has a colon is read as a map.
            Content::Script => self.hide(&key, parent, Reason::Script, Form::Whole),
            _ if name.contains('=') => self.flag(&key, parent),
            _ if looks_plain(name.trim()) || words::is_known_name(name) || flags::is_spaced_pair(name) => {
                self.keep_here(&key)
            }
            _ => self.hide(&key, parent, Reason::Field, Form::Whole),
        }
    }
}

/// Whether a container is one next to a component's, such as a sidecar.
pub(super) fn runs_another_program(container: &Node) -> bool {
    const WRAPPERS: [&str; 6] = ["dumb-init", "env", "exec", "go-runner", "hyperkube", "tini"];
    let is_component = |text: &str| Component::run_by(text).is_some();
    let is_one_of = |word: &str, names: &[&str]| names.contains(&word.rsplit('/').next().unwrap_or_default());
    let lists = [container.get("command"), container.get("args")];
    let items = lists.into_iter().flat_map(|list| list.items().iter().chain([list]));
    let mut all = items.filter_map(Node::text).flat_map(str::split_whitespace);
    let mut program = all.next();
    while program.is_some_and(|word| is_one_of(word, &WRAPPERS)) {
        program = all.find(|word| !word.starts_with('-') && !word.contains('='));
    }
    match (program, container.get("image").text()) {
        (Some(first), _) if is_component(first) => false,
        (Some(first), _) if is_one_of(first, &["bash", "sh"]) => !all.any(is_component),
        (Some(first), _) if first.starts_with(|next: char| next.is_alphanumeric() || next == '/') => true,
        (_, Some(image)) => {
            !image.rsplit('/').next().and_then(|name| name.split([':', '@']).next()).is_some_and(is_component)
        }
        // A patch finds its container by name.
        (_, None) => !container.get("name").text().is_none_or(is_component),
    }
}
