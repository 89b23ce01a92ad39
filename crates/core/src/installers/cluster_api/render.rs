//! Finds each object's Cluster, version and nodes, and passes it to its provider's renderer.

use std::rc::Rc;

use super::kinds::config_spec_path;
use super::neighbours::Neighbours;
use super::{CONSUMER, ID, class, files, node_files, unchecked, webhook};
use crate::base::NodeRole;
use crate::base::go::text::{below, clean_path};
use crate::catalog::Target;
use crate::installers::host_file::HostFile;
use crate::installers::kubeadm::{self, Host, Machine, Network, Section};
use crate::model::{Context, Document, Rendered};
use crate::syntax::Node;

const UNINITIALIZED_TAINT: &str = "node.cluster.x-k8s.io/uninitialized:NoSchedule";

/// A provider of control planes and of bootstrap configs.
pub struct Provider {
    /// How the names of its kinds start.
    pub prefix: &'static str,
    pub render: fn(&mut Context, &Document, &Placement, Target) -> Rendered,
}

pub const KUBEADM: Provider = Provider { prefix: "Kubeadm", render };

/// One use of a provider's object: the nodes that it configures.
pub struct Placement<'a> {
    pub roles: &'static [NodeRole],
    pub group: Option<String>,
    pub cluster: Option<&'a Document>,
    pub version: &'a Node,
    /// The control plane whose ClusterConfiguration a worker downloads.
    pub control_plane: Option<&'a Document>,
}

pub const CONTROL_PLANE: &[NodeRole] = &[NodeRole::ControlPlane, NodeRole::ControlPlaneJoin];

pub const WORKER: &[NodeRole] = &[NodeRole::Worker];

/// `documents` has the objects of only this provider, and those that refer to them.
pub fn render_all(context: &mut Context, documents: &[&Document], provider: &Provider) -> Rendered {
    let neighbours = Neighbours::new(documents);
    let (mut rendered, of_classes) = class::run(context, documents, &neighbours, provider);
    for &document in documents.iter().filter(|document| document.kind.schema.is_some()) {
        let placements = neighbours.placements(document);
        let target = context
            .target(placements.first().map_or(document.version_field(), |placement| placement.version));
        rendered.checked.push(webhook::admit(context, document, target, CONSUMER));
        if of_classes.contains(&document.place()) {
            continue;
        }
        for placement in placements {
            let target = context.target(placement.version);
            rendered.append((provider.render)(context, document, &placement, target));
        }
    }
    rendered
}

fn render(context: &mut Context, document: &Document, placement: &Placement, target: Target) -> Rendered {
    if !context.may_render(&[&document.root]) {
        return Rendered::default();
    }
    let section_path =
        |owner: &Document, name: &str| [config_spec_path(owner).unwrap_or_default(), ".", name].concat();
    let spec = document.root.at(&section_path(document, ""));
    let files = node_files::all(spec, &mut context.problems);
    unchecked::here_documents(spec, &context.sources, &mut context.problems);
    let network = network_of(placement.cluster.map_or(Node::MISSING, |cluster| &cluster.root));
    let owner = placement.control_plane.unwrap_or(document);
    let cluster_path = section_path(owner, "clusterConfiguration");
    let cluster = Section { root: &owner.root, path: &cluster_path };
    if placement.roles.contains(&NodeRole::ControlPlane) {
        kubeadm::validate::cluster(cluster, &network, target, &mut context.problems);
    }
    let mut invocations = Vec::new();
    let mut patch_folders = Vec::new();
    for &role in placement.roles {
        let path = section_path(
            document,
            if role == NodeRole::ControlPlane { "initConfiguration" } else { "joinConfiguration" },
        );
        let node = Section { root: &document.root, path: &path };
        kubeadm::validate::node(node.node(), target, &mut context.problems);
        patch_folders.extend(node.node().at("patches.directory").set_text().map(clean_path));
        let group = placement.group.as_deref();
        let machine = Machine {
            role,
            target,
            installer: ID,
            host: Host::of(context.options),
            drops_nulls: Some("it has no value, so the management cluster removes it"),
            worker_taint: Some(UNINITIALIZED_TAINT),
            group,
            cluster,
            node,
            network: &network,
            files: &files,
            partial: document.partial,
        };
        invocations.extend(kubeadm::render(context, &machine));
    }
    let host_files: Rc<[_]> = files.iter().map(|file| (file.path.clone(), file.origin().clone())).collect();
    for invocation in &mut invocations {
        invocation.entry.detail = document.root.at("metadata.namespace").set_text().map(str::to_owned);
        invocation.has_unseen_network = placement.cluster.is_none();
        invocation.setup.host_files = host_files.clone();
        if let Some(cluster) = placement.cluster {
            invocation.setup.cluster = qualified_name(cluster);
            invocation.setup.endpoint = invocation.setup.endpoint.take().or_else(|| endpoint_of(cluster));
        }
    }
    let is_patch = |file: &&HostFile| patch_folders.iter().any(|folder| below(&file.path, folder).is_some());
    let (files, loaded) =
        files::check(context, files.iter().filter(|file| !is_patch(file)), target, &invocations);
    let mut rendered = Rendered { invocations, ..files };
    rendered.load(&loaded);
    rendered
}

pub fn qualified_name(cluster: &Document) -> Option<String> {
    let namespace = cluster.root.at("metadata.namespace").set_text().filter(|name| *name != "default");
    let name = cluster.name()?;
    Some(namespace.map_or(name.to_owned(), |namespace| format!("{namespace}/{name}")))
}

pub fn endpoint_of(cluster: &Document) -> Option<String> {
    let endpoint = cluster.root.at("spec.controlPlaneEndpoint");
    Some(format!("{}:{}", endpoint.get("host").set_text()?, endpoint.get("port").text_or("6443")))
}

pub fn network_of(cluster: &Node) -> Network {
    let network = cluster.at("spec.clusterNetwork");
    let joined = |path: &str| {
        let blocks = network.at(path);
        let ranges: Vec<&str> = blocks.items().iter().filter_map(Node::text).chain(blocks.text()).collect();
        Node { key: blocks.key, ..Node::string(blocks.span, &ranges.join(",")) }
    };
    Network {
        cluster_name: cluster.at("metadata.name").clone(),
        pod_subnet: joined("pods.cidrBlocks"),
        service_subnet: joined("services.cidrBlocks"),
        dns_domain: network.get("serviceDomain").clone(),
    }
}
