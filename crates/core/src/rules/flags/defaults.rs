//! A value that replaces a default which the cluster relies on.

use indoc::indoc;

use super::context::RuleContext;
use crate::diagnostic::wording::{list, quote};
use crate::diagnostic::{Code, Explanation, Remedy};
use crate::syntax::placeholder;

/// The flag, the item, its alias, and what happens without it.
const RELIED_ON: [(&str, &str, &str, &str); 5] = [
    ("enable-admission-plugins", "NodeRestriction", "", "any kubelet can change other nodes and their Pods"),
    ("authorization-mode", "Node", "", "kubelets lose their access"),
    ("authorization-mode", "RBAC", "", "roles and their bindings grant nothing"),
    ("controllers", "bootstrapsigner", "bootstrap-signer-controller", "nodes can't join with a token"),
    ("controllers", "tokencleaner", "token-cleaner-controller", "expired bootstrap tokens are never deleted"),
];

pub fn check(context: &mut RuleContext) {
    let line = context.line;

    for default in &line.invocation.replaced {
        let flag = default.name();
        let first = context.written().filter(|one| one.name == flag).min_by_key(|one| one.arg.rank);
        if !line.all(flag).all(|one| one.is_known) {
            continue;
        }
        let Some(first) = first else { continue };
        let is_absent = |item: &str| item.is_empty() || line.with_item(flag, item).is_none();
        let mut missing: Vec<(&str, &str)> = (RELIED_ON.iter())
            .filter(|(name, item, alias, _)| *name == flag && is_absent(item) && is_absent(alias))
            .filter(|(_, item, ..)| default.value().split(',').any(|own| own == *item))
            .map(|(_, item, _, consequence)| (*item, *consequence))
            .collect();
        // A patch is the usual way to add a second issuer.
        if flag == "service-account-issuer"
            && !line.invocation.has_unseen_patches
            && !line.invocation.is_in_new_cluster
            && is_absent(default.value())
            && !placeholder::is_in(default.value())
        {
            missing.push((
                default.value(),
                "tokens that it has already issued stop working; a new cluster has none",
            ));
        }
        if missing.is_empty() {
            continue;
        }
        let items = list(missing.iter().map(|(item, _)| quote(item)), "and");
        let message = format!("this replaces the default of `--{flag}`, so {items} will be missing");
        let problem = context.report(Code::DefaultReplaced, first, message);
        missing.iter().for_each(|(item, consequence)| {
            _ = problem.note(format!("without {}, {consequence}", quote(item)))
        });
        let items = missing.iter().map(|(item, _)| (*item).to_owned()).collect();
        problem.help(match missing.len() {
            _ if flag == "service-account-issuer" => "repeat the flag, with that issuer after yours",
            1 => "add it to your value",
            _ => "add them to your value",
        });
        problem.remedy(Remedy::Restore { name: first.arg.name_span, items });
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "Your value replaces the installer's default instead of adding to it, and the cluster relies on \
        something that was in the default.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: enable-admission-plugins, value: AlwaysPullImages}
    "},
    good: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: enable-admission-plugins, value: "NodeRestriction,AlwaysPullImages"}
    "#},
};
