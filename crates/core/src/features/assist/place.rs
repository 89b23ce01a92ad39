//! The way from the root of a document to the cursor, with the type that the schema expects at each step.

use std::collections::HashSet;

use super::cursor::Cursor;
use super::offer::Item;
use super::outline::{CURSOR, INNER, Layout, Role, Slot};
use super::release::Release;
use super::scope::Scope;
use crate::base::Version;
use crate::model::{Document, Options, Typing, VersionedKind};
use crate::schema::{Shape, Type};
use crate::syntax::{EntryForm, Node};

/// A kind searches the text once for each field that may be offered.
const LONGEST_SEARCHED: usize = 32 << 10;

pub struct Place<'a> {
    pub cursor: &'a Cursor<'a>,
    pub slot: &'a Slot,
    pub release: &'a Release<'a>,
    /// From the root of the innermost document. The last is the cursor's value, or the value of its key.
    pub steps: Vec<Step<'a>>,
    /// `None` if that document is of no known kind.
    pub scope: Option<Scope>,
    /// The kinds that the document can have. Empty if it can have any.
    pub expected: Vec<VersionedKind>,
    /// The document is in a field that can hold other things too.
    pub is_in_free_field: bool,
    /// The cursor is a top-level key of a fragment, whose parents are a guess.
    pub is_atop_fragment: bool,
    /// The outermost document, if it is of a known kind.
    pub typing: Option<Typing<'a>>,
    /// The other keys of the map, if the cursor is in a key.
    pub siblings: HashSet<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// Empty for a list item. The root goes by its kind.
    pub name: &'a str,
    pub form: EntryForm,
    pub node: &'a Node,
    /// `None` if the schema allows nothing here.
    pub of: Option<&'static Type>,
}

impl Step<'_> {
    pub fn shape(&self) -> Option<&'static Shape> {
        self.of.map(|of| &of.shape)
    }
}

pub fn has_cursor(node: &Node) -> bool {
    node.span == CURSOR || node.children().any(has_cursor)
}

/// The keys above the cursor's, or above the value that it is in.
pub fn parents<'a>(root: &'a Node, slot: &Slot) -> Vec<&'a str> {
    let mut steps = Vec::new();
    trace("", EntryForm::Key, root, &mut steps);
    steps.iter().skip(usize::from(slot.is_key())).rev().skip(1).map(|step| step.name).collect()
}

/// Adds the steps from `node` to the cursor, last first.
fn trace<'a>(name: &'a str, form: EntryForm, node: &'a Node, steps: &mut Vec<Step<'a>>) -> bool {
    let is_found = node.span == CURSOR
        || node.entries().iter().any(|entry| trace(&entry.name, entry.form, &entry.node, steps))
        || node.items().iter().any(|item| trace("", EntryForm::Key, item, steps));
    if is_found {
        steps.push(Step { name, form, node, of: None });
    }
    is_found
}

impl<'a> Place<'a> {
    pub fn find(
        cursor: &'a Cursor<'a>,
        slot: &'a Slot,
        root: &'a Node,
        document: Option<&'a Document>,
        release: &'a Release,
        options: &'a Options,
    ) -> Self {
        let mut left = Vec::new();
        trace("", EntryForm::Key, document.map_or(root, |document| &document.root), &mut left);
        let (steps, expected, siblings) = Default::default();
        let is_atop_fragment = document.is_some_and(|one| one.within.is_some())
            && root.children().any(|node| node.span == CURSOR);
        let version = options.kubernetes_version.unwrap_or(Version::newest_of(release.minor));
        let text = &cursor.text[..cursor.text.floor_char_boundary(LONGEST_SEARCHED)];
        let mut place = Self {
            typing: document.map(|document| Typing { document, text, version, options }),
            cursor,
            slot,
            release,
            steps,
            scope: None,
            expected,
            is_in_free_field: false,
            is_atop_fragment,
            siblings,
        };
        while let Some(mut step) = left.pop() {
            if place.steps.is_empty() {
                let scope = document.and_then(|one| {
                    let own_release = (one.kind.hints.own_release)(&one.root, options);
                    Some(Scope { own_release, ..Scope::of(one.kind, &one.root, release.minor)? })
                });
                place.enter(step, scope);
                continue;
            }
            step.of = place.type_of(step.name);
            let is_own_key = left.is_empty() && slot.is_key();
            if step.node.span == INNER {
                place.descend(step.name, left.pop().unwrap_or(step), options);
            } else if !is_own_key && place.holds_document(&step) {
                place.descend(step.name, step, options);
            } else {
                place.steps.push(step);
            }
        }
        for entry in place.step(1).node.entries() {
            if slot.is_key() && entry.node.span != CURSOR {
                place.siblings.insert(&entry.name);
            }
        }
        place
    }

    fn enter(&mut self, root: Step<'a>, scope: Option<Scope>) {
        let (name, of) = scope.map_or(("", Type::ANY), |scope| (scope.kind.name, &scope.version.of));
        (self.steps, self.scope) = (vec![Step { name, of: Some(of), ..root }], scope);
    }

    /// Whether this is a document that is embedded as a map, encoded by Terraform, or an item of a `List`.
    fn holds_document(&self, step: &Step) -> bool {
        match (step.shape(), &self.steps[..]) {
            (Some(Shape::Embedded), _) => step.node.is_map() || self.slot.role == Role::Open,
            (Some(Shape::String), _) => step.node.is_map() && self.slot.layout == Layout::HclExpression,
            (_, [root, items]) => {
                items.name == "items" && root.node.get("kind").text_or("").ends_with("List")
            }
            _ => false,
        }
    }

    fn descend(&mut self, name: &str, root: Step<'a>, options: &Options) {
        let field = if name.is_empty() { self.step(0).name } else { name };
        let minor = self.release.minor;
        self.expected =
            self.scope.map_or(Vec::new(), |scope| (scope.kind.hints.inner_kinds)(field, minor, options));
        self.is_in_free_field = self.expected.is_empty();
        self.enter(root, Scope::of_inner(root.node, &self.expected, minor));
    }

    /// The type of a child of the last step.
    fn type_of(&self, name: &str) -> Option<&'static Type> {
        let parent = self.step(0);
        match &parent.of?.shape {
            Shape::Any => Some(Type::ANY),
            Shape::List(item) if parent.node.is_list() => Some(item),
            Shape::List(_) if self.is_converted_map(self.step(1), parent) => Some(Type::TEXT),
            Shape::Map(value) if parent.node.is_map() => Some(value),
            Shape::Object(object) => {
                let of = &self.scope?.field(object, name)?.of;
                self.plugin_args(parent.node, of).or(Some(of))
            }
            _ => None,
        }
    }

    /// A scheduler plugin's `args` have the kind NAME + `Args`.
    fn plugin_args(&self, plugin: &Node, of: &Type) -> Option<&'static Type> {
        let scope = self.scope.filter(|_| matches!(of.shape, Shape::Embedded))?;
        scope.schema.root(&[plugin.get("name").text()?, "Args"].concat(), scope.version.name)
    }

    fn is_converted_map(&self, parent: Step, step: Step) -> bool {
        self.scope.is_some_and(|scope| {
            scope.converts_maps && (scope.kind.args_at)(parent.name, step.name).is_some()
        })
    }

    /// The step that is `levels_up` above the last.
    pub fn step(&self, levels_up: usize) -> Step<'a> {
        let missing = Step { name: "", form: EntryForm::Key, node: Node::MISSING, of: None };
        self.steps.len().checked_sub(levels_up + 1).map_or(missing, |index| self.steps[index])
    }

    /// The map that a key at the cursor would be in, and whether that map is a new list item.
    pub fn map(&self) -> Option<(Step<'a>, Item)> {
        if self.slot.is_key() {
            return Some((self.step(1), Item::No));
        }
        (self.slot.role == Role::Open).then(|| self.open_value())
    }

    /// What a value at the cursor would be. If a list is expected there, that is its first item.
    pub fn open_value(&self) -> (Step<'a>, Item) {
        let own = self.step(0);
        match own.shape() {
            _ if self.step(1).node.is_list() => (own, Item::This),
            Some(Shape::List(item)) if self.slot.role == Role::Open => {
                (Step { of: Some(item), ..own }, Item::First)
            }
            _ => (own, Item::No),
        }
    }

    /// Whether a map has this key, other than at the cursor.
    pub fn has_key(map: &Node, name: &str) -> bool {
        map.all(name).any(|node| node.span != CURSOR)
    }

    /// Whether the cursor can become this key of a map whose values all have one type.
    pub fn takes_key(&self, name: &str) -> bool {
        let own = self.step(0);
        let takes_lines_below = self.slot.role == Role::BareKey
            && !own.node.is_null()
            && !(own.node.is_list() && matches!(own.shape(), Some(Shape::List(_))));
        !takes_lines_below && !self.siblings.contains(name)
    }

    /// False if the document's version is not known, so that nothing can be said to be valid.
    pub fn is_certain(&self) -> bool {
        self.scope.is_none_or(|scope| scope.is_certain)
    }
}
