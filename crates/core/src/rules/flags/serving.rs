//! The options for secure serving, which all three control-plane components share.

use std::collections::HashSet;

use super::context::{RuleContext, will_not_start};
use crate::base::{Component, go};
use crate::catalog::NameKind;
use crate::diagnostic::wording::one_of;
use crate::model::CommandLine;

const CIPHERS: &str = "tls-cipher-suites";
const HTTP2_CIPHERS: [&str; 2] =
    ["TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"];

pub fn check(context: &mut RuleContext) {
    let component = context.line.program.component;
    if component > Component::Scheduler {
        return;
    }
    context.require_integer("secure-port", i128::from(component == Component::ApiServer)..=65535);
    for header in
        ["username-headers", "uid-headers", "group-headers", "extra-headers-prefix", "allowed-names"]
    {
        context.require_items(
            &format!("requestheader-{header}"),
            |item| !item.trim().is_empty(),
            "is not allowed",
        );
    }
    uid_headers(context);
    if is_turned_off(context.line) {
        return;
    }
    context.needs("tls-cert-file", "tls-private-key-file");
    context.needs("tls-private-key-file", "tls-cert-file");
    http2_ciphers(context);
    curves(context);
    context.require_items(
        "authorization-always-allow-paths",
        |path| !path.strip_suffix('*').unwrap_or(path).contains('*'),
        "may have a `*` only at its end",
    );
}

/// The controller manager and the scheduler don't serve on port 0, and then never read their TLS options.
pub fn is_turned_off(line: &CommandLine) -> bool {
    matches!(line.program.component, Component::ControllerManager | Component::Scheduler)
        && line.integer("secure-port") == Some(0)
}

fn uid_headers(context: &mut RuleContext) {
    const FLAG: &str = "requestheader-uid-headers";
    let (line, headers) = (context.line, context.line.items(FLAG));
    let Some(&(first, _)) = headers.first() else { return };
    if line.gate("RemoteRequestHeaderUID") == Some(false) {
        context.needs_gate(Some(first), &format!("`--{FLAG}`"), "RemoteRequestHeaderUID");
    } else if line.shows_all(FLAG)
        && !headers.iter().any(|(_, name)| name.eq_ignore_ascii_case("X-Remote-Uid"))
    {
        context.reject(&[Some(first)], &format!("`--{FLAG}` must include `X-Remote-Uid`"));
    }
}

fn http2_ciphers(context: &mut RuleContext) {
    let (line, suites) = (context.line, context.line.items(CIPHERS));
    let Some(&(first, _)) = suites.first() else { return };
    // A name that is misspelt or hidden may be the one that is needed.
    let may_suffice =
        |suite: &str| HTTP2_CIPHERS.contains(&suite) || line.program.name(NameKind::Cipher, suite).is_err();
    let may_be = |flag, is_wanted: fn(&str) -> bool| {
        line.last(flag).is_some_and(|one| !one.is_known || is_wanted(one.value))
    };
    if suites.iter().any(|(_, suite)| may_suffice(suite))
        || !line.all(CIPHERS).all(|one| one.is_known)
        || may_be("tls-min-version", |version| version == "VersionTLS13")
        || may_be("disable-http2-serving", |off| go::boolean(off) != Some(false))
    {
        return;
    }
    let reason = format!("`--{CIPHERS}` lacks the cipher suite that HTTP/2 needs");
    let cure = format!("add {}", one_of(HTTP2_CIPHERS));
    if !line.is_whole {
        let message = will_not_start(line.program, &reason);
        context.warn(
            Some(first),
            format!("unless a flag that is not shown requires TLS 1.3, {message}"),
            &cure,
        );
    } else if let Some(problem) = context.reject(&[Some(first)], &reason) {
        problem.help(cure);
    }
}

fn curves(context: &mut RuleContext) {
    let mut seen = HashSet::new();
    for (one, curve) in context.line.items("tls-curve-preferences") {
        let Ok(id) = curve.parse::<i32>() else { continue };
        if !(1..=65535).contains(&id) {
            context
                .reject(&[Some(one)], "each curve in `--tls-curve-preferences` must be between 1 and 65535");
        } else if !seen.insert(id) {
            context
                .reject(&[Some(one)], &format!("the curve {id} appears twice in `--tls-curve-preferences`"));
        }
    }
}
