//! The user's own flags, written for an installer.

use std::collections::{BTreeMap, HashSet};

use super::{Conversion, ConvertError, ConvertTo};
use crate::base::{Component, Source, Version};
use crate::catalog::{Program, Repeat};
use crate::diagnostic::wording;
use crate::features::fix::{PATCH_FOLDER, appending_patch, splits_on_commas};
use crate::installers::{keeps_written_order, rke};
use crate::model::{CommandLine, Invocation, Options, Origin};
use crate::pipeline::{self, Analysis};
use crate::syntax::Node;
use crate::syntax::edit::spell::{self, list, map, nest, string};
use crate::syntax::edit::{hcl_value, pair};
use crate::syntax::patch::merge::{self, Lists};

/// Each flag's values, in order.
pub type Flags = BTreeMap<String, Vec<String>>;

/// These name one machine, so they must not go into a configuration that all of them share.
const OF_ONE_NODE: &str = "advertise-address advertise-client-urls hostname-override initial-advertise-peer-urls initial-cluster \
    initial-cluster-state listen-client-urls listen-peer-urls name node-ip";
/// The kubelet gets these from its systemd unit.
pub const OF_THE_UNIT: [&str; 3] = ["bootstrap-kubeconfig", "config", "kubeconfig"];

pub struct Snippet {
    to: ConvertTo,
    version: Version,
    takes_list: bool,
    tree: Node,
    result: Conversion,
}

pub fn of_own_flags(analysis: &Analysis, to: ConvertTo) -> Result<Conversion, ConvertError> {
    let first = analysis
        .invocations
        .first()
        .ok_or_else(|| ConvertError("the input gives no component any flags".to_owned()))?;
    let mut snippet =
        Snippet::new(to, first.target.version, to != ConvertTo::Kubeadm || first.target.minor() >= 31);
    let (defaults, mut taken) =
        (std::cell::LazyCell::new(|| installers_defaults(first.target.version)), BTreeMap::new());
    for invocation in &analysis.invocations {
        let (component, mut flags) =
            (invocation.program.component, own_flags(invocation, &mut snippet.result.notes));
        if invocation.is_running {
            let is_of_node = |name: &str| {
                OF_ONE_NODE.split(' ').any(|own| own == name)
                    || component == Component::Kubelet && OF_THE_UNIT.contains(&name)
            };
            let left: Vec<String> = flags
                .extract_if(.., |name, _| is_of_node(name))
                .map(|(name, _)| format!("`--{name}`"))
                .collect();
            snippet.result.notes.extend((!left.is_empty()).then(|| {
                format!(
                    "left out, as the installer sets them for each machine: {}",
                    wording::list(left, "and")
                )
            }));
            flags.retain(|name, values| !matches!(&values[..], [only] if defaults.contains(&(component, format!("--{name}={only}")))));
        }
        if !flags.is_empty() && *taken.entry(component).or_insert_with(|| flags.clone()) != flags {
            let group = invocation
                .group
                .as_deref()
                .map(|group| format!(" of {}", wording::quote(group)))
                .unwrap_or_default();
            snippet.result.notes.push(format!(
                "{component} gets other flags on {}{group}, which are left out",
                invocation.node
            ));
        }
    }
    if taken.is_empty() {
        return Err(ConvertError("the input holds no flags of your own".to_owned()));
    }
    taken.iter().for_each(|(component, flags)| snippet.add(*component, flags));
    Ok(snippet.finish())
}

/// A default that stands beside a written flag of its name is carried along, as the two add up.
fn own_flags(invocation: &Invocation, notes: &mut Vec<String>) -> Flags {
    let (line, component) = (CommandLine::parse(invocation), invocation.program.component);
    let own: HashSet<&str> = line.uses.iter().filter(|one| one.arg.is_own()).map(|one| &*one.name).collect();
    let mut flags = line.values();
    let written_bad_args: HashSet<&str> =
        line.bad_args.iter().filter(|(arg, _)| arg.is_own()).map(|(arg, _)| arg.name()).collect();
    flags.retain(|name, _| own.contains(&**name) || written_bad_args.contains(&**name));
    let derived: Vec<String> = invocation
        .args
        .iter()
        .filter(|arg| arg.origin == Origin::Setting)
        .map(|arg| format!("`--{}`", arg.name()))
        .collect();
    if !derived.is_empty() {
        notes.push(format!(
            "{component} also gets these from settings, which are not carried over: {}",
            wording::list(derived, "and")
        ));
    }
    notes.extend(
        invocation.dropped.iter().map(|lost| {
            format!("a value of {} is left out: {}", wording::quote(lost.arg.name()), lost.reason)
        }),
    );
    let hidden =
        invocation.args.iter().filter(|arg| arg.is_own() && crate::syntax::placeholder::is_in(arg.name()));
    notes.extend(
        hidden.map(|arg| format!("{} may hold more flags, which are left out", wording::quote(&arg.text))),
    );
    flags
}

fn installers_defaults(version: Version) -> HashSet<(Component, String)> {
    let sources =
        ["kind: ClusterConfiguration", "services: {kube-api: {}}"].map(|text| Source::new("", text));
    let options = Options { kubernetes_version: Some(version), ..Options::default() };
    let all = pipeline::run(&sources, &options).invocations;
    // A value that only RKE sets by itself, such as `profiling=false`, is the user's own on a kubeadm node.
    let is_telling =
        |one: &Invocation, text: &str| one.installer == "kubeadm" || text.contains("/etc/kubernetes/ssl");
    all.iter()
        .flat_map(|one| {
            one.args
                .iter()
                .filter(|arg| is_telling(one, &arg.text))
                .map(|arg| (one.program.component, arg.text.clone()))
        })
        .collect()
}

impl Snippet {
    pub fn new(to: ConvertTo, version: Version, takes_list: bool) -> Self {
        Self { to, version, takes_list, tree: map([]), result: Conversion::default() }
    }

    pub fn add(&mut self, component: Component, flags: &Flags) {
        let (program, mut single, mut further) =
            (Program::new(component, self.version.minor), Vec::new(), Vec::new());
        let is_rke = matches!(self.to, ConvertTo::Rke | ConvertTo::Terraform);
        if component == Component::Proxy && !is_rke {
            return self.result.notes.push(
                "kube-proxy's flags are left out: kubeadm sets it up with a KubeProxyConfiguration"
                    .to_owned(),
            );
        }
        for (name, values) in flags {
            let facts = program.flag(name).ok();
            let survives = self.to == ConvertTo::Kubeadm
                && self.takes_list
                && (keeps_written_order(self.version) || values.is_sorted());
            match (facts, &values[..]) {
                (Some(facts), [_, _, ..]) if splits_on_commas(facts) => single.push((name, values.join(","))),
                (Some(facts), [.., last]) if facts.repeat() == Repeat::LastWins => {
                    single.push((name, last.clone()))
                }
                (_, [first, rest @ ..]) if !survives => {
                    single.push((name, first.clone()));
                    further.extend((!rest.is_empty()).then_some((name, rest)));
                }
                _ => single.extend(values.iter().map(|value| (name, value.clone()))),
            }
            if facts.is_some_and(|facts| facts.is_path())
                && values.iter().any(|path| path.starts_with('/'))
                && component != Component::Kubelet
            {
                self.result
                    .notes
                    .push(format!("the path of `--{name}` needs a mount, which is not carried over"));
            }
        }
        let as_map = map(single.iter().map(|(name, value)| (name.as_str(), string(value))));
        if is_rke {
            let (_, yaml, terraform) = rke::SERVICES[component as usize];
            let service = format!("services.{}", if self.to == ConvertTo::Rke { yaml } else { terraform });
            self.put(&format!("{service}.extra_args"), as_map);
            let arrays = further
                .iter()
                .map(|(name, values)| (name.as_str(), list(values.iter().map(|value| string(value)))));
            return self.put(&format!("{service}.extra_args_array"), map(arrays));
        }
        let args =
            if self.takes_list { list(single.iter().map(|(name, value)| pair(name, value))) } else { as_map };
        match component {
            Component::Kubelet => self.on_nodes(super::kubeadm::ARGS[4], &args),
            _ => {
                self.put(&format!("clusterConfiguration.{}", super::kubeadm::ARGS[component as usize]), args)
            }
        }
        further.into_iter().for_each(|(name, values)| self.patch(component, name, values));
    }

    fn put(&mut self, path: &str, value: Node) {
        if value.text().is_some() || value.children().next().is_some() {
            merge::apply(&mut self.tree, &nest(path, value), Lists::Replace);
        }
    }

    fn on_nodes(&mut self, path: &str, value: &Node) {
        ["initConfiguration", "joinConfiguration"]
            .iter()
            .for_each(|section| self.put(&format!("{section}.{path}"), value.clone()));
    }

    fn patch(&mut self, component: Component, flag: &str, values: &[String]) {
        if component == Component::Kubelet {
            return self.result.notes.push(format!(
                "the kubelet can get {} only once here, so its later values are left out",
                wording::quote(flag)
            ));
        }
        let (name, content) = appending_patch(
            component,
            &flag.replace(|next: char| !next.is_ascii_alphanumeric(), "-"),
            values,
        );
        self.on_nodes("patches.directory", &string(PATCH_FOLDER));
        self.result.files.push(Source::new(format!("{PATCH_FOLDER}/{name}"), content));
    }

    pub fn finish(mut self) -> Conversion {
        self.result.text =
            match self.to {
                ConvertTo::Rke => spell::block(&self.tree, 0),
                ConvertTo::Terraform => self.terraform(),
                ConvertTo::Kubeadm => self.kubeadm(),
                _ => {
                    let files = std::mem::take(&mut self.result.files);
                    self.put(
                        "files",
                        list(files.iter().map(|file| {
                            map([("path", string(file.name())), ("content", string(file.text()))])
                        })),
                    );
                    spell::block(&nest("kubeadmConfigSpec", self.tree), 0)
                }
            };
        self.result
    }

    fn kubeadm(&mut self) -> String {
        let api_version = if self.takes_list { "kubeadm.k8s.io/v1beta4" } else { "kubeadm.k8s.io/v1beta3" };
        if !self.tree.get("joinConfiguration").is_null() {
            self.result.notes.push(
                "give each joining node's JoinConfiguration the fields of the InitConfiguration too"
                    .to_owned(),
            );
        }
        let documents =
            [("clusterConfiguration", "ClusterConfiguration"), ("initConfiguration", "InitConfiguration")];
        let present = documents
            .iter()
            .map(|(key, kind)| (kind, self.tree.get(key)))
            .filter(|(_, body)| !body.is_null());
        present
            .map(|(kind, body)| format!("apiVersion: {api_version}\nkind: {kind}\n{}", spell::block(body, 0)))
            .collect::<Vec<_>>()
            .join("---\n")
    }

    fn terraform(&mut self) -> String {
        let mut text = "rke_config {\n  services {\n".to_owned();
        for service in self.tree.get("services").entries() {
            text += &format!("    {} {{\n      extra_args = {{\n", service.name);
            let (args, arrays) =
                (service.node.get("extra_args").entries(), service.node.get("extra_args_array").entries());
            text.extend(
                args.iter()
                    .map(|arg| format!("        {} = {}\n", spell::hcl(&arg.name), hcl_value(&arg.node))),
            );
            text += "      }\n";
            for array in arrays {
                text += &format!(
                    "      extra_args_array {{\n        name  = {}\n        value = {}\n      }}\n",
                    spell::hcl(&array.name),
                    hcl_value(&array.node)
                );
                self.result.notes.push(format!(
                    "repeating {} needs `extra_args_array`, which no release of the provider has",
                    wording::quote(&array.name)
                ));
            }
            text += "    }\n";
        }
        text + "  }\n}\n"
    }
}
