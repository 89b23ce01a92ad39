//! The `issuer` of a JWT authenticator.

use super::certificates;
use crate::base::go::net::Url;
use crate::rules::files::{FileValidator, Server, text_of};
use crate::syntax::Node;

pub fn validate_all(validator: &mut FileValidator, authenticators: &[Node], server: &Server) {
    let issuers: Vec<&Node> = authenticators.iter().map(|one| validator.section(one, "issuer")).collect();
    validator.unique(issuers.iter().map(|issuer| issuer.get("url")), "issuer");
    validator.unique(issuers.iter().map(|issuer| issuer.get("discoveryURL")), "discovery URL");
    for issuer in issuers {
        urls(validator, issuer, server);
        audiences(validator, issuer, server.minor());
        certificates::validate(validator, issuer.get("certificateAuthority"));
        if server.minor() >= 34 {
            egress(validator, issuer.get("egressSelectorType"), server);
        }
    }
}

fn urls(validator: &mut FileValidator, issuer: &Node, server: &Server) {
    let (url, discovery) = (validator.required(issuer, "url"), issuer.get("discoveryURL"));
    let is_issuer = |text: &str| Url::parse(text).is_some_and(|url| url.is_plain_https());
    for field in [url, discovery] {
        validator.require(
            field,
            is_issuer,
            "this must be an `https://` URL without a query, a fragment or a user",
        );
    }
    let Some(text) = text_of(url).filter(|_| server.minor() >= 30) else { return };
    if text_of(discovery).is_some_and(|other| other.trim_end_matches('/') == text.trim_end_matches('/')) {
        validator
            .reject(discovery, "`discoveryURL` must differ from `url`")
            .help("remove it, or give the full address, which ends in `/.well-known/openid-configuration`");
    }
    if let Some(flag) = server.line.as_ref().and_then(|line| line.with_item("service-account-issuer", text)) {
        validator
            .reject(url, "this URL is also a `--service-account-issuer`")
            .related(flag.arg.name_span, "the flag is set here")
            .help("remove this authenticator: the API server already accepts its own service account tokens");
    }
}

fn audiences(validator: &mut FileValidator, issuer: &Node, minor: u16) {
    let (audiences, policy) = (validator.required(issuer, "audiences"), issuer.get("audienceMatchPolicy"));
    validator.no_empty_items(audiences, "an audience");
    validator.unique(audiences.items(), "audience");
    validator.one_of(policy, "audienceMatchPolicy", &["MatchAny"]);
    let lacks_policy = policy.is("") || policy.is_null() && validator.should_report_missing(issuer);
    if audiences.items().len() > 1 && lacks_policy {
        let since = if minor < 30 { " (1.30 or later)" } else { "" };
        validator
            .reject(audiences, &format!("multiple audiences need `audienceMatchPolicy: MatchAny`{since}"));
    }
}

fn egress(validator: &mut FileValidator, field: &Node, server: &Server) {
    const TYPES: [&str; 2] = ["controlplane", "cluster"];
    validator.one_of(field, "egressSelectorType", &TYPES);
    if !TYPES.iter().any(|name| field.is(name)) {
        return;
    }
    server.require_gate(
        validator,
        field,
        "`egressSelectorType`",
        "StructuredAuthenticationConfigurationEgressSelector",
    );
    if let Some(problem) =
        server.require_flag(validator, field, "`egressSelectorType`", "egress-selector-config-file")
    {
        problem.help("remove this field to reach the issuer directly");
    }
}
