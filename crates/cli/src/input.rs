//! Reads files and standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use kubeargs_core::Source;

/// Enough for the core to see that its own limit is passed, even in UTF-16.
const MOST_BYTES: u64 = 21 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// No path means standard input, unless that would only wait at a terminal.
pub fn or_stdin(paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    match paths {
        [] if io::stdin().is_terminal() => Err(io::Error::other("name a file, or pipe one in")),
        [] => Ok(vec!["-".into()]),
        _ => Ok(paths.to_vec()),
    }
}

pub fn read(path: &Path) -> io::Result<Source> {
    Ok(Source::from_bytes(name_of(path), &read_bytes(path)?))
}

pub fn name_of(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.to_string_lossy().into_owned() }
}

/// Whether reading stopped before the file did.
pub fn is_cut(bytes: &[u8]) -> bool {
    bytes.len() as u64 >= MOST_BYTES
}

pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = if is_stdin(path) {
        io::stdin().take(MOST_BYTES).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(MOST_BYTES) as usize + 1);
            file.take(MOST_BYTES).read_to_end(&mut bytes)
        })
    };
    outcome
        .map_err(|error| io::Error::new(error.kind(), format!("can't read {}: {error}", path.display())))?;
    Ok(bytes)
}
