//! Which program reads the settings, and what each of its patch releases has.

use std::collections::HashMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::Split;
use std::sync::OnceLock;

use crate::base::Version;
use crate::catalog::{Target, rows};
use crate::model::InstallerId;

/// The Kubernetes minor releases that the data covers.
pub const RELEASES: RangeInclusive<u16> = 29..=36;

/// RKE2 is built on k3s, so the two share their settings and most of their rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distribution {
    K3s,
    Rke2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Server,
    Agent,
}

/// A command such as `rke2 server`, in one release.
#[derive(Clone, Copy)]
pub struct Release {
    pub distribution: Distribution,
    pub role: Role,
    pub target: Target,
}

/// The other columns of the rows of one kind.
pub fn facts(kind: &str) -> impl Iterator<Item = Split<'static, char>> {
    static BY_KIND: OnceLock<HashMap<&str, Vec<Split<char>>>> = OnceLock::new();
    let by_kind = BY_KIND.get_or_init(|| {
        let mut by_kind = HashMap::<_, Vec<_>>::new();
        for (_, mut columns) in rows(include_str!("../../../data/k3s.tsv")) {
            by_kind.entry(columns.next().unwrap_or_default()).or_default().push(columns);
        }
        by_kind
    });
    by_kind.get(kind).into_iter().flatten().cloned()
}

/// The first patch of each minor release that has something. Later minor releases have it too.
#[derive(Clone, Copy)]
pub struct Since(pub &'static str);

impl Since {
    pub fn covers(self, version: Version) -> bool {
        let is_later = || self.patches().last().is_some_and(|last| last.minor < version.minor);
        let own = self.patches().find(|first| first.minor == version.minor);
        self.0 == "*" || own.map_or_else(is_later, |first| version.has_patch(first.patch.unwrap_or(0)))
    }

    /// The first release that has it, of this minor release or a later one.
    pub fn first_from(self, minor: u16) -> Option<Version> {
        self.patches().find(|first| first.minor >= minor)
    }

    fn patches(self) -> impl Iterator<Item = Version> {
        self.0.split(',').filter_map(|first| first.parse().ok())
    }
}

impl Distribution {
    pub const ALL: [Self; 2] = [Self::K3s, Self::Rke2];

    /// The name of its binary, and of its folders.
    pub fn program(self) -> &'static str {
        if self == Self::K3s { "k3s" } else { "rke2" }
    }

    pub const fn id(self) -> InstallerId {
        InstallerId(if matches!(self, Self::K3s) { "k3s" } else { "RKE2" })
    }

    pub fn other(self) -> Self {
        if self == Self::K3s { Self::Rke2 } else { Self::K3s }
    }

    /// From a version such as `v1.33.4+rke2r1`, or any other text that names only one of them.
    pub fn of_version(text: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|one| text.contains(one.program()) && !text.contains(one.other().program()))
    }
}

impl fmt::Display for Distribution {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.id().0)
    }
}

impl Role {
    pub fn command(self) -> &'static str {
        if self == Self::Server { "server" } else { "agent" }
    }

    pub fn of_command(word: &str) -> Option<Self> {
        [Self::Server, Self::Agent].into_iter().find(|role| role.command() == word)
    }
}

impl Release {
    pub fn is_rke2(self) -> bool {
        self.distribution == Distribution::Rke2
    }

    /// Whether it has a change that the data names. `None` if there is no such change.
    pub fn has_change(self, name: &str) -> Option<bool> {
        let mut row = facts("change").find(|row| row.clone().next() == Some(name))?;
        Some(Since(row.nth(1)?).covers(self.target.version))
    }

    pub fn has(self, change: &str) -> bool {
        self.has_change(change) == Some(true)
    }

    /// Whether its list of settings was read. Patch releases add settings too.
    pub fn is_known(self) -> bool {
        let version = self.target.version;
        let mut newest = facts("newest").filter_map(|mut row| row.next()?.parse::<Version>().ok());
        newest.any(|newest| newest.minor == version.minor && version.patch <= newest.patch)
    }

    /// Such as "`k3s agent`".
    pub fn command(self) -> String {
        format!("`{} {}`", self.distribution.program(), self.role.command())
    }

    pub fn will_not_start(self, reason: &str) -> String {
        format!("{} will not start, because {reason}", self.distribution)
    }
}
