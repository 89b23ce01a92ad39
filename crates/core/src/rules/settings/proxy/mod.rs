//! What stops kube-proxy from starting. These rules are read from source, not measured.

mod addresses;
mod fields;
mod modes;

use super::{Settings, beside_config, client, logging};
use crate::catalog;

pub use fields::FIELDS;

/// With `--config`, the file replaces every setting except those for logging.
pub fn check_flags(settings: &mut Settings) {
    if settings.line.is_none_or(|line| line.set("config").is_none()) {
        return check(settings);
    }
    beside_config::report(
        settings,
        FIELDS.iter().map(|field| (field.flag, field.path)).chain(fields::PORT_FLAGS),
    );
    settings.listed_value("logging.format");
    logging::check(settings);
}

pub fn check(settings: &mut Settings) {
    settings.listed_value("logging.format");
    if settings.get("mode").is_set() == Some(true) {
        settings.listed_value("mode");
    }
    if settings.minor() < catalog::oldest_measured() {
        return;
    }
    modes::check(settings);
    addresses::check(settings);
    logging::check(settings);
    logging::check_hidden_metrics(settings);

    settings.positive_duration(&settings.get("configSyncPeriod"));
    settings.within(&settings.get("oomScoreAdj"), -1000..=1000);
    client::check(settings, client::CONNECTION);
    for count in ["maxPerCore", "min"] {
        settings.at_least(&settings.get(&format!("conntrack.{count}")), 0);
    }
    for timeout in ["tcpCloseWait", "tcpEstablished", "udp", "udpStream"] {
        settings.no_negative_duration(&settings.get(&format!("conntrack.{timeout}Timeout")));
    }
}
