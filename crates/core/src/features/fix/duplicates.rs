//! Makes one entry of all the copies of a duplicate key.

use super::Attempt;
use crate::diagnostic::wording::quote;
use crate::model::Site;
use crate::syntax::edit::{Departure, name_in};
use crate::syntax::{EntryForm, Node};

/// There is no fix for two different scalars, because only the user knows which is meant.
pub fn merge(site: &Site) -> Option<Vec<Attempt>> {
    let (text, parent) = (site.text, site.up(1)?);
    let name = name_in(parent, site.up(0)?);
    let entries = parent.entries().iter().filter(|entry| &*entry.name == name);
    let own = entries.filter(|entry| !matches!(entry.form, EntryForm::Merged(_)));
    let copies: Vec<&Node> = own.map(|entry| &entry.node).collect();
    let (first, later) = copies.split_first()?;
    let meaning = text.meaning(first);
    if later.iter().all(|copy| text.meaning(copy) == meaning) {
        let title = format!("Delete the exact copy of {}", quote(name));
        return Some(vec![Attempt::new(title, text.delete_later(parent, later)?)]);
    }
    let is_empty =
        |copy: &&&Node| copy.is_null() || copy.text().is_none() && copy.children().next().is_none();
    let attempt = match copies.iter().find(is_empty) {
        Some(empty) => Attempt {
            // The other copy has the key too.
            departures: vec![Departure::respelt(empty.key)],
            ..Attempt::new(format!("Delete the empty {}", quote(name)), vec![text.delete(parent, empty)?])
        },
        None => Attempt::new(format!("Merge the copies of {}", quote(name)), text.merge(parent, &copies)?),
    };
    // What was ignored until now takes effect.
    Some(vec![Attempt { needs_review: true, ..attempt }])
}
