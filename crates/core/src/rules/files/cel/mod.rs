//! Compiles a CEL expression as kube-apiserver does. The `cel` crate parses it, and the types are checked here.

mod checker;
mod fault;
mod library;
mod types;

use cel::common::ast::IdedExpr;
use cel::parser::PrattParser;

use super::{FileValidator, text_of};
use crate::base::{Cost, limits};
use crate::diagnostic::UncheckedKind;
use crate::syntax::Node;
use checker::Checker;
use fault::Fault;
use types::Type;

/// Where an expression stands, which decides its variable and its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    ClaimMapping,
    ClaimRule,
    UserRule,
    MatchCondition,
}

/// An expression that compiles.
#[derive(Default)]
pub struct Compiled {
    reads: Vec<String>,
}

impl Compiled {
    /// Whether it reads a field directly from a variable, as in `claims.email`.
    pub fn reads(&self, path: &str) -> bool {
        self.reads.iter().any(|own| own == path)
    }
}

/// Reports what is wrong with an expression. `None` if it has a fault or can't be checked. One that is
/// absent reads nothing.
pub fn compile(validator: &mut FileValidator, field: &Node, role: Role, minor: u16) -> Option<Compiled> {
    if field.is_null() || field.is("") {
        return Some(Compiled::default());
    }
    if field.is_unknown() {
        validator.problems.not_checked(
            UncheckedKind::Expression,
            field.key,
            "a CEL expression with a placeholder",
        );
    }
    let text = text_of(field)?;
    let size = size(text);
    // The parser copies a chain of calls at each link.
    let fits =
        size <= limits::EXPRESSION_SIZE && validator.problems.budget.take(Cost::Comparisons, size * size);
    match if fits { check(text, role, minor) } else { Err(Fault::Unchecked("is too long")) } {
        Ok(compiled) => return Some(compiled),
        Err(Fault::Invalid { reason, help }) => {
            validator.reject(field, &format!("this expression {reason}")).help = help;
        }
        Err(Fault::Unchecked(why)) => {
            let what = format!("a CEL expression that {why}");
            validator.problems.not_checked(UncheckedKind::Expression, field.key, what);
        }
    }
    None
}

/// At least the depth of the parsed tree. The parser limits the depth of brackets, but not that of a chain.
fn size(text: &str) -> usize {
    text.matches(['.', '(', '[', '{', '?', '!', '=', '<', '>', '+', '-', '*', '/', '%', '&', '|']).count()
        + text.matches("in").count()
}

fn check(text: &str, role: Role, minor: u16) -> Result<Compiled, Fault> {
    let (variable, of) = match role {
        Role::ClaimMapping | Role::ClaimRule => ("claims", "map<string,any>"),
        Role::UserRule => ("user", "user"),
        Role::MatchCondition => ("request", "request"),
    };
    let tree = parse(text, minor)?;
    let mut checker = Checker::new(variable, Type::parse(of), minor);
    let result = checker.type_of(&tree)?;
    if role == Role::ClaimMapping || result == Type::BOOL || result == Type::UNKNOWN {
        Ok(Compiled { reads: checker.reads })
    } else if result.is_dynamic() {
        Err(Fault::new("is not known to give a boolean", "compare it with a value, as in `… == true`"))
    } else {
        let help = "write a condition, such as a comparison";
        Err(Fault::new(format!("gives a value of type `{result}`, not a boolean"), help))
    }
}

fn parse(text: &str, minor: u16) -> Result<IdedExpr, Fault> {
    let parser = PrattParser::new()
        .max_recursion_depth(limits::EXPRESSION_NESTING)
        .enable_optional_syntax(true)
        // No measured release reads names in backticks, but a later one may.
        .enable_ident_escape_syntax(minor > crate::catalog::newest_measured());
    parser.parse(text).map_err(|failure| {
        let compact: String = text.split_whitespace().collect();
        if compact.contains("[,]") || compact.contains("{,}") {
            return Fault::Unchecked("has a comma in an empty list or map");
        }
        let is_too_deep = failure.errors.iter().any(|error| error.msg.contains("recursion limit"));
        match failure.errors.iter().map(|error| error.pos).find(|(line, _)| *line > 0) {
            Some((line, column)) if !is_too_deep => Fault::syntax(text, line, column),
            _ => Fault::Unchecked("is nested too deeply"),
        }
    })
}
