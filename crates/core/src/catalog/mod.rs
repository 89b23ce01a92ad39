//! What each release supports, from the generated tables in `data/`.

mod absence;
mod etcd;
mod flags;
mod gates;
mod names;
pub mod overlay;
mod table;
mod target;

use std::sync::LazyLock;

use crate::base::{Order, Version};

pub use absence::Absence;
pub use etcd::{EtcdRelease, semantic_version};
pub use flags::{FlagFacts, Program, Repeat, is_flag, is_windows_only};
pub use gates::{Gates, UnmetNeed};
pub use names::{NameKind, is_gate_or_plugin};
pub use table::{Releases, rows};
pub use target::{Evidence, Target, VersionSource};

pub const NEWEST_DOCUMENTED: u16 = 37;

static MEASURED: LazyLock<Vec<Version>> = LazyLock::new(|| {
    let mut versions: Vec<Version> = rows(include_str!("../../data/releases.tsv"))
        .filter_map(|(_, mut row)| row.next()?.parse().ok())
        .collect();
    versions.order_by_key(|version| version.minor);
    versions
});

pub fn oldest_measured() -> u16 {
    MEASURED.first().map_or(0, |version| version.minor)
}

pub fn newest_measured() -> u16 {
    MEASURED.last().map_or(0, |version| version.minor)
}

/// The patch release whose binaries were measured for this minor version.
pub fn measured_version(minor: u16) -> Option<Version> {
    MEASURED.iter().copied().find(|version| version.minor == minor)
}

/// The release whose data is used for this one.
pub fn nearest_known(minor: u16) -> u16 {
    minor.clamp(oldest_measured(), NEWEST_DOCUMENTED)
}

/// Whether every field of a Go package's types is known, so that any other field is an error.
pub fn knows_all_fields(package: &str, minor: u16) -> bool {
    evidence(minor) == Evidence::Measured
        || overlay::of_kind("complete").any(|row| row.releases.lists(minor) && row.has(0, package))
}

pub fn evidence(minor: u16) -> Evidence {
    if measured_version(minor).is_some() {
        Evidence::Measured
    } else if (oldest_measured()..=NEWEST_DOCUMENTED).contains(&minor) {
        Evidence::Documented
    } else {
        Evidence::Unknown
    }
}
