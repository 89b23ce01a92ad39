//! etcd's releases, which are numbered by their position in `data/etcd.tsv`.

use std::sync::LazyLock;

use super::{Releases, newest_measured, oldest_measured, rows};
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

pub(super) fn tag(index: u16) -> &'static str {
    facts("tag").find(|(releases, _)| releases.lists(index)).map_or("", |(_, tag)| tag)
}

impl EtcdRelease {
    /// The etcd that kubeadm installs. kubeadm's patch releases may move to a newer patch of the same etcd minor.
    pub fn of_kubernetes(minor: u16) -> Self {
        let nearest = minor.clamp(oldest_measured(), newest_measured());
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

    pub(super) fn absence(self, known_in: Releases) -> super::Absence {
        let minor_of = |index| tag(index).rsplit_once('.').map(|(minor, _)| minor);
        let in_sibling = [known_in.first(), known_in.last()]
            .into_iter()
            .any(|index| minor_of(index) == minor_of(self.index));
        match self.fit {
            Fit::Guess => super::Absence::Unsure,
            _ if known_in.is_empty() => super::Absence::Never,
            Fit::SameMinor if in_sibling => super::Absence::Unsure,
            _ if known_in.first() > self.index => super::Absence::Later(known_in.first()),
            _ => super::Absence::Removed { last: known_in.last(), gone: known_in.last() + 1 },
        }
    }
}
