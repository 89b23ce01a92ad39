//! Documents in, commands out. Each installer takes the documents of its own family.

pub mod cluster_api;

mod host_file;
mod kubeadm;
pub mod rke;
pub mod static_pod;
mod written;

use crate::base::Component;
use crate::model::{Context, Document, Family, Rendered};

pub use cluster_api::config_spec_path;
pub use host_file::HostFile;
pub use kubeadm::keeps_written_order;

type Installer = fn(&mut Context, &[&Document]) -> Rendered;

const INSTALLERS: &[(Family, Installer)] = &[
    (Family::Kubeadm, kubeadm::run),
    (Family::ClusterApi, cluster_api::run),
    (Family::Rke, rke::run),
    (Family::Terraform, rke::terraform::run),
    (Family::StaticPod, static_pod::run),
];

pub fn render_all(context: &mut Context, documents: &[Document]) -> Rendered {
    let render = |(family, installer): &(Family, Installer)| {
        let own: Vec<&Document> =
            documents.iter().filter(|document| document.kind.family == *family).collect();
        installer(context, &own)
    };
    INSTALLERS.iter().map(render).collect()
}

/// The component whose flags stand in the field `args` of the section `owner`.
pub fn component_of_args(owner: &str, args: &str) -> Option<Component> {
    match (owner, args) {
        ("apiServer", "extraArgs") => Some(Component::ApiServer),
        ("controllerManager", "extraArgs") => Some(Component::ControllerManager),
        ("scheduler", "extraArgs") => Some(Component::Scheduler),
        ("local", "extraArgs") => Some(Component::Etcd),
        ("nodeRegistration", "kubeletExtraArgs") => Some(Component::Kubelet),
        (_, "extra_args" | "extra_args_array" | "win_extra_args" | "win_extra_args_array") => rke::SERVICES
            .iter()
            .find(|(_, yaml, terraform)| owner == *yaml || owner == *terraform)
            .map(|(component, ..)| *component),
        _ => None,
    }
}
