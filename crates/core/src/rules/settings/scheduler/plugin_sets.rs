//! The plugins that a profile enables and disables, by extension point.

use std::collections::HashSet;

use crate::rules::settings::Setting;

pub const MULTI_POINT: &str = "multiPoint";
/// More than there are extension points, which bounds the work on a hostile map.
const MOST_POINTS: usize = 32;

/// A profile's `plugins`.
pub struct PluginSets {
    pub sets: Vec<PluginSet>,
    /// Nothing in them is hidden, misspelt or of the wrong type.
    pub is_known: bool,
}

/// The plugins that are turned on or off at one extension point, or at `multiPoint`.
pub struct PluginSet {
    pub point: String,
    pub enabled: Vec<Setting>,
    /// One for each enabled plugin.
    pub weights: Vec<Setting>,
    pub disabled: Vec<Setting>,
    enabled_names: HashSet<String>,
    disabled_names: HashSet<String>,
}

impl PluginSets {
    pub fn of(profile: &Setting) -> Self {
        let plugins = profile.get("plugins");
        let points = plugins.entries().into_iter().map(|(point, _)| point).take(MOST_POINTS);
        let sets: Vec<PluginSet> = points.map(|point| PluginSet::of(&plugins.get(&point), point)).collect();
        let shows = |point: &&str| {
            ["enabled", "disabled"].iter().all(|list| plugins.get(point).get(list).is_set().is_some())
        };
        let is_known = [MULTI_POINT, "queueSort", "bind"].iter().all(shows)
            && sets
                .iter()
                .flat_map(|set| set.enabled.iter().chain(&set.disabled))
                .all(|name| name.text().is_some());
        Self { sets, is_known }
    }

    /// Whether a plugin is enabled by name anywhere.
    pub fn names(&self, plugin: &str) -> bool {
        self.sets.iter().any(|set| set.enabled_names.contains(plugin))
    }

    /// Whether a plugin that is on by default gets loaded. Only `multiPoint` can prevent that.
    pub fn may_load(&self, plugin: &str) -> bool {
        self.names(plugin) || !self.disables(MULTI_POINT, plugin)
    }

    pub fn enables(&self, point: &str, plugin: &str) -> bool {
        self.sets.iter().any(|set| set.point == point && set.enabled_names.contains(plugin))
    }

    pub fn disables(&self, point: &str, plugin: &str) -> bool {
        let lists_it =
            |set: &PluginSet| set.disabled_names.contains(plugin) || set.disabled_names.contains("*");
        self.sets.iter().any(|set| set.point == point && lists_it(set))
    }

    /// The item that turns a plugin off at this point.
    fn disabler(&self, point: &str, plugin: &str) -> Option<&Setting> {
        let set = self.sets.iter().find(|set| set.point == point)?;
        let name = [plugin, "*"].into_iter().find(|name| set.disabled_names.contains(*name))?;
        set.disabled.iter().find(|item| item.is(name))
    }

    /// What leaves an extension point without this default plugin, if anything does.
    pub fn remover(&self, point: &str, plugin: &str) -> Option<&Setting> {
        if self.enables(point, plugin) {
            return None;
        }
        let everywhere = self.disabler(MULTI_POINT, plugin).filter(|_| !self.enables(MULTI_POINT, plugin));
        self.disabler(point, plugin).or(everywhere)
    }
}

impl PluginSet {
    fn of(set: &Setting, point: String) -> Self {
        let name = |item: &Setting| {
            let name = item.get("name");
            // An item without a name has the empty one.
            if name.is_written() || name.node.is_unknown() { name } else { item.part("") }
        };
        let [enabled, disabled] =
            ["enabled", "disabled"].map(|list| set.get(list).items().iter().map(name).collect::<Vec<_>>());
        let texts =
            |names: &[Setting]| names.iter().filter_map(|name| Some(name.text()?.to_owned())).collect();
        let weights = set.get("enabled").items().iter().map(|item| item.get("weight")).collect();
        Self {
            point,
            weights,
            enabled_names: texts(&enabled),
            disabled_names: texts(&disabled),
            enabled,
            disabled,
        }
    }
}
