//! etcd's releases, which are numbered by their position in `data/etcd.tsv`.

use std::sync::LazyLock;

use super::{Releases, nearest_known, rows};
use crate::base::go::net::digits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EtcdRelease {
    pub(super) index: u16,
    pub(super) fit: Fit,
}

/// How closely the etcd that will run matches the release whose data is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    Exact,
    SameMinor,
    Guess,
}

pub(super) fn facts(kind: &str) -> impl Iterator<Item = (Releases, &'static str)> {
    static FACTS: LazyLock<Vec<(&str, Releases, &str)>> = LazyLock::new(|| {
        rows(include_str!("../../data/etcd.tsv"))
            .filter_map(|(releases, mut row)| Some((row.next()?, releases, row.next()?)))
            .collect()
    });
    FACTS.iter().filter(move |(own, ..)| *own == kind).map(|&(_, releases, value)| (releases, value))
}

/// Parses a tag such as `3.5.21-0` into three numbers.
pub fn semantic_version(tag: &str) -> Option<[u32; 3]> {
    let core = tag.trim_start_matches('v').split(['-', '+']).next()?;
    core.split('.').map(digits).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn tag(index: u16) -> &'static str {
    facts("tag").find(|(releases, _)| releases.lists(index)).map_or("", |(_, tag)| tag)
}

/// Such as `3.6`.
pub(super) fn minor_name(index: u16) -> &'static str {
    tag(index).rsplit_once('.').unwrap_or_default().0
}

/// The first and the last tag that were read of a minor release stand for its start and its end.
pub(super) fn release_name(index: u16) -> &'static str {
    let is_sibling = |other: Option<u16>| other.is_some_and(|other| minor_name(other) == minor_name(index));
    if is_sibling(index.checked_sub(1)) && is_sibling(index.checked_add(1)) {
        tag(index)
    } else {
        minor_name(index)
    }
}

impl EtcdRelease {
    /// The etcd that kubeadm installs. kubeadm's patch releases may move to a newer patch of the same etcd minor.
    pub fn of_kubernetes(minor: u16) -> Self {
        let nearest = nearest_known(minor);
        let default = facts("kubeadm").filter(|(_, release)| digits(release) <= Some(nearest.into())).last();
        let fit = if nearest == minor { Fit::SameMinor } else { Fit::Guess };
        Self { index: default.map_or(0, |(releases, _)| releases.first()), fit }
    }

    /// The etcd release for an image tag, or a guess if the tag is not known.
    pub fn of_tag(written: &str, minor: u16) -> Self {
        let wanted = semantic_version(written).unwrap_or_default();
        let tags =
            facts("tag").filter_map(|(releases, tag)| Some((releases.first(), semantic_version(tag)?)));
        let same_minor = tags.filter(|(_, version)| version[..2] == wanted[..2]);
        match same_minor.min_by_key(|(_, version)| version[2].abs_diff(wanted[2])) {
            Some((index, version)) => {
                Self { index, fit: if version == wanted { Fit::Exact } else { Fit::SameMinor } }
            }
            None => Self { fit: Fit::Guess, ..Self::of_kubernetes(minor) },
        }
    }

    /// The `6` of 3.6. `None` if the release is only a guess.
    pub fn minor(self) -> Option<u32> {
        semantic_version(tag(self.index)).map(|[_, minor, _]| minor).filter(|_| self.fit != Fit::Guess)
    }

    pub(super) fn absence(self, known_in: Releases) -> super::Absence {
        let in_sibling = [known_in.first(), known_in.last()]
            .into_iter()
            .any(|index| minor_name(index) == minor_name(self.index));
        match self.fit {
            Fit::Guess => super::Absence::Unsure,
            _ if known_in.is_empty() => super::Absence::Never,
            Fit::SameMinor if in_sibling => super::Absence::Unsure,
            _ if known_in.first() > self.index => super::Absence::Later(known_in.first()),
            _ => super::Absence::Removed { last: known_in.last(), gone: known_in.last() + 1 },
        }
    }
}
