//! Values that the component accepts, but that are almost certainly a mistake.

use indoc::indoc;

use super::context::RuleContext;
use crate::base::{Component, go};
use crate::catalog::NameKind;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation};
use crate::model::FlagUse;

const ADDRESS_TYPES: [&str; 5] = ["Hostname", "InternalDNS", "InternalIP", "ExternalDNS", "ExternalIP"];

pub fn check(context: &mut RuleContext) {
    for one in context.written().filter(|one| one.is_known) {
        if let Some(message) = danger(context, one) {
            context.report(Code::SuspiciousValue, one, message);
        }
    }
}

fn danger(context: &RuleContext, one: &FlagUse) -> Option<String> {
    let (line, value) = (context.line, one.value);
    let is_server = line.program.component == Component::ApiServer;
    let find_item = |is_suspicious: &dyn Fn(&str) -> bool| {
        one.items().into_iter().find(|item| is_suspicious(item)).map(|item| quote(&item))
    };
    Some(match &*one.name {
        "authorization-mode" if is_server && value.is_empty() => {
            let is_open = line.items(&one.name).is_empty() && line.is_missing("authorization-config");
            is_open.then(|| {
                "an empty `--authorization-mode` becomes `AlwaysAllow`, so every request is allowed"
                    .to_owned()
            })?
        }
        "authorization-mode" => format!(
            "{} lets anyone who can reach {} do anything",
            find_item(&|mode| mode == "AlwaysAllow")?,
            line.program.component
        ),
        "kubelet-preferred-address-types" => format!(
            "{} is not a node address type, so it never matches",
            find_item(&|item| !ADDRESS_TYPES.contains(&item))?
        ),
        "tls-cipher-suites" => {
            let suite = find_item(&|suite| suite.contains("RC4") || suite.contains("3DES"))?;
            line.program
                .name(NameKind::Cipher, suite.trim_matches('`'))
                .ok()
                .filter(|known| known.is_insecure())?;
            format!("{suite} is an insecure cipher suite")
        }
        "help" | "version" if go::boolean(value) == Some(true) => {
            format!("with `--{}` the component only prints that information and exits", one.name)
        }
        name if one.facts.kind.starts_with("int")
            && value.parse().is_ok_and(|decimal| go::integer(value).is_some_and(|real| real != decimal)) =>
        {
            format!("`--{name}` becomes {}, because a leading zero means octal", go::integer(value)?)
        }
        name if line.invocation.is_command_line && value.starts_with(['“', '‘', '”']) => {
            format!("the curly quotes become part of the value of `--{name}`")
        }
        _ => return None,
    })
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The component starts, but this is almost certainly a mistake. For example, an empty \
        `authorization-mode` allows every request.",
    bad: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: authorization-mode, value: ""}
    "#},
    good: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: authorization-mode, value: "Node,RBAC"}
    "#},
};
