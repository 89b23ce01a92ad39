//! Why an expression does not compile, in words.

use super::library::{self, Signature};
use super::types::Type;
use crate::diagnostic::wording::{list, nearest, one_of, quote};

pub enum Fault {
    /// kube-apiserver rejects the expression. `reason` completes "this expression …".
    Invalid { reason: String, help: Option<String> },
    /// kubeargs can't tell. The text completes "a CEL expression that …".
    Unchecked(&'static str),
}

impl Fault {
    pub fn new(reason: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Invalid { reason: reason.into(), help: Some(help.into()) }
    }

    /// The parser's own message is not shown, because it repeats the user's text without `quote`.
    pub fn syntax(text: &str, line: isize, column: isize) -> Self {
        let place = match text.trim_end().contains('\n') {
            true => format!("line {line}, character {column}"),
            false => format!("character {column}"),
        };
        let help = "check its quotes, brackets and operators; inside a string, write a backslash as `\\\\`";
        Self::new(format!("is not valid CEL near its {place}"), help)
    }

    pub fn unknown_variable(name: &str, variable: &str) -> Self {
        let help = match nearest(name, [variable, "true", "false", "null"]) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!(
                "the only variable here is `{variable}`, and a string needs quotes inside the expression"
            ),
        };
        Self::new(format!("uses {}, which is not a variable", quote(name)), help)
    }

    pub fn unknown_function(name: &str) -> Self {
        let help = nearest(name, library::function_names()).map(|near| format!("did you mean `{near}`?"));
        Self::Invalid { reason: format!("calls {}, which Kubernetes' CEL does not have", quote(name)), help }
    }

    pub fn unknown_field(owner: &Type, name: &str) -> Self {
        let fields = || library::fields(owner).map(|(name, _)| name);
        let help = match nearest(name, fields()) {
            Some(near) => Some(format!("did you mean `{near}`?")),
            None => fields().next().map(|_| format!("use {}", one_of(fields()))),
        };
        Self::Invalid { reason: format!("reads {}, which is not a field of `{owner}`", quote(name)), help }
    }

    pub fn too_new(name: &str, since: u16) -> Self {
        Self::new(
            format!("uses {}, which this release lacks", quote(name)),
            format!("it needs 1.{since} or later"),
        )
    }

    pub fn wrong_types(name: &str, receiver: Option<&Type>, arguments: &[Type], forms: &[Signature]) -> Self {
        if !name.starts_with(char::is_alphabetic) {
            let operator = name.replace(['_', '@'], "");
            let types = list(arguments.iter().map(|one| format!("`{one}`")), "and");
            let is_optional = arguments.iter().any(|one| one.name == "optional");
            let help = is_optional.then(|| "get the value of an optional with `.orValue(…)`".to_owned());
            return Self::Invalid { reason: format!("applies `{operator}` to {types}"), help };
        }
        let call = |receiver: Option<&Type>, arguments: &[Type]| {
            let arguments: Vec<String> = arguments.iter().map(Type::to_string).collect();
            let receiver = receiver.map_or(String::new(), |receiver| format!("{receiver}."));
            quote(&format!("{receiver}{name}({})", arguments.join(", ")))
        };
        let help = match name {
            "contains" if receiver.is_some_and(|one| one.name == "list") => "write `ITEM in LIST`".to_owned(),
            _ => format!(
                "use {}",
                list(forms.iter().map(|one| call(one.receiver.as_ref(), &one.arguments)), "or")
            ),
        };
        Self::new(format!("calls {}, which does not exist for these types", call(receiver, arguments)), help)
    }
}
