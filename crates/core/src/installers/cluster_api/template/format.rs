//! Prints values as Go's `fmt` does. `gotmpl` never gives a float an exponent, and lets `%d` print one.

use std::sync::Arc;

use gotmpl::{TemplateError, Value};

use super::Budget;
use crate::base::Gather;
use crate::syntax::Node;

/// The built-in functions that turn values into text.
pub const FUNCTIONS: [&str; 6] = ["print", "printf", "println", "html", "js", "urlquery"];

/// The verbs of `printf` that accept a float. Any other prints an error, such as `%!d(float64=3)`.
const FLOAT_VERBS: &str = "beEfFgGTvxX";

/// What it costs to format one argument, or one verb of `printf`.
const ARGUMENT_STEPS: usize = 20;
/// `gotmpl` reduces a larger width or precision to this.
const MAX_WIDTH: usize = u16::MAX as usize;

pub fn call(name: &str, arguments: &[Value], budget: &Budget) -> Result<Value, TemplateError> {
    budget.spend(ARGUMENT_STEPS * (1 + arguments.len()))?;
    let text = match (name, arguments) {
        ("print", _) => print(arguments),
        ("println", _) => arguments.iter().map(to_text).collect::<Vec<_>>().join(" ") + "\n",
        ("html", _) => gotmpl::html_escape(&print_for_escaping(arguments)),
        ("js", _) => gotmpl::js_escape(&print_for_escaping(arguments)),
        ("urlquery", _) => gotmpl::url_encode(&print_for_escaping(arguments)),
        ("printf", [Value::String(pattern), values @ ..]) => {
            charge_for_verbs(pattern, arguments, budget)?;
            printf(pattern, values)?
        }
        _ => return Err(TemplateError::Exec(format!("wrong arguments for {name}"))),
    };
    Ok(Value::String(text.into()))
}

/// Go's `%v`.
pub fn to_text(value: &Value) -> String {
    with_go_floats(value).to_string()
}

/// Replaces each float that Go prints with an exponent by that text.
pub fn with_go_floats(value: &Value) -> Value {
    match value {
        Value::Float(number) if *number != 0.0 && !(1e-4..1e6).contains(&number.abs()) => {
            let text = format!("{number:e}");
            let (digits, exponent) = text.split_once('e').unwrap_or((&text, ""));
            Value::String(format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or(0)).into())
        }
        Value::List(items) => Value::List(items.iter().map(with_go_floats).collect()),
        Value::Map(entries) => Value::Map(Arc::new(
            entries.iter().map(|(key, value)| (key.clone(), with_go_floats(value))).gather(),
        )),
        other => other.clone(),
    }
}

/// Go puts a space between two operands if neither is a string.
fn print(arguments: &[Value]) -> String {
    let mut text = String::new();
    let mut follows_string = true;
    for argument in arguments {
        let is_string = matches!(argument, Value::String(_));
        if !is_string && !follows_string {
            text.push(' ');
        }
        text += &to_text(argument);
        follows_string = is_string;
    }
    text
}

fn print_for_escaping(arguments: &[Value]) -> String {
    let named = |value: &Value| match value {
        Value::Nil => Value::String("<no value>".into()),
        other => other.clone(),
    };
    print(&arguments.iter().map(named).collect::<Vec<_>>())
}

/// Splits what follows a `%` into the verb's options, such as `-8.2` or `[1]`, and the rest.
fn split_options(text: &str) -> (&str, &str) {
    text.split_at(text.find(|next| !"+-# .*[]0123456789".contains(next)).unwrap_or(text.len()))
}

/// Charges in advance, because a width or a repeated argument can make the output far longer than the input.
fn charge_for_verbs(pattern: &str, arguments: &[Value], budget: &Budget) -> Result<(), TemplateError> {
    let largest = arguments.iter().map(weight).max().unwrap_or(1);
    pattern.split('%').skip(1).try_for_each(|verb| {
        let (options, _) = split_options(verb);
        let numbers = options.split(|next: char| !next.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let widest = numbers.map(|digits| digits.parse().unwrap_or(MAX_WIDTH)).max().unwrap_or(0);
        let width = if options.contains('*') { MAX_WIDTH } else { widest.min(MAX_WIDTH) };
        let copies = width / Node::BYTES_PER_WEIGHT + usize::from(options.contains('['));
        budget.spend(largest.saturating_mul(copies).saturating_add(ARGUMENT_STEPS))
    })
}

fn weight(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / Node::BYTES_PER_WEIGHT,
        Value::List(items) => items.iter().map(weight).sum(),
        Value::Map(entries) => {
            entries.iter().map(|(key, item)| key.len() / Node::BYTES_PER_WEIGHT + weight(item)).sum()
        }
        _ => 0,
    }
}

/// `gotmpl` does not export its `printf`, so this runs a template that consists of the call.
fn printf(pattern: &str, values: &[Value]) -> Result<String, TemplateError> {
    let (pattern, values) = adapt_to_floats(pattern, values);
    let arguments: Arc<[Value]> = [Value::String(pattern.into())].into_iter().chain(values).collect();
    let operands: String = (0..arguments.len()).map(|index| format!(" (index . {index})")).collect();
    gotmpl::execute(&format!("{{{{printf{operands}}}}}"), &Value::List(arguments))
}

/// Returns a pattern and values for which `gotmpl` prints floats as Go does.
fn adapt_to_floats(mut pattern: &str, values: &[Value]) -> (String, Vec<Value>) {
    let (mut new_pattern, mut new_values) = (String::new(), values.to_vec());
    // The next value to print, counted from 1.
    let mut position = 1_usize;
    while let Some((text, verb)) = pattern.split_once('%') {
        let (options, rest) = split_options(verb);
        let Some(letter) = rest.chars().next() else {
            return (new_pattern + text + "%%!(NOVERB)", new_values);
        };
        pattern = &rest[letter.len_utf8()..];
        // `[2]` selects a value, and each `*` after it takes one as a width.
        let (selection, after) = options.rsplit_once(']').unwrap_or(("", options));
        let selected = selection.rsplit_once('[').and_then(|(_, digits)| digits.parse().ok());
        position = selected.unwrap_or(position).saturating_add(after.matches('*').count());
        if letter == '%' {
            new_pattern.extend([text, "%%"]);
            continue;
        }
        let value = position.checked_sub(1).and_then(|index| values.get(index));
        let is_wrong_verb = matches!(value, Some(Value::Float(_))) && !FLOAT_VERBS.contains(letter);
        if let Some(value) = value
            && (letter == 'v' || is_wrong_verb)
            && !options.contains('.')
        {
            new_values[position - 1] = with_go_floats(value);
        }
        new_pattern += &if is_wrong_verb {
            format!("{text}%%!{letter}(float64=%{options}v)")
        } else {
            format!("{text}%{options}{letter}")
        };
        position = position.saturating_add(1);
    }
    (new_pattern + pattern, new_values)
}
