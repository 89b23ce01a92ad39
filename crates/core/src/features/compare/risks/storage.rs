//! Whether the API server and etcd still find the data that they stored.

use std::collections::BTreeMap;

use super::state::{State, dropped};
use super::transition::{Transition, risk_of};
use crate::base::Gather;
use crate::base::go::{self, text::clean_path};
use crate::catalog::VersionSource;
use crate::diagnostic::Severity::{Error, Warning};
use crate::diagnostic::wording::quote;

const OVERRIDES: &str = "etcd-servers-overrides";
const DATA_IS_MISSING: &str = "an existing member will not find its data, unless you move it first";

/// `--storage-media-type` is not here, because the server reads every format, whichever it writes.
pub fn check_server(change: &mut Transition) {
    let (old, new) = change.values("etcd-prefix");
    if clean_path(&format!("/{old}")) != clean_path(&format!("/{new}")) {
        change.report_flag(
            "etcd-prefix",
            Error,
            "every object is stored under the old prefix, so the cluster will look empty",
        );
    }
    let (old, new) = change.items("etcd-servers");
    if !share_server(&old, &new) && !old.is_empty() {
        let consequence =
            "no server stays, so the cluster will look empty, unless the new ones have the same data";
        change.report_flag("etcd-servers", Warning, consequence);
    } else if !old.is_empty() && uses_plain_http(&old) != uses_plain_http(&new) {
        change.report_flag("etcd-servers", Warning, "it can't connect, unless etcd changes its scheme too");
    }
    overrides(change);
}

fn uses_plain_http(urls: &[&str]) -> bool {
    urls.iter().any(|url| url.starts_with("http://"))
}

fn share_server(old: &[&str], new: &[&str]) -> bool {
    let [old, new] = [old, new].map(|urls| urls.iter().map(|url| address(url)).collect::<Vec<_>>());
    let [old, new] = [&old, &new].map(|all| all.iter().map(String::as_str).collect::<Vec<_>>());
    dropped(&old, &new).len() < old.len()
}

/// A URL's host and port, with one spelling for loopback.
fn address(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest).trim_end_matches('/');
    rest.to_lowercase().replace("localhost:", "127.0.0.1:").replace("[::1]:", "127.0.0.1:")
}

fn overrides(change: &mut Transition) {
    fn by_resource<'a>(state: &State<'a>) -> BTreeMap<&'a str, Vec<&'a str>> {
        let items = state.items(OVERRIDES).into_iter().filter_map(|item| item.split_once('#'));
        items.map(|(resource, servers)| (resource, servers.split(';').collect())).gather()
    }
    let (old, new) = (by_resource(&change.old), by_resource(&change.new));
    let (old_main, new_main) = change.items("etcd-servers");
    let resources = old.keys().chain(new.keys().filter(|resource| !old.contains_key(*resource)));
    // The flag has no effect on custom resources.
    let is_built_in = |resource: &&&str| {
        let group = resource.split('/').next().unwrap_or_default();
        !group.contains('.') || group.ends_with(".k8s.io")
    };
    // A real server overrides one or two.
    for resource in resources.filter(is_built_in).take(100) {
        if !share_server(old.get(resource).unwrap_or(&old_main), new.get(resource).unwrap_or(&new_main)) {
            let message = format!(
                "`--{OVERRIDES}` moves {} to another etcd, so the existing objects disappear, unless you copy them",
                quote(resource)
            );
            let is_short_lived = resource.ends_with("/events") || resource.ends_with("/leases");
            let changes_cluster = old.contains_key(resource) != new.contains_key(resource);
            change.report(
                &[OVERRIDES],
                if changes_cluster && !is_short_lived { Error } else { Warning },
                message,
            );
        }
    }
}

pub fn check_etcd(change: &mut Transition) {
    let wal_dir = |state: &State| match state.value("wal-dir") {
        "" => format!("{}/member/wal", state.value("data-dir")),
        path => path.to_owned(),
    };
    for flag in ["data-dir", "wal-dir"] {
        let (old, new) = change.values(flag);
        let is_same = match (old.is_empty(), new.is_empty()) {
            (true, true) => true,
            (false, false) => change.new.has_same_file(&change.old, flag),
            _ => {
                flag == "wal-dir"
                    && change.new.has_all_of(&wal_dir(&change.new), &change.old, &wal_dir(&change.old))
            }
        };
        if !is_same {
            change.report_flag(flag, Error, DATA_IS_MISSING);
        }
    }
    if let (Some(old), Some(new)) = (&change.old.setup.data_folder, &change.new.setup.data_folder)
        && old != new
    {
        let (from, to) = (quote(old), quote(new));
        let message = format!("etcd's folder on the node changes from {from} to {to}: {DATA_IS_MISSING}");
        change.add(risk_of(&[old, new], Error, message));
    }
    const DEFAULT_QUOTA: i128 = 2 << 30;
    let quota = |text| {
        go::integer(text).map(|bytes| match bytes {
            0 => DEFAULT_QUOTA,
            ..0 => i128::MAX,
            _ => bytes,
        })
    };
    let (old, new) = change.values("quota-backend-bytes");
    if quota(old).zip(quota(new)).is_some_and(|(old, new)| new < old) {
        change.report_flag(
            "quota-backend-bytes",
            Warning,
            "etcd will refuse writes if its database is already larger",
        );
    }
    etcd_release(change);
}

fn etcd_release(change: &mut Transition) {
    let (before, after) = (change.old.line.program, change.new.line.program);
    let [Some(old), Some(new)] = [before, after].map(|program| program.etcd?.minor()) else { return };
    let steps = u32::from(after.minor.saturating_sub(before.minor)).max(1);
    let is_guess = before.minor != after.minor
        && [&change.old, &change.new]
            .iter()
            .any(|state| state.line.invocation.target.source == VersionSource::Assumed);
    let consequence = if change.is_mixed() || is_guess {
        return;
    } else if new < old {
        "it will not start on the newer data, unless you first follow its procedure for a downgrade"
    } else if new > old + steps {
        "it supports an upgrade only to the next minor release"
    } else {
        return;
    };
    change.report(&[], Warning, format!("etcd goes from 3.{old} to 3.{new}: {consequence}"));
}
