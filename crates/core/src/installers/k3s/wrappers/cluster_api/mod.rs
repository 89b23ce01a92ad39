//! The RKE2 and k3s providers of Cluster API.

mod drop_ins;
mod fields;
pub mod fixes;
mod k3s;
mod rke2;

use super::node::{self, WrappedNode};
use crate::base::{NodeRole, Span};
use crate::catalog::Target;
use crate::diagnostic::Problems;
use crate::installers::cluster_api::kinds::{CLUSTER_CLASS, REFERRERS, configures_control_plane};
use crate::installers::cluster_api::node_files;
use crate::installers::cluster_api::render::{self, Placement, Provider};
use crate::installers::host_file::HostFile;
use crate::installers::k3s::config::Config;
use crate::installers::k3s::machine::Machine;
use crate::installers::k3s::release::{Distribution, Release, Role};
use crate::model::{Context, Document, NodeSetup, Rendered};
use crate::syntax::Node;
use crate::syntax::patch::json::{self, Operation};

const RKE2: Provider = Provider { prefix: "RKE2", render };
const K3S: Provider = Provider { prefix: "KThrees", render };

/// A webhook stores these in a template, if only as `{}`, so a ClusterClass can patch what is below them.
const ALWAYS_STORED: [&str; 4] =
    ["agentConfig", "serverConfig", "serverConfig/etcd", "serverConfig/disableComponents"];

pub fn render_all(documents: &[&Document], context: &mut Context) -> Rendered {
    let has_class = documents.iter().any(|document| document.is(&CLUSTER_CLASS));
    let mut rendered = Rendered::default();
    for provider in [RKE2, K3S] {
        let own = documents.iter().filter(|document| document.kind.name.starts_with(provider.prefix));
        let own: Vec<Document> =
            own.map(|&one| if has_class { as_stored(one) } else { one.clone() }).collect();
        if !own.is_empty() {
            let referrers = documents.iter().copied().filter(|document| REFERRERS.contains(&document.kind));
            rendered.append(render::render_all(context, &Vec::from_iter(referrers.chain(&own)), &provider));
        }
    }
    // Cluster API's own installer reports those.
    rendered.checked.retain(|one| !REFERRERS.contains(&one.document.kind));
    rendered
}

fn as_stored(document: &Document) -> Document {
    let mut stored = document.clone();
    let count = match (distribution_of(document), configures_control_plane(document)) {
        (Distribution::Rke2, true) => ALWAYS_STORED.len(),
        (Distribution::Rke2, false) => 1,
        (Distribution::K3s, false) => 2,
        (Distribution::K3s, true) => 0,
    };
    for section in &ALWAYS_STORED[..count] {
        let path = ["/spec/template/spec/", section].concat();
        if json::get(&stored.root, &path).is_none_or(Node::is_null) {
            _ = json::apply(
                &mut stored.root,
                &path,
                Operation::Add(Node::of_entries(Span::NONE, Vec::new())),
            );
        }
    }
    stored
}

fn distribution_of(document: &Document) -> Distribution {
    if document.kind.name.starts_with(RKE2.prefix) { Distribution::Rke2 } else { Distribution::K3s }
}

/// The map that has `agentConfig` and `files`.
fn config_spec(document: &Document) -> &Node {
    let spec = document.root.at(if document.kind.name.ends_with("Template") {
        "spec.template.spec"
    } else {
        "spec"
    });
    let is_nested = distribution_of(document) == Distribution::K3s && configures_control_plane(document);
    if is_nested { spec.get("kthreesConfigSpec") } else { spec }
}

pub fn setup(document: &Document) -> Option<NodeSetup> {
    let spec = config_spec(document);
    Some(NodeSetup {
        commands: spec.get("preRKE2Commands").or(spec.get("preK3sCommands")).items().to_vec(),
        units: vec![spec.at("agentConfig.additionalUserData.config").clone()],
        files: spec.get("files").clone(),
        config: vec![spec.get("serverConfig").clone(), spec.get("agentConfig").clone()],
        config_paths: &["/etc/rancher/rke2/config.yaml", "/etc/rancher/k3s/config.yaml"],
    })
}

fn render(context: &mut Context, document: &Document, placement: &Placement, target: Target) -> Rendered {
    let control_plane = placement.control_plane.map_or(Node::MISSING, |one| &one.root);
    if !context.may_render(&[&document.root, control_plane]) {
        return Rendered::default();
    }
    let distribution = distribution_of(document);
    let role = if placement.roles.contains(&NodeRole::Worker) { Role::Agent } else { Role::Server };
    let release = Release { distribution, role, target };
    let (mut config, files, mut rendered) = configure(context, document, placement, release);
    if role == Role::Agent {
        config_from_server(context, &mut config, placement);
    }
    let mut machine = Machine::new(config, document.place());
    // A drop-in may name a server, which the first one ignores.
    machine.node = placement.roles[0];
    machine.entry.detail = document.root.at("metadata.namespace").set_text().map(str::to_owned);
    (machine.group, machine.entry.name) = (placement.group.clone(), placement.group.clone());
    let (wrapper, knows_network) = match distribution {
        Distribution::Rke2 => (rke2::NAME, placement.cluster.is_some()),
        Distribution::K3s => (k3s::NAME, role == Role::Server || placement.control_plane.is_some()),
    };
    let cluster = placement.cluster.and_then(render::qualified_name);
    rendered.append(WrappedNode { machine, files, cluster, wrapper, knows_network }.install(context));
    let endpoint = placement.cluster.and_then(render::endpoint_of);
    rendered.invocations.iter_mut().for_each(|one| one.setup.endpoint.clone_from(&endpoint));
    rendered
}

/// A machine's settings, its other files, and the drop-ins that were checked.
fn configure(
    context: &mut Context,
    document: &Document,
    placement: &Placement,
    release: Release,
) -> (Config, Vec<HostFile>, Rendered) {
    let (spec, mut config) = (config_spec(document), Config::new(release));
    config.is_partial = document.partial;
    match release.distribution {
        Distribution::Rke2 => rke2::configure(&mut config, document, placement, &mut context.problems),
        Distribution::K3s => k3s::configure(&mut config, document, &mut context.problems),
    }
    let mut files = node_files::all(spec, &mut context.problems);
    let drop_ins = drop_ins::merge(context, &mut config, &mut files);
    drop_ins::report_scripts(spec, &mut context.problems);
    if let Some(cluster) = placement.cluster.filter(|_| release.role == Role::Server) {
        fields::report_unused_network(&config, cluster, &mut context.problems);
    }
    (config, files, drop_ins)
}

fn config_from_server(context: &mut Context, agent: &mut Config, placement: &Placement) {
    let release = Release { role: Role::Server, ..agent.release };
    let mut server = Config::new(release);
    if let Some(control_plane) = placement.control_plane {
        // Its problems are reported when it is rendered itself.
        let budget = context.problems.budget.clone();
        let kept = std::mem::replace(&mut context.problems, Problems { budget, ..Problems::default() });
        server = configure(context, control_plane, placement, release).0;
        context.problems = Problems { budget: context.problems.budget.clone(), ..kept };
    } else if release.is_rke2() {
        rke2::take_ranges(&mut server, placement);
    }
    node::inherit(agent, &server);
}
