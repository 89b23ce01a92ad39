//! Combines patches' `enabledIf` conditions, and names variables in templates.

use std::rc::Rc;

use crate::installers::cluster_api::template;
use crate::syntax::edit::spell::quoted;

pub const INTRICATE_CONDITION: &str =
    "its effect depends on another patch, whose `enabledIf` is too intricate to repeat";

/// The text of an `enabledIf`.
pub type Condition = Rc<str>;

/// Holds if each condition has the given outcome.
pub type When = Vec<(Condition, bool)>;

/// `when` as an argument in a template. `None` if a condition is too intricate.
pub fn expression(when: &When) -> Option<String> {
    let terms = when.iter().map(|(condition, holds)| {
        term(condition).map(|term| if *holds { term } else { format!("(not {term})") })
    });
    Some(combine("and", &terms.collect::<Option<Vec<_>>>()?))
}

pub fn combine(function: &str, terms: &[String]) -> String {
    match terms {
        [only] => only.clone(),
        _ => format!("({function} {})", terms.join(" ")),
    }
}

fn term(condition: &str) -> Option<String> {
    let mut parts = Vec::new();
    for (index, piece) in condition.split("{{").enumerate() {
        let (action, text) = if index == 0 { ("", piece) } else { piece.split_once("}}")? };
        parts.extend([action.trim_matches('-').trim(), text.trim()]);
    }
    let group =
        |pipeline: &str| if pipeline.contains(' ') { format!("({pipeline})") } else { pipeline.to_owned() };
    let term = match parts[1..] {
        ["", pipeline, ""] => format!("(eq (toString {}) \"true\")", group(pipeline)),
        ["", test, "true", "end", ""] | ["", test, "true", "else", "false", "end", ""] => {
            group(test.strip_prefix("if ")?.trim())
        }
        ["", test, "false", "else", "true", "end", ""] => {
            format!("(not {})", group(test.strip_prefix("if ")?.trim()))
        }
        _ => return None,
    };
    template::check(&format!("{{{{ {term} }}}}")).is_ok().then_some(term)
}

/// What `valueFrom.variable` names, as an argument in a template.
pub fn variable(path: &str) -> String {
    let is_name = |step: &str| {
        step.starts_with(char::is_alphabetic)
            && step.chars().all(|next| next.is_alphanumeric() || next == '_')
    };
    if path.split('.').all(is_name) {
        return format!(".{path}");
    }
    let steps =
        path.split(['.', '[']).map(|step| step.strip_suffix(']').map_or_else(|| quoted(step), str::to_owned));
    format!("(index . {})", steps.collect::<Vec<_>>().join(" "))
}
