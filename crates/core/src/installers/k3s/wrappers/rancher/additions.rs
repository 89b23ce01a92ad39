//! What Rancher adds to a machine's settings, and the files that it writes.

use super::cluster::Cluster;
use super::filter::CONTENTS;
use super::roles::{Roles, is_on};
use crate::base::Component;
use crate::diagnostic::{Code, Problem, Problems, UncheckedKind};
use crate::installers::host_file::HostFile;
use crate::installers::k3s::config::{Config, Item};
use crate::installers::k3s::entries::Entry;
use crate::installers::k3s::mounts::extra_mounts_key;
use crate::installers::k3s::release::Role;
use crate::installers::k3s::settings::args_key;
use crate::installers::k3s::wrappers::node::WrappedNode;
use crate::model::Rendered;
use crate::syntax::{Node, Style, Value};

const SERVER_ARGS: &str = "kube-apiserver-arg";
const ADMISSION_FLAG: &str = "admission-control-config-file";
const IS_CONTENTS: &str = "Rancher takes this value as the contents of the file, not as its path";

/// Rancher's webhook edits the global list, before any selector applies.
pub fn apply_security_template(config: &mut Config, cluster: &Cluster, problems: &mut Problems) {
    let (template, own) = (cluster.security_template, security_entry(config));
    let mut entries = config.take(SERVER_ARGS);
    if template.set_text().is_some() {
        let what = "the pod security template, which is an object in Rancher";
        problems.not_checked(UncheckedKind::File, template.key, what);
        if entries.iter().all(|item| item.text != own) {
            entries.insert(0, Item::derived(&own, template));
        }
    } else if !config.is_partial {
        let reason = "Rancher removes it from a cluster that names no pod security template";
        for item in entries.extract_if(.., |item| item.text == own) {
            problems.add(
                Code::IgnoredField,
                item.span,
                format!("this entry has no effect, because {reason}"),
            );
            config.discard(SERVER_ARGS, vec![item], reason);
        }
    }
    config.append(SERVER_ARGS, entries);
}

fn security_entry(config: &Config) -> String {
    format!(
        "{ADMISSION_FLAG}=/etc/rancher/{}/config/rancher-psact.yaml",
        config.release.distribution.program()
    )
}

/// Returns the files that the input has the contents of.
pub fn apply(config: &mut Config, cluster: &Cluster, roles: Roles, problems: &mut Problems) -> Vec<HostFile> {
    config.append(
        "data-dir",
        Vec::from_iter(cluster.data_dir.set_text().map(|path| Item::written(path, cluster.data_dir))),
    );
    if config.release.role == Role::Server {
        divide_roles(config, roles);
    }
    if roles.control_plane {
        report_lost_template(config, cluster.security_template, problems);
        serve_probes(config, Component::ControllerManager, "10257");
        serve_probes(config, Component::Scheduler, "10259");
        if is_on(cluster.local_auth_endpoint) {
            let entry = format!(
                "authentication-token-webhook-config-file={}/kube-api-authn-webhook.yaml",
                config.data_dir()
            );
            config.append(SERVER_ARGS, vec![Item::derived(&entry, cluster.local_auth_endpoint)]);
        }
        config.is_partial |= cluster.local_auth_endpoint.is_unknown();
    }
    let mut files = Vec::new();
    for name in CONTENTS {
        let Some(item) = config.take(name).pop() else { continue };
        let path = format!("{}/etc/config-files/{name}", config.data_dir());
        if name == "audit-policy-file" {
            let content = Node {
                key: item.key,
                span: item.span,
                value: Value::Scalar((*item.text).into(), Style::Quoted),
            };
            let is_text = !cluster.document.encoded.contains_key(&item.span);
            files.extend((roles.control_plane && is_text).then(|| HostFile::new(&path, &content)));
        } else if item.text.starts_with('/') && !item.text.trim().contains('\n') {
            problems.add(Code::SuspiciousValue, item.key, IS_CONTENTS).help("put the file's text here");
        }
        let content = cluster.document.encoded.get(&item.span).cloned();
        let content = content.unwrap_or_else(|| Node::string(item.span, &item.text));
        let file = Some((if name == "audit-policy-file" { "audit-policy.yaml" } else { name }, content));
        config.append(name, vec![Item { text: path, file, ..item }]);
    }
    files
}

/// All servers share the settings, so the entries for a component that runs elsewhere are no mistake.
fn divide_roles(config: &mut Config, roles: Roles) {
    let absent: &[(&str, Component)] = match roles {
        Roles { etcd: false, .. } => &[("disable-etcd", Component::Etcd)],
        Roles { control_plane: false, .. } => &[
            ("disable-apiserver", Component::ApiServer),
            ("disable-controller-manager", Component::ControllerManager),
            ("disable-scheduler", Component::Scheduler),
        ],
        _ => &[],
    };
    for (switch, component) in absent {
        config.append(switch, vec![Item::added("true")]);
        config.take(&args_key(*component));
    }
    match roles.etcd {
        true => config.append("cluster-init", vec![Item::added("true")]),
        false => config.append("server", vec![Item::added("https://<first etcd node>")]),
    }
}

fn report_lost_template(config: &Config, template: &Node, problems: &mut Problems) {
    let winner =
        config.entries(Component::ApiServer).filter(|item| Entry::parse(item).name == ADMISSION_FLAG).last();
    if template.set_text().is_none()
        || winner.is_some_and(|item| item.text.ends_with(&security_entry(config)))
    {
        return;
    }
    let reason = match winner {
        Some(_) => "an entry names another admission config",
        None => "a selector's `kube-apiserver-arg` replaces the list that Rancher adds its flag to",
    };
    problems
        .at(
            Code::FlagOverridden,
            template,
            format!("this pod security template is not enforced, because {reason}"),
        )
        .related(winner.map_or(Node::MISSING.span, |item| item.span), "this one wins");
}

/// Rancher's health checks need a component's port and certificate. It finds only entries without dashes.
fn serve_probes(config: &mut Config, component: Component, port: &str) {
    let value_of = |flag: &str| {
        let value =
            config.entries(component).find_map(|item| item.text.strip_prefix(flag)?.strip_prefix('='));
        value.filter(|value| !value.is_empty()).map(str::to_owned)
    };
    let of_certificate = value_of("tls-cert-file")
        .map(|file| file.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned());
    let (written, has_port) = (of_certificate.or(value_of("cert-dir")), value_of("secure-port").is_some());
    let folder = written.clone().unwrap_or_else(|| format!("{}/server/tls/{component}", config.data_dir()));
    let entries = [
        written.is_none().then(|| format!("cert-dir={folder}")),
        (!has_port).then(|| format!("secure-port={port}")),
    ];
    config.append(&args_key(component), entries.iter().flatten().map(|entry| Item::added(entry)).collect());
    config.append(&extra_mounts_key(component), vec![Item::added(&format!("{folder}:{folder}"))]);
}

/// Adds what only Rancher explains to a machine's flags, and to the problems with them.
pub fn explain(node: &WrappedNode, rendered: &mut Rendered, problems: &mut [Problem]) {
    for arg in rendered.invocations.iter_mut().flat_map(|one| &mut one.args) {
        if arg.name() == "node-labels" && !arg.is_own() {
            arg.notes.push("Rancher adds the machine's labels, which the input does not show".to_owned());
        }
    }
    let policy = node.machine.config.set("audit-policy-file").map(|item| item.key);
    for problem in
        problems.iter_mut().filter(|one| one.code == Code::InvalidFlagValue && Some(one.span) == policy)
    {
        problem
            .note(IS_CONTENTS)
            .help("put the policy here, or use `audit-policy-file=PATH` in `kube-apiserver-arg`");
        problem.related.clear();
    }
}
