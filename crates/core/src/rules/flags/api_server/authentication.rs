//! The options for service account tokens, client certificates and anonymous requests.

use std::collections::HashMap;

use crate::base::go::SECOND;
use crate::base::go::net::Url;
use crate::base::go::text::clean_path;
use crate::diagnostic::wording::quote;
use crate::rules::flags::context::RuleContext;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    issuers(context);
    signing(context);
    shared_authority(context);
    anonymous_probes(context);
    context.needs_gate(
        line.set("authentication-config"),
        "`--authentication-config`",
        "StructuredAuthenticationConfiguration",
    );
}

fn issuers(context: &mut RuleContext) {
    let issuers = context.line.items("service-account-issuer");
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
}

fn signing(context: &mut RuleContext) {
    const ENDPOINT: &str = "service-account-signing-endpoint";
    const KEY: &str = "service-account-key-file";
    let line = context.line;
    context.require_duration(
        "service-account-max-token-expiration",
        |time| time == 0 || (3600 * SECOND..=SECOND << 32).contains(&time),
        "must be between 1h and 2^32 seconds",
    );
    if line.all(KEY).any(|one| !one.value.is_empty()) {
        context
            .reject(&[line.all(KEY).find(|one| one.value.is_empty())], &format!("no `--{KEY}` may be empty"));
    }
    let Some(endpoint) = line.set(ENDPOINT) else { return };
    if let Some(key) = line.set("service-account-signing-key-file").or(line.last(KEY)) {
        context.reject(
            &[Some(endpoint), Some(key)],
            &format!("`--{ENDPOINT}` and `--{}` are mutually exclusive", key.name),
        );
    }
    context.needs_gate(Some(endpoint), &format!("`--{ENDPOINT}`"), "ExternalServiceAccountTokenSigner");
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    context.require(
        ENDPOINT,
        |socket| socket.strip_prefix('@').is_none_or(|name| name.split('.').all(is_word)),
        "may contain only letters, digits, `_`, `-` and single dots after an `@`",
    );
}

/// Without a list of names, any client of the cluster's authority could pose as the front proxy.
fn shared_authority(context: &mut RuleContext) {
    const NAMES: &str = "requestheader-allowed-names";
    let line = context.line;
    if let (Some(proxy), Some(clients)) =
        (line.known("requestheader-client-ca-file"), line.known("client-ca-file"))
        && context.minor() >= 35
        && clean_path(proxy.value) == clean_path(clients.value)
        && line.is_missing(NAMES)
        && line.all(NAMES).all(|one| one.value.is_empty())
    {
        let reason =
            format!("`--{NAMES}` is required when `--{}` and `--{}` are the same", proxy.name, clients.name);
        context.reject(&[line.last(NAMES), Some(proxy), Some(clients)], &reason);
    }
}

fn anonymous_probes(context: &mut RuleContext) {
    let line = context.line;
    let is_probed = line.invocation.has_anonymous_probes && !line.invocation.has_unseen_patches;
    if !is_probed || line.boolean("anonymous-auth") != Some(false) {
        return;
    }
    let message = "the Pod's probes have no credentials, so with `--anonymous-auth=false` they get 401, and the \
        kubelet keeps restarting kube-apiserver";
    let cure = if line.gate("AnonymousAuthConfigurableEndpoints") != Some(false) && context.minor() >= 31 {
        "remove the flag, and list `/livez`, `/readyz` and `/healthz` under `anonymous.conditions` in \
        `--authentication-config`"
    } else {
        "remove the flag, or change the probes to `tcpSocket`"
    };
    context.warn(line.last("anonymous-auth"), message, cure);
}
