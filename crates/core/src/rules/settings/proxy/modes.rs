//! The settings of each proxy mode. Those of a mode that is not in use are mostly not validated.

use crate::rules::settings::{Setting, Settings};

pub fn check(settings: &mut Settings) {
    let mode = settings.get("mode");
    settings.within(&settings.get("iptables.masqueradeBit"), 0..=31);
    // From 1.31 there is one pair of periods. For nftables, the flags of iptables set it.
    let has_own_periods = mode.is("ipvs") || mode.is("nftables") && settings.line.is_none();
    if settings.minor() < 31 || mode.text().is_some() && !has_own_periods {
        check_periods(settings, "iptables");
    }
    if mode.is("ipvs") {
        settings.needs_gate(&mode, "KubeProxyIPVS");
        check_periods(settings, "ipvs");
        for timeout in ["tcp", "tcpFin", "udp"] {
            settings.no_negative_duration(&settings.get(&format!("ipvs.{timeout}Timeout")));
        }
    } else if mode.is("nftables") {
        settings.needs_gate(&mode.clone().named("the mode `nftables`".into()), "NFTablesProxyMode");
        check_periods(settings, "nftables");
        settings.within(&settings.get("nftables.masqueradeBit"), 0..=31);
    }
}

fn check_periods(settings: &mut Settings, section: &str) {
    let [least, usual] =
        ["minSyncPeriod", "syncPeriod"].map(|name| settings.get(&format!("{section}.{name}")));
    settings.no_negative_duration(&least);
    settings.positive_duration(&usual);
    if usual.duration().is_none_or(|period| period > 0) {
        settings.ordered(
            [&least, &usual],
            Setting::duration,
            |least, usual| least <= usual,
            "no longer than",
        );
    }
}
