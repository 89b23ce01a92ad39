//! How a JWT authenticator checks a token's claims and turns them into a user.

use crate::base::go::net::is_dns_subdomain;
use crate::diagnostic::{Code, Remedy};
use crate::rules::files::cel::{self, Compiled, Role};
use crate::rules::files::{FileValidator, is_set, text_of};
use crate::rules::required_claims;
use crate::syntax::Node;

pub fn validate(validator: &mut FileValidator, authenticator: &Node, minor: u16) {
    let mut compiled = claim_rules(validator, authenticator.get("claimValidationRules").items(), minor);
    let mappings = validator.section(authenticator, "claimMappings");
    let username = validator.section(mappings, "username");
    let from_username = mapping(validator, username, "username", minor);
    for name in ["groups", "uid"] {
        mapping(validator, mappings.get(name), name, minor);
    }
    compiled.extend(extra(validator, mappings.get("extra").items(), minor));
    user_rules(validator, authenticator.get("userValidationRules").items(), minor);

    let uses_email = from_username.as_ref().is_some_and(|one| one.reads("claims.email"));
    compiled.push(from_username);
    let may_verify =
        compiled.iter().any(|one| one.as_ref().is_none_or(|one| one.reads("claims.email_verified")));
    let sees_all = !validator.partial && !validator.hides_missing_fields && !has_unknown_rules(authenticator);
    if minor >= 30 && uses_email && !may_verify && sees_all {
        validator
            .reject(
                username.get("expression"),
                "a user name from `claims.email` needs a check of `claims.email_verified`",
            )
            .help("add `expression: claims.?email_verified.orValue(true) == true` to `claimValidationRules`");
    }
}

/// Whether a placeholder stands for a whole rule or mapping, or for a list of them.
fn has_unknown_rules(authenticator: &Node) -> bool {
    let lists = ["claimValidationRules", "claimMappings.extra"].map(|path| authenticator.at(path));
    lists.iter().any(|list| list.is_unknown() || list.items().iter().any(Node::is_unknown))
}

fn claim_rules(validator: &mut FileValidator, rules: &[Node], minor: u16) -> Vec<Option<Compiled>> {
    validator.unique(rules.iter().map(|rule| rule.get("claim")), "claim");
    validator.unique(rules.iter().map(|rule| rule.get("expression")), "expression");
    let check = |rule: &Node| {
        validator.either(rule, "claim", "expression", true);
        match ["claim", "expression"].map(|name| is_set(rule.get(name))) {
            [true, false] => {
                only_with(validator, rule, "message", "expression");
                required_claim(validator, rule);
            }
            [false, true] => only_with(validator, rule, "requiredValue", "claim"),
            _ => {}
        }
        cel::compile(validator, rule.get("expression"), Role::ClaimRule, minor)
    };
    rules.iter().map(check).collect()
}

fn only_with(validator: &mut FileValidator, rule: &Node, name: &str, partner: &str) {
    let field = rule.get(name);
    if is_set(field) {
        validator
            .reject(field, &format!("`{name}` can be used only with `{partner}`"))
            .remedy(Remedy::Delete(field.key, "it is not allowed in this kind of rule"));
    }
}

fn required_claim(validator: &mut FileValidator, rule: &Node) {
    let (claim, value) = (rule.get("claim"), rule.get("requiredValue"));
    let Some(name) = text_of(claim) else { return };
    if let Some(mismatch) = required_claims::mismatch(name) {
        let help = format!("replace this rule with an `expression`, such as `{}`", mismatch.expression);
        validator.problems.at(Code::SuspiciousValue, claim, mismatch.message).help(help);
    } else if value.is_null() && validator.should_report_missing(rule) {
        let message = "without `requiredValue`, every token is refused unless this claim is an empty string";
        let help =
            "set `requiredValue`, or use an `expression` with `has(…)` to require only that the claim exists";
        validator.problems.at(Code::SuspiciousValue, claim, message).help(help);
    }
}

fn mapping(validator: &mut FileValidator, mapping: &Node, name: &str, minor: u16) -> Option<Compiled> {
    validator.either(mapping, "claim", "expression", name == "username");
    let prefix = mapping.get("prefix");
    match ["claim", "expression"].map(|name| is_set(mapping.get(name))) {
        _ if name == "uid" => {}
        [true, false] if prefix.is_null() && validator.should_report_missing(mapping) => {
            validator.reject(mapping, "`claim` needs a `prefix`, which may be `\"\"`");
        }
        [false, true] if !prefix.is_null() => {
            validator
                .reject(prefix, "`prefix` can be used only with `claim`")
                .help("remove it, and add any prefix in the expression, as in `'oidc:' + claims.sub`");
        }
        _ => {}
    }
    cel::compile(validator, mapping.get("expression"), Role::ClaimMapping, minor)
}

fn extra(validator: &mut FileValidator, mappings: &[Node], minor: u16) -> Vec<Option<Compiled>> {
    validator.unique(mappings.iter().map(|mapping| mapping.get("key")), "key");
    let check = |mapping: &Node| {
        let key = validator.required(mapping, "key");
        if let Some(reason) = text_of(key).and_then(|text| key_fault(text, minor)) {
            validator.reject(key, reason);
        }
        let expression = validator.required(mapping, "valueExpression");
        cel::compile(validator, expression, Role::ClaimMapping, minor)
    };
    mappings.iter().map(check).collect()
}

fn key_fault(key: &str, minor: u16) -> Option<&'static str> {
    let (domain, path) = key.split_once('/').unwrap_or((key, ""));
    let is_in_path = |letter: char| letter.is_ascii_alphanumeric() || "/-._~%!$&'()*+,;=:".contains(letter);
    let is_under =
        |parent| domain.strip_suffix(parent).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    if key.contains(char::is_uppercase) {
        Some("`key` must be lower case")
    } else if !is_dns_subdomain(domain) || path.is_empty() || !path.chars().all(is_in_path) {
        Some("`key` must be a domain followed by a path, such as `example.com/tenant`")
    } else if minor >= 32 && (is_under("k8s.io") || is_under("kubernetes.io")) {
        Some("keys under `k8s.io` and `kubernetes.io` are reserved; use a domain of your own")
    } else {
        None
    }
}

fn user_rules(validator: &mut FileValidator, rules: &[Node], minor: u16) {
    validator.unique(rules.iter().map(|rule| rule.get("expression")), "expression");
    for rule in rules {
        let expression = validator.required(rule, "expression");
        cel::compile(validator, expression, Role::UserRule, minor);
    }
}
