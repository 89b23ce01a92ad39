//! The parser's position in the text, and its basic operations.

use crate::base::{Span, limits};
use crate::diagnostic::Code;
use crate::syntax::Excerpt;
use crate::syntax::lines::is_omission_comment;

pub struct Cursor<'a> {
    excerpt: &'a Excerpt<'a>,
    pub at: usize,
    depth: usize,
    /// How many more expressions and blocks the input may contain.
    pub room: usize,
    /// Inside brackets, a line break is only a space.
    pub ignores_breaks: bool,
    /// A `...` line was skipped, so the text is an excerpt.
    pub saw_omission: bool,
}

pub struct ParseError {
    pub code: Code,
    pub span: Span,
    pub reason: String,
}

pub type Parsed<T> = Result<T, ParseError>;

pub fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

impl<'a> Cursor<'a> {
    pub fn new(excerpt: &'a Excerpt<'a>, room: usize) -> Self {
        let at = if excerpt.text.starts_with('\u{feff}') { 3 } else { 0 };
        Self { excerpt, at, depth: 0, room, ignores_breaks: false, saw_omission: false }
    }

    pub fn rest(&self) -> &'a str {
        &self.excerpt.text[self.at..]
    }

    pub fn since(&self, start: usize) -> Span {
        self.excerpt.span(start, self.at)
    }

    /// Returns the text after any spaces and comments, without moving the cursor.
    fn after_space(&self, breaks_too: bool) -> (&'a str, bool) {
        let (mut rest, mut omits) = (self.rest(), false);
        loop {
            let before = rest;
            rest = rest
                .trim_start_matches(|next| matches!(next, ' ' | '\t' | '\r') || breaks_too && next == '\n');
            let starts_line =
                before[..before.len() - rest.len()].contains('\n') || before.len() == self.excerpt.text.len();
            let dots = ["...", "[...]", "…"].into_iter().find_map(|dots| rest.strip_prefix(dots));
            let is_omission = starts_line
                && dots.is_some_and(|after| {
                    after.trim_start_matches([' ', ',', '\r']).chars().next().is_none_or(|next| next == '\n')
                });
            if is_omission || rest.starts_with('#') || rest.starts_with("//") {
                omits |= is_omission || starts_line && rest.lines().next().is_some_and(is_omission_comment);
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
            } else if let Some((_, after)) =
                rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/"))
            {
                rest = after;
            } else {
                return (rest, omits);
            }
        }
    }

    fn move_to(&mut self, (rest, omits): (&str, bool)) {
        self.at = self.excerpt.text.len() - rest.len();
        self.saw_omission |= omits;
    }

    pub fn skip_space(&mut self) {
        self.move_to(self.after_space(self.ignores_breaks));
    }

    pub fn skip_lines(&mut self) {
        self.move_to(self.after_space(true));
    }

    pub fn peek(&self) -> &'a str {
        self.after_space(self.ignores_breaks).0
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let (rest, omits) = self.after_space(self.ignores_breaks);
        let is_word = token.starts_with(char::is_alphabetic);
        let after = rest.strip_prefix(token).filter(|after| !(is_word && after.starts_with(is_name_part)));
        after.inspect(|after| self.move_to((after, omits))).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    pub fn name(&mut self) -> Parsed<&'a str> {
        self.skip_space();
        let rest = self.rest();
        if !rest.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            return Err(self.unexpected("a name"));
        }
        let length = rest.len() - rest.trim_start_matches(is_name_part).len();
        self.at += length;
        Ok(&rest[..length])
    }

    /// An HCL node takes about three times the memory of a YAML value.
    pub fn count_node(&mut self) -> Parsed<()> {
        let reason = || ParseError { code: Code::LimitExceeded, ..self.error("it contains too many values") };
        self.room = self.room.checked_sub(3).ok_or_else(reason)?;
        Ok(())
    }

    /// Runs a part of the grammar one level deeper.
    pub fn nested<T>(
        &mut self,
        ignores_breaks: bool,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.depth >= limits::HCL_NESTING {
            let reason = format!("it is nested more than {} levels deep", limits::HCL_NESTING);
            return Err(ParseError { code: Code::LimitExceeded, span: self.since(self.at), reason });
        }
        let outer = std::mem::replace(&mut self.ignores_breaks, ignores_breaks);
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        self.ignores_breaks = outer;
        parsed
    }

    pub fn unexpected(&mut self, wanted: &str) -> ParseError {
        self.skip_space();
        self.error(&match self.rest().chars().next() {
            Some('\'') => "HCL has no single-quoted strings; use double quotes".to_owned(),
            Some('“' | '”' | '‘' | '’') => {
                "HCL does not treat curly quotes as quotes; use straight ones".to_owned()
            }
            Some('\u{a0}') => "this is a no-break space; use a normal space".to_owned(),
            _ => format!("{wanted} is expected here"),
        })
    }

    pub fn error(&self, reason: &str) -> ParseError {
        let width = self.rest().chars().next().filter(|next| *next != '\n').map_or(0, char::len_utf8);
        ParseError {
            code: Code::Syntax,
            span: self.excerpt.span(self.at, self.at + width),
            reason: reason.to_owned(),
        }
    }
}
