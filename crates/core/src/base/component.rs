//! The components that get flags, and the kinds of node that they run on.

use super::named_enum;

named_enum! {
    Component {
        ApiServer "kube-apiserver",
        ControllerManager "kube-controller-manager",
        Scheduler "kube-scheduler",
        Etcd "etcd",
        Kubelet "kubelet",
        Proxy "kube-proxy",
    }
}

impl Component {
    /// The component that the program at this path runs.
    pub(crate) fn run_by(program: &str) -> Option<Self> {
        let name = program.rsplit(['/', '\\']).next()?.trim_end_matches(".exe");
        Self::ALL.iter().copied().find(|component| component.as_str() == name && !program.starts_with('-'))
    }
}

named_enum! {
    NodeRole {
        /// The first control-plane node.
        ControlPlane "control-plane",
        /// The control-plane nodes that join later.
        ControlPlaneJoin "control-plane-join",
        Worker "worker",
        WindowsWorker "windows-worker",
    }
}
