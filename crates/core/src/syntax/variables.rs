//! clusterctl's `${VAR}` syntax, which is substituted in the raw text before any YAML is parsed.

use std::collections::BTreeMap;

use super::{Excerpt, Node, yaml};
use crate::base::Span;
use crate::diagnostic::Problems;

/// The variables of an input.
#[derive(Default)]
pub struct Variables {
    pub found: Vec<(String, Option<String>, Span)>,
    /// The variables whose default was used. The user may still override them.
    pub defaulted: Vec<Span>,
    /// Variables are not substituted, because the text is being converted.
    pub stay: bool,
    /// Only the values that the user gave are substituted.
    pub ignores_defaults: bool,
}

/// A parsed expression such as `${NAME:=default}`.
struct Form<'a> {
    length: usize,
    name: &'a str,
    operation: &'a str,
    is_length: bool,
}

const NESTING: usize = 8;
const LONGEST: usize = 512;

impl Variables {
    pub fn note(&mut self, name: &str, default: Option<&str>, span: Span) {
        self.found.push((name.to_owned(), default.map(str::to_owned), span));
    }

    /// A variable without a value or a default is left as a placeholder.
    pub fn fill(&mut self, excerpt: &mut Excerpt, given: &BTreeMap<String, String>) {
        if !self.stay && excerpt.text.contains("${") {
            let mut filling =
                Filling { from: excerpt, to: Excerpt::default(), given, variables: self, copied: 0 };
            filling.run(
                0,
                excerpt.text.len(),
                excerpt.text.contains("$$") && is_for_clusterctl(excerpt),
                NESTING,
            );
            if filling.copied > 0 {
                filling.copy_up_to(excerpt.text.len());
                *excerpt = filling.to;
            }
        }
    }
}

/// Whether the text contains a Cluster API object. Other tools that fill in variables leave `$$` alone.
fn is_for_clusterctl(excerpt: &Excerpt) -> bool {
    let is_cluster_api = |object: &Node| {
        let group = object.get("apiVersion").text_or("").split('/').next();
        group.is_some_and(|group| group.ends_with("cluster.x-k8s.io"))
    };
    let has_object = |part: &Excerpt| {
        let roots = yaml::parse(part, &mut Problems::default()).documents;
        roots.iter().any(|root| is_cluster_api(root) || root.get("items").items().iter().any(is_cluster_api))
    };
    // The first document nearly always tells, which saves parsing a long template twice.
    excerpt.text.find("\n---").is_some_and(|end| has_object(&excerpt.part(0..end))) || has_object(excerpt)
}

struct Filling<'a> {
    from: &'a Excerpt<'a>,
    to: Excerpt<'static>,
    given: &'a BTreeMap<String, String>,
    variables: &'a mut Variables,
    /// How much of `from` has been processed.
    copied: usize,
}

impl Filling<'_> {
    fn run(&mut self, mut at: usize, end: usize, unescapes_dollars: bool, depth: usize) {
        let text = &*self.from.text;
        while let Some(found) = memchr::memchr(b'$', &text.as_bytes()[at..end]) {
            at += found;
            if unescapes_dollars && text[at..end].starts_with("$$") {
                self.skip(at, at + 1);
                at += 2;
                continue;
            }
            let Some(form) = Form::parse(&text[at..end]) else {
                // Skip text that was already searched for a closing brace.
                let unclosed =
                    text[at..end].bytes().take(LONGEST).take_while(|byte| !b"}\n".contains(byte)).count();
                at = if unclosed == LONGEST { text.floor_char_boundary(at + LONGEST) } else { at + 1 };
                continue;
            };
            let (close, span) = (at + form.length - 1, self.from.span(at, at + form.length));
            let default = form.default().filter(|default| !default.is_empty() && depth > 0);
            self.variables.note(form.name, default, span);
            let given = self.given.get(form.name).filter(|value| !value.is_empty() || default.is_none());
            if let Some(value) = given.and_then(|value| form.apply(value))
                && self.to.text.len() < crate::base::limits::INPUT_BYTES
            {
                self.skip(at, close + 1);
                self.to.push(&value, span, false);
            } else if let Some(default) = default.filter(|_| !self.variables.ignores_defaults) {
                self.variables.defaulted.push(span);
                self.skip(at, close - default.len());
                self.run(close - default.len(), close, false, depth - 1);
                self.skip(close, close + 1);
            }
            at = close + 1;
        }
    }

    fn skip(&mut self, start: usize, end: usize) {
        self.copy_up_to(start);
        self.copied = end;
    }

    fn copy_up_to(&mut self, end: usize) {
        self.to.append(self.from, self.copied..end);
    }
}

impl<'a> Form<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let inner = text.strip_prefix("${")?;
        let mut depth = 1;
        let close = inner.bytes().take(LONGEST).take_while(|byte| *byte != b'\n').position(|byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth == 0
        })?;
        let body = inner[..close].trim_start();
        let (is_length, body) = body.strip_prefix('#').map_or((false, body), |rest| (true, rest));
        let (name, operation) = body.split_at(
            body.find(|next: char| !next.is_ascii_alphanumeric() && next != '_').unwrap_or(body.len()),
        );
        let is_form =
            operation.trim().is_empty() || operation.starts_with([':', '=', '%', '#', '/', '^', ',']);
        (is_form && !name.is_empty()).then_some(Self { length: close + 3, name, operation, is_length })
    }

    fn default(&self) -> Option<&'a str> {
        [":=", ":-", "="].into_iter().find_map(|mark| self.operation.strip_prefix(mark))
    }

    /// `None` for a pattern that is more than a literal with a `*` at one end.
    fn apply(&self, value: &str) -> Option<String> {
        let argument = self.operation.trim_start_matches(['%', '#', '/', ':']);
        let operator = &self.operation[..self.operation.len() - argument.len()];
        let is_literal = |pattern: &str| !pattern.contains(['*', '?', '[', '$']);
        let (after_star, before_star) = (
            argument.strip_prefix('*').filter(|it| is_literal(it)),
            argument.strip_suffix('*').filter(|it| is_literal(it)),
        );
        let kept = match (operator, after_star, before_star) {
            _ if self.is_length => return Some(value.chars().count().to_string()),
            _ if self.default().is_some() || self.operation.trim().is_empty() => Some(value),
            ("#", Some(mark), _) => value.split_once(mark).map(|(_, rest)| rest),
            ("##", Some(mark), _) => value.rsplit_once(mark).map(|(_, rest)| rest),
            ("%", _, Some(mark)) => value.rsplit_once(mark).map(|(rest, _)| rest),
            ("%%", _, Some(mark)) => value.split_once(mark).map(|(rest, _)| rest),
            _ if !is_literal(argument) => return None,
            ("#" | "##", ..) => value.strip_prefix(argument),
            ("%" | "%%", ..) => value.strip_suffix(argument),
            ("/" | "//", ..) => {
                let (from, to) = split_replacement(argument);
                return Some(value.replacen(&from, &to, if operator == "/" { 1 } else { usize::MAX }));
            }
            (":", ..) => {
                let (skip, take) = argument
                    .split_once(':')
                    .map_or((argument, Ok(usize::MAX)), |(skip, take)| (skip, take.parse()));
                return Some(value.chars().skip(skip.parse().ok()?).take(take.ok()?).collect());
            }
            _ => {
                return [("^^", value.to_uppercase()), (",,", value.to_lowercase())]
                    .into_iter()
                    .find(|(mark, _)| *mark == argument)
                    .map(|(_, text)| text);
            }
        };
        Some(kept.unwrap_or(value).to_owned())
    }
}

/// Splits `from/to`. Only here does a backslash escape anything: a slash, or another backslash.
fn split_replacement(argument: &str) -> (String, String) {
    let (mut from, mut to) = (String::new(), None::<String>);
    let mut letters = argument.chars().peekable();
    while let Some(letter) = letters.next() {
        let escaped = letters.next_if(|next| letter == '\\' && matches!(next, '/' | '\\'));
        if letter == '/' && to.is_none() {
            to = Some(String::new());
        } else {
            to.as_mut().unwrap_or(&mut from).push(escaped.unwrap_or(letter));
        }
    }
    (from, to.unwrap_or_default())
}
