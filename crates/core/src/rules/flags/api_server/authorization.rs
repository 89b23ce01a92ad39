use std::collections::HashMap;

use crate::diagnostic::wording::quote;
use crate::rules::flags::context::RuleContext;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    let modes = line.items("authorization-mode");
    if let config @ Some(_) = line.set("authorization-config") {
        context.needs_gate(config, "`--authorization-config`", "StructuredAuthorizationConfiguration");
        let conflicting = line
            .uses
            .iter()
            .find(|one| one.name == "authorization-mode" || one.name.starts_with("authorization-webhook-"));
        if let Some(conflicting) = conflicting {
            context.reject(
                &[config, Some(conflicting)],
                &format!("`--authorization-config` and `--{}` are mutually exclusive", conflicting.name),
            );
        }
        return;
    }
    let mut seen = HashMap::new();
    for (one, mode) in &modes {
        if let Some(earlier) = seen.insert(mode, *one) {
            context.reject(
                &[Some(one), Some(earlier)],
                &format!("the authorization mode {} is given twice", quote(mode)),
            );
        }
    }
    for (mode, file) in
        [("Webhook", "authorization-webhook-config-file"), ("ABAC", "authorization-policy-file")]
    {
        match (line.with_item("authorization-mode", mode), line.set(file)) {
            (chosen @ Some(_), None) if line.is_missing(file) => {
                context.reject(&[chosen], &format!("the mode `{mode}` needs `--{file}`"));
            }
            (None, given @ Some(_)) if line.shows_all("authorization-mode") => {
                let reason = format!("`--{file}` needs `{mode}` in `--authorization-mode`");
                context.reject(&[given, line.last("authorization-mode")], &reason);
            }
            _ => {}
        }
    }
}
