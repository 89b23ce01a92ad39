//! The `--oidc-*` flags.

use crate::base::go::net::Url;
use crate::rules::flags::context::RuleContext;

const ISSUER: &str = "oidc-issuer-url";

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    let Some(any) = line.uses.iter().find(|one| one.name.starts_with("oidc-")) else { return };
    let issuer = line.last(ISSUER);
    if let config @ Some(_) = line.set("authentication-config") {
        context.reject(
            &[config, Some(any)],
            "`--authentication-config` can't be combined with any `--oidc-*` flag",
        );
        return;
    }
    if let Some(missing) = [ISSUER, "oidc-client-id"].into_iter().find(|flag| line.is_missing(flag)) {
        let culprit = line.last(missing).or(issuer).or(line.last("oidc-client-id")).or(Some(any));
        context.reject(&[culprit], &format!("any `--oidc-*` flag needs `--{missing}` to be set too"));
    }
    let is_issuer = |text: &str| Url::parse(text).is_some_and(|url| url.is_plain_https());
    context.require(ISSUER, is_issuer, "must be an `https://` URL without a query, a fragment or a user");
    let same = line.known(ISSUER).and_then(|issuer| line.with_item("service-account-issuer", issuer.value));
    if same.is_some() && context.minor() >= 30 {
        context
            .reject(&[issuer, same], "`--oidc-issuer-url` must differ from every `--service-account-issuer`");
    }
    if line.value("oidc-username-claim") == Some("") {
        context.reject(&[line.last("oidc-username-claim")], "`--oidc-username-claim` must not be empty");
    }
    for nameless in line.all("oidc-required-claim").filter(|one| one.value.trim_start().starts_with('=')) {
        context.reject(&[Some(nameless)], "`--oidc-required-claim` needs the name of a claim before the `=`");
    }
}
