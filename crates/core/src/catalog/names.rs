//! The names that flags take: gates, admission plugins, controllers, cipher suites and API versions.

use std::sync::LazyLock;

use super::{
    Absence, NEWEST_DOCUMENTED, Program, Releases, etcd, newest_measured, oldest_measured, overlay, rows,
};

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
    releases: Releases,
    /// For a gate: stage, default and lock.
    details: [&'static str; 3],
}

/// Sorted by kind and name. If two rows cover the same release, the later one wins.
static NAMES: LazyLock<Vec<Name>> = LazyLock::new(|| {
    let generated = [include_str!("../../data/names.tsv"), include_str!("../../data/documented.tsv")];
    let generated = generated.into_iter().flat_map(rows).filter_map(|(releases, mut row)| {
        let (kind, name) = (row.next()?, row.next()?);
        Some(Name { kind, name, releases, details: std::array::from_fn(|_| row.next().unwrap_or_default()) })
    });
    let bare = |kind, name, releases| Name { kind, name, releases, details: [""; 3] };
    let hand_written = ["gate", "controller"].into_iter().flat_map(|kind| {
        overlay::of_kind(kind)
            .flat_map(move |row| row.words(0).map(move |name| bare(kind, name, row.releases)))
    });
    let of_etcd = etcd::facts("gate").map(|(releases, name)| bare("etcd-gate", name, releases));
    let mut names: Vec<Name> = hand_written.chain(generated).chain(of_etcd).collect();
    names.sort_by_key(|name| (name.kind, name.name));
    names
});

fn rows_of(kind: &str, name: &str) -> &'static [Name] {
    let rest = &NAMES[NAMES.partition_point(|row| (row.kind, row.name) < (kind, name))..];
    &rest[..rest.iter().take_while(|row| (row.kind, row.name) == (kind, name)).count()]
}

impl Program {
    pub fn name(self, kind: NameKind, name: &str) -> Result<&'static Name, Absence> {
        let rows = rows_of(self.own_kind(kind), name);
        let releases = rows.iter().fold(Releases::default(), |all, row| all.union(row.releases));
        if let Some(etcd) = self.etcd {
            return rows.iter().find(|row| row.releases.lists(etcd.index)).ok_or(etcd.absence(releases));
        }
        let listed = rows.iter().rfind(|row| row.releases.lists(self.minor));
        let found = listed.or_else(|| rows.iter().rfind(|row| row.releases.covers(self.minor)));
        match found {
            Some(row) if !Absence::is_removed_by(kind.column(), name, self.minor) => Ok(row),
            _ => Err(Absence::of(kind.column(), name, releases, self.minor)),
        }
    }

    pub fn names(self, kind: NameKind) -> impl Iterator<Item = &'static Name> {
        let own = self.own_kind(kind);
        let groups = NAMES.chunk_by(|a, b| (a.kind, a.name) == (b.kind, b.name));
        groups
            .filter(move |rows| rows[0].kind == own)
            .filter_map(move |rows| self.name(kind, rows[0].name).ok())
    }

    /// The value that a feature gate is locked to, if any.
    pub fn lock(self, gate: &Name) -> Option<bool> {
        let minor = self.minor.min(NEWEST_DOCUMENTED);
        let documented =
            overlay::of_kind("locked").find(|row| row.column(0) == gate.name && row.releases.lists(minor));
        let measured = (gate.details[2] == "locked" && minor >= oldest_measured()).then_some(gate.details[1]);
        documented.map(|row| row.column(1)).or(measured).map(|value| value == "true")
    }

    /// Why another project's data says that this gate can't be set. Completes "it is reportedly …".
    pub fn unverified_claim(self, gate: &str, value: bool) -> Option<String> {
        let claim = |kind| {
            rows_of(kind, gate)
                .iter()
                .find(|row| row.releases.first() <= self.minor && self.minor > newest_measured())
        };
        let locked = claim("said-locked").filter(|row| row.details[0] != value.to_string());
        (claim("said-removed").map(|row| format!("removed in 1.{}", row.releases.first())))
            .or(locked.map(|row| format!("locked to {} from 1.{}", row.details[0], row.releases.first())))
    }

    fn own_kind(self, kind: NameKind) -> &'static str {
        if self.etcd.is_some() && kind == NameKind::Gate { "etcd-gate" } else { kind.column() }
    }
}

impl Name {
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
