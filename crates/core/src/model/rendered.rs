//! The results of checking and rendering documents.

use super::{Document, Encryption, Invocation, ReadAs, ServerFile};
use crate::base::Component;
use crate::catalog::Target;

#[derive(Default)]
#[must_use]
pub struct Rendered {
    /// A document inside another one comes after it.
    pub checked: Vec<Checked>,
    pub invocations: Vec<Invocation>,
    pub encryption: Vec<Encryption>,
    /// The files that are not known to belong to one API server.
    pub loose_files: Vec<ServerFile>,
}

/// A document that was checked.
pub struct Checked {
    /// What the report calls it.
    pub name: String,
    pub document: Document,
    pub target: Target,
    /// The `apiVersion` that it was read as, if it has a usable one.
    pub api_version: Option<&'static str>,
    /// The format that it was taken for, if the same text could be of another.
    pub read_as: Option<ReadAs>,
}

impl Checked {
    pub fn new(document: &Document, target: Target) -> Self {
        Self {
            name: document.kind.name.to_owned(),
            document: document.clone(),
            target,
            api_version: None,
            read_as: None,
        }
    }

    /// Whether the document has no `kind`, so that its kind was guessed.
    pub fn is_fragment(&self) -> bool {
        self.document.within.is_some() || self.document.is_command_line
    }
}

impl Rendered {
    /// Every flag, with the component that gets it.
    pub fn flags(&self) -> Vec<(Component, String)> {
        let flags = self
            .invocations
            .iter()
            .flat_map(|one| one.args.iter().map(|arg| (one.program.component, arg.text.clone())));
        flags.collect()
    }

    pub fn append(&mut self, mut other: Self) {
        self.checked.append(&mut other.checked);
        self.invocations.append(&mut other.invocations);
        self.encryption.append(&mut other.encryption);
        self.loose_files.append(&mut other.loose_files);
    }

    /// Records that the API servers among the invocations load these files.
    pub fn load(&mut self, files: &[ServerFile]) {
        let servers = self.invocations.iter_mut().filter(|one| one.program.component == Component::ApiServer);
        servers.for_each(|server| server.setup.loaded = files.to_vec());
    }
}

impl From<Checked> for Rendered {
    fn from(checked: Checked) -> Self {
        Self { checked: vec![checked], ..Self::default() }
    }
}

impl From<Vec<Invocation>> for Rendered {
    fn from(invocations: Vec<Invocation>) -> Self {
        Self { invocations, ..Self::default() }
    }
}

impl FromIterator<Self> for Rendered {
    fn from_iter<Parts: IntoIterator<Item = Self>>(parts: Parts) -> Self {
        let mut all = Self::default();
        parts.into_iter().for_each(|part| all.append(part));
        all
    }
}
