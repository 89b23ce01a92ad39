use crate::base::go;
use crate::rules::flags::context::RuleContext;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    let limits = ["max-requests-inflight", "max-mutating-requests-inflight"];
    if limits.map(|flag| line.integer(flag)) == [Some(0); 2]
        && line.boolean("enable-priority-and-fairness") != Some(false)
    {
        context.reject(
            &limits.map(|flag| line.last(flag)),
            "the two in-flight request limits must not both be 0",
        );
    }
    context.require(
        "apiserver-count",
        |text| go::integer(text).is_none_or(|count| count > 0),
        "must be at least 1",
    );
    if context.minor() < 31 {
        return;
    }
    let is_chance = |text: &str| {
        !text.parse().is_ok_and(|chance: f64| !(0.0..=0.02).contains(&chance) && !chance.is_nan())
    };
    context.require("goaway-chance", is_chance, "must be between 0 and 0.02");
    for flag in [
        "request-timeout",
        "livez-grace-period",
        "shutdown-delay-duration",
        "shutdown-watch-termination-grace-period",
    ] {
        context.require(flag, |text| go::duration(text).is_none_or(|time| time >= 0), "must not be negative");
    }
    for flag in limits.into_iter().chain(["min-request-timeout"]) {
        context.require(
            flag,
            |text| go::integer(text).is_none_or(|count| count >= 0),
            "must not be negative",
        );
    }
    let is_pinned =
        |origin: &str| (origin.contains('^') || origin.contains("//")) && origin.contains(['$', ':']);
    context.require_items(
        "cors-allowed-origins",
        is_pinned,
        "must pin the host with `^` or `//` before it, and `$` or `:` after it",
    );
    let is_directive =
        |text: &str| matches!(text, "includeSubDomains" | "preload") || text.contains("max-age=");
    context.require_items(
        "strict-transport-security-directives",
        is_directive,
        "must be `max-age=`, `includeSubDomains` or `preload`",
    );
}
