//! Writes a template that gives a list of flags.

use super::conditions::{Condition, INTRICATE_CONDITION, expression, variable};
use super::contents::{ANY, Fact, Source};
use super::tree::{split, unescape};
use crate::diagnostic::wording::quote;
use crate::syntax::edit::spell::quoted;

const RANGE: &str = "- name: {{ toJson $name }}\n  value: {{ toJson $value }}\n{{- end }}\n";

/// The items for a variable that is a map of flags. `None` if a condition is too intricate.
pub fn of_variable(path: &str, except: &[(String, Option<Condition>)]) -> Option<String> {
    if except.is_empty() {
        return Some(format!("{{{{- range $name, $value := {} }}}}\n{RANGE}", variable(path)));
    }
    let mut lines = format!("{{{{- $flags := {} }}}}\n", variable(path));
    for (name, condition) in except {
        let omit = format!("{{{{- $flags = omit $flags {} }}}}\n", quoted(name));
        lines += &match condition {
            Some(condition) => only_if(&expression(&vec![(condition.clone(), true)])?, &omit),
            None => omit,
        };
    }
    Some(format!("{lines}{{{{- range $name, $value := $flags }}}}\n{RANGE}"))
}

/// The lines that give a fact's flags, under its conditions.
pub fn lines(fact: &Fact) -> Result<String, String> {
    let name = unescape(split(&fact.path).1);
    let item = |value: &str| format!("- name: {}\n  value: {value}\n", literal(&name));
    let lines = match &fact.value {
        Some(Source::Variable(path)) if name == ANY => {
            of_variable(path, &fact.except).ok_or(INTRICATE_CONDITION)?
        }
        Some(Source::Variable(path)) => item(&format!("{{{{ toJson {} }}}}", variable(path))),
        Some(Source::Value(value)) => item(&literal(value.text_or(""))),
        Some(Source::Template(text)) if fits_a_line(text.trim()) => item(text.trim()),
        _ => {
            return Err(format!(
                "it must repeat the template of the flag {}, which is too intricate",
                quote(&name)
            ));
        }
    };
    match fact.when.is_empty() {
        true => Ok(lines),
        false => Ok(only_if(&expression(&fact.when).ok_or(INTRICATE_CONDITION)?, &lines)),
    }
}

fn only_if(test: &str, lines: &str) -> String {
    format!("{{{{- if {test} }}}}\n{lines}{{{{- end }}}}\n")
}

fn literal(text: &str) -> String {
    quoted(text).replace("{{", "{{ \"{{\" }}")
}

/// A template that trims its ends would join the lines around it.
fn fits_a_line(template: &str) -> bool {
    !template.contains('\n') && !template.starts_with("{{-") && !template.ends_with("-}}")
}
