//! kubeadm's input on one node, whichever installer runs it.

use crate::base::NodeRole;
use crate::catalog::Target;
use crate::installers::host_file::HostFile;
use crate::installers::written::Written;
use crate::model::node_identity::is_windows_path;
use crate::model::{Arg, InstallerId, Options};
use crate::syntax::Node;

pub struct Machine<'a> {
    pub role: NodeRole,
    pub target: Target,
    pub installer: InstallerId,
    pub group: Option<&'a str>,
    pub cluster: Section<'a>,
    /// The InitConfiguration or the JoinConfiguration.
    pub node: Section<'a>,
    pub network: &'a Network,
    pub files: &'a [HostFile],
    pub partial: bool,
    pub host: Host,
    /// Why a flag with a null value never reaches kubeadm. `None` if it does, with an empty value.
    pub drops_nulls: Option<&'static str>,
    /// A taint that the installer adds to each worker.
    pub worker_taint: Option<&'static str>,
}

/// A section of a document. The root is kept because a duplicate key above the section can drop its flags.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub root: &'a Node,
    pub path: &'a str,
}

/// The settings that Cluster API takes from the Cluster.
pub struct Network {
    pub cluster_name: Node,
    pub pod_subnet: Node,
    pub service_subnet: Node,
    pub dns_domain: Node,
}

impl Machine<'_> {
    /// No field says so, but only a Windows node has a named pipe, a drive letter or the kubelet's `windows-` flags.
    pub fn is_windows(&self) -> bool {
        let is_windows_flag = |arg: &Arg| {
            arg.name().starts_with("windows-")
                || is_windows_path(arg.value())
                || arg.value().contains("kubernetes.io/os=windows")
        };
        self.role == NodeRole::Worker
            && (is_windows_path(self.node.at("nodeRegistration.criSocket").text_or(""))
                || self.files.iter().any(|file| is_windows_path(&file.path))
                || self.node.written("nodeRegistration.kubeletExtraArgs").args.iter().any(is_windows_flag))
    }
}

impl<'a> Section<'a> {
    pub fn whole(root: &'a Node) -> Self {
        Self { root, path: "" }
    }

    pub fn node(self) -> &'a Node {
        self.root.at(self.path)
    }

    pub fn at(self, path: &str) -> &'a Node {
        self.node().at(path)
    }

    pub fn written(self, path: &str) -> Written {
        Written::at(self.root, &[self.path, ".", path].concat())
    }
}

impl Network {
    pub fn of(cluster: &Node) -> Self {
        Self {
            cluster_name: cluster.get("clusterName").clone(),
            pod_subnet: cluster.at("networking.podSubnet").clone(),
            service_subnet: cluster.at("networking.serviceSubnet").clone(),
            dns_domain: cluster.at("networking.dnsDomain").clone(),
        }
    }
}

/// What kubeadm would detect about the host that it runs on.
pub struct Host {
    pub name: String,
    pub address: String,
    /// Whether an address that is not known is an IPv6 one.
    pub is_ipv6: bool,
}

impl Host {
    pub fn of(options: &Options) -> Self {
        Self { name: options.host_name(), address: options.ip().to_owned(), is_ipv6: false }
    }
}
