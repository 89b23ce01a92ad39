//! The audit Policy.

pub mod shadowed;

use super::{FileValidator, text_of};
use crate::base::go::net::is_dns_subdomain;
use crate::diagnostic::Code;
use crate::syntax::Node;

const STAGES: &[&str] = &["RequestReceived", "ResponseStarted", "ResponseComplete", "Panic"];

pub fn validate(validator: &mut FileValidator, policy: &Node, minor: u16) {
    let rules = validator.required(policy, "rules").items();
    for stages in rules.iter().chain([policy]).map(|owner| owner.get("omitStages")) {
        validator.no_empty_items(stages, "a stage");
        stages.items().iter().for_each(|stage| validator.one_of(stage, "omitStages", STAGES));
    }
    for rule in rules {
        let level = validator.required(rule, "level");
        validator.one_of(level, "level", &["None", "Metadata", "Request", "RequestResponse"]);
        urls(validator, rule);
        for resources in rule.get("resources").items() {
            group(validator, resources.get("group"), minor);
            if !resources.get("resourceNames").items().is_empty() {
                validator.required(resources, "resources");
            }
        }
        false_wildcards(validator, rule);
    }
}

fn urls(validator: &mut FileValidator, rule: &Node) {
    let urls = rule.get("nonResourceURLs");
    let is_url =
        |url: &str| url == "*" || url.starts_with('/') && !url.strip_suffix('*').unwrap_or(url).contains('*');
    validator.no_empty_items(urls, "a URL");
    for url in urls.items() {
        validator.require(url, is_url, "a URL must start with `/`, and may contain `*` only at the end");
    }
    if !urls.items().is_empty()
        && ["resources", "namespaces"].iter().any(|field| !rule.get(field).items().is_empty())
    {
        validator.reject(urls, "a rule can't combine `nonResourceURLs` with `resources` or `namespaces`");
    }
}

fn group(validator: &mut FileValidator, group: &Node, minor: u16) {
    if !group.is("*") {
        validator.require(group, is_dns_subdomain, "`group` must be an API group, without a version");
    } else if minor < 36 {
        validator
            .reject(group, "`group` can be `*` only from 1.36")
            .help("list each group, or leave out `resources` to match them all");
    }
}

/// These lists are compared literally. A user's name may contain `*`, but hardly ends in it.
fn false_wildcards(validator: &mut FileValidator, rule: &Node) {
    for name in ["users", "userGroups", "verbs", "namespaces"] {
        let is_pattern = |item: &&Node| text_of(item).is_some_and(|text| text.ends_with('*'));
        if let Some(item) = rule.get(name).items().iter().find(is_pattern) {
            let message = format!("`*` is not a wildcard in `{name}`, so this item matches no request");
            let help = format!("list each value, or leave out `{name}` to match them all");
            validator.problems.at(Code::SuspiciousValue, item, message).help(help);
        }
    }
}
