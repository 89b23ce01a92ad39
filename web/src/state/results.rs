//! The latest report, and the earlier one that stands in for it while the text is broken.

use kubeargs_core::{Code, Report, Snapshot};

use crate::engine::WorkerError;
use crate::shared::Shared;

#[derive(Clone, Default)]
pub struct Results {
    /// The input that `latest` or `error` is for. It is an earlier one while the worker is busy.
    pub input: Option<Shared<Snapshot>>,
    pub latest: Option<Shared<Report>>,
    pub error: Option<WorkerError>,
    /// The reports to take the flags and the EncryptionConfigurations from.
    pub flags: Option<Shown>,
    pub encryption: Option<Shown>,
    last_readable: Option<Checked>,
    /// The latest one whose EncryptionConfiguration kube-apiserver would load.
    last_valid_encryption: Option<Checked>,
}

#[derive(Clone, PartialEq)]
pub struct Shown {
    pub report: Shared<Report>,
    /// It is for an earlier text, because the current one is broken.
    pub is_stale: bool,
}

#[derive(Clone)]
struct Checked {
    input: Shared<Snapshot>,
    report: Shared<Report>,
}

impl Results {
    pub fn receive(&mut self, input: Shared<Snapshot>, result: Result<Report, WorkerError>) {
        self.error = result.as_ref().err().copied();
        self.latest = result.ok().map(Shared::new);
        let checked = self.latest.clone().map(|report| Checked { input: input.clone(), report });
        let current = self.latest.clone().map(|report| Shown { report, is_stale: false });
        let readable = self.latest.as_deref().filter(|report| !report.unreadable);
        let is_rejected = self.latest.as_deref().is_none_or(rejects_encryption);

        if readable.is_some() {
            self.last_readable = checked.clone().filter(|checked| !checked.report.documents.is_empty());
        }
        if !is_rejected {
            self.last_valid_encryption = checked.filter(|checked| !checked.report.encryption.is_empty());
        }
        let stand_in = |earlier: &Option<Checked>, is_needed: bool| {
            let earlier =
                earlier.as_ref().filter(|earlier| is_needed && earlier.input.options == input.options)?;
            (readable.is_some() || earlier.stands_for(&input))
                .then(|| Shown { report: earlier.report.clone(), is_stale: true })
        };
        self.flags = stand_in(&self.last_readable, readable.is_none()).or(current.clone());
        self.encryption = stand_in(&self.last_valid_encryption, is_rejected)
            .or(current)
            .filter(|shown| !shown.report.encryption.is_empty());
        self.input = Some(input);
    }
}

/// Whether kube-apiserver would reject what may be an EncryptionConfiguration.
fn rejects_encryption(report: &Report) -> bool {
    if report.encryption.is_empty() {
        // A misspelt kind leaves no document, but is still meant as one.
        return report.unreadable || report.documents.is_empty() && !report.is_unrelated;
    }
    let has_syntax_error = |file: &str| {
        report.diagnostics.iter().any(|one| one.code == Code::Syntax && one.location.file == file)
    };
    report.encryption.iter().any(|file| !file.loads || has_syntax_error(&file.location.file))
}

impl Checked {
    /// Whether `broken` is this input with one file in the middle of an edit.
    fn stands_for(&self, broken: &Snapshot) -> bool {
        let (old, new) = (self.input.sources(), broken.sources());
        let changed = Vec::from_iter(old.iter().zip(&new).filter(|(old, new)| old != new));
        let ([(old, new)], true) = (&changed[..], old.len() == new.len()) else { return false };
        let had_result = self.report.documents.iter().any(|document| document.location.file == new.name());
        let (old, new) = (kinds(old.text()), kinds(new.text()));
        had_result && (old.is_empty() && new.is_empty() || old.iter().any(|kind| new.contains(kind)))
    }
}

/// Broken text has no tree, so this goes by the lines that name a kind or a Terraform resource.
fn kinds(text: &str) -> Vec<&str> {
    const MAX_KINDS: usize = 100;
    let named = text.lines().filter_map(|line| line.strip_prefix("kind:").or(line.strip_prefix("resource ")));
    let names = named
        .filter_map(|rest| rest.split(|next: char| !next.is_alphanumeric()).find(|word| !word.is_empty()));
    names.take(MAX_KINDS).collect()
}
