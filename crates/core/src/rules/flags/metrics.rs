//! The metrics options, which all three control-plane components share.

use super::context::RuleContext;
use crate::base::Component;

pub fn check(context: &mut RuleContext) {
    let minor = context.minor();
    if context.line.program.component > Component::Scheduler {
        return;
    }
    let previous = format!("1.{}", minor.saturating_sub(1));
    context.require(
        "show-hidden-metrics-for-version",
        |text| text == previous,
        &format!("must be the previous minor version, `{previous}`"),
    );
    context.require_items("allow-metric-labels", has_valid_key, "must have a key of the form `metric,label`");
    // These releases take the same lock twice while they read the manifest.
    if (29..=31).contains(&minor) && context.line.is_missing("allow-metric-labels") {
        let manifest = context.line.set("allow-metric-labels-manifest");
        if let Some(problem) =
            context.reject(&[manifest], "this release hangs when it reads `--allow-metric-labels-manifest`")
        {
            problem.help("use `--allow-metric-labels` instead, or Kubernetes 1.32 or later");
        }
    }
    if minor >= 36 {
        context.require_items("disabled-metrics", is_metric_name, "is not the name of a metric");
        context.excludes("allow-metric-labels", "allow-metric-labels-manifest");
    }
}

/// An item without `=` is reported with the flag's type.
fn has_valid_key(item: &str) -> bool {
    let Some((key, _)) = item.trim_matches('"').split_once('=') else { return true };
    key.split_once(',').is_some_and(|(metric, label)| {
        is_metric_name(metric) && is_metric_name(label) && !label.contains(':')
    })
}

fn is_metric_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || matches!(character, '_' | ':'))
}
