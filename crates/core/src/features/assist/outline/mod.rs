//! Reads half-typed text into trees, and finds the cursor in them. The strict parsers give up on such text.

mod block;
mod flow;
mod hcl;
mod token;

use std::ops::Range;

use crate::base::{Span, limits};
use crate::syntax::{self, Node, Style, Value};
pub use token::{Token, is_word};

/// The span of the cursor's node. For a key, that is the key's value.
pub const CURSOR: Span = Span { start: 1, end: 1 };
/// The span of a string that has the cursor in it. Its node is the list of the YAML documents in the string.
pub const INNER: Span = Span { start: 2, end: 2 };
/// The span of every other node.
const ELSEWHERE: Span = Span { start: 0, end: 0 };

pub struct Outline {
    pub documents: Vec<Node>,
    pub is_hcl: bool,
    /// `None` where nothing can be written, such as in a comment.
    pub slot: Option<Slot>,
}

/// The token at the cursor, which may be empty, and the syntax around it.
#[derive(Clone)]
pub struct Slot {
    pub token: Token,
    pub role: Role,
    pub layout: Layout,
    /// In block style, the column at which the token belongs, or for a value that of its key.
    pub indent: usize,
    /// The column of the dashes of the nearest list.
    pub dash_indent: usize,
    /// It is in a list, and has no dash yet.
    pub needs_dash: bool,
    /// Another entry follows, with no comma in between.
    pub needs_comma: bool,
    /// The alias of each anchored value that it is in.
    pub aliases: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Key,
    /// A key that has no `:`, `=` or `{` yet.
    BareKey,
    Value,
    /// The start of a value that could still become a scalar, a map or a list.
    Open,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Block,
    Flow,
    Json,
    HclBody,
    HclExpression,
    Shell,
}

struct Reader<'a> {
    /// Cut off at the end of the string that is being read.
    text: &'a str,
    at: usize,
    line_start: usize,
    depth: usize,
    dash_indent: usize,
    /// The indentation of the current document.
    margin: usize,
    /// `None` once the reader has passed it.
    cursor: Option<usize>,
    /// No token starts after the cursor on its line, so it counts as an empty one.
    is_in_gap: bool,
    slot: Option<Slot>,
}

impl Outline {
    pub fn read(text: &str, cursor: usize) -> Self {
        let start = text.len() - text.trim_start_matches('\u{feff}').len();
        let next = text[cursor..].trim_start_matches([' ', '\t']);
        let mut reader = Reader {
            text,
            at: start,
            line_start: start,
            depth: 0,
            dash_indent: 0,
            margin: 0,
            cursor: Some(cursor),
            is_in_gap: next.is_empty()
                || next.starts_with(['\r', '\n', '#', ',', '}', ']'])
                || next.starts_with("//"),
            slot: None,
        };
        let is_hcl = syntax::hcl::is_hcl(text);
        let documents = if is_hcl { reader.hcl_documents() } else { reader.documents() };
        Self { documents, is_hcl, slot: reader.slot }
    }
}

impl Slot {
    pub fn new(token: Token, role: Role, layout: Layout) -> Self {
        Self {
            token,
            role,
            layout,
            indent: 0,
            dash_indent: 0,
            needs_dash: false,
            needs_comma: false,
            aliases: Vec::new(),
        }
    }

    pub fn is_key(&self) -> bool {
        matches!(self.role, Role::Key | Role::BareKey)
    }
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The next byte, unless the cursor's empty token comes first.
    fn peek(&self) -> Option<u8> {
        if self.is_at_gap() { None } else { self.rest().first().copied() }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn column(&self) -> usize {
        self.at - self.line_start
    }

    fn is_at_gap(&self) -> bool {
        self.is_in_gap && self.cursor == Some(self.at)
    }

    fn is_done(&self) -> bool {
        self.at == self.text.len() && !self.is_at_gap()
    }

    fn line_end(&self, from: usize) -> usize {
        memchr::memchr(b'\n', &self.text.as_bytes()[from..]).map_or(self.text.len(), |at| from + at)
    }

    /// Moves on, and gives up a cursor that is in the skipped text or at its end.
    fn skip_to(&mut self, end: usize) {
        self.at = end;
        self.cursor = self.cursor.filter(|cursor| *cursor > end);
    }

    fn skip_line(&mut self) {
        self.skip_to(self.line_end(self.at));
    }

    fn skip_spaces(&mut self) {
        while self.eat(b' ') || self.eat(b'\t') {}
    }

    /// Skips white space and `#` comments.
    fn skip_blank(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                Some(b'\n') => (self.at, self.line_start) = (self.at + 1, self.at + 1),
                Some(b'#') => self.skip_line(),
                _ => return,
            }
        }
    }

    fn has_cursor(&self, range: &Range<usize>) -> bool {
        self.cursor.is_some_and(|cursor| range.start <= cursor && cursor <= range.end)
    }

    /// Moves past a token, and returns whether it has the cursor.
    fn take(&mut self, token: &Token, role: Role, layout: Layout) -> bool {
        let has_cursor = self.has_cursor(&token.whole);
        if has_cursor {
            self.slot =
                Some(Slot { dash_indent: self.dash_indent, ..Slot::new(token.clone(), role, layout) });
            self.cursor = None;
        }
        self.at = token.whole.end;
        has_cursor
    }

    fn take_scalar(&mut self, token: &Token, role: Role, layout: Layout) -> Node {
        let span = if self.take(token, role, layout) { CURSOR } else { ELSEWHERE };
        Node { key: ELSEWHERE, span, value: token.value(self.text) }
    }

    /// Reads one level deeper. Text that is nested too deeply ends the reading.
    fn nested(&mut self, read: &dyn Fn(&mut Self) -> Node) -> Node {
        if self.depth >= limits::NESTING {
            self.skip_to(self.text.len());
            return null();
        }
        self.depth += 1;
        let node = read(self);
        self.depth -= 1;
        node
    }
}

pub fn is_alias(node: &Node) -> bool {
    matches!(&node.value, Value::Scalar(text, Style::Plain) if text.starts_with('*'))
}

fn null() -> Node {
    Node::new(ELSEWHERE, Value::Null)
}
