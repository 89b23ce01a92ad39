//! Writes the settings that the input's own fields amount to.

use super::Writer;
use super::flags::SETTINGS;
use crate::base::Component;
use crate::installers::k3s::network;
use crate::installers::k3s::settings::{self, Takes};
use crate::model::Setting;

/// The starts of the names of settings that don't suit another cluster or program, or all of its nodes.
const NOT_SHARED: &str = "advertise-address agent-token bind-address cluster-reset config data-dir etcd-s3 node- \
    server token vpn-auth with-node-id";

impl Writer<'_> {
    pub fn add_portable(&mut self, setting: &Setting) {
        let (mut value, distribution) = (setting.value.clone(), self.distribution());
        let name = match setting.name {
            "cni" | "flannel-backend" if value == "none" => {
                if self.has("cni") {
                    "cni"
                } else {
                    "flannel-backend"
                }
            }
            name => name,
        };
        if let Some(component) = settings::component_of(name) {
            // A flag that the user wrote wins.
            let flag = value.split('=').next().unwrap_or_default();
            if self.request.values(component, flag).is_some() {
                return;
            }
        }
        let as_flag = SETTINGS.iter().find(|(own, ..)| *own == name);
        if let Some((file, content)) = setting.file.as_ref().filter(|_| self.has(name) || as_flag.is_some()) {
            value += &self.add_file(name, file, content);
        }
        if value.starts_with("<from the ") {
            self.name(
                "the input only refers to the values of these settings, so fill them in:".to_owned(),
                name,
            );
        }
        let takes_list =
            settings::find(name).is_some_and(|own| own.takes == Takes::List) && name != "service-cidr";
        let is_own_add_on = name != "disable" || value.starts_with("rke2-") == self.config.release.is_rke2();
        if NOT_SHARED.split(' ').any(|start| name.starts_with(start)) {
            self.name(
                "settings that are left out, because they belong to one node or cluster:".to_owned(),
                name,
            );
        } else if name == "secrets-encryption" && self.config.release.is_rke2() {
            self.notes.extend((!setting.field.is_none()).then(|| "RKE2 always encrypts Secrets".to_owned()));
        } else if name == "cluster-init" && setting.field.is_none() {
            // `complete` adds it, unless there is another datastore.
        } else if name == "cluster-init" && self.config.release.is_rke2() {
            self.notes.push("RKE2 runs etcd without `cluster-init`".to_owned());
        } else if name == "profile" && value.starts_with("cis") && !self.has(name) {
            self.notes.push(
                "k3s has no `profile`, so set up `protect-kernel-defaults`, auditing, Pod Security and network \
                 policies yourself"
                    .to_owned(),
            );
        } else if !self.has(name)
            && let Some((_, component, flag)) = as_flag
        {
            self.add_as_entry(*component, flag, &value);
        } else if !is_own_add_on {
            self.name(
                format!("items of `disable` that are left out, because {distribution} has no such name:"),
                &value,
            );
        } else if !self.has(name) {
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
        if flag == "audit-policy-file" {
            let path = format!("{}/server/logs/audit.log", self.config.data_dir());
            for (name, value) in [("path", &*path), ("maxage", "30"), ("maxbackup", "10"), ("maxsize", "100")]
            {
                let flag = format!("audit-log-{name}");
                let is_carried = self.request.portable.iter().any(|own| own.value.starts_with(&flag));
                if !is_carried && !self.sets(component, &flag) {
                    self.add_entry(component, &format!("{flag}={value}"));
                }
            }
        }
    }

    /// Adds what the settings so far depend on.
    pub fn complete(&mut self) {
        let (config, distribution) = (&self.config, self.distribution());
        if config
            .entries(Component::ApiServer)
            .any(|item| item.text.starts_with("encryption-provider-config="))
        {
            self.notes.push(format!(
                "with your own `--encryption-provider-config`, `{} secrets-encrypt` does not manage the keys",
                distribution.program()
            ));
        }
        let is_unasked = |own: &Setting| own.name == "cluster-init" && own.field.is_none();
        if config.set("datastore-endpoint").is_some() {
            self.notes.push(
                "`datastore-endpoint` names the old cluster's store, which a second cluster must not share"
                    .to_owned(),
            );
        } else if self.has("cluster-init")
            && (config.set("etcd-arg").is_some() && config.set("cluster-init").is_none()
                || self.request.portable.iter().any(is_unasked))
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
