//! What `talosctl validate` refuses in a config, once its patches are applied. A missing secret is no fault here.

mod conflicts;
mod network;
mod node;

use std::collections::HashMap;

use super::config::Config;
use super::decode::has_deletion;
use super::defaults::is_authorization_flag;
use super::kinds::COMPONENT_KEYS;
use crate::base::Component;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problem, Problems, UncheckedKind};
use crate::model::Context;
use crate::secrets::stand_in;
use crate::syntax::Node;

/// Talos validates more in these than their schema says.
const NOT_VALIDATED: [&str; 4] = [
    "machine.disks",
    "machine.network.interfaces",
    "machine.network.kubespan",
    "machine.systemDiskEncryption",
];

pub fn check(config: &Config, context: &mut Context) {
    let mut validator = Validator { config, problems: &mut context.problems };
    conflicts::check(&mut validator);
    network::check(&mut validator);
    node::check(&mut validator);
    validator.components();
    validator.authorizers();
    validator.manifests();
    validator.registries();
    validator.files();
    validator.record_gaps();
}

/// What a worker may not have.
pub fn check_role(config: &Config, problems: &mut Problems) {
    if config.is_worker() {
        node::check_worker(&mut Validator { config, problems });
    }
}

struct Validator<'a> {
    config: &'a Config<'a>,
    problems: &'a mut Problems,
}

impl Validator<'_> {
    fn reject(&mut self, node: &Node, reason: &str) -> &mut Problem {
        let problem = self.config.release.reject(self.problems, node, reason);
        problem.span = problem.span.or(self.config.place);
        problem
    }

    /// Validates a scalar, or each item of a list. `what` completes "this is not …".
    fn require(&mut self, field: &Node, is_valid: &dyn Fn(&str) -> bool, what: &str) {
        for node in field.items().iter().chain([field]) {
            if let Some(text) = node.known_text().filter(|text| !stand_in::is_one(text) && !is_valid(text)) {
                self.reject(node, &format!("{} is not {what}", quote(text)));
            }
        }
    }

    /// A map without a span is only the part that a JSON patch shows.
    fn require_fields(&mut self, map: &Node, names: &str) {
        for name in
            names.split(' ').filter(|_| map.is_map() && !map.span.is_none() && !self.config.is_excerpt)
        {
            if map.at(name).is_null() || map.at(name).is("") {
                let place = map.get("kind").or(map);
                self.reject(place, &format!("`{name}` is missing here"));
            }
        }
    }

    /// For a document that a patch may only add to.
    fn require_if_whole(&mut self, kind: &str, names: &str) {
        let config = self.config;
        config.all(kind).filter(|_| config.is_whole).for_each(|root| self.require_fields(root, names));
    }

    fn components(&mut self) {
        let config = self.config;
        for keys in COMPONENT_KEYS.iter().filter(|keys| keys.component != Component::Etcd) {
            let settings = config.settings(keys);
            if settings.get("enabled").boolean() != Some(false) {
                self.require_if_whole(keys.document, "image");
            }
            let amounts = settings.get("resources").children().flat_map(Node::entries);
            for entry in amounts.filter(|entry| !matches!(&*entry.name, "cpu" | "memory")) {
                self.reject(&entry.node, &format!("{} is neither `cpu` nor `memory`", quote(&entry.name)));
            }
        }
        self.require_if_whole("KubeServiceAccountConfig", "issuer.issuerURL");
        self.require_if_whole("KubeEtcdEncryptionConfig", "config");
        self.require_if_whole("KubeClusterConfig", "clusterName endpoint");
        config.all("KubeAdmissionControlConfig").for_each(|root| self.require_fields(root, "name"));
    }

    fn authorizers(&mut self) {
        let config = self.config;
        let list = config.at("cluster.apiServer.authorizationConfig");
        for flag in config.at("cluster.apiServer.extraArgs").entries() {
            if !list.items().is_empty() && is_authorization_flag(&flag.name) {
                self.reject(
                    &flag.node,
                    &format!("{} conflicts with `authorizationConfig`", quote(&flag.name)),
                )
                .related(list.key, "the authorizers are set here")
                .help("keep only one of them");
            }
        }
        list.items().iter().for_each(|item| self.require_fields(item, "name type"));
        config.all("KubeAuthorizerConfig").for_each(|root| self.require_fields(root, "name"));
        self.require_if_whole("KubeAuthorizerConfig", "type");
    }

    fn manifests(&mut self) {
        let mut seen = HashMap::new();
        for manifest in self.config.at("cluster.inlineManifests").items() {
            self.require_fields(manifest, "name");
            let name = manifest.get("name");
            if let Some(first) = name.known_text().and_then(|text| seen.insert(text, name.key)) {
                self.reject(name, "two inline manifests have this name").related(first, "first here");
            }
        }
    }

    fn registries(&mut self) {
        let config = self.config;
        // Without the config, an entry from which a patch only deletes is null too.
        let mut trees = config.layers.iter().flat_map(|layer| &layer.trees);
        if config.is_excerpt
            || !config.is_whole && trees.any(|(_, root)| has_deletion(root.at("machine.registries")))
        {
            return;
        }
        let entries = config.at("machine.registries").children().flat_map(Node::entries);
        for entry in entries.filter(|entry| entry.node.is_null()) {
            self.reject(&entry.node, &format!("the registry {} has no settings", quote(&entry.name)));
        }
    }

    /// Only the node looks at these, while it boots.
    fn files(&mut self) {
        for file in self.config.at("machine.files").items().iter().filter(|file| file.is_map()) {
            let (op, path) = (file.get("op"), file.get("path"));
            let is_creatable = |path: &str| {
                path.trim_start_matches('/').starts_with("var/")
                    || path.rsplit_once('/').is_some_and(|(folder, _)| folder == "/etc/kubernetes/manifests")
                    || path == "/etc/cri/conf.d/20-customization.part"
            };
            let (place, reason) = match op.text_or("") {
                "create" if path.known_text().is_some_and(|path| !is_creatable(path)) => {
                    (path, "Talos creates files only below `/var`")
                }
                "create" | "append" | "overwrite" => continue,
                "" if file.span.is_none() || self.config.is_excerpt => continue,
                _ if op.is_unknown() => continue,
                _ => (op.or(file), "a file's `op` must be `create`, `append` or `overwrite`"),
            };
            let message = format!("the node will not finish booting, because {reason}");
            self.problems.at(Code::InvalidValue, place, message).note("`talosctl validate` accepts it");
        }
    }

    fn record_gaps(&mut self) {
        let config = self.config;
        let mut record = |node: &Node, name: &str| {
            let what = format!("the values in `{name}`, beyond their types");
            self.problems.not_checked(UncheckedKind::Value, node.key, what);
        };
        for path in NOT_VALIDATED.into_iter().filter(|path| config.at(path).children().next().is_some()) {
            record(config.at(path), path);
        }
        for (kind, root) in &config.documents {
            let is_validated = kind.starts_with("Kube")
                && !["Span", "Manifest", "StaticPod", "CNI", "Credential"]
                    .iter()
                    .any(|part| kind.contains(part));
            if !is_validated && *kind != "HostnameConfig" {
                record(root.get("kind"), kind);
            }
        }
    }
}
