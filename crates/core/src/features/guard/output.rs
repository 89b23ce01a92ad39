//! Finds an entry among the rows of a text that an edit has written.

use super::inventory::words;
use super::outline::{Code, Row};
use crate::syntax::edit::Text;

/// The edited text, or a file that the edits add.
pub struct Output<'a> {
    pub text: Text<'a>,
    pub rows: Vec<Row<'a>>,
}

impl Output<'_> {
    pub fn row_at(&self, offset: usize) -> usize {
        self.rows.partition_point(|row| row.range.end <= offset)
    }

    fn code(&self, index: usize) -> Option<Code<'_>> {
        self.rows.get(index)?.code
    }

    pub fn is_in_document_of(&self, index: usize, offset: usize) -> bool {
        let start = self.rows[index].range.start;
        !self.text.raw[start.min(offset)..start.max(offset)].contains("\n---")
    }

    /// A `value` belongs to the list item that names it.
    pub fn start_of_entry(&self, index: usize) -> usize {
        let is_value = self.code(index).is_some_and(|code| code.key_and_value().0 == "value");
        let mut above = (index.saturating_sub(2)..=index).rev().filter(|_| is_value);
        above.find(|above| self.code(*above).is_some_and(|code| code.line.is_item())).unwrap_or(index)
    }

    /// How surely this row is the entry: its value counts for more than its name.
    pub fn likeness(&self, index: usize, entry: Code) -> Option<usize> {
        let (first, last) = (self.code(self.start_of_entry(index))?, self.code(index)?);
        let own = &self.text.raw[first.start..last.start + last.text.len()];
        let (key, value) = entry.key_and_value();
        let has_value =
            words(value).next().is_some() && words(value).all(|word| words(own).any(|other| other == word));
        let has_key = !key.is_empty() && own.to_lowercase().contains(&key.to_lowercase());
        Some(3 * usize::from(has_value) + 2 * usize::from(has_key))
    }

    /// JSON has no comments, so those for a line of an embedded JSON file go above the whole file.
    pub fn outside_of_json(&self, index: usize) -> usize {
        let is_in_block = |index: &usize| self.code(*index).is_none_or(|code| code.line.is_in_block);
        let header = (0..=index).rev().find(|index| !is_in_block(index)).unwrap_or(index);
        let is_json = self.code(header + 1).is_some_and(|first| first.text.starts_with(['[', '{']));
        if is_json { header } else { index }
    }
}
