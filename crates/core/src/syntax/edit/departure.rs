//! Text that an edit takes out on purpose. An edit that loses any other value is refused.

use crate::base::Span;

#[derive(Clone, Debug)]
pub struct Departure {
    pub span: Span,
    /// Why the values in the span are gone. `None` if they are only written in another way.
    pub reason: Option<String>,
}

impl Departure {
    /// The result has the value in another form, such as `30` for `30s`, or a corrected typo.
    pub fn respelt(span: Span) -> Self {
        Self { span, reason: None }
    }

    /// The reason completes "`x` on line 3 is gone, because …".
    pub fn gone(span: Span, reason: impl Into<String>) -> Self {
        Self { span, reason: Some(reason.into()) }
    }
}
