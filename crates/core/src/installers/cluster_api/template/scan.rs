//! Finds a template's actions by Go's lexical rules, before `gotmpl` parses it.
//!
//! This covers what the parse tree can't. The parser recurses without a limit on `else if`, accepts blocks that
//! don't match up, and trims more whitespace than Go does.

use std::borrow::Cow;

use super::Failure;
use crate::base::limits;

/// All that Go counts as whitespace.
const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];
/// Prints nothing, and trimming stops at it.
const EMPTY_COMMENT: &str = "{{/**/}}";

/// Checks the size and the structure of a template, and returns the source to parse.
pub fn prepare(source: &str) -> Result<Cow<'_, str>, Failure> {
    let mut blocks = Blocks::default();
    let mut trim_stops = Vec::new();
    let (mut rest, mut action_bytes) = (source, 0);
    let offset = |rest: &str| source.len() - rest.len();
    while let Some(start) = find_action(rest) {
        let action = Action::read(&rest[start + "{{".len()..])?;
        action_bytes += action.code.len();
        blocks.follow(action.code)?;
        if action_bytes > limits::TEMPLATE_ACTION_BYTES || blocks.depth() > limits::TEMPLATE_NESTING {
            return Err(Failure::TooMuchWork);
        }
        // `gotmpl` also trims Unicode spaces, and trims on both sides of `{{- /* a comment */}}`.
        let before = rest[..start].trim_end_matches(SPACES);
        if action.trims_before && before.ends_with(char::is_whitespace) {
            trim_stops.push(offset(rest) + before.len());
        }
        rest = if action.trims_after { action.rest.trim_start_matches(SPACES) } else { action.rest };
        let would_trim = action.trims_after || action.trims_before && action.code.is_empty();
        if would_trim && rest.starts_with(char::is_whitespace) {
            trim_stops.push(offset(rest));
        }
    }
    match blocks.0.last() {
        Some(block) => Err(Failure::syntax(format!("`{}` is missing its `end`", block.keyword))),
        None => Ok(insert_empty_comments(source, &trim_stops)),
    }
}

fn find_action(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'{', bytes).find(|index| bytes.get(index + 1) == Some(&b'{'))
}

fn insert_empty_comments<'a>(source: &'a str, offsets: &[usize]) -> Cow<'a, str> {
    if offsets.is_empty() {
        return source.into();
    }
    let (mut text, mut start) = (String::new(), 0);
    for &offset in offsets {
        text.extend([&source[start..offset], EMPTY_COMMENT]);
        start = offset;
    }
    (text + &source[start..]).into()
}

struct Action<'a> {
    /// The text between the delimiters and trim markers. Empty for a comment.
    code: &'a str,
    trims_before: bool,
    trims_after: bool,
    /// The source after the action.
    rest: &'a str,
}

impl<'a> Action<'a> {
    /// `text` starts just after `{{`.
    fn read(text: &'a str) -> Result<Self, Failure> {
        let after_marker = text.strip_prefix('-').and_then(|text| text.strip_prefix(SPACES));
        let body = after_marker.unwrap_or(text);
        let (code, end) = match body.strip_prefix("/*") {
            Some(comment) => {
                ("", comment.split_once("*/").ok_or_else(|| Failure::syntax("a comment is not closed"))?.1)
            }
            None => body.split_at(code_length(body)?),
        };
        let before_braces = end.strip_prefix(SPACES).and_then(|end| end.strip_prefix('-'));
        let rest = before_braces.unwrap_or(end).strip_prefix("}}").ok_or_else(misplaced_comment)?;
        Ok(Self { code, trims_before: after_marker.is_some(), trims_after: before_braces.is_some(), rest })
    }
}

/// The length up to the first `}}` or ` -}}` that is not in quotes.
fn code_length(text: &str) -> Result<usize, Failure> {
    let (mut rest, mut quote) = (text.as_bytes(), None);
    loop {
        match (quote, rest) {
            (None, [b'}', b'}', ..] | [b' ' | b'\t' | b'\r' | b'\n', b'-', b'}', b'}', ..]) => {
                return Ok(text.len() - rest.len());
            }
            (None, []) => return Err(Failure::syntax("`{{` is missing its `}}`")),
            (None, [b'/', b'*', ..]) => return Err(misplaced_comment()),
            (None, [opening @ (b'"' | b'\'' | b'`'), ..]) => quote = Some(*opening),
            (Some(_), []) | (Some(b'"' | b'\''), [b'\n', ..] | [b'\\', b'\n', ..]) => {
                return Err(Failure::syntax("a string is missing its closing quote"));
            }
            (Some(b'"' | b'\''), [b'\\', _, ..]) => rest = &rest[1..],
            (Some(opening), [next, ..]) if opening == *next => quote = None,
            _ => {}
        }
        rest = &rest[1..];
    }
}

fn misplaced_comment() -> Failure {
    Failure::syntax("a comment must be written as `{{/* text */}}` or `{{- /* text */ -}}`")
}

/// The blocks that are open, outermost first.
#[derive(Default)]
struct Blocks<'a>(Vec<Block<'a>>);

struct Block<'a> {
    keyword: &'a str,
    /// The level of the current branch. Each `else if` or `else with` is one level deeper.
    depth: usize,
    is_in_else: bool,
}

impl<'a> Blocks<'a> {
    fn depth(&self) -> usize {
        self.0.last().map_or(0, |block| block.depth)
    }

    fn follow(&mut self, code: &'a str) -> Result<(), Failure> {
        let (keyword, rest) = first_word(code);
        match keyword {
            "define" if !self.0.is_empty() => {
                return Err(Failure::syntax("`define` is only allowed at the top level"));
            }
            "if" | "with" | "range" | "define" | "block" => {
                self.0.push(Block { keyword, depth: self.depth() + 1, is_in_else: false });
            }
            "else" => self.follow_else(first_word(rest).0)?,
            "end" => _ = self.0.pop().ok_or_else(|| Failure::syntax("`end` has no block to close"))?,
            "break" | "continue" if !self.is_in_loop() => {
                return Err(Failure::syntax(format!("`{keyword}` is only allowed inside `range`")));
            }
            _ => {}
        }
        Ok(())
    }

    fn follow_else(&mut self, next_word: &str) -> Result<(), Failure> {
        let Some(block) = self.0.last_mut().filter(|block| matches!(block.keyword, "if" | "with" | "range"))
        else {
            return Err(Failure::syntax("`else` is only allowed inside `if`, `with` or `range`"));
        };
        match next_word {
            _ if block.is_in_else => return Err(Failure::syntax("`else` appears twice in one block")),
            "if" | "with" if next_word == block.keyword => block.depth += 1,
            "if" | "with" => {
                return Err(Failure::syntax(format!("`else {next_word}` can't follow `{}`", block.keyword)));
            }
            _ => block.is_in_else = true,
        }
        Ok(())
    }

    /// The body of a `block` is a separate template, so loops around it don't count.
    fn is_in_loop(&self) -> bool {
        let mut blocks = self.0.iter().rev().take_while(|block| block.keyword != "block");
        blocks.any(|block| block.keyword == "range" && !block.is_in_else)
    }
}

fn first_word(code: &str) -> (&str, &str) {
    let code = code.trim_start();
    code.split_at(code.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(code.len()))
}
