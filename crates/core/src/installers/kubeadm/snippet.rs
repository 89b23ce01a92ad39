//! Writes flags, mounts and environment variables as kubeadm's settings.

use std::collections::HashSet;

use super::fixes::{appending_patch, patch_folder, patch_folder_field};
use super::keeps_written_order;
use super::kinds::{CLUSTER, INIT, V1BETA3, V1BETA4, args_path};
use crate::base::{Component, Source};
use crate::catalog::Program;
use crate::diagnostic::wording::{self, quote};
use crate::installers::snippet::{divide, put};
use crate::model::{Conversion, Flags, Kubelets, Mount, SnippetRequest};
use crate::syntax::Node;
use crate::syntax::edit::pair;
use crate::syntax::edit::spell::{self, list, map, nest, plain, string};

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
    let no_envs =
        (!takes_list).then_some("v1beta3 has no `extraEnvs`; use a kubeadm patch, or v1beta4 from 1.31");
    let Settings { tree, files, mut notes } = Settings::new(request, args, no_envs);
    let sections = [(&CLUSTER, tree.get("clusterConfiguration")), (&INIT, tree.get("initConfiguration"))];
    let join = tree.get("joinConfiguration");
    if request.kubelets != Kubelets::Workers && !join.is_null() {
        let nodes = if request.kubelets == Kubelets::All { "node" } else { "control-plane node" };
        notes.push(format!(
            "also copy the InitConfiguration's fields into each joining {nodes}'s JoinConfiguration"
        ));
    }
    let mut documents: Vec<String> = sections
        .iter()
        .filter(|(_, body)| !body.is_null())
        .map(|(kind, body)| {
            format!("apiVersion: {api_version}\nkind: {}\n{}", kind.name, spell::block(body, 0))
        })
        .collect();
    if request.kubelets == Kubelets::Workers && !join.is_null() {
        // A whole JoinConfiguration would need `discovery`.
        documents.push(format!("# in each worker's JoinConfiguration\n{}", spell::block(join, 0)));
    }
    Conversion { text: documents.join("---\n"), files, notes }
}

impl Settings {
    /// `no_envs` says why `extraEnvs` can't be used, if it can't.
    pub fn new(request: &SnippetRequest, args: Args, no_envs: Option<&str>) -> Self {
        let mut settings = Self { tree: map([]), files: Vec::new(), notes: Vec::new() };
        for (component, flags) in &request.flags {
            settings.add(*component, flags, request, args);
        }
        for &component in Component::ALL {
            settings.add_mounts(component, request.mounts_of(component).collect());
            settings.add_environment(
                component,
                request.environment_of(component).cloned().collect(),
                no_envs,
            );
        }
        settings
    }

    fn add_mounts(&mut self, component: Component, mounts: Vec<&Mount>) {
        let mut names = HashSet::new();
        let mut volumes = Vec::new();
        for mount in mounts {
            let path = quote(&mount.path);
            let reason = match component {
                Component::Etcd => "etcd has no `extraVolumes`, so it needs a kubeadm patch",
                Component::Kubelet => "the kubelet runs on the host",
                Component::Proxy => "kube-proxy runs as a DaemonSet",
                _ => {
                    let lost = mount.options.iter().filter(|option| !matches!(option.as_str(), "ro" | "rw"));
                    self.notes.extend(lost.map(|option| {
                        format!("the option {} of the mount at {path} is left out: `extraVolumes` has none like it", quote(option))
                    }));
                    volumes.push(volume(mount, &mut names));
                    continue;
                }
            };
            self.notes.push(format!("{component}'s mount at {path} is left out: {reason}"));
        }
        self.put_beside_args(component, "extraVolumes", list(volumes));
    }

    fn add_environment(&mut self, component: Component, variables: Vec<Node>, no_envs: Option<&str>) {
        let is_static_pod = !matches!(component, Component::Kubelet | Component::Proxy);
        match no_envs.or((!is_static_pod).then_some("it has no `extraEnvs`")) {
            Some(reason) if !variables.is_empty() => {
                let names =
                    wording::list(variables.iter().map(|one| quote(one.get("name").text_or(""))), "and");
                self.notes.push(format!("this config can't set {names} for {component}: {reason}"));
            }
            _ => self.put_beside_args(component, "extraEnvs", list(variables)),
        }
    }

    fn put_beside_args(&mut self, component: Component, field: &str, value: Node) {
        if let Some(section) = args_path(component).and_then(|path| path.strip_suffix(".extraArgs")) {
            put(&mut self.tree, &format!("clusterConfiguration.{section}.{field}"), value);
        }
    }

    fn add(&mut self, component: Component, flags: &Flags, request: &SnippetRequest, args: Args) {
        let version = request.version;
        let Some(path) = args_path(component) else {
            let note = "kube-proxy's flags are left out: kubeadm sets it up with a KubeProxyConfiguration";
            return self.notes.push(note.to_owned());
        };
        let can_repeat =
            |values: &[String]| args == Args::List && (keeps_written_order(version) || values.is_sorted());
        let divided = divide(Program::new(component, version.minor), flags, can_repeat);
        let field = match args {
            Args::Map => divided.as_map(),
            _ => list(divided.entries.iter().map(|(name, value)| pair(name, value))),
        };
        match component {
            Component::Kubelet if request.kubelets == Kubelets::Workers => {
                put(&mut self.tree, &format!("joinConfiguration.{path}"), field)
            }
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

/// A volume replaces an earlier one with the same name, so each gets a name that is not in `names` yet.
fn volume(mount: &Mount, names: &mut HashSet<String>) -> Node {
    let mut name = mount.name.clone();
    if name.is_empty() {
        let words =
            mount.path.split(|next: char| !next.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        name = ["host"].into_iter().chain(words).collect::<Vec<_>>().join("-").to_lowercase();
        name = name[..name.len().min(56)].trim_end_matches('-').to_owned();
    }
    if !names.insert(name.clone()) {
        name = format!("{name}-{}", names.len());
        names.insert(name.clone());
    }
    let always =
        [("name", string(&name)), ("hostPath", string(&mount.host_path)), ("mountPath", string(&mount.path))];
    let sometimes = [
        mount.is_read_only().then(|| ("readOnly", plain(true))),
        (!mount.path_type.is_empty()).then(|| ("pathType", string(&mount.path_type))),
    ];
    map(always.into_iter().chain(sometimes.into_iter().flatten()))
}
