//! What v1beta2 changed in each kind, as rules that are applied in order.

use super::tree::join;
use crate::installers::cluster_api::moves::{Form, In, MOVES, REMOVED};
use crate::installers::kubeadm::kinds::ARGS_PATHS;
use Change::{ApiGroup, Args, Gone, GoneIfEmpty, Seconds, SecondsToo, Strategy, To};

pub struct Rule {
    /// What the other paths are relative to. `*` is each item of a list.
    pub owner: String,
    pub from: String,
    pub to: String,
    pub change: Change,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    To,
    Seconds,
    /// As `Seconds`, but the field stays for the next rule.
    SecondsToo,
    ApiGroup,
    /// A map of flags becomes a list.
    Args,
    /// A rollout strategy needs its `type`.
    Strategy,
    Gone(&'static str),
    GoneIfEmpty,
}

type Row = (&'static str, &'static str, Change);

const NO_SUCH_FIELD: Change = Gone("v1beta2 has no such field");

const REFERENCE: &[Row] = &[
    ("namespace", "", Gone("a reference in v1beta2 is always to the object's own namespace")),
    ("uid", "", NO_SUCH_FIELD),
    ("resourceVersion", "", NO_SUCH_FIELD),
    ("fieldPath", "", NO_SUCH_FIELD),
];

const DELETION: &[Row] = &[
    ("nodeDrainTimeout", "deletion/nodeDrainTimeoutSeconds", Seconds),
    ("nodeVolumeDetachTimeout", "deletion/nodeVolumeDetachTimeoutSeconds", Seconds),
    ("nodeDeletionTimeout", "deletion/nodeDeletionTimeoutSeconds", Seconds),
];

const HEALTH_CHECK: &[Row] = &[
    ("nodeStartupTimeout", "checks/nodeStartupTimeoutSeconds", Seconds),
    ("unhealthyConditions", "checks/unhealthyNodeConditions", To),
    ("unhealthyMachineConditions", "checks/unhealthyMachineConditions", To),
    ("maxUnhealthy", "remediation/triggerIf/unhealthyLessThanOrEqualTo", To),
    ("unhealthyRange", "remediation/triggerIf/unhealthyInRange", To),
    ("remediationTemplate", "remediation/templateRef", To),
];

const ROLLOUT: &[Row] = &[
    ("strategy/rollingUpdate/deletePolicy", "deletion/order", To),
    ("strategy/rollingUpdate", "", GoneIfEmpty),
    ("strategy/remediation", "", GoneIfEmpty),
    ("strategy", "rollout/strategy", To),
    ("rollout/strategy", "", Strategy),
];

const MIN_READY: Row = ("minReadySeconds", "template/spec/minReadySeconds", To);
const MACHINE_NAMING: Row = ("machineNamingStrategy", "machineNaming", To);
const NAMING: Row = ("namingStrategy", "naming", To);
const DEFINITION_FROM: Row = ("definitionFrom", "", NO_SUCH_FIELD);

pub fn of(kind: &str) -> Vec<Rule> {
    let mut rules = Rules(Vec::new());
    rules.add("", &[("status", "", Gone("its schema has changed"))]);
    match kind {
        "KubeadmControlPlane" => rules.control_plane("spec"),
        "KubeadmControlPlaneTemplate" => rules.control_plane("spec/template/spec"),
        "KubeadmConfig" => rules.config("spec"),
        "KubeadmConfigTemplate" => rules.config("spec/template/spec"),
        "Cluster" => rules.cluster(),
        "ClusterClass" => rules.class(),
        "Machine" => rules.machine("spec"),
        "MachineSet" => rules.machines(&[("deletePolicy", "deletion/order", To), MACHINE_NAMING]),
        "MachinePool" => {
            rules.machines(&[("strategy", "", NO_SUCH_FIELD), ("failureDomains", "", GoneIfEmpty)])
        }
        "MachineDeployment" => {
            rules.machines(&[
                MACHINE_NAMING,
                ("progressDeadlineSeconds", "", NO_SUCH_FIELD),
                ("revisionHistoryLimit", "", NO_SUCH_FIELD),
                ("rolloutAfter", "rollout/after", To),
                ("strategy/remediation", "remediation", To),
            ]);
            rules.add("spec", ROLLOUT);
        }
        "MachineHealthCheck" => rules.health_check("spec"),
        _ => {}
    }
    rules.0
}

struct Rules(Vec<Rule>);

impl Rules {
    fn add(&mut self, owner: &str, rows: &[(&str, &str, Change)]) {
        for &(from, to, change) in rows {
            let [owner, from, to] = [owner, from, to].map(|path| path.replace('.', "/"));
            self.0.push(Rule { owner, from, to, change });
        }
    }

    fn moves(&mut self, owner: &str, place: In) {
        for (index, &(_, from, to, form)) in MOVES.iter().enumerate().filter(|(_, row)| row.0 == place) {
            let change = match form {
                Form::Seconds if MOVES.get(index + 1).is_some_and(|next| next.1 == from) => SecondsToo,
                Form::Seconds => Seconds,
                _ => To,
            };
            self.add(owner, &[(from, to, change)]);
        }
    }

    fn config(&mut self, spec: &str) {
        for (_, path) in ARGS_PATHS {
            let is_kubelet = path.starts_with("nodeRegistration");
            let sections: &[&str] = if is_kubelet {
                &["initConfiguration", "joinConfiguration"]
            } else {
                &["clusterConfiguration"]
            };
            sections.iter().for_each(|section| self.add(&join(spec, section), &[(path, "", Args)]));
        }
        self.moves(spec, In::Config);
        self.add(&join(spec, "initConfiguration/bootstrapTokens/*"), &[("ttl", "ttlSeconds", Seconds)]);
        self.add(spec, &REMOVED.map(|(path, reason)| (path, "", Gone(reason))));
        for section in ["clusterConfiguration", "initConfiguration", "joinConfiguration"] {
            self.add(&join(spec, section), &[("apiVersion", "", NO_SUCH_FIELD), ("kind", "", NO_SUCH_FIELD)]);
        }
    }

    fn control_plane(&mut self, spec: &str) {
        self.config(&join(spec, "kubeadmConfigSpec"));
        self.group_reference(&join(spec, "machineTemplate/infrastructureRef"));
        self.moves(spec, In::ControlPlane);
        self.add(
            spec,
            &[
                ("rollout/strategy", "", Strategy),
                ("remediation/retryPeriod", "remediation/retryPeriodSeconds", Seconds),
                ("remediation/minHealthyPeriod", "remediation/minHealthyPeriodSeconds", Seconds),
            ],
        );
    }

    fn group_reference(&mut self, path: &str) {
        self.add(path, &[("apiVersion", "apiGroup", ApiGroup)]);
        self.add(path, REFERENCE);
    }

    fn template_reference(&mut self, owner: &str) {
        self.add(owner, &[("ref", "templateRef", To)]);
        self.add(&join(owner, "templateRef"), REFERENCE);
    }

    fn machine(&mut self, spec: &str) {
        self.group_reference(&join(spec, "bootstrap/configRef"));
        self.group_reference(&join(spec, "infrastructureRef"));
        self.add(spec, DELETION);
        self.add(
            spec,
            &["version", "providerID", "failureDomain", "readinessGates"].map(|name| (name, "", GoneIfEmpty)),
        );
    }

    fn machines(&mut self, own: &[Row]) {
        self.machine("spec/template/spec");
        self.add("spec", &[MIN_READY, ("template/metadata", "", GoneIfEmpty)]);
        self.add("spec", own);
    }

    fn health_check(&mut self, owner: &str) {
        self.add(owner, HEALTH_CHECK);
        self.add(&join(owner, "remediation/templateRef"), REFERENCE);
        for list in ["checks/unhealthyNodeConditions/*", "checks/unhealthyMachineConditions/*"] {
            self.add(&join(owner, list), &[("timeout", "timeoutSeconds", Seconds)]);
        }
    }

    /// The control plane and the workers, which a class and a topology describe alike.
    fn groups(&mut self, root: &str) -> [String; 3] {
        let groups = ["controlPlane", "workers/machineDeployments/*", "workers/machinePools/*"]
            .map(|path| join(root, path));
        for group in &groups {
            self.add(group, DELETION);
            self.add(
                group,
                &[
                    ("machineHealthCheck", "healthCheck", To),
                    ("healthCheck/enable", "healthCheck/enabled", To),
                ],
            );
            self.health_check(&join(group, "healthCheck"));
        }
        self.add(
            &groups[1],
            &[("strategy/remediation/maxInFlight", "healthCheck/remediation/maxInFlight", To)],
        );
        self.add(&groups[1], ROLLOUT);
        groups
    }

    fn cluster(&mut self) {
        self.group_reference("spec/controlPlaneRef");
        self.group_reference("spec/infrastructureRef");
        self.add(
            "spec/topology",
            &[
                ("class", "classRef/name", To),
                ("classNamespace", "classRef/namespace", To),
                ("rolloutAfter", "", NO_SUCH_FIELD),
            ],
        );
        self.add("spec/topology/variables/*", &[DEFINITION_FROM]);
        for group in self.groups("spec/topology") {
            self.add(&join(&group, "variables/overrides/*"), &[DEFINITION_FROM]);
        }
    }

    fn class(&mut self) {
        let [control_plane, deployments, pools] = self.groups("spec");
        for owner in ["spec/infrastructure", "spec/controlPlane", "spec/controlPlane/machineInfrastructure"] {
            self.template_reference(owner);
        }
        self.add(&control_plane, &[NAMING]);
        for workers in [deployments, pools] {
            self.add(&workers, &[("template/metadata", "metadata", To), NAMING]);
            for part in ["bootstrap", "infrastructure"] {
                self.add(&workers, &[(&join("template", part), part, To)]);
                self.template_reference(&join(&workers, part));
            }
            self.add(&workers, &[("template", "", GoneIfEmpty)]);
        }
        self.add("spec", &[("infrastructureNamingStrategy", "infrastructure/naming", To)]);
        self.add("spec/variables/*", &[("metadata", "deprecatedV1Beta1Metadata", To)]);
        self.add(
            "spec/patches/*/external",
            &[
                ("generateExtension", "generatePatchesExtension", To),
                ("validateExtension", "validateTopologyExtension", To),
            ],
        );
    }
}
