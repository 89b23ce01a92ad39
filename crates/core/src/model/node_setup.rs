//! What a node writes and runs before kubeadm starts.

use crate::syntax::Node;

pub struct NodeSetup {
    /// Each is a line for the shell, or a list of words.
    pub commands: Vec<Node>,
    /// Texts that contain systemd units.
    pub units: Vec<Node>,
    /// A list of files, each with `path`, `content` and `encoding`.
    pub files: Node,
    /// The sections that the installer writes to kubeadm's config file, and the paths that this file may have.
    pub config: Vec<Node>,
    pub config_paths: &'static [&'static str],
}
