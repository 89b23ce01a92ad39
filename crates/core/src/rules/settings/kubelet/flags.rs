//! The kubelet's flags that have no field. `rules/flags/node_labels.rs` checks `--node-labels`.

use std::net::IpAddr;

use crate::base::go::net::sloppy_ip;
use crate::catalog::VersionSource;
use crate::diagnostic::Code;
use crate::diagnostic::wording::quote;
use crate::rules::settings::Settings;

/// The providers that were still built in when 1.29 turned them off by default.
const LAST_BUILT_IN_PROVIDERS: [&str; 3] = ["azure", "gce", "vsphere"];

pub fn check(settings: &mut Settings) {
    let Some(line) = settings.line else { return };
    check_cloud_provider(settings, line.invocation.target.source == VersionSource::Assumed);
    check_node_ip(settings);
    settings.require_text(&settings.flag("root-dir"), |text| !text.is_empty(), "must not be empty");
    let is_name = |text: &str| text.is_empty() || !text.trim().is_empty();
    settings.require_text(&settings.flag("hostname-override"), is_name, "must not be blank");

    let exits = settings.flag("exit-on-lock-contention");
    if exits.boolean() == Some(true) {
        settings.needs(&exits, &settings.flag("lock-file"));
    }
    let [config, folder] =
        ["config", "bin-dir"].map(|part| settings.flag(&format!("image-credential-provider-{part}")));
    for (flag, partner) in [(&config, &folder), (&folder, &config)] {
        if flag.is_set() == Some(true) {
            settings.needs(flag, partner);
        }
    }
}

fn check_cloud_provider(settings: &mut Settings, is_release_assumed: bool) {
    let provider = settings.flag("cloud-provider");
    let Some(name) = provider.text().filter(|name| !matches!(*name, "" | "external")) else { return };
    let may_be_built_in = settings.minor() < 31
        && LAST_BUILT_IN_PROVIDERS.contains(&name)
        && settings.gate("DisableCloudProviders") != Some(true);
    let help = "use `external`, and run that cloud's controller manager";
    // A template without a version may be meant for a release that is older than all known ones.
    if is_release_assumed && matches!(name, "aws" | "openstack") {
        let message = format!(
            "from 1.27 the kubelet will not start, because it has no built-in cloud provider `{name}`"
        );
        settings.warn(Code::SuspiciousValue, &provider, &message, help);
    } else if !may_be_built_in {
        let reason = format!("1.{} has no built-in cloud provider {}", settings.minor(), quote(name));
        settings.reject_with(&[&provider], &reason, help);
    }
}

fn check_node_ip(settings: &mut Settings) {
    let flag = settings.flag("node-ip");
    let Some(text) = flag.text() else { return };
    let parts = text.split(',').map(str::trim);
    let addresses: Vec<IpAddr> = parts.clone().filter_map(sloppy_ip).map(|ip| ip.to_canonical()).collect();
    match addresses[..] {
        [] | [_] => {}
        [one, other] if one.is_ipv6() != other.is_ipv6() => {
            let is_specific = !one.is_unspecified() && !other.is_unspecified();
            settings.require(
                &flag,
                Some(is_specific),
                "can't have `0.0.0.0` or `::` as one of two addresses",
            );
        }
        _ => settings.require(&flag, Some(false), "takes one address, or one of each IP family"),
    }
    // A word may be replaced on the machine, so only what starts like an address is reported.
    for part in parts
        .filter(|part| part.starts_with(|first: char| first.is_ascii_digit()) && sloppy_ip(part).is_none())
    {
        let message = format!(
            "{} is not an IP address, so the kubelet ignores it and may register another",
            quote(part)
        );
        settings.warn(
            Code::SuspiciousValue,
            &flag,
            &message,
            "give a bare address, without a port or a prefix length",
        );
    }
}
