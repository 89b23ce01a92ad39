//! Documents in, command lines out. Everything that is particular to an installer is in its folder.

pub mod cluster_api;
pub mod host_file;
mod kind;
mod kubeadm;
pub mod rke;
mod snippet;
mod static_pod;
pub mod terraform;
mod written;

use crate::model::{Installer, InstallerId};

pub static ALL: &[&dyn Installer] = &[
    &kubeadm::Kubeadm,
    &cluster_api::ClusterApi,
    &rke::Rke,
    &terraform::Terraform,
    &static_pod::StaticPod,
    &kind::KindInstaller,
];

pub fn by_id(id: InstallerId) -> Option<&'static dyn Installer> {
    ALL.iter().copied().find(|installer| installer.about().id == id)
}
