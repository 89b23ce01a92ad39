//! Generates kubeadm configs from a seed. They cover every setting that affects a flag.

use fastrand::Rng;
use serde_json::{Value, json};

const ISSUERS: &[&str] = &["https://z.example", "https://a.example", "https://M.example", "b"];
const LEVELS: &[&str] = &["2", "10", "4"];

/// A flag and the values to choose from.
type Pool = &'static [(&'static str, &'static [&'static str])];

const API_SERVER: Pool = &[
    ("service-account-issuer", ISSUERS),
    ("api-audiences", &["b,a", "a", "z"]),
    ("authorization-mode", &["RBAC,Node", "Node,RBAC,Webhook", "RBAC", "", "Nope,RBAC"]),
    ("authorization-config", &["/etc/kubernetes/authz.yaml"]),
    ("enable-admission-plugins", &["AlwaysPullImages", "NodeRestriction,PodSecurity"]),
    ("audit-log-maxage", &["50", "100"]),
    ("audit-log-path", &["-", "/var/log/a b.log"]),
    ("etcd-servers", &["https://127.0.0.1:12379"]),
    ("secure-port", &["8443"]),
    ("tls-cert-file", &["/x.crt"]),
    ("tls_min_version", &["VersionTLS12"]),
    ("oidc-required-claim", &["a=1,b=2", "c=é"]),
    ("Zed", &["", "x"]),
    ("v", LEVELS),
];
const CONTROL_LOOP: Pool = &[
    ("bind-address", &["0.0.0.0", "::"]),
    ("leader-elect", &["false"]),
    ("leader-elect-lease-duration", &["30s", "1m"]),
    ("controllers", &["*,-ttl", "*"]),
    ("cluster-name", &["other"]),
    ("feature-gates", &["B=true", "A=false,C=true"]),
    ("v", LEVELS),
];
const ETCD: Pool = &[
    ("snapshot-count", &["5000", "20000"]),
    ("advertise-client-urls", &["https://127.0.0.1:12379"]),
    ("listen-metrics-urls", &["http://127.0.0.1:12381"]),
    ("quota-backend-bytes", &["8589934592"]),
    ("name", &["member"]),
];
const KUBELET: Pool = &[
    ("node-labels", &["b=1", "a=2,c=3"]),
    ("hostname-override", &["other-name"]),
    ("cloud-provider", &["external"]),
    ("container-runtime-endpoint", &["unix:///run/other.sock"]),
    ("pod-infra-container-image", &["registry.example/pause:1"]),
    ("v", LEVELS),
];

struct Generator {
    random: Rng,
    has_lists: bool,
}

pub fn config(seed: u64, version: &str, minor: u16) -> String {
    let mut random = Rng::with_seed(seed);
    let has_lists = minor >= 31 && random.u8(..3) > 0;
    Generator { random, has_lists }.documents(version)
}

impl Generator {
    fn documents(&mut self, version: &str) -> String {
        let api_version = format!("kubeadm.k8s.io/v1beta{}", if self.has_lists { 4 } else { 3 });
        let is_ipv6 = self.random.u8(..5) == 0;
        let init = json!({
            "apiVersion": api_version,
            "kind": "InitConfiguration",
            "localAPIEndpoint": {
                "advertiseAddress": if is_ipv6 { "2001:db8:0::10" } else { "192.0.2.10" },
                "bindPort": self.random.bool().then_some(7443),
            },
            "nodeRegistration": {
                "name": self.maybe(&["cp-1", "Node-A.example"]),
                "criSocket": self.random.choice(["unix:///run/containerd/containerd.sock", "/run/crio/crio.sock"]),
                "kubeletExtraArgs": self.args(KUBELET),
            },
        });
        let cluster = json!({
            "apiVersion": api_version,
            "kind": "ClusterConfiguration",
            "kubernetesVersion": format!("v{version}"),
            "clusterName": self.maybe(&["prod"]),
            "certificatesDir": self.maybe(&["/srv/pki", "/srv/pki/"]),
            "imageRepository": self.maybe(&["registry.example/k8s"]),
            "networking": {
                "dnsDomain": self.maybe(&["corp.internal"]),
                "podSubnet": self.maybe(&["10.244.0.0/16", "10.244.0.0/16,fd00:10::/56"]),
                "serviceSubnet": self.maybe(&["10.100.0.0/20", "fd00:20::/108,10.100.0.0/20"]),
            },
            "apiServer": { "extraArgs": self.args(API_SERVER) },
            "controllerManager": { "extraArgs": self.args(CONTROL_LOOP) },
            "scheduler": { "extraArgs": self.args(CONTROL_LOOP) },
            "etcd": self.etcd(),
        });
        [init, cluster]
            .map(|document| serde_yaml::to_string(&without_nulls(document)).unwrap_or_default())
            .join("---\n")
    }

    fn etcd(&mut self) -> Value {
        match self.random.u8(..6) {
            0 => json!({ "external": { "endpoints": ["http://127.0.0.1:2379", "http://127.0.0.2:2379"] } }),
            1 => json!({ "external": {
                "endpoints": ["https://127.0.0.1:2379"], "caFile": "/e/ca.crt", "certFile": "/e/c.crt", "keyFile": "/e/c.key",
            } }),
            _ => json!({ "local": {
                "dataDir": self.maybe(&["/srv/etcd"]),
                "imageTag": self.maybe(&["3.5.21-0", "3.6.5-0"]),
                "extraArgs": self.args(ETCD),
            } }),
        }
    }

    fn args(&mut self, pool: Pool) -> Value {
        let pairs: Vec<_> = (0..self.random.usize(..pool.len()))
            .map(|_| {
                let (name, values) = pool[self.random.usize(..pool.len())];
                (name, values[self.random.usize(..values.len())])
            })
            .collect();
        match self.has_lists {
            true => pairs.into_iter().map(|(name, value)| json!({ "name": name, "value": value })).collect(),
            false => pairs.into_iter().collect(),
        }
    }

    fn maybe(&mut self, values: &[&'static str]) -> Option<&'static str> {
        self.random.choice(values).copied().filter(|_| self.random.bool())
    }
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(members) => members
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, without_nulls(value)))
            .collect(),
        other => other,
    }
}
