//! Writes a flag as a setting if there is one, and otherwise as entries.

use super::{HAS_SECRET, Writer, etcd, has_secret};
use crate::base::Component::{self, ApiServer, ControllerManager, Etcd, Kubelet, Proxy};
use crate::catalog::{Absence, Program, Repeat};
use crate::installers::k3s::mounts::extra_mounts_key;
use crate::installers::k3s::release::RELEASES;
use crate::syntax::placeholder;

/// Each setting, and a flag that it gives. `cluster-dns` is not here: it also moves the DNS Service, and
/// the flag often names a cache on the node.
pub const SETTINGS: [(&str, Component, &str); 16] = [
    ("service-cidr", ApiServer, "service-cluster-ip-range"),
    ("service-cidr", ControllerManager, "service-cluster-ip-range"),
    ("cluster-cidr", ControllerManager, "cluster-cidr"),
    ("cluster-cidr", Proxy, "cluster-cidr"),
    ("cluster-domain", Kubelet, "cluster-domain"),
    ("service-node-port-range", ApiServer, "service-node-port-range"),
    ("pause-image", Kubelet, "pod-infra-container-image"),
    ("audit-policy-file", ApiServer, "audit-policy-file"),
    ("pod-security-admission-config-file", ApiServer, "admission-control-config-file"),
    ("cloud-provider-name", Kubelet, "cloud-provider"),
    ("cloud-provider-name", ControllerManager, "cloud-provider"),
    ("cloud-provider-name", ApiServer, "cloud-provider"),
    ("datastore-endpoint", ApiServer, "etcd-servers"),
    ("datastore-cafile", ApiServer, "etcd-cafile"),
    ("datastore-certfile", ApiServer, "etcd-certfile"),
    ("datastore-keyfile", ApiServer, "etcd-keyfile"),
];

/// The program can't run the cluster with another value for these. It signs each kind of certificate with
/// flags that conflict with the two general ones.
const MANAGED: &str = "advertise-client-urls bootstrap-kubeconfig cluster-signing-cert-file cluster-signing-key-file \
    container-runtime-endpoint data-dir initial-advertise-peer-urls kubeconfig listen-client-urls listen-peer-urls \
    pod-manifest-path";

impl Writer<'_> {
    pub fn add_flag(&mut self, component: Component, name: &str, values: &[String]) {
        let is_built_in = |value: &String| !matches!(&**value, "" | "external") && !placeholder::is_in(value);
        if name == "cloud-provider" && values.last().is_some_and(is_built_in) {
            self.notes
                .push("`--cloud-provider` is now `external`, because built-in providers are gone".to_owned());
            return self.add_flag(component, name, &["external".to_owned()]);
        }
        let (distribution, minor) = (self.distribution(), self.config.release.target.minor());
        let (facts, flag) = (Program::new(component, minor).flag(name), format!("--{name}"));
        let is_single = facts.is_ok_and(|facts| facts.repeat() == Repeat::LastWins);
        let values = if is_single { &values[values.len().saturating_sub(1)..] } else { values };
        let reason = match facts {
            _ if MANAGED.split(' ').any(|own| own == name)
                || (component, name) == (ApiServer, "secure-port") =>
            {
                format!("{distribution} manages them")
            }
            _ if values.iter().any(|value| has_secret(value)) => {
                return self.name(HAS_SECRET.to_owned(), &flag);
            }
            _ if self.add_as_setting(component, name, values) => return,
            _ if component == Etcd => match etcd::entry(self.request, minor, name, &values.join(",")) {
                Ok(entry) => return self.add_entry(component, &entry),
                Err(reason) => reason.to_owned(),
            },
            Err(absence) if absence != Absence::Unsure => {
                format!("{distribution} 1.{minor} does not have them")
            }
            _ => {
                if let Err(Absence::Removed { gone, .. }) =
                    Program::new(component, *RELEASES.end()).flag(name)
                {
                    self.name(format!("before {distribution} 1.{gone}, remove {component}'s"), &flag);
                }
                return self.add_entries(component, name, values);
            }
        };
        self.name(format!("flags of {component} that are left out, because {reason}:"), &flag);
    }

    /// Returns whether a setting now gives the flag this value.
    fn add_as_setting(&mut self, component: Component, name: &str, values: &[String]) -> bool {
        let row = SETTINGS.iter().find(|(_, own, flag)| (*own, *flag) == (component, name));
        let (Some((setting, ..)), [value]) = (row, values) else { return false };
        // That setting also turns the log file on.
        let adds_log = *setting == "audit-policy-file" && !self.sets(ApiServer, "audit-log-path");
        let lacks_store =
            setting.ends_with("file") && name.starts_with("etcd-") && !self.sets(ApiServer, "etcd-servers");
        if !self.has(setting) || value.is_empty() || adds_log || lacks_store {
            return false;
        }
        // The program itself reads a setting's file.
        let value = self.on_host(component, value);
        if self.config.set(setting).is_none() {
            self.add(setting, &value);
        }
        self.config.text(setting) == Some(&value)
    }

    /// Whether the request or an entry sets this flag.
    pub fn sets(&self, component: Component, name: &str) -> bool {
        self.request.values(component, name).is_some()
            || self.config.entries(component).any(|item| item.text.split('=').next() == Some(name))
    }

    /// If the default is among the values, the entries add to it, so that they follow it when it changes.
    fn add_entries(&mut self, component: Component, name: &str, values: &[String]) {
        let default = (values.len() > 1).then(|| self.default_of(component, name)).flatten();
        // Two entries with `-=` would have to be written in reverse.
        let kept = values.iter().take(2).position(|value| Some(value) == default.as_ref());
        for (index, value) in values.iter().enumerate().filter(|(index, _)| Some(*index) != kept) {
            let operator = kept.map_or("", |kept| if index < kept { "-" } else { "+" });
            let value = if self.has(&extra_mounts_key(component)) {
                value.clone()
            } else {
                self.on_host(component, value)
            };
            self.add_entry(component, &format!("{name}{operator}={value}"));
        }
    }
}
