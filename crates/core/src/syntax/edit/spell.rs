//! Writes values so that Kubernetes and Terraform read them back unchanged.

use crate::base::Span;
use crate::syntax::scalar::{self, Scalar};
use crate::syntax::{Node, Style, Value};

pub fn string(text: &str) -> Node {
    Node::string(Span::NONE, text)
}

/// A number or a boolean.
pub fn plain(value: impl ToString) -> Node {
    Node::new(Span::NONE, Value::Scalar(value.to_string().into(), Style::Plain))
}

pub fn list(items: impl IntoIterator<Item = Node>) -> Node {
    Node::list(Span::NONE, items.into_iter().collect())
}

pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Node)>) -> Node {
    Node::map(Span::NONE, entries)
}

/// A value under a dotted path.
pub fn nest(path: &str, value: Node) -> Node {
    path.rsplit('.').filter(|name| !name.is_empty()).fold(value, |inner, name| map([(name, inner)]))
}

/// Valid in YAML, JSON and HCL.
pub fn quoted(text: &str) -> String {
    let escape = |next: char| match next {
        '"' | '\\' => format!("\\{next}"),
        '\n' => "\\n".to_owned(),
        '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => format!("\\u{:04x}", next as u32),
        _ if next.is_control() => format!("\\u{:04x}", next as u32),
        _ => next.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Text in block context, with quotes only where YAML 1.1 would read it as something else.
pub fn yaml(text: &str) -> String {
    let is_simple = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/')
        && text.chars().all(|next| next.is_ascii_alphanumeric() || "-_./:=,@+".contains(next))
        && !text.ends_with(':');
    if is_simple && scalar::resolve(text) == Scalar::Text && !scalar::is_null(text) {
        text.to_owned()
    } else {
        quoted(text)
    }
}

pub fn hcl(text: &str) -> String {
    quoted(text).replace("${", "$${").replace("%{", "%%{")
}

/// On one line, as JSON.
pub fn flow(node: &Node) -> String {
    match &node.value {
        Value::Null => "null".to_owned(),
        Value::Scalar(text, Style::Plain) if node.scalar() != Some(Scalar::Text) || node.is_unknown() => {
            text.to_string()
        }
        Value::Scalar(text, _) => quoted(text),
        Value::List(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Value::Map(_) => format!("{{{}}}", flow_entries(node)),
    }
}

pub fn flow_entries(map: &Node) -> String {
    map.surviving()
        .map(|entry| format!("{}: {}", quoted(&entry.name), flow(&entry.node)))
        .collect::<Vec<_>>()
        .join(", ")
}

/// The entries of a map or the items of a list, as whole lines.
pub fn block(node: &Node, indent: usize) -> String {
    let margin = " ".repeat(indent);
    let entries = node
        .surviving()
        .map(|entry| format!("{margin}{}:{}", yaml(&entry.name), value(&entry.node, indent + 2)));
    let item = |item: &Node| match item.is_map() && !item.entries().is_empty() {
        true => format!("{margin}- {}", block(item, indent + 2).trim_start()),
        false => format!("{margin}-{}", value(item, indent + 2)),
    };
    entries.chain(node.items().iter().map(item)).collect()
}

/// What follows a colon or a dash.
fn value(node: &Node, indent: usize) -> String {
    match &node.value {
        Value::Scalar(text, Style::Plain) => format!(" {text}\n"),
        Value::Scalar(text, _) if is_literal(text) => {
            format!(
                " |\n{}",
                text.lines().map(|line| format!("{}{line}\n", " ".repeat(indent))).collect::<String>()
            )
        }
        Value::Scalar(text, _) => format!(" {}\n", yaml(text)),
        _ if node.children().next().is_none() => format!(" {}\n", flow(node)),
        _ => format!("\n{}", block(node, indent)),
    }
}

fn is_literal(text: &str) -> bool {
    let is_printable = text.chars().all(|next| next == '\n' || next == ' ' || next.is_ascii_graphic());
    is_printable && text.ends_with('\n') && !text.ends_with("\n\n") && !text.starts_with([' ', '\n'])
}
