//! Gathers the diagnostics of many clusters, so that a fault in a file that they share is reported once.

use std::collections::HashMap;

use kubeargs_core::{Code, Diagnostic, InputSet, Location, Severity};

#[derive(Default)]
pub struct Findings {
    all: Vec<Diagnostic>,
    positions: HashMap<(Code, Severity, Location, String), usize>,
}

impl Findings {
    /// `file` is the set's first. A cluster is named only where the diagnostic's place doesn't show it.
    pub fn add(&mut self, set: &InputSet, file: &str, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        let is_joined = set.scans().nth(1).is_some();
        let is_elsewhere = |place: &Location| !set.has_whole_file() || is_joined && place.file != file;
        self.add_for(set.name(), is_elsewhere, diagnostics);
    }

    pub fn add_for(
        &mut self,
        cluster: &str,
        is_named: impl Fn(&Location) -> bool,
        diagnostics: impl IntoIterator<Item = Diagnostic>,
    ) {
        let earlier = self.all.len();
        for one in diagnostics {
            let key = (one.code, one.severity, one.location.clone(), without_releases(&one.message));
            let mut position = *self.positions.entry(key).or_insert(self.all.len());
            let name = is_named(&one.location).then_some(cluster);
            if position >= earlier {
                position = self.all.len();
                self.all.push(one);
            }
            let clusters = &mut self.all[position].clusters;
            clusters.extend(
                name.filter(|name| clusters.last().is_none_or(|last| last != name)).map(str::to_owned),
            );
        }
    }

    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.all
    }
}

/// Clusters on different releases can have the same fault.
fn without_releases(message: &str) -> String {
    let is_release = |word: &&str| {
        word.contains('.') && word.chars().all(|one| one.is_ascii_digit() || ".,:".contains(one))
    };
    message.split(' ').filter(|word| !is_release(word)).collect()
}
