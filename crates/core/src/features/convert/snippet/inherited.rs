//! Puts the target's defaults where the flags have the source's defaults, or name the files that it generates.

use super::Account;
use crate::catalog::Repeat;
use crate::diagnostic::wording::{list, quote};
use crate::model::{CommandLine, ConvertTo, Invocation, SnippetRequest};

/// Who generates the files in a folder, the folder, and how the names of those files start.
const GENERATED: [(ConvertTo, &str, &str); 5] = [
    (ConvertTo::K3s, "/var/lib/rancher/k3s/", "server/tls/ server/cred/ agent/client- agent/serving-"),
    (ConvertTo::Rke2, "/var/lib/rancher/rke2/", "server/tls/ server/cred/ agent/client- agent/serving-"),
    (ConvertTo::Rke, "/etc/kubernetes/ssl/", "kube- kubecfg-"),
    (ConvertTo::Kubeadm, "/etc/kubernetes/pki/", "apiserver. apiserver- ca. etcd/ front-proxy- sa."),
    (ConvertTo::Kubeadm, "/etc/kubernetes/", "controller-manager.conf kubelet.conf scheduler.conf"),
];

/// `target` has the commands that the flags give as they are.
pub fn replace(
    cluster: &[Invocation],
    target: &[Invocation],
    to: ConvertTo,
    request: &mut SnippetRequest,
    account: &mut Account,
) {
    // Among the other installers, a mount keeps such a path working.
    let foreign =
        || GENERATED.iter().filter(|(owner, ..)| *owner != to && (to.has_settings() || owner.has_settings()));
    let is_generated = |value: &str| {
        foreign().any(|(_, folder, starts)| {
            value
                .strip_prefix(folder)
                .is_some_and(|name| starts.split(' ').any(|start| name.starts_with(start)))
        })
    };
    for (component, flags) in &mut request.flags {
        let is_own = |one: &&Invocation| one.program.component == *component;
        let Some(source) = cluster.iter().find(is_own).map(CommandLine::parse) else { continue };
        let commands = target.iter().find(is_own).into_iter();
        let defaults =
            commands.flat_map(|one| one.replaced.iter().chain(one.args.iter().filter(|arg| !arg.is_own())));
        let (mut gone, mut swapped) = (Vec::new(), Vec::new());
        for (name, values) in flags.iter_mut() {
            let flag = quote(&format!("--{name}"));
            let accumulates = source.last(name).is_some_and(|one| one.facts.repeat() != Repeat::LastWins);
            if !accumulates {
                values.drain(..if source.last(name).is_some() { values.len() - 1 } else { 0 });
            }
            let default = defaults.clone().find(|arg| arg.name() == name).map(|arg| arg.value().to_owned());
            let inherited = source.all(name).find(|one| !one.arg.is_own()).map(|one| one.value);
            let inherited = inherited.filter(|_| accumulates && to.has_settings() && default.is_some());
            let is_sources = |value: &String| is_generated(value) || Some(value.as_str()) == inherited;
            let Some(first) = values.iter().position(is_sources) else { continue };
            let is_changed = Some(&values[first]) != default.as_ref();
            values.retain(|value| !is_sources(value));
            match default {
                Some(default) if !values.is_empty() => {
                    swapped.extend(is_changed.then_some(flag));
                    if !values.contains(&default) {
                        values.insert(first, default);
                    }
                }
                _ => gone.push(flag),
            }
        }
        flags.retain(|_, values| !values.is_empty());
        for (names, start) in [
            (gone, "have values left out, because they name files that the old installer generates"),
            (swapped, "now add to the new installer's default, instead of the old one's"),
        ] {
            account.notes.extend(
                (!names.is_empty())
                    .then(|| format!("flags of {component} that {start}: {}", list(names, "and"))),
            );
        }
    }
    request.flags.retain(|(_, flags)| !flags.is_empty());
}
