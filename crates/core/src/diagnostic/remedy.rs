//! The fix that a rule proposes, before it becomes an edit of the text.

use crate::base::{Component, Span};

/// How to fix a problem. It is turned into a text edit only when fixes are requested.
#[derive(Clone, Debug)]
pub enum Remedy {
    /// Replace a word within a span.
    Replace {
        span: Span,
        from: String,
        to: String,
    },
    /// Delete the entry or item that contains this span. The text says why, and follows "because".
    Delete(Span, &'static str),
    /// Set a value on the empty key at this span.
    Fill(Span, &'static str),
    Quote(Span),
    Unquote(Span),
    /// Put a dash before this key.
    StartItem(Span),
    /// Wrap the value in a list.
    Bracket(Span),
    /// Make one entry of all the copies of this key.
    Merge(Span),
    /// Turn the list under this key into the value or values of a flag.
    Flatten {
        key: Span,
        component: Component,
        minor: u16,
        /// The installer's field for a flag with several values.
        lists_in: Option<&'static str>,
    },
    /// Convert the args under this key from a map to a list, or the reverse.
    SwapArgs(Span),
    /// Write each entry of the map at this span as a list item `name=value`.
    JoinPairs(Span),
    /// Move the entry at this key under a sibling that has one of these names.
    Indent(Span, Vec<&'static str>),
    /// Move the entry at this key up by this many levels.
    Outdent(Span, usize),
    /// Move the field at this key to the place that it has in its document's API version.
    Move(Span),
    /// Take an item or a key out of a comma-separated value.
    DropItem {
        value: Span,
        item: String,
        reason: &'static str,
    },
    /// Make every value of the flag at this span reach the component, in the order written.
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
