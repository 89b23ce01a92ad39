//! The hosts of a cluster, and the one that represents each node role.

use super::Cluster;
use crate::base::{Component, NodeRole};
use crate::model::Options;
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
}

pub struct Placement<'a> {
    pub host: &'a Host,
    pub role: NodeRole,
    pub components: Vec<Component>,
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
        Host {
            address: internal.to_owned(),
            has_internal_address: internal != address,
            name: name.known_text().map_or_else(|| name.text_or(address).to_owned(), str::to_lowercase),
            is_control_plane: has("controlplane"),
            is_etcd: has("etcd"),
            is_worker: has("worker"),
        }
    };
    let mut hosts: Vec<Host> = cluster.nodes().filter(|node| node.is_map()).map(host).collect();
    if !hosts.iter().any(|host| host.is_control_plane) {
        let is_etcd = !hosts.iter().any(|host| host.is_etcd);
        let (address, name) = (options.ip().to_owned(), options.host_name());
        hosts.push(Host {
            address,
            has_internal_address: false,
            name,
            is_control_plane: true,
            is_etcd,
            is_worker: true,
        });
    }
    hosts
}

pub fn placements<'a>(cluster: &Cluster, hosts: &'a [Host]) -> Vec<Placement<'a>> {
    let has_own_etcd = cluster.service(Component::Etcd).get("external_urls").items().is_empty();
    let place = |host: &'a Host, role| {
        let runs = |component: &Component| match component {
            Component::Kubelet | Component::Proxy => true,
            _ if role >= NodeRole::Worker => false,
            Component::Etcd => host.is_etcd && has_own_etcd,
            _ => host.is_control_plane,
        };
        Placement { host, role, components: Component::ALL.iter().copied().filter(runs).collect() }
    };
    let roles = [NodeRole::ControlPlane, NodeRole::ControlPlaneJoin];
    let mut placements: Vec<_> = hosts
        .iter()
        .filter(|host| host.is_control_plane)
        .zip(roles)
        .map(|(host, role)| place(host, role))
        .collect();
    if !placements.iter().any(|placement| placement.host.is_etcd) {
        placements
            .extend(hosts.iter().find(|host| host.is_etcd).map(|host| place(host, NodeRole::ControlPlane)));
    }
    let worker = hosts.iter().find(|host| host.is_worker && !host.is_control_plane && !host.is_etcd);
    placements.extend(worker.map(|host| place(host, NodeRole::Worker)));
    if cluster.has_windows {
        let windows = worker.or(hosts.iter().find(|host| host.is_worker));
        placements.extend(windows.map(|host| place(host, NodeRole::WindowsWorker)));
    }
    placements
}

impl<'a> Cluster<'a> {
    /// In Terraform each node is a block of its own.
    pub(super) fn nodes(&self) -> impl Iterator<Item = &'a Node> {
        let blocks = self.root.all("nodes").filter(|_| self.is_terraform());
        blocks.chain(self.root.get("nodes").items())
    }
}
