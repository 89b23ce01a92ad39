//! Takes a Cluster through kind's steps: check it, generate and patch each node's documents, and run kubeadm.

use std::collections::HashSet;

use super::cluster::{Cluster, ClusterNode};
use super::patch::{Patch, Patches};
use super::patching::Patched;
use super::{CONSUMER, ID, generated, later_document, mounts, schema, settings, unused, validate};
use crate::base::{Cost, Span};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, Severity};
use crate::installers::kubeadm::kinds::{CLUSTER, INIT, JOIN};
use crate::installers::kubeadm::{self, Machine, Network, Section};
use crate::model::{Checked, Context, Document, Invocation, Rendered};
use crate::rules::files::component_config;
use crate::schema::Consumer;
use crate::syntax::Node;

const KUBEADM: Consumer =
    Consumer { rejects: "kubeadm will reject the patched configuration", ..kubeadm::CONSUMER };

pub fn render(document: &Document, context: &mut Context) -> Rendered {
    let document = &Document { root: schema::decode(&document.root), ..document.clone() };
    let first_problem = context.problems.all.len();
    let cluster = Cluster::new(document, context);
    let mut rendered = Rendered::from(document.check(context, cluster.target, CONSUMER));
    validate::check(&cluster, document.partial, &mut context.problems);
    later_document::check(document, &context.sources, &mut context.problems);
    let first_node_problem = context.problems.all.len();
    settings::check(&cluster, context);
    rendered.append(render_nodes(&cluster, document.partial, context));

    let mut found = context.problems.all.split_off(first_node_problem);
    let errors =
        context.problems.all[first_problem..].iter().filter(|problem| problem.severity == Severity::Error);
    let rejected: HashSet<Span> = errors.map(|problem| problem.span).collect();
    // kubeadm never sees a value that kind rejects.
    found.retain(|problem| !rejected.contains(&problem.span));
    for problem in found.iter_mut().filter(|problem| problem.span.is_none()) {
        problem.span = document.place();
        if problem.code == Code::UnsupportedVersion {
            problem.message = format!(
                "kubeadm {} can't read the `{}` that kind {} generates",
                cluster.target.version,
                cluster.kubeadm_api_version(),
                cluster.kind_version
            );
            problem.help("use kind 0.32 or later");
        }
    }
    context.problems.all.extend(found);
    rendered
}

fn render_nodes(cluster: &Cluster, is_partial: bool, context: &mut Context) -> Rendered {
    let shared = Patches::of(cluster.root, context);
    let own: Vec<Patches> = cluster.nodes.iter().map(|node| Patches::of(node.fields, context)).collect();
    let (mut rendered, mut used, mut cluster_config) = (Rendered::default(), HashSet::new(), None);
    for (node, own) in cluster.nodes.iter().zip(&own) {
        let patches: Vec<&Patch> = shared.all.iter().chain(&own.all).collect();
        if !context.may_render(&[
            node.fields,
            cluster.root.get("featureGates"),
            cluster.root.get("runtimeConfig"),
        ]) || !context.problems.try_spend(Cost::Rendering, patches.len(), node.fields.key)
        {
            return rendered;
        }
        let has_gaps = shared.has_gaps || own.has_gaps;
        let mut node_config = None;
        for document in generated::documents(cluster, node, context.options) {
            let matching: Vec<&Patch> =
                patches.iter().copied().filter(|patch| patch.matches(&document)).collect();
            let mut patched = Patched::new(document, has_gaps);
            // A patch that fails stops kind, even on a document that the node doesn't use.
            matching.iter().for_each(|patch| patched.apply(patch, cluster, &mut context.problems));
            let kind = patched.document.kind;
            if !unused::is_used_on(node.role, kind) {
                continue;
            }
            for patch in matching.into_iter().filter(|patch| used.insert(patch.place)) {
                unused::report_version_dependent(patch, cluster, &mut context.problems);
                if patch.body.is_map() {
                    rendered
                        .checked
                        .push(Checked::new(&Document::new(kind, patch.body.clone()), cluster.target));
                }
            }
            patched.finish();
            check_patched(&mut patched, cluster, context);
            match kind {
                _ if *kind == CLUSTER => cluster_config = Some(patched),
                _ if *kind == INIT || *kind == JOIN => node_config = Some(patched),
                _ => {}
            }
        }
        if let (Some(cluster_config), Some(node_config)) = (&cluster_config, &node_config) {
            rendered.invocations.extend(run_kubeadm(
                cluster,
                node,
                [cluster_config, node_config],
                is_partial,
                context,
            ));
        }
    }
    // An excerpt may leave out the nodes that would use a patch.
    let may_be_used = |patch: &Patch| used.contains(&patch.place) || is_partial && patch.kind.is(JOIN.name);
    let is_unused = |patch: &&Patch| !may_be_used(patch);
    shared.all.iter().filter(is_unused).for_each(|patch| unused::report(patch, None, cluster, context));
    for (node, own) in cluster.nodes.iter().zip(&own) {
        own.all
            .iter()
            .filter(is_unused)
            .for_each(|patch| unused::report(patch, Some(node.role), cluster, context));
    }
    rendered
}

fn check_patched(patched: &mut Patched, cluster: &Cluster, context: &mut Context) {
    let (document, target) = (&patched.document, cluster.target);
    if !context.problems.is_full() {
        context.problems.all.append(&mut patched.problems.all);
    }
    if component_config::KINDS.contains(&document.kind) {
        let first = context.problems.all.len();
        component_config::check(context, document, target);
        // The gates that kind copies into these files are checked where the user wrote them.
        context.problems.all.extract_if(first.., |problem| problem.span.is_none()).for_each(drop);
        return;
    }
    document.check(context, target, KUBEADM);
    let (root, problems) = (&document.root, &mut context.problems);
    if document.is(&CLUSTER) {
        kubeadm::validate::cluster(Section::whole(root), &Network::of(root), target, problems);
        kubeadm::validate::version(document.version_field(), problems);
        check_cert_sans(root.at("apiServer.certSANs"), cluster, problems);
    } else {
        kubeadm::validate::node(root, target, problems);
    }
    if document.is(&JOIN) {
        kubeadm::validate::discovery(root, problems);
    }
}

/// The kubeconfig that kind writes reaches the API server at `apiServerAddress`.
fn check_cert_sans(names: &Node, cluster: &Cluster, problems: &mut Problems) {
    let address = cluster.api_server_address();
    if let Some(address) = address.known_text()
        && names.is_list()
        && !names.contains_unknown()
        && !names.items().iter().any(|name| name.is(address))
    {
        let message = format!("this replaces kind's own `certSANs`, so {} will be missing", quote(address));
        problems
            .at(Code::DefaultReplaced, names, message)
            .note("without it, kubectl on your machine rejects the API server's certificate")
            .help("list it too");
    }
}

fn run_kubeadm(
    cluster: &Cluster,
    node: &ClusterNode,
    configs: [&Patched; 2],
    is_partial: bool,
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
        partial: is_partial || configs.iter().any(|config| config.has_gaps),
        host: generated::host(cluster, node, context.options),
        drops_nulls: None,
        worker_taint: None,
    };
    let mut invocations = kubeadm::render(context, &machine);
    for invocation in &mut invocations {
        invocation.defaults_from = ID;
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
