//! ClusterClass: gives the control plane and each worker group its own patched copy of a template.

mod patches;
mod references;
mod variables;

use std::collections::HashSet;

pub use patches::selects;
use patches::webhook::Refused;
use variables::{Rejected, Scope};

use super::kinds::{self, config_spec_path};
use super::neighbours::Neighbours;
use super::render::{CONTROL_PLANE, Placement, Provider, WORKER};
use super::template::{Budget, Data};
use super::{CONSUMER, webhook};
use crate::base::{Component, Cost, NodeRole, Span};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, UncheckedKind};
use crate::installers::kubeadm::kinds::args_path;
use crate::installers::written::Written;
use crate::model::{Context, Document, Invocation, NodeEntry, Origin, Rendered};
use crate::schema::Consumer;
use crate::syntax::Node;

/// The consumer of a template after its ClusterClass has patched it.
const PATCHED: Consumer =
    Consumer { rejects: "the management cluster will reject the patched object", ..CONSUMER };

/// The control plane, a machine deployment or a machine pool.
pub struct Group<'a> {
    role: Role,
    /// Its entry in the class, and in the Cluster's topology.
    class: &'a Node,
    topology: &'a Node,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    ControlPlane,
    MachineDeployment,
    MachinePool,
}

/// Each worker role, with the name of its list under `workers`.
const WORKER_ROLES: [(Role, &str); 2] =
    [(Role::MachineDeployment, "machineDeployments"), (Role::MachinePool, "machinePools")];

impl Role {
    const ALL: [Self; 3] = [Self::ControlPlane, Self::MachineDeployment, Self::MachinePool];

    /// The role's name in the builtin variables.
    fn name(self) -> &'static str {
        match self {
            Self::ControlPlane => "controlPlane",
            Self::MachineDeployment => "machineDeployment",
            Self::MachinePool => "machinePool",
        }
    }
}

/// Renders every ClusterClass. Also returns the locations of the templates that were used.
pub fn run<'a>(
    context: &mut Context,
    documents: &[&'a Document],
    neighbours: &Neighbours<'a>,
    provider: &Provider,
) -> (Rendered, HashSet<Span>) {
    let (mut rendered, budget) = (Rendered::default(), Budget::default());
    let (mut templates, mut with_class) = (HashSet::new(), HashSet::new());
    for &class in documents.iter().filter(|document| document.is(&kinds::CLUSTER_CLASS)) {
        let problems = &mut context.problems;
        references::check(class, problems);
        let bad_defaults = variables::definitions::check(class, problems);
        let refused = patches::webhook::check(class, problems);
        let clusters = neighbours.clusters_of(class);
        with_class.extend(clusters.iter().map(|cluster| cluster.place()));
        for cluster in clusters.iter().copied().map(Some).chain(clusters.is_empty().then_some(None)) {
            if !context.may_render(&[&class.root]) {
                break;
            }
            let mut rejected = bad_defaults.clone();
            if let Some(cluster) = cluster {
                references::check_version(class, cluster, &mut context.problems);
                rejected.extend(variables::topology::check(class, cluster, &mut context.problems));
            }
            for group in &groups(context, class, cluster) {
                if let Some(template) = group.template(class, neighbours) {
                    templates.insert(template.place());
                    let scope = Scope { class, cluster, group, template };
                    rendered.append(install(context, &budget, &scope, &rejected, &refused, provider));
                } else if group.reference().get("kind").text_or("").starts_with(provider.prefix) {
                    context
                        .problems
                        .at(
                            Code::Unresolved,
                            group.reference().get("name"),
                            "this template is not in the input, so its flags can't be shown",
                        )
                        .hides(UncheckedKind::Document, "a template that is not in the input");
                }
            }
        }
        check_dormant_patches(context, &budget, class, &refused, neighbours);
    }
    for cluster in documents.iter().filter(|document| !with_class.contains(&document.place())) {
        let name = class_name(cluster);
        if !name.is_null() {
            context
                .problems
                .at(
                    Code::Unresolved,
                    name,
                    "this ClusterClass is not in the input, so its patches are not applied",
                )
                .hides(
                    UncheckedKind::Patch,
                    "the variables and patches of a ClusterClass that is not in the input",
                );
        }
    }
    // An input whose templates take long is not checked again for each release.
    context.problems.budget.spend(Cost::Templates, budget.steps());
    (rendered, templates)
}

/// This comes after rendering, so that it can leave out what has failed there.
fn check_dormant_patches(
    context: &mut Context,
    budget: &Budget,
    class: &Document,
    refused: &Refused,
    neighbours: &Neighbours,
) {
    if !context.may_render(&[&class.root]) {
        return;
    }
    patches::conditions::check(class, budget, &mut context.problems);
    patches::dormant::check_paths(class, refused, context.target(Node::MISSING), &mut context.problems);
    for group in groups(context, class, None) {
        if let Some(template) = group.template(class, neighbours)
            && context.may_render(&[&class.root, &template.root])
        {
            patches::dormant::try_all(class, &group, template, refused, &mut context.problems);
        }
    }
}

pub fn class_name(cluster: &Document) -> &Node {
    let topology = cluster.root.at("spec.topology");
    topology.at("classRef.name").or(topology.get("class"))
}

pub fn class_namespace(cluster: &Document) -> &Node {
    let topology = cluster.root.at("spec.topology");
    topology.at("classRef.namespace").or(topology.get("classNamespace"))
}

/// The control plane and each worker class, apart from any Cluster.
pub fn groups_in(class: &Node) -> Vec<Group<'_>> {
    let workers = WORKER_ROLES.into_iter().flat_map(|(role, list)| {
        class.at("spec.workers").get(list).items().iter().map(move |one| (role, one))
    });
    let all = [(Role::ControlPlane, class.at("spec.controlPlane"))].into_iter().chain(workers);
    all.map(|(role, class)| Group { role, class, topology: Node::MISSING }).collect()
}

fn groups<'a>(context: &mut Context, class: &'a Document, cluster: Option<&'a Document>) -> Vec<Group<'a>> {
    let Some(cluster) = cluster else { return groups_in(&class.root) };
    let topology = cluster.root.at("spec.topology");
    let mut groups = vec![Group {
        role: Role::ControlPlane,
        class: class.root.at("spec.controlPlane"),
        topology: topology.get("controlPlane"),
    }];
    for (role, list) in WORKER_ROLES {
        let classes = class.root.at("spec.workers").get(list).items();
        for topology in topology.get("workers").get(list).items() {
            let wanted = topology.get("class");
            match classes.iter().find(|one| one.get("class").text() == wanted.text()) {
                Some(class) => groups.push(Group { role, class, topology }),
                None if class.partial
                    || wanted.known_text().is_none()
                    || classes.iter().any(|one| one.get("class").is_unknown()) => {}
                None => {
                    _ = webhook::reject(
                        &mut context.problems,
                        wanted,
                        &format!("the ClusterClass has no worker class {}", quote(wanted.text_or(""))),
                    )
                }
            }
        }
    }
    groups
}

fn install(
    context: &mut Context,
    budget: &Budget,
    scope: &Scope,
    rejected: &Rejected,
    refused: &Refused,
    provider: &Provider,
) -> Rendered {
    let Scope { class, cluster, group, template } = *scope;
    let variables = cluster.map_or(Node::MISSING, |cluster| cluster.root.at("spec.topology.variables"));
    if !context.may_render(&[&class.root, &template.root, variables]) {
        return Rendered::default();
    }
    let version = cluster.map_or(Node::MISSING, Document::version_field);
    let target = context.target(version);
    let data = Data::new(variables::of(scope, target, rejected, &mut context.problems));
    let patched = patches::apply::all(scope, &data, refused, budget, &mut context.problems);
    let is_in_class = |span: Span| class.root.span.contains(span);
    let before = context.problems.all.len();
    let checked = webhook::admit(context, &patched, target, PATCHED);
    // Problems in the template alone are reported when it is checked itself. Report the rest on the patch.
    let mut found = context.problems.all.split_off(before);
    for problem in found.iter_mut().filter(|problem| !is_in_class(problem.span)) {
        if let Some((other, label)) = problem.related.iter_mut().find(|(other, _)| is_in_class(*other)) {
            std::mem::swap(other, &mut problem.span);
            problem.label = problem.label.take().map(|own| std::mem::replace(label, own));
        }
    }
    context.problems.all.extend(found.into_iter().filter(|problem| is_in_class(problem.span)));

    let is_control_plane = group.role == Role::ControlPlane;
    let name = if is_control_plane {
        cluster.unwrap_or(class).name()
    } else {
        group.topology.get("name").or(group.class.get("class")).text()
    };
    let roles = if is_control_plane { CONTROL_PLANE } else { WORKER };
    let placement =
        Placement { roles, group: name.map(str::to_owned), cluster, version, control_plane: None };
    let mut rendered = Rendered::from(checked);
    rendered.append((provider.render)(context, &patched, &placement, target));
    for invocation in &mut rendered.invocations {
        // A deployment and a pool may have the same name.
        invocation.entry.detail =
            (group.role == Role::MachinePool).then(|| NodeEntry::MACHINE_POOL.to_owned());
        let arrived: HashSet<Span> = invocation
            .args
            .iter()
            .chain(invocation.dropped.iter().map(|dropped| &dropped.arg))
            .map(|arg| arg.name_span)
            .collect();
        let path = [
            config_spec_path(template).unwrap_or_default(),
            section_of(invocation),
            args_path(invocation.program.component).unwrap_or_default(),
        ]
        .join(".");
        let replaced = Written::at(&template.root, &path)
            .args
            .into_iter()
            .filter(|arg| !arrived.contains(&arg.name_span));
        invocation
            .dropped
            .extend(replaced.map(|arg| arg.dropped("a ClusterClass patch replaces or removes it")));
        for arg in invocation
            .args
            .iter_mut()
            .filter(|arg| arg.origin == Origin::Written && is_in_class(arg.name_span))
        {
            arg.origin = Origin::Patch;
        }
    }
    rendered
}

fn section_of(invocation: &Invocation) -> &'static str {
    match (invocation.program.component, invocation.node) {
        (Component::Kubelet, NodeRole::ControlPlane) => "initConfiguration",
        (Component::Kubelet, _) => "joinConfiguration",
        _ => "clusterConfiguration",
    }
}

impl<'a> Group<'a> {
    /// Its control plane or bootstrap template, if that is in the input.
    fn template<'d>(&self, class: &Document, neighbours: &Neighbours<'d>) -> Option<&'d Document> {
        let reference = self.reference();
        let found = neighbours.find(reference.get("kind").text()?, reference.get("name"), class);
        found.filter(|template| {
            kinds::configures_control_plane(template) || kinds::configures_machines(template)
        })
    }

    pub fn reference(&self) -> &'a Node {
        reference_in(if self.role == Role::ControlPlane {
            self.class
        } else {
            worker_part(self.class, "bootstrap")
        })
    }
}

/// This function and the next cover the differences between v1beta1 and v1beta2.
fn reference_in(owner: &Node) -> &Node {
    owner.get("templateRef").or(owner.get("ref"))
}

fn worker_part<'a>(class: &'a Node, part: &str) -> &'a Node {
    class.get(part).or(class.get("template").get(part))
}
