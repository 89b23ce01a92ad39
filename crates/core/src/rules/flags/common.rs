//! Validates the serving, logging and metrics options that all three control-plane components share.

use super::context::RuleContext;
use crate::base::go::net::digits;
use crate::base::{Component, go};
use crate::catalog;

pub fn check(context: &mut RuleContext) {
    let (line, minor) = (context.line, context.minor());
    if line.program.component > Component::Scheduler {
        return;
    }
    let lowest = i128::from(line.program.component == Component::ApiServer);
    let is_port = |text: &str| go::integer(text).is_none_or(|port| (lowest..=65535).contains(&port));
    context.require("secure-port", is_port, &format!("must be between {lowest} and 65535"));
    context.needs("tls-cert-file", "tls-private-key-file");
    context.needs("tls-private-key-file", "tls-cert-file");

    for header in
        ["username-headers", "uid-headers", "group-headers", "extra-headers-prefix", "allowed-names"]
    {
        context.require_items(
            &format!("requestheader-{header}"),
            |item| !item.trim().is_empty(),
            "is not allowed",
        );
    }
    if line.value("logging-format") == Some("json") && line.set("vmodule").is_some() {
        context.reject(
            &[line.last("vmodule"), line.last("logging-format")],
            "`--vmodule` works only with the text logging format",
        );
    }
    for format in ["json", "text"] {
        let (split, buffer) =
            (format!("log-{format}-split-stream"), format!("log-{format}-info-buffer-size"));
        let alpha = line
            .last(&split)
            .filter(|_| line.boolean(&split) == Some(true))
            .or(line.known(&buffer).filter(|one| one.value != "0"));
        context.needs_gate(alpha, "this logging option", "LoggingAlphaOptions");
    }
    let previous = format!("1.{}", minor.saturating_sub(1));
    context.require(
        "show-hidden-metrics-for-version",
        |text| text == previous,
        &format!("must be the previous minor version, `{previous}`"),
    );
    let is_metric_and_label =
        |item: &str| item.split_once('=').is_none_or(|(key, _)| key.split(',').count() == 2);
    context.require_items(
        "allow-metric-labels",
        is_metric_and_label,
        "must have a key of the form `metric,label`",
    );

    if minor <= catalog::newest_measured() {
        let lowest = minor.saturating_sub(3).max(31);
        let is_emulated = |item: &str| {
            let version = item
                .trim()
                .trim_start_matches("kube=")
                .trim_start_matches('v')
                .strip_prefix("1.")
                .and_then(|rest| digits(rest.trim_end_matches(".0")));
            version.is_some_and(|version| (lowest.into()..=minor.into()).contains(&version))
        };
        context.require_items(
            "emulated-version",
            is_emulated,
            &format!("must be between `1.{lowest}` and `1.{minor}`"),
        );
    }
}
