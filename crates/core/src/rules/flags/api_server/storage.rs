//! The options for etcd and the watch cache.

use crate::model::{FlagUse, Origin};
use crate::rules::flags::context::RuleContext;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    if line.boolean("encryption-provider-config-automatic-reload") == Some(true) {
        context.needs("encryption-provider-config-automatic-reload", "encryption-provider-config");
    }
    etcd_client(context);
    let minor = context.minor();
    let is_override = |item: &str| is_override(item, minor);
    context.require_items(
        "etcd-servers-overrides",
        is_override,
        "must have the form `group/resource#url;url`",
    );
    let is_size = |item: &str| {
        item.split_once('#').is_some_and(|(_, size)| size.parse::<i64>().is_ok_and(|size| size >= 0))
    };
    if line.boolean("watch-cache") != Some(false) {
        context.require_items("watch-cache-sizes", is_size, "must have the form `resource#size`");
    }
}

fn etcd_client(context: &mut RuleContext) {
    let line = context.line;
    context.needs("etcd-certfile", "etcd-keyfile");
    context.needs("etcd-keyfile", "etcd-certfile");
    // The installer's own etcd has a certificate from a private authority.
    let is_own_etcd = |one: &FlagUse| one.arg.origin == Origin::Default && one.value.starts_with("https://");
    if line.last("etcd-servers").is_some_and(is_own_etcd) {
        context.reject(
            &[line.emptied_default("etcd-cafile")],
            "it can't verify etcd with an empty `--etcd-cafile`",
        );
    }
}

fn is_override(item: &str, minor: u16) -> bool {
    let [resource, urls] = item.split('#').collect::<Vec<_>>()[..] else { return false };
    // Earlier releases accept an empty URL, and exit only if they are left with no server at all.
    let has_urls = if minor >= 34 { !urls.split(';').any(str::is_empty) } else { !urls.is_empty() };
    resource.split('/').count() == 2 && has_urls
}
