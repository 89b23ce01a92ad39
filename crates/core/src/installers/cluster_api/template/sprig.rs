//! The functions of sprig that patches use.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use gotmpl::{Template, TemplateError, Value};
use regex_lite::Regex;

use super::{Budget, semver};
use crate::base::limits;
use crate::syntax::Node;

const FUNCTIONS: &str = "add append b64dec b64enc cat coalesce compact concat contains default dict dig div empty first get has hasKey \
    hasPrefix hasSuffix indent int int64 atoi join keys last list lower max min mul nindent prepend quote regexMatch regexReplaceAll \
    replace semverCompare sortAlpha splitList squote sub ternary toJson toRawJson toString toStrings trim trimAll trimPrefix \
    trimSuffix trunc uniq upper without";
/// Go's own functions that can grow their input. They are wrapped, so that they pay for it.
const GROWING: [&str; 6] = ["print", "printf", "println", "html", "js", "urlquery"];

/// Adds the functions that the source mentions.
pub fn add(template: Template, source: &str, budget: &Budget) -> Template {
    let mentioned = FUNCTIONS.split(' ').chain(GROWING).filter(|name| source.contains(name));
    mentioned.fold(template, |template, name| {
        let budget = budget.clone();
        template.func(name, move |arguments| {
            arguments.iter().try_for_each(|argument| pay(argument, &budget, limits::NESTING))?;
            let result = if GROWING.contains(&name) {
                built_in(name, arguments, &budget)?
            } else {
                call(name, arguments, &budget)?
            };
            pay(&result, &budget, limits::NESTING).map(|()| result)
        })
    })
}

fn pay(value: &Value, budget: &Budget, depth: usize) -> Result<(), TemplateError> {
    let depth = depth.checked_sub(1).ok_or(TemplateError::RecursionLimit)?;
    budget
        .spend(1 + if let Value::String(text) = value { text.len() / Node::BYTES_PER_WEIGHT } else { 0 })?;
    match value {
        Value::List(items) => items.iter().try_for_each(|item| pay(item, budget, depth)),
        Value::Map(entries) => entries.values().try_for_each(|item| pay(item, budget, depth)),
        _ => Ok(()),
    }
}

fn built_in(name: &str, arguments: &[Value], budget: &Budget) -> Result<Value, TemplateError> {
    budget.spend(
        20 * (1 + arguments.len())
            + arguments.first().map_or(0, |pattern| 10 * text(pattern).matches('%').count()),
    )?;
    let call: String = (0..arguments.len()).map(|index| format!(" (index . {index})")).collect();
    let has_number_verb = name == "printf"
        && arguments
            .first()
            .is_some_and(|pattern| text(pattern).replace("%v", "").replace("%s", "").contains('%'));
    let arguments: Vec<Value> =
        arguments.iter().map(|one| if has_number_verb { one.clone() } else { as_go_prints(one) }).collect();
    gotmpl::execute(&format!("{{{{{name}{call}}}}}"), &Value::List(arguments.into())).map(string)
}

fn call(name: &str, arguments: &[Value], budget: &Budget) -> Result<Value, TemplateError> {
    // One step can square its input, so that is paid for beforehand.
    if matches!(name, "replace" | "regexReplaceAll" | "join" | "uniq" | "without") {
        let size =
            |value: &Value| if let Value::List(items) = value { items.len() } else { text(value).len() };
        let mut sizes: Vec<usize> = arguments.iter().map(size).collect();
        sizes.sort();
        let factors = if name == "uniq" { sizes.repeat(2) } else { sizes };
        budget.spend(
            factors.iter().rev().take(2).fold(1, |product: usize, size| product.saturating_mul(*size))
                / Node::BYTES_PER_WEIGHT,
        )?;
    }
    if let ("semverCompare", [Value::String(constraint), Value::String(version)]) = (name, arguments) {
        return semver::compare(constraint, version).map(Value::Bool);
    }
    let found = on_text(name, arguments)
        .or_else(|| on_lists(name, arguments))
        .or_else(|| on_anything(name, arguments));
    found.ok_or_else(|| TemplateError::Exec(format!("{name} can't take these arguments")))
}

fn string(text: impl AsRef<str>) -> Value {
    Value::String(text.as_ref().into())
}

fn text(value: &Value) -> String {
    as_go_prints(value).to_string()
}

/// Go prints a float from a million on with an exponent.
pub fn as_go_prints(value: &Value) -> Value {
    match value {
        Value::Float(number) if *number != 0.0 && !(1e-4..1e6).contains(&number.abs()) => {
            let short = format!("{number:e}");
            let (digits, exponent) = short.split_once('e').unwrap_or((&short, ""));
            string(format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or(0)))
        }
        other => other.clone(),
    }
}

fn is_set(value: &&Value) -> bool {
    !matches!(value, Value::Nil)
}

/// Go refuses anything but text where a function takes text.
fn on_text(name: &str, arguments: &[Value]) -> Option<Value> {
    if let ("indent" | "nindent" | "trunc", [Value::Int(count), Value::String(text)]) = (name, arguments) {
        let width = usize::try_from(*count).ok()?;
        let margin = format!("\n{}", " ".repeat(width.min(256)));
        return Some(string(match name {
            "trunc" => text.chars().take(width).collect(),
            _ => format!("{}{}", &margin[usize::from(name == "indent")..], text.replace('\n', &margin)),
        }));
    }
    let texts: Option<Vec<&str>> = arguments
        .iter()
        .map(|one| if let Value::String(text) = one { Some(&**text) } else { None })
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

fn on_lists(name: &str, arguments: &[Value]) -> Option<Value> {
    let list = |items: Vec<Value>| Value::List(items.into());
    Some(match (name, arguments) {
        ("list", items) => list(items.to_vec()),
        ("append", [Value::List(items), item]) => list([&items[..], std::slice::from_ref(item)].concat()),
        ("prepend", [Value::List(items), item]) => list([std::slice::from_ref(item), &items[..]].concat()),
        ("concat", lists) => list(
            lists
                .iter()
                .map(|one| if let Value::List(items) = one { Some(&items[..]) } else { None })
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
                .filter(|(at, item)| !items[..*at].contains(item))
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
            let mut texts: Vec<String> = items.iter().filter(is_set).map(text).collect();
            if name == "sortAlpha" {
                texts.sort();
            }
            list(texts.iter().map(string).collect())
        }
        ("join", [Value::String(separator), Value::List(items)]) => {
            string(items.iter().filter(is_set).map(text).collect::<Vec<_>>().join(separator))
        }
        ("join", [Value::String(_), single]) => {
            string(Some(single).filter(is_set).map(text).unwrap_or_default())
        }
        ("dict", pairs) => Value::Map(Arc::new(
            pairs
                .chunks(2)
                .map(|pair| (text(&pair[0]).into(), pair.get(1).cloned().unwrap_or(string(""))))
                .collect(),
        )),
        ("keys", [Value::Map(entries)]) => list(entries.keys().map(string).collect()),
        ("hasKey", [Value::Map(entries), Value::String(key)]) => Value::Bool(entries.contains_key(key)),
        ("hasKey", [Value::Nil, _]) => Value::Bool(false),
        ("get", [Value::Map(entries), Value::String(key)]) => entries.get(key).cloned().unwrap_or(string("")),
        ("dig", [keys @ .., default, map]) => {
            let step = |value: &'_ Value, key| {
                if let Value::Map(entries) = value { entries.get(&*text(key)).cloned() } else { None }
            };
            keys.iter().try_fold(map.clone(), |value, key| step(&value, key)).unwrap_or(default.clone())
        }
        _ => return None,
    })
}

fn on_anything(name: &str, arguments: &[Value]) -> Option<Value> {
    let joined = |spell: fn(String) -> String| {
        string(arguments.iter().filter(is_set).map(text).map(spell).collect::<Vec<_>>().join(" "))
    };
    let mut numbers = arguments.iter().map(integer);
    Some(match (name, arguments) {
        ("quote", _) => joined(|text| serde_json::Value::from(text).to_string()),
        ("squote", _) => joined(|text| format!("'{text}'")),
        ("cat", _) => joined(|text| text),
        ("toString", [Value::Nil]) => string("<nil>"),
        ("toString", [value]) => string(text(value)),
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
        Value::Bool(on) => (*on).into(),
        other => text(other).parse().unwrap_or(0),
    }
}

fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::Bool(on) => (*on).into(),
        Value::Float(number) if number.fract() != 0.0 => (*number).into(),
        Value::Int(_) | Value::Uint(_) | Value::Float(_) => integer(value).into(),
        Value::String(text) => (**text).into(),
        Value::List(items) => items.iter().map(json).collect(),
        Value::Map(entries) => entries.iter().map(|(name, value)| (name.to_string(), json(value))).collect(),
        _ => serde_json::Value::Null,
    }
}
