//! Merges a component's entries, such as `name=value` and `name+=value`, with its default flags.

use std::collections::{BTreeMap, VecDeque};

use super::config::Item;
use crate::model::{Arg, Origin};
use crate::syntax::{interpolation, placeholder};

/// What an entry does about the default of its flag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Replace,
    Append,
    Prepend,
}

pub struct Entry<'a> {
    pub item: &'a Item,
    pub name: &'a str,
    pub operator: Operator,
    /// `None` if it has no `=`.
    pub value: Option<&'a str>,
}

impl<'a> Entry<'a> {
    pub fn parse(item: &'a Item) -> Self {
        let text = item.text.strip_prefix("--").unwrap_or(&item.text);
        let head = interpolation::split(text, '=').first().copied().unwrap_or_default();
        let operator = match head.as_bytes().last() {
            Some(b'+') => Operator::Append,
            Some(b'-') => Operator::Prepend,
            _ => Operator::Replace,
        };
        Self { item, name: head.trim_end_matches(['+', '-']), operator, value: text.get(head.len() + 1..) }
    }

    /// Whether it is this flag, without `+` or `-`. The program looks for a few flags only in this form.
    pub fn is_plain(&self, name: &str) -> bool {
        self.name == name && self.operator == Operator::Replace
    }

    /// A placeholder stands for all of it.
    pub fn is_hidden(&self) -> bool {
        self.value.is_none() && placeholder::is_in(self.name)
    }

    pub fn arg(&self) -> Arg {
        let Item { text, span, origin, .. } = self.item;
        if self.is_hidden() {
            return Arg::verbatim(text, *origin, *span);
        }
        let arg = Arg::written(self.name, *span, self.value.unwrap_or("true"), *span);
        Arg { origin: *origin, is_reportable: *origin == Origin::Written, ..arg }
    }
}

/// Returns the flags sorted by name, and the defaults that an entry replaced.
pub fn merge(defaults: Vec<Arg>, entries: &[Entry]) -> (Vec<Arg>, Vec<Arg>) {
    let mut unmerged: BTreeMap<String, Arg> = BTreeMap::new();
    defaults.into_iter().for_each(|arg| _ = unmerged.insert(arg.name().to_owned(), arg));
    let (mut merged, mut replaced) = (BTreeMap::<String, VecDeque<Arg>>::new(), Vec::new());
    for (index, entry) in entries.iter().enumerate() {
        // `-=` asks for the front, so only two of them can come out in an order that was not meant.
        let rank = if entry.operator == Operator::Prepend { index } else { entries.len() + index };
        let mut arg = Arg { rank, ..entry.arg() };
        let values = merged.entry(entry.name.to_owned()).or_default();
        match unmerged.remove(entry.name) {
            Some(default) if entry.operator == Operator::Replace => {
                if default.text != arg.text && arg.is_own() {
                    arg.notes.push(format!("replaces the default {}", default.value()));
                }
                replaced.push(default);
            }
            default => values.extend(default),
        }
        match entry.operator {
            Operator::Prepend => values.push_front(arg),
            _ => values.push_back(arg),
        }
    }
    unmerged.into_iter().for_each(|(name, arg)| merged.entry(name).or_default().push_back(arg));
    (merged.into_values().flatten().collect(), replaced)
}
