//! AuthorizationConfiguration: the chain of authorizers, and their webhooks.

use std::collections::HashSet;

use super::cel::{self, Role};
use super::{FileValidator, Server, paths, text_of};
use crate::base::go;
use crate::base::go::net::is_dns_subdomain;
use crate::diagnostic::Remedy;
use crate::syntax::Node;

const TYPES: [&str; 6] = ["Node", "RBAC", "Webhook", "ABAC", "AlwaysAllow", "AlwaysDeny"];

pub fn validate(validator: &mut FileValidator, config: &Node, server: &Server) {
    let authorizers = validator.required(config, "authorizers").items();
    let built_in = authorizers.iter().filter(|one| built_in_type(one).is_some());
    validator.unique(built_in.map(|one| one.get("type")), "type");
    // A built-in authorizer that is repeated or wrongly named is reported as that, and not for a clash of names.
    let mut seen = HashSet::new();
    let named = authorizers.iter().filter(|one| {
        built_in_type(one).is_none_or(|kind| seen.insert(kind) && one.get("name").is(&kind.to_lowercase()))
    });
    validator.unique(named.map(|one| one.get("name")), "name");

    for authorizer in authorizers {
        let (kind, name) = (validator.required(authorizer, "type"), validator.required(authorizer, "name"));
        validator.one_of(kind, "type", &TYPES);
        match built_in_type(authorizer) {
            Some(kind) => built_in_authorizer(validator, authorizer, kind, server),
            None => validator.require(name, is_dns_subdomain, "`name` must be a lower-case DNS name"),
        }
        if kind.is("Webhook") {
            let settings = validator.section(authorizer, "webhook");
            webhook(validator, settings, server);
            match_conditions(validator, settings, server);
        }
    }
}

fn built_in_type(authorizer: &Node) -> Option<&'static str> {
    TYPES.into_iter().find(|name| *name != "Webhook" && authorizer.get("type").is(name))
}

fn built_in_authorizer(validator: &mut FileValidator, authorizer: &Node, kind: &str, server: &Server) {
    let (name, wanted) = (authorizer.get("name"), kind.to_lowercase());
    if let Some(text) = text_of(name).filter(|text| *text != wanted) {
        validator
            .reject(name, &format!("an authorizer of type `{kind}` must have the name `{wanted}`"))
            .remedy(Remedy::replace(name.span, text, &wanted));
    }
    if !authorizer.get("webhook").is_null() {
        validator.reject(authorizer.get("webhook"), "`webhook` needs `type: Webhook`");
    }
    if kind == "ABAC" {
        server.require_flag(validator, authorizer.get("type"), "`ABAC`", "authorization-policy-file");
    }
}

fn webhook(validator: &mut FileValidator, webhook: &Node, server: &Server) {
    let timeout = validator.required(webhook, "timeout");
    let is_short = |text: &str| go::duration(text).is_none_or(|time| (1..=30_000_000_000).contains(&time));
    validator.require(timeout, is_short, "`timeout` must be greater than zero and at most 30s");
    for name in ["authorizedTTL", "unauthorizedTTL"] {
        let is_lifetime = |text: &str| go::duration(text).is_none_or(|time| time >= 0);
        validator.require(webhook.get(name), is_lifetime, &format!("`{name}` must not be negative"));
    }
    for (name, allowed) in
        [("subjectAccessReviewVersion", ["v1", "v1beta1"]), ("failurePolicy", ["NoOpinion", "Deny"])]
    {
        let field = validator.required(webhook, name);
        validator.one_of(field, name, &allowed);
    }
    let connection = validator.section(webhook, "connectionInfo");
    let kind = validator.required(connection, "type");
    if kind.is("InClusterConfig") {
        validator
            .reject(kind, "it crashes on `InClusterConfig`, which is only for other API servers")
            .help("use `type: KubeConfigFile`, and set `kubeConfigFile`");
    } else if kind.is("KubeConfigFile") {
        validator.required(connection, "kubeConfigFile");
        paths::check_absolute(validator, connection, "kubeConfigFile", server);
    } else {
        validator.one_of(kind, "type", &["KubeConfigFile"]);
    }
}

fn match_conditions(validator: &mut FileValidator, webhook: &Node, server: &Server) {
    const VERSION: &str = "matchConditionSubjectAccessReviewVersion";
    let conditions = webhook.get("matchConditions").items();
    validator.one_of(webhook.get(VERSION), VERSION, &["v1"]);
    if !conditions.is_empty() {
        validator.required(webhook, VERSION);
    }
    if let Some(extra) = conditions.get(64) {
        validator.reject(extra, "a webhook can have at most 64 match conditions");
    }
    validator.unique(conditions.iter().map(|condition| condition.get("expression")), "expression");
    for condition in conditions {
        let field = validator.required(condition, "expression");
        let compiled = cel::compile(validator, field, Role::MatchCondition, server.minor());
        if compiled.is_some_and(|one| one.reads(".fieldSelector") || one.reads(".labelSelector")) {
            server.require_gate(validator, field, "a condition on selectors", "AuthorizeWithSelectors");
        }
    }
}
