//! Takes a Cluster through kind's steps: check it, generate and patch each node's documents, and run kubeadm.

use std::collections::HashSet;
use std::ops::Range;

use super::cluster::{Cluster, ClusterNode};
use super::config::Config;
use super::patch::{Patch, Patches};
use super::{CONSUMER, ID, check, generated, mounts, other_documents, schema, settings, unused, validate};
use crate::base::{Cost, Span};
use crate::diagnostic::{Problem, Problems, Severity};
use crate::installers::kubeadm::kinds::{CLUSTER, INIT, JOIN};
use crate::installers::kubeadm::{self, Machine, Network, Section};
use crate::model::{Checked, Context, Document, Invocation, Rendered};

pub fn render(document: &Document, context: &mut Context) -> Rendered {
    let document = &Document { root: schema::decode(&document.root), ..document.clone() };
    let first_problem = context.problems.all.len();
    let cluster = Cluster::new(document, context);
    let mut rendered = Rendered::from(document.check(context, cluster.target, CONSUMER));
    validate::check(&cluster, &mut context.problems);
    other_documents::check(document, &mut context.problems);
    let own_problems = first_problem..context.problems.all.len();

    settings::check(&cluster, context);
    rendered.append(render_nodes(&cluster, context));
    settle_later_problems(&mut context.problems, own_problems, document.place());
    rendered
}

/// kubeadm never sees a value that kind rejects, so it adds no second problem. A problem in what kind generated has no
/// place of its own, so it goes on the Cluster.
fn settle_later_problems(problems: &mut Problems, own: Range<usize>, cluster: Span) {
    let errors = problems.all[own.clone()].iter().filter(|problem| problem.severity == Severity::Error);
    let rejected: HashSet<Span> = errors.map(|problem| problem.span).collect();
    let later =
        problems.all.split_off(own.end).into_iter().filter(|problem| !rejected.contains(&problem.span));
    problems.all.extend(later.map(|problem| Problem { span: problem.span.or(cluster), ..problem }));
}

fn render_nodes(cluster: &Cluster, context: &mut Context) -> Rendered {
    let shared = Patches::of(cluster.root, context);
    let own: Vec<Patches> = cluster.nodes.iter().map(|node| Patches::of(node.fields, context)).collect();
    let (mut rendered, mut cluster_config) = (Rendered::default(), None);
    for (node, own) in cluster.nodes.iter().zip(&own) {
        let Some(configs) = configs_of(node, [&shared, own], cluster, context) else { return rendered };
        let (first_invocation, mut component_configs) = (rendered.invocations.len(), Vec::new());
        for config in configs {
            match config.document.kind {
                kind if *kind == CLUSTER => cluster_config = Some(config),
                kind if *kind == INIT || *kind == JOIN => {
                    let cluster_config =
                        cluster_config.as_ref().expect("the first node's ClusterConfiguration comes first");
                    rendered.invocations.extend(run_kubeadm(
                        cluster,
                        node,
                        [cluster_config, &config],
                        context,
                    ));
                }
                _ => component_configs.push(config.document),
            }
        }
        for document in &component_configs {
            check::component_file(
                document,
                cluster.target,
                &rendered.invocations[first_invocation..],
                context,
            );
        }
    }
    let used = unused::check(&shared, &own, cluster, context);
    let merge_patches = used.into_iter().filter(|(patch, _)| patch.body.is_map());
    rendered.checked.extend(
        merge_patches
            .map(|(patch, kind)| Checked::new(&Document::new(kind, patch.body.clone()), cluster.target)),
    );
    rendered
}

/// The documents that a node uses, patched and checked. `None` once the budget is spent.
fn configs_of(
    node: &ClusterNode,
    patches: [&Patches; 2],
    cluster: &Cluster,
    context: &mut Context,
) -> Option<Vec<Config>> {
    let has_gaps = patches.iter().any(|patches| patches.has_gaps);
    let patches: Vec<&Patch> = patches.iter().flat_map(|patches| &patches.all).collect();
    let inputs = [node.fields, cluster.root.get("featureGates"), cluster.root.get("runtimeConfig")];
    if !context.may_render(&inputs)
        || !context.problems.try_spend(Cost::Rendering, patches.len(), node.fields.key)
    {
        return None;
    }
    let mut configs = Vec::new();
    for document in generated::documents(cluster, node, context.options) {
        let matching: Vec<&Patch> =
            patches.iter().copied().filter(|patch| patch.target(cluster) == Some(document.kind)).collect();
        let mut config = Config::new(document, has_gaps);
        // A patch that fails stops kind, even on a document that the node doesn't use.
        matching.iter().for_each(|patch| config.apply(patch, cluster, &mut context.problems));
        if unused::is_used_on(node.role, config.document.kind) {
            config.finish(&mut context.problems);
            check::patched(
                &config.document,
                matching.last().map_or(Span::NONE, |patch| patch.place),
                cluster,
                context,
            );
            configs.push(config);
        }
    }
    Some(configs)
}

fn run_kubeadm(
    cluster: &Cluster,
    node: &ClusterNode,
    configs: [&Config; 2],

    context: &mut Context,
) -> Vec<Invocation> {
    let [cluster_root, node_root] = configs.map(|config| &config.document.root);
    let machine = Machine {
        role: node.role,
        target: cluster.target,
        installer: ID,
        group: Some(&node.name),
        cluster: Section::whole(cluster_root),
        node: Section::whole(node_root),
        network: &Network::of(cluster_root),
        files: &[],
        partial: cluster.is_partial || configs.iter().any(|config| config.has_gaps),
        host: generated::host(cluster, node, context.options),
        drops_nulls: None,
        worker_taint: None,
    };
    let mut invocations = kubeadm::render(context, &machine);
    for invocation in &mut invocations {
        invocation.defaults_from = ID;
        invocation.entry.place = cluster.root.span;
        invocation.is_in_new_cluster = true;
        invocation.setup.host_files = mounts::sources(node.fields);
        let mut seen: HashSet<Span> =
            invocation.dropped.iter().map(|dropped| dropped.arg.name_span).collect();
        let dropped = configs
            .iter()
            .flat_map(|config| &config.dropped)
            .filter(|(component, _)| *component == invocation.program.component);
        invocation.dropped.extend(
            dropped.map(|(_, dropped)| dropped).filter(|dropped| seen.insert(dropped.arg.name_span)).cloned(),
        );
        settings::attribute(invocation, cluster, node, &mut context.problems);
    }
    mounts::check(&invocations, node, &mut context.problems);
    invocations
}
