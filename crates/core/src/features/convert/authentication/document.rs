//! Writes the AuthenticationConfiguration that authenticates tokens as the flags do.

use std::collections::HashSet;

use super::servers::{Server, oidc_flags};
use super::{ALPHA_MINOR, Refusable, Rewrite, certificate};
use crate::catalog::VersionSource;
use crate::diagnostic::wording::quote;
use crate::model::FlagUse;
use crate::pipeline::Analysis;
use crate::rules::files::kinds::AUTHENTICATION;
use crate::syntax::edit::Departure;
use crate::syntax::edit::spell::{self, list, map, string};
use crate::syntax::{Node, placeholder};

const USERNAME_CLAIM: &str = "oidc-username-claim";
const USERNAME_PREFIX: &str = "oidc-username-prefix";

pub fn write(server: &Server, written: &Analysis, rewrite: &mut Rewrite) -> Refusable<String> {
    oidc_flags(&server.line).try_for_each(check_variables)?;
    signing_algorithms(server, rewrite)?;
    let value = |flag| server.line.set(flag).map_or("", |one| one.value);

    let mut issuer = vec![
        ("url", string(value("oidc-issuer-url"))),
        ("audiences", list([string(value("oidc-client-id"))])),
    ];
    let authority = certificate::authority(server, written, rewrite);
    issuer.extend(authority.map(|text| ("certificateAuthority", string(&text))));

    let claim = server.line.last(USERNAME_CLAIM).map_or("sub", |one| one.value);
    let prefix = username_prefix(server, value("oidc-issuer-url"), rewrite)?;
    let mut mappings = vec![("username", prefixed_claim(claim, &prefix))];
    if server.filled.set("oidc-groups-claim").is_some() {
        mappings.push(("groups", prefixed_claim(value("oidc-groups-claim"), value("oidc-groups-prefix"))));
    } else {
        let unused = oidc_flags(&server.line).filter(|one| one.name.starts_with("oidc-groups-"));
        let reason = "it has no effect without a groups claim";
        rewrite.departures.extend(unused.map(|one| Departure::gone(one.value_span, reason)));
    }

    let mut authenticator = vec![("issuer", map(issuer)), ("claimMappings", map(mappings))];
    let rules = required_claims(server, rewrite)?;
    if !rules.is_empty() {
        authenticator.push(("claimValidationRules", list(rules)));
    }
    let root = map([
        ("apiVersion", string(&format!("{}/{}", AUTHENTICATION.group, api_version(server)))),
        ("kind", string(AUTHENTICATION.name)),
        ("jwt", list([map(authenticator)])),
    ]);
    Ok(spell::block(&root, 0))
}

fn api_version(server: &Server) -> &'static str {
    match server.target.minor() {
        ALPHA_MINOR => "v1alpha1",
        34.. if server.target.source != VersionSource::Assumed => "v1",
        _ => "v1beta1",
    }
}

fn prefixed_claim(claim: &str, prefix: &str) -> Node {
    map([("claim", string(claim)), ("prefix", string(prefix))])
}

/// Escaping a quote inside a variable would change the variable. `…` stands for an expression that was not kept.
fn check_variables(one: &FlagUse) -> Refusable<()> {
    if one.is_known || !one.value.contains(['"', '\\', '…']) {
        return Ok(());
    }
    Err(format!(
        "the expression in `--{}` can't be carried into a file; replace it with a variable",
        one.name
    ))
}

/// The flags imply a prefix, and the file does not: the issuer and `#`, unless the claim is `email`. `-` means none.
fn username_prefix(server: &Server, issuer: &str, rewrite: &mut Rewrite) -> Refusable<String> {
    let (written, filled) = (server.line.set(USERNAME_PREFIX), server.filled.set(USERNAME_PREFIX));
    if let Some(written) = written {
        if filled.is_some_and(|filled| filled.value != "-") {
            if placeholder::is_whole(written.value) {
                rewrite.notes.push(format!(
                    "{} is now always the prefix of user names, even if it is `-` or empty",
                    quote(written.value)
                ));
            }
            return Ok(written.value.to_owned());
        }
        rewrite.departures.push(match written.is_known {
            true => Departure::respelt(written.value_span),
            false => {
                Departure::gone(written.value_span, "the file has the prefix that its present value implies")
            }
        });
    }
    if filled.is_some() {
        return Ok(String::new());
    }
    let claim = server.filled.last(USERNAME_CLAIM);
    if claim.is_some_and(|claim| !claim.is_known) {
        return Err(format!(
            "the prefix of user names depends on whether `--{USERNAME_CLAIM}` is `email`; give its variable a value"
        ));
    }
    if let Some(variable) = server.line.last(USERNAME_CLAIM).filter(|one| !one.is_known) {
        rewrite.notes.push(format!(
            "the prefix of user names is the one for the present value of {}, and no longer follows it",
            quote(variable.value)
        ));
    }
    Ok(if claim.is_some_and(|claim| claim.value == "email") { String::new() } else { format!("{issuer}#") })
}

/// The flag is not split at commas, spaces around the claim and its value are dropped, and a claim's last value wins.
fn required_claims(server: &Server, rewrite: &mut Rewrite) -> Refusable<Vec<Node>> {
    let (mut rules, mut seen) = (Vec::new(), HashSet::new());
    for one in server.line.all("oidc-required-claim").rev() {
        let Some((claim, value)) = split_pair(one.value) else {
            return Err("`--oidc-required-claim` must be written as `claim=value`".to_owned());
        };
        if seen.insert(claim.trim()) {
            rules.push(map([("claim", string(claim.trim())), ("requiredValue", string(value.trim()))]));
        } else {
            rewrite
                .departures
                .push(Departure::gone(one.value_span, "a later value for the claim replaces it"));
        }
    }
    rules.reverse();
    Ok(rules)
}

/// Splits at the first `=` that is not part of a variable, as in `${CLAIM:=hd}=example.com`.
fn split_pair(text: &str) -> Option<(&str, &str)> {
    let mut start = 0;
    loop {
        let at = start + text[start..].find('=')?;
        match placeholder::find(&text[start..]).filter(|variable| start + variable.start < at) {
            Some(variable) => start += variable.end,
            None => return Some((&text[..at], &text[at + 1..])),
        }
    }
}

/// The file has no field for them.
fn signing_algorithms(server: &Server, rewrite: &mut Rewrite) -> Refusable<()> {
    const ALGORITHMS: &str = "oidc-signing-algs";
    let reason = "the file has no such setting";
    rewrite.departures.extend(server.line.all(ALGORITHMS).map(|one| Departure::gone(one.value_span, reason)));
    if server.target.minor() > ALPHA_MINOR {
        let note = "the file can't limit signing algorithms, so kube-apiserver will accept any RS, ES or PS \
            algorithm that the issuer's keys allow";
        rewrite.notes.push(note.to_owned());
    } else if server.filled.all(ALGORITHMS).any(|one| one.value != "RS256") {
        return Err(format!(
            "with the file, kube-apiserver 1.{ALPHA_MINOR} accepts only RS256, and `--{ALGORITHMS}` may allow more; \
             upgrade first"
        ));
    }
    Ok(())
}
