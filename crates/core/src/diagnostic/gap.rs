//! A part of the input that could not be checked.

use crate::base::{Span, named_enum};

named_enum! {
    /// What could not be checked.
    UncheckedKind {
        /// A file that a flag or a field names, and that the input lacks.
        File "file",
        /// A value that a placeholder hides, or that is replaced on the machine.
        Value "value",
        /// A patch that is not in the input.
        Patch "patch",
        /// A document or code fence that kubeargs skipped.
        Document "document",
        /// A CEL expression or a template that uses something that kubeargs lacks.
        Expression "expression",
        /// Something that depends on a release for which the data is incomplete.
        Release "release",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gap {
    pub kind: UncheckedKind,
    pub span: Span,
    /// A noun phrase, which is listed under "Not checked".
    pub what: String,
    /// Searching for secrets is slow, so it is skipped for the many gaps that quote only names.
    pub may_quote_secret: bool,
}

impl Gap {
    pub fn new(kind: UncheckedKind, span: Span, what: String) -> Self {
        Self { kind, span, what, may_quote_secret: false }
    }
}
