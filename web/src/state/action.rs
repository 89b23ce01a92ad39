//! All that can happen on the page.

use kubeargs_core::{Location, Report, Snapshot, Source, Version};

use super::Arrival;
use crate::commands::Selection;
use crate::engine::WorkerError;
use crate::examples::Example;
use crate::shared::Shared;
use crate::workspace::{EntryId, Opened, OptionChange};

pub enum Action {
    Edit(Typed),
    MoveCursor(usize),
    GoTo(Location),

    ShowFile(usize),
    AddFile,
    RenameFile(String),
    RemoveFile(usize),
    OpenFiles(Opened),

    LoadExample(&'static Example),
    Clear,
    Rewrite(Rewrite),
    Undo,
    Restore(EntryId),
    Arrive(Arrival),
    ShowInAddress(String),

    ChangeOption(OptionChange),
    ToggleComparison,
    EditSecondSide(Typed),
    OpenSecondSide(Opened),
    CompareWithVersion(Option<Version>),

    Receive(Shared<Snapshot>, Result<Report, WorkerError>),
    SelectCommand(Selection),
    SelectEncryption,
    ToggleDefaults,

    Alert(&'static str),
    DismissAlerts,
    DismissNote,
}

/// The text of a file after the user's edit.
pub struct Typed {
    pub file_id: u32,
    pub text: String,
    /// Next to nothing of the old text is left, as after pasting over all of it.
    pub replaces_all: bool,
    /// Empty unless the edit was a paste.
    pub pasted: String,
}

/// The result of a fix or a conversion.
#[derive(Clone)]
pub struct Rewrite {
    /// The open files that change. The first is shown afterwards.
    pub files: Vec<Source>,
    /// Each is named by its path on the node.
    pub new_files: Vec<Source>,
    pub note: String,
}
