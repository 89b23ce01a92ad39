//! Schemas of the configuration kinds, from the Go types that decode them.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::go_types::{Executable, Type, kind};

pub struct Source {
    pub table: &'static str,
    program: &'static str,
    /// API group, shortened Go package, and kinds. `Kind=GoType` where the two names differ,
    /// and `Kind@v1` where the group has only that version.
    groups: &'static [(&'static str, &'static str, &'static str)],
}

pub const SOURCES: &[Source] = &[
    Source {
        table: "kubeadm",
        program: "kubeadm",
        groups: &[(
            "kubeadm.k8s.io",
            "kubeadm",
            "InitConfiguration ClusterConfiguration JoinConfiguration ResetConfiguration UpgradeConfiguration",
        )],
    },
    Source {
        table: "kubelet",
        program: "kubelet",
        groups: &[("kubelet.config.k8s.io", "kubelet", "KubeletConfiguration")],
    },
    Source {
        table: "kube-proxy",
        program: "kube-proxy",
        groups: &[("kubeproxy.config.k8s.io", "kube-proxy", "KubeProxyConfiguration")],
    },
    Source {
        table: "kube-scheduler",
        program: "kube-scheduler",
        groups: &[(
            "kubescheduler.config.k8s.io",
            "kube-scheduler",
            "KubeSchedulerConfiguration DefaultPreemptionArgs DynamicResourcesArgs InterPodAffinityArgs \
             NodeAffinityArgs NodeResourcesBalancedAllocationArgs NodeResourcesFitArgs \
             PodTopologySpreadArgs VolumeBindingArgs",
        )],
    },
    Source { table: "pod", program: "kubelet", groups: &[("", "core", "Pod")] },
    Source {
        table: "kube-apiserver",
        program: "kube-apiserver",
        groups: &[
            (
                "apiserver.config.k8s.io",
                "apiserver",
                "AdmissionConfiguration@v1 AuthenticationConfiguration AuthorizationConfiguration \
                 EncryptionConfiguration TracingConfiguration",
            ),
            ("apiserver.k8s.io", "apiserver", "AdmissionConfiguration@v1alpha1 EgressSelectorConfiguration"),
            ("", "apiserver", "EncryptionConfig=EncryptionConfiguration"),
            (
                "apiserver.config.k8s.io",
                "apiserver/webhook/webhookadmission",
                "WebhookAdmissionConfiguration=WebhookAdmission@v1",
            ),
            (
                "apiserver.config.k8s.io",
                "apiserver/resourcequota",
                "ResourceQuotaConfiguration=Configuration@v1",
            ),
            ("eventratelimit.admission.k8s.io", "eventratelimit", "Configuration"),
            ("audit.k8s.io", "apiserver/audit", "Policy"),
            ("pod-security.admission.config.k8s.io", "pod-security-admission", "PodSecurityConfiguration"),
        ],
    },
];

const API_VERSIONS: [&str; 8] =
    ["v1", "v1alpha1", "v1alpha2", "v1beta1", "v1beta2", "v1beta3", "v1beta4", "v1beta5"];

/// Package path segments that don't help to tell packages apart.
const IGNORED_SEGMENTS: [&str; 11] = [
    "k8s.io",
    "kubernetes",
    "apimachinery",
    "cmd",
    "app",
    "pkg",
    "api",
    "apis",
    "config",
    "plugin",
    "admission",
];

pub fn read(folder: &Path, source: &Source) -> Result<Vec<String>> {
    let path = folder.join(source.program);
    let bytes = std::fs::read(&path).with_context(|| format!("can't read {}", path.display()))?;
    let mut walk = Walk { executable: Executable::parse(&bytes)?, seen: HashSet::new(), rows: Vec::new() };
    let structs: BTreeMap<String, Type> = walk.executable.structs().map(|of| (walk.name(of), of)).collect();
    for (group, package, kinds) in source.groups {
        for (version, kind) in API_VERSIONS.iter().flat_map(|v| kinds.split(' ').map(move |kind| (v, kind))) {
            let (kind, only) = kind.split_once('@').unwrap_or((kind, version));
            let (kind, go_name) = kind.split_once('=').unwrap_or((kind, kind));
            if let Some(&root) =
                structs.get(&format!("{package}/{version}.{go_name}")).filter(|_| only == *version)
            {
                let name = walk.describe(root)?;
                let api_version =
                    if group.is_empty() { version.to_string() } else { format!("{group}/{version}") };
                walk.rows.push(format!("@{kind}\t{api_version}\t{name}"));
            }
        }
    }
    Ok(walk.rows)
}

struct Walk<'a> {
    executable: Executable<'a>,
    seen: HashSet<Type>,
    rows: Vec<String>,
}

impl<'a> Walk<'a> {
    /// The type's columns. Adds the rows of every struct that it reaches.
    fn describe(&mut self, of: Type) -> Result<String> {
        let go = &self.executable;
        if go.has_pointer_method(of, "UnmarshalJSON") || go.has_pointer_method(of, "UnmarshalText") {
            return custom_type(&self.name(of)).map(str::to_owned);
        }
        Ok(match go.kind(of) {
            kind::POINTER => self.describe(go.element(of))?,
            kind::SLICE if go.kind(go.element(of)) == kind::UINT8 => "bytes".into(),
            kind::SLICE => format!("list\t{}", self.describe(go.element(of))?),
            kind::MAP => format!("map\t{}", self.describe(go.element(of))?),
            kind::STRUCT => self.describe_struct(of)?,
            kind::INTERFACE => "any".into(),
            1 => "bool".into(),
            2 | 6 => "int64".into(),
            5 => "int32".into(),
            10 => "uint32".into(),
            13 | 14 => "float".into(),
            24 => "string".into(),
            other => bail!("{} has the Go kind {other}, which is not supported yet", self.name(of)),
        })
    }

    fn describe_struct(&mut self, of: Type) -> Result<String> {
        let name = self.name(of);
        if self.seen.insert(of) {
            for (key, field) in self.json_fields(of) {
                let columns = self.describe(field)?;
                self.rows.push(format!("{name}\t{key}\t{columns}"));
            }
        }
        Ok(name)
    }

    fn json_fields(&self, of: Type) -> BTreeMap<&'a str, Type> {
        let go = &self.executable;
        let (mut own, mut inherited) = (BTreeMap::new(), BTreeMap::new());
        for field in go.fields(of) {
            let tag = field.tag.split_once("json:\"").map_or("", |(_, rest)| rest);
            let key = tag.split([',', '"']).next().unwrap_or_default();
            let target = if go.kind(field.of) == kind::POINTER { go.element(field.of) } else { field.of };
            if field.embedded && key.is_empty() && go.kind(target) == kind::STRUCT {
                inherited.extend(self.json_fields(target));
            } else if field.exported && key != "-" {
                own.insert(if key.is_empty() { field.name } else { key }, field.of);
            }
        }
        inherited.extend(own);
        inherited
    }

    fn name(&self, of: Type) -> String {
        let mut segments: Vec<&str> = Vec::new();
        for segment in self.executable.package(of).split('/') {
            if !IGNORED_SEGMENTS.contains(&segment) && !segments.contains(&segment) {
                segments.push(segment);
            }
        }
        format!("{}.{}", segments.join("/"), self.executable.name(of))
    }
}

/// A type with a custom decoder can't be described by its fields.
fn custom_type(name: &str) -> Result<&'static str> {
    Ok(match name.rsplit('.').next().unwrap_or_default() {
        "Duration" => "duration",
        "TimeOrMetaDuration" => "duration-or-int",
        "Time" => "time",
        "FieldsV1" => "any",
        "Quantity" | "QuantityValue" => "quantity",
        "IntOrString" => "int-or-string",
        "RawExtension" | "Unknown" => "embedded",
        "BootstrapTokenString" => "bootstrap-token",
        _ => bail!("{name} has a custom decoder: add it to `custom_type`"),
    })
}
