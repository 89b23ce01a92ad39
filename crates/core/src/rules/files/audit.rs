use super::FileValidator;
use crate::base::go::net::is_dns_subdomain;
use crate::syntax::Node;

const STAGES: &[&str] = &["RequestReceived", "ResponseStarted", "ResponseComplete", "Panic"];

pub fn validate(validator: &mut FileValidator, policy: &Node) {
    let rules = validator.required(policy, "rules").items();
    for stage in rules.iter().chain([policy]).flat_map(|owner| owner.get("omitStages").items()) {
        validator.one_of(stage, "omitStages", STAGES);
    }
    for rule in rules {
        let level = validator.required(rule, "level");
        validator.one_of(level, "level", &["None", "Metadata", "Request", "RequestResponse"]);
        let urls = rule.get("nonResourceURLs");
        let is_url = |url: &str| {
            url == "*" || url.starts_with('/') && !url.strip_suffix('*').unwrap_or(url).contains('*')
        };
        for url in urls.items() {
            validator.require(url, is_url, "a URL must start with `/`, and may contain `*` only at the end");
        }
        if !urls.items().is_empty()
            && ["resources", "namespaces"].iter().any(|field| !rule.get(field).items().is_empty())
        {
            validator.reject(urls, "a rule can't combine `nonResourceURLs` with `resources` or `namespaces`");
        }
        for resources in rule.get("resources").items() {
            let is_group = |group: &str| is_dns_subdomain(group) || group == "*";
            validator.require(
                resources.get("group"),
                is_group,
                "`group` must be an API group, without a version",
            );
            if !resources.get("resourceNames").items().is_empty() {
                validator.required(resources, "resources");
            }
        }
    }
}
