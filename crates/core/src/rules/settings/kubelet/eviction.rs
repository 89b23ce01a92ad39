//! Eviction thresholds, which the kubelet parses after it has validated its configuration.

use super::windows;
use crate::base::go;
use crate::diagnostic::Code;
use crate::diagnostic::wording::{list, quote};
use crate::rules::settings::{Setting, Settings, reads_file};

const SIGNALS: [&str; 9] = [
    "memory.available",
    "allocatableMemory.available",
    "nodefs.available",
    "nodefs.inodesFree",
    "imagefs.available",
    "imagefs.inodesFree",
    "containerfs.available",
    "containerfs.inodesFree",
    "pid.available",
];
/// The defaults on Linux. `imagefs.inodesFree` is left out: older releases lack it, and so do most sound lists.
const DEFAULTS: [(&str, &str); 4] = [
    ("memory.available", "100Mi"),
    ("nodefs.available", "10%"),
    ("nodefs.inodesFree", "5%"),
    ("imagefs.available", "15%"),
];
/// Older releases also list `imagefs.available`, which Windows never reports.
const WINDOWS_DEFAULTS: [(&str, &str); 2] = [("memory.available", "500Mi"), ("nodefs.available", "10%")];

pub fn check(settings: &mut Settings) {
    let [hard, soft, periods, reclaims] =
        ["evictionHard", "evictionSoft", "evictionSoftGracePeriod", "evictionMinimumReclaim"]
            .map(|path| settings.get(path));
    let is_threshold = |text: &str| match percentage(text) {
        Some(percent) => (0.0..=100.0).contains(&percent),
        None => go::quantity(text).is_some_and(|amount| amount > 0.0),
    };
    let is_reclaim = |text: &str| match percentage(text) {
        Some(percent) => percent > 0.0,
        None => go::quantity(text).is_some_and(|amount| amount >= 0.0),
    };
    let is_period = |text: &str| go::duration(text).is_some_and(|time| time >= 0);
    let threshold = "must be a positive quantity such as `500Mi`, or a percentage from `0%` to `100%`";
    check_signals(settings, &soft, is_threshold, threshold);
    check_signals(
        settings,
        &reclaims,
        is_reclaim,
        "must be a quantity such as `500Mi`, or a percentage above `0%`",
    );
    if check_signals(settings, &periods, is_period, "must be a duration such as `90s`") {
        check_grace_periods(settings, &soft, &periods);
    }
    if check_signals(settings, &hard, is_threshold, threshold) {
        check_lost_defaults(settings, &hard);
    }
}

/// The memory that the hard threshold sets aside, in bytes. `None` if it depends on the machine or is not known.
pub fn hard_memory_threshold(settings: &Settings) -> Option<f64> {
    let hard = settings.get("evictionHard");
    let threshold = hard.get("memory.available");
    if !threshold.node.is_null() {
        return if is_disabled(&threshold) { Some(0.0) } else { threshold.quantity() };
    }
    let has_defaults =
        settings.file.node.is_map() && (hard.node.is_null() || merges_defaults(settings, &hard)?);
    match has_defaults {
        // The default on Windows differs between releases.
        true if windows::is_certain(settings) => None,
        true => go::quantity(DEFAULTS[0].1),
        false => Some(0.0),
    }
}

/// Returns whether every signal in the map exists.
fn check_signals(
    settings: &mut Settings,
    map: &Setting,
    is_valid: fn(&str) -> bool,
    requirement: &str,
) -> bool {
    let mut are_known = true;
    for (signal, value) in map.entries() {
        if SIGNALS.contains(&&*signal) {
            settings.require_text(&value, is_valid, requirement);
        } else {
            settings.reject_name(&value, &signal, &format!("{value} is not an eviction signal"), SIGNALS);
            are_known = false;
        }
    }
    are_known
}

fn check_grace_periods(settings: &mut Settings, soft: &Setting, periods: &Setting) {
    for (signal, threshold) in soft.entries() {
        if !SIGNALS.contains(&&*signal) || threshold.text().is_none() || is_disabled(&threshold) {
            continue;
        }
        if periods.node.is_unknown() {
            settings.depends_on(soft, periods);
        } else if periods.get(&signal).node.is_null() {
            let help = format!("add {} to {periods}, with a duration such as `90s`", quote(&signal));
            settings.reject_with(&[&threshold], &format!("{threshold} has no grace period"), &help);
        }
    }
}

fn check_lost_defaults(settings: &mut Settings, hard: &Setting) {
    // Without a file there are no defaults to lose.
    let has_defaults = settings.line.is_none_or(|line| reads_file(line) || !line.is_whole);
    let only_disables = hard.entries().iter().all(|(_, threshold)| is_disabled(threshold));
    if !has_defaults || only_disables || merges_defaults(settings, hard) != Some(false) {
        return;
    }
    let defaults: &[_] = if windows::is_certain(settings) { &WINDOWS_DEFAULTS } else { &DEFAULTS };
    let lost: Vec<_> = defaults.iter().filter(|(signal, _)| hard.get(signal).node.is_null()).collect();
    if lost.is_empty() {
        return;
    }
    let message = format!(
        "{hard} replaces all the default thresholds, so the kubelet won't evict Pods when the node runs low on {}",
        list(lost.iter().map(|(signal, _)| quote(signal)), "or")
    );
    let separator = if hard.is_flag { "<" } else { ": " };
    let mut help = format!(
        "add {}",
        list(lost.iter().map(|(signal, value)| format!("`{signal}{separator}{value}`")), "and")
    );
    if !hard.is_flag && settings.minor() >= 33 {
        help += ", or set `mergeDefaultEvictionSettings: true`";
    }
    settings.warn(Code::SuspiciousValue, hard, &message, &help);
}

/// The defaults are merged into the file's map, which the flag then replaces.
fn merges_defaults(settings: &Settings, hard: &Setting) -> Option<bool> {
    if hard.is_flag { Some(false) } else { settings.get("mergeDefaultEvictionSettings").boolean() }
}

fn is_disabled(threshold: &Setting) -> bool {
    threshold.is("0%") || threshold.is("100%")
}

fn percentage(text: &str) -> Option<f64> {
    text.strip_suffix('%')?.trim_end_matches('%').parse().ok()
}
