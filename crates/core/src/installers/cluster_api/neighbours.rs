//! Follows the references between Cluster API objects.

use std::collections::HashMap;

use super::kinds;
use super::render::{CONTROL_PLANE, Placement, WORKER};
use crate::base::NodeRole;
use crate::model::Document;
use crate::syntax::Node;

pub struct Neighbours<'a> {
    by_name: Index<'a>,
    /// Indexed by the kind and name that they refer to. Clusters refer to control planes, and Machines to configs.
    referrers: Index<'a>,
    only_cluster: Option<&'a Document>,
}

/// Documents, indexed by kind and name.
#[derive(Default)]
struct Index<'a>(HashMap<&'a str, HashMap<&'a str, Vec<&'a Document>>>);

impl<'a> Index<'a> {
    fn add(&mut self, kind: &'a str, name: &'a str, document: &'a Document) {
        self.0.entry(kind).or_default().entry(name).or_default().push(document);
    }

    fn get(&self, kind: &str, name: &str) -> &[&'a Document] {
        self.0.get(kind).and_then(|names| names.get(name)).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Neighbours<'a> {
    pub fn new(documents: &[&'a Document]) -> Self {
        let clusters: Vec<_> =
            documents.iter().copied().filter(|document| document.is(&kinds::CLUSTER)).collect();
        let only_cluster = if let [only] = clusters[..] { Some(only) } else { None };
        let mut neighbours = Self { by_name: Index::default(), referrers: Index::default(), only_cluster };
        for &document in documents {
            neighbours.by_name.add(document.kind.name, document.name().unwrap_or(""), document);
            if let Some(class) = super::class::class_name(document).text() {
                neighbours.referrers.add(kinds::CLUSTER_CLASS.name, class, document);
            }
            let reference =
                document.root.at("spec.controlPlaneRef").or(machine_spec(document).at("bootstrap.configRef"));
            if let Some((kind, name)) = reference.get("kind").text().zip(reference.get("name").text()) {
                neighbours.referrers.add(kind, name, document);
            }
        }
        neighbours
    }

    /// The object of this kind and name that `from` can refer to.
    pub fn find(&self, kind: &str, name: &Node, from: &Document) -> Option<&'a Document> {
        let found = self.by_name.get(kind, name.text()?);
        found.iter().copied().find(|document| share_namespace(document, from))
    }

    pub fn clusters_of(&self, class: &Document) -> Vec<&'a Document> {
        let names_namespace = |cluster: &Document| super::class::class_namespace(cluster).is_written();
        let named = self.referrers.get(kinds::CLUSTER_CLASS.name, class.name().unwrap_or("")).iter().copied();
        named.filter(|cluster| names_namespace(cluster) || share_namespace(cluster, class)).collect()
    }

    pub fn placements(&self, document: &'a Document) -> Vec<Placement<'a>> {
        let referrers = self.referrers.get(document.kind.name, document.name().unwrap_or(""));
        let mut referrers = referrers.iter().copied().filter(|other| share_namespace(other, document));
        let group = document.name().map(str::to_owned);
        match document {
            _ if kinds::configures_control_plane(document) => {
                let unbound =
                    self.only_cluster.filter(|cluster| cluster.root.at("spec.controlPlaneRef").is_null());
                let cluster = referrers.next().or(unbound);
                let version =
                    document.version_field().or(cluster.map_or(Node::MISSING, Document::version_field));
                vec![Placement { roles: CONTROL_PLANE, group, cluster, version, control_plane: None }]
            }
            _ if kinds::configures_machines(document) => {
                let placements: Vec<_> =
                    referrers.map(|machine| self.on_machines(document, Some(machine))).collect();
                if placements.is_empty() { vec![self.on_machines(document, None)] } else { placements }
            }
            _ => Vec::new(),
        }
    }

    fn on_machines(&self, config: &'a Document, machines: Option<&'a Document>) -> Placement<'a> {
        let spec = config.root.get("spec");
        let initialises =
            spec.get("initConfiguration").is_written() || spec.get("clusterConfiguration").is_written();
        let joins = spec.get("joinConfiguration").is_written();
        let labels = |document: &'a Document| document.root.at("metadata.labels");
        let is_control_plane = config.is(&kinds::CONFIG)
            && match machines {
                Some(machine) => labels(machine).get("cluster.x-k8s.io/control-plane").is_written(),
                None => initialises || spec.at("joinConfiguration.controlPlane").is_map(),
            };
        let roles: &[NodeRole] = match (is_control_plane, initialises, joins) {
            (false, ..) => WORKER,
            (true, true, true) => CONTROL_PLANE,
            (true, false, true) => &[NodeRole::ControlPlaneJoin],
            (true, _, false) => &[NodeRole::ControlPlane],
        };
        let cluster = match machines {
            Some(machines) => self.find(kinds::CLUSTER.name, machines.root.at("spec.clusterName"), machines),
            None => {
                self.find(kinds::CLUSTER.name, labels(config).get("cluster.x-k8s.io/cluster-name"), config)
            }
        };
        let control_plane = cluster.or(self.only_cluster).filter(|_| !is_control_plane).and_then(|cluster| {
            let reference = cluster.root.at("spec.controlPlaneRef");
            self.find(
                reference.get("kind").text_or(kinds::CONTROL_PLANE.name),
                reference.get("name"),
                cluster,
            )
        });
        let version_of =
            |document: Option<&'a Document>| document.map_or(Node::MISSING, Document::version_field);
        Placement {
            roles,
            group: machines.unwrap_or(config).name().map(str::to_owned),
            cluster,
            version: version_of(machines).or(version_of(control_plane)).or(version_of(cluster)),
            control_plane,
        }
    }
}

pub fn machine_spec(document: &Document) -> &Node {
    document.root.at(if document.is(&kinds::MACHINE) { "spec" } else { "spec.template.spec" })
}

/// An object without a namespace can be applied to any namespace.
fn share_namespace(one: &Document, other: &Document) -> bool {
    let [one, other] = [one, other].map(|document| document.root.at("metadata.namespace").known_text());
    one.is_none() || other.is_none() || one == other
}
