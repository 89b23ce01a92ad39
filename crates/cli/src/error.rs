//! What stops a command from doing its job. Problems in a config are diagnostics, not errors of this kind.

use std::io;
use std::path::PathBuf;

use kubeargs_core::LinkError;

use crate::edit::WriteFailure;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no input: pass a file or folder, or pipe a config to standard input")]
    NoInput,
    #[error("{0} needs a file, not standard input")]
    NeedsFile(&'static str),
    #[error(
        "--write and --diff don't work with this target, because it produces a snippet, not a whole file"
    )]
    SnippetInPlace,
    #[error("several files need --write or --diff, because only one config can be printed")]
    SeveralToPrint,
    #[error("can't edit {0}: the file is too large")]
    TooLargeToEdit(String),
    #[error("can't edit {0} without corrupting it: it must be UTF-8, or UTF-16 with a byte order mark")]
    InvalidEncoding(String),
    #[error("can't compare a file with a folder")]
    FileAndFolder,
    #[error("{0} has no control-plane config")]
    NothingInFolder(PathBuf),
    #[error("{path}:{line}:{column}: {message}")]
    Project { path: PathBuf, line: usize, column: usize, message: String },
    #[error("can't read {path}: {source}")]
    Read { path: PathBuf, source: io::Error },
    #[error("can't write {path}: {source}; no file was changed")]
    Write { path: PathBuf, source: WriteFailure },
    #[error("can't write {path}: {source}; {changed} was already written, and can't be restored")]
    PartlyWritten { path: PathBuf, source: WriteFailure, changed: PathBuf },
    #[error(transparent)]
    Walk(#[from] ignore::Error),
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error("can't write the output: {0}")]
    Output(#[from] io::Error),
}
