use std::collections::HashMap;

use crate::rules::judge::Judge;
use crate::wording::quote;

const ENABLE: &str = "enable-admission-plugins";
const DISABLE: &str = "disable-admission-plugins";

pub fn check(judge: &mut Judge) {
    let line = judge.line;
    let enabled: HashMap<String, _> =
        line.items(ENABLE).into_iter().map(|(one, plugin)| (plugin, one)).collect();
    for (one, plugin) in line.items(DISABLE) {
        if let Some(&other) = enabled.get(&plugin) {
            let both = if other.arg.rank > one.arg.rank {
                [Some(other), Some(one)]
            } else {
                [Some(one), Some(other)]
            };
            judge.refuse(&both, &format!("the plugin {} is both enabled and disabled", quote(&plugin)));
        }
    }
    if let (old @ Some(_), Some(new)) =
        (line.last("admission-control"), line.last(ENABLE).or(line.last(DISABLE)))
    {
        judge.refuse(
            &[old, Some(new)],
            &format!("`--admission-control` and `--{}` exclude each other", new.name),
        );
    }
    for plugin in ["EventRateLimit", "ImagePolicyWebhook"]
        .into_iter()
        .filter(|_| line.lacks("admission-control-config-file"))
    {
        let reason =
            format!("the plugin `{plugin}` needs its configuration in `--admission-control-config-file`");
        judge.refuse(&[enabled.get(plugin).copied()], &reason);
    }
    judge.needs_gate(
        enabled.get("SecurityContextDeny").copied(),
        "the plugin `SecurityContextDeny`",
        "SecurityContextDeny",
    );
    // These three depend on gates and on the cloud, so they are not judged.
    let may_start = |name: &str| matches!(name, "external" | "gce" | "azure" | "vsphere");
    if judge.minor() >= crate::catalog::oldest_measured() {
        judge.demand(
            "cloud-provider",
            may_start,
            "names no provider that is built in; use `external`, or leave it out",
        );
    }
}
