//! Converts between the protocol's positions, which count UTF-16 code units, and the core's columns and offsets.

use kubeargs_core::Location;

use super::protocol::{Position, Range};

const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let ends = text.match_indices(['\r', '\n']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        Self { text, starts: [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect() }
    }

    /// Its start, and its text without the line break. A line past the end is empty.
    fn line(&self, index: usize) -> (usize, &'a str) {
        let start = |index: usize| self.starts.get(index).copied().unwrap_or(self.text.len());
        (start(index), self.text[start(index)..start(index.saturating_add(1))].trim_end_matches(['\r', '\n']))
    }

    /// The core doesn't count a byte order mark as a column.
    fn hidden_columns(&self, index: usize) -> usize {
        usize::from(index == 0 && self.text.starts_with(BYTE_ORDER_MARK))
    }

    /// A position past the end of its line means the end.
    pub fn offset(&self, position: Position) -> usize {
        let (start, line) = self.line(position.line);
        let mut units = 0;
        let after = line.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > position.character
        });
        start + after.map_or(line.len(), |(at, _)| at)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        Position { line, character: self.text[self.starts[line]..offset].encode_utf16().count() }
    }

    /// The core's line and column.
    pub fn column(&self, position: Position) -> (usize, usize) {
        let before = &self.text[self.line(position.line).0..self.offset(position)];
        (
            position.line.saturating_add(1),
            before.chars().count().saturating_sub(self.hidden_columns(position.line)) + 1,
        )
    }

    pub fn at(&self, line: usize, column: usize) -> Position {
        let line = line.saturating_sub(1);
        let before = self.line(line).1.chars().take(column.saturating_sub(1) + self.hidden_columns(line));
        Position { line, character: before.map(char::len_utf16).sum() }
    }

    pub fn range(&self, place: &Location) -> Range {
        Range { start: self.at(place.line, place.column), end: self.at(place.end_line, place.end_column) }
    }

    /// Empty if the end comes before the start.
    pub fn between(&self, start: Position, end: Position) -> &'a str {
        self.text.get(self.offset(start)..self.offset(end)).unwrap_or_default()
    }
}
