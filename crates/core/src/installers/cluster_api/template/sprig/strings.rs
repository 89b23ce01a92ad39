//! sprig's functions on strings. Go converts nothing here: a parameter of type string only accepts a string.

use base64::prelude::{BASE64_STANDARD, Engine};
use gotmpl::Value;
use regex_lite::NoExpand;

use super::{Outcome, Refusal, string};
use crate::base::Gather;
use crate::base::go::regexp;
use crate::base::go::text::decode_base64;
use crate::installers::cluster_api::template::pattern;

pub fn call(name: &str, arguments: &[Value]) -> Outcome {
    match (name, arguments) {
        ("indent" | "nindent", [Value::Int(width), Value::String(text)]) => {
            let margin = format!("\n{}", " ".repeat(count(*width)?));
            let first_margin = if name == "indent" { &margin[1..] } else { &margin };
            Ok(string(format!("{first_margin}{}", text.replace('\n', &margin))))
        }
        ("repeat", [Value::Int(times), Value::String(text)]) => Ok(string(text.repeat(count(*times)?))),
        ("trunc", [Value::Int(length), Value::String(text)]) => {
            let kept = usize::try_from(length.unsigned_abs()).unwrap_or(usize::MAX).min(text.len());
            if *length < 0 { bytes(text, text.len() - kept, text.len()) } else { bytes(text, 0, kept) }
        }
        ("substr", [Value::Int(start), Value::Int(end), Value::String(text)]) => match count(*start) {
            Ok(start) => bytes(text, start, count(*end).unwrap_or(usize::MAX).min(text.len())),
            Err(_) => bytes(text, 0, count(*end)?),
        },
        _ => {
            let texts = arguments.iter().map(|argument| match argument {
                Value::String(text) => Ok(&**text),
                _ => Err(Refusal::WrongArguments),
            });
            call_on_texts(name, &texts.collect::<Result<Vec<_>, _>>()?)
        }
    }
}

fn call_on_texts(name: &str, texts: &[&str]) -> Outcome {
    let regex = |source| match regexp::syntax_error(source) {
        Some(_) => Err(Refusal::WrongArguments),
        None => pattern::compile(source).ok_or(Refusal::Unsupported),
    };
    Ok(match (name, texts) {
        ("lower", [text]) if text.is_ascii() => string(text.to_lowercase()),
        ("upper", [text]) if text.is_ascii() => string(text.to_uppercase()),
        ("title", [text]) if text.is_ascii() => string(title(text)),
        ("lower" | "upper" | "title", [_]) => return Err(Refusal::Unsupported),
        ("trim", [text]) => string(text.trim()),
        ("trimAll" | "trimall", [set, text]) => string(text.trim_matches(|next| set.contains(next))),
        ("trimPrefix", [prefix, text]) => string(text.strip_prefix(prefix).unwrap_or(text)),
        ("trimSuffix", [suffix, text]) => string(text.strip_suffix(suffix).unwrap_or(text)),
        ("contains", [part, text]) => Value::Bool(text.contains(part)),
        ("hasPrefix", [part, text]) => Value::Bool(text.starts_with(part)),
        ("hasSuffix", [part, text]) => Value::Bool(text.ends_with(part)),
        ("replace", [from, to, text]) => string(text.replace(from, to)),
        ("atoi", [text]) => Value::Int(text.parse().unwrap_or(0)),
        ("regexMatch", [source, _]) if regexp::syntax_error(source).is_some() => Value::Bool(false),
        ("regexMatch", [source, text]) => Value::Bool(regex(source)?.is_match(text)),
        ("regexFind", [source, text]) => string(regex(source)?.find(text).map_or("", |found| found.as_str())),
        ("regexReplaceAll", [source, text, to]) => string(regex(source)?.replace_all(text, *to)),
        ("regexReplaceAllLiteral", [source, text, to]) => {
            string(regex(source)?.replace_all(text, NoExpand(to)))
        }
        ("regexQuoteMeta", [text]) => string(pattern::quote(text)),
        ("splitList", [separator, text]) => Value::List(split(separator, text).collect()),
        ("split", [separator, text]) => {
            let parts =
                split(separator, text).enumerate().map(|(index, part)| (format!("_{index}").into(), part));
            Value::Map(std::sync::Arc::new(parts.gather()))
        }
        ("b64enc", [text]) => string(BASE64_STANDARD.encode(text)),
        // For bad input, sprig returns the text of Go's error.
        ("b64dec", [text]) => string(
            decode_base64(text)
                .and_then(|bytes| String::from_utf8(bytes).ok())
                .ok_or(Refusal::Unsupported)?,
        ),
        _ => return Err(Refusal::WrongArguments),
    })
}

fn count(number: i64) -> Result<usize, Refusal> {
    usize::try_from(number).map_err(|_| Refusal::WrongArguments)
}

/// Go cuts by bytes, even within a character.
fn bytes(text: &str, start: usize, end: usize) -> Outcome {
    if start > end || end > text.len() {
        return Err(Refusal::WrongArguments);
    }
    text.get(start..end).map(string).ok_or(Refusal::Unsupported)
}

fn split<'a>(separator: &'a str, text: &'a str) -> impl Iterator<Item = Value> + 'a {
    text.split(separator).filter(|part| !separator.is_empty() || !part.is_empty()).map(string)
}

fn title(text: &str) -> String {
    let words = text.split_inclusive(|next: char| !next.is_ascii_alphanumeric() && next != '_');
    words.map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}
