//! A component's command line during the analysis. Installers build it, and rules check it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{EtcdEnvironment, InstallerId, NodeEntry, Setup};
use crate::base::go::text::{below, clean_path};
use crate::base::{Component, NodeRole, Span, named_enum};
use crate::catalog::{Program, Target};
use crate::syntax::Node;

/// The kubelet gets these from its systemd unit.
pub const KUBELET_UNIT_FLAGS: [&str; 3] = ["bootstrap-kubeconfig", "config", "kubeconfig"];

#[derive(Clone)]
pub struct Invocation {
    pub program: Program,
    pub node: NodeRole,
    pub group: Option<String>,
    pub entry: NodeEntry,
    pub installer: InstallerId,
    /// What adds the default flags, which may be a tool that the installer runs.
    pub defaults_from: InstallerId,
    pub target: Target,
    pub ordering: &'static str,
    pub args: Vec<Arg>,
    /// The keys of a config file that the installer writes in place of flags, each in the form of its flag.
    pub file_settings: Vec<Arg>,
    pub dropped: Vec<DroppedArg>,
    /// Values that are also dropped, but that no other problem reports.
    pub overridden: Vec<DroppedArg>,
    /// The installer's default flags that the user's flags replaced.
    pub replaced: Vec<Arg>,
    /// The container's mounts. `None` if the component runs on the host, or its mounts are not known.
    pub mounts: Option<Vec<Mount>>,
    /// The container's variables, in the form of a Pod's `env`.
    pub environment: Vec<Node>,
    /// The node's address and the component's port, if the installer recorded them in the Pod.
    pub endpoint: Option<String>,
    /// One setting gives the user's flags to every node of the cluster, whatever its role.
    pub is_cluster_wide: bool,
    /// Some flags may be missing, for example because the input is an excerpt.
    pub partial: bool,
    /// A kubeadm patch that the input does not show may change the flags.
    pub has_unseen_patches: bool,
    /// A kubeadm patch may change the configuration file that the component loads.
    pub has_patched_config: bool,
    pub etcd_environment: Option<EtcdEnvironment>,
    /// Its installer always creates a new cluster, so no token predates these flags.
    pub is_in_new_cluster: bool,
    /// The cluster's subnets and domain are set in an object that the input lacks.
    pub has_unseen_network: bool,
    /// Its Pod has HTTP probes without credentials, unless an unseen patch changes them.
    pub has_anonymous_probes: bool,
    /// It comes from a Pod or a command line, not from an installer's configuration.
    pub is_running: bool,
    /// It comes from a shell command line.
    pub is_command_line: bool,
    /// It also gets `KUBELET_UNIT_FLAGS`, which are not among `args`.
    pub has_systemd_unit: bool,
    /// Its configuration takes args as a list of names and values.
    pub takes_list: bool,
    /// Where a missing flag is reported, if the user wrote the whole command.
    pub place: Span,
    pub effective: Vec<Effective>,
    pub setup: Setup,
}

impl Invocation {
    pub fn new(component: Component, node: NodeRole, installer: InstallerId, target: Target) -> Self {
        Self {
            program: Program::new(component, target.minor()),
            node,
            group: None,
            entry: NodeEntry::new(NodeEntry::roles_of(node), None, Span::NONE),
            installer,
            defaults_from: installer,
            target,
            ordering: "",
            args: Vec::new(),
            file_settings: Vec::new(),
            dropped: Vec::new(),
            overridden: Vec::new(),
            replaced: Vec::new(),
            mounts: None,
            environment: Vec::new(),
            endpoint: None,
            is_cluster_wide: false,
            partial: false,
            has_unseen_patches: false,
            has_patched_config: false,
            etcd_environment: None,
            is_in_new_cluster: false,
            has_unseen_network: false,
            has_anonymous_probes: false,
            is_running: false,
            is_command_line: false,
            has_systemd_unit: false,
            takes_list: false,
            place: Span::NONE,
            effective: Vec::new(),
            setup: Setup::default(),
        }
    }

    /// The same command, if the patches that the input lacks change nothing.
    pub fn unpatched(&self) -> Self {
        Self { has_unseen_patches: false, ..self.clone() }
    }

    /// The command that has the same effect, with the keys of its config file as flags.
    pub fn with_file_as_flags(&self) -> Self {
        if self.file_settings.is_empty() {
            return self.clone();
        }
        let as_flag = |arg: &Arg| {
            // etcd's certificates are in two sections of its file.
            let name =
                arg.name().replace("client-transport-security.", "").replace("transport-security.", "");
            // The file has durations in nanoseconds.
            let is_duration = self.program.flag(&name).is_ok_and(|facts| facts.kind == "duration");
            let value = match arg.value().parse::<i64>() {
                Ok(number) if is_duration => {
                    let mut units = [(1_000_000_000, "s"), (1_000_000, "ms")].into_iter();
                    let (size, unit) = units.find(|(size, _)| number % size == 0).unwrap_or((1, "ns"));
                    format!("{}{unit}", number / size)
                }
                _ => arg.value().to_owned(),
            };
            let Arg { text, name_end, .. } = Arg::default(&name.replace("options.", ""), &value);
            Arg { text, name_end, ..arg.clone() }
        };
        let args = self.file_settings.iter().map(as_flag).collect();
        Self { args, file_settings: Vec::new(), ..self.clone() }
    }

    /// Where a path in the container is on the host. `None` if no mount contains it.
    pub fn host_path(&self, path: &str) -> Option<String> {
        let containing =
            self.mounts.iter().flatten().filter_map(|mount| Some((mount, below(path, &mount.path)?)));
        let (mount, rest) = containing.max_by_key(|(mount, _)| mount.path.len())?;
        Some(clean_path(&[&mount.host_path, rest].concat()))
    }
}

#[derive(Clone, Debug)]
pub struct Arg {
    pub text: String,
    /// Where the name ends in `text`. A name that the user wrote can itself contain `=`.
    pub name_end: usize,
    pub origin: Origin,
    /// Whether the flag rules report problems with it: it comes from the user, and nothing else validates it.
    pub is_reportable: bool,
    /// Its position among the flags that the user wrote.
    pub rank: usize,
    pub name_span: Span,
    pub value_span: Span,
    pub notes: Vec<String>,
    /// What adds it, if that is a tool around the installer.
    pub added_by: Option<InstallerId>,
}

#[derive(Clone, Debug)]
pub struct DroppedArg {
    pub arg: Arg,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct Mount {
    pub name: String,
    pub host_path: String,
    pub path: String,
    pub span: Span,
    /// As in a bind mount, such as `ro` or `z`.
    pub options: Vec<String>,
    /// The type of a `hostPath`, or nothing.
    pub path_type: String,
    /// The list items that the user wrote for it.
    pub items: Vec<Span>,
}

impl Arg {
    pub fn default(name: &str, value: &str) -> Self {
        Self {
            text: ["--", name, "=", value].concat(),
            name_end: name.len() + 2,
            origin: Origin::Default,
            is_reportable: false,
            rank: 0,
            name_span: Span::NONE,
            value_span: Span::NONE,
            notes: Vec::new(),
            added_by: None,
        }
    }

    pub fn written(name: &str, name_span: Span, value: &str, value_span: Span) -> Self {
        Self {
            origin: Origin::Written,
            is_reportable: true,
            name_span,
            value_span,
            ..Self::default(name, value)
        }
    }

    /// A flag that is derived from a field. It counts as a default if the field is not set.
    pub fn derived(name: &str, value: &str, field: &Node) -> Self {
        if field.is_null() || field.key.is_none() {
            return Self::default(name, value);
        }
        Self {
            origin: Origin::Setting,
            is_reportable: false,
            ..Self::written(name, field.key, value, field.span)
        }
    }

    /// An argument of a command line, unchanged.
    pub fn verbatim(text: &str, origin: Origin, span: Span) -> Self {
        let name_end = text.find('=').unwrap_or(text.len());
        let is_reportable = matches!(origin, Origin::Written | Origin::Patch);
        Self { text: text.to_owned(), name_end, origin, is_reportable, ..Self::written("", span, "", span) }
    }

    /// The user wrote it as a flag, and not as a setting.
    pub fn is_own(&self) -> bool {
        matches!(self.origin, Origin::Written | Origin::Patch)
    }

    pub fn name(&self) -> &str {
        let name = &self.text[..self.name_end];
        name.strip_prefix("--").unwrap_or(name)
    }

    pub fn value(&self) -> &str {
        self.text.get(self.name_end + 1..).unwrap_or("")
    }

    pub fn with_value(&self, value: &str) -> Self {
        Self { text: [&self.text[..self.name_end], "=", value].concat(), ..self.clone() }
    }

    pub fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn dropped(self, reason: impl Into<String>) -> DroppedArg {
        DroppedArg { arg: self, reason: reason.into() }
    }
}

impl Mount {
    pub fn new(name: &str, host_path: &str, path: &str) -> Self {
        Self {
            name: name.to_owned(),
            host_path: clean_path(host_path),
            path: clean_path(path),
            span: Span::NONE,
            options: Vec::new(),
            path_type: String::new(),
            items: Vec::new(),
        }
    }

    /// An item with `name`, `mountPath` and `readOnly`.
    pub fn of_item(item: &Node, host_path: &str, path_type: &Node) -> Self {
        let is_read_only = item.get("readOnly").boolean() == Some(true);
        Self {
            span: item.get("mountPath").key.or(item.span),
            options: Vec::from_iter(is_read_only.then(|| "ro".to_owned())),
            path_type: path_type.text_or("").to_owned(),
            items: vec![item.span],
            ..Self::new(item.get("name").text_or(""), host_path, item.get("mountPath").text_or(""))
        }
    }

    pub fn is_read_only(&self) -> bool {
        self.options.iter().any(|option| option == "ro")
    }

    /// Whether the container sees this path through the mount.
    pub fn covers(&self, path: &str) -> bool {
        !self.path.is_empty() && below(path, &self.path).is_some()
    }

    /// A container's `volumeMounts`, with the host paths of the Pod's `volumes`.
    pub fn all_of(container: &Node, volumes: &Node) -> Vec<Self> {
        let volumes: HashMap<&str, &Node> =
            volumes.items().iter().filter_map(|volume| Some((volume.get("name").text()?, volume))).collect();
        let mount = |item: &Node| {
            let volume = volumes.get(item.get("name").text_or("")).copied().unwrap_or(Node::MISSING);
            let mut mount = match (volume.at("hostPath.path").text_or(""), item.get("subPath").set_text()) {
                (folder, Some(inner)) if !folder.is_empty() => {
                    Self::of_item(item, &format!("{folder}/{inner}"), Node::MISSING)
                }
                (host_path, _) => Self::of_item(item, host_path, volume.at("hostPath.type")),
            };
            mount.items.push(volume.span);
            mount
        };
        container.get("volumeMounts").items().iter().map(mount).collect()
    }
}

named_enum! {
    Origin {
        /// The user wrote the flag.
        Written "written",
        /// The installer adds it.
        Default "default",
        /// The installer derives it from a field that the user set.
        Setting "setting",
        /// A patch adds it.
        Patch "patch",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effective {
    /// Without dashes.
    pub flag: String,
    pub summary: String,
    /// The winning value, the accumulated list, or the pairs of the merged map.
    pub values: Vec<String>,
}
