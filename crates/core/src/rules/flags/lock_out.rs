//! Flags that let kube-apiserver start, and then make it reject the tokens that Pods already have.

use std::collections::HashSet;

use indoc::indoc;

use super::context::RuleContext;
use super::repeats::ISSUER;
use crate::base::Component;
use crate::base::go::text::clean_path;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Remedy};
use crate::model::CommandLine;
use crate::syntax::placeholder;

const KEY: &str = "service-account-key-file";
const SIGNING_KEY: &str = "service-account-signing-key-file";
const AUDIENCES: &str = "api-audiences";

pub fn check(context: &mut RuleContext) {
    let invocation = context.line.invocation;
    // A patch is the usual way to add a second value, and a running server's defaults are not known.
    if invocation.program.component == Component::ApiServer
        && !invocation.has_unseen_patches
        && !invocation.is_running
    {
        verifying_key(context);
        if !invocation.is_in_new_cluster {
            audiences(context);
        }
    }
}

fn verifying_key(context: &mut RuleContext) {
    let line = context.line;
    let first = context.written().find(|one| one.name == KEY && !one.value.is_empty());
    let (Some(first), Some(default)) = (first, line.replaced_default(KEY)) else { return };
    let signing_key = line.last(SIGNING_KEY).map(|one| one.value);
    let default_signing_key = line.replaced_default(SIGNING_KEY).or(signing_key);
    // A private key verifies its own tokens too.
    let is_listed = |path: &str| line.all(KEY).any(|one| clean_path(one.value) == clean_path(path));
    if is_listed(default)
        || default_signing_key.is_some_and(is_listed)
        || placeholder::is_in(default)
        || !line.all(KEY).all(|one| one.is_known)
    {
        return;
    }
    let still_signs = signing_key == default_signing_key;
    if !still_signs && line.invocation.is_in_new_cluster {
        return;
    }
    let tokens =
        if still_signs { "every service account token" } else { "the tokens that Pods already have" };
    let message = format!(
        "this replaces the default key {}, so kube-apiserver will reject {tokens}, unless your file contains that key too",
        quote(default)
    );
    context
        .report(Code::LockOut, first, message)
        .note(if still_signs {
            "new tokens are still signed with the default key"
        } else {
            "a new cluster has no such tokens"
        })
        .help(format!("repeat `--{KEY}` with the default key, or put both keys in one file"))
        .remedy(Remedy::Restore { name: first.arg.name_span, items: vec![default.to_owned()] });
}

fn audiences(context: &mut RuleContext) {
    let line = context.line;
    let Some(first) = context.written().find(|one| one.name == AUDIENCES && !one.items().is_empty()) else {
        return;
    };
    // RKE keeps its default if the user's values are all in an array.
    if !line.all(AUDIENCES).all(|one| one.is_known && one.arg.is_own()) {
        return;
    }
    let before = existing_audiences(line);
    let listed: HashSet<String> = line.items(AUDIENCES).into_iter().map(|(_, audience)| audience).collect();
    let may_be_default_issuer = |audience: &String| {
        line.invocation.has_unseen_network && audience.starts_with("https://kubernetes.default.svc.")
    };
    if before.iter().any(|audience| listed.contains(*audience) || placeholder::is_in(audience))
        || listed.iter().any(may_be_default_issuer)
    {
        return;
    }
    let Some(audience) = before.first().filter(|audience| !audience.is_empty()) else { return };
    let message = format!(
        "this replaces the default audience {}, so kube-apiserver will reject the tokens that Pods already have",
        quote(audience)
    );
    context
        .report(Code::LockOut, first, message)
        .note("they fail until the kubelet renews them; a new cluster has no such tokens")
        .help("add the default audience to your value")
        .remedy(Remedy::Restore {
            name: first.arg.name_span,
            items: before.iter().map(|one| (*one).to_owned()).collect(),
        });
}

/// The audiences that existing tokens may have. Without the flag, those are the issuers.
fn existing_audiences<'a>(line: &CommandLine<'a>) -> Vec<&'a str> {
    let issuers = line.all(ISSUER).map(|one| one.value);
    match (line.replaced_default(AUDIENCES), line.replaced_default(ISSUER)) {
        (Some(audiences), _) => audiences.split(',').collect(),
        // The only reason to keep the default issuer is that its tokens are still in use.
        (_, Some(issuer)) if line.with_item(ISSUER, issuer).is_some() => vec![issuer],
        (_, default) => default.into_iter().chain(issuers).collect(),
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The API server starts, and then rejects clients that the cluster needs. For example, your own \
        `api-audiences` replaces the audience of the tokens that Pods already have.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: api-audiences, value: vault}
    "},
    good: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: api-audiences, value: "https://kubernetes.default.svc.cluster.local,vault"}
    "#},
};
