//! Why a template produced no output.

use std::fmt::Display;

use gotmpl::TemplateError;

use super::sprig;
use crate::diagnostic::wording::quote;

#[derive(Debug, PartialEq)]
pub enum Failure {
    /// The template fails in Cluster API too. The text gives the reason.
    Broken(String),
    /// It reads a value that is not known. The text gives the reason.
    Unknown(String),
    /// It needs something that kubeargs lacks. The text gives the reason.
    Unsupported(String),
    TooMuchWork,
}

impl Failure {
    pub(super) fn syntax(reason: impl Display) -> Self {
        Self::Broken(format!("the template has a syntax error: {reason}"))
    }
}

impl From<TemplateError> for Failure {
    fn from(error: TemplateError) -> Self {
        match error {
            // The parser's nesting limit is its only error without a line.
            TemplateError::Parse { line: 0, .. }
            | TemplateError::RecursionLimit
            | TemplateError::RangeIterLimit
            | TemplateError::Write => Self::TooMuchWork,
            TemplateError::UndefinedFunction(name) if sprig::names::is_supported(&name) => {
                Self::Unsupported(format!("kubeargs can't run {} with these arguments", quote(&name)))
            }
            TemplateError::UndefinedFunction(name) => {
                Self::Unsupported(format!("kubeargs does not support the function {}", quote(&name)))
            }
            TemplateError::Parse { message, .. } | TemplateError::Lex { message, .. } => {
                Self::syntax(quote(&message))
            }
            TemplateError::Exec(message) => Self::Broken(format!("the template fails: {}", quote(&message))),
            other => Self::Broken(format!("the template fails: {}", quote(&other.to_string()))),
        }
    }
}
