//! A diagnostic while the analysis runs: it still has spans instead of lines.

use crate::code::{Code, Severity};
use crate::read::Node;
use crate::span::Span;

#[derive(Clone, Debug)]
pub struct Problem {
    pub code: Code,
    pub severity: Severity,
    pub span: Span,
    /// The value at fault, where `span` is only its key.
    pub cause: Span,
    pub message: String,
    pub label: Option<String>,
    pub related: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

#[derive(Default)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    pub fn add(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Problem {
        self.push(code, span, message.into())
    }

    /// A problem with a field's value, which stands on its key.
    pub fn at(&mut self, code: Code, node: &Node, message: impl Into<String>) -> &mut Problem {
        self.push(code, node.key, message.into()).cause(node.span)
    }

    fn push(&mut self, code: Code, span: Span, message: String) -> &mut Problem {
        self.0.push_mut(Problem {
            code,
            severity: code.severity(),
            span,
            cause: Span::NONE,
            message,
            label: None,
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
        })
    }
}

impl Problem {
    pub fn label(&mut self, text: impl Into<String>) -> &mut Self {
        self.label = Some(text.into());
        self
    }

    pub fn related(&mut self, span: Span, text: impl Into<String>) -> &mut Self {
        if !span.is_none() && span != self.span {
            self.related.push((span, text.into()));
        }
        self
    }

    pub fn note(&mut self, text: impl Into<String>) -> &mut Self {
        self.notes.push(text.into());
        self
    }

    pub fn help(&mut self, text: impl Into<String>) -> &mut Self {
        self.help = Some(text.into());
        self
    }

    pub fn cause(&mut self, span: Span) -> &mut Self {
        self.cause = span;
        self
    }
}
