//! The settings of one machine, merged from its files, its command line or a wrapper.

use std::collections::{BTreeMap, HashSet};

use super::release::Release;
use super::settings::{self, Takes};
use crate::base::{Component, Span, go};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems};
use crate::model::Origin;
use crate::syntax::{Node, interpolation, placeholder};

/// One value of a setting, or one item of a list.
#[derive(Clone)]
pub struct Item {
    pub text: String,
    /// Where a problem with the setting is reported.
    pub key: Span,
    pub span: Span,
    pub origin: Origin,
    /// The name and the content of the file at this path, if a wrapper writes it. Null if the content is elsewhere.
    pub file: Option<(&'static str, Node)>,
}

/// An entry of a component's list that never reaches the component.
#[derive(Clone)]
pub struct Lost {
    pub component: Component,
    pub item: Item,
    /// Follows "because".
    pub reason: String,
}

#[derive(Clone)]
pub struct Config {
    pub release: Release,
    values: BTreeMap<&'static str, Vec<Item>>,
    pub lost: Vec<Lost>,
    /// A placeholder may stand for more settings.
    pub is_partial: bool,
}

impl Item {
    /// The user wrote this text, or something that becomes it, in `node`.
    pub fn written(text: &str, node: &Node) -> Self {
        let span = if node.is_null() { node.key } else { node.span };
        Self { text: text.to_owned(), key: node.key, span, origin: Origin::Written, file: None }
    }

    /// A wrapper computes it from a field. It counts as added if the field is not set.
    pub fn derived(text: &str, field: &Node) -> Self {
        if !field.is_written() {
            return Self::added(text);
        }
        Self { origin: Origin::Setting, ..Self::written(text, field) }
    }

    /// A wrapper or the program adds it unasked.
    pub fn added(text: &str) -> Self {
        Self { text: text.to_owned(), key: Span::NONE, span: Span::NONE, origin: Origin::Default, file: None }
    }

    pub fn is_known(&self) -> bool {
        !placeholder::is_in(&self.text)
    }
}

impl Config {
    pub fn new(release: Release) -> Self {
        Self { release, values: BTreeMap::new(), lost: Vec::new(), is_partial: false }
    }

    /// Adds to a list. For any other setting, the last item wins.
    pub fn append(&mut self, name: &str, items: Vec<Item>) {
        if let Some(setting) = settings::find(name) {
            self.values.entry(setting.name).or_default().extend(items);
        }
    }

    /// Replaces the whole value, and reports each written item that is lost. `reason` follows "because".
    pub fn replace(&mut self, name: &str, items: Vec<Item>, reason: &str, problems: &mut Problems) {
        let Some(setting) = settings::find(name) else { return };
        let kept: HashSet<&str> = items.iter().map(|item| &*item.text).collect();
        let mut earlier = self.values.remove(setting.name).unwrap_or_default();
        earlier.retain(|item| item.origin == Origin::Written && !kept.contains(&*item.text));
        let what = if setting.takes == Takes::List { "item" } else { "value" };
        let message = format!("this {what} of {} has no effect, because {reason}", quote(setting.name));
        for item in &earlier {
            let problem = problems.add(Code::FlagOverridden, item.key, &message);
            problem.related(items.first().map_or(Span::NONE, |winner| winner.key), "this one wins");
        }
        self.discard(name, earlier, reason);
        self.append(name, items);
    }

    /// Records entries that are lost for a reason that another problem reports.
    pub fn discard(&mut self, name: &str, items: Vec<Item>, reason: &str) {
        if let Some(component) = settings::component_of(name) {
            let lost = |item| Lost { component, item, reason: reason.to_owned() };
            self.lost.extend(items.into_iter().map(lost));
        }
    }

    pub fn take(&mut self, name: &str) -> Vec<Item> {
        self.values.remove(name).unwrap_or_default()
    }

    /// The items of a list, or the winning value of any other setting.
    pub fn items(&self, name: &str) -> &[Item] {
        let items = self.values.get(name).map_or(&[][..], Vec::as_slice);
        let is_list = || settings::find(name).is_some_and(|setting| setting.takes == Takes::List);
        if items.len() < 2 || is_list() { items } else { &items[items.len() - 1..] }
    }

    /// Like `items`, but split at commas if the program does that.
    pub fn parts(&self, name: &str) -> Vec<(&str, &Item)> {
        let splits = settings::find(name).is_some_and(|setting| setting.splits_on_commas);
        let mut parts = Vec::new();
        for item in self.items(name) {
            let texts = if splits { interpolation::split(&item.text, ',') } else { vec![&*item.text] };
            parts.extend(texts.into_iter().map(|text| (text, item)));
        }
        parts
    }

    /// The first item, unless it is empty.
    pub fn set(&self, name: &str) -> Option<&Item> {
        self.items(name).first().filter(|item| !item.text.is_empty())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.set(name).map(|item| &*item.text)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.text(name).and_then(go::boolean) == Some(true)
    }

    /// A component's entries, under either name of its list.
    pub fn entries(&self, component: Component) -> impl Iterator<Item = &Item> {
        let is_own = move |name: &str| settings::component_of(name) == Some(component);
        self.values.iter().filter(move |(name, _)| is_own(name)).flat_map(|(_, items)| items)
    }

    pub fn data_dir(&self) -> String {
        let default = || format!("/var/lib/rancher/{}", self.release.distribution.program());
        self.text("data-dir").map_or_else(default, go::text::clean_path)
    }
}
