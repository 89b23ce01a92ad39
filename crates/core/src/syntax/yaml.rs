//! Builds trees from YAML and JSON. A broken document does not stop the ones after it.

use std::collections::HashMap;
use std::rc::Rc;

use super::events::{Event, EventKind, Parser, SyntaxError};
use super::mask::{self, Masked};
use super::{Entry, EntryForm, Excerpt, Node, Style, Value, placeholder, scalar, syntax_error};
use crate::base::{Cost, Span, limits};
use crate::diagnostic::{Code, Problems};

pub struct Parsed {
    pub documents: Vec<Node>,
    /// False if a document had to be left out.
    pub whole: bool,
    /// Where a placeholder takes up whole lines.
    pub omissions: Vec<Span>,
}

pub fn parse(excerpt: &Excerpt, problems: &mut Problems) -> Parsed {
    let text = &*excerpt.text;
    let mut parsed = Parsed { documents: Vec::new(), whole: true, omissions: Vec::new() };
    let mut start = if text.starts_with('\u{feff}') { 3 } else { 0 };
    let mut limit = 0;
    while start < text.len() {
        // Several JSON values can follow each other within one document.
        if start >= limit {
            limit = document_end(text, start);
        }
        let mut end = limit;
        // A new parser decodes up to 16 KiB at once, which costs as much as many values.
        if !problems.try_spend(Cost::Nodes, 16 + (end - start).min(16 << 10) / 64, excerpt.span(start, start))
        {
            parsed.whole = false;
            break;
        }
        let mut attempt = |masked: Option<&Masked>, documents: &mut Vec<Node>| {
            let (open, anchors) = Default::default();
            let mut builder = Builder { excerpt, base: start, open, anchors, problems, masked };
            builder.build(masked.map_or(&text[start..end], |masked| &masked.text), documents)
        };
        let complete = parsed.documents.len();
        let mut outcome = attempt(None, &mut parsed.documents);
        // Most placeholders are plain text to YAML, so they are hidden only when that is needed.
        let is_broken = matches!(outcome, Err(Stop::Syntax(_) | Stop::Invalid(Code::Syntax, ..)));
        if (is_broken || outcome.is_ok() && mask::is_misread(&text[start..end]))
            && let Some(masked) = Masked::new(&text[start..end], excerpt.is_inner)
        {
            parsed.documents.truncate(complete);
            outcome = attempt(Some(&masked), &mut parsed.documents);
            parsed.omissions.extend(masked.blanked.iter().map(|at| excerpt.span(start + at, start + at + 1)));
        }
        match outcome {
            Ok(()) => {}
            Err(Stop::NextJson(offset)) => end = start + offset,
            Err(stop) => {
                parsed.whole = false;
                match stop {
                    Stop::Syntax(error) => syntax_error::report(&error, excerpt, start, problems),
                    Stop::Invalid(code, span, message) => _ = problems.add(code, span, message),
                    Stop::NextJson(_) | Stop::OverBudget => break,
                }
            }
        }
        start = end;
    }
    parsed
}

/// Kubernetes splits a stream at `---` lines before it parses anything.
fn document_end(text: &str, start: usize) -> usize {
    let rest = &text[start..];
    let mut markers = memchr::memmem::find_iter(rest.as_bytes(), "\n---")
        .map(|at| at + 1)
        .filter(|&at| rest[at + 3..].chars().next().is_none_or(char::is_whitespace));
    let mut end = markers.next();
    // A directive belongs to the document after its marker.
    let is_preamble = |line: &str| line.trim().is_empty() || line.starts_with(['%', '#']);
    if end.is_some_and(|end| rest[..end].lines().all(is_preamble)) {
        end = markers.next();
    }
    start + end.unwrap_or(rest.len())
}

enum Stop {
    Syntax(SyntaxError),
    Invalid(Code, Span, String),
    /// Another JSON value begins at this offset, as in the output of `jq`.
    NextJson(usize),
    /// A limit for the whole input was exceeded, which has already been reported.
    OverBudget,
}

/// The size of a tree once its aliases are expanded.
#[derive(Clone, Copy, Default)]
struct Weight {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

struct Open {
    start: Span,
    anchor: Option<String>,
    weight: Weight,
    /// Where the last child ends in the text. A block has no closing token of its own.
    end: usize,
    content: Content,
}

enum Content {
    List(Vec<Node>),
    /// The entries so far, and a key that waits for its value.
    Map(Vec<Entry>, Option<Node>),
}

struct Builder<'a> {
    excerpt: &'a Excerpt<'a>,
    base: usize,
    open: Vec<Open>,
    anchors: HashMap<String, (Node, Weight)>,
    problems: &'a mut Problems,
    masked: Option<&'a Masked<'a>>,
}

impl Builder<'_> {
    fn build(&mut self, text: &str, documents: &mut Vec<Node>) -> Result<(), Stop> {
        let mut parser = Parser::new(text);
        let mut ended = false;
        loop {
            let event = parser.next_event().map_err(|error| {
                let json = ended && text.get(error.offset..).is_some_and(|rest| rest.starts_with('{'));
                if json && error.offset > 0 { Stop::NextJson(error.offset) } else { Stop::Syntax(error) }
            })?;
            match event.kind {
                EventKind::StreamEnd => return Ok(()),
                EventKind::DocumentEnd => ended = true,
                _ => documents.extend(self.take(event)?.filter(|root| !root.is_null())),
            }
        }
    }

    /// Returns the root once it is complete.
    fn take(&mut self, event: Event) -> Result<Option<Node>, Stop> {
        let span = self.excerpt.span(self.base + event.start, self.base + event.end);
        if !matches!(event.kind, EventKind::CollectionEnd | EventKind::Other)
            && !self.problems.try_spend(Cost::Nodes, 1, span)
        {
            return Err(Stop::OverBudget);
        }
        let mut anchor = event.anchor;
        let (node, weight) = match event.kind {
            EventKind::Scalar { text, plain, tag } => {
                let text = match self.masked {
                    Some(masked) => masked.restore(&text, event.start..event.end).into(),
                    None => text,
                };
                let weight = Weight { nodes: 1, bytes: text.len(), depth: 0 };
                (Node::new(span, self.scalar(text, plain, tag.as_deref())), weight)
            }
            EventKind::Alias => self.follow(&anchor.take().unwrap_or_default(), span)?,
            EventKind::ListStart => return self.begin(span, anchor, Content::List(Vec::new())),
            EventKind::MapStart => return self.begin(span, anchor, Content::Map(Vec::new(), None)),
            EventKind::CollectionEnd => {
                let Some(open) = self.open.pop() else { return Ok(None) };
                let end = if event.start == event.end { open.end } else { span.end };
                anchor = open.anchor;
                let weight =
                    Weight { nodes: open.weight.nodes + 1, depth: open.weight.depth + 1, ..open.weight };
                (collection(open.content, Span::new(open.start.start, end)), weight)
            }
            _ => return Ok(None),
        };
        if let Some(name) = anchor {
            self.anchors.insert(name, (node.clone(), weight));
        }
        self.attach(node, weight, span)
    }

    fn scalar(&self, text: Rc<str>, plain: bool, tag: Option<&str>) -> Value {
        let typed = match tag.map(|tag| tag.trim_start_matches("tag:yaml.org,2002:")) {
            Some("int" | "float" | "bool" | "null" | "merge") => true,
            Some(_) => false,
            None => plain,
        };
        let is_key = matches!(self.open.last(), Some(Open { content: Content::Map(_, None), .. }));
        if typed && !is_key && scalar::is_null(&text) {
            return Value::Null;
        }
        Value::Scalar(text, if typed { Style::Plain } else { Style::Quoted })
    }

    fn begin(&mut self, start: Span, anchor: Option<String>, content: Content) -> Result<Option<Node>, Stop> {
        if self.open.len() >= limits::NESTING {
            return Err(too_deep(start));
        }
        self.open.push(Open { start, anchor, weight: Weight::default(), end: start.end, content });
        Ok(None)
    }

    fn follow(&mut self, name: &str, span: Span) -> Result<(Node, Weight), Stop> {
        let Some((node, weight)) = self.anchors.get(name).cloned() else {
            let message =
                "this alias has no anchor above it in the same document; if it is text, put it in quotes";
            return Err(Stop::Invalid(Code::Syntax, span, message.into()));
        };
        if !self.problems.try_spend(Cost::AliasedNodes, weight.nodes, span)
            || !self.problems.try_spend(Cost::AliasedBytes, weight.bytes, span)
        {
            return Err(Stop::OverBudget);
        }
        if self.open.len() + weight.depth > limits::NESTING {
            return Err(too_deep(span));
        }
        Ok((Node { key: span, ..node }, weight))
    }

    fn attach(&mut self, node: Node, weight: Weight, last_token: Span) -> Result<Option<Node>, Stop> {
        let Some(parent) = self.open.last_mut() else { return Ok(Some(node)) };
        parent.weight.nodes += weight.nodes;
        parent.weight.bytes += weight.bytes;
        parent.weight.depth = parent.weight.depth.max(weight.depth);
        let is_alias = node.key == last_token;
        parent.end = parent.end.max(if is_alias { last_token.end } else { node.span.end });
        match &mut parent.content {
            Content::List(items) => items.push(node),
            Content::Map(entries, waiting) => match waiting.take() {
                None => *waiting = Some(node),
                Some(key) => add_entry(entries, key, node)?,
            },
        }
        Ok(None)
    }
}

fn collection(content: Content, span: Span) -> Node {
    let (first, value) = match content {
        Content::List(items) => (items.first().map(|item| item.key), Value::List(Rc::new(items))),
        Content::Map(entries, _) => {
            (entries.first().map(|entry| entry.node.key), Value::Map(Rc::new(entries)))
        }
    };
    // A first entry that was merged in has its span elsewhere.
    let key = first.filter(|first| first.start >= span.start).unwrap_or(span);
    Node { key, span, value }
}

fn add_entry(entries: &mut Vec<Entry>, key: Node, node: Node) -> Result<(), Stop> {
    let Value::Scalar(name, style) = key.value else {
        let message =
            "a map or a list can't be a key; if this is a `{{ ... }}` placeholder, put the value in quotes";
        return Err(Stop::Invalid(Code::Syntax, key.span, message.into()));
    };
    if &*name != "<<" || style != Style::Plain {
        entries.push(Entry { name, style, form: EntryForm::Key, node: Node { key: key.key, ..node } });
        return Ok(());
    }
    let maps = if node.is_list() { node.items() } else { std::slice::from_ref(&node) };
    if !maps.iter().all(Node::is_map) {
        return Err(Stop::Invalid(
            Code::Syntax,
            key.span,
            "`<<` needs a map, or a list of maps, to merge".into(),
        ));
    }
    // In YAML the first merged map wins, but in this tree the last entry does, so reverse them.
    let merged = maps.iter().rev().flat_map(Node::surviving);
    entries.extend(merged.map(|entry| Entry { form: EntryForm::Merged(key.span.start), ..entry.clone() }));
    Ok(())
}

fn too_deep(span: Span) -> Stop {
    let message =
        format!("this is nested more than {} levels deep, so the document was not read", limits::NESTING);
    Stop::Invalid(Code::LimitExceeded, span, message)
}

/// Whether the text is valid YAML, and each document is a map whose own keys are plain names. Prose and scripts
/// practically never are.
pub fn is_only_maps(text: &str) -> bool {
    let (mut parser, mut depth, mut is_key, mut has_map) = (Parser::new(text), 0, true, false);
    while let Ok(event) = parser.next_event() {
        match (&event.kind, depth) {
            (EventKind::StreamEnd, _) => return has_map,
            (EventKind::DocumentEnd | EventKind::Other, _) => continue,
            (EventKind::Scalar { text, .. }, 0) if text.is_empty() => continue,
            (EventKind::MapStart, 0) => (depth, is_key, has_map) = (1, false, true),
            (_, 0 | limits::NESTING) => return false,
            (EventKind::Scalar { text, .. }, 1) if is_key && text.contains([' ', '.', '/']) => return false,
            (EventKind::MapStart | EventKind::ListStart, _) => depth += 1,
            (EventKind::CollectionEnd, _) => depth -= 1,
            _ => {}
        }
        is_key ^= depth == 1;
    }
    false
}

/// Whether the text starts with `{` and is YAML rather than strict JSON.
pub fn is_loose_json(text: &str) -> bool {
    let text = text.trim_start_matches(['\u{feff}', ' ', '\r', '\n']);
    let first_value = || serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>().next();
    text.starts_with('{') && !placeholder::is_in(text) && first_value().is_some_and(|value| value.is_err())
}
