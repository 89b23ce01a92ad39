//! How a member finds its cluster.

use std::collections::HashSet;
use std::net::IpAddr;

use super::{list, urls};
use crate::diagnostic::Code;
use crate::diagnostic::wording::quote;
use crate::model::FlagUse;
use crate::rules::flags::context::RuleContext;

const METHODS: [&str; 4] = ["discovery", "discovery-srv", "discovery-endpoints", "initial-cluster"];

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    context.needs("discovery-token", "discovery-endpoints");
    context.needs("discovery-endpoints", "discovery-token");
    context.require(
        "discovery-endpoints",
        |list| list.split(',').all(|endpoint| !endpoint.trim().is_empty()),
        "has an empty endpoint",
    );
    let newer = ["endpoints", "token", "cert", "key", "cacert", "user", "password"]
        .map(|name| format!("discovery-{name}"));
    if let Some(flag) = newer.iter().find(|flag| line.set(flag).is_some()) {
        context.excludes("discovery-proxy", flag);
    }
    match METHODS.iter().filter(|flag| line.set(flag).is_some()).collect::<Vec<_>>()[..] {
        [first, second, ..] => context.excludes(first, second),
        _ => initial_cluster(context),
    }
}

/// etcd reads `--initial-cluster` only while its data directory is empty, so these are warnings.
fn initial_cluster(context: &mut RuleContext) {
    let line = context.line;
    let Some((cluster, items)) = list(line, "initial-cluster").filter(|(one, _)| !one.value.is_empty())
    else {
        return;
    };
    let members: Vec<(&str, &str)> = items
        .iter()
        .filter(|item| !item.is_empty())
        .map(|item| item.split_once('=').unwrap_or((item, "")))
        .collect();
    if members.iter().any(|(_, url)| urls::parse(url).is_none()) {
        let help = "write each member as `name=https://host:2380`";
        return warn(context, [Some(cluster), None], "`--initial-cluster` is malformed", help);
    }
    let mut seen = HashSet::new();
    if let Some((_, url)) = members.iter().find(|(_, url)| !seen.insert(url.trim())) {
        let reason = format!("`--initial-cluster` has {} twice", quote(url));
        return warn(context, [Some(cluster), None], &reason, "give each member its own URL");
    }

    let Some(name) = line.value("name") else { return };
    let own: Vec<&str> = members.iter().filter(|(member, _)| *member == name).map(|(_, url)| *url).collect();
    if own.is_empty() {
        let reason = format!("`--initial-cluster` has no member named {}", quote(name));
        let help = "use the same name in `--name` and `--initial-cluster`";
        return warn(context, [Some(cluster), line.last("name")], &reason, help);
    }
    if let Some((advertised, items)) = list(line, "initial-advertise-peer-urls")
        && line.value("initial-cluster-state") == Some("new")
        && let (Some(listed), Some(told)) = (endpoints(&own), endpoints(&items))
        && listed != told
    {
        let reason = "`--initial-advertise-peer-urls` differs from this member's URLs in `--initial-cluster`";
        warn(context, [Some(advertised), Some(cluster)], reason, "use the same URLs in both");
    }
}

/// `None` if any URL has a host name, because etcd resolves names before it compares them.
fn endpoints<'a>(items: &[&'a str]) -> Option<HashSet<(String, IpAddr, &'a str)>> {
    let endpoint = |item: &&'a str| {
        let url = urls::parse(item)?;
        let (address, port) = (urls::host(&url)?.parse().ok()?, url.host.rsplit(':').next()?);
        Some((url.scheme, address, port))
    };
    items.iter().map(endpoint).collect()
}

fn warn(context: &mut RuleContext, culprits: [Option<&FlagUse>; 2], reason: &str, help: &str) {
    if let Some(culprit) = culprits.into_iter().flatten().find(|one| one.arg.is_reportable) {
        let message = format!("a new etcd member will not start, because {reason}");
        context
            .report(Code::SuspiciousValue, culprit, message)
            .note("a member that already has data is not affected")
            .help(help);
    }
}
