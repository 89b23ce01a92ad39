//! What a fix requests from an installer, and the edits that the installer returns.

use super::{Arg, Invocation, Site};
use crate::base::Source;
use crate::catalog::FlagFacts;
use crate::syntax::Node;
use crate::syntax::edit::spell::{plain, string};
use crate::syntax::edit::{Departure, Edit};

pub struct Plan {
    /// Completes the title of the fix, such as "with a kubeadm patch".
    pub how: String,
    pub edits: Vec<Edit>,
    pub departures: Vec<Departure>,
    /// Maps in other files, each with the fields to add to it.
    pub elsewhere: Vec<(Node, Node)>,
    /// A file that the edited text needs next to it.
    pub file: Option<Source>,
    /// The edits contain a guess that the user must review.
    pub needs_review: bool,
}

/// A host path to mount, at the same path, in a component's container.
pub struct Volume<'a> {
    pub invocation: &'a Invocation,
    /// The path that the flag names.
    pub wanted: &'a str,
    /// That path, or its folder.
    pub path: &'a str,
    pub name: &'a str,
    /// As in a Pod's `hostPath`.
    pub path_type: &'static str,
    /// The component writes there, so the mount is writable and nothing has to exist beforehand.
    pub is_output: bool,
}

/// The values of one flag that must all reach the component.
pub struct Repeats<'a> {
    pub site: &'a Site<'a>,
    pub invocation: &'a Invocation,
    pub name: &'a str,
    pub facts: &'static FlagFacts,
    /// As the user wrote them.
    pub entries: Vec<&'a Arg>,
    pub values: Vec<String>,
}

impl Plan {
    pub fn new(how: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self {
            how: how.into(),
            edits,
            departures: Vec::new(),
            elsewhere: Vec::new(),
            file: None,
            needs_review: false,
        }
    }
}

impl Volume<'_> {
    /// The fields of a Pod's `volumeMounts` item.
    pub fn mount_fields(&self) -> [(&'static str, Node); 3] {
        [("name", string(self.name)), ("mountPath", string(self.path)), ("readOnly", plain(!self.is_output))]
    }
}

impl<'a> Repeats<'a> {
    pub fn site_of(&self, arg: &Arg) -> Option<Site<'a>> {
        Site::at(self.site.checked, self.site.text.raw, arg.name_span)
    }

    pub fn delete(&self, entries: &[&Arg]) -> Option<Vec<Edit>> {
        let one = |arg: &&Arg| {
            let site = self.site_of(arg)?;
            site.text.delete(site.up(site.flag_level() + 1)?, site.up(site.flag_level())?)
        };
        entries.iter().map(one).collect()
    }

    /// Keeps the first entry, and writes `prefix` and all values in place of its value.
    pub fn joined(&self, prefix: &str) -> Option<Plan> {
        if !self.facts.splits_on_commas() {
            return None;
        }
        let (first, rest) = self.entries.split_first()?;
        let mut edits = self.delete(rest)?;
        edits.push(self.site.text.set_scalar(first.value_span, &[prefix, &self.values.join(",")].concat())?);
        Some(Plan::new("joined by commas", edits))
    }
}
