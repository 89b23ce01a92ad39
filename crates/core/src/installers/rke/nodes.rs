//! The hosts of a cluster, and the components that each runs.

use super::Cluster;
use crate::base::{Component, NodeRole};
use crate::model::{NodeEntry, Options};
use crate::syntax::Node;

#[derive(Clone)]
pub struct Host {
    /// The address that other nodes connect to.
    pub address: String,
    pub has_internal_address: bool,
    pub name: String,
    pub is_control_plane: bool,
    pub is_etcd: bool,
    pub is_worker: bool,
    pub is_windows: bool,
    is_labelled_linux: bool,
    /// The input does not list it.
    is_assumed: bool,
    has_known_roles: bool,
}

pub struct Placement<'a> {
    pub host: &'a Host,
    pub role: NodeRole,
    pub components: Vec<Component>,
    pub entry: NodeEntry,
}

/// If the input has no nodes, the options describe a single node with all roles.
pub fn hosts(cluster: &Cluster, options: &Options) -> Vec<Host> {
    let host = |node: &Node| {
        let address = node.get("address").text_or(options.ip());
        let internal = node.get("internal_address").text_or(address);
        let name = node.get("hostname_override").or(node.get("address"));
        let roles = node.get("role");
        let has =
            |role| roles.is_unknown() || roles.items().iter().any(|own| own.is(role) || own.is_unknown());
        // RKE asks Docker which system a host has, so only a label or a name can tell.
        let is_labelled = |system| {
            node.get("labels")
                .entries()
                .iter()
                .any(|label| label.name.ends_with("/os") && label.node.is(system))
        };
        let is_labelled_linux = is_labelled("linux");
        let is_windows = is_labelled("windows")
            || cluster.has_windows && !is_labelled_linux && is_windows_name(name.text_or(""));
        Host {
            address: internal.to_owned(),
            has_internal_address: internal != address,
            name: name.known_text().map_or_else(|| name.text_or(address).to_owned(), str::to_lowercase),
            is_control_plane: has("controlplane"),
            is_etcd: has("etcd"),
            is_worker: has("worker"),
            is_windows: is_windows && !has("controlplane") && !has("etcd"),
            is_labelled_linux,
            is_assumed: false,
            has_known_roles: !roles.is_unknown() && !roles.items().iter().any(Node::is_unknown),
        }
    };
    let mut hosts: Vec<Host> = cluster.nodes().filter(|node| node.is_map()).map(host).collect();
    if !hosts.iter().any(|host| host.is_control_plane) {
        let is_etcd = !hosts.iter().any(|host| host.is_etcd);
        hosts.push(Host { is_control_plane: true, is_etcd, ..Host::assumed(options) });
    }
    // With one worker, the settings for Windows can only be meant for that one.
    let mut workers = hosts.iter().filter(|host| host.is_only_worker());
    let is_for_one = workers.next().is_some_and(|host| !host.is_labelled_linux) && workers.next().is_none();
    if cluster.has_windows && !is_for_one && !hosts.iter().any(|host| host.is_windows) {
        hosts.push(Host { is_windows: true, ..Host::assumed(&Options::default()) });
    }
    hosts
}

fn is_windows_name(name: &str) -> bool {
    name.to_lowercase()
        .split(|next: char| !next.is_ascii_alphabetic())
        .any(|word| matches!(word, "win" | "windows"))
}

/// The first two control-plane hosts, an etcd host and a worker of each system show all that the config does.
pub fn placements<'a>(cluster: &Cluster, hosts: &'a [Host]) -> Vec<Placement<'a>> {
    let has_own_etcd = cluster.service(Component::Etcd).get("external_urls").items().is_empty();
    let place = |host: &'a Host, role, is_further| {
        let runs = |component: &Component| match component {
            Component::Kubelet | Component::Proxy => true,
            Component::Etcd => host.is_etcd && has_own_etcd,
            _ => host.is_control_plane,
        };
        let entry = NodeEntry { is_further, ..host.entry(cluster, role) };
        Placement { host, role, components: Component::ALL.iter().copied().filter(runs).collect(), entry }
    };
    let mut placements: Vec<Placement> = Vec::new();
    let mut has_etcd = false;
    let control_planes = hosts.iter().filter(|host| host.is_control_plane);
    for host in control_planes.chain(hosts.iter().filter(|host| host.is_etcd && !host.is_control_plane)) {
        let is_first_etcd = host.is_etcd && !std::mem::replace(&mut has_etcd, true);
        placements.push(match placements.len() {
            1 if host.is_control_plane => place(host, NodeRole::ControlPlaneJoin, false),
            count if count == 0 || is_first_etcd => place(host, NodeRole::ControlPlane, false),
            _ => place(host, NodeRole::ControlPlaneJoin, true),
        });
    }
    let workers = |is_windows: bool| {
        hosts.iter().filter(move |host| host.is_only_worker() && host.is_windows == is_windows)
    };
    for (is_windows, role) in [(false, NodeRole::Worker), (true, NodeRole::WindowsWorker)] {
        placements.extend(workers(is_windows).enumerate().map(|(index, host)| place(host, role, index > 0)));
    }
    if cluster.has_windows && workers(true).next().is_none() {
        placements.extend(workers(false).map(|host| place(host, NodeRole::WindowsWorker, false)));
    }
    placements
}

impl Host {
    fn assumed(options: &Options) -> Self {
        Self {
            address: options.ip().to_owned(),
            has_internal_address: false,
            name: options.host_name(),
            is_control_plane: false,
            is_etcd: false,
            is_worker: true,
            is_windows: false,
            is_labelled_linux: false,
            is_assumed: true,
            has_known_roles: true,
        }
    }

    fn is_only_worker(&self) -> bool {
        self.is_worker && !self.is_control_plane && !self.is_etcd
    }

    fn entry(&self, cluster: &Cluster, role: NodeRole) -> NodeEntry {
        let all =
            [(self.is_control_plane, "Control plane"), (self.is_etcd, "etcd"), (self.is_worker, "worker")];
        let roles: Vec<&str> = all.iter().filter(|(has, _)| *has).map(|(_, name)| *name).collect();
        let roles = match role {
            _ if !self.has_known_roles => "Node with unknown roles",
            NodeRole::Worker | NodeRole::WindowsWorker => NodeEntry::roles_of(role),
            _ => &roles.join(", "),
        };
        let name = match role {
            _ if self.is_assumed => cluster.name,
            NodeRole::WindowsWorker if !self.is_windows => Some(&*format!("if {} runs Windows", self.name)),
            _ => Some(&*self.name),
        };
        NodeEntry::new(roles, name, cluster.root.span)
    }
}

impl<'a> Cluster<'a> {
    /// In Terraform each node is a block of its own.
    pub(super) fn nodes(&self) -> impl Iterator<Item = &'a Node> {
        let blocks = self.root.all("nodes").filter(|_| self.is_terraform());
        blocks.chain(self.root.get("nodes").items())
    }
}
