//! A machine that a wrapper configures: the program's own commands, and the files that the wrapper writes for them.

use std::rc::Rc;

use crate::base::{Component, NodeRole};
use crate::diagnostic::{Problems, UncheckedKind};
use crate::installers::cluster_api::files;
use crate::installers::host_file::HostFile;
use crate::installers::k3s::config::{Config, Item};
use crate::installers::k3s::machine::Machine;
use crate::model::{Context, InstallerId, Invocation, Mount, Origin, Rendered};
use crate::syntax::yaml::Parsed;

/// An agent asks its server for these.
const FROM_SERVER: [&str; 6] = [
    "cluster-cidr",
    "cluster-dns",
    "cluster-domain",
    "disable-cloud-controller",
    "disable-kube-proxy",
    "service-cidr",
];

pub struct WrappedNode {
    pub machine: Machine,
    pub files: Vec<HostFile>,
    pub cluster: Option<String>,
    /// Completes "added by".
    pub wrapper: &'static str,
    /// The input shows where the cluster's ranges come from.
    pub knows_network: bool,
}

pub fn inherit(agent: &mut Config, server: &Config) {
    FROM_SERVER.into_iter().for_each(|name| agent.append(name, server.items(name).to_vec()));
}

/// Returns whether a placeholder takes up whole lines of these settings.
pub fn report_omissions(parsed: &Parsed, problems: &mut Problems) -> bool {
    for &span in &parsed.omissions {
        problems.not_checked(UncheckedKind::Value, span, "the settings that a placeholder stands for");
    }
    !parsed.omissions.is_empty()
}

impl WrappedNode {
    pub fn install(&self, context: &mut Context) -> Rendered {
        let mut invocations = self.machine.install(context).invocations;
        let host_files: Rc<[_]> =
            self.files.iter().map(|file| (file.path.clone(), file.origin().clone())).collect();
        for invocation in &mut invocations {
            invocation.has_unseen_network = !self.knows_network;
            invocation.setup.cluster.clone_from(&self.cluster);
            invocation.setup.host_files = host_files.clone();
            self.note_additions(invocation);
        }
        // Both programs let a component see the file that a flag names, at the same path.
        let mut servers = invocations.clone();
        servers.iter_mut().for_each(|one| one.mounts.get_or_insert_default().push(Mount::new("", "/", "/")));
        // A machine without an API server gets the same files, and is no evidence that they are unused.
        let has_server = servers.iter().any(|one| one.program.component == Component::ApiServer);
        let files = self.files.iter().filter(|_| has_server || self.machine.node == NodeRole::Worker);
        let (checked, loaded) = files::check(context, files, self.machine.config.release.target, &servers);
        let mut rendered = Rendered { invocations, ..checked };
        rendered.load(&loaded);
        rendered
    }

    fn note_additions(&self, invocation: &mut Invocation) {
        let entries = self.machine.config.entries(invocation.program.component);
        for Item { text, .. } in entries.filter(|item| item.origin != Origin::Written) {
            let mut args = invocation.args.iter_mut();
            if let Some(arg) = args.rfind(|arg| !arg.is_own() && arg.text.strip_prefix("--") == Some(text)) {
                arg.added_by = Some(InstallerId(self.wrapper));
                arg.notes.push(format!("added by {}", self.wrapper));
            }
        }
    }
}
