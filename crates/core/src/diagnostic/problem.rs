//! A diagnostic during the analysis, when it still has spans instead of lines and columns.

use std::collections::HashSet;

use super::{Code, Gap, Remedy, Severity, UncheckedKind};
use crate::base::{Budget, Cost, Order, Span, limits};

#[derive(Clone, Debug)]
pub struct Problem {
    pub code: Code,
    pub severity: Severity,
    pub span: Span,
    /// The offending value, when `span` covers only its key.
    pub cause: Span,
    pub message: String,
    /// Identifies the problem across releases, when its message names a release.
    pub subject: Option<String>,
    pub label: Option<String>,
    pub related: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub remedy: Option<Remedy>,
    /// What goes unchecked because of it, as a noun phrase.
    pub hidden: Option<(UncheckedKind, String)>,
    /// It strikes before the node exists, so no command on the node can prevent it.
    pub is_before_boot: bool,
}

/// Something that has a key and a value in the input.
pub trait Located {
    fn key_span(&self) -> Span;
    fn value_span(&self) -> Span;
}

#[derive(Clone, Default)]
pub struct Problems {
    pub all: Vec<Problem>,
    pub gaps: Vec<Gap>,
    pub budget: Budget,
}

impl Problems {
    pub fn add(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Problem {
        self.push(code, span, message.into())
    }

    /// A problem with a field's value, reported on its key.
    pub fn at(&mut self, code: Code, field: &impl Located, message: impl Into<String>) -> &mut Problem {
        self.push(code, field.key_span(), message.into()).cause(field.value_span())
    }

    /// Records something that could not be checked. `what` is a noun phrase.
    pub fn not_checked(&mut self, kind: UncheckedKind, span: Span, what: impl Into<String>) {
        if self.gaps.len() < limits::PROBLEMS {
            self.gaps.push(Gap { may_quote_secret: true, ..Gap::new(kind, span, what.into()) });
        }
    }

    /// Returns whether the budget allows this work. Reports a problem the first time that it doesn't.
    pub fn try_spend(&mut self, cost: Cost, amount: usize, span: Span) -> bool {
        let was_over = self.budget.is_over(cost);
        self.budget.spend(cost, amount);
        let is_over = self.budget.is_over(cost);
        if is_over && !was_over {
            self.add(Code::LimitExceeded, span, format!("{}, so the rest was not checked", cost.excess()));
        }
        !is_over && !self.is_full()
    }

    /// With this many problems, looking for a "did you mean" suggestion for each would take too long.
    pub fn skips_suggestions(&self) -> bool {
        self.all.len() > limits::SUGGESTIONS
    }

    pub fn is_full(&self) -> bool {
        self.all.len() > limits::PROBLEMS
    }

    /// Sorts and deduplicates. A value that reaches several nodes is reported once for each of them.
    pub fn into_distinct(self) -> Vec<Problem> {
        let (mut problems, mut seen) = (self.all, HashSet::new());
        problems.retain(|problem| seen.insert((problem.code, problem.span, problem.message.clone())));
        problems.order_by_key(|problem| problem.span.or(Span::new(0, 0)).start);
        problems.shrink_to_fit();
        problems
    }

    fn push(&mut self, code: Code, span: Span, message: String) -> &mut Problem {
        // Past the limit, each new problem replaces the previous one.
        self.all.truncate(limits::PROBLEMS);
        self.all.push_mut(Problem {
            code,
            severity: code.severity(),
            span,
            cause: Span::NONE,
            message,
            subject: None,
            label: None,
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            remedy: None,
            hidden: None,
            is_before_boot: false,
        })
    }
}

impl Problem {
    pub fn subject(&mut self, text: impl Into<String>) -> &mut Self {
        self.subject = Some(text.into());
        self
    }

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

    /// For a problem that a kubeadm patch could mend, if the input lacks some of them.
    pub fn unless_patched(&mut self) -> &mut Self {
        self.message.push_str(super::wording::UNLESS_PATCHED);
        self.note("to be sure, add the files of `patches.directory` to the input")
    }

    pub fn hides(&mut self, kind: UncheckedKind, what: impl Into<String>) -> &mut Self {
        self.hidden = Some((kind, what.into()));
        self
    }

    pub fn cause(&mut self, span: Span) -> &mut Self {
        self.cause = span;
        self
    }
}
