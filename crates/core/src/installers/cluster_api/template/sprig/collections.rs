//! sprig's functions on lists and maps.

use std::collections::BTreeMap;
use std::sync::Arc;

use gotmpl::Value;

use super::{Outcome, Refusal, integer, is_set, string, to_text};
use crate::base::{Gather, Order};

type Entries = BTreeMap<Arc<str>, Value>;

pub fn call(name: &str, arguments: &[Value]) -> Outcome {
    Ok(match (name, arguments) {
        ("list" | "tuple", items) => list(items),
        ("until", [Value::Int(end)]) => {
            Value::List((0..end.saturating_abs()).map(|step| Value::Int(step * end.signum())).collect())
        }
        ("append" | "push", [Value::List(items), item]) => list(items.iter().chain([item])),
        ("prepend", [Value::List(items), item]) => list([item].into_iter().chain(items.iter())),
        ("concat", lists) => {
            list(lists.iter().map(items_of).collect::<Result<Vec<_>, _>>()?.into_iter().flatten())
        }
        ("first", [Value::List(items)]) => items.first().cloned().unwrap_or(Value::Nil),
        ("last", [Value::List(items)]) => items.last().cloned().unwrap_or(Value::Nil),
        ("rest", [Value::List(items)]) => list(items.iter().skip(1)),
        ("initial", [Value::List(items)]) => list(&items[..items.len().saturating_sub(1)]),
        ("reverse", [Value::List(items)]) => list(items.iter().rev()),
        // This replaces Go's own `slice`, which also takes a string.
        ("slice", [Value::List(items), ..]) if items.is_empty() => Value::Nil,
        ("slice", [Value::List(items), bounds @ ..]) => {
            let bound =
                |index: usize| bounds.get(index).map(|bound| integer(bound).try_into().unwrap_or(usize::MAX));
            list(
                items
                    .get(bound(0).unwrap_or(0)..bound(1).unwrap_or(items.len()))
                    .ok_or(Refusal::WrongArguments)?,
            )
        }
        ("has", [item, Value::List(items)]) => Value::Bool(items.contains(item)),
        ("has", [_, Value::Nil]) => Value::Bool(false),
        ("uniq", [Value::List(items)]) => list(
            items
                .iter()
                .enumerate()
                .filter(|(index, item)| !items[..*index].contains(item))
                .map(|(_, item)| item),
        ),
        ("without", [Value::List(items), others @ ..]) => {
            list(items.iter().filter(|item| !others.contains(item)))
        }
        ("compact", [Value::List(items)]) => list(items.iter().filter(|item| item.is_truthy())),
        ("toStrings", [value]) => Value::List(texts(value).iter().map(string).collect()),
        ("sortAlpha", [Value::Nil]) => list([&string("<nil>")]),
        ("sortAlpha", [value]) => {
            let mut texts = texts(value);
            texts.order();
            Value::List(texts.iter().map(string).collect())
        }
        ("join", [Value::String(separator), value]) => string(texts(value).join(separator)),
        _ => return call_on_maps(name, arguments),
    })
}

fn call_on_maps(name: &str, arguments: &[Value]) -> Outcome {
    Ok(match (name, arguments) {
        ("dict", pairs) => {
            let entry =
                |pair: &[Value]| (to_text(&pair[0]).into(), pair.get(1).cloned().unwrap_or(string("")));
            Value::Map(Arc::new(pairs.chunks(2).map(entry).gather()))
        }
        ("keys", maps) => {
            Value::List(all_entries(maps)?.into_iter().flat_map(Entries::keys).map(string).collect())
        }
        ("hasKey", [map, Value::String(key)]) => Value::Bool(entries_of(map)?.contains_key(key)),
        ("get", [map, Value::String(key)]) => entries_of(map)?.get(key).cloned().unwrap_or(string("")),
        ("pluck", [Value::String(key), maps @ ..]) => {
            list(all_entries(maps)?.into_iter().filter_map(|entries| entries.get(key)))
        }
        ("pick" | "omit", [map, keys @ ..]) if keys.iter().all(|key| matches!(key, Value::String(_))) => {
            let mut entries = entries_of(map)?.clone();
            entries.retain(|key, _| keys.contains(&Value::String(key.clone())) == (name == "pick"));
            Value::Map(Arc::new(entries))
        }
        ("dig", [keys @ .., default, map]) if !keys.is_empty() => {
            let mut value = map;
            for key in keys {
                let (Value::Map(entries), Value::String(key)) = (value, key) else {
                    return Err(Refusal::WrongArguments);
                };
                let Some(inner) = entries.get(key) else { return Ok(default.clone()) };
                value = inner;
            }
            value.clone()
        }
        _ => return Err(Refusal::WrongArguments),
    })
}

fn list<'a>(items: impl IntoIterator<Item = &'a Value>) -> Value {
    Value::List(items.into_iter().cloned().collect())
}

fn items_of(value: &Value) -> Result<&[Value], Refusal> {
    if let Value::List(items) = value { Ok(items) } else { Err(Refusal::WrongArguments) }
}

/// An unset variable passes for an empty map, but not for an empty list.
fn entries_of(value: &Value) -> Result<&Entries, Refusal> {
    static EMPTY: Entries = Entries::new();
    match value {
        Value::Map(entries) => Ok(entries),
        Value::Nil => Ok(&EMPTY),
        _ => Err(Refusal::WrongArguments),
    }
}

fn all_entries(maps: &[Value]) -> Result<Vec<&Entries>, Refusal> {
    maps.iter().map(entries_of).collect()
}

/// Anything but a list counts as a list of one.
fn texts(value: &Value) -> Vec<String> {
    items_of(value).unwrap_or(std::slice::from_ref(value)).iter().filter(is_set).map(to_text).collect()
}
