//! Names what a flag in the snippet relied on in the input, and no longer has.

use super::Account;
use crate::diagnostic::wording::{list, quote};
use crate::diagnostic::{Code, Problems};
use crate::model::{CommandLine, Invocation, SnippetRequest};
use crate::pipeline::{Analysis, Rewrites};

/// The start of a flag's name, and the flags that it works together with.
const COMPANIONS: &[(&str, &[&str])] = &[
    ("allocate-node-cidrs", &["cluster-cidr"]),
    ("audit-log-", &["audit-log-path", "audit-policy-file"]),
    ("audit-policy-file", &["audit-log-path", "audit-webhook-config-file"]),
    ("audit-webhook-", &["audit-webhook-config-file", "audit-policy-file"]),
    ("authentication-token-webhook-", &["authentication-token-webhook-config-file"]),
    ("authorization-webhook-", &["authorization-webhook-config-file"]),
    ("cloud-", &["cloud-provider", "cloud-config"]),
    ("cluster-cidr", &["allocate-node-cidrs"]),
    ("configure-cloud-routes", &["allocate-node-cidrs", "cluster-cidr", "cloud-provider"]),
    ("enable-admission-plugins", &["admission-control-config-file"]),
    ("encryption-provider-", &["encryption-provider-config"]),
    ("node-cidr-mask-size", &["allocate-node-cidrs", "cluster-cidr"]),
    ("oidc-", &["oidc-issuer-url", "oidc-client-id"]),
    ("tls-", &["tls-cert-file", "tls-private-key-file"]),
];

/// `target` has the commands that the snippet gives.
pub fn name_missing_flags(
    cluster: &[Invocation],
    target: &[Invocation],
    request: &SnippetRequest,
    account: &mut Account,
) {
    for (component, flags) in &request.flags {
        let is_own = |one: &&Invocation| one.program.component == *component;
        let (Some(before), Some(after)) = (cluster.iter().find(is_own), target.iter().find(is_own)) else {
            continue;
        };
        let (before, after) = (CommandLine::parse(before), CommandLine::parse(after));
        let quoted = |name: &str| quote(&format!("--{name}"));
        for (start, companions) in COMPANIONS {
            let lost =
                companions.iter().filter(|name| before.set(name).is_some() && after.set(name).is_none());
            let lost = list(lost.map(|name| quoted(name)), "and");
            let users =
                list(flags.keys().filter(|name| name.starts_with(start)).map(|name| quoted(name)), "and");
            if !lost.is_empty() && !users.is_empty() {
                account.notes.push(format!(
                    "{users} may have no effect without {lost}, which {component} gets in the input but not from the snippet"
                ));
            }
        }
        let reads_file = |name: &&String| {
            before.last(name).is_some_and(|one| one.facts.is_path() && !one.facts.is_output())
        };
        let readers = list(flags.keys().filter(reads_file).map(|name| quoted(name)), "and");
        if !readers.is_empty() {
            account.notes.push(format!(
                "the snippet creates no files, so put what {component} reads for {readers} on each node"
            ));
        }
    }
}

/// A command such as `sed` may replace a value on the node, and the snippet has no commands.
pub fn name_rewritten_values(
    cluster: &[Invocation],
    analysis: &Analysis,
    request: &SnippetRequest,
    account: &mut Account,
) {
    let mut rewrites = Rewrites::find(&analysis.sources, &analysis.checked);
    for (component, flags) in &request.flags {
        let command = cluster.iter().find(|one| one.program.component == *component);
        let args = command.into_iter().flat_map(|one| &one.args);
        for arg in args.filter(|arg| arg.is_own() && flags.contains_key(arg.name())) {
            // Rewrites are looked up by the problem that they would explain.
            let mut problems = Problems::default();
            let problem =
                problems.add(Code::Unresolved, arg.value_span, quote(arg.value())).cause(arg.value_span);
            if let Some(program) = rewrites.editor_of(problem, &analysis.sources) {
                account.notes.push(format!(
                    "{} rewrites the value of {} on the node; the snippet has the value from before that, and not the command",
                    quote(program),
                    quote(&format!("--{}", arg.name()))
                ));
            }
        }
    }
}
