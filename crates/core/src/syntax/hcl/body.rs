//! Blocks and attributes.

use super::cursor::{Cursor, Parsed};
use super::syntax::{Content, Item};
use crate::base::{Cost, Span};
use crate::diagnostic::{Code, Problems};
use crate::syntax::Excerpt;

pub struct File {
    pub items: Vec<Item>,
    /// The text has a `...` line, so it is incomplete on purpose.
    pub is_excerpt: bool,
}

/// Blocks that the text leaves open are closed at its end, and reported. `None` if it can't be read.
pub fn parse(excerpt: &Excerpt, problems: &mut Problems) -> Option<File> {
    let (mut cursor, mut open) = (Cursor::new(excerpt, problems.budget.left(Cost::Nodes)), Vec::new());
    let items = body(&mut cursor, &mut open).and_then(|items| match cursor.rest() {
        "" => Ok(items),
        _ => Err(cursor.error("this `}` has no matching block")),
    });
    problems.try_spend(Cost::Nodes, problems.budget.left(Cost::Nodes) - cursor.room, Span::NONE);
    if let Some((name, span)) = open.first() {
        let problem = problems.add(
            Code::Syntax,
            *span,
            format!("Terraform can't read this file, because the block `{name}` is never closed"),
        );
        problem.help(format!(
            "add {} at the end of the block",
            if open.len() == 1 { "a `}`".into() } else { format!("{} `}}`", open.len()) }
        ));
    }
    let report = |error: super::cursor::ParseError| {
        problems
            .add(error.code, error.span, format!("this file can't be read: {}", error.reason))
            .label("reading stops here");
    };
    Some(File { items: items.map_err(report).ok()?, is_excerpt: cursor.saw_omission })
}

/// Stops before a `}` or at the end.
fn body(cursor: &mut Cursor, open: &mut Vec<(String, Span)>) -> Parsed<Vec<Item>> {
    let mut items = Vec::new();
    loop {
        cursor.skip_lines();
        if cursor.rest().is_empty() || cursor.rest().starts_with('}') {
            return Ok(items);
        }
        cursor.count_node()?;
        let start = cursor.at;
        let name = cursor.name()?.to_owned();
        let name_span = cursor.since(start);
        let content = if cursor.eat("=") {
            Content::Attribute(cursor.expression()?)
        } else {
            block(cursor, (&name, name_span), open)?
        };
        items.push(Item { name, name_span, content });
        if cursor.peek().starts_with(|next| next != '\n' && next != '}') {
            return Err(cursor.unexpected("a line break"));
        }
    }
}

fn block(
    cursor: &mut Cursor,
    (name, name_span): (&str, Span),
    open: &mut Vec<(String, Span)>,
) -> Parsed<Content> {
    let mut labels = Vec::new();
    while !cursor.eat("{") {
        let label = match cursor.eat("\"") {
            true => cursor
                .rest()
                .split(['"', '\n'])
                .next()
                .inspect(|label| cursor.at += label.len())
                .filter(|_| cursor.eat("\"")),
            false => cursor.name().ok(),
        };
        labels.push(label.ok_or_else(|| cursor.unexpected("`=` or `{`"))?.to_owned());
    }
    let start = cursor.at - 1;
    let body = cursor.nested(false, |cursor| body(cursor, open))?;
    if !cursor.eat("}") {
        open.push((name.to_owned(), name_span));
    }
    Ok(Content::Block { labels, body, span: cursor.since(start) })
}
