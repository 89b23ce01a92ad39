//! Several rounds of edits as one, so that a place in the edited text can be traced to the original.

use std::ops::Range;

use super::{Edit, apply};
use crate::base::Span;

/// How many edits on each side are searched for the origin of text that has moved.
const NEIGHBOURS: usize = 8;

#[derive(Clone, Default)]
pub struct History {
    /// Of the original text: in order, and without overlaps.
    edits: Vec<Edit>,
    /// Where each edit's text is in the edited text.
    written: Vec<Range<usize>>,
}

impl History {
    pub fn of(edits: Vec<Edit>) -> Self {
        let (mut added, mut removed) = (0, 0);
        let place = |edit: &Edit| {
            let start = edit.start + added - removed;
            (added, removed) = (added + edit.text.len(), removed + edit.end - edit.start);
            start..start + edit.text.len()
        };
        Self { written: edits.iter().map(place).collect(), edits }
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    pub fn written(&self) -> &[Range<usize>] {
        &self.written
    }

    /// Adds edits of the edited text, which must be in order and fit it. Edits that touch become one.
    pub fn then(&self, edited: &str, later: &[Edit]) -> Option<Self> {
        let mut earlier = self.edits.iter().zip(&self.written).peekable();
        let (mut later, mut joined, mut shift) = (later.iter().peekable(), Vec::new(), 0);
        while let Some(start) = earlier
            .peek()
            .map(|(_, at)| at.start)
            .into_iter()
            .chain(later.peek().map(|edit| edit.start))
            .min()
        {
            let (original_start, mut end, mut inner) = (start.checked_add_signed(shift)?, start, Vec::new());
            loop {
                if let Some((edit, at)) = earlier.next_if(|(_, at)| at.start <= end) {
                    end = end.max(at.end);
                    shift = edit.end.checked_signed_diff(at.end)?;
                } else if let Some(edit) = later.next_if(|edit| edit.start <= end) {
                    end = end.max(edit.end);
                    inner.push(Edit {
                        start: edit.start - start,
                        end: edit.end - start,
                        text: edit.text.clone(),
                    });
                } else {
                    break;
                }
            }
            let text = apply(edited.get(start..end)?, &mut inner)?;
            joined.push(Edit { start: original_start, end: end.checked_add_signed(shift)?, text });
        }
        Some(Self::of(joined))
    }

    /// The index of the edit that replaces the byte at this offset of the original.
    pub fn replacing(&self, offset: usize) -> Option<usize> {
        let index = self.edits.partition_point(|edit| edit.end <= offset);
        (self.edits.get(index)?.start <= offset).then_some(index)
    }

    /// Whether an edit changes this part of the original, or adds something inside it.
    pub fn touches(&self, range: Range<usize>) -> bool {
        let next = self.edits.get(self.edits.partition_point(|edit| edit.end <= range.start));
        next.is_some_and(|edit| edit.start < range.end)
    }

    /// Where an offset of the original is now. Replaced text is at the start of its replacement.
    pub fn forward(&self, offset: usize) -> usize {
        if let Some(index) = self.replacing(offset) {
            return self.written[index].start;
        }
        let passed = self.edits.partition_point(|edit| edit.end <= offset).checked_sub(1);
        passed.map_or(offset, |index| self.written[index].end + offset - self.edits[index].end)
    }

    /// Where an offset of the edited text was. New text was just before the end of what it replaces or follows.
    pub fn back(&self, offset: usize) -> usize {
        let Some(index) = self.written.partition_point(|at| at.start <= offset).checked_sub(1) else {
            return offset;
        };
        match (offset.checked_sub(self.written[index].end), &self.edits[index]) {
            (Some(past), edit) => edit.end.saturating_add(past),
            (None, edit) => edit.end.saturating_sub(1),
        }
    }

    /// Like `back`, but follows text that an edit has moved or indented.
    pub fn origin(&self, original: &str, edited: &str, span: Span) -> Span {
        let index = self.written.partition_point(|at| at.end <= span.start);
        let Some(at) = self.written.get(index).filter(|at| at.start <= span.start) else {
            let start = self.back(span.start);
            return Span::new(start, self.back(span.end).max(start));
        };
        let rest = edited.get(span.start..at.end).unwrap_or_default();
        let rest_of_line = rest.lines().next().unwrap_or_default();
        let own = rest_of_line.get(..span.end - span.start).unwrap_or(rest_of_line);
        // An edit within one line, such as a new name, has moved nothing from elsewhere.
        let edit = &self.edits[index];
        let replaced = original.get(edit.start..edit.end).unwrap_or_default();
        let is_local = !replaced.is_empty() && !replaced.contains('\n') && !edit.text.contains('\n');
        let nearest_first = (0..=if is_local { 0 } else { NEIGHBOURS })
            .flat_map(|step| [index.wrapping_sub(step), index + step]);
        let find = |wanted: &str| {
            let copies_before = edited.get(at.start..span.start)?.matches(wanted).count();
            nearest_first.clone().filter_map(|index| self.edits.get(index)).find_map(|edit| {
                let copies = original.get(edit.start..edit.end)?.match_indices(wanted);
                copies.take(copies_before + 1).last().map(|(offset, _)| edit.start + offset)
            })
        };
        match [rest_of_line, own, own.trim_matches('"')]
            .into_iter()
            .filter(|one| !one.is_empty())
            .find_map(find)
        {
            Some(start) => Span::new(start, (start + own.len()).min(original.len())),
            None => Span::new(self.edits[index].start, self.edits[index].start),
        }
    }
}
