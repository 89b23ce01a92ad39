//! Turns blocks into trees. What the text does not determine becomes a placeholder, never an error.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::functions;
use super::syntax::{Content, Expr, For, Form, Item, Loop, Part, attribute};
use crate::base::{Gather, Sources, Span, limits};
use crate::syntax::{Entry, EntryForm, Node, Style, Value};

pub struct Evaluator<'a> {
    sources: &'a Sources<'a>,
    given: &'a BTreeMap<String, String>,
    /// Keyed by `var` or `local`, and by name.
    named: HashMap<(&'a str, &'a str), &'a Expr>,
    known: HashMap<(&'a str, &'a str), Node>,
    scope: Vec<(&'a str, Node)>,
    depth: usize,
    work: usize,
    /// The argument of each `yamlencode` or `jsonencode` call, which still has its spans.
    pub encoded: HashMap<Span, Node>,
    /// The variables that were used, with their defaults.
    pub variables: Vec<(String, Option<String>, Span)>,
    /// Where a limit was reached.
    pub gave_up: Option<Span>,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        items: impl Iterator<Item = &'a Item>,
        sources: &'a Sources<'a>,
        given: &'a BTreeMap<String, String>,
    ) -> Self {
        let mut named = HashMap::new();
        for (item, (labels, body)) in items.filter_map(|item| Some((item, item.block()?))) {
            match (item.name.as_str(), labels) {
                ("variable", [name]) => {
                    named.extend(attribute(body, "default").map(|value| (("var", name.as_str()), value)))
                }
                ("locals", []) => named.extend(body.iter().filter_map(|local| match &local.content {
                    Content::Attribute(value) => Some((("local", local.name.as_str()), value)),
                    Content::Block { .. } => None,
                })),
                _ => {}
            }
        }
        let (known, encoded) = Default::default();
        Self {
            sources,
            given,
            named,
            known,
            scope: Vec::new(),
            depth: 0,
            work: 0,
            encoded,
            variables: Vec::new(),
            gave_up: None,
        }
    }

    /// Returns a map with one entry for each block, so a name may repeat.
    pub fn body(&mut self, items: impl IntoIterator<Item = &'a Item>, span: Span) -> Node {
        let mut entries = Vec::new();
        for item in items {
            let entry = |name: &str, form, node| Entry {
                form,
                ..Entry::new(name, Node { key: item.name_span, ..node })
            };
            match &item.content {
                Content::Attribute(value) => {
                    entries.push(entry(&item.name, EntryForm::Attribute, self.value(value)))
                }
                Content::Block { labels, body, span } if item.name == "dynamic" && labels.len() == 1 => {
                    entries.extend(
                        self.dynamic(&labels[0], body, *span)
                            .into_iter()
                            .map(|node| entry(&labels[0], EntryForm::Block, node)),
                    );
                }
                Content::Block { body, span, .. } => {
                    entries.push(entry(&item.name, EntryForm::Block, self.body(body, *span)))
                }
            }
        }
        Node::new(span, Value::Map(Rc::new(entries)))
    }

    fn dynamic(&mut self, label: &'a str, body: &'a [Item], span: Span) -> Vec<Node> {
        let Some(collection) = attribute(body, "for_each") else { return Vec::new() };
        let name = match attribute(body, "iterator").map(|iterator| &iterator.form) {
            Some(Form::Name(name)) => name,
            _ => label,
        };
        let content = body
            .iter()
            .find(|item| item.name == "content")
            .and_then(Item::block)
            .map_or(&[][..], |(_, body)| body);
        let Some(pairs) = pairs(&self.value(collection))
            .filter(|pairs| self.spend(pairs.len() * (1 + content.len()), span))
        else {
            return vec![self.unknown(collection.span)];
        };
        let block = |(key, value)| {
            self.scope.push((name, Node::map(span, [("key", key), ("value", value)])));
            let block = self.body(content, span);
            self.scope.pop();
            block
        };
        pairs.into_iter().map(block).collect()
    }

    fn value(&mut self, expr: &'a Expr) -> Node {
        if self.depth >= limits::HCL_NESTING {
            self.gave_up.get_or_insert(expr.span);
        }
        self.depth += 1;
        let found = (self.depth <= limits::HCL_NESTING && self.spend(1, expr.span))
            .then(|| self.determine(expr))
            .flatten();
        self.depth -= 1;
        // Charge for each value's full size, because a shared value is expanded wherever it is used.
        let is_within_budget =
            |node: &Node| node.weight(limits::NESTING).is_some_and(|weight| self.spend(weight, expr.span));
        found.filter(is_within_budget).unwrap_or_else(|| self.unknown(expr.span))
    }

    fn spend(&mut self, work: usize, span: Span) -> bool {
        self.work = self.work.saturating_add(work);
        if self.work > limits::EVALUATION_STEPS {
            self.gave_up.get_or_insert(span);
        }
        self.work <= limits::EVALUATION_STEPS
    }

    fn unknown(&self, span: Span) -> Node {
        let source = self.sources.text(span);
        let is_short = source.len() <= 80 && !source.contains(['}', '"', '\n']);
        Node::string(span, &format!("${{{}}}", if is_short { source } else { "…" }))
    }

    fn determine(&mut self, expr: &'a Expr) -> Option<Node> {
        let span = expr.span;
        Some(match &expr.form {
            Form::Literal(value) => Node::new(span, value.clone()),
            Form::Template(parts) => match parts.as_slice() {
                [Part::Value(only)] => self.value(only),
                _ => Node::string(span, &self.text(parts, span)?),
            },
            Form::List(items) => Node::list(span, items.iter().map(|item| self.value(item)).collect()),
            Form::Object(entries) => {
                let entries: Option<Vec<Entry>> =
                    entries.iter().map(|(key, value)| self.entry(key, value)).collect();
                Node::new(span, Value::Map(Rc::new(entries?)))
            }
            Form::Name(name) => self.scope.iter().rfind(|(own, _)| own == name)?.1.clone(),
            Form::Path(root, steps) => self.path(root, steps, span)?,
            Form::Call(name, arguments, expands) => {
                let mut values: Vec<Node> = arguments.iter().map(|argument| self.value(argument)).collect();
                if *expands {
                    let last = values.pop().filter(Node::is_list)?;
                    values.extend_from_slice(last.items());
                }
                if let ("yamlencode" | "jsonencode", [value]) = (name.as_str(), values.as_slice()) {
                    self.encoded.insert(span, value.clone());
                }
                functions::call(name, &values, span)?
            }
            Form::Unary("!", operand) => functions::plain(span, !truth(&self.value(operand))?),
            Form::Unary(_, operand) => functions::plain(span, -functions::number(&self.value(operand))?),
            Form::Operations(first, rest) => {
                let first = self.value(first);
                rest.iter().try_fold(first, |left, (operator, right)| {
                    functions::operate(operator, &left, &self.value(right), span)
                })?
            }
            Form::Conditional(parts) => {
                let choice = if truth(&self.value(&parts[0]))? { 1 } else { 2 };
                self.value(&parts[choice])
            }
            Form::For(parts) => self.comprehension(parts, span)?,
        })
    }

    fn entry(&mut self, key: &'a Expr, value: &'a Expr) -> Option<Entry> {
        Some(Entry::new(&functions::text(&self.value(key))?, Node { key: key.span, ..self.value(value) }))
    }

    fn path(&mut self, root: &'a Expr, steps: &'a [Option<Expr>], span: Span) -> Option<Node> {
        let (mut node, steps) = match (&root.form, steps) {
            (
                Form::Name(space),
                [Some(Expr { form: Form::Literal(Value::Scalar(name, _)), .. }), rest @ ..],
            ) if space == "var" || space == "local" => (self.named(space, name, span)?, rest),
            _ => (self.value(root), steps),
        };
        for step in steps {
            let key = functions::text(&self.value(step.as_ref()?))?;
            let found = if node.is_list() {
                node.items().get(key.parse::<usize>().ok()?)
            } else {
                Some(node.get(&key))
            };
            node = found.filter(|found| found.is_written())?.clone();
        }
        Some(node)
    }

    fn named(&mut self, space: &'a str, name: &'a str, span: Span) -> Option<Node> {
        if let Some(known) = self.known.get(&(space, name)) {
            return Some(known.clone());
        }
        // Mark it as unknown during evaluation, so that a local that refers to itself doesn't recurse.
        self.known.insert((space, name), self.unknown(span));
        let outer = std::mem::take(&mut self.scope);
        let mut value = self.named.get(&(space, name)).copied().map(|expr| self.value(expr));
        self.scope = outer;
        if space == "var" && value.as_ref().is_none_or(|value| !value.is_list() && !value.is_map()) {
            self.variables.push((name.to_owned(), value.as_ref().and_then(functions::text), span));
            value = self.given.get(name).map(|text| Node::string(span, text)).or(value);
        }
        value.inspect(|value| _ = self.known.insert((space, name), value.clone()))
    }

    fn text(&mut self, parts: &'a [Part], span: Span) -> Option<String> {
        let mut text = String::new();
        for part in parts {
            let piece = match part {
                Part::Text(literal) => literal.clone(),
                Part::Value(expr) => functions::text(&self.value(expr))?,
                Part::If(condition, yes, no) => {
                    let chosen = if truth(&self.value(condition))? { yes } else { no };
                    self.text(chosen, span)?
                }
                Part::For(header, body) => self.each(header, |this| this.text(body, span))?.concat(),
            };
            if !self.spend(1 + piece.len() / Node::BYTES_PER_WEIGHT, span) {
                return None;
            }
            text += &piece;
        }
        Some(text)
    }

    fn each<T>(&mut self, header: &'a Loop, mut visit: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let pairs = pairs(&self.value(&header.collection))?;
        let step = |(key, value)| {
            self.scope.extend([(header.key_name.as_str(), key), (header.value_name.as_str(), value)]);
            let outcome = visit(self);
            self.scope.truncate(self.scope.len() - 2);
            outcome
        };
        pairs.into_iter().map(step).collect()
    }

    fn comprehension(&mut self, parts: &'a For, span: Span) -> Option<Node> {
        let rounds = self.each(&parts.header, |this| {
            if !parts.condition.as_ref().map_or(Some(true), |condition| truth(&this.value(condition)))? {
                return Some(None);
            }
            let name =
                parts.key.as_ref().map_or(Some(String::new()), |key| functions::text(&this.value(key)))?;
            Some(Some(Entry::new(&name, this.value(&parts.value))))
        })?;
        let entries = rounds.into_iter().flatten();
        match &parts.key {
            None => Some(Node::list(span, entries.map(|entry| entry.node).collect())),
            Some(_) => (!parts.groups).then(|| Node::new(span, Value::Map(Rc::new(entries.collect())))),
        }
    }
}

fn truth(node: &Node) -> Option<bool> {
    node.text()?.parse().ok()
}

/// A collection's keys and values, in the order in which Terraform walks them.
fn pairs(collection: &Node) -> Option<Vec<(Node, Node)>> {
    if collection.is_map() {
        let sorted: BTreeMap<&str, &Node> =
            collection.entries().iter().map(|entry| (&*entry.name, &entry.node)).gather();
        return Some(
            sorted.into_iter().map(|(name, node)| (Node::string(node.key, name), node.clone())).collect(),
        );
    }
    let index = |at: usize, span| Node::new(span, Value::Scalar(at.to_string().into(), Style::Plain));
    collection.is_list().then(|| {
        collection.items().iter().enumerate().map(|(at, item)| (index(at, item.span), item.clone())).collect()
    })
}

/// Formats a number as Terraform does. Any other text is unchanged.
pub fn number_text(typed: &str) -> String {
    let (sign, digits) = typed.strip_prefix('-').map_or(("", typed), |digits| ("-", digits));
    match typed.parse::<f64>() {
        Ok(_) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            let bare = digits.trim_start_matches('0');
            if bare.is_empty() { "0".to_owned() } else { [sign, bare].concat() }
        }
        Ok(number) if number.is_finite() => number.to_string(),
        _ => typed.to_owned(),
    }
}
