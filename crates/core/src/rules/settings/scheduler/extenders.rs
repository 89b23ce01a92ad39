//! The web services that the scheduler consults.

use crate::base::go::label;
use crate::rules::settings::{Setting, Settings};

pub fn check(settings: &mut Settings) {
    let extenders = settings.get("extenders").items();
    let mut resources = Vec::new();
    for extender in &extenders {
        let (verb, weight) = (extender.get("prioritizeVerb"), extender.get("weight"));
        if verb.is_set() == Some(true) && weight.integer().is_some_and(|weight| weight <= 0) {
            settings.reject(
                &[&weight, &verb],
                "an extender with a `prioritizeVerb` needs a `weight` of at least 1",
            );
        }
        for resource in extender.get("managedResources").items() {
            let name = settings.required(&resource, "name");
            settings.require_text(
                &name,
                is_extended_resource,
                "must be an extended resource, such as `example.com/gpu`",
            );
            resources.push(name);
        }
        check_tls(settings, &extender.get("tlsConfig"));
    }
    settings.unique(&resources, "managed resource");
    let mut binders =
        extenders.iter().map(|one| one.get("bindVerb")).filter(|verb| verb.is_set() == Some(true));
    if let (Some(first), Some(second)) = (binders.next(), binders.next()) {
        settings.reject(&[&second, &first], "only one extender may have a `bindVerb`");
    }
}

/// The first `ignoredByScheduler` that is true.
pub fn ignored_resource(settings: &Settings) -> Option<Setting> {
    let resources =
        settings.get("extenders").items().into_iter().flat_map(|one| one.get("managedResources").items());
    resources.map(|one| one.get("ignoredByScheduler")).find(|ignored| ignored.boolean() == Some(true))
}

fn check_tls(settings: &mut Settings, tls: &Setting) {
    let insecure = tls.get("insecure");
    let authority =
        ["caFile", "caData"].map(|name| tls.get(name)).into_iter().find(|one| one.is_set() == Some(true));
    if let Some(authority) = authority
        && insecure.boolean() == Some(true)
    {
        settings
            .reject(&[&insecure, &authority], &format!("{insecure} and {authority} are mutually exclusive"));
    }
}

fn is_extended_resource(name: &str) -> bool {
    name.contains('/')
        && !name.contains("kubernetes.io/")
        && !name.starts_with("requests.")
        && label::is_key(name)
}
