//! What a component depends on besides its flags. A comparison needs it to judge the whole cluster.

use std::rc::Rc;

use super::{Arg, Encryption, Kind, Portable};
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
    /// The folder in which the installer keeps all keys, certificates and data, if it has one.
    pub home: Option<String>,
    /// Where the API server's data is, if the installer offers a choice.
    pub datastore: Option<Datastore>,
    /// What the installer sets in a drop-in file and no flag overrides, each in the form of its flag.
    pub drop_in: Vec<Arg>,
    pub portable: Rc<Portable>,
    /// The installer writes the encryption config.
    pub manages_encryption: bool,
    /// It also rewrites every Secret when encryption is turned on or off.
    pub rewrites_secrets: bool,
    /// The installer binds a role to every kubelet, so they don't depend on the `Node` authorizer.
    pub binds_node_role: bool,
}

#[derive(Clone, PartialEq)]
pub enum Datastore {
    Sqlite,
    /// An etcd that the installer runs.
    Embedded,
    /// An etcd that `--etcd-servers` names.
    Etcd,
    /// The address of a database, without credentials.
    Sql(String),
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
