//! Reads a data table. Each row starts with the releases that it applies to.

use std::str::Split;

use super::{NEWEST_DOCUMENTED, newest_measured, oldest_measured};

/// A set of minor releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Releases(u128);

pub fn rows(table: &'static str) -> impl Iterator<Item = (Releases, Split<'static, char>)> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let mut columns = line.split('\t');
        (Releases::parse(columns.next().unwrap_or_default()), columns)
    })
}

impl Releases {
    pub const ALL: Self = Self(u128::MAX);

    pub(super) fn parse(text: &str) -> Self {
        if text == "*" {
            return Self::ALL;
        }
        let range = |range: &str| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            Some((2u128 << last.parse::<u8>().ok()?) - (1u128 << first.parse::<u8>().ok()?))
        };
        Self(text.split(',').filter_map(range).fold(0, |all, bits| all | bits))
    }

    /// Whether a schema's row applies to a release. Outside the measured range, the nearest measured release is used.
    pub fn covers(self, minor: u16) -> bool {
        self.lists(minor.min(NEWEST_DOCUMENTED))
            || self.lists(minor.clamp(oldest_measured(), newest_measured()))
    }

    pub fn lists(self, minor: u16) -> bool {
        self.0.checked_shr(minor.into()).is_some_and(|bits| bits & 1 == 1)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn first(self) -> u16 {
        self.0.trailing_zeros() as u16
    }

    pub fn next_after(self, minor: u16) -> Option<u16> {
        (minor..=self.last()).skip(1).find(|later| self.lists(*later))
    }

    pub fn last(self) -> u16 {
        self.0.checked_ilog2().unwrap_or(0) as u16
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
