//! A rough tree for YAML or JSON that can't be parsed, from its indentation alone. It shows what the text was meant to be.

use std::iter::Peekable;

use super::lines::{Line, lines};
use super::{Entry, Node, Style, Value};
use crate::base::{Span, limits};

/// Later lines, and later items on one line, are left out.
const MOST_LINES: usize = 5000;
const MOST_ITEMS: usize = 50;

/// A key or the dash of a list item.
struct Token<'a> {
    /// A token is inside the nearest earlier one with a lower rank.
    rank: usize,
    key: Option<&'a str>,
    value: &'a str,
    span: Span,
}

/// One tree for each document. Their spans are offsets in the text.
pub fn of(text: &str) -> Vec<Node> {
    let content: Vec<Line> =
        lines(text).filter(|line| !line.is_blank() && !line.is_in_block).take(MOST_LINES).collect();
    let tree =
        |document: &[Line]| block(&mut document.iter().flat_map(tokens).peekable(), 0, limits::NESTING);
    content.split(|line| line.raw.starts_with("---")).map(tree).collect()
}

fn tokens<'a>(line: &Line<'a>) -> impl Iterator<Item = Token<'a>> + use<'a> {
    let span = Span::new(line.start, line.end());
    let content = if line.is_item() { line.content[1..].trim_start() } else { line.content };
    let entry = Line { content, ..*line }.entry();
    // A list may be as far left as its key.
    let value = if entry.is_some() { "" } else { content };
    let dash = line.is_item().then_some(Token { rank: 2 * line.indent + 2, key: None, value, span });
    let rank = 2 * (line.indent + line.content.len() - content.len()) + 1;
    dash.into_iter().chain(entry.map(|(key, value)| Token { rank, key: Some(key), value, span }))
}

/// Takes all that is inside a token of the rank `outer`.
fn block<'a>(tokens: &mut Peekable<impl Iterator<Item = Token<'a>>>, outer: usize, depth: usize) -> Node {
    let (mut entries, mut items, mut span) = (Vec::new(), Vec::new(), Span::NONE);
    while let Some(token) = tokens.next_if(|token| token.rank > outer && depth > 0) {
        let inner = block(tokens, token.rank, depth - 1);
        let opens_block = token.value.is_empty() || token.value.starts_with(['{', '[', '&']);
        let value =
            if opens_block && !inner.is_null() { inner.value } else { inline(token.value, token.span) };
        match token.key {
            Some(key) => entries.push(Entry::new(key, Node::new(token.span, value))),
            None => items.push(Node::new(token.span, value)),
        }
        span = span.or(token.span);
    }
    match (entries.len(), items.len()) {
        (0, 0) => Node::MISSING.clone(),
        (keys, dashes) if keys >= dashes => Node::of_entries(span, entries),
        _ => Node::list(span, items),
    }
}

/// The value on a token's own line. A map in braces is taken as empty.
fn inline(text: &str, span: Span) -> Value {
    let scalar = |text: &str| Value::Scalar(text.into(), Style::Plain);
    let item = |text: &str| Node::new(span, scalar(text.trim_matches([' ', '[', ']', '"', '\''])));
    match text.chars().next() {
        None => Value::Null,
        Some('[') => Node::list(span, text.split(',').take(MOST_ITEMS).map(item).collect()).value,
        Some('{') => Node::of_entries(span, Vec::new()).value,
        Some(_) => scalar(text),
    }
}
