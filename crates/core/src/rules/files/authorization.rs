use super::FileValidator;
use crate::base::go::net::is_dns_subdomain;
use crate::syntax::Node;

pub fn validate(validator: &mut FileValidator, config: &Node) {
    let authorizers = validator.required(config, "authorizers").items();
    validator.unique(authorizers.iter().map(|one| one.get("name")), "name");
    validator
        .unique(authorizers.iter().map(|one| one.get("type")).filter(|kind| !kind.is("Webhook")), "type");
    for authorizer in authorizers {
        let (kind, name) = (validator.required(authorizer, "type"), validator.required(authorizer, "name"));
        validator.one_of(kind, "type", &["Node", "RBAC", "Webhook", "ABAC", "AlwaysAllow", "AlwaysDeny"]);
        validator.require(name, is_dns_subdomain, "`name` must be a lower-case DNS name");
        if kind.is("Webhook") {
            let settings = validator.required(authorizer, "webhook");
            webhook(validator, settings);
        } else if kind.known_text().is_some() && !authorizer.get("webhook").is_null() {
            validator.reject(authorizer.get("webhook"), "`webhook` needs `type: Webhook`");
        }
    }
}

fn webhook(validator: &mut FileValidator, webhook: &Node) {
    let timeout = validator.required(webhook, "timeout");
    let is_short =
        |text: &str| crate::base::go::duration(text).is_none_or(|time| (1..=30_000_000_000).contains(&time));
    validator.require(timeout, is_short, "`timeout` must be greater than zero and at most 30s");
    let connection = validator.required(webhook, "connectionInfo");
    let choices: [(&Node, &str, &[&str]); 3] = [
        (webhook, "subjectAccessReviewVersion", &["v1", "v1beta1"]),
        (webhook, "failurePolicy", &["NoOpinion", "Deny"]),
        (connection, "type", &["KubeConfigFile", "InClusterConfig"]),
    ];
    for (owner, name, allowed) in choices {
        let field = validator.required(owner, name);
        validator.one_of(field, name, allowed);
    }
    if connection.get("type").is("KubeConfigFile") {
        let file = validator.required(connection, "kubeConfigFile");
        validator.require(file, |path| path.starts_with('/'), "`kubeConfigFile` must be an absolute path");
    }
    if !webhook.get("matchConditions").items().is_empty() {
        validator.required(webhook, "matchConditionSubjectAccessReviewVersion");
    }
}
