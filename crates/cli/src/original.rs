//! The file that `fix` or `convert` edits, and how the result is written back.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use kubeargs_core::Source;

use crate::error::{Error, Result};
use crate::input;

pub struct Original<'a> {
    pub source: Source,
    path: &'a Path,
    encoding: &'static Encoding,
    byte_order_mark: Vec<u8>,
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
        let original = Self { source, path, encoding, byte_order_mark: bytes[..mark_length].to_vec() };
        if original.encode(original.source.text()) != bytes {
            return Err(Error::InvalidEncoding(input::name_of(path)));
        }
        Ok(original)
    }

    /// Encodes the text as the file was encoded. `encoding_rs` has no encoder for UTF-16.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = text.trim_start_matches('\u{feff}');
        let mut bytes = self.byte_order_mark.clone();
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend(text.bytes());
        }
        bytes
    }

    pub fn overwrite(&self, text: &str) -> Result<()> {
        if text == self.source.text() {
            return Ok(());
        }
        replace_file(self.path, &self.encode(text))
            .map_err(|source| Error::Write { path: self.path.into(), source })
    }

    /// Writes another file into the same folder, and returns its path. Never overwrites one.
    pub fn write_sibling(&self, file: &Source) -> Result<PathBuf> {
        let path = self.path.with_file_name(file.name().rsplit('/').next().unwrap_or_default());
        let bytes = file.text().as_bytes();
        if fs::read(&path).ok().as_deref() != Some(bytes) {
            fs::File::create_new(&path)
                .and_then(|mut created| created.write_all(bytes))
                .map_err(|source| Error::Write { path: path.clone(), source })?;
        }
        Ok(path)
    }
}

/// Replaces the file atomically. Follows symlinks, and keeps the mode and the owner.
fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = path.canonicalize()?;
    let metadata = fs::metadata(&target)?;
    let mut temporary = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    temporary.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can change the owner. Other users normally own the file already.
        let _ = fchown(temporary.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    temporary.as_file().set_permissions(metadata.permissions())?;
    temporary.as_file().sync_all()?;
    Ok(temporary.persist(target).map(drop)?)
}
