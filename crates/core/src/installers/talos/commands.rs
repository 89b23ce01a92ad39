//! Builds the command of each component that a config's node runs.

use super::config::Config;
use super::defaults::{Defaults, facts};
use super::kinds::{COMPONENT_KEYS, ComponentKeys};
use super::{ID, extra_args};
use crate::base::{Component, NodeRole};
use crate::catalog::{EtcdRelease, Target};
use crate::diagnostic::{Code, Problems};
use crate::installers::host_file::HostFile;
use crate::model::{Context, Invocation, Mount, NodeEntry, Setup};
use crate::syntax::Node;
use crate::syntax::edit::pair;

const ORDERING: &str = "Talos sorts the flags by name. The values of a list keep their order. \
    These flags are read from Talos's source, and were not seen on a node.";

pub fn all(config: &Config, context: &mut Context) -> Vec<Invocation> {
    let mut invocations = Vec::new();
    for keys in COMPONENT_KEYS.iter().filter(|keys| why_absent(config, keys).is_none()) {
        let invocation = one(config, keys, context);
        invocations.extend(context.within_budget(invocation));
    }
    invocations
}

/// Reports the flags of a component that the node does not run.
pub fn report_unused(config: &Config, problems: &mut Problems) {
    for keys in &COMPONENT_KEYS {
        let flags = config.settings(keys).get("extraArgs");
        if let Some(reason) = why_absent(config, keys).filter(|_| !flags.entries().is_empty()) {
            let message = format!("these flags have no effect, because {} {reason}", keys.component);
            problems.at(Code::IgnoredField, flags, message);
        }
    }
}

fn why_absent(config: &Config, keys: &ComponentKeys) -> Option<&'static str> {
    let switch = match keys.component {
        Component::Kubelet => return None,
        _ if config.is_worker() => return Some("does not run on a worker"),
        Component::ControllerManager => "machine.controlPlane.controllerManager.disabled",
        Component::Scheduler => "machine.controlPlane.scheduler.disabled",
        Component::Proxy => "cluster.proxy.disabled",
        _ => return None,
    };
    let is_off = config.is_on(switch) || config.at(keys.document).get("enabled").boolean() == Some(false);
    is_off.then_some("is turned off")
}

fn one(config: &Config, keys: &'static ComponentKeys, context: &mut Context) -> Invocation {
    let (component, settings) = (keys.component, config.settings(keys));
    let target = config.target(component, context);
    let defaults = Defaults { config, keys, target, options: context.options };
    let role = if config.is_worker() { NodeRole::Worker } else { NodeRole::ControlPlane };
    let mut invocation = Invocation::new(component, role, ID, target);
    extra_args::merge(&defaults, &mut invocation, context);
    check_kubernetes(&defaults, context);
    if let Some(default) = defaults.facts("tag").first() {
        let image =
            settings.get("image").set_text().and_then(|image| image.split('@').next()?.rsplit(':').next());
        invocation.program.etcd = Some(EtcdRelease::of_tag(image.unwrap_or(default.name), target.minor()));
    }
    let roles = format!("{} with Talos {}", NodeEntry::roles_of(role), config.release.version);
    let variables = settings.get("env").entries().iter();
    Invocation {
        entry: NodeEntry::new(&roles, config.host_name().known_text(), config.place),
        ordering: ORDERING,
        mounts: mounts(&defaults, settings.get("extraVolumes")),
        environment: variables.map(|entry| pair(&entry.name, entry.node.text_or(""))).collect(),
        partial: config.is_excerpt,
        has_unseen_network: !config.is_whole && config.at("KubeNetworkConfig cluster.network").is_null(),
        setup: setup(config),
        ..invocation
    }
}

/// From 1.11, the node refuses such an image. That is only a warning, because the Talos release may be a guess.
fn check_kubernetes(defaults: &Defaults, context: &mut Context) {
    let (release, image) = (defaults.config.release, defaults.config.settings(defaults.keys).get("image"));
    let range = facts(Component::Kubelet, "kubernetes", release.minor).next();
    let (Some(range), Some(target)) = (range, Target::named_by(image)) else {
        return;
    };
    let [oldest, newest] = [range.name, range.values].map(|minor| minor.parse().unwrap_or_default());
    if defaults.keys.component != Component::Etcd
        && release.checks_images()
        && !(oldest..=newest).contains(&target.minor())
    {
        let message = format!(
            "a node with Talos 1.{} will refuse this image, because it runs only Kubernetes 1.{oldest} to 1.{newest}",
            release.minor
        );
        context
            .problems
            .add(Code::SuspiciousValue, target.span, message)
            .note(release.reason(&context.sources));
    }
}

/// `None` for the kubelet and kube-proxy, which see much of the host.
fn mounts(defaults: &Defaults, volumes: &Node) -> Option<Vec<Mount>> {
    let own = defaults.facts("mount");
    let written = volumes.items().iter().chain(Some(volumes).filter(|list| list.is_unknown())).map(|item| {
        let path = item.get("mountPath").or(item);
        Mount {
            span: path.key,
            options: Vec::from_iter((item.get("readonly").boolean() == Some(true)).then(|| "ro".to_owned())),
            items: vec![item.span],
            ..Mount::new("", item.get("hostPath").text_or(""), path.text_or(""))
        }
    });
    (!own.is_empty()).then(|| own.iter().map(|fact| Mount::new("", "", fact.name)).chain(written).collect())
}

fn setup(config: &Config) -> Setup {
    let text = |field: &Node| field.known_text().map(str::to_owned);
    let files = HostFile::all(config.at("machine.files"));
    Setup {
        cluster: text(config.at("KubeClusterConfig.clusterName cluster.clusterName")),
        endpoint: text(config.endpoint()).map(|url| url.trim_start_matches("https://").to_owned()),
        dns_domain: Some(
            config
                .at("KubeNetworkConfig.dnsDomain cluster.network.dnsDomain")
                .text_or("cluster.local")
                .to_owned(),
        ),
        certificate_names: Setup::names_in(
            config.at("KubeAPIServerConfig.certExtraSANs cluster.apiServer.certSANs"),
        ),
        host_files: files.iter().map(|file| (file.path.clone(), file.origin().clone())).collect(),
        ..Setup::default()
    }
}
