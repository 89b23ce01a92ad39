//! Which of Cluster API's fields a link may keep.

use crate::installers::kubeadm;
use crate::installers::kubeadm::contents::patched_kind;
use crate::model::Content::{self, Environment, Fields, File, Harmless, Patch, Script, Secret, Variable};
use crate::model::{Contents, OBJECT};

pub static CONTENTS: Contents = Contents::new(&[OBJECT, kubeadm::contents::FIELDS, CONFIG, MACHINES, CLASS]);

const CONFIG: &[(Content, &str)] = &[
    (File(patched_kind), "content"),
    (Script, "preKubeadmCommands postKubeadmCommands bootCommands additionalConfig exec.args exec.command"),
    (Environment, "exec.env"),
    (Secret, "passwd authProvider.config"),
    (
        Harmless,
        "cluster.server contentFormat device encoding filesystem format homeDir label ntp.servers owner partition \
         permissions primaryGroup replaceFS secret.key shell tableType tlsServerName",
    ),
];

pub const MACHINES: &[(Content, &str)] = &[(
    Harmless,
    "apiGroup cidrBlocks class classNamespace conditionType dataSecretName deletePolicy failureDomain \
     failureDomains host matchLabels.* maxUnhealthy minHealthyPeriod nodeDeletionTimeout nodeDrainTimeout \
     nodeStartupTimeout nodeVolumeDetachTimeout polarity propagation retryPeriod serviceDomain template timeout \
     timeoutForControlPlane type unhealthyConditions.status unhealthyInRange unhealthyMachineConditions.status \
     unhealthyNodeConditions.status unhealthyRange version",
)];

const CLASS: &[(Content, &str)] = &[
    (Patch("selector.kind"), "jsonPatches"),
    (Variable, "variables.value overrides.value default example"),
    // A variable's property can have any name.
    (Fields, "properties.*"),
    (
        Harmless,
        "definitionFrom discoverVariablesExtension enabledIf enum generateExtension generatePatchesExtension \
         generateUpgradePlanExtension kubernetesVersions messageExpression names pattern reason required rule \
         validateExtension validateTopologyExtension",
    ),
];
