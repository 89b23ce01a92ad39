//! The documents that kind generates for a node, before any patch. What the user didn't write has no span.

use super::cluster::{Cluster, ClusterNode, IpFamily, chosen_version, kubeadm_api_version, text_or};
use super::settings;
use crate::base::NodeRole;
use crate::base::go::net;
use crate::installers::kubeadm::Host;
use crate::installers::kubeadm::kinds::{CLUSTER, INIT, JOIN, V1BETA4};
use crate::model::{Document, Kind, Options, VersionedKind};
use crate::rules::files::component_config::{KUBELET, PROXY};
use crate::syntax::Node;
use crate::syntax::edit::pair;
use crate::syntax::edit::spell::{list, map, nest, plain, string};

pub static PATCHABLE: [&Kind; 5] = [&CLUSTER, &INIT, &JOIN, &KUBELET, &PROXY];

/// kind's well-known token, which is not a secret.
const TOKEN: &str = "abcdef.0123456789abcdef";

type Fields = Vec<(&'static str, Node)>;

struct Generator<'a> {
    cluster: &'a Cluster<'a>,
    node: &'a ClusterNode<'a>,
    /// The advertised one first.
    addresses: Vec<String>,
}

pub fn documents(cluster: &Cluster, node: &ClusterNode, options: &Options) -> Vec<Document> {
    let generator = Generator { cluster, node, addresses: addresses(cluster, options) };
    let document = |kind: &'static Kind, fields: Fields| {
        let header = [
            ("apiVersion", string(api_version(cluster, kind))),
            ("kind", string(kind.name)),
            ("metadata", nest("name", string("config"))),
        ];
        Document::new(kind, map(header.into_iter().chain(fields)))
    };
    let mut documents = vec![
        document(&CLUSTER, generator.cluster()),
        document(&INIT, generator.init()),
        document(&JOIN, generator.join()),
        document(&KUBELET, generator.kubelet()),
    ];
    documents.extend(cluster.runs_kube_proxy().then(|| document(&PROXY, generator.proxy())));
    documents
}

pub fn api_version(cluster: &Cluster, kind: &Kind) -> &'static str {
    api_version_beside(cluster.kubeadm_api_version(), kind)
}

/// The documents that a patch in this field can be for.
pub fn patch_targets(field: &str, minor: u16, options: &Options) -> Vec<VersionedKind> {
    if field != "kubeadmConfigPatches" {
        return Vec::new();
    }
    let of_kubeadm = kubeadm_api_version(minor, chosen_version(options));
    PATCHABLE.map(|kind| (kind, api_version_beside(of_kubeadm, kind))).into()
}

fn api_version_beside(of_kubeadm: &'static str, kind: &Kind) -> &'static str {
    match kind {
        _ if *kind == KUBELET => "kubelet.config.k8s.io/v1beta1",
        _ if *kind == PROXY => "kubeproxy.config.k8s.io/v1alpha1",
        _ => of_kubeadm,
    }
}

pub fn host(cluster: &Cluster, node: &ClusterNode, options: &Options) -> Host {
    Host {
        name: node.name.clone(),
        address: addresses(cluster, options).swap_remove(0),
        is_ipv6: cluster.advertises_ipv6(),
    }
}

/// The user's node address counts only for its own IP family.
fn addresses(cluster: &Cluster, options: &Options) -> Vec<String> {
    let first_is_ipv6 = cluster.advertises_ipv6();
    let address = |is_ipv6: bool, placeholder: &str| {
        let fits = |given: &&str| net::sloppy_ip(given).map_or(first_is_ipv6, |ip| ip.is_ipv6()) == is_ipv6;
        options.node_ip.as_deref().filter(fits).unwrap_or(placeholder).to_owned()
    };
    let second = || address(!first_is_ipv6, if first_is_ipv6 { "<node-ipv4>" } else { "<node-ipv6>" });
    [address(first_is_ipv6, "<node-ip>")]
        .into_iter()
        .chain((cluster.family == IpFamily::Dual).then(second))
        .collect()
}

impl Generator<'_> {
    fn cluster(&self) -> Fields {
        let cluster = self.cluster;
        let gates = Some(settings::GATES.value(cluster.root))
            .filter(|gates| !gates.is_empty())
            .map(|gates| ("feature-gates", gates));
        let bind =
            |address: &str| (cluster.family == IpFamily::V6).then(|| ("bind-address", address.to_owned()));
        let runtime_config = ("runtime-config", settings::RUNTIME_CONFIG.value(cluster.root));
        let provisioner = ("enable-hostpath-provisioner", "true".to_owned());
        let api_server = [
            ("certSANs", list([string("localhost"), cluster.api_server_address()])),
            ("extraArgs", self.args([Some(runtime_config), gates.clone()])),
        ];
        let version = cluster.target.version;
        vec![
            ("kubernetesVersion", string(&format!("v1.{}.{}", version.minor, version.patch.unwrap_or(0)))),
            ("clusterName", text_or(cluster.root.get("name"), cluster.name())),
            ("controlPlaneEndpoint", self.endpoint()),
            ("apiServer", map(api_server)),
            (
                "controllerManager",
                nest("extraArgs", self.args([gates.clone(), Some(provisioner), bind("::")])),
            ),
            ("scheduler", nest("extraArgs", self.args([gates, bind("::1")]))),
            (
                "networking",
                map([("podSubnet", cluster.pod_subnet()), ("serviceSubnet", cluster.service_subnet())]),
            ),
        ]
    }

    fn init(&self) -> Fields {
        let skipped =
            ["preflight"].into_iter().chain((!self.cluster.runs_kube_proxy()).then_some("addon/kube-proxy"));
        vec![
            ("bootstrapTokens", list([nest("token", string(TOKEN))])),
            ("localAPIEndpoint", self.local_endpoint()),
            ("nodeRegistration", self.registration()),
            ("skipPhases", list(skipped.map(string))),
        ]
    }

    fn join(&self) -> Fields {
        let token = [
            ("apiServerEndpoint", self.endpoint()),
            ("token", string(TOKEN)),
            ("unsafeSkipCAVerification", plain(true)),
        ];
        let mut fields = vec![
            ("nodeRegistration", self.registration()),
            ("discovery", nest("bootstrapToken", map(token))),
            ("skipPhases", list([string("preflight")])),
        ];
        if self.node.role != NodeRole::Worker {
            fields.push(("controlPlane", nest("localAPIEndpoint", self.local_endpoint())));
        }
        fields
    }

    fn kubelet(&self) -> Fields {
        let thresholds = ["nodefs.available", "nodefs.inodesFree", "imagefs.available"]
            .map(|signal| (signal, string("0%")));
        let mut fields = vec![
            ("cgroupDriver", string("systemd")),
            ("cgroupRoot", string("/kubelet")),
            ("failSwapOn", plain(false)),
            ("imageGCHighThresholdPercent", plain(100)),
            ("evictionHard", map(thresholds)),
        ];
        if self.cluster.family == IpFamily::V6 {
            fields.extend(["address", "healthzBindAddress"].map(|name| (name, string("::"))));
        }
        fields.extend(self.gates());
        fields
    }

    fn proxy(&self) -> Fields {
        let mode = self.cluster.root.at("networking.kubeProxyMode").text_or("iptables");
        let conntrack = [("maxPerCore", plain(0))]
            .into_iter()
            .chain((mode == "nftables").then(|| ("tcpBeLiberal", plain(true))));
        let mut fields = vec![
            ("mode", string(mode)),
            ("iptables", nest("minSyncPeriod", string("1s"))),
            ("conntrack", map(conntrack)),
        ];
        fields.extend(self.gates());
        fields
    }

    fn gates(&self) -> Option<(&'static str, Node)> {
        let gates = self.cluster.root.get("featureGates");
        let entries =
            gates.surviving().map(|gate| (&*gate.name, plain(gate.node.boolean().unwrap_or(false))));
        (!gates.entries().is_empty()).then(|| ("featureGates", map(entries)))
    }

    fn registration(&self) -> Node {
        let args = [
            ("node-ip", self.addresses.join(",")),
            ("provider-id", format!("kind://docker/{}/{}", self.cluster.name(), self.node.name)),
            ("node-labels", settings::LABELS.value(self.node.fields)),
        ];
        map([
            ("criSocket", string("unix:///run/containerd/containerd.sock")),
            ("kubeletExtraArgs", self.args(args.map(Some))),
        ])
    }

    fn local_endpoint(&self) -> Node {
        map([("advertiseAddress", string(&self.addresses[0])), ("bindPort", plain(6443))])
    }

    fn endpoint(&self) -> Node {
        let is_balanced =
            self.cluster.nodes.get(1).is_some_and(|second| second.role == NodeRole::ControlPlaneJoin);
        let host = if is_balanced { "external-load-balancer" } else { "control-plane" };
        // If kubeadm rejects the endpoint, the cluster's name is the cause.
        Node {
            key: self.cluster.root.get("name").key,
            ..string(&format!("{}-{host}:6443", self.cluster.name()))
        }
    }

    /// Null if there are none, so a JSON patch can't add to it.
    fn args(&self, args: impl IntoIterator<Item = Option<(&'static str, String)>>) -> Node {
        let args: Vec<_> = args.into_iter().flatten().collect();
        match self.cluster.kubeadm_api_version() {
            _ if args.is_empty() => Node::MISSING.clone(),
            V1BETA4 => list(args.iter().map(|(name, value)| pair(name, value))),
            _ => map(args.iter().map(|(name, value)| (*name, string(value)))),
        }
    }
}
