//! Everything that one entry of the browser's history keeps: the files, the options and what is in view.

mod draft;
mod file;
mod opening;
mod options;

use kubeargs_core::{Options, SecondSide, Snapshot, Source};
use serde::{Deserialize, Serialize};

pub use draft::Draft;
pub use file::{File, UNTITLED, base_name, free_name};
pub use opening::{MAX_BYTES, Opened};
pub use options::{OptionChange, is_ip};

use crate::commands::Selection;
use crate::examples::{EXAMPLES, Example};

/// Identifies a history entry. It grows with the clock, so two visits in one tab never use the same.
pub type EntryId = u64;

#[derive(Clone)]
pub struct Workspace {
    /// Never empty, and each has its own name.
    pub files: Vec<File>,
    pub options: Options,
    /// It is kept while the comparison is closed.
    pub second_side: SecondSide,
    pub is_comparing: bool,
    /// The link in the address bar, after its `#`. Any change empties it, as the link then holds something else.
    pub fragment: String,
    pub entry: Entry,
    pub view: View,
}

/// Where a workspace came from.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// 0 in a draft of the first release.
    pub id: EntryId,
    /// What Undo restores.
    pub previous: Option<EntryId>,
    /// Says what the last step did.
    pub note: String,
    /// The title of the example, until the user's own text replaces it.
    pub example: Option<String>,
    /// The user has typed or opened something. A fix doesn't count.
    pub is_edited: bool,
    /// The link in the address bar couldn't be opened, so the files are not from it.
    pub has_failed_link: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// A position in `Workspace::files`.
    pub file: usize,
    pub selection: Option<Selection>,
    pub shows_encryption: bool,
    pub unfolds_defaults: bool,
}

impl Default for Workspace {
    fn default() -> Self {
        Self::from_snapshot(Snapshot::default())
    }
}

impl Workspace {
    pub fn from_snapshot(snapshot: Snapshot) -> Self {
        let mut files = Vec::new();
        for source in snapshot.sources() {
            files.push(File::new(&free_name(source.name(), &files), source.text()));
        }
        Self {
            files,
            options: snapshot.options,
            is_comparing: snapshot.comparison.is_some(),
            second_side: snapshot.comparison.unwrap_or_default(),
            fragment: String::new(),
            entry: Entry::default(),
            view: View::default(),
        }
    }

    pub fn from_example(example: &Example) -> Self {
        let mut workspace = Self::from_snapshot(example.snapshot());
        workspace.entry.example = Some(example.title.to_owned());
        workspace
    }

    /// What is checked, and what a link is made from.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        (snapshot.name, snapshot.text) = (self.files[0].name.clone(), self.files[0].text.to_string());
        snapshot.other_files =
            self.files[1..].iter().map(|file| Source::new(&file.name, &*file.text)).collect();
        snapshot.options = self.options.clone();
        snapshot.options.node_ip.take_if(|ip| !is_ip(ip));
        snapshot.comparison = self.is_comparing.then(|| self.second_side.clone());
        snapshot
    }

    pub fn shown_file(&self) -> &File {
        &self.files[self.view.file]
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.files.iter().position(|file| file.name == name)
    }

    pub fn example(&self) -> Option<&'static Example> {
        EXAMPLES.iter().find(|example| Some(example.title) == self.entry.example.as_deref())
    }

    /// Whether replacing it would take away something that the user wrote or opened.
    pub fn has_own_text(&self) -> bool {
        let has_text = !self.files.iter().all(File::is_blank) || !self.second_side.text.trim().is_empty();
        has_text && (self.entry.example.is_none() || self.entry.is_edited)
    }

    pub fn has_same_content(&self, other: &Self) -> bool {
        let is_same = |(own, other): (&File, &File)| (&own.name, &own.text) == (&other.name, &other.text);
        (self.files.len(), &self.options, &self.second_side)
            == (other.files.len(), &other.options, &other.second_side)
            && self.files.iter().zip(&other.files).all(is_same)
    }

    /// Adds the file under a free name, and shows it.
    pub fn add(&mut self, file: File) {
        self.view.file = self.files.len();
        self.files.push(File { name: free_name(&file.name, &self.files), ..file });
    }

    /// Removing the last file leaves an empty one.
    pub fn remove(&mut self, position: usize) {
        if position == 0 {
            self.leave_example();
        }
        self.files.remove(position);
        if self.files.is_empty() {
            self.add(File::new(UNTITLED, ""));
        }
        self.view.file = (self.view.file - usize::from(position < self.view.file)).min(self.files.len() - 1);
    }

    pub fn rename_shown_file(&mut self, name: &str) -> Result<(), String> {
        if name.is_empty() || name != base_name(name) || name.contains(char::is_control) {
            return Err("The file wasn't renamed. A name can't be empty or contain a slash.".into());
        }
        if self.position(name).is_some() {
            return Err(format!("The file wasn't renamed, because `{name}` is already open."));
        }
        self.files[self.view.file].name = name.to_owned();
        Ok(())
    }

    /// Takes away all that came with the example or was set for its text, apart from the first file.
    pub fn leave_example(&mut self) {
        let Some(example) = self.example().map(Self::from_example) else { return };
        let (first, is_edited) = (self.files[0].id, self.entry.is_edited);
        let is_from_example =
            |file: &File| example.files.iter().any(|own| (&own.name, &own.text) == (&file.name, &file.text));
        self.files.retain(|file| file.id == first || is_edited && !is_from_example(file));
        if self.files[0].name == example.files[0].name {
            self.files[0].name = free_name(UNTITLED, &self.files);
        }

        let chosen = std::mem::take(&mut self.options);
        (self.options.node_name, self.options.node_ip) = (chosen.node_name, chosen.node_ip);
        self.options.kubernetes_version =
            chosen.kubernetes_version.filter(|version| Some(*version) != example.options.kubernetes_version);
        if example.is_comparing && self.second_side == example.second_side {
            (self.second_side, self.is_comparing) = (SecondSide::default(), false);
        }
        self.view = View { unfolds_defaults: self.view.unfolds_defaults, ..View::default() };
        self.entry.example = None;
    }
}
