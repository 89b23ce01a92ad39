//! RKE's `cluster.yml`, and the rendering that Terraform's `rancher2_cluster` shares.

mod files;
mod nodes;
mod render;
mod settings;
pub mod terraform;
mod validate;

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::base::{Component, Span};
use crate::catalog::Target;
use crate::diagnostic::Code;
use crate::model::{Context, Document, Rendered};
use crate::schema::{Consumer, Scalars};
use crate::syntax::{Entry, EntryForm, Node, Value};

/// The releases for which RKE's flags are known. RKE's life ended with the last of them.
const RELEASES: RangeInclusive<u16> = 29..=32;

/// Each component's key in `cluster.yml`, and in Terraform.
pub const SERVICES: [(Component, &str, &str); 6] = [
    (Component::ApiServer, "kube-api", "kube_api"),
    (Component::ControllerManager, "kube-controller", "kube_controller"),
    (Component::Scheduler, "scheduler", "scheduler"),
    (Component::Etcd, "etcd", "etcd"),
    (Component::Kubelet, "kubelet", "kubelet"),
    (Component::Proxy, "kubeproxy", "kubeproxy"),
];

/// A cluster in the shape of `cluster.yml`.
pub struct Cluster<'a> {
    root: &'a Node,
    scalars: Scalars,
    target: Target,
    name: Option<&'a str>,
    partial: bool,
    encoded: &'a HashMap<Span, Node>,
    has_windows: bool,
}

pub fn run(context: &mut Context, documents: &[&Document]) -> Rendered {
    let mut rendered = Rendered::default();
    for document in documents {
        let is_through_json =
            document.root.at("services.kube-api.secrets_encryption_config.custom_config").is_map();
        let consumer = if is_through_json { Consumer::RKE_THROUGH_JSON } else { Consumer::RKE };
        let root = if is_through_json { document.root.clone() } else { merge_sections(&document.root) };
        let target = target_of(context, root.get("kubernetes_version"));
        // Older releases of RKE had fields that are gone by now.
        let is_old = target.minor() < *RELEASES.start();
        rendered.checked.push(document.check(
            context,
            target,
            Consumer { has_fixed_schema: !is_old, ..consumer },
        ));
        let services = root.get("services").entries().iter();
        let has_windows = services
            .flat_map(|service| service.node.entries())
            .any(|field| field.name.starts_with("win_extra_args"));
        let name = root.get("cluster_name").set_text();
        let cluster = Cluster {
            root: &root,
            scalars: consumer.scalars,
            target,
            name,
            partial: document.partial,
            encoded: &document.encoded,
            has_windows,
        };
        validate::cluster_yml(&cluster, &mut context.problems);
        rendered.append(cluster.install(context));
    }
    rendered
}

/// A `cluster.yml` has no `kind`. Compose files have `services` too.
pub fn is_cluster_yml(root: &Node) -> bool {
    let has_nodes =
        root.get("nodes").items().iter().any(|node| {
            node.get("address").is_written() && node.get("role").or(node.get("user")).is_written()
        });
    let services = root.get("services").entries();
    let is_own = |service: &Entry| {
        matches!(&*service.name, "kube-api" | "kube_api" | "kube-controller" | "kubeproxy")
            || service
                .node
                .entries()
                .iter()
                .any(|field| field.name.contains("extra_args") || &*field.name == "extra_binds")
    };
    has_nodes
        || services.iter().any(is_own)
        || root.get("kubernetes_version").text_or("").contains("-rancher") && !services.is_empty()
}

fn target_of(context: &mut Context, field: &Node) -> Target {
    let target = context.target_or(field, *RELEASES.end());
    if !RELEASES.contains(&target.minor()) {
        let message = format!(
            "RKE's own flags are known only for 1.29 to 1.32, so those shown for {} may be wrong",
            target.version
        );
        context.problems.add(Code::Unverified, field.key, message);
    }
    target
}

/// RKE decodes a repeated section into the earlier one.
fn merge_sections(node: &Node) -> Node {
    let Value::Map(entries) = &node.value else { return node.clone() };
    let (mut merged, mut sections) = (Vec::<Entry>::new(), HashMap::new());
    for entry in entries.iter() {
        let at = if entry.node.is_map() {
            *sections.entry(&entry.name).or_insert(merged.len())
        } else {
            merged.len()
        };
        match merged.get_mut(at).map(|earlier| &mut earlier.node.value) {
            Some(Value::Map(earlier)) => Rc::make_mut(earlier).extend_from_slice(entry.node.entries()),
            _ => merged.push(Entry { form: EntryForm::Key, ..entry.clone() }),
        }
    }
    merged.iter_mut().for_each(|entry| entry.node = merge_sections(&entry.node));
    Node { value: Value::Map(Rc::new(merged)), ..node.clone() }
}

impl<'a> Cluster<'a> {
    fn install(&self, context: &mut Context) -> Rendered {
        if !context.may_render(&[self.root]) {
            return Rendered::default();
        }
        let invocations = render::all(self, context);
        let files = files::check(self, context, &invocations);
        Rendered { invocations, ..files }
    }

    fn is_terraform(&self) -> bool {
        self.scalars == Scalars::Terraform
    }

    fn service(&self, component: Component) -> &'a Node {
        let (_, yaml, terraform) = SERVICES[component as usize];
        self.root.get("services").get(if self.is_terraform() { terraform } else { yaml })
    }

    /// A field's text as RKE gets it, unless it is empty.
    fn text(&self, field: &Node) -> Option<String> {
        self.scalars.text(field).filter(|text| !text.is_empty())
    }

    fn switch(&self, field: &Node) -> Option<bool> {
        field.boolean().or_else(|| field.text().filter(|_| self.is_terraform())?.parse().ok())
    }
}
