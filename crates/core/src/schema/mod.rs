//! One checker for every schema.

mod check;
mod consumer;
mod duplicates;
mod limits;
mod scalars;
mod table;
mod unknown;

pub use check::Checker;
pub use consumer::Consumer;
pub use scalars::Scalars;
pub use table::{Field, Schema, Shape, Type};

macro_rules! schemas {
    ($($name:ident $file:literal,)*) => {
        $(pub static $name: Schema = Schema::new(include_str!(concat!("../../data/schemas/", $file, ".tsv")));)*
    };
}

schemas! {
    KUBEADM "kubeadm",
    KUBELET "kubelet",
    PROXY "kube-proxy",
    SCHEDULER "kube-scheduler",
    API_SERVER "kube-apiserver",
    RKE "rke",
    TERRAFORM "terraform",
    POD "pod",
    CLUSTER_API "cluster-api",
}
