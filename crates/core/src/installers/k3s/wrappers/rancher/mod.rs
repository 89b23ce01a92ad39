//! Rancher's provisioning Cluster, and Terraform's `rancher2_cluster_v2`, which creates one.

mod additions;
mod cluster;
mod filter;
mod roles;
mod terraform;

use super::kinds::TERRAFORM;
use super::node::{self, WrappedNode};
use crate::base::NodeRole;
use crate::catalog::Target;
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::installers::k3s::config::Config;
use crate::installers::k3s::hosts::chosen;
use crate::installers::k3s::machine::Machine;
use crate::installers::k3s::release::{Distribution, RELEASES, Release, Role};
use crate::installers::k3s::{kinds, render, settings};
use crate::model::{Checked, Context, Document, Options, Rendered, Typing};
use crate::syntax::Node;
use cluster::Cluster;
use roles::Roles;

/// How many keys are looked at to tell k3s from RKE2.
const TELLING_KEYS: usize = 200;

pub fn render(document: &Document, context: &mut Context) -> Rendered {
    let target = context.target_up_to(document.version_field(), *RELEASES.end());
    let mut rendered = Rendered::default();
    let cluster = if document.is(&TERRAFORM) {
        rendered.checked.push(document.check(context, target, terraform::CONSUMER));
        terraform::read(document, context, target, &mut rendered.checked)
    } else {
        let checked = document.check(context, target, cluster::CONSUMER);
        rendered.checked.push(Checked { name: "Rancher Cluster".to_owned(), ..checked });
        Cluster::of_object(document)
    };
    if !cluster.is_provisioned {
        let what = "the flags of a cluster that Rancher imports, and does not configure";
        context.problems.not_checked(UncheckedKind::Document, document.place(), what);
        return rendered;
    }
    let release = Release { distribution: distribution_of(&cluster, context), role: Role::Server, target };
    if document.version_field().text().and_then(Distribution::of_version).is_none() {
        let own = &mut rendered.checked[0];
        own.name += &format!(" for {}", release.distribution);
        own.read_as = render::checked(document, release).read_as;
    }
    let all_roles = cluster.all_roles();
    cluster.layers.iter().for_each(|layer| layer.check(&cluster, &all_roles, release, &mut context.problems));

    let mut server = None;
    for (roles, assumed) in cluster.machines(&all_roles, &mut context.problems) {
        if !context.may_render(&Vec::from_iter([&document.root].into_iter().chain(cluster.settings()))) {
            break;
        }
        let release = Release { role: roles.program_role(), ..release };
        let mut config = merge(&cluster, roles, assumed, release, &mut context.problems);
        let files = additions::apply(&mut config, &cluster, roles, &mut context.problems);
        match &server {
            Some(server) if release.role == Role::Agent => node::inherit(&mut config, server),
            Some(_) => {}
            None => server = Some(config.clone()),
        }
        let mut machine = Machine::new(config, document.place());
        machine.node = if release.role == Role::Agent { NodeRole::Worker } else { NodeRole::ControlPlane };
        machine.entry.roles = roles.title();
        machine.entry.name = cluster.name.map(str::to_owned);
        machine.entry.detail = assumed.map(|index| format!("matched by selector {index}"));
        let parts = machine.entry.name.iter().chain(&machine.entry.detail);
        machine.group = parts.cloned().reduce(|name, detail| format!("{name}, {detail}"));
        let cluster_name = machine.entry.name.clone();
        let node =
            WrappedNode { machine, files, cluster: cluster_name, wrapper: "Rancher", knows_network: true };
        let before = context.problems.all.len();
        let mut installed = node.install(context);
        additions::explain(&node, &mut installed, context.problems.all.get_mut(before..).unwrap_or_default());
        terraform::explain_empty_blocks(&cluster, context.problems.all.get_mut(before..).unwrap_or_default());
        if roles.control_plane {
            installed.append(terraform::check_encoded_policy(
                document,
                &node.machine.config,
                &installed.invocations,
                context,
            ));
        }
        rendered.append(installed);
    }
    rendered
}

/// Whether completion may offer a field. Of the settings, those are the ones that the cluster's program has.
pub fn has_field(typing: &Typing, name: &str) -> bool {
    // A selector has a `config` too.
    let Some(setting) = settings::find(name).filter(|_| name != "config") else { return true };
    let (root, field) = (&typing.document.root, typing.document.version_field());
    let global =
        root.at("spec.rkeConfig.machineGlobalConfig").or(root.at("rke_config.machine_global_config"));
    let known =
        stated_distribution(field, &[global], typing.options).or_else(|| kinds::owner_of(typing.text));
    let named = Target::named_by(field).filter(|_| typing.options.kubernetes_version.is_none());
    let version = named.map_or(typing.version, |target| target.version);
    filter::managed(name).is_none()
        && Distribution::ALL
            .into_iter()
            .any(|one| known.is_none_or(|known| known == one) && setting.is_in(one, Role::Server, version))
}

fn stated_distribution(version: &Node, maps: &[&Node], options: &Options) -> Option<Distribution> {
    let keys = || {
        maps.iter()
            .flat_map(|map| map.entries())
            .take(TELLING_KEYS)
            .filter_map(|entry| settings::find(&entry.name))
    };
    let known = |distribution| keys().filter(|setting| setting.belongs_to(distribution)).count();
    chosen(options)
        .or(version.text().and_then(Distribution::of_version))
        .or_else(|| Distribution::ALL.into_iter().find(|one| known(*one) > known(one.other())))
}

fn distribution_of(cluster: &Cluster, context: &mut Context) -> Distribution {
    let version = cluster.document.version_field();
    let found = stated_distribution(version, &Vec::from_iter(cluster.settings()), context.options)
        .or_else(|| render::named_in_input(context));
    found.unwrap_or_else(|| {
        let message = "this is read as a k3s cluster, but it could be RKE2, whose flags differ";
        let problem = context.problems.add(Code::Fragment, version.key.or(cluster.document.place()), message);
        problem.help("give a version that ends in `+k3s1` or `+rke2r1`, or choose with `--as`");
        Distribution::K3s
    })
}

/// The settings of a machine with these roles. It is taken to match the layer with the index `assumed`.
fn merge(
    cluster: &Cluster,
    roles: Roles,
    assumed: Option<usize>,
    release: Release,
    problems: &mut Problems,
) -> Config {
    let mut config = Config::new(release);
    config.is_partial = cluster.is_partial;
    for (index, layer) in cluster.layers.iter().enumerate() {
        if layer.matches(roles).unwrap_or(assumed == Some(index)) {
            layer.apply(&mut config, problems);
        }
        if index == 0 {
            additions::apply_security_template(&mut config, cluster, problems);
        }
    }
    config
}
