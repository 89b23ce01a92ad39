//! The input text that the caller provides.

use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};

/// A named input. The content decides the format, but the name can mark it as a whole file or as a kubeadm patch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    name: String,
    text: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_partial: bool,
    /// How many of the sources after it are read before it. Only `with_first` sets this.
    #[serde(skip)]
    pub(crate) moved_past: usize,
    /// For a part of a file, the lines of the file that come before it.
    #[serde(skip)]
    pub(crate) lines_before: usize,
    /// The same for the columns of its first line.
    #[serde(skip)]
    pub(crate) columns_before: usize,
    /// Its folder shows that it is of a kind that only a name identifies, such as a kubeadm patch.
    #[serde(skip)]
    pub(crate) is_named_file: bool,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            is_partial: false,
            moved_past: 0,
            lines_before: 0,
            columns_before: 0,
            is_named_file: false,
        }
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

    /// The last segment of its name.
    pub(crate) fn base_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    pub(crate) fn with_name(&self, name: String) -> Self {
        Self { name, text: self.text.clone(), ..*self }
    }

    pub(crate) fn with_text(&self, text: &str) -> Self {
        Self { name: self.name.clone(), text: text.to_owned(), ..*self }
    }

    /// Takes the lines before the range, and the columns before it on its first line.
    pub(crate) fn part(
        &self,
        range: std::ops::Range<usize>,
        (lines_before, columns): (usize, usize),
    ) -> Self {
        let text = &self.text[range];
        // A block's first line has to stay in line with the others. JSON can start anywhere, and be far into its line.
        let indent = if text.starts_with('{') { 0 } else { columns };
        Self {
            lines_before,
            columns_before: columns - indent,
            ..self.with_text(&(" ".repeat(indent) + text))
        }
    }

    /// Moves a source to the front, so that its spans are offsets of its own text, as edits need. It is still read
    /// in its old place, because the order can decide the version.
    pub(crate) fn with_first(sources: &[Self], index: usize) -> Vec<Self> {
        let mut moved = sources.to_vec();
        let first = Self { moved_past: index, ..moved.remove(index) };
        moved.insert(0, first);
        moved
    }

    /// A copy of the sources, in which the first has this text.
    pub(crate) fn with_first_text(sources: &[Self], text: &str) -> Vec<Self> {
        [&[sources[0].with_text(text)], &sources[1..]].concat()
    }
}
