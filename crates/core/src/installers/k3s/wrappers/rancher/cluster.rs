//! The parts of a Rancher cluster that decide its flags, from the object or from Terraform.

use super::roles::Roles;
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::installers::cluster_api;
use crate::installers::k3s::release::{Distribution, Role};
use crate::installers::k3s::settings;
use crate::model::Document;
use crate::schema::Consumer;
use crate::syntax::Node;

pub const CONSUMER: Consumer =
    Consumer { rejects: "Rancher will reject this object", ..cluster_api::CONSUMER };

pub struct Cluster<'a> {
    pub document: &'a Document,
    pub consumer: Consumer,
    pub name: Option<&'a str>,
    pub is_provisioned: bool,
    /// Some settings may be missing.
    pub is_partial: bool,
    /// The global settings, and then those of each selector.
    pub layers: Vec<Layer<'a>>,
    /// Each machine pool's switches for the control plane, etcd and worker roles.
    pub pools: Vec<[&'a Node; 3]>,
    pub local_auth_endpoint: &'a Node,
    pub data_dir: &'a Node,
    pub security_template: &'a Node,
}

/// Settings, and the machines that get them.
pub struct Layer<'a> {
    pub settings: Node,
    /// Missing if they are for all machines.
    pub selector: &'a Node,
}

impl<'a> Cluster<'a> {
    pub fn of_object(document: &'a Document) -> Self {
        let (spec, config) = (document.root.get("spec"), document.root.at("spec.rkeConfig"));
        let selected = config.get("machineSelectorConfig");
        let layer = |item: &'a Node| match item.is_unknown() {
            true => Layer { settings: item.clone(), selector: Node::MISSING },
            false => {
                Layer { settings: item.get("config").clone(), selector: item.get("machineLabelSelector") }
            }
        };
        let global = if config.is_unknown() { config } else { config.get("machineGlobalConfig") };
        let mut layers = vec![Layer { settings: global.clone(), selector: Node::MISSING }];
        layers.extend(selected.items().iter().chain(selected.is_unknown().then_some(selected)).map(layer));
        let roles =
            |pool: &'a Node| ["controlPlaneRole", "etcdRole", "workerRole"].map(|role| pool.get(role));
        Self {
            document,
            consumer: CONSUMER,
            name: document.name(),
            is_provisioned: !config.is_null() || document.partial,
            is_partial: document.partial,
            layers,
            pools: config.get("machinePools").items().iter().map(roles).collect(),
            local_auth_endpoint: spec.at("localClusterAuthEndpoint.enabled"),
            data_dir: config.at("dataDirectories.k8sDistro"),
            security_template: spec.get("defaultPodSecurityAdmissionConfigurationTemplateName"),
        }
    }

    pub fn settings(&self) -> impl Iterator<Item = &Node> {
        self.layers.iter().map(|layer| &layer.settings)
    }

    /// The roles of its pools. If a placeholder hides those of one, a machine that each selector needs is assumed too.
    pub fn all_roles(&self) -> Vec<Roles> {
        let mut all = Roles::of_pools(&self.pools);
        let has_hidden_pool = self.pools.iter().flatten().any(|switch| switch.is_unknown());
        for layer in self.layers.iter().filter(|_| has_hidden_pool) {
            let suits = |roles: &Roles| {
                layer.matches(*roles) != Some(false) && (roles.control_plane || !layer.is_for_servers())
            };
            if !all.iter().any(suits)
                && let Some(roles) = Roles::every().find(suits)
            {
                all.insert(all.len() - 1, roles);
            }
        }
        all
    }

    /// One machine for each set of roles. A selector that roles don't decide gets one more, which is taken to match it.
    pub fn machines(&self, all_roles: &[Roles], problems: &mut Problems) -> Vec<(Roles, Option<usize>)> {
        let mut machines: Vec<_> = all_roles.iter().map(|roles| (*roles, None)).collect();
        for (index, layer) in self.layers.iter().enumerate() {
            let mut candidates = all_roles.iter().filter(|roles| layer.matches(**roles).is_none());
            let roles = if layer.is_for_servers() { candidates.next() } else { candidates.next_back() };
            let Some(roles) = roles else { continue };
            let message =
                "the input does not show which machines have these labels, so they are listed separately";
            problems
                .at(Code::Unresolved, layer.selector, message)
                .hides(UncheckedKind::Value, "which machines this selector matches");
            machines.push((*roles, Some(index)));
        }
        machines
    }
}

impl Layer<'_> {
    /// `None` if that depends on more than the machine's roles.
    pub fn matches(&self, roles: Roles) -> Option<bool> {
        roles.fit(self.selector)
    }

    fn is_for_servers(&self) -> bool {
        let mut known = self.settings.entries().iter().filter_map(|entry| settings::find(&entry.name));
        known.any(|setting| !Distribution::ALL.iter().any(|one| setting.was_ever_in(*one, Role::Agent)))
    }
}
