//! The variables under `builtin`.

use super::{Scope, unknown};
use crate::base::Span;
use crate::catalog::{Target, VersionSource};
use crate::installers::cluster_api::class::{Role, worker_part};
use crate::model::header;
use crate::syntax::Node;

/// Cluster API removed this one in v1.11, which also brought v1beta2.
pub const IP_FAMILY: &str = "builtin.cluster.network.ipFamily";

const OF_CLUSTER: &str = "name namespace uid metadata.labels metadata.annotations topology.version topology.class \
    topology.classNamespace topology.classRef.name topology.classRef.namespace network.serviceDomain network.services \
    network.pods";
const OF_CONTROL_PLANE: &str =
    "name version replicas metadata.labels metadata.annotations machineTemplate.infrastructureRef.name";
const OF_WORKERS: &str = "name version replicas metadata.labels metadata.annotations class topologyName \
    bootstrap.configRef.name infrastructureRef.name";

fn members(role: Role) -> &'static str {
    if role == Role::ControlPlane { OF_CONTROL_PLANE } else { OF_WORKERS }
}

/// What `valueFrom.variable` may name. A template can also read parts of these.
pub fn listed() -> Vec<String> {
    let of_roles = Role::ALL.map(|role| (role.name(), members(role)));
    let mut names = vec!["builtin.cluster.topology".to_owned(), "builtin.cluster.network".to_owned()];
    for (owner, members) in [("cluster", OF_CLUSTER)].into_iter().chain(of_roles) {
        names.push(format!("builtin.{owner}"));
        names.extend(members.split(' ').map(|member| format!("builtin.{owner}.{member}")));
    }
    names
}

pub fn all_possible(role: Option<Role>) -> Node {
    let of_cluster =
        ("cluster", outline(&OF_CLUSTER.split(' ').chain(["network.ipFamily"]).collect::<Vec<_>>()));
    let of_role = role.map(|role| (role.name(), outline(&members(role).split(' ').collect::<Vec<_>>())));
    Node::map(Span::NONE, [of_cluster].into_iter().chain(of_role))
}

/// A tree with an unknown value at each of these paths. Paths with the same start must be adjacent.
fn outline(paths: &[&str]) -> Node {
    if paths == [""] {
        return unknown("value");
    }
    let steps: Vec<(&str, &str)> =
        paths.iter().map(|path| path.split_once('.').unwrap_or((path, ""))).collect();
    let children = steps.chunk_by(|one, other| one.0 == other.0);
    Node::map(
        Span::NONE,
        children.map(|steps| (steps[0].0, outline(&Vec::from_iter(steps.iter().map(|step| step.1))))),
    )
}

pub fn of(scope: &Scope, target: Target) -> Node {
    let cluster = scope.cluster.map_or(Node::MISSING, |cluster| &cluster.root);
    let builtins = Builtins { scope, cluster, version: version(cluster, target) };
    map([("cluster", builtins.of_cluster()), (scope.group.role.name(), builtins.of_group())])
}

struct Builtins<'a> {
    scope: &'a Scope<'a>,
    cluster: &'a Node,
    version: Node,
}

impl Builtins<'_> {
    fn of_cluster(&self) -> Node {
        let (cluster, class) = (self.cluster, &self.scope.class.root);
        let (network, class_name) = (cluster.at("spec.clusterNetwork"), class.at("metadata.name").clone());
        let class_namespace =
            sure(class.at("metadata.namespace").or(cluster.at("metadata.namespace")), "namespace");
        let may_have_ip_family = header(class, "apiVersion").text_or("").ends_with("v1beta1");
        let topology = map([
            ("version", self.version.clone()),
            ("classRef", map([("name", class_name.clone()), ("namespace", class_namespace.clone())])),
            ("class", class_name),
            ("classNamespace", class_namespace),
        ]);
        let network = map([
            ("serviceDomain", self.optional(network.get("serviceDomain"), "service domain")),
            ("pods", self.optional(network.at("pods.cidrBlocks"), "pods")),
            ("services", self.optional(network.at("services.cidrBlocks"), "services")),
            ("ipFamily", if may_have_ip_family { unknown("ip family") } else { Node::MISSING.clone() }),
        ]);
        map([
            ("name", self.cluster_name()),
            ("namespace", sure(cluster.at("metadata.namespace"), "namespace")),
            ("uid", unknown("uid")),
            ("metadata", self.metadata(&[cluster.get("metadata")], None)),
            ("topology", topology),
            ("network", network),
        ])
    }

    fn of_group(&self) -> Node {
        let group = self.scope.group;
        let generated = || map([("name", unknown("generated name"))]);
        let (of_class, of_topology) = (worker_part(group.class, "metadata"), group.topology.get("metadata"));
        let mut entries = vec![
            ("name", unknown("generated name")),
            ("version", self.version.clone()),
            ("replicas", self.optional(group.topology.get("replicas"), "replicas")),
        ];
        if group.role == Role::ControlPlane {
            let of_template = self.scope.template.root.at("spec.template.metadata");
            entries.push(("metadata", self.metadata(&[of_template, of_class, of_topology], None)));
            if self.scope.class.partial || group.class.get("machineInfrastructure").is_written() {
                entries.push(("machineTemplate", map([("infrastructureRef", generated())])));
            }
            return map(entries);
        }
        let name = sure(group.topology.get("name"), "group name");
        let label = match group.role {
            Role::MachinePool => "topology.cluster.x-k8s.io/pool-name",
            _ => "topology.cluster.x-k8s.io/deployment-name",
        };
        entries.extend([
            ("metadata", self.metadata(&[of_class, of_topology], Some((label, name.clone())))),
            ("topologyName", name),
            ("class", group.class.get("class").clone()),
            ("bootstrap", map([("configRef", generated())])),
            ("infrastructureRef", generated()),
        ]);
        map(entries)
    }

    /// Merges labels and annotations, of which the later win, and adds the labels that Cluster API sets.
    fn metadata(&self, sources: &[&Node], own_label: Option<(&str, Node)>) -> Node {
        let merged = |part: &str, added: Vec<(&str, Node)>| {
            if self.is_open() || sources.iter().any(|source| source.get(part).is_unknown()) {
                return unknown(part);
            }
            let written = sources.iter().flat_map(|source| source.get(part).entries());
            let all = map(written.map(|entry| (&*entry.name, entry.node.clone())).chain(added));
            map(all.surviving().map(|entry| (&*entry.name, entry.node.clone())))
        };
        let labels = [
            ("cluster.x-k8s.io/cluster-name", self.cluster_name()),
            ("topology.cluster.x-k8s.io/owned", Node::string(Span::NONE, "")),
        ];
        map([
            ("labels", merged("labels", labels.into_iter().chain(own_label).collect())),
            ("annotations", merged("annotations", Vec::new())),
        ])
    }

    fn cluster_name(&self) -> Node {
        sure(self.cluster.at("metadata.name"), "cluster name")
    }

    /// Whether a field that the input lacks may still be set.
    fn is_open(&self) -> bool {
        self.scope.cluster.is_none_or(|cluster| cluster.partial)
    }

    fn optional(&self, node: &Node, what: &str) -> Node {
        if self.is_open() { sure(node, what) } else { node.clone() }
    }
}

/// Cluster API adds a missing `v`.
fn version(cluster: &Node, target: Target) -> Node {
    let written = cluster.at("spec.topology.version");
    match (target.source, written.known_text()) {
        (VersionSource::Option, _) => Node::string(
            written.span,
            &format!("v1.{}.{}", target.minor(), target.version.patch.unwrap_or(0)),
        ),
        (_, Some(text)) => Node::string(written.span, &format!("v{}", text.trim_start_matches('v'))),
        _ => sure(written, "version"),
    }
}

/// A field that always has a value.
fn sure(node: &Node, what: &str) -> Node {
    if node.is_null() { unknown(what) } else { node.clone() }
}

/// Leaves out what is not set, and is itself not set if nothing is left.
fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Node)>) -> Node {
    let map = Node::map(Span::NONE, entries.into_iter().filter(|(_, node)| !node.is_null()));
    if map.entries().is_empty() { Node::MISSING.clone() } else { map }
}
