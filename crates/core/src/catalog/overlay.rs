//! The hand-written rows of `data/overlay.tsv`.

use std::sync::LazyLock;

use super::{Releases, rows};
use crate::base::Order;

pub struct Row {
    pub releases: Releases,
    kind: &'static str,
    columns: Vec<&'static str>,
}

/// Sorted by kind, and in file order within each kind.
static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let row = |(releases, mut columns): (_, std::str::Split<'static, char>)| {
        Some(Row { releases, kind: columns.next()?, columns: columns.collect() })
    };
    let mut rows: Vec<Row> = rows(include_str!("../../data/overlay.tsv")).filter_map(row).collect();
    rows.order_by_key(|row| row.kind);
    rows
});

pub fn of_kind(kind: &str) -> impl Iterator<Item = &'static Row> {
    ROWS[ROWS.partition_point(|row| row.kind < kind)..].iter().take_while(move |row| row.kind == kind)
}

/// Whether the first column of any row of this kind lists the word.
pub fn lists(kind: &str, word: &str) -> bool {
    of_kind(kind).any(|row| row.has(0, word))
}

impl Row {
    pub fn column(&self, index: usize) -> &'static str {
        self.columns.get(index).copied().unwrap_or_default()
    }

    pub fn columns_from(&self, index: usize) -> impl Iterator<Item = &'static str> + '_ {
        self.columns.iter().skip(index).copied()
    }

    pub fn words(&self, index: usize) -> std::str::Split<'static, char> {
        self.column(index).split(' ')
    }

    pub fn has(&self, index: usize, word: &str) -> bool {
        self.words(index).any(|listed| listed == word)
    }
}
