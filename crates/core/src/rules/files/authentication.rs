//! CEL expressions are not compiled, so only their presence is checked.

use super::FileValidator;
use crate::base::go::net::Url;
use crate::syntax::Node;

pub fn validate(validator: &mut FileValidator, config: &Node, minor: u16) {
    let authenticators = config.get("jwt").items();
    validator.unique(authenticators.iter().map(|one| one.at("issuer.url")), "issuer");
    if let Some(extra) = authenticators.get(if minor < 30 { 1 } else { 64 }) {
        validator.reject(extra, "this release does not allow this many JWT authenticators");
    }
    for authenticator in authenticators {
        let issuer = validator.required(authenticator, "issuer");
        let is_issuer = |text: &str| Url::parse(text).is_some_and(|url| url.is_plain_https());
        for url in [validator.required(issuer, "url"), issuer.get("discoveryURL")] {
            validator.require(
                url,
                is_issuer,
                "this must be an `https://` URL without a query, a fragment or a user",
            );
        }
        let (audiences, policy) =
            (validator.required(issuer, "audiences"), issuer.get("audienceMatchPolicy"));
        validator.unique(audiences.items(), "audience");
        validator.one_of(policy, "audienceMatchPolicy", &["MatchAny"]);
        if audiences.items().len() > 1 && policy.is_null() && validator.should_report_missing(issuer) {
            validator
                .reject(audiences, "multiple audiences need `audienceMatchPolicy: MatchAny` (1.30 or later)");
        }
        let mappings = validator.required(authenticator, "claimMappings");
        validator.required(mappings, "username");
        for name in ["username", "groups", "uid"] {
            let mapping = mappings.get(name);
            validator.either(mapping, "claim", "expression", name == "username");
            let is_prefix_missing =
                name != "uid" && mapping.get("claim").set_text().is_some() && mapping.get("prefix").is_null();
            if is_prefix_missing && validator.should_report_missing(mapping) {
                validator.reject(mapping, "`claim` needs a `prefix`, which may be `\"\"`");
            }
        }
        for rule in authenticator.get("claimValidationRules").items() {
            validator.either(rule, "claim", "expression", true);
        }
    }
}
