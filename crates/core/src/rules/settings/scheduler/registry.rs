//! The plugins that are built into kube-scheduler, from `data/scheduler-plugins.tsv`.

use std::sync::LazyLock;

use crate::catalog::{Releases, rows};

/// The last release whose plugins were read in full. A later one may have more plugins, or more extension points.
pub const NEWEST_READ: u16 = 36;

pub struct Plugin {
    pub name: &'static str,
    pub extension_points: Vec<&'static str>,
    releases: Releases,
}

static PLUGINS: LazyLock<Vec<Plugin>> = LazyLock::new(|| {
    let plugins =
        rows(include_str!("../../../../data/scheduler-plugins.tsv")).filter_map(|(releases, mut row)| {
            Some(Plugin {
                name: row.next()?,
                extension_points: row.next().unwrap_or_default().split_whitespace().collect(),
                releases,
            })
        });
    plugins.collect()
});

pub fn all(minor: u16) -> impl Iterator<Item = &'static Plugin> + Clone {
    PLUGINS.iter().filter(move |plugin| plugin.releases.lists(minor.min(NEWEST_READ + 1)))
}

pub fn find(name: &str, minor: u16) -> Option<&'static Plugin> {
    all(minor).find(|plugin| plugin.name == name)
}

/// Whether any release has this plugin.
pub fn has_ever_had(name: &str) -> bool {
    PLUGINS.iter().any(|plugin| plugin.name == name)
}
