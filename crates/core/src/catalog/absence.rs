//! Why a release does not have a flag, feature gate or other name.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Evidence, Releases, evidence, newest_measured, overlay, rows};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absence {
    /// The last release known to have it, and the first known not to.
    Removed {
        last: u16,
        gone: u16,
    },
    /// The first release that has it.
    Later(u16),
    Never,
    /// The data for this release is incomplete, so the name may well exist.
    Unsure,
}

impl Absence {
    /// `kind` is a component, `gate` or `plugin`. `measured` lists the releases that have the name.
    pub(super) fn of(kind: &str, name: &str, measured: Releases, minor: u16) -> Self {
        let is_measured = evidence(minor) == Evidence::Measured;
        match Self::removal(kind, name) {
            Some(removed @ Self::Removed { gone, .. }) if gone <= minor => removed,
            _ if !measured.is_empty() && measured.last() < minor.min(newest_measured()) => {
                Self::Removed { last: measured.last(), gone: measured.last() + 1 }
            }
            _ if !is_measured => Self::Unsure,
            _ if measured.is_empty() => Self::Never,
            _ => Self::Later(measured.first()),
        }
    }

    /// A removal before or after the measured releases.
    pub(super) fn removal(kind: &str, name: &str) -> Option<Self> {
        static EARLIER: LazyLock<HashMap<[&str; 2], Absence>> = LazyLock::new(|| {
            let removed = rows(include_str!("../../data/removed.tsv")).filter_map(|(releases, mut row)| {
                Some((
                    [row.next()?, row.next()?],
                    Absence::Removed { last: releases.last(), gone: row.next()?.parse().ok()? },
                ))
            });
            removed.collect()
        });
        Self::later_removal(kind, name).or_else(|| EARLIER.get(&[kind, name]).copied())
    }

    pub(super) fn is_removed_by(kind: &str, name: &str, minor: u16) -> bool {
        minor > newest_measured()
            && matches!(Self::later_removal(kind, name), Some(Self::Removed { gone, .. }) if gone <= minor)
    }

    fn later_removal(kind: &str, name: &str) -> Option<Self> {
        let gone =
            overlay::of_kind("removed").find(|row| row.has(0, kind) && row.has(1, name))?.releases.first();
        Some(Self::Removed { last: gone - 1, gone })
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
