//! Values of `--oidc-required-claim` that no token can match.

use super::context::RuleContext;
use crate::diagnostic::Code;
use crate::diagnostic::wording::quote;
use crate::rules::required_claims::mismatch;

pub fn check(context: &mut RuleContext) {
    for one in context.written().filter(|one| one.name == "oidc-required-claim") {
        let Some((claim, value)) = one.value.split_once('=') else { continue };
        if let Some(mismatch) = mismatch(claim.trim()) {
            let help = format!(
                "remove this flag; `--authentication-config` can check the claim with `{}`",
                mismatch.expression
            );
            context.report(Code::SuspiciousValue, one, mismatch.message).help(help);
        } else if one.is_known && lists_more_claims(value) {
            let message = format!(
                "this flag is not split at commas, so every token is refused unless {} is exactly {}",
                quote(claim),
                quote(value)
            );
            context.report(Code::SuspiciousValue, one, message).help("repeat the flag for each claim");
        }
    }
}

/// An LDAP name such as `cn=a,dc=b` is one value, and has `=` before its first comma.
fn lists_more_claims(value: &str) -> bool {
    value.split_once(',').is_some_and(|(first, rest)| !first.contains('=') && rest.contains('='))
}
