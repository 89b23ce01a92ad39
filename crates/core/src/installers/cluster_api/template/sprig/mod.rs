//! The sprig functions that kubeargs supports.

mod collections;
pub mod names;
mod semver;
mod strings;

use gotmpl::{TemplateError, Value};

use super::{Budget, format};
use crate::base::{Gather, Order, go};
use crate::syntax::Node;

type Outcome = Result<Value, Refusal>;

enum Refusal {
    /// The call fails in Go too.
    WrongArguments,
    /// Go has an answer, which kubeargs can't work out.
    Unsupported,
}

pub fn call(name: &str, arguments: &[Value], budget: &Budget) -> Result<Value, TemplateError> {
    budget.spend(advance_steps(name, arguments))?;
    match (name, arguments) {
        ("semverCompare", [Value::String(constraint), Value::String(version)]) => {
            return semver::compare(constraint, version).map(Value::Bool);
        }
        ("fail", [Value::String(reason)]) => return Err(TemplateError::Exec(reason.to_string())),
        _ => {}
    }
    // Each group also refuses the functions of the others.
    let mut outcomes =
        [strings::call, collections::call, call_generic].into_iter().map(|call| call(name, arguments));
    match outcomes.find(|outcome| !matches!(outcome, Err(Refusal::WrongArguments))) {
        Some(Ok(value)) => Ok(value),
        Some(Err(_)) => Err(TemplateError::UndefinedFunction(name.to_owned())),
        None => Err(TemplateError::Exec(format!("wrong arguments for {name}"))),
    }
}

/// Some functions take far more time or space than their arguments do, so they are charged before they run.
fn advance_steps(name: &str, arguments: &[Value]) -> usize {
    let count = |number: &i64| usize::try_from(number.unsigned_abs()).unwrap_or(usize::MAX);
    match (name, arguments) {
        ("indent" | "nindent", [Value::Int(width), Value::String(text)]) => {
            count(width).saturating_mul(text.split('\n').count()) / Node::BYTES_PER_WEIGHT
        }
        ("repeat", [Value::Int(times), Value::String(text)]) => {
            count(times).saturating_mul(text.len()) / Node::BYTES_PER_WEIGHT
        }
        ("until", [Value::Int(end)]) => count(end),
        ("split" | "splitList", [Value::String(separator), Value::String(text)]) => {
            text.matches(&**separator).count()
        }
        ("fromJson", [Value::String(text)]) => text.len() / 2,
        ("replace" | "trimAll" | "trimall" | "join" | "uniq" | "without" | "pick" | "omit", _) => {
            quadratic_steps(name, arguments)
        }
        _ if name.starts_with("regex") => quadratic_steps(name, arguments),
        _ => 0,
    }
}

/// The product of the two largest sizes.
fn quadratic_steps(name: &str, arguments: &[Value]) -> usize {
    let size =
        |value: &Value| if let Value::List(items) = value { items.len() } else { to_text(value).len() };
    let mut sizes: Vec<usize> = arguments.iter().map(size).chain([arguments.len()]).collect();
    sizes.order();
    let largest = sizes.pop().unwrap_or(1);
    let other = if name == "uniq" { largest } else { sizes.pop().unwrap_or(1) };
    largest.saturating_mul(other) / Node::BYTES_PER_WEIGHT
}

fn call_generic(name: &str, arguments: &[Value]) -> Outcome {
    let joined = |decorate: fn(String) -> String| {
        string(arguments.iter().filter(is_set).map(to_text).map(decorate).collect::<Vec<_>>().join(" "))
    };
    let numbers = arguments.iter().map(integer);
    Ok(match (name, arguments) {
        ("quote", _) => joined(|text| serde_json::Value::from(text).to_string()),
        ("squote", _) => joined(|text| format!("'{text}'")),
        ("cat", _) => joined(|text| text),
        ("toString", [value]) => string(to_text(value)),
        ("toRawJson", [value]) => string(to_json(value).to_string()),
        ("toJson", [value]) => string(escape_html(&to_json(value).to_string())),
        ("toPrettyJson", [value]) => string(escape_html(&format!("{:#}", to_json(value)))),
        ("fromJson", [Value::String(text)]) => {
            serde_json::from_str(text).as_ref().map_or(Value::Nil, from_json)
        }
        ("default", [default, given @ ..]) => {
            given.first().filter(|given| given.is_truthy()).unwrap_or(default).clone()
        }
        ("empty", [value]) => Value::Bool(!value.is_truthy()),
        ("all", values) => Value::Bool(values.iter().all(Value::is_truthy)),
        ("any", values) => Value::Bool(values.iter().any(Value::is_truthy)),
        ("coalesce", values) => values.iter().find(|value| value.is_truthy()).cloned().unwrap_or(Value::Nil),
        ("ternary", [yes, no, Value::Bool(condition)]) => if *condition { yes } else { no }.clone(),
        ("deepCopy", [value]) if is_set(&value) => value.clone(),
        ("deepEqual", [one, other]) => Value::Bool(one == other),
        ("kindOf", [value]) => string(kind(value)?),
        ("kindIs", [Value::String(wanted), value]) => Value::Bool(**wanted == *kind(value)?),
        ("int" | "int64", [value]) => Value::Int(integer(value)),
        ("float64", [value]) => Value::Float(float(value)),
        ("floor", [value]) => Value::Float(float(value).floor()),
        ("ceil", [value]) => Value::Float(float(value).ceil()),
        ("add", _) => Value::Int(numbers.fold(0, i64::wrapping_add)),
        ("add1", [value]) => Value::Int(integer(value).wrapping_add(1)),
        ("mul", [_, ..]) => Value::Int(numbers.fold(1, i64::wrapping_mul)),
        ("sub", [left, right]) => Value::Int(integer(left).wrapping_sub(integer(right))),
        ("div", [left, right]) if integer(right) != 0 => {
            Value::Int(integer(left).wrapping_div(integer(right)))
        }
        ("mod", [left, right]) if integer(right) != 0 => {
            Value::Int(integer(left).wrapping_rem(integer(right)))
        }
        ("max" | "biggest", [_, ..]) => Value::Int(numbers.fold(i64::MIN, i64::max)),
        ("min", [_, ..]) => Value::Int(numbers.fold(i64::MAX, i64::min)),
        _ => return Err(Refusal::WrongArguments),
    })
}

fn string(text: impl AsRef<str>) -> Value {
    Value::String(text.as_ref().into())
}

fn is_set(value: &&Value) -> bool {
    !matches!(value, Value::Nil)
}

fn to_text(value: &Value) -> String {
    if is_set(&value) { format::to_text(value) } else { "<nil>".to_owned() }
}

/// A string may have a prefix for its base, and zeros after a point.
fn integer(value: &Value) -> i64 {
    match value {
        Value::Int(number) => *number,
        Value::Float(number) => *number as i64,
        Value::Bool(flag) => (*flag).into(),
        Value::String(text) => {
            let whole = text.trim_end_matches('0').strip_suffix('.').filter(|_| text.ends_with('0'));
            go::integer(whole.unwrap_or(text)).and_then(|number| number.try_into().ok()).unwrap_or(0)
        }
        _ => 0,
    }
}

fn float(value: &Value) -> f64 {
    match value {
        Value::Float(number) => *number,
        Value::String(text) => text.parse().unwrap_or(0.0),
        other => integer(other) as f64,
    }
}

fn kind(value: &Value) -> Result<&'static str, Refusal> {
    Ok(match value {
        Value::Nil => "invalid",
        Value::Bool(_) => "bool",
        Value::Float(_) => "float64",
        Value::String(_) => "string",
        Value::List(_) => "slice",
        Value::Map(_) => "map",
        // The engine doesn't tell `int` from `int64`.
        _ => return Err(Refusal::Unsupported),
    })
}

fn to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Float(number) if number.fract() != 0.0 => (*number).into(),
        Value::Int(_) | Value::Float(_) => integer(value).into(),
        Value::Uint(number) => (*number).into(),
        Value::String(text) => (**text).into(),
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Map(entries) => entries
            .iter()
            .map(|(name, value)| (name.to_string(), to_json(value)))
            .gather::<serde_json::Map<_, _>>()
            .into(),
        _ => serde_json::Value::Null,
    }
}

fn from_json(value: &serde_json::Value) -> Value {
    match value {
        serde_json::Value::Null => Value::Nil,
        serde_json::Value::Bool(flag) => Value::Bool(*flag),
        serde_json::Value::Number(number) => Value::Float(number.as_f64().unwrap_or(0.0)),
        serde_json::Value::String(text) => string(text),
        serde_json::Value::Array(items) => Value::List(items.iter().map(from_json).collect()),
        serde_json::Value::Object(entries) => Value::Map(std::sync::Arc::new(
            entries.iter().map(|(name, value)| (name.as_str().into(), from_json(value))).gather(),
        )),
    }
}

fn escape_html(json: &str) -> String {
    json.replace('<', r"\u003c").replace('>', r"\u003e").replace('&', r"\u0026")
}
