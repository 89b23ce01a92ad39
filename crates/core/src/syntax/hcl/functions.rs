//! Terraform's operators, and the functions that cluster configurations use. `None` means unknown.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::number_text;
use crate::base::{Gather, Order, Span, limits};
use crate::syntax::{Entry, Node, Style, Value};

pub fn plain(span: Span, value: impl ToString) -> Node {
    Node::new(span, Value::Scalar(value.to_string().into(), Style::Plain))
}

/// A scalar as a string, including any placeholder in it.
pub fn text(node: &Node) -> Option<String> {
    match &node.value {
        Value::Scalar(text, Style::Plain) => Some(number_text(text)),
        _ => node.text().map(str::to_owned),
    }
}

fn known(node: &Node) -> Option<String> {
    if node.is_unknown() { None } else { text(node) }
}

pub fn number(node: &Node) -> Option<f64> {
    node.text()?.parse().ok()
}

pub fn operate(operator: &str, left: &Node, right: &Node, span: Span) -> Option<Node> {
    if let "==" | "!=" = operator {
        let same = (!left.contains_unknown() && !right.contains_unknown())
            .then(|| to_json(left) == to_json(right))?;
        return Some(plain(span, same == (operator == "==")));
    }
    if let "&&" | "||" = operator {
        let [left, right] = [left, right].map(|side| side.text()?.parse::<bool>().ok());
        return Some(plain(span, if operator == "&&" { left? & right? } else { left? | right? }));
    }
    let (left, right) = (number(left)?, number(right)?);
    Some(match operator {
        "<" => plain(span, left < right),
        ">" => plain(span, left > right),
        "<=" => plain(span, left <= right),
        ">=" => plain(span, left >= right),
        "+" => plain(span, left + right),
        "-" => plain(span, left - right),
        "*" => plain(span, left * right),
        "/" => plain(span, left / right),
        _ => plain(span, left % right),
    })
}

pub fn call(name: &str, arguments: &[Node], span: Span) -> Option<Node> {
    on_text(name, arguments)
        .map(|text| Node::string(span, &text))
        .or_else(|| on_collections(name, arguments, span))
}

fn on_text(name: &str, arguments: &[Node]) -> Option<String> {
    // These could square the size of their input in one step.
    let fits =
        |times: usize, piece: &str| (times.saturating_mul(piece.len()) <= limits::INPUT_BYTES).then_some(());
    Some(match (name, arguments) {
        ("tostring", [value]) => text(value)?,
        ("lower", [value]) => known(value)?.to_lowercase(),
        ("upper", [value]) => known(value)?.to_uppercase(),
        ("trimspace", [value]) => text(value)?.trim().to_owned(),
        ("chomp", [value]) => text(value)?.trim_end_matches(['\r', '\n']).to_owned(),
        ("base64encode", [value]) => BASE64_STANDARD.encode(known(value)?),
        ("trimprefix", [value, prefix]) => known(value)
            .map(|text| Some(text.strip_prefix(&known(prefix)?).unwrap_or(&text).to_owned()))??,
        ("trimsuffix", [value, suffix]) => known(value)
            .map(|text| Some(text.strip_suffix(&known(suffix)?).unwrap_or(&text).to_owned()))??,
        ("replace", [value, from, to]) => {
            let (value, from, to) = (
                known(value)?,
                known(from).filter(|from| !from.starts_with('/') || from.len() < 3)?,
                text(to)?,
            );
            fits(value.len(), &to).map(|()| value.replace(&from, &to))?
        }
        ("join", [separator, lists @ ..]) if lists.iter().all(Node::is_list) => {
            let (items, separator) =
                (lists.iter().flat_map(Node::items).map(text).collect::<Option<Vec<_>>>()?, text(separator)?);
            fits(items.len(), &separator).map(|()| items.join(&separator))?
        }
        ("format", [pattern, values @ ..]) => format(&known(pattern)?, values)?,
        ("jsonencode", [value]) => to_json(value).to_string(),
        // JSON is valid YAML, and this string is only ever read as YAML.
        ("yamlencode", [value]) => to_json(value).to_string() + "\n",
        _ => return None,
    })
}

fn format(pattern: &str, values: &[Node]) -> Option<String> {
    let (mut values, mut characters, mut made) = (values.iter(), pattern.chars(), String::new());
    while let Some(character) = characters.next() {
        match (character, (character == '%').then(|| characters.next()).flatten()) {
            ('%', Some('s' | 'd' | 'v' | 't')) => made += &text(values.next()?)?,
            ('%', Some('%')) => made.push('%'),
            ('%', _) => return None,
            _ => made.push(character),
        }
    }
    Some(made)
}

fn on_collections(name: &str, arguments: &[Node], span: Span) -> Option<Node> {
    let list = |items: Vec<Node>| Node::list(span, items);
    let sorted_entries = |map: &Node| -> BTreeMap<_, _> {
        map.entries().iter().map(|entry| (entry.name.clone(), entry.node.clone())).gather()
    };
    let is_sure = arguments.iter().all(|argument| !argument.contains_unknown());
    Some(match (name, arguments) {
        ("tolist" | "tomap" | "sensitive" | "nonsensitive", [value]) => value.clone(),
        ("tonumber" | "tobool", [value]) => plain(span, known(value)?),
        ("try" | "coalesce", [first, ..])
            if first.known_text().is_some() || first.is_list() || first.is_map() =>
        {
            first.clone()
        }
        ("coalesce", [first, rest @ ..]) if first.is_null() || first.is("") => {
            rest.iter().find(|one| !one.is_null() && !one.is(""))?.clone()
        }
        ("merge", maps) => merge(maps, span)?,
        ("concat" | "flatten", _) => list(
            arguments
                .iter()
                .flat_map(|one| flattened(one, if name == "concat" { 1 } else { limits::NESTING }))
                .collect(),
        ),
        ("compact", [items]) if items.is_list() => {
            list(items.items().iter().filter(|item| item.set_text().is_some()).cloned().collect())
        }
        _ if !is_sure => return None,
        ("distinct" | "sort" | "toset", [items]) if items.is_list() => {
            let (mut items, mut seen) = (items.items().to_vec(), HashSet::new());
            items.retain(|item| name == "sort" || seen.insert(to_json(item).to_string()));
            items.order_by_key(|item| text(item).filter(|_| name != "distinct"));
            list(items)
        }
        ("keys", [map]) if map.is_map() => {
            list(sorted_entries(map).iter().map(|(name, node)| Node::string(node.key, name)).collect())
        }
        ("values", [map]) if map.is_map() => list(sorted_entries(map).into_values().collect()),
        ("lookup", [map, key, default @ ..]) => {
            Some(map.get(&text(key)?)).filter(|found| found.is_written()).or(default.first())?.clone()
        }
        ("element", [items, index]) => {
            items.items().get((number(index)? as usize).checked_rem(items.items().len())?)?.clone()
        }
        ("contains", [items, wanted]) => {
            plain(span, items.items().iter().any(|item| text(item) == text(wanted)))
        }
        ("length", [value]) => plain(
            span,
            value.text().map_or(value.items().len() + value.surviving().count(), |text| text.chars().count()),
        ),
        ("split", [separator, value]) => list(
            text(value)?
                .split(&text(separator)?)
                .take(limits::EVALUATION_STEPS)
                .map(|item| Node::string(value.span, item))
                .collect(),
        ),
        _ => return None,
    })
}

fn flattened(node: &Node, levels: usize) -> Vec<Node> {
    if levels == 0 || !node.is_list() {
        return vec![node.clone()];
    }
    node.items().iter().flat_map(|item| flattened(item, levels - 1)).collect()
}

/// A key that appears twice in one argument is kept twice, so that it is reported. An unknown map becomes an
/// unknown key.
fn merge(maps: &[Node], span: Span) -> Option<Node> {
    let owners: HashMap<&str, usize> = maps
        .iter()
        .zip(0..)
        .flat_map(|(map, at)| map.entries().iter().map(move |entry| (&*entry.name, at)))
        .collect();
    let mut entries = Vec::new();
    for (at, map) in maps.iter().enumerate() {
        if let Some(hidden) = map.text() {
            entries.push(map.is_unknown().then(|| Entry::new(hidden, map.clone()))?);
        }
        entries.extend(map.entries().iter().filter(|entry| owners[&*entry.name] == at).cloned());
    }
    Some(Node::new(span, Value::Map(Rc::new(entries))))
}

fn to_json(node: &Node) -> serde_json::Value {
    node.to_json(&|typed| number_text(typed).parse().unwrap_or_default())
}
