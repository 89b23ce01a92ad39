//! Text without a header: which kind it is part of, and where in that kind it stands.

use std::collections::{HashSet, VecDeque};

use crate::base::{Component, Span};
use crate::catalog::{self, Program};
use crate::diagnostic::Problems;
use crate::installers::{component_of_args, rke};
use crate::model::{Document, Kind, Options, ReadAs};
use crate::schema::{Field, Schema, Shape};
use crate::syntax::{Entry, EntryForm, Node};

/// Paths that give a kind away. The first that the text has decides.
const TELLING: &[(&str, &str)] = &[
    ("KubeadmControlPlaneTemplate", "spec.template.spec.kubeadmConfigSpec template.spec.kubeadmConfigSpec"),
    ("KubeadmConfigTemplate", "spec.template.spec.joinConfiguration template.spec.joinConfiguration"),
    (
        "KubeadmControlPlane",
        "spec.kubeadmConfigSpec kubeadmConfigSpec clusterConfiguration initConfiguration",
    ),
    (
        "KubeadmConfig",
        "spec.clusterConfiguration spec.initConfiguration spec.joinConfiguration joinConfiguration",
    ),
    ("KubeadmControlPlane", "preKubeadmCommands postKubeadmCommands"),
    (
        "cluster.yml",
        "kube-api kube-controller kubeproxy extra_args extra_args_array win_extra_args secrets_encryption_config",
    ),
    (
        "cluster.yml",
        "kubelet.extra_args scheduler.extra_args etcd.extra_args kubelet.extra_args_array scheduler.extra_args_array etcd.extra_args_array",
    ),
    (
        "ClusterConfiguration",
        "apiServer controllerManager scheduler.extraArgs etcd.local etcd.external extraArgs controlPlaneEndpoint",
    ),
    ("ClusterConfiguration", "networking.podSubnet networking.serviceSubnet apiserver.extraArgs"),
    ("JoinConfiguration", "discovery.bootstrapToken discovery.file"),
    ("InitConfiguration", "nodeRegistration kubeletExtraArgs localAPIEndpoint bootstrapTokens"),
    ("Pod", "spec.containers containers command args"),
    ("KubeletConfiguration", "cgroupDriver clusterDNS evictionHard maxPods"),
    ("AuthenticationConfiguration", "jwt.0.issuer"),
    ("AuthorizationConfiguration", "authorizers.0.type"),
    ("Policy", "rules.0.level"),
    (
        "EncryptionConfiguration",
        "resources.0.providers resources.0.resources providers.0.identity providers.0.aescbc",
    ),
    ("EncryptionConfiguration", "providers.0.aesgcm providers.0.secretbox providers.0.kms"),
];

/// Whether a text that can't be parsed looks like a whole document of ours.
pub fn names_our_kind(text: &str) -> bool {
    const MARKS: &str = "kubeadm.k8s.io/,controlplane.cluster.x-k8s.io/,bootstrap.cluster.x-k8s.io/,apiserver.config.k8s.io/,apiserver.k8s.io/v,\
        kubelet.config.k8s.io/,kubeproxy.config.k8s.io/,kubescheduler.config.k8s.io/,audit.k8s.io/,EncryptionConfig,\"rancher2_cluster\",\
        kube-api:,- kube-apiserver,- kube-controller-manager,- kube-scheduler";
    MARKS.split(',').any(|mark| text.contains(mark))
}

/// The same, or like a part of one.
pub fn is_mentioned(text: &str) -> bool {
    names_our_kind(text)
        || ["xtraArgs", "extra_args", "rke_config", "providers:"].iter().any(|mark| text.contains(mark))
}

pub fn of_yaml(root: &Node, options: &Options, problems: &mut Problems) -> Vec<Document> {
    let root = &with_key(root);
    let has = |path: &str| {
        let step = |node: &'_ Node, name: &str| {
            if name == "0" { node.items().first().cloned() } else { Some(node.get(name).clone()) }
        };
        path.split('.')
            .try_fold(root.clone(), |node, name| step(&node, name))
            .is_some_and(|found| found.is_written())
    };
    let told = TELLING.iter().find(|(_, paths)| paths.split(' ').any(has)).map(|(kind, _)| *kind);
    let told = told.or(rke::is_cluster_yml(root).then_some("cluster.yml"));
    let Some(kind) = options.read_as.and_then(ReadAs::kind).filter(|_| root.is_map()).or(told) else {
        return Vec::new();
    };
    // kubeadm's two documents are often quoted as one.
    let is_of_node = |entry: &&Entry| {
        kind == "ClusterConfiguration"
            && matches!(&*entry.name, "nodeRegistration" | "localAPIEndpoint" | "bootstrapTokens")
    };
    let (of_node, own): (Vec<&Entry>, Vec<&Entry>) = root.entries().iter().partition(is_of_node);
    let part = |(kind, entries): (&str, Vec<&Entry>)| {
        let root = Node {
            key: entries.first()?.node.key,
            ..Node::of_entries(root.span, entries.into_iter().cloned().collect())
        };
        complete(Kind::named(kind)?, root, EntryForm::Key, options, problems)
    };
    [(kind, own), ("InitConfiguration", of_node)].into_iter().filter_map(part).collect()
}

pub fn of_terraform(root: Node, options: &Options, problems: &mut Problems) -> Option<Document> {
    let is_telling = |name: &str| {
        name.starts_with("extra_args")
            || ["rke_config", "services", "secrets_encryption_config"].contains(&name)
            || rke::SERVICES.iter().any(|(.., own)| *own == name)
    };
    root.entries().iter().any(|entry| is_telling(&entry.name)).then_some(())?;
    complete(Kind::named("rancher2_cluster")?, root, EntryForm::Block, options, problems)
}

/// A bare list gets the key that it would stand under.
fn with_key(root: &Node) -> Node {
    let name = match root.items().first() {
        Some(first) if first.get("providers").is_written() => "resources",
        Some(first) if first.get("command").is_written() => return first.clone(),
        Some(first)
            if first.get("name").is_written() && first.get("value").is_written() && guess(root).is_some() =>
        {
            "extraArgs"
        }
        Some(first)
            if first
                .text()
                .is_some_and(|text| text.starts_with("--") || Component::run_by(text).is_some()) =>
        {
            "command"
        }
        _ => return root.clone(),
    };
    Node::map(root.key, [(name, root.clone())])
}

/// Wraps a fragment in the parents that it lacks.
fn complete(
    kind: &'static Kind,
    mut root: Node,
    form: EntryForm,
    options: &Options,
    problems: &mut Problems,
) -> Option<Document> {
    let (place, chosen) = (root.key, options.read_as.and_then(ReadAs::component));
    let bare_args = root.entries().iter().find(|entry| {
        matches!(&*entry.name, "extraArgs" | "extra_args" | "extra_args_array" | "command" | "args")
    });
    let component = chosen.or_else(|| guess(&bare_args?.node));
    if let (Some(args), "Pod") = (bare_args, kind.name) {
        let names_program =
            args.node.items().iter().any(|item| item.text().and_then(Component::run_by).is_some());
        if !names_program && root.get("image").is_null() {
            let image = Entry::new("image", Node::string(Span::NONE, component?.as_str()));
            let entries = root.entries().iter().map(|entry| {
                if &*entry.name == "command" {
                    Entry { name: "args".into(), ..entry.clone() }
                } else {
                    entry.clone()
                }
            });
            root = Node { key: place, ..Node::of_entries(root.span, entries.chain([image]).collect()) };
        }
    }
    let path = best_path(kind.schema?, kind.name, &root, component);
    for field in path.iter().rev() {
        let inner =
            if matches!(field.of.shape, Shape::List(_)) { Node::list(root.span, vec![root]) } else { root };
        root = Node {
            key: place,
            ..Node::of_entries(
                inner.span,
                vec![Entry { form, ..Entry::new(field.name, Node { key: place, ..inner }) }],
            )
        };
    }
    if !kind.claims(None, &root) {
        return None;
    }
    let names: Vec<&str> = path.iter().map(|field| field.name).collect();
    let within = if names.is_empty() { "part of".to_owned() } else { format!("`{}` of", names.join(".")) };
    let document = Document { partial: true, within: Some(within), ..Document::new(kind, root) };
    if !kind.has_header() {
        document.report_fragment(&format!("a `{}`", kind.name), problems);
    }
    Some(document)
}

/// The shallowest object that has most of the fragment's keys. Of several sections, that of the component.
fn best_path(
    schema: &'static Schema,
    kind: &str,
    root: &Node,
    component: Option<Component>,
) -> Vec<&'static Field> {
    let mut queue: VecDeque<(Vec<&Field>, &[Field])> =
        schema.versions(kind).iter().map(|version| (Vec::new(), schema.fields_within(&version.of))).collect();
    let (mut best, mut seen) = ((0, false, Vec::new()), HashSet::new());
    while let Some((path, fields)) = queue.pop_front() {
        let keys = root.entries().iter().take(50);
        let score =
            keys.clone().filter(|entry| fields.iter().any(|field| field.name == &*entry.name)).count();
        let owner = path.last().map_or("", |field| field.name);
        let is_component = component.is_some()
            && keys.clone().any(|entry| component_of_args(owner, &entry.name) == component);
        if (score, is_component) > (best.0, best.1) {
            best = (score, is_component, path.clone());
        }
        let inner = fields.iter().filter(|field| {
            !matches!(field.of.shape, Shape::Map(_)) && !matches!(field.name, "metadata" | "status")
        });
        for field in inner.filter(|field| seen.insert(std::ptr::from_ref(*field))) {
            queue.push_back(([&path[..], &[field]].concat(), schema.fields_within(&field.of)));
        }
    }
    best.2
}

/// The component that knows most of these flags.
fn guess(args: &Node) -> Option<Component> {
    let in_list = args.items().iter().filter_map(|item| item.get("name").or(item).text());
    let names: Vec<&str> = (args
        .entries()
        .iter()
        .map(|entry| &*entry.name)
        .chain(in_list)
        .chain(args.get("name").text())
        .take(200))
    .map(|text| text.trim_start_matches('-').split('=').next().unwrap_or_default())
    .collect();
    let known = |component: Component| {
        let program = Program::new(component, catalog::newest_measured());
        names.iter().filter(|name| program.flag(name).is_ok()).count()
    };
    Component::ALL
        .iter()
        .copied()
        .rev()
        .max_by_key(|component| known(*component))
        .filter(|component| known(*component) > 0)
}
