//! Text that was extracted or derived from the input, with a mapping back to input offsets.

use std::borrow::Cow;
use std::ops::Range;

use super::lines::Line;
use super::node::Node;
use crate::base::{Sources, Span};

#[derive(Clone, Default)]
pub struct Excerpt<'a> {
    pub text: Cow<'a, str>,
    pieces: Vec<Piece>,
    /// Whether this is a file embedded in a document.
    pub is_inner: bool,
}

/// Where the text from `start` up to the next piece comes from.
#[derive(Clone, Copy)]
struct Piece {
    start: usize,
    origin: Span,
    /// Whether it is a byte-for-byte copy of its origin. If not, every offset maps to the whole origin.
    copied: bool,
}

impl<'a> Excerpt<'a> {
    pub fn copy(text: &'a str, offset: usize) -> Self {
        let origin = Span::new(offset, offset + text.len());
        Self { text: text.into(), pieces: vec![Piece { start: 0, origin, copied: true }], is_inner: false }
    }

    /// Text in which every position maps to the whole of `origin`, such as a decoded file.
    pub fn standing_for(text: String, origin: Span) -> Self {
        Self { text: text.into(), pieces: vec![Piece { start: 0, origin, copied: false }], is_inner: true }
    }

    /// The document inside a string.
    pub fn inside(node: &Node, sources: &Sources) -> Self {
        let (value, written) = (node.text().unwrap_or_default(), sources.text(node.span));
        let mut excerpt = Self { is_inner: true, ..Self::default() };
        if written.starts_with('|') || written.starts_with("<<") {
            excerpt.align_lines(value, written, node.span.start);
        } else {
            excerpt.align_characters(value, written, node.span);
        }
        excerpt
    }

    /// A literal block keeps its lines, and loses its header and indentation.
    fn align_lines(&mut self, value: &str, written: &str, start: usize) {
        let mut written_lines = written.split_inclusive('\n');
        let mut offset = start + written_lines.next().map_or(0, str::len);
        for line in value.split_inclusive('\n') {
            let source = written_lines.next().unwrap_or_default();
            let indent = |text: &str| text.len() - text.trim_start_matches(' ').len();
            let from = offset + indent(source).saturating_sub(indent(line));
            let end = offset + source.trim_end_matches(['\r', '\n']).len();
            self.push(line, Span::new(from, end), true);
            offset += source.len();
        }
    }

    /// Quotes, escapes and folding only add characters to the source, so both strings can be walked together.
    fn align_characters(&mut self, value: &str, written: &str, span: Span) {
        let escapes = written.starts_with('"');
        let mut at = usize::from(written.starts_with(['"', '\'', '>']));
        for (index, character) in value.char_indices() {
            let mut rest = written.get(at..).unwrap_or_default().char_indices();
            let found = rest.find(|&(_, other)| {
                other == character || escapes && other == '\\' || other == '\n' && character == ' '
            });
            let Some((skipped, found)) = found else {
                return self.push(&value[index..], span, false);
            };
            at += skipped;
            if escapes && found == '\\' && written[at + 1..].starts_with(['\r', '\n']) {
                at = written.len() - written[at + 1..].trim_start().len();
            }
            let length = match written.as_bytes().get(at..at + 2) {
                Some(b"\\u") if escapes => 6,
                Some(b"\\x") if escapes => 4,
                Some([b'\\', _]) if escapes => 2,
                _ => character.len_utf8(),
            };
            let origin = Span::new(span.start + at, span.start + at + length);
            self.push(&value[index..index + character.len_utf8()], origin, length == character.len_utf8());
            at += length;
        }
    }

    pub fn part(&self, range: Range<usize>) -> Excerpt<'static> {
        let mut part = Excerpt { is_inner: self.is_inner, ..Excerpt::default() };
        part.append(self, range);
        part
    }

    /// The text with a Markdown rule in place of each range, so that the lines around it don't join up.
    pub fn without(&self, ranges: &[Range<usize>]) -> Excerpt<'static> {
        let (mut rest, mut done) = (self.part(0..0), 0);
        for range in ranges {
            rest.append(self, done..range.start);
            rest.push("\n====\n", self.span(range.start, range.end), false);
            done = range.end;
        }
        rest.append(self, done..self.text.len());
        rest
    }

    /// Whether any of it is in the input as it is, which is not so for a decoded file.
    pub fn is_copied(&self) -> bool {
        self.pieces.iter().any(|piece| piece.copied)
    }

    /// The span in the input of a line's content.
    pub fn span_of(&self, line: &Line) -> Span {
        let Range { start, end } = line.content_range();
        self.span(start, end)
    }

    /// Appends a range of another excerpt, and keeps its mapping to the input.
    pub fn append(&mut self, from: &Excerpt, range: Range<usize>) {
        let first = from.pieces.partition_point(|piece| piece.start <= range.start).saturating_sub(1);
        for (index, piece) in
            from.pieces.iter().enumerate().skip(first).take_while(|(_, piece)| piece.start < range.end)
        {
            let end = from.pieces.get(index + 1).map_or(range.end, |next| next.start.min(range.end));
            let start = piece.start.max(range.start);
            if start < end {
                self.push(&from.text[start..end], from.span(start, end), piece.copied);
            }
        }
    }

    pub fn push(&mut self, text: &str, origin: Span, copied: bool) {
        let start = self.text.len();
        self.text.to_mut().push_str(text);
        match self.pieces.last_mut() {
            Some(last)
                if copied && last.copied && last.origin.start + (start - last.start) == origin.start =>
            {
                last.origin.end = origin.end;
            }
            _ => self.pieces.push(Piece { start, origin, copied }),
        }
    }

    /// Maps a range of this text to its span in the input.
    pub fn span(&self, start: usize, end: usize) -> Span {
        let index = self.pieces.partition_point(|piece| piece.start <= start).saturating_sub(1);
        let Some((first, later)) = self.pieces[index..].split_first() else { return Span::NONE };
        // Most ranges are within one piece.
        let reached = match later.first() {
            Some(next) if next.start < end => later.partition_point(|piece| piece.start < end),
            _ => 0,
        };
        let last = &self.pieces[index + reached];
        let within =
            |piece: &Piece, offset: usize| (piece.origin.start + offset - piece.start).min(piece.origin.end);
        Span::new(
            if first.copied { within(first, start) } else { first.origin.start },
            if last.copied { within(last, end.max(start)) } else { last.origin.end },
        )
    }
}
