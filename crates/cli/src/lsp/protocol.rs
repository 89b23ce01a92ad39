//! The parts of the protocol's messages that the server reads.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::output::ci::uri_of;

/// Both count from 0, and `character` counts UTF-16 code units.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

/// The parameters of a message about a document, with those of its own method.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct About<T> {
    pub text_document: TextDocument,
    #[serde(flatten)]
    pub own: T,
}

#[derive(Deserialize)]
pub struct TextDocument {
    pub uri: String,
    pub version: Option<i64>,
    pub text: Option<String>,
}

#[derive(Deserialize)]
pub struct At {
    pub position: Position,
}

#[derive(Deserialize)]
pub struct Within {
    pub range: Range,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    #[serde(default)]
    pub content_changes: Vec<Change>,
}

#[derive(Deserialize)]
pub struct Change {
    /// `None` for the whole text.
    pub range: Option<Range>,
    pub text: String,
}

/// What the editor can do, and which folders it has open.
#[derive(Default)]
pub struct Client {
    pub folders: Vec<PathBuf>,
    pub takes_snippets: bool,
    pub creates_files: bool,
    pub watches_files: bool,
}

impl Client {
    pub fn of(params: &Value) -> Self {
        let (document, workspace) =
            (&params["capabilities"]["textDocument"], &params["capabilities"]["workspace"]);
        let mut folders = folders_in(&params["workspaceFolders"]);
        if folders.is_empty() {
            folders.extend(params["rootUri"].as_str().and_then(path_of));
        }
        let operations = workspace["workspaceEdit"]["resourceOperations"].as_array();
        Self {
            folders,
            takes_snippets: document["completion"]["completionItem"]["snippetSupport"] == true,
            creates_files: operations.is_some_and(|all| all.contains(&"create".into())),
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
        }
    }
}

pub fn folders_in(list: &Value) -> Vec<PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|folder| path_of(folder["uri"].as_str()?)).collect()
}

/// `None` for a document that is not a local file, such as one that was never saved.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = uri.strip_prefix("file://")?;
    let path = percent_decode_str(path.strip_prefix("localhost").unwrap_or(path)).decode_utf8_lossy();
    let path = Path::new(if cfg!(windows) { path.trim_start_matches('/') } else { &path });
    path.is_absolute().then(|| path.into())
}

pub fn uri_for(path: &Path) -> String {
    let path = path.to_string_lossy();
    uri_of(&format!("/{}", path.trim_start_matches(r"\\?\").trim_start_matches('/')))
}
