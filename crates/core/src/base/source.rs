//! The input text that the caller provides.

use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};

/// A named input. The name is only for display: the content decides the format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    name: String,
    text: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_partial: bool,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), is_partial: false }
    }

    /// Marks the input as partial, like a kustomize patch, so that missing fields are not reported.
    pub fn into_partial(self) -> Self {
        Self { is_partial: true, ..self }
    }

    /// Decodes UTF-8, or UTF-16 if there is a byte order mark for it. Invalid bytes become U+FFFD.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Self {
        let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
        // The mark stays in the text, so that an edited file is written back with it.
        Self::new(name, encoding.decode_without_bom_handling(bytes).0)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}
