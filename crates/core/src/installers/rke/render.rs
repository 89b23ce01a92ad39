//! Builds each command: RKE's defaults, overridden by `extra_args`, and then `extra_args_array`.

use super::Cluster;
use super::nodes::{self, Placement};
use super::settings::{self, Settings};
use crate::base::{Component, Cost, NodeRole, Order, Span, limits};
use crate::catalog::EtcdRelease;
use crate::diagnostic::UncheckedKind;
use crate::model::{Arg, Context, EtcdEnvironment, Invocation, Mount, Origin};
use crate::syntax::edit::pair;
use crate::syntax::{Entry, Node, interpolation, placeholder};

const ORDERING: &str = "RKE orders different flags differently on each run, so they are sorted here. \
    The map always comes before the array, and the values of one flag keep their order.";

pub fn all(cluster: &Cluster, context: &mut Context) -> Vec<Invocation> {
    let mut invocations = Vec::new();
    let hosts = nodes::hosts(cluster, context.options);
    let mut further = 0;
    for placement in nodes::placements(cluster, &hosts) {
        further += usize::from(placement.entry.is_further);
        if placement.entry.is_further
            && (further > limits::FURTHER_HOSTS || context.problems.budget.is_over(Cost::Flags))
        {
            continue;
        }
        for &component in &placement.components {
            let settings = Settings::new(cluster, &hosts, &placement, component);
            invocations.extend(context.within_budget(one(cluster, &placement, component, settings)));
        }
    }
    if further > limits::FURTHER_HOSTS {
        let what = format!(
            "the commands of {} more hosts, which have the same settings",
            further - limits::FURTHER_HOSTS
        );
        context.problems.not_checked(UncheckedKind::Document, cluster.root.get("nodes").key, what);
    }
    invocations
}

fn one(cluster: &Cluster, placement: &Placement, component: Component, settings: Settings) -> Invocation {
    let mut invocation = Invocation::new(component, placement.role, cluster.installer, cluster.target);
    let (service, is_windows) = (cluster.service(component), placement.role == NodeRole::WindowsWorker);
    let chosen = |name: &str| {
        Some(service.get(&format!("win_{name}")))
            .filter(|own| is_windows && !own.entries().is_empty())
            .unwrap_or(service.get(name))
    };
    let (map, mut array) =
        (chosen("extra_args"), array_of(cluster, service, chosen("extra_args_array"), &mut invocation));
    let array_is_first = service.all("extra_args_array").next().is_some_and(|first| first.key < map.key);
    let (map_rank, array_rank) = if array_is_first { (array.len(), 0) } else { (0, map.entries().len()) };
    array.iter_mut().zip(array_rank..).for_each(|(arg, rank)| arg.rank = rank);

    let mut flags = settings.flags;
    for (index, (entry, winner)) in map.entries().iter().zip(map.winners()).enumerate() {
        let mut arg = Arg { rank: map_rank + index, ..written(cluster, entry, &entry.node) };
        if index != winner {
            invocation.dropped.push(arg.dropped("a later key with the same name replaces it"));
        } else if entry.node.is_null() && cluster.is_terraform() {
            invocation.dropped.push(arg.dropped("it is null, so Terraform leaves it out"));
        } else if !entry.node.is_list() && !entry.node.is_map() {
            if let Some(default) = flags.remove(arg.name()) {
                arg.notes.extend(
                    (default.text != arg.text).then(|| format!("replaces the default {}", default.value())),
                );
                invocation.replaced.push(default);
            }
            flags.insert(arg.name().to_owned(), arg);
        }
    }
    invocation.args = flags.into_values().collect();
    let local_dns = cluster.root.at("dns.nodelocal.ip_address");
    if component == Component::Kubelet
        && let Some(address) = local_dns.set_text()
    {
        let overridden = invocation
            .args
            .extract_if(.., |arg| arg.name() == "cluster-dns")
            .filter(|arg| arg.origin == Origin::Written);
        invocation
            .overridden
            .extend(overridden.map(|arg| arg.dropped("`dns.nodelocal.ip_address` overrides it")));
        invocation.args.push(Arg::derived("cluster-dns", address, local_dns));
        invocation.args.order_by(|a, b| a.name().cmp(b.name()));
    }
    array.order_by(|a, b| a.name().cmp(b.name()));
    invocation.args.append(&mut array);
    let hidden = [service, map].into_iter().filter(|node| node.is_unknown());
    invocation.args.extend(hidden.map(|node| Arg::verbatim(node.text_or(""), Origin::Written, node.span)));
    if component == Component::ControllerManager
        && cluster.root.at("authorization.mode").text_or("rbac") == "rbac"
    {
        invocation.args.push(Arg::default("use-service-account-credentials", "true"));
    }
    if component == Component::Etcd {
        invocation.etcd_environment = EtcdEnvironment::of_variables(service.get("extra_env"));
    }
    // RKE overwrites a service's own `image`.
    let image = cluster.root.at("system_images.etcd").set_text();
    if component == Component::Etcd
        && let Some(image) = image
    {
        invocation.program.etcd =
            Some(EtcdRelease::of_tag(image.rsplit(':').next().unwrap_or_default(), cluster.target.minor()));
    }
    Invocation {
        group: cluster.name.map(str::to_owned),
        entry: placement.entry.clone(),
        ordering: ORDERING,
        defaults_from: super::ID,
        environment: environment(service),
        is_cluster_wide: true,
        mounts: (!is_windows).then(|| mounts(component, service)),
        partial: cluster.partial || invocation.partial || cluster.root.get("services").is_unknown(),
        ..invocation
    }
}

fn written(cluster: &Cluster, entry: &Entry, value: &Node) -> Arg {
    if placeholder::is_in(&entry.name) && value.is(&entry.name) {
        return Arg::verbatim(&entry.name, Origin::Written, value.span);
    }
    Arg::written(&entry.name, entry.node.key, &cluster.text(value).unwrap_or_default(), value.span)
}

fn array_of(cluster: &Cluster, service: &Node, array: &Node, invocation: &mut Invocation) -> Vec<Arg> {
    let mut entries = array.entries().to_vec();
    if cluster.is_terraform() {
        let entry = |block: &Node| {
            Some(Entry::new(
                block.get("name").text()?,
                Node { key: block.get("name").key, ..block.get("value").clone() },
            ))
        };
        entries = service.all("extra_args_array").filter_map(entry).collect();
    }
    invocation.partial |= service.all("extra_args_array").any(Node::is_unknown);
    let map = Node::of_entries(Span::NONE, entries);
    let mut args = Vec::new();
    for (index, (entry, winner)) in map.entries().iter().zip(map.winners()).enumerate() {
        let values = entry.node.items().iter().chain(Some(&entry.node).filter(|node| node.is_unknown()));
        let own = values.map(|value| written(cluster, entry, value));
        if index == winner {
            args.extend(own);
        } else {
            invocation
                .dropped
                .extend(own.map(|arg| arg.dropped("another entry with the same name replaces it")));
        }
    }
    args
}

fn mounts(component: Component, service: &Node) -> Vec<Mount> {
    let binds = service.get("extra_binds");
    let extra = binds.items().iter().chain(Some(binds).filter(|binds| binds.is_unknown())).map(|bind| {
        let text = bind.text_or("");
        let parts = interpolation::split(text, ':');
        let mount = match parts[..] {
            [host_path, path, ..] => Mount::new("", host_path, path),
            _ if bind.is_unknown() => Mount::new("", "", text),
            _ => Mount::new("", text, text),
        };
        let options = parts.iter().skip(2).flat_map(|options| options.split(',')).map(str::to_owned);
        Mount { span: bind.span, items: vec![bind.span], options: options.collect(), ..mount }
    });
    settings::facts("mount", component).map(|(path, _)| Mount::new("", "", path)).chain(extra).collect()
}

fn environment(service: &Node) -> Vec<Node> {
    let variable = |item: &Node| {
        let (name, value) = item.text()?.split_once('=')?;
        Some(Node { span: item.span, ..pair(name, value) })
    };
    service.get("extra_env").items().iter().filter_map(variable).collect()
}
