//! The flags of each component, by release.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::{
    Absence, EtcdRelease, NEWEST_DOCUMENTED, NameKind, Releases, etcd, nearest_known, newest_measured,
    oldest_measured, overlay, rows,
};
use crate::base::{Component, Order};

pub struct FlagFacts {
    pub name: &'static str,
    /// The type, as `--help` names it.
    pub kind: &'static str,
    pub default: &'static str,
    /// The flags that replace it, joined by commas.
    pub deprecated: Option<&'static str>,
    releases: Releases,
}

/// What happens when a flag is repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    LastWins,
    Appends,
    /// Also splits on commas.
    AppendsItems,
    Merges,
    Rejected,
}

/// One component in one release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Program {
    pub component: Component,
    pub minor: u16,
    /// Only for etcd.
    pub etcd: Option<EtcdRelease>,
}

/// Used for flags of releases that are too old to have been measured.
static UNTYPED: FlagFacts =
    FlagFacts { name: "", kind: "", default: "", deprecated: None, releases: Releases::ALL };

/// Sorted by name.
fn table(component: Component) -> &'static [FlagFacts] {
    static TABLES: [OnceLock<Vec<FlagFacts>>; 6] = [const { OnceLock::new() }; 6];
    let text = match component {
        Component::ApiServer => include_str!("../../data/flags/kube-apiserver.tsv"),
        Component::ControllerManager => include_str!("../../data/flags/kube-controller-manager.tsv"),
        Component::Scheduler => include_str!("../../data/flags/kube-scheduler.tsv"),
        Component::Etcd => include_str!("../../data/flags/etcd.tsv"),
        Component::Kubelet => include_str!("../../data/flags/kubelet.tsv"),
        Component::Proxy => include_str!("../../data/flags/kube-proxy.tsv"),
    };
    TABLES[component as usize].get_or_init(|| {
        let mut flags: Vec<_> =
            rows(text).filter_map(|(releases, row)| FlagFacts::parse(releases, row)).collect();
        flags.order_by_key(|flag| flag.name);
        flags
    })
}

/// Whether any release of any component has this flag.
pub fn is_flag(name: &str) -> bool {
    Component::ALL.iter().any(|component| {
        table(*component).binary_search_by_key(&name, |flag| flag.name).is_ok()
            || Absence::early_removal(component.as_str(), name).is_some()
    })
}

impl Program {
    pub fn new(component: Component, minor: u16) -> Self {
        Self {
            component,
            minor,
            etcd: (component == Component::Etcd).then(|| EtcdRelease::of_kubernetes(minor)),
        }
    }

    pub fn flag(self, name: &str) -> Result<&'static FlagFacts, Absence> {
        let rows = self.rows_of(name);
        let kind = self.component.as_str();
        let in_release = |flag: &&FlagFacts| match self.etcd {
            Some(etcd) => flag.releases.lists(etcd.index),
            None => flag.releases.lists(nearest_known(self.minor)),
        };
        if let Some(flag) = rows.iter().find(in_release) {
            return Ok(flag);
        }
        if let Some(etcd) = self.etcd {
            return Err(etcd.absence(self.releases_of(name)));
        }
        match Absence::early_removal(kind, name) {
            Some(Absence::Removed { last, .. }) if self.minor <= last && self.minor < oldest_measured() => {
                Ok(&UNTYPED)
            }
            _ => Err(Absence::of(kind, name, self.releases_of(name), self.minor)),
        }
    }

    pub fn flags(self) -> impl Iterator<Item = &'static FlagFacts> {
        table(self.component)
            .chunk_by(|a, b| a.name == b.name)
            .filter_map(move |rows| self.flag(rows[0].name).ok())
    }

    /// The new name of a flag that was renamed.
    pub fn new_name(self, old: &str) -> Option<&'static str> {
        let listed = overlay::of_kind("renamed").find(|row| row.column(0) == old).map(|row| row.column(1));
        self.flag(listed.or(old.strip_prefix("experimental-"))?)
            .ok()
            .map(|flag| flag.name)
            .filter(|name| !name.is_empty())
    }

    /// The feature gate that replaces one of etcd's `experimental-` flags in this release.
    pub fn replacing_gate(self, flag: &str) -> Option<&'static str> {
        let gate = overlay::of_kind("gated").find(|row| row.column(0) == flag)?.column(1);
        self.name(NameKind::Gate, gate).is_ok().then_some(gate)
    }

    /// Whether the tables list this flag or gate without being sure that this component has it.
    pub fn may_lack(self, name: &str) -> bool {
        let component = self.component.as_str();
        overlay::of_kind("unsure")
            .any(|row| row.releases.lists(self.minor) && row.has(0, component) && row.has(1, name))
    }

    /// The minor releases that `--emulated-version` takes. Emulation began with 1.31.
    pub fn can_emulate(self) -> RangeInclusive<u16> {
        self.minor.saturating_sub(3).max(31)..=self.minor
    }

    /// The values of an enum flag, and the flag that must be set for the component to validate them.
    pub fn allowed(self, flag: &str) -> Option<(Vec<&'static str>, &'static str)> {
        let row = overlay::of_kind("enum")
            .find(|row| row.column(1) == flag && row.has(0, self.component.as_str()))?;
        Some((row.words(2).collect(), row.column(3)))
    }

    /// Describes which releases have a flag.
    pub fn availability(self, name: &str) -> String {
        let releases = self.releases_of(name);
        let (first, last) = (self.release_name(releases.first()), self.release_name(releases.last()));
        match self.etcd {
            Some(_) => format!("in etcd {first} to {last} (read from source)"),
            None if releases.first() > newest_measured() => {
                format!("in {first} to {last} (read from source)")
            }
            None if releases.last() > newest_measured() => {
                format!("in {first} to {last} (measured up to 1.{})", newest_measured())
            }
            None => format!("in {first} to {last} (measured)"),
        }
    }

    /// Formats a release number from the tables for display.
    pub fn release_name(self, release: u16) -> String {
        if self.etcd.is_some() { etcd::release_name(release).to_owned() } else { format!("1.{release}") }
    }

    /// Such as "kube-apiserver 1.34".
    pub fn title(self) -> String {
        match self.etcd {
            Some(etcd) if etcd.fit == etcd::Fit::Guess => "this etcd".to_owned(),
            _ => format!("{} {}", self.component, self.release()),
        }
    }

    /// Only the version, for a sentence that has already named the component.
    pub fn release(self) -> String {
        match self.etcd {
            Some(etcd) if etcd.fit == etcd::Fit::Guess => "this release".to_owned(),
            Some(etcd) => etcd::minor_name(etcd.index).to_owned(),
            None => format!("1.{}", self.minor),
        }
    }

    pub fn reference_url(self) -> String {
        match self.etcd {
            Some(_) => "https://etcd.io/docs/latest/op-guide/configuration/".to_owned(),
            None => format!(
                "https://kubernetes.io/docs/reference/command-line-tools-reference/{}/",
                self.component
            ),
        }
    }

    /// Whether the deprecations in the tables are reliable for this release.
    pub fn knows_deprecations(self) -> bool {
        self.etcd.map_or((oldest_measured()..=NEWEST_DOCUMENTED).contains(&self.minor), |etcd| {
            etcd.fit != etcd::Fit::Guess
        })
    }

    fn rows_of(self, name: &str) -> &'static [FlagFacts] {
        let table = table(self.component);
        // Names usually differ in their first bytes, so comparing byte by byte is faster than calling `memcmp`.
        let rest = &table[table.partition_point(|flag| flag.name.bytes().lt(name.bytes()))..];
        &rest[..rest.iter().take_while(|flag| flag.name == name).count()]
    }

    fn releases_of(self, name: &str) -> Releases {
        self.rows_of(name).iter().fold(Releases::default(), |all, flag| all.union(flag.releases))
    }
}

impl FlagFacts {
    fn parse(releases: Releases, mut row: impl Iterator<Item = &'static str>) -> Option<Self> {
        let (name, kind, default) = (row.next()?, row.next()?, row.next()?.strip_prefix('=')?);
        Some(Self {
            name,
            kind,
            default,
            deprecated: row.next().and_then(|it| it.strip_prefix("deprecated=")),
            releases,
        })
    }

    pub fn repeat(&self) -> Repeat {
        match self.kind {
            _ if self.name == "feature-gates" => Repeat::Merges,
            "mapStringString" | "mapStringBool" | "stringToString" => Repeat::Merges,
            "stringSlice"
            | "int32Slice"
            | "pattern=N,..."
            | "reserved-memory"
            | "colonSeparatedMultimapStringString" => Repeat::AppendsItems,
            "stringArray" | "namedCertKey" | "" => Repeat::Appends,
            "cidrs" => Repeat::Rejected,
            _ => Repeat::LastWins,
        }
    }

    /// Whether one use with commas means the same as several uses.
    pub fn splits_on_commas(&self) -> bool {
        matches!(self.repeat(), Repeat::AppendsItems | Repeat::Merges) && self.name != "oidc-required-claim"
    }

    /// Whether one use can have several values, even if a second use would replace them.
    pub fn takes_comma_list(&self) -> bool {
        const AS_TEXT: [&str; 5] =
            ["cluster-cidr", "initial-cluster", "node-ip", "reserved-cpus", "service-cluster-ip-range"];
        self.splits_on_commas()
            || matches!(self.kind, "urls" | "commaList" | "cidrs" | "[]v1.Taint")
            || AS_TEXT.contains(&self.name)
    }

    pub fn order_matters(&self) -> bool {
        overlay::lists("ordered", self.name)
    }

    pub fn is_path(&self) -> bool {
        self.name.ends_with("-file") || self.name.ends_with("-dir") || overlay::lists("path", self.name)
    }

    /// Whether the component writes to this path, so that it does not have to exist beforehand.
    pub fn is_output(&self) -> bool {
        self.name.ends_with("-dir") || matches!(self.name, "audit-log-path" | "write-config-to")
    }

    pub fn takes_value(&self) -> bool {
        !matches!(self.kind, "bool" | "version" | "")
    }
}

pub fn is_windows_only(kubelet_flag: &str) -> bool {
    overlay::lists("windows", kubelet_flag)
}
