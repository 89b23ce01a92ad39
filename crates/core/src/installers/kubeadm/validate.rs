//! kubeadm's validation of a configuration that matches the schema.

use super::gates::GATES;
use super::{Network, Section};
use crate::base::go::net::{self, Cidr, Url};
use crate::base::go::text::is_bootstrap_token;
use crate::catalog::{self, Evidence, Target};
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Problem, Problems};
use crate::syntax::Node;
use crate::syntax::scalar::Scalar;

fn reject<'a>(problems: &'a mut Problems, node: &Node, reason: &str) -> &'a mut Problem {
    problems.at(Code::InvalidValue, node, format!("kubeadm will reject this configuration, because {reason}"))
}

/// Validates a string field, if it is set and known. A wrong type is reported elsewhere.
fn require(problems: &mut Problems, node: &Node, is_valid: impl Fn(&str) -> bool, reason: &str) {
    if node.scalar() == Some(Scalar::Text) && node.known_text().is_some_and(|text| !is_valid(text)) {
        reject(problems, node, reason);
    }
}

fn require_absolute(problems: &mut Problems, parent: &Node, field: &str) {
    let is_absolute = |path: &str| path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    require(problems, parent.get(field), is_absolute, &format!("`{field}` must be an absolute path"));
}

pub fn cluster(section: Section, network: &Network, target: Target, problems: &mut Problems) {
    let cluster = section.node();
    require_absolute(problems, cluster, "certificatesDir");
    require(
        problems,
        &network.dns_domain,
        net::is_dns_subdomain,
        "the DNS domain must be a lower-case DNS name",
    );
    let reason =
        "`controlPlaneEndpoint` must be a lower-case host name or an IP address, with or without a port";
    require(problems, cluster.get("controlPlaneEndpoint"), is_endpoint, reason);
    for path in ["imageRepository", "dns.imageRepository", "etcd.local.imageRepository"] {
        require(
            problems,
            cluster.at(path),
            is_image_repository,
            "this must be an image repository such as `registry.example/k8s`",
        );
    }
    let algorithms = &["RSA-2048", "RSA-3072", "RSA-4096", "ECDSA-P256", "ECDSA-P384"]
        [..4 + usize::from(target.minor() >= 34)];
    let reason = format!("`encryptionAlgorithm` must be {}", one_of(algorithms.iter().copied()));
    require(problems, cluster.get("encryptionAlgorithm"), |name| algorithms.contains(&name), &reason);
    for path in ["apiServer.certSANs", "etcd.local.serverCertSANs", "etcd.local.peerCertSANs"] {
        for name in cluster.at(path).items().iter().filter(|name| !name.is_unknown()) {
            let text = name.text_or("").to_lowercase();
            if !net::is_dns_subdomain(text.strip_prefix("*.").unwrap_or(&text))
                && net::sloppy_ip(&text).is_none()
            {
                reject(problems, name, &format!("{} is neither a DNS name nor an IP address", quote(&text)));
            }
        }
    }
    for path in ["apiServer", "controllerManager", "scheduler", "etcd.local"] {
        arg_names(cluster.at(path).get("extraArgs"), problems);
    }
    etcd(cluster.get("etcd"), problems);
    feature_gates(cluster.get("featureGates"), target, problems);
    service_subnet(&network.service_subnet, problems);
    pod_subnet(&network.pod_subnet, section, problems);
}

pub fn version(field: &Node, problems: &mut Problems) {
    let is_version = |text: &str| {
        let text = text.rsplit('/').next().unwrap_or_default();
        text.starts_with("stable") || text.starts_with("latest") || catalog::semantic_version(text).is_some()
    };
    require(
        problems,
        field,
        is_version,
        "`kubernetesVersion` must be a full version such as `v1.34.3`, or a label such as `stable-1.34`",
    );
}

/// Validates an InitConfiguration or a JoinConfiguration.
pub fn node(config: &Node, target: Target, problems: &mut Problems) {
    let registration = config.get("nodeRegistration");
    let is_name = |name: &str| net::is_dns_subdomain(&name.to_lowercase());
    require(problems, registration.get("name"), is_name, "the node's name must be a DNS name");
    arg_names(registration.get("kubeletExtraArgs"), problems);
    let is_policy =
        |policy: &str| target.minor() < 30 || matches!(policy, "Always" | "IfNotPresent" | "Never");
    require(
        problems,
        registration.get("imagePullPolicy"),
        is_policy,
        "`imagePullPolicy` must be `Always`, `IfNotPresent` or `Never`",
    );
    for owner in [config, config.get("controlPlane")] {
        let endpoint = owner.get("localAPIEndpoint");
        let is_address = |text: &str| net::sloppy_ip(text).is_some();
        require(
            problems,
            endpoint.get("advertiseAddress"),
            is_address,
            "`advertiseAddress` must be an IP address",
        );
        if endpoint.get("bindPort").integer().is_some_and(|port| !(0..=65535).contains(&port)) {
            reject(problems, endpoint.get("bindPort"), "`bindPort` must be between 1 and 65535");
        }
        let is_key = |key: &str| key.len() == 64 && key.bytes().all(|byte| byte.is_ascii_hexdigit());
        require(
            problems,
            owner.get("certificateKey"),
            is_key,
            "`certificateKey` must be 64 hexadecimal digits",
        );
    }
    for token in config.get("bootstrapTokens").items() {
        for usage in token.get("usages").items() {
            require(
                problems,
                usage,
                |usage| matches!(usage, "signing" | "authentication"),
                "a usage must be `signing` or `authentication`",
            );
        }
        for group in token.get("groups").items() {
            require(
                problems,
                group,
                |group| group.starts_with("system:bootstrappers:"),
                "a token's group must start with `system:bootstrappers:`",
            );
        }
    }
    require_absolute(problems, config, "caCertPath");
}

/// Cluster API fills this section in, so it applies to plain kubeadm only.
pub fn discovery(join: &Node, problems: &mut Problems) {
    let discovery = join.get("discovery");
    let token = discovery.get("bootstrapToken");
    if token.is_null() == discovery.get("file").is_null() && !discovery.is_unknown() {
        reject(problems, discovery.or(join), "`discovery` needs exactly one of `bootstrapToken` and `file`");
    }
    for field in [token.get("token"), discovery.get("tlsBootstrapToken")] {
        require(
            problems,
            field,
            is_bootstrap_token,
            "a token must be 6 lower-case letters or digits, a dot, and 16 more",
        );
    }
    if !token.is_map() {
        return;
    }
    for field in
        ["token", "apiServerEndpoint"].into_iter().filter(|field| token.get(field).set_text().is_none())
    {
        reject(problems, token, &format!("`bootstrapToken` is missing `{field}`"));
    }
    require(
        problems,
        token.get("apiServerEndpoint"),
        |text| net::split_host_port(text).is_some(),
        "`apiServerEndpoint` must be `host:port`",
    );
    let (hashes, skip) = (token.get("caCertHashes"), token.get("unsafeSkipCAVerification"));
    if hashes.items().is_empty() && !hashes.is_unknown() && skip.boolean() != Some(true) && !skip.is_unknown()
    {
        reject(problems, token, "`bootstrapToken` needs `caCertHashes`, or `unsafeSkipCAVerification: true`");
    }
}

fn arg_names(args: &Node, problems: &mut Problems) {
    let unnamed = args
        .items()
        .iter()
        .filter(|item| item.is_null() || item.is_map() && item.get("name").set_text().is_none());
    for node in
        unnamed.chain(args.entries().iter().filter(|entry| entry.name.is_empty()).map(|entry| &entry.node))
    {
        reject(problems, node, "this flag has no name");
    }
}

fn etcd(etcd: &Node, problems: &mut Problems) {
    let (local, external) = (etcd.get("local"), etcd.get("external"));
    if !local.is_null() && !external.is_null() {
        reject(problems, external, "etcd can't be both `local` and `external`")
            .related(local.key, "the other one");
    }
    require_absolute(problems, local, "dataDir");
    let files = ["caFile", "certFile", "keyFile"];
    files.iter().for_each(|field| require_absolute(problems, external, field));
    let [ca, cert, key] = files.map(|field| external.get(field).set_text().is_some());
    if cert != key {
        reject(problems, external, "`certFile` and `keyFile` must be set together");
    } else if cert && !ca {
        reject(problems, external, "`certFile` and `keyFile` need `caFile`");
    }
    for endpoint in external.get("endpoints").items() {
        let scheme = |text: &str| Url::parse(text).map(|url| url.scheme).unwrap_or_default();
        if ca || cert || key {
            require(
                problems,
                endpoint,
                |text| scheme(text) == "https",
                "an endpoint with certificates must be an `https://` URL",
            );
        } else {
            require(problems, endpoint, |text| !scheme(text).is_empty(), "an endpoint must be a URL");
        }
    }
}

fn feature_gates(gates: &Node, target: Target, problems: &mut Problems) {
    let minor = target.minor();
    let current = || GATES.iter().filter(|(_, releases)| releases.contains(&minor)).map(|(name, _)| *name);
    for gate in gates.entries().iter().filter(|gate| !current().any(|name| name == &*gate.name)) {
        let known = GATES.iter().find(|(name, _)| *name == &*gate.name);
        let name = quote(&gate.name);
        if target.evidence() != Evidence::Measured && (known.is_none() || minor < catalog::oldest_measured())
        {
            problems
                .at(
                    Code::Unverified,
                    &gate.node,
                    format!("it is not known whether kubeadm {} has the feature gate {name}", target.version),
                )
                .subject(name);
            continue;
        }
        reject(problems, &gate.node, &format!("kubeadm 1.{minor} has no feature gate {name}")).subject(&name).help(
            match (known, nearest(&gate.name, current())) {
                (Some((_, releases)), _) if *releases.start() > minor => {
                    format!("it needs 1.{} or later", releases.start())
                }
                (Some((_, releases)), _) => format!("it exists up to 1.{}: delete it", releases.end()),
                (None, Some(near)) => format!("did you mean `{near}`?"),
                (None, None) => {
                    "this field is only for kubeadm's own feature gates; set a component's gates in its `feature-gates` flag"
                        .to_owned()
                }
            },
        );
    }
}

fn ranges(field: &Node, problems: &mut Problems) -> Vec<Cidr> {
    let Some(text) = field.known_text() else { return Vec::new() };
    let ranges = Cidr::parse_dual_stack(text).unwrap_or_else(|error| {
        reject(problems, field, &format!("the subnet {} can't be used: {error}", quote(text)));
        Vec::new()
    });
    if ranges.iter().any(|range| range.host_bits() < 4) {
        reject(problems, field, "this subnet has too few addresses");
        return Vec::new();
    }
    ranges
}

fn service_subnet(field: &Node, problems: &mut Problems) {
    for range in ranges(field, problems).into_iter().filter(|range| range.host_bits() > 20) {
        reject(
            problems,
            field,
            &format!("the service subnet must not be larger than /{}", range.width() - 20),
        );
    }
}

fn pod_subnet(field: &Node, cluster: Section, problems: &mut Problems) {
    let ranges = ranges(field, problems);
    let written = cluster.written("controllerManager.extraArgs");
    if written.last("allocate-node-cidrs").is_some_and(|arg| arg.value() == "false") {
        return;
    }
    for range in ranges {
        // kubeadm does not look at the plain `node-cidr-mask-size`.
        let (flag, default) =
            if range.is_ipv6 { ("node-cidr-mask-size-ipv6", 64) } else { ("node-cidr-mask-size-ipv4", 24) };
        let Some(mask) = written.last(flag).map_or(Some(default), |arg| net::digits(arg.value())) else {
            continue;
        };
        let reason = match mask.checked_sub(range.prefix) {
            None => format!("the pod subnet is smaller than the /{mask} that each node gets"),
            Some(17..) => {
                format!("the pod subnet is more than 16 bits larger than the /{mask} that each node gets")
            }
            Some(_) => continue,
        };
        reject(problems, field, &reason)
            .help(format!("change the subnet, or set the controller manager's `{flag}`"));
    }
}

fn is_endpoint(text: &str) -> bool {
    let (host, port) = net::split_host_port(text).unwrap_or((text, ""));
    (port.is_empty() || net::digits(port).is_some_and(|port| (1..=65535).contains(&port)))
        && (net::sloppy_ip(host).is_some() || net::is_dns_subdomain(host))
}

fn is_image_repository(text: &str) -> bool {
    let is_made_of = |part: &str, allowed: fn(u8) -> bool| !part.is_empty() && part.bytes().all(allowed);
    let mut parts = text.split('/');
    parts.next().is_some_and(|host| {
        is_made_of(host, |byte| byte.is_ascii_alphanumeric() || b".-_:[]".contains(&byte))
    }) && parts
        .all(|part| is_made_of(part, |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-' | b'_')))
}
