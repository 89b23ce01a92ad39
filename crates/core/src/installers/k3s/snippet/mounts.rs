//! The mounts and variables of RKE2's static Pods. k3s and the kubelet run on the host, and have neither.

use super::Writer;
use crate::base::Component;
use crate::base::go::text::{below, clean_path};
use crate::catalog;
use crate::diagnostic::wording::quote;
use crate::installers::k3s::mounts::extra_mounts_key;

impl Writer<'_> {
    pub fn add_mounts(&mut self, component: Component) {
        let key = extra_mounts_key(component);
        for mount in self.request.mounts_of(component) {
            if !self.has(&key) {
                let start = format!(
                    "{component} runs on the host, so its flags have host paths, and it needs no mount of"
                );
                self.name(start, &mount.host_path);
                continue;
            }
            let mode = if mount.is_read_only() { ":ro" } else { "" };
            self.add(&key, &format!("{}:{}{mode}", mount.host_path, mount.path));
            for option in mount.options.iter().filter(|option| !matches!(option.as_str(), "ro" | "rw")) {
                self.name(
                    format!("RKE2 has no mount option {}, so it is left out for", quote(option)),
                    &mount.path,
                );
            }
        }
    }

    /// Where a flag's path leads on the host. Any other value stays.
    pub fn on_host(&self, component: Component, value: &str) -> String {
        let mounts = self.request.mounts_of(component).filter(|mount| mount.covers(value));
        match mounts.max_by_key(|mount| mount.path.len()) {
            Some(mount) if mount.host_path != mount.path => {
                clean_path(&[&mount.host_path, below(value, &mount.path).unwrap_or_default()].concat())
            }
            _ => value.to_owned(),
        }
    }

    pub fn add_environment(&mut self, component: Component) {
        let key = format!("{component}-extra-env");
        for variable in self.request.environment_of(component) {
            let name = variable.get("name").text_or("");
            let value = variable.get("value").text_or("");
            // With a config file, etcd takes no flag from its environment.
            let flag = name.strip_prefix("ETCD_").unwrap_or_default().to_lowercase().replace('_', "-");
            let is_flag = component == Component::Etcd && catalog::is_flag(&flag);
            if !variable.get("valueFrom").is_null() {
                self.name(format!("there is no `valueFrom`, so {component} does not get"), name);
            } else if is_flag {
                self.add_flag(component, &flag, &[value.to_owned()]);
            } else if self.has(&key) {
                self.add(&key, &format!("{name}={value}"));
            } else {
                let distribution = self.distribution();
                self.name(
                    format!("{component} inherits its environment from the {distribution} service, so set these variables there:"),
                    name,
                );
            }
        }
    }
}
