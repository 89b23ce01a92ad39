//! The URLs that etcd listens on and advertises.

use std::collections::HashSet;
use std::net::IpAddr;

use super::list;
use crate::base::go::net::{Url, split_host_port};
use crate::diagnostic::wording::quote;
use crate::model::{CommandLine, FlagUse};
use crate::rules::flags::context::RuleContext;

pub fn check(context: &mut RuleContext, minor: u32) {
    let line = context.line;
    for flag in ["listen-peer-urls", "listen-client-urls", "listen-client-http-urls", "listen-metrics-urls"] {
        let can_bind = |url: &Url| {
            is_socket(url)
                || host(url).is_some_and(|host| host == "localhost" || host.parse::<IpAddr>().is_ok())
        };
        require(
            context,
            flag,
            can_bind,
            "must have an IP address or `localhost`: write `0.0.0.0` for all addresses",
        );
    }
    for flag in ["initial-advertise-peer-urls", "advertise-client-urls"] {
        let has_host =
            |url: &Url| minor >= 7 && is_socket(url) || host(url).is_some_and(|host| !host.is_empty());
        require(context, flag, has_host, "must have a host and a port");
    }
    let may_be_proxy =
        line.set("proxy").is_some_and(|one| one.value != "off") || line.set("discovery").is_some();
    if line.last("advertise-client-urls").is_none() && !may_be_proxy {
        context.needs("listen-client-urls", "advertise-client-urls");
    }

    let shared = addresses(line, "listen-client-urls");
    if !addresses(line, "listen-client-http-urls").is_disjoint(&shared) {
        context.reject(
            &[line.last("listen-client-http-urls"), line.last("listen-client-urls")],
            "`--listen-client-http-urls` and `--listen-client-urls` have an address in common",
        );
    }
}

/// Whether etcd can parse a flag that takes URLs.
pub fn is_list(one: &FlagUse) -> bool {
    let exception = if one.name == "cors" { "*" } else { "" };
    one.value == exception || one.value.split(',').all(|item| parse(item).is_some())
}

pub(super) fn parse(text: &str) -> Option<Url<'_>> {
    Url::parse(text.trim()).filter(|url| match &*url.scheme {
        "http" | "https" => host(url).is_some() && url.path.is_empty(),
        _ => is_socket(url),
    })
}

pub(super) fn host<'a>(url: &Url<'a>) -> Option<&'a str> {
    split_host_port(url.host).map(|(host, _)| host)
}

fn is_socket(url: &Url) -> bool {
    matches!(&*url.scheme, "unix" | "unixs")
}

fn addresses<'a>(line: &'a CommandLine<'a>, flag: &str) -> HashSet<&'a str> {
    let items = list(line, flag).into_iter().flat_map(|(_, items)| items);
    items.filter_map(parse).filter(|url| !is_socket(url)).map(|url| url.host).collect()
}

fn require(context: &mut RuleContext, flag: &str, is_valid: impl Fn(&Url) -> bool, requirement: &str) {
    let Some((one, items)) = list(context.line, flag).filter(|(one, _)| is_list(one)) else { return };
    if let Some(item) = items.iter().find(|item| parse(item).is_some_and(|url| !is_valid(&url))) {
        context.reject(&[Some(one)], &format!("{} in `--{flag}` {requirement}", quote(item)));
    }
}
