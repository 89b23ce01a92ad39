//! Keeps each comment with the entry that it describes. If the entry moves, its comments follow. If it is
//! deleted, it is commented out instead, so that they don't seem to describe the next one.

use std::collections::HashSet;
use std::ops::Range;

use super::Edited;
use super::inventory::Inventory;
use super::outline::{Code, Row, rows};
use super::output::Output;
use crate::base::{Source, Span};
use crate::syntax::edit::{Departure, Edit, History, Text, apply};

/// How many of the new lines on each side of its old place are searched for an entry that has moved.
const REACH: usize = 200;

pub fn carry(
    original: &str,
    inventory: &Inventory,
    departures: &[Departure],
    edited: Edited,
) -> Option<Edited> {
    let (history, is_hcl) = (&edited.history, inventory.is_hcl);
    let scalars = inventory.long_scalars(original);
    let old_rows = rows(original, is_hcl);
    let is_disturbed = |row: &Row| {
        !row.comments.is_empty() && history.touches(row.range.clone()) && !is_text(row, &scalars, history)
    };
    let disturbed: Vec<usize> = (0..old_rows.len()).filter(|index| is_disturbed(&old_rows[*index])).collect();
    if disturbed.is_empty() {
        return Some(edited);
    }
    let texts = [&*edited.text].into_iter().chain(edited.files.iter().map(Source::text));
    // The files that an edit adds are YAML.
    let output = |(text, is_hcl)| Output { text: Text::new(text, is_hcl), rows: rows(text, is_hcl) };
    let outputs: Vec<Output> =
        texts.enumerate().map(|(index, text)| (text, is_hcl && index == 0)).map(output).collect();
    let is_new = |row: &Row| {
        let next = history.written().get(history.written().partition_point(|at| at.end <= row.range.start));
        next.is_some_and(|at| at.start < row.range.end && !at.is_empty())
    };
    let mut carrier = Carrier {
        original: Text::new(original, is_hcl),
        history,
        departures,
        new_rows: (0..outputs[0].rows.len()).filter(|index| is_new(&outputs[0].rows[*index])).collect(),
        outputs: &outputs,
        claimed: HashSet::new(),
        commented_out: HashSet::new(),
        edits: vec![Vec::new(); outputs.len()],
    };
    disturbed.into_iter().for_each(|index| carrier.carry(&old_rows[index], &old_rows[index + 1..]));

    let mut edits = carrier.edits;
    let text = apply(&edited.text, &mut edits[0])?;
    let file =
        |(file, edits): (&Source, &mut Vec<Edit>)| Some(Source::new(file.name(), apply(file.text(), edits)?));
    let files = edited.files.iter().zip(&mut edits[1..]).map(file).collect::<Option<_>>()?;
    Some(Edited { history: history.then(&edited.text, &edits[0])?, text, files })
}

/// Whether the row is part of a scalar that is rewritten as a whole, and so is guarded as a value.
fn is_text(row: &Row, scalars: &[Span], history: &History) -> bool {
    let Some(scalar) = scalars[..scalars.partition_point(|one| one.start < row.range.start)].last() else {
        return false;
    };
    let edit = history.replacing(scalar.start);
    row.range.start < scalar.end && edit.is_some() && edit == history.replacing(row.range.end - 1)
}

/// The index of an output, and of a row in it.
type Place = (usize, usize);

struct Carrier<'a> {
    original: Text<'a>,
    history: &'a History,
    departures: &'a [Departure],
    outputs: &'a [Output<'a>],
    /// The rows of the edited text that the edits wrote.
    new_rows: Vec<usize>,
    /// The starts of the comments in the edited text that are accounted for.
    claimed: HashSet<usize>,
    /// The indexes of the deletions that became comments.
    commented_out: HashSet<usize>,
    edits: Vec<Vec<Edit>>,
}

impl<'a> Carrier<'a> {
    fn carry(&mut self, row: &Row, below: &[Row]) {
        let home = row.code.and_then(|code| self.home_of(code, below));
        let joined_item = row.code.zip(home).and_then(|(code, home)| self.joined_item(code, home));
        let mut homeless = Vec::new();
        for comment in &row.comments {
            let copy = self.copy_of(comment);
            let is_at_home = |index| home == Some((0, self.outputs[0].start_of_entry(index)));
            match copy {
                Some((index, _)) if row.code.is_none() || is_at_home(index) && joined_item.is_none() => {
                    continue;
                }
                // Those above a deleted entry are where they belong, once the entry is back as a comment.
                Some(_)
                    if home.is_none() && !self.history.touches(comment.clone()) && self.is_alone(comment) =>
                {
                    continue;
                }
                Some((_, copy)) => self.erase(copy),
                None => {}
            }
            homeless.push(comment.clone());
        }
        match (home, row.code) {
            (Some(home), _) => self.put_above(home, joined_item, &homeless),
            (None, code) => self.leave_behind(row, code, &homeless),
        }
    }

    /// The value of a list's item, if it is now one of several between commas.
    fn joined_item<'c>(&self, code: Code<'c>, (output, index): Place) -> Option<&'c str> {
        let item = code.text.trim_matches(['"', '\'', ',']);
        let rows = self.outputs[output].rows.iter().skip(index).take(2);
        let is_joined = |new: Code| {
            [format!(",{item}"), format!("{item},")]
                .iter()
                .any(|part| new.text.contains(part) && !new.text.ends_with(part))
        };
        (code.line.is_item() && rows.filter_map(|row| row.code).any(is_joined)).then_some(item)
    }

    fn is_alone(&self, comment: &Range<usize>) -> bool {
        self.original.lead(comment.start).trim().is_empty()
    }

    fn text_of(&self, range: &Range<usize>) -> &'a str {
        self.original.of(Span::new(range.start, range.end))
    }

    /// The row of the edited text that already has this comment, and the comment's place there.
    fn copy_of(&mut self, comment: &Range<usize>) -> Option<(usize, Range<usize>)> {
        let (output, wanted) = (&self.outputs[0], self.text_of(comment));
        let at = self.history.forward(comment.start);
        let candidates: Vec<usize> = match self.history.replacing(comment.start) {
            None => vec![output.row_at(at)],
            Some(_) => self.near(at).filter(|index| output.is_in_document_of(*index, at)).collect(),
        };
        let copies = candidates.into_iter().filter_map(|index| Some((index, output.rows.get(index)?)));
        let copies =
            copies.flat_map(|(index, row)| row.comments.iter().map(move |copy| (index, copy.clone())));
        let (index, copy) = copies
            .filter(|(_, copy)| {
                output.text.raw[copy.clone()] == *wanted && !self.claimed.contains(&copy.start)
            })
            .min_by_key(|(_, copy)| copy.start.abs_diff(at))?;
        self.claimed.insert(copy.start);
        Some((index, copy))
    }

    fn near(&self, offset: usize) -> impl Iterator<Item = usize> {
        let middle = self.new_rows.partition_point(|index| self.outputs[0].rows[*index].range.start < offset);
        self.new_rows[middle.saturating_sub(REACH)..].iter().copied().take(2 * REACH)
    }

    /// Where the entry is now. `None` if it is gone. A parent that has no place of its own follows its children.
    fn home_of(&self, code: Code, below: &[Row]) -> Option<Place> {
        if let Some(place) = self.old_place(code) {
            return Some(place);
        }
        let leaves: Vec<Code> = code.leaves(below).take(REACH).collect();
        let mut kept = leaves.iter().filter(|leaf| !self.is_gone(**leaf)).peekable();
        if self.is_gone(code) || !leaves.is_empty() && kept.peek().is_none() {
            return None;
        }
        self.new_place(code).or_else(|| kept.find_map(|leaf| self.old_place(*leaf).or(self.new_place(*leaf))))
    }

    /// The entry's row, if it has stayed, perhaps under another name or with fewer items.
    fn old_place(&self, code: Code) -> Option<Place> {
        let (main, at) = (&self.outputs[0], self.history.forward(code.start));
        let stays = |edit: &Edit| {
            let (end, is_deletion) = (code.start + code.text.len(), edit.text.is_empty());
            let is_on_its_line = code.line.start <= edit.start && edit.end <= end;
            is_on_its_line && (!is_deletion || edit.end < end) && !edit.text.contains('\n')
        };
        let edit = self.history.replacing(code.start).map(|index| &self.history.edits()[index]);
        edit.is_none_or(stays).then(|| (0, main.start_of_entry(main.row_at(at))))
    }

    fn is_gone(&self, code: Code) -> bool {
        let overlaps = |span: Span| span.start < code.start + code.text.len() && code.start < span.end;
        self.departures.iter().any(|one| one.reason.is_some() && overlaps(one.span))
    }

    /// The new row that is most like the entry.
    fn new_place(&self, code: Code) -> Option<Place> {
        let (main, at) = (&self.outputs[0], self.history.forward(code.start));
        let in_files = (1..self.outputs.len())
            .flat_map(|output| (0..self.outputs[output].rows.len()).map(move |index| (output, index)));
        let rank = |(output, index): Place| {
            let likeness = self.outputs[output].likeness(index, code).filter(|likeness| *likeness > 0)?;
            let is_near = output == 0 && main.is_in_document_of(index, at);
            let distance = self.outputs[output].rows[index].range.start.abs_diff(at);
            Some((usize::MAX - likeness, !is_near, distance, output, index))
        };
        let (.., output, index) =
            self.near(at).map(|index| (0, index)).chain(in_files).filter_map(rank).min()?;
        Some((output, self.outputs[output].start_of_entry(index)))
    }

    fn erase(&mut self, comment: Range<usize>) {
        let text = self.outputs[0].text;
        let line_end = text.line_end(comment.end);
        let rest = text.of(Span::new(comment.end, line_end)).trim_start();
        let span = match text.lead(comment.start).trim() {
            "" if rest.is_empty() => Span::new(text.line_start(comment.start), line_end),
            "" => Span::new(comment.start, line_end - rest.len()),
            _ => Span::new(text.before(comment.start).trim_end().len(), comment.end),
        };
        self.edits[0].push(text.replace(span, ""));
    }

    /// `item` names the part of the entry that the comments describe.
    fn put_above(&mut self, (output, index): Place, item: Option<&str>, comments: &[Range<usize>]) {
        let target = &self.outputs[output];
        let Some(line) = target.rows.get(target.outside_of_json(index)).and_then(|row| row.code) else {
            return self.insert(0, self.outputs[0].text.raw.len(), self.as_lines("", comments));
        };
        let margin = &line.line.raw[..line.line.indent];
        let heading = item.map(|item| format!("{margin}# about {item}:\n")).unwrap_or_default();
        let mut lines = heading + &self.as_lines(margin, comments);
        if self.original.is_hcl && (!target.text.is_hcl || line.line.is_in_block) {
            lines = commented_out(&lines);
        }
        self.insert(output, line.line.start, lines);
    }

    fn leave_behind(&mut self, row: &Row, code: Option<Code>, comments: &[Range<usize>]) {
        let start = code.map_or(row.range.start, |code| code.start);
        let (text, at) = (self.outputs[0].text, self.history.forward(start));
        let margin: String =
            self.original.lead(start).chars().take_while(|next| next.is_whitespace()).collect();
        let deletion = self.history.replacing(start).filter(|index| {
            let edit = &self.history.edits()[*index];
            edit.text.is_empty() && self.original.lead(edit.start).is_empty() && edit.end >= row.range.end
        });
        let lines = match (deletion, code) {
            (Some(index), Some(_)) if !self.commented_out.insert(index) => return,
            (Some(index), Some(_)) => {
                let edit = &self.history.edits()[index];
                commented_out(self.text_of(&(edit.start..edit.end)))
            }
            (None, Some(code)) => format!("{}{margin}# {}\n", self.as_lines(&margin, comments), code.text),
            (_, None) => self.as_lines(&margin, comments),
        };
        self.insert(0, text.line_start(at), lines);
    }

    fn as_lines(&self, margin: &str, comments: &[Range<usize>]) -> String {
        comments.iter().map(|comment| format!("{margin}{}\n", self.text_of(comment))).collect()
    }

    /// Lines for one place are joined, because `apply` would take two equal edits for one.
    fn insert(&mut self, output: usize, at: usize, lines: String) {
        let edit = self.outputs[output].text.edit(at, at, &lines);
        match self.edits[output].iter_mut().rev().take(REACH).find(|one| (one.start, one.end) == (at, at)) {
            Some(earlier) => earlier.text += &edit.text,
            None => self.edits[output].extend((!lines.is_empty()).then_some(edit)),
        }
    }
}

fn commented_out(lines: &str) -> String {
    let margin = lines.len() - lines.trim_start_matches([' ', '\t']).len();
    let line = |line: &str| {
        let (indent, rest) = line.split_at(margin.min(line.len() - line.trim_start().len()));
        let mark = if rest.trim().is_empty() || rest.trim_start().starts_with('#') { "" } else { "# " };
        format!("{indent}{mark}{rest}\n")
    };
    lines.lines().map(line).collect()
}
