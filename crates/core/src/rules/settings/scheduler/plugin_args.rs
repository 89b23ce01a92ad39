//! The arguments of the built-in plugins.

use std::collections::HashSet;

use super::affinity;
use crate::base::go::{self, label};
use crate::diagnostic::Code;
use crate::rules::settings::{Setting, Settings};

const BY_RATIO: &str = "RequestedToCapacityRatio";

pub fn check(settings: &mut Settings, plugin: &str, args: &Setting) {
    let check = match plugin {
        "DefaultPreemption" => check_preemption,
        "DynamicResources" if settings.minor() >= 34 => check_dynamic_resources,
        "InterPodAffinity" => check_pod_affinity,
        "NodeAffinity" => affinity::check,
        "NodeResourcesBalancedAllocation" => check_balance,
        "NodeResourcesFit" => check_fit,
        "PodTopologySpread" => check_spread,
        "VolumeBinding" => check_volumes,
        _ => return,
    };
    check(settings, args);
    settings.one_of(&args.get("kind"), &["", &format!("{plugin}Args")]);
    settings.one_of(&args.get("apiVersion"), &["", "kubescheduler.config.k8s.io/v1"]);
}

fn check_preemption(settings: &mut Settings, args: &Setting) {
    let (share, count) = (args.get("minCandidateNodesPercentage"), args.get("minCandidateNodesAbsolute"));
    settings.within(&share, 0..=100);
    settings.at_least(&count, 0);
    if [&share, &count].iter().all(|one| one.is_present() && one.integer() == Some(0)) {
        settings.reject(&[&share, &count], &format!("{share} and {count} can't both be zero"));
    }
}

fn check_pod_affinity(settings: &mut Settings, args: &Setting) {
    settings.within(&args.get("hardPodAffinityWeight"), 0..=100);
}

fn check_dynamic_resources(settings: &mut Settings, args: &Setting) {
    let (filter, binding) = (args.get("filterTimeout"), args.get("bindingTimeout"));
    if filter.is_present() && needs_gate(settings, &filter, "DRASchedulerFilterTimeout") {
        settings.no_negative_duration(&filter);
    }
    let gates = ["DRADeviceBindingConditions", "DRAResourceClaimDeviceStatus"];
    if binding.is_present() && gates.iter().all(|gate| needs_gate(settings, &binding, gate)) {
        settings.require(
            &binding,
            binding.duration().map(|time| Some(time) >= go::duration("1s")),
            "must be at least 1s",
        );
    }
}

fn check_balance(settings: &mut Settings, args: &Setting) {
    let resources = args.get("resources").items();
    settings.unique(&resources.iter().map(|one| one.get("name")).collect::<Vec<_>>(), "resource");
    for weight in resources.iter().map(|one| one.get("weight")) {
        // Zero gets the default, which is 1.
        settings.require(
            &weight,
            weight.integer().map(|weight| matches!(weight, 0 | 1)),
            "must be 1 for this plugin",
        );
    }
}

fn check_fit(settings: &mut Settings, args: &Setting) {
    for resource in args.get("ignoredResources").items() {
        settings.require_text(&resource, label::is_key, "must be a resource name, such as `example.com/gpu`");
    }
    for group in args.get("ignoredResourceGroups").items() {
        let is_group = |text: &str| !text.contains('/') && label::is_key(text);
        settings.require_text(&group, is_group, "must be the part of a resource name before its slash");
    }
    let strategy = args.get("scoringStrategy");
    if !strategy.is_present() {
        return;
    }
    let kind = settings.required(&strategy, "type");
    let is_valid = settings.one_of(&kind, &["LeastAllocated", "MostAllocated", BY_RATIO]);
    for weight in strategy.get("resources").items().iter().map(|one| one.get("weight")) {
        settings.require(
            &weight,
            weight.integer().map(|weight| (0..=100).contains(&weight)),
            "must be between 1 and 100",
        );
    }
    let ratio = strategy.get("requestedToCapacityRatio");
    if ratio.is_present() && is_valid && !kind.is(BY_RATIO) && settings.minor() >= 36 {
        settings.reject(&[&ratio, &kind], &format!("{ratio} needs `type` to be `{BY_RATIO}`"));
    } else if ratio.is_present() {
        let shape = settings.required(&ratio, "shape");
        check_shape(settings, &shape);
    } else if kind.is(BY_RATIO) {
        settings.needs(&kind.named(format!("the type `{BY_RATIO}`")), &ratio);
    }
}

fn check_shape(settings: &mut Settings, shape: &Setting) {
    let points = shape.items();
    let utilizations: Vec<Setting> = points.iter().map(|point| point.get("utilization")).collect();
    for (point, utilization) in points.iter().zip(&utilizations) {
        settings.within(utilization, 0..=100);
        settings.within(&point.get("score"), 0..=10);
    }
    let valid = |utilization: &Setting| utilization.integer().filter(|percent| (0..=100).contains(percent));
    let falls = |pair: &[Setting]| {
        valid(&pair[0]).zip(valid(&pair[1])).is_some_and(|(before, after)| before >= after)
    };
    if let Some(index) = utilizations.windows(2).position(falls) {
        settings.reject(
            &[&points[index + 1]],
            "`utilization` must rise from each point of a `shape` to the next",
        );
    }
}

fn check_spread(settings: &mut Settings, args: &Setting) {
    let (defaulting, constraints) = (args.get("defaultingType"), args.get("defaultConstraints"));
    if settings.one_of(&defaulting, &["", "System", "List"])
        && !defaulting.is("List")
        && constraints.is_set() == Some(true)
    {
        let reason = format!("{constraints} needs {defaulting} to be `List`");
        settings.reject_with(&[&defaulting, &constraints], &reason, "set `defaultingType: List`");
    }
    let mut seen = HashSet::new();
    for constraint in constraints.items() {
        let [skew, key, action] =
            ["maxSkew", "topologyKey", "whenUnsatisfiable"].map(|name| settings.required(&constraint, name));
        settings.at_least(&skew, 1);
        settings.require_text(
            &key,
            label::is_key,
            "must be a label key, such as `topology.kubernetes.io/zone`",
        );
        settings.one_of(&action, &["DoNotSchedule", "ScheduleAnyway"]);
        let selector = constraint.get("labelSelector");
        settings.require(
            &selector,
            Some(!selector.is_present()),
            "must not be set: the scheduler derives it for each Pod",
        );
        if let Some(pair) = key.text().zip(action.text())
            && !seen.insert((pair.0.to_owned(), pair.1.to_owned()))
        {
            settings.reject(
                &[&constraint],
                "an earlier constraint has the same `topologyKey` and `whenUnsatisfiable`",
            );
        }
    }
}

fn check_volumes(settings: &mut Settings, args: &Setting) {
    settings.at_least(&args.get("bindTimeoutSeconds"), 0);
    let gate = if settings.minor() >= 33 { "StorageCapacityScoring" } else { "VolumeCapacityPriority" };
    let shape = args.get("shape");
    if shape.is_present() && needs_gate(settings, &shape, gate) {
        check_shape(settings, &shape);
    }
}

/// The scheduler's gates are flags. If the input doesn't show them, a gate that is off by default gets a warning.
fn needs_gate(settings: &mut Settings, setting: &Setting, gate: &str) -> bool {
    if !settings.readers.is_empty() {
        return settings.needs_gate(setting, gate);
    }
    if settings.is_off_by_default(gate) {
        let message =
            format!("kube-scheduler will not start with {setting} unless the feature gate `{gate}` is on");
        settings.warn(
            Code::NeedsFeatureGate,
            setting,
            &message,
            &format!("add `{gate}=true` to its `--feature-gates`"),
        );
    }
    true
}
