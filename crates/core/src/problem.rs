//! A diagnostic while the analysis runs: it still has spans instead of lines.

use crate::allowance::Allowance;
use crate::code::{Code, Severity};
use crate::limits;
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
    pub remedy: Option<Remedy>,
}

/// What would cure a problem. Turning that into an edit of the text is left until someone asks.
#[derive(Clone, Debug)]
pub enum Remedy {
    /// Replace a word within a span.
    Replace {
        span: Span,
        from: String,
        to: String,
    },
    /// Delete the entry or item that holds this span.
    Delete(Span),
    /// Give the key at this span, which has no value, this one.
    Fill(Span, &'static str),
    Quote(Span),
    Unquote(Span),
    /// Put a dash before this key.
    StartItem(Span),
    /// Make a list of one.
    Bracket(Span),
    /// Turn the args under this key from a map into a list, or back.
    SwapArgs(Span),
    /// Move the entry at this key under a sibling that has one of these names.
    Indent(Span, Vec<&'static str>),
    /// Move the entry at this key this many maps up.
    Outdent(Span, usize),
    /// Take an item or a key out of a comma-separated value.
    DropItem {
        value: Span,
        item: String,
    },
    /// Get every value of the flag at this span to the component, in written order.
    KeepAll(Span),
    /// Add the installer's defaults to the flag at this span.
    Restore {
        name: Span,
        items: Vec<String>,
    },
    /// Mount the path that the flag at this span names.
    Mount {
        name: Span,
        path: String,
        is_folder: bool,
        is_output: bool,
    },
}

impl Remedy {
    pub fn replace(span: Span, from: &str, to: &str) -> Self {
        Self::Replace { span, from: from.to_owned(), to: to.to_owned() }
    }
}

#[derive(Default)]
pub struct Problems {
    pub all: Vec<Problem>,
    pub allowance: Allowance,
}

impl Problems {
    pub fn add(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Problem {
        self.push(code, span, message.into())
    }

    /// A problem with a field's value, which stands on its key.
    pub fn at(&mut self, code: Code, node: &Node, message: impl Into<String>) -> &mut Problem {
        self.push(code, node.key, message.into()).cause(node.span)
    }

    /// With this many problems, looking for a near name for each would take too long.
    pub fn is_crowded(&self) -> bool {
        self.all.len() > limits::SUGGESTIONS
    }

    pub fn is_full(&self) -> bool {
        self.all.len() > limits::PROBLEMS
    }

    fn push(&mut self, code: Code, span: Span, message: String) -> &mut Problem {
        // Past the limit, each new problem takes the place of the one before.
        self.all.truncate(limits::PROBLEMS);
        self.all.push_mut(Problem {
            code,
            severity: code.severity(),
            span,
            cause: Span::NONE,
            message,
            label: None,
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            remedy: None,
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

    pub fn remedy(&mut self, remedy: Remedy) -> &mut Self {
        self.remedy = Some(remedy);
        self
    }

    pub fn cause(&mut self, span: Span) -> &mut Self {
        self.cause = span;
        self
    }
}
