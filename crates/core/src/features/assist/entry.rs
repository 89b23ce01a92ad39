//! Offers within a string such as `name=value` or `name+=value`, which an installer turns into a flag.

use std::collections::HashSet;
use std::ops::Range;

use super::cursor::Cursor;
use super::names::{self, FlagValue};
use super::offer::{Form, Offer};
use crate::catalog::{FlagFacts, Program};
use crate::model::Kind;

pub struct Entry<'a> {
    pub kind: &'a Kind,
    pub program: Program,
    pub own: Range<usize>,
    /// The other entries for the same component.
    pub others: Vec<&'a str>,
}

pub fn name_of(entry: &str) -> &str {
    entry.trim_start_matches('-').split('=').next().unwrap_or_default().trim_end_matches(['+', '-'])
}

impl Entry<'_> {
    pub fn offers(&self, cursor: &Cursor) -> Vec<Offer> {
        let (program, word) = (self.program, cursor.word());
        let (before, after) = cursor.around(&self.own);
        if let Some((flag, before)) = before.split_once('=') {
            let before = before.trim_start_matches(['"', '\'']);
            return FlagValue { program, flag: name_of(flag), before, word, after }.offers();
        }
        let present: HashSet<&str> = self.others.iter().map(|entry| name_of(entry)).collect();
        let form = |flag: &FlagFacts| {
            let is_valid = matches!(before, "" | "--")
                && (after.is_empty() || after.trim_start_matches('+').starts_with('='))
                && (self.kind.hints.passes_flag)(program, flag.name)
                && (names::adds_up(flag) || !present.contains(flag.name));
            // Even a boolean gets `=`, because some lists drop a bare name or the entry after it.
            is_valid.then_some(Form::Word { prefix: "", suffix: if after.is_empty() { "=" } else { "" } })
        };
        names::of_flags(program, word, &form)
    }
}
