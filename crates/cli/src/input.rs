//! Reads files and standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use kubeargs_core::Source;

use crate::error::{Error, Result};

/// Reading stops here. That is enough for the core to report a file over its size limit, even in UTF-16.
const MAX_BYTES: u64 = 21 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// No path means standard input, unless that is a terminal, where the command would seem to hang.
pub fn or_stdin(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    match paths {
        [] if io::stdin().is_terminal() => Err(Error::NoInput),
        [] => Ok(vec!["-".into()]),
        _ => Ok(paths.to_vec()),
    }
}

pub fn read(path: &Path) -> Result<Source> {
    Ok(Source::from_bytes(name_of(path), &read_bytes(path)?))
}

/// An absolute path without symlinks, as far as the folder exists.
pub fn real_folder(folder: &Path) -> PathBuf {
    let folder = folder.join(".");
    folder.canonicalize().or_else(|_| std::path::absolute(&folder)).unwrap_or(folder)
}

pub fn name_of(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.to_string_lossy().into_owned() }
}

/// Whether reading stopped before the end of the file.
pub fn is_truncated(bytes: &[u8]) -> bool {
    bytes.len() as u64 >= MAX_BYTES
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let result = if is_stdin(path) {
        io::stdin().take(MAX_BYTES).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(MAX_BYTES) as usize + 1);
            file.take(MAX_BYTES).read_to_end(&mut bytes)
        })
    };
    result.map_err(|source| Error::Read { path: path.into(), source })?;
    Ok(bytes)
}
