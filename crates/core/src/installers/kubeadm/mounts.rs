//! The host paths that kubeadm mounts into each static Pod.

use super::Machine;
use super::defaults::{Defaults, FLEX_VOLUME_DIR};
use crate::base::{Component, Order};
use crate::installers::written::Written;
use crate::model::Mount;
use crate::syntax::Node;

/// `section` is the component's own part of the ClusterConfiguration.
pub fn of(
    component: Component,
    machine: &Machine,
    defaults: &Defaults,
    section: &Node,
    written: &Written,
) -> Vec<Mount> {
    let minor = machine.target.minor();
    let mut mounts = match component {
        Component::ApiServer => [certificates(defaults, minor), external_etcd(machine)].concat(),
        Component::ControllerManager => {
            let mut mounts = certificates(defaults, minor);
            mounts.push(same_path("kubeconfig", "/etc/kubernetes/controller-manager.conf"));
            let flex_volumes =
                written.last("flex-volume-plugin-dir").map_or(FLEX_VOLUME_DIR, |arg| arg.value());
            mounts.extend((minor < 36).then(|| same_path("flexvolume-dir", flex_volumes)));
            mounts
        }
        Component::Scheduler => vec![same_path("kubeconfig", "/etc/kubernetes/scheduler.conf")],
        _ => vec![
            same_path("etcd-data", defaults.etcd_data_dir()),
            same_path("etcd-certs", &format!("{}/etcd", defaults.pki)),
        ],
    };
    let volumes = section.get("extraVolumes");
    if let Some(hidden) = volumes.text() {
        mounts.push(same_path("", hidden));
    }
    mounts.extend(volumes.items().iter().map(|volume| Mount {
        span: volume.get("mountPath").key.or(volume.key),
        ..Mount::of_item(volume, volume.get("hostPath").text_or(""), volume.get("pathType"))
    }));
    // A volume replaces an earlier one with the same name, even a built-in one.
    mounts.reverse();
    mounts.order_by(|a, b| a.name.cmp(&b.name));
    mounts.dedup_by(|later, kept| later.name == kept.name);
    mounts
}

fn certificates(defaults: &Defaults, minor: u16) -> Vec<Mount> {
    let common = ["/etc/ca-certificates", "/usr/share/ca-certificates", "/usr/local/share/ca-certificates"];
    let red_hat: &[&str] =
        if minor < 31 { &["/etc/pki"] } else { &["/etc/pki/ca-trust", "/etc/pki/tls/certs"] };
    let where_present =
        common.iter().chain(red_hat).map(|path| same_path(&path[1..].replace('/', "-"), path));
    where_present
        .chain([same_path("k8s-certs", &defaults.pki), same_path("ca-certs", "/etc/ssl/certs")])
        .collect()
}

fn external_etcd(machine: &Machine) -> Vec<Mount> {
    let external = machine.cluster.at("etcd.external");
    let folders = ["caFile", "certFile", "keyFile"]
        .into_iter()
        .filter_map(|field| external.get(field).text()?.rsplit_once('/'));
    folders
        .enumerate()
        .map(|(index, (folder, _))| same_path(&format!("etcd-certs-{index}"), folder))
        .collect()
}

fn same_path(name: &str, path: &str) -> Mount {
    Mount::new(name, path, path)
}
