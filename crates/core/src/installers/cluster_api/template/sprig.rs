//! The sprig functions that kubeargs supports.

use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use gotmpl::{TemplateError, Value};
use regex_lite::Regex;

use super::format::to_text;
use super::{Budget, semver};
use crate::syntax::Node;

const FUNCTIONS: &str = "add append b64dec b64enc cat coalesce compact concat contains default dict dig div empty first get has hasKey \
    hasPrefix hasSuffix indent int int64 atoi join keys last list lower max min mul nindent prepend quote regexMatch regexReplaceAll \
    replace semverCompare sortAlpha splitList squote sub ternary toJson toRawJson toString toStrings trim trimAll trimPrefix \
    trimSuffix trunc uniq upper without";

pub fn has_function(name: &str) -> bool {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| FUNCTIONS.split(' ').collect());
    NAMES.contains(&name)
}

pub fn call(name: &str, arguments: &[Value], budget: &Budget) -> Result<Value, TemplateError> {
    budget.spend(advance_steps(name, arguments))?;
    if let ("semverCompare", [Value::String(constraint), Value::String(version)]) = (name, arguments) {
        return semver::compare(constraint, version).map(Value::Bool);
    }
    let found = call_string_function(name, arguments)
        .or_else(|| call_collection_function(name, arguments))
        .or_else(|| call_generic_function(name, arguments));
    found.ok_or_else(|| TemplateError::Exec(format!("wrong arguments for {name}")))
}

/// Some functions take far more time or space than their arguments do, so they are charged before they run.
fn advance_steps(name: &str, arguments: &[Value]) -> usize {
    match (name, arguments) {
        ("indent" | "nindent", [Value::Int(width), Value::String(text)]) => {
            let width = usize::try_from(*width).unwrap_or(0);
            width.saturating_mul(text.split('\n').count()) / Node::BYTES_PER_WEIGHT
        }
        ("splitList", [Value::String(separator), Value::String(text)]) => text.matches(&**separator).count(),
        ("replace" | "regexMatch" | "regexReplaceAll" | "trimAll" | "join" | "uniq" | "without", _) => {
            quadratic_steps(name, arguments)
        }
        _ => 0,
    }
}

/// The product of the two largest sizes.
fn quadratic_steps(name: &str, arguments: &[Value]) -> usize {
    let size =
        |value: &Value| if let Value::List(items) = value { items.len() } else { to_text(value).len() };
    let mut sizes: Vec<usize> = arguments.iter().map(size).collect();
    sizes.sort_unstable();
    let largest = sizes.pop().unwrap_or(1);
    let other = if name == "uniq" { largest } else { sizes.pop().unwrap_or(1) };
    largest.saturating_mul(other) / Node::BYTES_PER_WEIGHT
}

fn string(text: impl AsRef<str>) -> Value {
    Value::String(text.as_ref().into())
}

fn is_set(value: &&Value) -> bool {
    !matches!(value, Value::Nil)
}

/// Go converts nothing here: a parameter of type string only accepts a string.
fn call_string_function(name: &str, arguments: &[Value]) -> Option<Value> {
    if let ("indent" | "nindent" | "trunc", [Value::Int(count), Value::String(text)]) = (name, arguments) {
        let width = usize::try_from(*count).ok()?;
        if name == "trunc" {
            return Some(string(text.chars().take(width).collect::<String>()));
        }
        let margin = format!("\n{}", " ".repeat(width));
        let first_margin = if name == "indent" { &margin[1..] } else { &margin };
        return Some(string(format!("{first_margin}{}", text.replace('\n', &margin))));
    }
    let texts: Option<Vec<&str>> = arguments
        .iter()
        .map(|argument| if let Value::String(text) = argument { Some(&**text) } else { None })
        .collect();
    Some(match (name, &texts?[..]) {
        ("lower", [text]) => string(text.to_lowercase()),
        ("upper", [text]) => string(text.to_uppercase()),
        ("trim", [text]) => string(text.trim()),
        ("trimAll", [set, text]) => string(text.trim_matches(|next| set.contains(next))),
        ("trimPrefix", [prefix, text]) => string(text.strip_prefix(prefix).unwrap_or(text)),
        ("trimSuffix", [suffix, text]) => string(text.strip_suffix(suffix).unwrap_or(text)),
        ("contains", [part, text]) => Value::Bool(text.contains(part)),
        ("hasPrefix", [part, text]) => Value::Bool(text.starts_with(part)),
        ("hasSuffix", [part, text]) => Value::Bool(text.ends_with(part)),
        ("replace", [from, to, text]) => string(text.replace(from, to)),
        ("regexMatch", [pattern, text]) => {
            Value::Bool(Regex::new(pattern).is_ok_and(|regex| regex.is_match(text)))
        }
        ("regexReplaceAll", [pattern, text, to]) => string(Regex::new(pattern).ok()?.replace_all(text, *to)),
        ("splitList", [separator, text]) => Value::List(text.split(separator).map(string).collect()),
        ("b64enc", [text]) => string(BASE64_STANDARD.encode(text)),
        ("b64dec", [text]) => string(String::from_utf8_lossy(&BASE64_STANDARD.decode(text).ok()?)),
        _ => return None,
    })
}

fn call_collection_function(name: &str, arguments: &[Value]) -> Option<Value> {
    let list = |items: Vec<Value>| Value::List(items.into());
    Some(match (name, arguments) {
        ("list", items) => list(items.to_vec()),
        ("append", [Value::List(items), item]) => list([&items[..], std::slice::from_ref(item)].concat()),
        ("prepend", [Value::List(items), item]) => list([std::slice::from_ref(item), &items[..]].concat()),
        ("concat", lists) => list(
            lists
                .iter()
                .map(|argument| if let Value::List(items) = argument { Some(&items[..]) } else { None })
                .collect::<Option<Vec<_>>>()?
                .concat(),
        ),
        ("first", [Value::List(items)]) => items.first().cloned().unwrap_or(Value::Nil),
        ("last", [Value::List(items)]) => items.last().cloned().unwrap_or(Value::Nil),
        ("has", [item, Value::List(items)]) => Value::Bool(items.contains(item)),
        ("has", [_, Value::Nil]) => Value::Bool(false),
        ("uniq", [Value::List(items)]) => list(
            items
                .iter()
                .enumerate()
                .filter(|(index, item)| !items[..*index].contains(item))
                .map(|(_, item)| item.clone())
                .collect(),
        ),
        ("without", [Value::List(items), others @ ..]) => {
            list(items.iter().filter(|item| !others.contains(item)).cloned().collect())
        }
        ("compact", [Value::List(items)]) => {
            list(items.iter().filter(|item| item.is_truthy()).cloned().collect())
        }
        ("toStrings" | "sortAlpha", [Value::List(items)]) => {
            let mut texts: Vec<String> = items.iter().filter(is_set).map(to_text).collect();
            if name == "sortAlpha" {
                texts.sort();
            }
            list(texts.iter().map(string).collect())
        }
        ("join", [Value::String(separator), Value::List(items)]) => {
            string(items.iter().filter(is_set).map(to_text).collect::<Vec<_>>().join(separator))
        }
        ("join", [Value::String(_), single]) => {
            string(Some(single).filter(is_set).map(to_text).unwrap_or_default())
        }
        ("dict", pairs) => Value::Map(Arc::new(
            pairs
                .chunks(2)
                .map(|pair| (to_text(&pair[0]).into(), pair.get(1).cloned().unwrap_or(string(""))))
                .collect(),
        )),
        ("keys", [Value::Map(entries)]) => list(entries.keys().map(string).collect()),
        ("hasKey", [Value::Map(entries), Value::String(key)]) => Value::Bool(entries.contains_key(key)),
        ("hasKey", [Value::Nil, _]) => Value::Bool(false),
        ("get", [Value::Map(entries), Value::String(key)]) => entries.get(key).cloned().unwrap_or(string("")),
        ("dig", [keys @ .., default, map]) => {
            let step = |value: &'_ Value, key| {
                if let Value::Map(entries) = value { entries.get(&*to_text(key)).cloned() } else { None }
            };
            keys.iter().try_fold(map.clone(), |value, key| step(&value, key)).unwrap_or(default.clone())
        }
        _ => return None,
    })
}

fn call_generic_function(name: &str, arguments: &[Value]) -> Option<Value> {
    let joined = |decorate: fn(String) -> String| {
        string(arguments.iter().filter(is_set).map(to_text).map(decorate).collect::<Vec<_>>().join(" "))
    };
    let mut numbers = arguments.iter().map(integer);
    Some(match (name, arguments) {
        ("quote", _) => joined(|text| serde_json::Value::from(text).to_string()),
        ("squote", _) => joined(|text| format!("'{text}'")),
        ("cat", _) => joined(|text| text),
        ("toString", [Value::Nil]) => string("<nil>"),
        ("toString", [value]) => string(to_text(value)),
        ("toJson" | "toRawJson", [value]) => string(json(value).to_string()),
        ("default", [default, given @ ..]) => {
            given.first().filter(|given| given.is_truthy()).unwrap_or(default).clone()
        }
        ("empty", [value]) => Value::Bool(!value.is_truthy()),
        ("coalesce", values) => values.iter().find(|value| value.is_truthy()).cloned().unwrap_or(Value::Nil),
        ("ternary", [yes, no, Value::Bool(condition)]) => if *condition { yes } else { no }.clone(),
        ("int" | "int64" | "atoi", [value]) => Value::Int(integer(value)),
        ("add", _) => Value::Int(numbers.fold(0, i64::wrapping_add)),
        ("mul", _) => Value::Int(numbers.fold(1, i64::wrapping_mul)),
        ("sub", [_, _]) => Value::Int(numbers.reduce(i64::wrapping_sub)?),
        ("div", [_, _]) => Value::Int(numbers.next()?.checked_div(numbers.next()?)?),
        ("max", _) => Value::Int(numbers.max()?),
        ("min", _) => Value::Int(numbers.min()?),
        _ => return None,
    })
}

fn integer(value: &Value) -> i64 {
    match value {
        Value::Int(number) => *number,
        Value::Float(number) => *number as i64,
        Value::Bool(flag) => (*flag).into(),
        other => to_text(other).parse().unwrap_or(0),
    }
}

fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Float(number) if number.fract() != 0.0 => (*number).into(),
        Value::Int(_) | Value::Uint(_) | Value::Float(_) => integer(value).into(),
        Value::String(text) => (**text).into(),
        Value::List(items) => items.iter().map(json).collect(),
        Value::Map(entries) => entries.iter().map(|(name, value)| (name.to_string(), json(value))).collect(),
        _ => serde_json::Value::Null,
    }
}
