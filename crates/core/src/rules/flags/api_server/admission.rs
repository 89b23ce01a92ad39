use std::collections::HashMap;

use crate::diagnostic::wording::quote;
use crate::rules::flags::context::RuleContext;

const ENABLE: &str = "enable-admission-plugins";
const DISABLE: &str = "disable-admission-plugins";

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    let enabled: HashMap<String, _> =
        line.items(ENABLE).into_iter().map(|(one, plugin)| (plugin, one)).collect();
    for (one, plugin) in line.items(DISABLE) {
        if let Some(&other) = enabled.get(&plugin) {
            let both = if other.arg.rank > one.arg.rank {
                [Some(other), Some(one)]
            } else {
                [Some(one), Some(other)]
            };
            context.reject(&both, &format!("the plugin {} is both enabled and disabled", quote(&plugin)));
        }
    }
    if let (old @ Some(_), Some(new)) =
        (line.last("admission-control"), line.last(ENABLE).or(line.last(DISABLE)))
    {
        context.reject(
            &[old, Some(new)],
            &format!("`--admission-control` and `--{}` are mutually exclusive", new.name),
        );
    }
    for plugin in ["EventRateLimit", "ImagePolicyWebhook"]
        .into_iter()
        .filter(|_| line.is_missing("admission-control-config-file"))
    {
        let reason =
            format!("the plugin `{plugin}` needs its configuration in `--admission-control-config-file`");
        context.reject(&[enabled.get(plugin).copied()], &reason);
    }
    context.needs_gate(
        enabled.get("SecurityContextDeny").copied(),
        "the plugin `SecurityContextDeny`",
        "SecurityContextDeny",
    );
}
