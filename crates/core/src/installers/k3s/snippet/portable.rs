//! Writes the settings that the input's own fields amount to, and the files that they name.

use super::Writer;
use super::flags::SETTINGS;
use crate::base::{Component, Source, limits};
use crate::diagnostic::wording::quote;
use crate::installers::k3s::network;
use crate::installers::k3s::settings::{self, Takes};
use crate::model::Setting;
use crate::secrets;
use crate::syntax::Node;
use crate::syntax::edit::spell;

/// The starts of the names of settings that don't suit another cluster or program, or all of its nodes.
const NOT_SHARED: &str = "advertise-address agent-token bind-address cluster-reset config data-dir etcd-s3 node- \
    server token vpn-auth with-node-id";

impl Writer<'_> {
    pub fn add_portable(&mut self, setting: &Setting) {
        let (name, distribution) = (setting.name, self.distribution());
        let mut value = setting.value.clone();
        if let Some(component) = settings::component_of(name) {
            // A flag that the user wrote wins.
            let flag = value.split('=').next().unwrap_or_default();
            if self.request.values(component, flag).is_some() {
                return;
            }
        }
        if let Some((file, content)) = &setting.file {
            value += &self.add_file(file, content);
        }
        let as_flag = SETTINGS.iter().find(|(own, ..)| *own == name);
        let takes_list =
            settings::find(name).is_some_and(|own| own.takes == Takes::List) && name != "service-cidr";
        let is_own_add_on = name != "disable" || value.starts_with("rke2-") == self.config.release.is_rke2();
        let has_password = name == "datastore-endpoint" && value.contains('@');
        if NOT_SHARED.split(' ').any(|start| name.starts_with(start)) || has_password {
            self.name(
                "settings that are left out, because they belong to one node or cluster:".to_owned(),
                name,
            );
        } else if name == "secrets-encryption" && self.config.release.is_rke2() {
            self.notes.extend((!setting.field.is_none()).then(|| "RKE2 always encrypts Secrets".to_owned()));
        } else if name == "cluster-init" && self.config.release.is_rke2() {
            self.notes.push("RKE2 runs etcd without `cluster-init`".to_owned());
        } else if !self.has(name)
            && let Some((_, component, flag)) = as_flag
        {
            self.add_as_entry(*component, flag, &value);
        } else if !self.has(name) || !is_own_add_on {
            self.name(
                format!("settings that are left out, because {distribution} has nothing like them:"),
                name,
            );
        } else if takes_list || self.config.set(name).is_none() {
            self.add(name, &value);
        } else if self.config.text(name) != Some(&value) {
            self.name("the input has several values, and the snippet only the first, for".to_owned(), name);
        }
    }

    /// For a setting of RKE2 that k3s lacks.
    fn add_as_entry(&mut self, component: Component, flag: &str, value: &str) {
        if self.sets(component, flag) {
            return;
        }
        self.add_entry(
            component,
            &format!("{flag}={}", if flag == "cloud-provider" { "external" } else { value }),
        );
        let has_log = self.request.portable.iter().any(|own| own.value.starts_with("audit-log-path="));
        if flag == "audit-policy-file" && !has_log {
            let path = format!("{}/server/logs/audit.log", self.config.data_dir());
            for (name, value) in [("path", &*path), ("maxage", "30"), ("maxbackup", "10"), ("maxsize", "100")]
            {
                if !self.sets(component, &format!("audit-log-{name}")) {
                    self.add_entry(component, &format!("audit-log-{name}={value}"));
                }
            }
        }
    }

    /// Returns its path. Files are shown among the notes, so the user copies one that has a secret.
    fn add_file(&mut self, name: &str, content: &Node) -> String {
        let path = format!("{}/{name}", self.folder());
        let text = match content.text() {
            Some(text) => format!("{}\n", text.trim_end()),
            None if content.weight(limits::NESTING).is_some_and(|weight| weight < 100_000) => {
                spell::block(content, 0)
            }
            None => String::new(),
        };
        let is_secret =
            name.ends_with(".key") || text.contains(" secret:") || !secrets::find(&text).is_empty();
        if is_secret || content.is_unknown() || text.trim().is_empty() {
            let reason = if is_secret { "has a secret" } else { "can't be built from the input" };
            self.notes.push(format!(
                "{} {reason}, so copy its content from your config to each server",
                quote(&path)
            ));
        } else {
            self.files.push(Source::new(&path, text));
        }
        path
    }

    /// Adds what the settings so far depend on.
    pub fn complete(&mut self) {
        let (config, distribution) = (&self.config, self.distribution());
        if config.set("datastore-endpoint").is_some() {
            self.notes.push(
                "`datastore-endpoint` names the old cluster's store, which a second cluster must not share"
                    .to_owned(),
            );
        } else if config.set("etcd-arg").is_some()
            && config.set("cluster-init").is_none()
            && self.has("cluster-init")
        {
            self.add("cluster-init", "true");
            self.notes.push(
                "`cluster-init` makes k3s run etcd; on further servers, set `server` instead".to_owned(),
            );
        }
        for (given, lacking, ranges) in [
            ("cluster-cidr", "service-cidr", "10.43.0.0/16,fd00:43::/112"),
            ("service-cidr", "cluster-cidr", "10.42.0.0/16,fd00:42::/56"),
        ] {
            let given = Vec::from_iter(self.config.parts(given).iter().map(|(range, _)| (*range).to_owned()));
            if network::is_dual_stack(&given) && self.config.set(lacking).is_none() {
                let mut ranges: Vec<&str> = ranges.split(',').collect();
                ranges.rotate_left(usize::from(network::is_ipv6(&given[0])));
                self.add(lacking, &ranges.join(","));
                self.notes.push(format!(
                    "`{lacking}` is added, because both ranges must have the same IP families"
                ));
            }
        }
        let has_cloud = self.config.text("cloud-provider-name") == Some("external")
            || self.config.entries(Component::Kubelet).any(|item| item.text == "cloud-provider=external");
        if has_cloud && self.config.set("disable-cloud-controller").is_none() {
            self.add("disable-cloud-controller", "true");
            self.notes.push(format!(
                "{distribution}'s own cloud controller is turned off, so install your provider's"
            ));
        }
    }
}
