//! Moves documents to a newer API version by editing their text.

use super::{ConvertTo, Document, Kind, MovedField, header};
use crate::base::Span;
use crate::diagnostic::wording::quote;
use crate::syntax::edit::{Departure, Edit, Text, spell};
use crate::syntax::{Entry, EntryForm, Node};

pub struct Migration {
    pub to: ConvertTo,
    /// The `apiVersion`s that it converts.
    pub from: &'static [&'static str],
    /// Documents of another version that the steps get too, because they refer to converted ones.
    pub also_edits: fn(&Document) -> bool,
    /// Whether the result is refused if a flag differs. Otherwise a note says so.
    pub keeps_flags: bool,
    /// A document's named patches. The result is refused if one of them no longer works.
    pub patches: fn(&Document) -> &[Node],
    /// The text is parsed again before each step, so the steps are independent. The last one changes the `apiVersion`.
    pub steps: &'static [Step],
    /// What to tell the user about a document that is left as it is.
    pub note_on: fn(&Document) -> Option<&'static str>,
    /// The fields of one of the installer's documents that the two versions have in different places.
    pub moved_fields: fn(&Document) -> Vec<MovedField<'_>>,
}

/// One pass over all documents. `None` if it refuses, or the text has a form that it can't edit.
pub type Step = fn(&mut Pass) -> Option<()>;

pub struct Pass<'a> {
    pub text: Text<'a>,
    pub documents: &'a [Document],
    pub edits: Vec<Edit>,
    pub departures: Vec<Departure>,
    pub notes: &'a mut Vec<String>,
    /// Why the step gave up, if it says.
    pub refusal: Option<String>,
}

impl Pass<'_> {
    pub fn refuse<T>(&mut self, reason: String) -> Option<T> {
        self.refusal = Some(reason);
        None
    }

    /// Deletes the entry at a dotted path, if it exists.
    pub fn remove(&mut self, root: &Node, path: &str) -> Option<()> {
        let (parent, node) = (root.at(path.rsplit_once('.').map_or("", |(parent, _)| parent)), root.at(path));
        if node.is_written() {
            self.edits.push(self.text.delete(parent, node)?);
        }
        Some(())
    }

    pub fn add(&mut self, root: &Node, path: &str, value: Node) -> Option<()> {
        self.edits.extend(self.text.add(root, &spell::nest(path, value))?);
        Some(())
    }

    /// `keeps_all` is for a list that takes a name twice, and a null as an empty value. Otherwise such entries
    /// are dropped: they have no effect in a map.
    pub fn args_to_list(&mut self, args: &Node, keeps_all: bool) -> Option<()> {
        if !args.is_map() {
            return Some(());
        }
        let (entries, winners) = (args.entries(), args.winners());
        let keeps = |index: usize| match winners[index] {
            winner if winner == index => keeps_all || !entries[index].node.is_null(),
            winner => keeps_all && is_second_value(&entries[index], &entries[winner]),
        };
        for (index, entry) in entries.iter().enumerate() {
            let name = quote(&entry.name);
            if !keeps(index) {
                let span = Span::new(entry.node.key.start, self.text.end(&entry.node));
                self.departures.push(Departure::gone(span, "it had no effect in the map"));
            } else if winners[index] != index {
                self.notes.push(format!(
                    "{name} is repeated. The map used only the last value, but the list passes all of them, \
                     so the flags change: delete any value that you don't want"
                ));
            }
        }
        self.edits.extend(self.text.args_to_list(args, keeps)?);
        Some(())
    }

    pub fn set_version(&mut self, document: &Document, from: &str, to: &str) {
        let field = header(&document.root, "apiVersion");
        self.departures.push(Departure::respelt(field.span));
        self.edits.extend(
            field.text().map(|_| self.text.replace(field.span, &self.text.of(field.span).replace(from, to))),
        );
    }
}

/// A key that overrides one merged in by `<<` is meant to replace it.
fn is_second_value(earlier: &Entry, last: &Entry) -> bool {
    [earlier.form, last.form] == [EntryForm::Key; 2]
        && !earlier.node.is_null()
        && (earlier.node.text().is_none() || earlier.node.text() != last.node.text())
}

/// Inserts a document after another one. `None` if it would not be read there.
pub fn new_document(
    text: Text,
    after: &Document,
    api_version: &str,
    kind: &Kind,
    fields: &Node,
) -> Option<Edit> {
    if after.is_enclosed {
        return None;
    }
    let indent = text.lead(after.root.key.start).len() * usize::from(!text.is_flow(&after.root));
    let head = spell::map([("apiVersion", spell::string(api_version)), ("kind", spell::string(kind.name))]);
    let lines =
        format!("{}---\n{}{}", " ".repeat(indent), spell::block(&head, indent), spell::block(fields, indent));
    Some(text.lines_after(text.before(after.root.span.end).trim_end().len(), &lines))
}
