//! What a component depends on besides its flags. A comparison needs it to judge the whole cluster.

use std::rc::Rc;

use super::{Encryption, Kind};
use crate::syntax::Node;

#[derive(Clone, Default)]
pub struct Setup {
    /// The name of its cluster, if the input gives one.
    pub cluster: Option<String>,
    /// The name of its Pod, if the input is a manifest.
    pub pod: Option<String>,
    /// The address at which clients reach the control plane.
    pub endpoint: Option<String>,
    pub dns_domain: Option<String>,
    /// The names that the user adds to its serving certificate.
    pub certificate_names: Vec<String>,
    /// The files and folders that the installer provides: each path on the host, with the content or with where that comes from.
    pub host_files: Rc<[(String, Node)]>,
    /// The files that its flags name, and that the installer's config contains.
    pub loaded: Vec<ServerFile>,
    /// Where etcd's data is on the node, if no flag or mount says so.
    pub data_folder: Option<String>,
    /// The installer writes the encryption config, and rewrites every Secret when encryption is turned on or off.
    pub manages_encryption: bool,
    /// The installer binds a role to every kubelet, so they don't depend on the `Node` authorizer.
    pub binds_node_role: bool,
}

/// A configuration file of the API server.
#[derive(Clone)]
pub struct ServerFile {
    pub kind: &'static Kind,
    pub root: Node,
    pub encryption: Option<Encryption>,
}

impl Setup {
    pub fn names_in(list: &Node) -> Vec<String> {
        list.items().iter().filter_map(Node::text).chain(list.text()).map(str::to_owned).collect()
    }
}
