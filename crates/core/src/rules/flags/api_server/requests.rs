//! The options of the generic server: limits, timeouts and response headers.

use crate::base::go::{self, SECOND};
use crate::diagnostic::wording::quote;
use crate::rules::flags::context::{ANY, RuleContext};

const LIMITS: [&str; 2] = ["max-requests-inflight", "max-mutating-requests-inflight"];

pub fn check(context: &mut RuleContext) {
    // Earlier releases have the same validation, but never call it.
    let validates = context.minor() >= 31;
    in_flight_limits(context, validates);
    allowed_origins(context, validates);
    request_timeout(context);
    context.require_integer("apiserver-count", 1..=ANY);
    if !validates {
        return;
    }
    let is_chance = |text: &str| {
        !text.parse().is_ok_and(|chance: f64| !(0.0..=0.02).contains(&chance) && !chance.is_nan())
    };
    context.require("goaway-chance", is_chance, "must be between 0 and 0.02");
    context.require_integer("min-request-timeout", 0..=ANY);
    for flag in [
        "livez-grace-period",
        "request-timeout",
        "shutdown-delay-duration",
        "shutdown-watch-termination-grace-period",
        "storage-initialization-timeout",
    ] {
        context.require_duration(flag, |time| time >= 0, "must not be negative");
    }
    let is_directive = |text: &str| {
        matches!(text, "includeSubDomains" | "preload")
            || text.strip_prefix("max-age=").is_some_and(|age| !age.contains('='))
    };
    context.require_items(
        "strict-transport-security-directives",
        is_directive,
        "must be `max-age=`, `includeSubDomains` or `preload`",
    );
}

fn in_flight_limits(context: &mut RuleContext, validates: bool) {
    let line = context.line;
    let has_fairness = line.boolean("enable-priority-and-fairness") != Some(false);
    let rejects_negative = validates || !has_fairness;
    if rejects_negative {
        LIMITS.iter().for_each(|flag| context.require_integer(flag, 0..=ANY));
    }
    let [Some(reads), Some(writes)] = LIMITS.map(|flag| line.integer(flag)) else { return };
    if has_fairness && reads + writes <= 0 && !(rejects_negative && reads.min(writes) < 0) {
        context.reject(
            &LIMITS.map(|flag| line.last(flag)),
            "the two in-flight request limits must add up to at least 1",
        );
    }
}

fn allowed_origins(context: &mut RuleContext, validates: bool) {
    for (one, origin) in context.line.items("cors-allowed-origins") {
        let is_pinned = (origin.contains('^') || origin.contains("//")) && origin.contains(['$', ':']);
        let fault = match go::regexp::syntax_error(&origin) {
            Some(error) => format!("is not a regular expression: {error}"),
            None if validates && !is_pinned => {
                "must pin the host with `^` or `//` before it, and `$` or `:` after it".to_owned()
            }
            None => continue,
        };
        context.reject(&[Some(one)], &format!("{} in `--cors-allowed-origins` {fault}", quote(&origin)));
    }
}

/// The timeout applies to the server's own requests too, and it exits if those that it makes at start-up fail.
fn request_timeout(context: &mut RuleContext) {
    let (at, Some(timeout @ 1..)) =
        (context.line.last("request-timeout"), context.line.duration("request-timeout"))
    else {
        return;
    };
    if timeout <= SECOND / 1000 {
        context.reject(&[at], "`--request-timeout` is too short for the requests that it makes to itself");
    } else if timeout < SECOND {
        let message =
            "with a `--request-timeout` under a second, ordinary requests fail, and kube-apiserver may exit";
        context.warn(at, message, "the default is `1m`");
    }
}
