use std::collections::HashMap;

use crate::base::go;
use crate::base::go::net::Url;
use crate::diagnostic::wording::quote;
use crate::rules::flags::context::RuleContext;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    oidc(context);
    service_accounts(context);
    context.needs_gate(
        line.set("authentication-config"),
        "`--authentication-config`",
        "StructuredAuthenticationConfiguration",
    );
    context.needs_gate(
        line.set("requestheader-uid-headers"),
        "`--requestheader-uid-headers`",
        "RemoteRequestHeaderUID",
    );
    let has_uid = |one: &str| one.eq_ignore_ascii_case("X-Remote-Uid");
    let uids = line.items("requestheader-uid-headers");
    if !uids.is_empty()
        && line.shows_all("requestheader-uid-headers")
        && !uids.iter().any(|(_, item)| has_uid(item))
    {
        context.reject(&[Some(uids[0].0)], "`--requestheader-uid-headers` must include `X-Remote-Uid`");
    }
}

fn oidc(context: &mut RuleContext) {
    let line = context.line;
    let Some(any) = line.uses.iter().find(|one| one.name.starts_with("oidc-")) else { return };
    let issuer = line.last("oidc-issuer-url");
    if let config @ Some(_) = line.set("authentication-config") {
        context.reject(
            &[config, Some(any)],
            "`--authentication-config` can't be combined with any `--oidc-*` flag",
        );
        return;
    }
    if let Some(missing) =
        ["oidc-issuer-url", "oidc-client-id"].into_iter().find(|flag| line.is_missing(flag))
    {
        let culprit = line.last(missing).or(issuer).or(line.last("oidc-client-id")).or(Some(any));
        context.reject(&[culprit], &format!("any `--oidc-*` flag needs `--{missing}` to be set too"));
    }
    let is_issuer = |text: &str| Url::parse(text).is_some_and(|url| url.is_plain_https());
    context.require(
        "oidc-issuer-url",
        is_issuer,
        "must be an `https://` URL without a query, a fragment or a user",
    );
    let same = line
        .known("oidc-issuer-url")
        .and_then(|issuer| line.with_item("service-account-issuer", issuer.value));
    if same.is_some() && context.minor() >= 30 {
        context
            .reject(&[issuer, same], "`--oidc-issuer-url` must differ from every `--service-account-issuer`");
    }
    if line.value("oidc-username-claim") == Some("") {
        context.reject(&[line.last("oidc-username-claim")], "`--oidc-username-claim` must not be empty");
    }
}

fn service_accounts(context: &mut RuleContext) {
    let line = context.line;
    let issuers = line.items("service-account-issuer");
    let mut seen = HashMap::new();
    for (one, issuer) in &issuers {
        if let Some(earlier) = seen.insert(issuer, *one) {
            context
                .reject(&[Some(one), Some(earlier)], &format!("the issuer {} is given twice", quote(issuer)));
        } else if issuer.is_empty() && issuers.len() > 1 {
            context.reject(&[Some(one)], "an issuer must not be empty");
        }
    }
    let is_issuer = |text: &str| !text.contains(':') || Url::parse(text).is_some();
    context.require_items("service-account-issuer", is_issuer, "contains a colon but is not a valid URL");
    let is_https = |text: &str| Url::parse(text).is_some_and(|url| url.scheme == "https");
    context.require("service-account-jwks-uri", is_https, "must be an `https://` URL");
    const SECOND: i128 = 1_000_000_000;
    let is_long = |text: &str| {
        go::duration(text).is_none_or(|time| time == 0 || (3600 * SECOND..=SECOND << 32).contains(&time))
    };
    context.require("service-account-max-token-expiration", is_long, "must be between 1h and 2^32 seconds");
    context.excludes("service-account-signing-endpoint", "service-account-signing-key-file");
}
