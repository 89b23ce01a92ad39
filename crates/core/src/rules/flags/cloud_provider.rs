//! The built-in cloud providers, which were removed one by one.

use super::context::RuleContext;
use crate::base::Component;
use crate::catalog;
use crate::diagnostic::UncheckedKind;

/// Whether these start depends on feature gates and on the cloud itself.
const LAST_BUILT_IN: [&str; 3] = ["azure", "gce", "vsphere"];

pub fn check(context: &mut RuleContext) {
    let (line, minor) = (context.line, context.minor());
    if minor < catalog::oldest_measured() {
        return;
    }
    match line.program.component {
        Component::ApiServer => provider(context, "cloud-provider"),
        Component::ControllerManager if minor >= 32 => context.require(
            "cloud-provider",
            |name| name == "external",
            "must be `external` in a release without built-in providers",
        ),
        Component::ControllerManager if line.value("cloud-provider") == Some("external") => {
            provider(context, "external-cloud-volume-plugin");
        }
        Component::ControllerManager => provider(context, "cloud-provider"),
        _ => {}
    }
}

fn provider(context: &mut RuleContext, flag: &str) {
    let Some(one) = context.line.known(flag).filter(|one| one.arg.is_reportable) else { return };
    if LAST_BUILT_IN.contains(&one.value) {
        let what = format!("whether the built-in cloud provider `{}` starts", one.value);
        context.problems.not_checked(UncheckedKind::Value, one.arg.name_span, what);
    } else if one.value != "external" {
        let cure = if flag == "cloud-provider" { "use `external`, or leave it out" } else { "leave it out" };
        context.reject(&[Some(one)], &format!("`--{flag}` does not name a built-in provider; {cure}"));
    }
}
