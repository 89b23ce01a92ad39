//! The names that flags take: gates, admission plugins, controllers, cipher suites and API versions.

use std::sync::LazyLock;

use super::{Absence, Program, Releases, etcd, nearest_known, oldest_measured, overlay, rows};
use crate::base::Order;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Gate,
    Plugin,
    Controller,
    Cipher,
    Api,
}

#[derive(Clone, Copy)]
pub struct Name {
    kind: &'static str,
    pub name: &'static str,
    pub(super) releases: Releases,
    /// For a gate: stage, default, lock, and the gates that it needs. An `emulated` row ends in versions instead.
    details: [&'static str; 4],
}

/// Sorted by kind and name.
static NAMES: LazyLock<Vec<Name>> = LazyLock::new(|| {
    let generated = [include_str!("../../data/names.tsv"), include_str!("../../data/preview.tsv")];
    let generated = generated.into_iter().flat_map(rows);
    let generated = generated.filter_map(|(releases, mut row)| Name::parse(row.next()?, releases, row));
    let emulated = overlay::of_kind("emulated")
        .filter_map(|row| Name::parse("emulated", row.releases, row.columns_from(0)));
    let bare = |kind, name, releases| Name { kind, name, releases, details: [""; 4] };
    let aliases = overlay::of_kind("controller")
        .flat_map(|row| row.words(0).map(move |name| bare("controller", name, row.releases)));
    let of_etcd = etcd::facts("gate").map(|(releases, name)| bare("etcd-gate", name, releases));
    let mut names: Vec<Name> = generated.chain(emulated).chain(aliases).chain(of_etcd).collect();
    names.order_by_key(|name| (name.kind, name.name));
    names
});

pub(super) fn rows_of(kind: &str, name: &str) -> &'static [Name] {
    let rest = &NAMES[NAMES.partition_point(|row| (row.kind, row.name) < (kind, name))..];
    &rest[..rest.iter().take_while(|row| (row.kind, row.name) == (kind, name)).count()]
}

impl Program {
    pub fn name(self, kind: NameKind, name: &str) -> Result<&'static Name, Absence> {
        self.among(rows_of(self.own_kind(kind), name), kind, name)
    }

    /// Picks this release's row from all the rows of a name.
    fn among(self, rows: &'static [Name], kind: NameKind, name: &str) -> Result<&'static Name, Absence> {
        let releases = rows.iter().fold(Releases::default(), |all, row| all.union(row.releases));
        if let Some(etcd) = self.etcd {
            return rows.iter().find(|row| row.releases.lists(etcd.index)).ok_or(etcd.absence(releases));
        }
        let in_release = |minor| rows.iter().find(|row| row.releases.lists(minor));
        let found = in_release(self.minor).or_else(|| in_release(nearest_known(self.minor)));
        found.ok_or_else(|| Absence::of(kind.column(), name, releases, self.minor))
    }

    pub fn names(self, kind: NameKind) -> impl Iterator<Item = &'static Name> {
        let own = self.own_kind(kind);
        let rest = &NAMES[NAMES.partition_point(|row| row.kind < own)..];
        let groups = rest[..rest.partition_point(|row| row.kind == own)].chunk_by(|a, b| a.name == b.name);
        groups.filter_map(move |rows| self.among(rows, kind, rows[0].name).ok())
    }

    /// The value that a feature gate is locked to, if any.
    pub fn lock(self, gate: &Name) -> Option<bool> {
        gate.is_on_by_default().filter(|_| gate.details[2] == "locked" && self.minor >= oldest_measured())
    }

    /// Why a pre-release's changelog says that a gate can't have this value. Completes "it is expected to be …".
    pub fn announced_change(self, gate: &str, value: bool, emulated: Option<u16>) -> Option<String> {
        let announced = |kind, minor: u16| {
            rows_of(kind, gate).iter().map(|row| row.releases.first()).find(|release| *release <= minor)
        };
        if let Some(release) = announced("to-be-removed", self.minor) {
            return Some(format!("removed in 1.{release}"));
        }
        let release = announced("to-be-locked-on", emulated?)?;
        (!value).then(|| format!("locked to true in 1.{release}"))
    }

    fn own_kind(self, kind: NameKind) -> &'static str {
        if self.etcd.is_some() && kind == NameKind::Gate { "etcd-gate" } else { kind.column() }
    }
}

/// Whether any release has a feature gate or an admission plugin of this name.
pub fn is_gate_or_plugin(name: &str) -> bool {
    [NameKind::Gate, NameKind::Plugin].iter().any(|kind| !rows_of(kind.column(), name).is_empty())
}

impl Name {
    fn parse(
        kind: &'static str,
        releases: Releases,
        mut row: impl Iterator<Item = &'static str>,
    ) -> Option<Self> {
        let name = row.next()?;
        Some(Self { kind, name, releases, details: std::array::from_fn(|_| row.next().unwrap_or_default()) })
    }

    pub(super) fn needs(&self) -> impl Iterator<Item = &'static str> {
        self.details[3].split_whitespace()
    }

    pub(super) fn emulated_versions(&self) -> Releases {
        Releases::parse(self.details[3])
    }

    pub fn stage(&self) -> &'static str {
        self.details[0]
    }

    pub fn is_on_by_default(&self) -> Option<bool> {
        self.details[1].parse().ok()
    }

    pub fn is_insecure(&self) -> bool {
        self.details[0] == "insecure"
    }
}

impl NameKind {
    /// The kind of name that a list flag's items are.
    pub fn of_items(flag: &str) -> Option<Self> {
        match flag {
            "feature-gates" => Some(Self::Gate),
            "enable-admission-plugins" | "disable-admission-plugins" | "admission-control" => {
                Some(Self::Plugin)
            }
            "controllers" => Some(Self::Controller),
            "tls-cipher-suites" => Some(Self::Cipher),
            _ => None,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Gate => "feature gate",
            Self::Plugin => "admission plugin",
            Self::Controller => "controller",
            Self::Cipher => "cipher suite",
            Self::Api => "API version",
        }
    }

    /// The name of this kind in the data files.
    fn column(self) -> &'static str {
        match self {
            Self::Gate => "gate",
            Self::Plugin => "plugin",
            Self::Controller => "controller",
            Self::Cipher => "cipher",
            Self::Api => "api",
        }
    }
}
