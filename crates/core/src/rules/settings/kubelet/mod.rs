//! What stops the kubelet before it runs a Pod. These rules are read from source, not measured.

mod containers;
mod eviction;
mod fields;
mod flags;
mod images;
mod lifecycle;
mod managers;
mod memory;
mod reserved;
mod serving;
mod taints;
mod windows;

use std::ops::RangeInclusive;

use super::{Settings, client, logging};
use crate::catalog;

pub use fields::FIELDS;

pub const KIND: &str = "KubeletConfiguration";

const RULES: &[fn(&mut Settings)] = &[
    check_numbers,
    containers::check,
    eviction::check,
    flags::check,
    images::check,
    lifecycle::check,
    logging::check,
    logging::check_hidden_metrics,
    managers::check,
    memory::check,
    reserved::check,
    serving::check,
    taints::check,
];

const LISTED_VALUES: [&str; 6] = [
    "authorization.mode",
    "cpuManagerPolicy",
    "hairpinMode",
    "logging.format",
    "topologyManagerPolicy",
    "topologyManagerScope",
];
const RANGES: [(&str, RangeInclusive<i128>); 6] = [
    ("healthzPort", 0..=65535),
    ("iptablesDropBit", 0..=31),
    ("iptablesMasqueradeBit", 0..=31),
    ("oomScoreAdj", -1000..=1000),
    ("port", 1..=65535),
    ("readOnlyPort", 0..=65535),
];
const MINIMUMS: [(&str, i128); 10] = [
    ("eventBurst", 0),
    ("eventRecordQPS", 0),
    ("kubeAPIQPS", 0),
    ("maxOpenFiles", 0),
    ("maxPods", 0),
    ("nodeLeaseDurationSeconds", 1),
    ("nodeStatusMaxImages", -1),
    ("podsPerCore", 0),
    ("registryBurst", 0),
    ("registryPullQPS", 0),
];

pub fn check(settings: &mut Settings) {
    LISTED_VALUES.iter().for_each(|path| settings.listed_value(path));
    if settings.minor() >= catalog::oldest_measured() {
        RULES.iter().for_each(|rule| rule(settings));
    }
}

fn check_numbers(settings: &mut Settings) {
    for (path, range) in RANGES {
        settings.within(&settings.get(path), range);
    }
    for (path, least) in MINIMUMS {
        settings.at_least(&settings.get(path), least);
    }
    client::check(settings, ["kubeAPIQPS", "kubeAPIBurst", "contentType"]);
    settings.positive_duration(&settings.get("syncFrequency"));
}
