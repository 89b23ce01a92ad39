//! The node, or the pool of like nodes, that a command runs on, as a list of nodes names it.

use crate::base::{NodeRole, Span};

#[derive(Clone)]
pub struct NodeEntry {
    /// Such as "Worker" or "Control plane, etcd".
    pub roles: String,
    /// Its host or its pool.
    pub name: Option<String>,
    /// Tells it from an entry with the same roles and name.
    pub detail: Option<String>,
    /// A place in the file that configures it.
    pub place: Span,
    /// Other nodes already show what the config does to its components, so only the report lists it.
    pub is_further: bool,
    /// The position of the command among all commands.
    pub position: usize,
}

impl NodeEntry {
    pub const MACHINE_POOL: &str = "machine pool";

    pub fn new(roles: &str, name: Option<&str>, place: Span) -> Self {
        let name = name.map(str::to_owned);
        Self { roles: roles.to_owned(), name, detail: None, place, is_further: false, position: 0 }
    }

    pub fn roles_of(role: NodeRole) -> &'static str {
        match role {
            NodeRole::ControlPlane => "First control-plane node",
            NodeRole::ControlPlaneJoin => "Joining control-plane node",
            NodeRole::Worker => "Worker",
            NodeRole::WindowsWorker => "Windows worker",
        }
    }
}
