//! An audit backend's options are validated only if the backend is enabled.

use crate::rules::flags::context::{ANY, RuleContext};

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    if line.set("audit-log-path").is_some() {
        for limit in ["audit-log-maxage", "audit-log-maxbackup", "audit-log-maxsize"] {
            context.require_integer(limit, 0..=ANY);
        }
        batches(context, "log");
        truncation(context, "log");
    }
    if line.set("audit-webhook-config-file").is_some() {
        batches(context, "webhook");
        truncation(context, "webhook");
    } else {
        let is_version = |text: &str| text.matches('/').count() <= 1;
        context.require("audit-webhook-version", is_version, "must have the form `group/version`");
    }
}

fn batches(context: &mut RuleContext, backend: &str) {
    let line = context.line;
    let flag = |name: &str| format!("audit-{backend}-{name}");
    if line.value(&flag("mode")) != Some("batch") {
        return;
    }
    for size in [flag("batch-buffer-size"), flag("batch-max-size")] {
        if line.integer(&size).is_some_and(|size| size <= 0) {
            context.reject(&[line.last(&size)], &format!("`--{size}` must be at least 1 in batch mode"));
        }
    }
    let [throttle, qps, burst] =
        ["batch-throttle-enable", "batch-throttle-qps", "batch-throttle-burst"].map(flag);
    let missing = [(&qps, line.float(&qps)), (&burst, line.integer(&burst).map(|burst| burst as f64))]
        .into_iter()
        .find(|(_, value)| value.is_some_and(|value| value <= 0.0));
    if line.boolean(&throttle) == Some(true)
        && let Some((zero, _)) = missing
    {
        let reason = format!("throttling in batch mode needs both `--{qps}` and `--{burst}` above 0");
        context.reject(&[line.last(zero), line.last(&throttle)], &reason);
    }
}

/// The sizes are validated even while truncation is off.
fn truncation(context: &mut RuleContext, backend: &str) {
    let line = context.line;
    let [batch, event] = ["batch", "event"].map(|name| format!("audit-{backend}-truncate-max-{name}-size"));
    context.require_integer(&event, 1..=ANY);
    if let (Some(batch_size), Some(event_size @ 1..)) = (line.integer(&batch), line.integer(&event))
        && batch_size < event_size
    {
        let reason = format!("`--{batch}` ({batch_size}) must not be less than `--{event}` ({event_size})");
        context.reject(&[line.last(&batch), line.last(&event)], &reason);
    }
}
