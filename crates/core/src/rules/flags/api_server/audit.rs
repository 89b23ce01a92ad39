//! An audit backend's options are validated only if the backend is enabled.

use crate::base::go;
use crate::rules::flags::context::RuleContext;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    let at_least = |least| move |text: &str| go::integer(text).is_none_or(|number| number >= least);
    for (backend, switch) in [("log", "audit-log-path"), ("webhook", "audit-webhook-config-file")] {
        if line.set(switch).is_none() {
            continue;
        }
        for limit in ["maxage", "maxbackup", "maxsize"] {
            context.require(&format!("audit-{backend}-{limit}"), at_least(0), "must not be negative");
        }
        let [switch, batch, event] = ["enabled", "max-batch-size", "max-event-size"]
            .map(|name| format!("audit-{backend}-truncate-{name}"));
        if line.boolean(&switch) == Some(true)
            && line.integer(&batch).zip(line.integer(&event)).is_some_and(|(batch, event)| batch < event)
        {
            context.reject(
                &[line.last(&batch), line.last(&event)],
                &format!("`--{batch}` must not be less than `--{event}`"),
            );
        }
        if line.value(&format!("audit-{backend}-mode")) == Some("batch") {
            for size in ["buffer-size", "max-size"] {
                context.require(
                    &format!("audit-{backend}-batch-{size}"),
                    at_least(1),
                    "must be at least 1 in batch mode",
                );
            }
        }
    }
}
