use super::Verdict;
use crate::go::net::is_dns_subdomain;
use crate::read::Node;

pub fn validate(verdict: &mut Verdict, config: &Node) {
    let authorizers = verdict.required(config, "authorizers").items();
    verdict.unique(authorizers.iter().map(|one| one.get("name")), "name");
    verdict.unique(authorizers.iter().map(|one| one.get("type")).filter(|kind| !kind.is("Webhook")), "type");
    for authorizer in authorizers {
        let (kind, name) = (verdict.required(authorizer, "type"), verdict.required(authorizer, "name"));
        verdict.one_of(kind, "type", &["Node", "RBAC", "Webhook", "ABAC", "AlwaysAllow", "AlwaysDeny"]);
        verdict.demand(name, is_dns_subdomain, "`name` must be a lower-case DNS name");
        if kind.is("Webhook") {
            let settings = verdict.required(authorizer, "webhook");
            webhook(verdict, settings);
        } else if kind.known_text().is_some() && !authorizer.get("webhook").is_null() {
            verdict.refuse(authorizer.get("webhook"), "`webhook` needs `type: Webhook`");
        }
    }
}

fn webhook(verdict: &mut Verdict, webhook: &Node) {
    let timeout = verdict.required(webhook, "timeout");
    let is_short =
        |text: &str| crate::go::duration(text).is_none_or(|time| (1..=30_000_000_000).contains(&time));
    verdict.demand(timeout, is_short, "`timeout` must be above zero and at most 30s");
    let connection = verdict.required(webhook, "connectionInfo");
    let choices: [(&Node, &str, &[&str]); 3] = [
        (webhook, "subjectAccessReviewVersion", &["v1", "v1beta1"]),
        (webhook, "failurePolicy", &["NoOpinion", "Deny"]),
        (connection, "type", &["KubeConfigFile", "InClusterConfig"]),
    ];
    for (owner, name, allowed) in choices {
        let field = verdict.required(owner, name);
        verdict.one_of(field, name, allowed);
    }
    if connection.get("type").is("KubeConfigFile") {
        let file = verdict.required(connection, "kubeConfigFile");
        verdict.demand(file, |path| path.starts_with('/'), "`kubeConfigFile` must be an absolute path");
    }
    if !webhook.get("matchConditions").items().is_empty() {
        verdict.required(webhook, "matchConditionSubjectAccessReviewVersion");
    }
}
