//! The file that `fix` or `convert` edits, and its encoding.

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use kubeargs_core::Source;

use crate::error::{Error, Result};
use crate::input;

pub struct Original<'a> {
    pub source: Source,
    pub path: &'a Path,
    pub bytes: Vec<u8>,
    encoding: &'static Encoding,
    mark_length: usize,
}

impl<'a> Original<'a> {
    /// Rejects a file that could not be written back byte for byte.
    pub fn read(path: &'a Path) -> Result<Self> {
        let bytes = input::read_bytes(path)?;
        if input::is_truncated(&bytes) {
            return Err(Error::TooLargeToEdit(input::name_of(path)));
        }
        let source = Source::from_bytes(input::name_of(path), &bytes);
        let (encoding, mark_length) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
        let original = Self { source, path, bytes, encoding, mark_length };
        if original.encode(original.source.text()) != original.bytes {
            return Err(Error::InvalidEncoding(input::name_of(path)));
        }
        Ok(original)
    }

    /// Encodes the text as the file was encoded. `encoding_rs` has no encoder for UTF-16.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = text.trim_start_matches('\u{feff}');
        let mut bytes = self.bytes[..self.mark_length].to_vec();
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend(text.bytes());
        }
        bytes
    }

    /// Where a file that the config needs is written: in the config's folder.
    pub fn path_beside(&self, file: &Source) -> PathBuf {
        self.path.with_file_name(file.name().rsplit('/').next().unwrap_or_default())
    }
}
