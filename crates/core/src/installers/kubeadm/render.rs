//! Merges written flags with the defaults, and orders them as kubeadm does.

use std::collections::HashSet;

use super::defaults::Defaults;
use super::{Machine, mounts, patches, validate};
use crate::base::{Component, NodeRole, Order, Version};
use crate::catalog::EtcdRelease;
use crate::installers::written::Written;
use crate::model::{Arg, Context, EtcdEnvironment, Invocation, NodeEntry, Portable, Setup, header};
use crate::syntax::{Node, placeholder};

const SECTIONS: [(Component, &str); 4] = [
    (Component::ApiServer, "apiServer"),
    (Component::ControllerManager, "controllerManager"),
    (Component::Scheduler, "scheduler"),
    (Component::Etcd, "etcd.local"),
];

pub fn render(context: &mut Context, machine: &Machine) -> Vec<Invocation> {
    if !context.may_render(&[machine.node.node(), machine.cluster.node()]) {
        return Vec::new();
    }
    let mut invocations = Vec::new();
    let defaults = Defaults::new(machine);
    validate::machine(machine, &mut context.problems);
    let patches = patches::find(context, machine);
    patches::check_others(&patches, machine.target, context);
    if machine.role != NodeRole::Worker {
        for (component, path) in SECTIONS {
            if component == Component::Etcd && !machine.cluster.at("etcd.external").is_null() {
                continue;
            }
            let written = machine.cluster.written(&[path, ".extraArgs"].concat());
            let mounts = mounts::of(component, machine, &defaults, machine.cluster.at(path), &written);
            let mut invocation =
                merge(component, machine, &defaults, written, machine.cluster.at(path).get("extraArgs"));
            invocation.mounts = Some(mounts);
            invocation.environment = machine.cluster.at(path).get("extraEnvs").items().to_vec();
            invocation.has_unseen_patches = !patches.is_complete;
            invocation.has_anonymous_probes = true;
            if component == Component::Etcd {
                let etcd = machine.cluster.at(path);
                invocation.etcd_environment = EtcdEnvironment::of_variables(etcd.get("extraEnvs"));
                if let Some(tag) = etcd.get("imageTag").set_text() {
                    invocation.program.etcd = Some(EtcdRelease::of_tag(tag, machine.target.minor()));
                }
            }
            patches::apply(&patches, machine, &mut invocation, &mut context.problems);
            invocations.extend(context.within_budget(invocation));
        }
    }
    let path = "nodeRegistration.kubeletExtraArgs";
    let mut kubelet =
        merge(Component::Kubelet, machine, &defaults, machine.node.written(path), machine.node.at(path));
    kubelet.has_patched_config = patches.may_change_kubelet();
    kubelet.args = kubelet.args.into_iter().flat_map(split_into_words).collect();
    invocations.extend(context.within_budget(kubelet));
    let entry = entry(machine);
    invocations.iter_mut().for_each(|invocation| invocation.entry = entry.clone());
    invocations
}

fn entry(machine: &Machine) -> NodeEntry {
    let role = if machine.is_windows() { NodeRole::WindowsWorker } else { machine.role };
    let name = machine.group.or(machine.node.at("nodeRegistration.name").known_text());
    NodeEntry::new(NodeEntry::roles_of(role), name, machine.node.root.span.or(machine.cluster.root.span))
}

/// Since the patch releases of February 2026, the user's flags follow the defaults in the order written.
pub fn keeps_written_order(version: Version) -> bool {
    match version.minor {
        ..=31 => false,
        32 => version.has_patch(12),
        33 => version.has_patch(8),
        34 => version.has_patch(4),
        35 => version.has_patch(1),
        _ => true,
    }
}

fn merge(
    component: Component,
    machine: &Machine,
    defaults: &Defaults,
    mut written: Written,
    field: &Node,
) -> Invocation {
    if let Some(reason) = machine.drops_nulls {
        let nulls: HashSet<_> =
            field.entries().iter().filter(|entry| entry.node.is_null()).map(|entry| entry.node.key).collect();
        let pruned = written.args.extract_if(.., |arg| nulls.contains(&arg.name_span));
        written.dropped.extend(pruned.map(|arg| arg.dropped(reason)));
    }
    if component == Component::ApiServer && machine.target.minor() < 30 {
        remove_unknown_modes(&mut written);
    }
    // Validation reports these.
    written.args.retain(|arg| !arg.name().is_empty());
    let names: HashSet<&str> = written.args.iter().map(Arg::name).collect();
    let (replaced, mut args): (Vec<Arg>, Vec<Arg>) =
        defaults.of(component, &written).into_iter().partition(|arg| names.contains(arg.name()));
    for default in &replaced {
        if let Some(arg) =
            written.args.iter_mut().find(|arg| arg.name() == default.name() && arg.text != default.text)
        {
            arg.notes.push(format!("replaces the default {}", default.value()));
        }
    }

    let sort = |args: &mut Vec<Arg>| args.order_by(|a, b| (a.name(), a.value()).cmp(&(b.name(), b.value())));
    let keeps_order = keeps_written_order(machine.target.version);
    if written.is_map {
        sort(&mut written.args);
    }
    sort(&mut args);
    args.append(&mut written.args);
    if !keeps_order {
        sort(&mut args);
    }

    Invocation {
        takes_list: header(machine.cluster.root, "apiVersion")
            .text()
            .map_or(!written.is_map, |version| version.ends_with("v1beta4") || version.ends_with("v1beta2")),
        group: machine.group.map(str::to_owned),
        partial: machine.partial || field.is_unknown(),
        ordering: match (keeps_order, written.is_map) {
            (false, _) => {
                "This release of kubeadm sorts your flags together with its defaults, by name and then by value."
            }
            (true, true) => {
                "This release of kubeadm puts its sorted defaults first and then your flags, sorted by name (read from source, not measured)."
            }
            (true, false) => {
                "This release of kubeadm puts its sorted defaults first and then your flags, as written (read from source, not measured)."
            }
        },
        args,
        dropped: written.dropped,
        defaults_from: super::ID,
        has_systemd_unit: component == Component::Kubelet,
        replaced,
        setup: setup(component, machine),
        ..Invocation::new(component, machine.role, machine.installer, machine.target)
    }
}

fn setup(component: Component, machine: &Machine) -> Setup {
    let text = |field: &Node| field.set_text().map(str::to_owned);
    let names = if component == Component::ApiServer {
        machine.cluster.at("apiServer.certSANs")
    } else {
        Node::MISSING
    };
    let mut portable = Portable::default();
    portable.add("cluster-cidr", &machine.network.pod_subnet);
    portable.add("service-cidr", &machine.network.service_subnet);
    portable.add("cluster-domain", &machine.network.dns_domain);
    portable.add("tls-san", names);
    Setup {
        portable: portable.into(),
        cluster: text(&machine.network.cluster_name),
        endpoint: text(machine.cluster.at("controlPlaneEndpoint")),
        dns_domain: Some(machine.network.dns_domain.text_or("cluster.local").to_owned()),
        certificate_names: Setup::names_in(names),
        ..Setup::default()
    }
}

/// kubeadm 1.29 removes unknown modes from `authorization-mode`. Later releases only claim to.
fn remove_unknown_modes(written: &mut Written) {
    const MODES: [&str; 6] = ["AlwaysAllow", "AlwaysDeny", "ABAC", "Webhook", "RBAC", "Node"];
    let Some(arg) = written.args.iter_mut().rfind(|arg| arg.name() == "authorization-mode") else { return };
    let known: Vec<&str> = arg.value().split(',').filter(|mode| MODES.contains(mode)).collect();
    let value = if known.is_empty() { "Node,RBAC".to_owned() } else { known.join(",") };
    if value != arg.value() && !placeholder::is_in(arg.value()) {
        let filtered = arg.with_value(&value);
        written.dropped.push(
            std::mem::replace(arg, filtered).dropped("kubeadm 1.29 removes the modes that it does not know"),
        );
    }
}

/// The kubelet's flags are passed as one string, which is split at each space.
fn split_into_words(arg: Arg) -> Vec<Arg> {
    if !arg.text.contains(char::is_whitespace) || placeholder::is_in(&arg.text) {
        return vec![arg];
    }
    let word = |word| Arg {
        value_span: arg.value_span,
        rank: arg.rank,
        ..Arg::verbatim(word, arg.origin, arg.name_span)
    };
    let mut words: Vec<Arg> = arg.text.split_whitespace().map(word).collect();
    words.iter_mut().skip(1).for_each(|word| word.notes.push("split off at a space".to_owned()));
    words
}
