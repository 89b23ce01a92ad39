//! The flags for the connection to the API server.

use crate::base::Component;
use crate::diagnostic::wording::quote;
use crate::rules::client_connection::{can_encode, is_usable_burst};
use crate::rules::flags::context::RuleContext;

pub fn check(context: &mut RuleContext) {
    let (line, component) = (context.line, context.line.program.component);
    if let Some(master) = line.known("master").filter(|one| !one.value.contains("://")) {
        let message = format!(
            "`--master` has no `https://`, so {component} tries plain HTTP and never reaches the API server"
        );
        context.warn(Some(master), message, "start the address with `https://`");
    }
    // The scheduler ignores the other flags if it has a configuration file.
    if component == Component::Scheduler && line.set("config").is_some() {
        return;
    }
    if let (Some(qps), Some(burst)) = (line.float("kube-api-qps"), line.integer("kube-api-burst"))
        && !is_usable_burst(qps, burst)
    {
        context.reject(&[line.last("kube-api-burst")], "`--kube-api-burst` must be at least 1");
    }
    if let Some(one) = line.known("kube-api-content-type").filter(|one| !can_encode(one.value)) {
        let message = format!(
            "{component} can't encode requests as {}, so it can't write anything to the API server",
            quote(one.value)
        );
        context.warn(Some(one), message, "use `application/vnd.kubernetes.protobuf` or `application/json`");
    }
    // An ordinary Pod falls back on its service account, but the one that an installer starts has none.
    if line.emptied_default("kubeconfig").is_some() && line.is_missing("master") {
        context
            .reject(&[line.last("kubeconfig")], "it can't find the API server with an empty `--kubeconfig`");
    }
}
