//! Writes flags as kubeadm's settings.

use super::fixes::{appending_patch, patch_folder, patch_folder_field};
use super::keeps_written_order;
use super::kinds::{CLUSTER, INIT, V1BETA3, V1BETA4, args_path};
use crate::base::{Component, Source, Version};
use crate::catalog::Program;
use crate::diagnostic::wording::quote;
use crate::installers::snippet::{divide, put};
use crate::model::{Conversion, Flags, SnippetRequest};
use crate::syntax::Node;
use crate::syntax::edit::pair;
use crate::syntax::edit::spell::{self, list, map, nest};

/// The settings under `clusterConfiguration`, `initConfiguration` and `joinConfiguration`.
pub struct Settings {
    pub tree: Node,
    /// kubeadm patches, named by their paths on the machine.
    pub files: Vec<Source>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Args {
    Map,
    ListOfUniqueNames,
    List,
}

pub fn documents(request: &SnippetRequest) -> Conversion {
    let takes_list = request.takes_list.unwrap_or(request.version.minor >= 31);
    let (args, api_version) = if takes_list { (Args::List, V1BETA4) } else { (Args::Map, V1BETA3) };
    let Settings { tree, files, mut notes } = Settings::new(request, args);
    if !tree.get("joinConfiguration").is_null() {
        notes.push(
            "also copy the InitConfiguration's fields into each joining node's JoinConfiguration".to_owned(),
        );
    }
    let sections = [(&CLUSTER, tree.get("clusterConfiguration")), (&INIT, tree.get("initConfiguration"))];
    let documents: Vec<String> = sections
        .iter()
        .filter(|(_, body)| !body.is_null())
        .map(|(kind, body)| {
            format!("apiVersion: {api_version}\nkind: {}\n{}", kind.name, spell::block(body, 0))
        })
        .collect();
    Conversion { text: documents.join("---\n"), files, notes }
}

impl Settings {
    pub fn new(request: &SnippetRequest, args: Args) -> Self {
        let mut settings = Self { tree: map([]), files: Vec::new(), notes: Vec::new() };
        for (component, flags) in &request.flags {
            settings.add(*component, flags, request.version, args);
        }
        settings
    }

    fn add(&mut self, component: Component, flags: &Flags, version: Version, args: Args) {
        let Some(path) = args_path(component) else {
            let note = "kube-proxy's flags are left out: kubeadm sets it up with a KubeProxyConfiguration";
            return self.notes.push(note.to_owned());
        };
        let can_repeat =
            |values: &[String]| args == Args::List && (keeps_written_order(version) || values.is_sorted());
        let mut divided = divide(Program::new(component, version.minor), flags, can_repeat);
        self.notes.append(&mut divided.notes);
        let field = match args {
            Args::Map => divided.as_map(),
            _ => list(divided.entries.iter().map(|(name, value)| pair(name, value))),
        };
        match component {
            Component::Kubelet => self.on_nodes(&nest(path, field)),
            _ => put(&mut self.tree, &format!("clusterConfiguration.{path}"), field),
        }
        divided.further.into_iter().for_each(|(name, values)| self.patch(component, name, values));
    }

    fn on_nodes(&mut self, fields: &Node) {
        for section in ["initConfiguration", "joinConfiguration"] {
            put(&mut self.tree, section, fields.clone());
        }
    }

    fn patch(&mut self, component: Component, flag: &str, values: &[String]) {
        if component == Component::Kubelet {
            return self.notes.push(format!(
                "the kubelet can get {} only once here, so its later values are left out",
                quote(flag)
            ));
        }
        let patch = appending_patch(
            component,
            &flag.replace(|next: char| !next.is_ascii_alphanumeric(), "-"),
            values,
        );
        self.on_nodes(&patch_folder_field());
        self.files
            .push(Source::new(format!("{}/{}", patch_folder(Node::MISSING), patch.name()), patch.text()));
    }
}
