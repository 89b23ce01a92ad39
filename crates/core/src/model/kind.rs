//! The kinds that kubeargs reads.

use crate::diagnostic::wording::nearest;
use crate::schema::{self, Schema};
use crate::syntax::Node;

pub struct Kind {
    pub name: &'static str,
    pub group: &'static str,
    pub family: Family,
    /// `None` for a neighbour that is only consulted, and counts as skipped.
    pub schema: Option<&'static Schema>,
    /// The field that names the Kubernetes version.
    pub version_path: &'static str,
}

/// The installer that takes a kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Kubeadm,
    ClusterApi,
    ComponentConfig,
    StaticPod,
    ServerFile,
    Rke,
    Terraform,
}

const fn kubeadm(name: &'static str, version_path: &'static str) -> Kind {
    Kind {
        name,
        group: "kubeadm.k8s.io",
        family: Family::Kubeadm,
        schema: Some(&schema::KUBEADM),
        version_path,
    }
}

const fn component(name: &'static str, group: &'static str, schema: &'static Schema) -> Kind {
    Kind { name, group, family: Family::ComponentConfig, schema: Some(schema), version_path: "" }
}

const fn server_file(name: &'static str, group: &'static str) -> Kind {
    Kind { name, group, family: Family::ServerFile, schema: Some(&schema::API_SERVER), version_path: "" }
}

const SERVER_GROUP: &str = "apiserver.config.k8s.io";

const fn cluster_api(name: &'static str, group: &'static str, version_path: &'static str) -> Kind {
    Kind { name, group, family: Family::ClusterApi, schema: Some(&schema::CLUSTER_API), version_path }
}

const fn neighbour(name: &'static str, version_path: &'static str) -> Kind {
    Kind { name, group: "cluster.x-k8s.io", family: Family::ClusterApi, schema: None, version_path }
}

static KINDS: &[Kind] = &[
    kubeadm("ClusterConfiguration", "kubernetesVersion"),
    kubeadm("InitConfiguration", ""),
    Kind { schema: None, ..kubeadm("patch", "") },
    kubeadm("JoinConfiguration", ""),
    kubeadm("ResetConfiguration", ""),
    kubeadm("UpgradeConfiguration", ""),
    component("KubeletConfiguration", "kubelet.config.k8s.io", &schema::KUBELET),
    component("KubeProxyConfiguration", "kubeproxy.config.k8s.io", &schema::PROXY),
    component("KubeSchedulerConfiguration", "kubescheduler.config.k8s.io", &schema::SCHEDULER),
    cluster_api("KubeadmControlPlane", "controlplane.cluster.x-k8s.io", "spec.version"),
    cluster_api("KubeadmControlPlaneTemplate", "controlplane.cluster.x-k8s.io", ""),
    cluster_api("KubeadmConfig", "bootstrap.cluster.x-k8s.io", ""),
    cluster_api("KubeadmConfigTemplate", "bootstrap.cluster.x-k8s.io", ""),
    cluster_api("Cluster", "cluster.x-k8s.io", "spec.topology.version"),
    cluster_api("ClusterClass", "cluster.x-k8s.io", ""),
    Kind { name: "Pod", group: "", family: Family::StaticPod, schema: Some(&schema::POD), version_path: "" },
    server_file("EncryptionConfiguration", SERVER_GROUP),
    server_file("EncryptionConfig", ""),
    server_file("AdmissionConfiguration", SERVER_GROUP),
    server_file("AuthenticationConfiguration", SERVER_GROUP),
    server_file("AuthorizationConfiguration", SERVER_GROUP),
    server_file("TracingConfiguration", SERVER_GROUP),
    server_file("WebhookAdmissionConfiguration", SERVER_GROUP),
    server_file("ResourceQuotaConfiguration", SERVER_GROUP),
    server_file("EgressSelectorConfiguration", "apiserver.k8s.io"),
    server_file("Policy", "audit.k8s.io"),
    server_file("PodSecurityConfiguration", "pod-security.admission.config.k8s.io"),
    server_file("Configuration", "eventratelimit.admission.k8s.io"),
    Kind {
        name: "cluster.yml",
        group: "",
        family: Family::Rke,
        schema: Some(&schema::RKE),
        version_path: "kubernetes_version",
    },
    Kind {
        name: "rancher2_cluster",
        group: "",
        family: Family::Terraform,
        schema: Some(&schema::TERRAFORM),
        version_path: "",
    },
    neighbour("Machine", "spec.version"),
    neighbour("MachineSet", "spec.template.spec.version"),
    neighbour("MachineDeployment", "spec.template.spec.version"),
    neighbour("MachinePool", "spec.template.spec.version"),
];

impl Kind {
    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name == name)
    }

    pub fn has_header(&self) -> bool {
        !matches!(self.family, Family::Rke | Family::Terraform)
    }

    /// The known kind that a misspelt name in one of our groups stands for.
    pub fn near(name: &str, api_version: &str) -> Option<&'static str> {
        let of_group = KINDS.iter().filter(|kind| {
            kind.schema.is_some() && !kind.group.is_empty() && kind.group == group_of(api_version)
        });
        nearest(name, of_group.map(|kind| kind.name))
    }

    /// Whether a document with this kind's name is ours, and not another project's.
    pub fn claims(&self, api_version: Option<&str>, root: &Node) -> bool {
        if self.family == Family::StaticPod {
            return crate::installers::static_pod::components(root).next().is_some();
        }
        // Many projects have kinds of these names.
        let telling_fields: &[&str] = match self.name {
            "Cluster" => &["spec.clusterNetwork", "spec.controlPlaneRef", "spec.topology"],
            "Policy" => &["rules", "omitStages"],
            "Configuration" => &["limits"],
            _ => &[],
        };
        let is_telling =
            telling_fields.is_empty() || telling_fields.iter().any(|path| root.at(path).is_written());
        let Some(group) = api_version.map(group_of) else { return is_telling };
        if group == self.group || self.family == Family::ClusterApi && group.ends_with("cluster.x-k8s.io") {
            return true;
        }
        let is_kubernetes = group.is_empty() || group.ends_with(".k8s.io");
        is_telling && (is_kubernetes || nearest(group, [self.group]).is_some())
    }
}

pub fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}
