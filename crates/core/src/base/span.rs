//! Locations in the input. All sources share one range of offsets, so a span doesn't need to name its file.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use super::{Order, Source};

/// A byte range in the text as the user wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// The span of something that is not in the input.
    pub const NONE: Self = Self { start: usize::MAX, end: usize::MAX };

    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end: end.max(start) }
    }

    pub fn is_none(self) -> bool {
        self == Self::NONE
    }

    pub fn contains(self, other: Self) -> bool {
        !other.is_none() && self.start <= other.start && other.end <= self.end
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_none() { other } else { self }
    }
}

pub struct Sources<'a> {
    files: Vec<File<'a>>,
}

pub struct File<'a> {
    pub source: &'a Source,
    pub start: usize,
    index: OnceCell<LineIndex>,
}

impl<'a> Sources<'a> {
    pub fn new(sources: &'a [Source]) -> Self {
        let mut next = 0;
        let files = sources.iter().map(|source| {
            let start = next;
            next += source.text().len() + 1;
            File { source, start, index: OnceCell::new() }
        });
        Self { files: files.collect() }
    }

    pub fn files(&self) -> &[File<'a>] {
        &self.files
    }

    /// In the order that the caller gave them.
    pub fn reading_order(&self) -> Vec<&File<'a>> {
        let mut files: Vec<&File> = self.files.iter().collect();
        if let Some(first) = self.files.first().filter(|first| first.source.moved_past < files.len()) {
            files.remove(0);
            files.insert(first.source.moved_past, first);
        }
        files
    }

    /// All texts as one, in which every span is valid.
    pub fn joined(&self) -> String {
        self.files.iter().map(|file| file.source.text()).collect::<Vec<_>>().join("\n")
    }

    pub fn index_at(&self, offset: usize) -> usize {
        self.files.partition_point(|file| file.start <= offset).saturating_sub(1)
    }

    pub fn file_at(&self, offset: usize) -> Option<&File<'a>> {
        self.files.get(self.index_at(offset))
    }

    pub fn text(&self, span: Span) -> &'a str {
        let file = self.file_at(span.start);
        file.and_then(|file| file.source.text().get(span.start - file.start..span.end - file.start))
            .unwrap_or("")
    }

    pub fn line(&self, span: Span) -> usize {
        self.file_at(span.start).map_or(1, |file| file.position(span.start).0)
    }

    /// Follows a line number in a message. It is empty unless there are several files.
    pub fn of_file(&self, span: Span) -> String {
        let index = self.index_at(span.start);
        match self.files.get(index).filter(|_| self.files.len() > 1).map(|file| file.source.name()) {
            None => String::new(),
            Some("") => format!(" of file {}", index + 1),
            Some(name) => format!(" of {name}"),
        }
    }

    pub fn share_line(&self, one: Span, other: Span) -> bool {
        let line =
            |span: Span| self.file_at(span.start).map(|file| (file.start, file.position(span.start).0));
        line(one) == line(other)
    }

    pub fn locate(&self, span: Span) -> Location {
        let span = span.or(Span::new(0, 0));
        let file = self.file_at(span.start);
        let position = |offset| file.map_or((1, 1), |file| file.position(offset));
        let ((line, column), (end_line, end_column)) = (position(span.start), position(span.end));
        let file = file.map_or("", |file| file.source.name()).to_owned();
        Location { file, line, column, end_line, end_column }
    }
}

impl File<'_> {
    pub fn end(&self) -> usize {
        self.start + self.source.text().len()
    }

    fn position(&self, offset: usize) -> (usize, usize) {
        let text = self.source.text();
        let offset = text.floor_char_boundary(offset - self.start);
        let index = self.index.get_or_init(|| LineIndex::new(text));
        let line = index.starts.partition_point(|&start| start <= offset).max(1);
        let before = |offset| index.characters_before(text, offset);
        let columns_before = if line == 1 { self.source.columns_before } else { 0 };
        (
            self.source.lines_before + line,
            columns_before + before(offset).saturating_sub(before(index.starts[line - 1])) + 1,
        )
    }
}

struct LineIndex {
    starts: Vec<usize>,
    /// The character count before each block, which keeps a one-line file with many errors linear. Empty for ASCII.
    blocks: Vec<usize>,
}

const BLOCK: usize = 256;

impl LineIndex {
    fn new(text: &str) -> Self {
        let mut starts = vec![if text.starts_with('\u{feff}') { 3 } else { 0 }];
        starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1));
        if text.contains('\r') {
            let lone =
                text.match_indices('\r').map(|(at, _)| at + 1).filter(|&at| !text[at..].starts_with('\n'));
            starts.extend(lone);
            starts.order();
        }
        let mut blocks = Vec::new();
        if !text.is_ascii() {
            blocks.push(0);
            for block in text.as_bytes().chunks(BLOCK) {
                blocks.push(blocks[blocks.len() - 1] + count_characters(block));
            }
        }
        Self { starts, blocks }
    }

    fn characters_before(&self, text: &str, offset: usize) -> usize {
        let rest = &text.as_bytes()[offset / BLOCK * BLOCK..offset];
        self.blocks.get(offset / BLOCK).map_or(offset, |before| before + count_characters(rest))
    }
}

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

/// Lines and columns count from 1, a column counts characters, and the end is exclusive.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}
