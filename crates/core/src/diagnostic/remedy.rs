//! The fix that a rule proposes, before it becomes an edit of the text.

use crate::base::Span;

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
