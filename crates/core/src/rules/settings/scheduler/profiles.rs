//! The scheduler's profiles, and their `pluginConfig`.

use super::plugin_sets::PluginSets;
use super::{extenders, framework, plugin_args, registry};
use crate::diagnostic::Code;
use crate::diagnostic::wording::{nearest, quote};
use crate::rules::settings::{Setting, Settings};

const FIT: &str = "NodeResourcesFit";

pub fn check(settings: &mut Settings) {
    let ignored_resource = extenders::ignored_resource(settings);
    let profiles = settings.get("profiles").items();
    let mut names = Vec::new();
    for profile in &profiles {
        if settings.problems.is_full() {
            return;
        }
        // Only a lone profile gets a name by default.
        if profiles.len() > 1 || profile.get("schedulerName").is_present() {
            names.push(settings.required(profile, "schedulerName"));
        }
        settings.within(&profile.get("percentageOfNodesToScore"), 0..=100);
        let sets = PluginSets::of(profile);
        framework::check(settings, &sets);
        check_plugin_config(settings, profile, &sets);
        if let Some(resource) = &ignored_resource {
            check_fit_is_configured(settings, profile, &sets, resource);
        }
    }
    settings.unique(&names, "scheduler name");
    check_shared_queue(settings, &profiles);
}

fn check_plugin_config(settings: &mut Settings, profile: &Setting, sets: &PluginSets) {
    let entries = profile.get("pluginConfig").items();
    let names: Vec<Setting> = entries.iter().map(|entry| entry.get("name")).collect();
    settings.unique(&names, "configured plugin");
    for (entry, name) in entries.iter().zip(&names) {
        let Some(text) = name.text() else { continue };
        if framework::reject_retired(settings, name) {
            continue;
        }
        if text == "NodeResourcesFitArgs" {
            settings.reject_with(
                &[name],
                "`NodeResourcesFitArgs` is a kind, not a plugin",
                "use `NodeResourcesFit`",
            );
        } else if registry::find(text, settings.minor()).is_some() {
            // Only this plugin validates its own arguments, so it doesn't if it is off.
            if text != FIT || sets.may_load(text) {
                plugin_args::check(settings, text, &entry.get("args"));
            }
        } else if !sets.names(text)
            && !settings.problems.skips_suggestions()
            && let Some(near) = nearest(text, registry::all(settings.minor()).map(|plugin| plugin.name))
        {
            let message = format!(
                "kube-scheduler has no plugin {}, so it silently ignores these arguments",
                quote(text)
            );
            settings.warn(Code::IgnoredField, name, &message, &format!("did you mean `{near}`?"));
        }
    }
}

/// The scheduler hands an extender's ignored resources to `NodeResourcesFit` in every profile.
fn check_fit_is_configured(
    settings: &mut Settings,
    profile: &Setting,
    sets: &PluginSets,
    resource: &Setting,
) {
    let config = profile.get("pluginConfig");
    let may_be_it = |entry: &Setting| entry.get("name").text().is_none_or(|name| name == FIT);
    if sets.is_known
        && !sets.may_load(FIT)
        && config.is_set().is_some()
        && !config.items().iter().any(may_be_it)
    {
        settings
            .reject(&[resource], &format!("{resource} needs the plugin `{FIT}`, which a profile disables"));
    }
}

/// All profiles share one queue, so each must spell out `queueSort` in the same way.
fn check_shared_queue(settings: &mut Settings, profiles: &[Setting]) {
    let outline = |set: &Setting| -> Option<Vec<(bool, String, i128)>> {
        let plugins = |list: &'static str| {
            let is_enabled = list == "enabled";
            let list = set.get(list);
            let plugin = |item: Setting| {
                let weight = if is_enabled { item.get("weight").integer()? } else { 0 };
                Some((is_enabled, item.get("name").text()?.to_owned(), weight))
            };
            list.is_set().and_then(|_| list.items().into_iter().map(plugin).collect::<Option<Vec<_>>>())
        };
        Some([plugins("enabled")?, plugins("disabled")?].concat())
    };
    let mut sets = profiles.iter().map(|profile| profile.at("plugins.queueSort"));
    let Some(first) = sets.next() else { return };
    let Some(wanted) = outline(&first) else { return };
    for set in sets.filter(|set| outline(set).is_some_and(|own| own != wanted)) {
        let reason = "`plugins.queueSort` differs between two profiles, which share one queue";
        settings.reject_with(
            &[&set, &first],
            reason,
            "write the same `queueSort` in every profile, or in none",
        );
    }
}
