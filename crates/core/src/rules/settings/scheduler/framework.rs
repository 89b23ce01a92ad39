//! What fails when the scheduler puts a profile's plugins on their extension points.

use super::plugin_sets::{MULTI_POINT, PluginSet, PluginSets};
use super::registry::{self, NEWEST_READ, Plugin};
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, UncheckedKind};
use crate::rules::settings::{Setting, Settings};

/// Validation refuses these from 1.31, though that release still has them.
const RETIRED: [&str; 4] = ["AzureDiskLimits", "CinderLimits", "EBSLimits", "GCEPDLimits"];

pub fn check(settings: &mut Settings, sets: &PluginSets) {
    let mut are_all_built_in = true;
    for set in &sets.sets {
        for name in &set.enabled {
            are_all_built_in &= check_enabled(settings, name, &set.point);
        }
        check_repeats(settings, sets, set);
        set.disabled.iter().for_each(|name| check_disabled(settings, sets, name));
    }
    if !sets.is_known || !are_all_built_in {
        return;
    }
    check_weights(settings, sets);
    for (point, plugin) in [("queueSort", "PrioritySort"), ("bind", "DefaultBinder")] {
        if let Some(remover) = sets.remover(point, plugin) {
            let reason = format!("this leaves the profile without a `{point}` plugin");
            settings.reject_with(&[remover], &reason, &format!("enable `{plugin}` in this profile"));
        }
    }
}

/// The scheduler's test for overflow goes wrong if it comes to a plugin while the sum of the weights is negative.
fn check_weights(settings: &mut Settings, sets: &PluginSets) {
    let Some(score) = sets.sets.iter().find(|set| set.point == "score") else { return };
    let mut sum = 0;
    for (index, weight) in score.weights.iter().enumerate() {
        let Some(number) = weight.integer() else { return };
        sum += if number == 0 { 1 } else { number };
        if sum < 0 && (index + 1 < score.weights.len() || !sets.disables(MULTI_POINT, "*")) {
            return settings.require(weight, Some(false), "must not be negative");
        }
    }
}

/// Rejects a plugin that validation no longer allows, and returns whether it did.
pub fn reject_retired(settings: &mut Settings, name: &Setting) -> bool {
    let retired = RETIRED.iter().find(|retired| settings.minor() >= 31 && name.is(retired));
    if let Some(retired) = retired {
        settings.reject_with(
            &[name],
            &format!("the plugin `{retired}` is not allowed from 1.31"),
            "`NodeVolumeLimits` replaces it",
        );
    }
    retired.is_some()
}

/// Returns whether the plugin is built in, and fits this extension point.
fn check_enabled(settings: &mut Settings, name: &Setting, point: &str) -> bool {
    let Some(text) = name.text() else { return false };
    let minor = settings.minor();
    let found = registry::find(text, minor);
    if (point != MULTI_POINT || found.is_none()) && reject_retired(settings, name) {
        return false;
    }
    let Some(Plugin { extension_points, .. }) = found else {
        report_unknown(settings, name, text);
        return false;
    };
    let fits = point == MULTI_POINT || extension_points.contains(&point);
    if !fits && minor <= NEWEST_READ {
        let help =
            format!("enable it under `{MULTI_POINT}`, or {}", one_of(extension_points.iter().copied()));
        settings.reject_with(&[name], &format!("{} is not a {} plugin", quote(text), quote(point)), &help);
    } else if !fits {
        let what = format!("whether {} is a {} plugin in 1.{minor}", quote(text), quote(point));
        settings.problems.not_checked(UncheckedKind::Release, name.node.key, what);
    }
    fits
}

/// Other builds of the scheduler read the same kind of file, and have plugins of their own.
fn report_unknown(settings: &mut Settings, name: &Setting, text: &str) {
    let minor = settings.minor();
    let known = registry::all(minor).map(|plugin| plugin.name);
    let is_slip = !text.starts_with(|first: char| first.is_ascii_alphabetic())
        || registry::has_ever_had(text)
        || !settings.problems.skips_suggestions() && nearest(text, known.clone()).is_some();
    let is_stock_scheduler =
        minor <= NEWEST_READ && settings.readers.iter().any(|line| !line.invocation.is_running);
    if text.is_empty() {
        settings.reject(&[name], "an enabled plugin needs a `name`");
    } else if is_slip || is_stock_scheduler {
        settings.reject_name(name, text, &format!("1.{minor} has no plugin {}", quote(text)), known);
    } else {
        let message = format!(
            "kube-scheduler has no built-in plugin {}, so only a build that adds it will start",
            quote(text)
        );
        settings.warn(
            Code::SuspiciousValue,
            name,
            &message,
            "remove it, unless this file is for such a build",
        );
    }
}

fn check_repeats(settings: &mut Settings, sets: &PluginSets, set: &PluginSet) {
    // Under `multiPoint`, a repeat matters only if it reaches an extension point that doesn't name the plugin itself.
    let minor = settings.minor();
    let reaches_a_point = |name: &&Setting| {
        let reaches = |plugin: &Plugin| {
            let is_free =
                |point: &&str| !sets.enables(point, plugin.name) && !sets.disables(point, plugin.name);
            plugin.extension_points.iter().any(is_free)
        };
        set.point != MULTI_POINT
            || name.text().and_then(|text| registry::find(text, minor)).is_some_and(reaches)
    };
    settings
        .unique(&set.enabled.iter().filter(reaches_a_point).cloned().collect::<Vec<_>>(), "enabled plugin");
}

fn check_disabled(settings: &mut Settings, sets: &PluginSets, name: &Setting) {
    if let Some(text) = name.text().filter(|text| !registry::has_ever_had(text) && !sets.names(text))
        && !settings.problems.skips_suggestions()
        && let Some(near) = nearest(text, registry::all(settings.minor()).map(|plugin| plugin.name))
    {
        let message = format!("kube-scheduler has no plugin {}, so this disables nothing", quote(text));
        settings.warn(Code::IgnoredField, name, &message, &format!("did you mean `{near}`?"));
    }
}
