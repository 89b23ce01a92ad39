//! Documents in, command lines out. Everything that is particular to an installer is in its folder.

pub mod cluster_api;
pub mod host_file;
mod k3s;
mod kind;
mod kubeadm;
pub mod rke;
mod snippet;
mod static_pod;
mod talos;
pub mod terraform;
mod written;

use crate::model::{Document, Installer, InstallerId, MovedField};

pub use kubeadm::contents::patched_kind;

pub static ALL: &[&dyn Installer] = &[
    &kubeadm::Kubeadm,
    &cluster_api::ClusterApi,
    &rke::Rke,
    &terraform::Terraform,
    &static_pod::StaticPod,
    &kind::KindInstaller,
    &k3s::Distribution::K3s,
    &k3s::Distribution::Rke2,
    &talos::Talos,
];

pub fn by_id(id: InstallerId) -> Option<&'static dyn Installer> {
    ALL.iter().copied().find(|installer| installer.about().id == id)
}

/// The fields that a document has, and that its installer's API versions have in different places.
pub fn moved_fields(document: &Document) -> Vec<MovedField<'_>> {
    let migrations = ALL.iter().filter_map(|installer| installer.about().migration);
    let mut fields: Vec<MovedField> =
        migrations.flat_map(|migration| (migration.moved_fields)(document)).collect();
    fields.retain(|field| field.field().is_written());
    fields
}
