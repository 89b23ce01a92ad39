//! The variables that patches see: the Cluster's, the class's defaults, and the builtins.

use std::collections::HashMap;

use super::{Group, Role, WORKER_ROLES};
use crate::base::Span;
use crate::catalog::{Target, VersionSource};
use crate::diagnostic::Problems;
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::installers::cluster_api::webhook::reject;
use crate::model::Document;
use crate::syntax::scalar::Scalar;
use crate::syntax::{Entry, Node};

fn by_name(list: &Node) -> HashMap<&str, &Node> {
    list.items().iter().filter_map(|item| Some((item.get("name").text()?, item))).collect()
}

fn schema_of(declared: &Node) -> &Node {
    declared.at("schema.openAPIV3Schema")
}

fn unknown(what: &str) -> Node {
    Node::string(Span::NONE, &format!("<{}>", what.replace(|next: char| !next.is_ascii_alphanumeric(), "-")))
}

pub fn of(class: &Document, cluster: Option<&Document>, group: &Group, target: Target) -> Node {
    let root = cluster.map_or(Node::MISSING, |cluster| &cluster.root);
    let mut given = by_name(root.at("spec.topology.variables"));
    given.extend(by_name(group.topology.at("variables.overrides")));
    let mut entries = Vec::new();
    for declared in class.root.at("spec.variables").items() {
        let (name, schema) = (declared.get("name").text_or(""), schema_of(declared));
        let value =
            given.remove(name).map_or(Node::MISSING, |one| one.get("value")).or(schema.get("default"));
        // A required variable that is missing is reported once, and not by each patch.
        let is_open =
            cluster.is_none_or(|cluster| cluster.partial) || declared.get("required").boolean() == Some(true);
        let value =
            if value.is_null() { is_open.then(|| unknown(name)) } else { Some(with_defaults(value, schema)) };
        entries.extend(value.map(|value| Entry::new(name, value)));
    }
    entries.extend(given.into_iter().map(|(name, one)| Entry::new(name, one.get("value").clone())));
    entries.push(Entry::new("builtin", builtins(class, root, group, target)));
    Node::of_entries(Span::NONE, entries)
}

fn with_defaults(value: &Node, schema: &Node) -> Node {
    if value.is_list() {
        return Node {
            key: value.key,
            ..Node::list(
                value.span,
                value.items().iter().map(|item| with_defaults(item, schema.get("items"))).collect(),
            )
        };
    }
    if !value.is_map() {
        return value.clone();
    }
    let properties = schema.get("properties");
    let own = value.entries().iter().map(|entry| {
        (&*entry.name, &entry.node, properties.get(&entry.name).or(schema.get("additionalProperties")))
    });
    let unset = properties.entries().iter().filter(|property| value.get(&property.name).is_null());
    let defaults = unset
        .map(|property| (&*property.name, property.node.get("default"), &property.node))
        .filter(|(_, default, _)| !default.is_null());
    Node {
        key: value.key,
        ..Node::map(
            value.span,
            own.chain(defaults).map(|(name, value, schema)| (name, with_defaults(value, schema))),
        )
    }
}

fn builtins(class: &Document, cluster: &Node, group: &Group, target: Target) -> Node {
    let map = |entries: Vec<(&str, Node)>| {
        Node::map(class.root.key, entries.into_iter().filter(|(_, node)| !node.is_null()))
    };
    // Without a Cluster nothing is known. With one, an optional field is simply unset.
    let optional = |node: &Node, what: &str| if cluster.is_null() { unknown(what) } else { node.clone() };
    let sure = |node: &Node, what: &str| if node.is_null() { unknown(what) } else { node.clone() };
    let named = |what: &str| map(vec![("name", unknown(what))]);
    let version = match target.source {
        VersionSource::Option => Node::string(
            class.root.key,
            &format!("v1.{}.{}", target.minor(), target.version.patch.unwrap_or(0)),
        ),
        _ => sure(cluster.at("spec.topology.version"), "version"),
    };
    let metadata = |owner: &Node| {
        let part = |name| (name, optional(owner.get("metadata").get(name), name));
        map(vec![part("labels"), part("annotations")])
    };
    let (network, class_name) = (cluster.at("spec.clusterNetwork"), class.root.at("metadata.name").clone());
    let class_namespace =
        sure(class.root.at("metadata.namespace").or(cluster.at("metadata.namespace")), "namespace");
    let of_cluster = map(vec![
        ("name", sure(cluster.at("metadata.name"), "cluster name")),
        ("namespace", sure(cluster.at("metadata.namespace"), "namespace")),
        ("uid", unknown("uid")),
        ("metadata", metadata(cluster)),
        (
            "topology",
            map(vec![
                ("version", version.clone()),
                ("classRef", map(vec![("name", class_name.clone()), ("namespace", class_namespace.clone())])),
                ("class", class_name),
                ("classNamespace", class_namespace),
            ]),
        ),
        (
            "network",
            map(vec![
                ("serviceDomain", optional(network.get("serviceDomain"), "service domain")),
                ("pods", optional(network.at("pods.cidrBlocks"), "pods")),
                ("services", optional(network.at("services.cidrBlocks"), "services")),
                ("ipFamily", unknown("ip family")),
            ]),
        ),
    ]);
    let mut own = vec![
        ("name", unknown("generated name")),
        ("version", version),
        ("replicas", optional(group.topology.get("replicas"), "replicas")),
        ("metadata", metadata(group.topology)),
    ];
    own.extend(match group.role {
        Role::ControlPlane => {
            vec![("machineTemplate", map(vec![("infrastructureRef", named("generated name"))]))]
        }
        _ => vec![
            ("topologyName", sure(group.topology.get("name"), "group name")),
            ("class", group.class.get("class").clone()),
            ("bootstrap", map(vec![("configRef", named("generated name"))])),
            ("infrastructureRef", named("generated name")),
        ],
    });
    map(vec![("cluster", of_cluster), (group.role.name(), map(own))])
}

/// Checks a Cluster's variables as Cluster API does.
pub fn check(class: &Document, cluster: &Document, problems: &mut Problems) {
    let (topology, declared) = (cluster.root.at("spec.topology"), by_name(class.root.at("spec.variables")));
    let groups = WORKER_ROLES
        .iter()
        .flat_map(|(_, list)| topology.get("workers").get(list).items())
        .chain([topology.get("controlPlane")]);
    let overrides = groups.flat_map(|group| group.at("variables.overrides").items());
    for given in topology.get("variables").items().iter().chain(overrides) {
        let Some(name) = given.get("name").known_text() else { continue };
        match declared.get(name) {
            Some(declared) => check_value(given.get("value"), schema_of(declared), name, problems),
            None if may_declare_more(class) => {}
            None => {
                let problem = reject(
                    problems,
                    given.get("name"),
                    &format!("the ClusterClass does not declare the variable {}", quote(name)),
                );
                problem.help = nearest(
                    name,
                    class.root.at("spec.variables").items().iter().filter_map(|one| one.get("name").text()),
                )
                .map(|near| format!("did you mean {}?", quote(near)));
            }
        }
    }
    if cluster.partial || topology.get("variables").is_unknown() {
        return;
    }
    let given = by_name(topology.get("variables"));
    for declared in class.root.at("spec.variables").items() {
        let name = declared.get("name");
        if declared.get("required").boolean() == Some(true)
            && schema_of(declared).get("default").is_null()
            && !given.contains_key(name.text_or(""))
        {
            let reason = format!("the required variable {} is not set", quote(name.text_or("")));
            reject(problems, topology.get("variables").or(topology), &reason)
                .related(name.key, "declared here");
        }
    }
}

/// A runtime extension can declare variables of its own.
pub fn may_declare_more(class: &Document) -> bool {
    class.partial
        || class
            .root
            .at("spec.patches")
            .items()
            .iter()
            .any(|patch| patch.at("external.discoverVariablesExtension").is_written())
}

fn check_value(value: &Node, schema: &Node, name: &str, problems: &mut Problems) {
    if value.is_null() || value.is_unknown() {
        return;
    }
    let Some(kind) = schema.get("type").known_text() else { return };
    let fits = match (kind, value.scalar()) {
        ("object", _) => value.is_map(),
        ("array", _) => value.is_list(),
        ("integer", _) => value.integer().is_some(),
        (_, scalar) => matches!(
            (kind, scalar),
            ("string", Some(Scalar::Text))
                | ("boolean", Some(Scalar::Bool(_)))
                | ("number", Some(Scalar::Int(_) | Scalar::Float(_)))
        ),
    };
    let choices: Vec<&str> = schema.get("enum").items().iter().filter_map(Node::text).collect();
    let passes = |bound: &str, order| {
        value
            .integer()
            .zip(schema.get(bound).integer())
            .is_some_and(|(value, bound)| value.cmp(&bound) == order)
    };
    let requirement = match value.text() {
        _ if !fits => Some(format!("be of type `{kind}`")),
        Some(text) if kind == "string" && !choices.is_empty() && !choices.contains(&text) => {
            Some(format!("be {}", one_of(choices)))
        }
        _ if passes("minimum", std::cmp::Ordering::Less)
            || passes("maximum", std::cmp::Ordering::Greater) =>
        {
            Some("be within the variable's minimum and maximum".to_owned())
        }
        _ => None,
    };
    if let Some(requirement) = requirement {
        reject(problems, value, &format!("{} must {requirement}", quote(name)))
            .related(schema.key, "declared here");
    }
    value.items().iter().for_each(|item| check_value(item, schema.get("items"), name, problems));
    for entry in value.entries() {
        check_value(
            &entry.node,
            schema.get("properties").get(&entry.name).or(schema.get("additionalProperties")),
            &entry.name,
            problems,
        );
    }
}
