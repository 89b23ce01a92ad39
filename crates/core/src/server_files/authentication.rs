//! CEL expressions are not compiled, so only their presence is judged.

use super::Verdict;
use crate::go::net::Url;
use crate::read::Node;

pub fn validate(verdict: &mut Verdict, config: &Node, minor: u16) {
    let authenticators = config.get("jwt").items();
    verdict.unique(authenticators.iter().map(|one| one.at("issuer.url")), "issuer");
    if let Some(extra) = authenticators.get(if minor < 30 { 1 } else { 64 }) {
        verdict.refuse(extra, "this release takes no more JWT authenticators");
    }
    for authenticator in authenticators {
        let issuer = verdict.required(authenticator, "issuer");
        let is_issuer = |text: &str| Url::parse(text).is_some_and(|url| url.is_plain_https());
        for url in [verdict.required(issuer, "url"), issuer.get("discoveryURL")] {
            verdict.demand(
                url,
                is_issuer,
                "this must be an `https://` URL without a query, a fragment or a user",
            );
        }
        let (audiences, policy) = (verdict.required(issuer, "audiences"), issuer.get("audienceMatchPolicy"));
        verdict.unique(audiences.items(), "audience");
        verdict.one_of(policy, "audienceMatchPolicy", &["MatchAny"]);
        if audiences.items().len() > 1 && policy.is_null() && verdict.can_miss(issuer) {
            verdict.refuse(audiences, "several audiences need `audienceMatchPolicy: MatchAny`, from 1.30");
        }
        let mappings = verdict.required(authenticator, "claimMappings");
        verdict.required(mappings, "username");
        for name in ["username", "groups", "uid"] {
            let mapping = mappings.get(name);
            verdict.either(mapping, "claim", "expression", name == "username");
            let lacks_prefix =
                name != "uid" && mapping.get("claim").set_text().is_some() && mapping.get("prefix").is_null();
            if lacks_prefix && verdict.can_miss(mapping) {
                verdict.refuse(mapping, "`claim` needs a `prefix`, which may be `\"\"`");
            }
        }
        for rule in authenticator.get("claimValidationRules").items() {
            verdict.either(rule, "claim", "expression", true);
        }
    }
}
