//! What an analysis finds. These types are also the CLI's JSON.

use serde::{Deserialize, Serialize};

use crate::base::{Component, Location, NodeRole, Version};
use crate::catalog::{Evidence, VersionSource};
use crate::diagnostic::{Code, Severity, UncheckedKind};
use crate::model::{Effective, Encryption, Origin, ReadAs};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    pub commands: Vec<Command>,
    pub encryption: Vec<Encryption>,
    /// The documents that were checked.
    pub documents: Vec<Document>,
    /// The documents of kinds that kubeargs does not check.
    pub skipped: Vec<Document>,
    /// What could not be checked, in source order.
    #[serde(default)]
    pub unchecked: Vec<Unchecked>,
    /// The releases that the documents were checked against.
    pub releases: Vec<Release>,
    /// The variables that the documents use, which `Options::variables` can fill in.
    pub variables: Vec<Variable>,
    /// Part of the text could not be read, so results may be missing.
    pub unreadable: bool,
    /// The input seems unrelated: it contains no whole document that kubeargs reads, not even a broken one.
    pub is_unrelated: bool,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    /// Adds the results of a separate analysis.
    pub fn append(&mut self, mut other: Self) {
        super::node_titles::keep_apart(&self.commands, &mut other);
        self.diagnostics.extend(other.diagnostics);
        self.commands.extend(other.commands);
        self.encryption.extend(other.encryption);
        self.documents.extend(other.documents);
        self.skipped.extend(other.skipped);
        self.unchecked.extend(other.unchecked);
        self.releases.extend(other.releases);
        self.variables.extend(other.variables);
        self.is_unrelated &= other.is_unrelated;
        self.unreadable |= other.unreadable;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    #[serde(flatten)]
    pub location: Location,
    pub message: String,
    /// A short label for the location.
    pub label: Option<String>,
    pub related: Vec<Related>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// For a problem in a file that clusters of a repository share, the clusters that have it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clusters: Vec<String>,
}

impl Diagnostic {
    pub(crate) fn new(code: Code, severity: Severity, location: Location, message: String) -> Self {
        let (label, related, notes, help, clusters) = Default::default();
        Self { code, severity, location, message, label, related, notes, help, clusters }
    }
}

/// Another location that is involved in a problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Related {
    pub location: Location,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document {
    pub kind: String,
    pub location: Location,
    /// The document has no `kind`, so its kind was guessed.
    pub is_fragment: bool,
    /// The format that it was taken for, if the same text could be of another, as with k3s and RKE2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_as: Option<ReadAs>,
}

/// Something that could not be checked. A report without problems says nothing about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unchecked {
    pub kind: UncheckedKind,
    pub location: Location,
    /// A noun phrase.
    pub what: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variable {
    pub name: String,
    pub default: Option<String>,
    /// Where it is first used.
    pub location: Location,
}

/// The Kubernetes version that a result applies to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Release {
    pub version: Version,
    pub source: VersionSource,
    /// Where the input sets the version.
    pub location: Option<Location>,
    pub evidence: Evidence,
}

/// One component's command line on one kind of node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Command {
    pub component: Component,
    pub node: NodeRole,
    /// The name of the control plane or worker group, where it has one.
    pub group: Option<String>,
    /// The node's roles, and its host or pool, such as "Worker · md-0". No two commands of a report have the same
    /// title and component.
    #[serde(default)]
    pub node_title: String,
    /// The display name of what builds the command line.
    pub installer: String,
    pub release: Release,
    /// One sentence on how this installer and release order the flags.
    pub ordering: String,
    /// In order, without the program's name.
    pub args: Vec<String>,
    /// Where each of `args` comes from.
    pub flags: Vec<Flag>,
    /// The keys of the config file that the installer writes in place of flags, each as `key: value`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub config_file: Vec<Flag>,
    /// Values that the user wrote, but that never reach the component.
    pub dropped: Vec<Dropped>,
    /// How the component interprets each repeated flag.
    pub effective: Vec<Effective>,
}

impl Command {
    /// The command for a POSIX shell, one flag on each line.
    pub fn to_shell(&self) -> String {
        let mut shell = self.component.to_string();
        for arg in &self.args {
            // An argument can't contain a NUL, and a shell would silently drop it.
            let arg = arg.replace('\0', "\u{fffd}");
            // Quoting each part separately leaves an ordinary flag without any quotes.
            let parts = arg.split('=').map(|part| match part {
                "" if !arg.is_empty() => "".into(),
                _ => shlex::try_quote(part).unwrap_or_default(),
            });
            shell += " \\\n  ";
            shell += &parts.collect::<Vec<_>>().join("=");
        }
        shell
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flag {
    pub arg: String,
    pub origin: Origin,
    pub location: Option<Location>,
    /// Short remarks, such as the default that it replaces.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dropped {
    pub arg: String,
    pub location: Location,
    pub reason: String,
}
