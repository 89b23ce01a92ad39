//! Why a release does not have a flag, feature gate or other name.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Evidence, Releases, evidence, nearest_known, rows};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absence {
    /// The last release known to have it, and the first known not to.
    Removed {
        last: u16,
        gone: u16,
    },
    /// The next release that has it.
    Later(u16),
    Never,
    /// The data for this release is incomplete, so the name may well exist.
    Unsure,
}

impl Absence {
    /// `kind` is a component, `gate` or `plugin`. `known_in` lists the releases that have the name.
    pub(super) fn of(kind: &str, name: &str, known_in: Releases, minor: u16) -> Self {
        match Self::early_removal(kind, name) {
            Some(removed @ Self::Removed { gone, .. }) if gone <= minor && known_in.is_empty() => removed,
            _ if !known_in.is_empty() && known_in.last() < minor.min(nearest_known(minor)) => {
                Self::Removed { last: known_in.last(), gone: known_in.last() + 1 }
            }
            _ if evidence(minor) == Evidence::Unknown => Self::Unsure,
            _ => known_in.next_after(minor).map_or(Self::Never, Self::Later),
        }
    }

    /// A removal before the oldest measured release.
    pub(super) fn early_removal(kind: &str, name: &str) -> Option<Self> {
        static EARLIER: LazyLock<HashMap<[&str; 2], Absence>> = LazyLock::new(|| {
            let removed = rows(include_str!("../../data/removed.tsv")).filter_map(|(releases, mut row)| {
                Some((
                    [row.next()?, row.next()?],
                    Absence::Removed { last: releases.last(), gone: row.next()?.parse().ok()? },
                ))
            });
            removed.collect()
        });
        EARLIER.get(&[kind, name]).copied()
    }

    /// Describes which releases have the name. `release_name` formats a release number.
    pub fn history(self, release_name: impl Fn(u16) -> String) -> Option<String> {
        match self {
            Self::Removed { last, gone } if gone == last + 1 => {
                Some(format!("accepted up to {}, removed in {}", release_name(last), release_name(gone)))
            }
            Self::Removed { last, gone } => {
                Some(format!("accepted in {}, removed by {}", release_name(last), release_name(gone)))
            }
            Self::Later(first) => Some(format!("needs {} or later", release_name(first))),
            Self::Never | Self::Unsure => None,
        }
    }
}
