//! Permalinks. `docs/links.md` describes the format, which every later release must still open.

mod redact;
mod same_view;
mod stand_ins;

use std::fmt;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::inflate::TINFLStatus;
use serde::{Deserialize, Serialize};

use crate::base::{Source, Version, limits};
use crate::model::Options;

pub use redact::Replaced;

/// The formats. A link has the older one if it can, so that older releases open it.
const ONE_FILE: u32 = 1;
const SEVERAL_FILES: u32 = 2;

/// Everything that a link contains. Start from `Snapshot::default()`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Snapshot {
    /// The name of the file in `text`. Empty if it has none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub text: String,
    /// The files that are checked together with `text`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_files: Vec<Source>,
    pub options: Options,
    pub comparison: Option<SecondSide>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SecondSide {
    /// Empty if the new config has the same text as the old one.
    pub text: String,
    pub kubernetes_version: Option<Version>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LinkError {
    Damaged,
    CutOff,
    TooLarge,
    Newer,
}

impl Snapshot {
    /// The first file, and then the others.
    pub fn sources(&self) -> Vec<Source> {
        [&[Source::new(&self.name, &self.text)], &self.other_files[..]].concat()
    }

    /// Returns the part of a link after the `#`. It contains any secrets, unless `without_secrets` was called first.
    pub fn to_fragment(&self) -> Result<String, LinkError> {
        let json = serde_json::to_vec(self).map_err(|_| LinkError::Damaged)?;
        if json.len() > limits::INFLATED_BYTES {
            return Err(LinkError::TooLarge);
        }
        let format = if self.other_files.is_empty() { ONE_FILE } else { SEVERAL_FILES };
        let fragment = format!(
            "v{format}.{}",
            BASE64_URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, 9))
        );
        if fragment.len() > limits::LINK_BYTES { Err(LinkError::TooLarge) } else { Ok(fragment) }
    }

    /// Accepts a fragment with or without its `#`.
    pub fn from_fragment(fragment: &str) -> Result<Self, LinkError> {
        // Chat tools often include trailing punctuation in the link.
        let fragment = fragment.trim_start_matches('#').trim_end_matches(['.', ',', ')', '>', ' ', '\n']);
        let (format, body) = fragment
            .strip_prefix('v')
            .map(|rest| rest.split_once('.').unwrap_or((rest, "")))
            .ok_or(LinkError::Damaged)?;
        match format.parse::<u32>() {
            Ok(ONE_FILE | SEVERAL_FILES) if fragment.len() > limits::LINK_BYTES => {
                return Err(LinkError::TooLarge);
            }
            Ok(ONE_FILE | SEVERAL_FILES) => {}
            Ok(format) if format > SEVERAL_FILES => return Err(LinkError::Newer),
            _ => return Err(LinkError::Damaged),
        }
        // A truncated link still decodes up to its last whole base64 group, so it can be reported as cut off.
        let whole_groups = || BASE64_URL_SAFE_NO_PAD.decode(&body.as_bytes()[..body.len() / 4 * 4]);
        let packed = BASE64_URL_SAFE_NO_PAD
            .decode(body)
            .or_else(|_| whole_groups())
            .map_err(|_| LinkError::Damaged)?;
        let json = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&packed, limits::INFLATED_BYTES)
            .map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => LinkError::TooLarge,
            TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => LinkError::CutOff,
            _ => LinkError::Damaged,
        })?;
        serde_json::from_slice(&json).map_err(|_| LinkError::Damaged)
    }

    /// Returns a warning if common tools would truncate a link of this length.
    pub fn length_warning(link_length: usize) -> Option<String> {
        const FITS_CHAT: usize = 2000;
        (link_length > FITS_CHAT).then(|| format!("This link has {link_length} characters. Some chat tools cut links at {FITS_CHAT}; share an excerpt, or put the link into an issue."))
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Damaged => "this link is damaged",
            Self::CutOff => "this link is cut off, perhaps by a chat tool",
            Self::TooLarge => "this is too large for a link",
            Self::Newer => "this link was made by a newer release of kubeargs",
        })
    }
}

impl std::error::Error for LinkError {}
