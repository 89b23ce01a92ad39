use std::collections::HashMap;

use crate::diagnostic::wording::quote;
use crate::rules::flags::context::RuleContext;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    let modes = line.items("authorization-mode");
    if let config @ Some(_) = line.set("authorization-config") {
        context.needs_gate(config, "`--authorization-config`", "StructuredAuthorizationConfiguration");
        let rival = line
            .uses
            .iter()
            .find(|one| one.name == "authorization-mode" || one.name.starts_with("authorization-webhook-"));
        if let Some(rival) = rival {
            context.refuse(
                &[config, Some(rival)],
                &format!("`--authorization-config` and `--{}` are mutually exclusive", rival.name),
            );
        }
        return;
    }
    let mut seen = HashMap::new();
    for (one, mode) in &modes {
        if let Some(earlier) = seen.insert(mode, *one) {
            context.refuse(
                &[Some(one), Some(earlier)],
                &format!("the authorization mode {} is given twice", quote(mode)),
            );
        }
    }
    for (mode, file) in
        [("Webhook", "authorization-webhook-config-file"), ("ABAC", "authorization-policy-file")]
    {
        match (line.with_item("authorization-mode", mode), line.set(file)) {
            (chosen @ Some(_), None) if line.lacks(file) => {
                context.refuse(&[chosen], &format!("the mode `{mode}` needs `--{file}`"));
            }
            (None, given @ Some(_)) if line.shows_all("authorization-mode") => {
                let reason = format!("`--{file}` needs `{mode}` in `--authorization-mode`");
                context.refuse(&[given, line.last("authorization-mode")], &reason);
            }
            _ => {}
        }
    }
}
