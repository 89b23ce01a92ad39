//! A Cluster with kind's defaults filled in.

use super::schema::is_control_plane;
use super::{ID, KNOWN_VERSIONS, V0_32};
use crate::base::go::net::Cidr;
use crate::base::{InstallerVersion, NodeRole};
use crate::catalog::Target;
use crate::diagnostic::Code;
use crate::installers::kubeadm::kinds::{V1BETA3, V1BETA4};
use crate::model::{Context, Document, Options};
use crate::syntax::Node;
use crate::syntax::edit::spell::string;

pub struct Cluster<'a> {
    pub root: &'a Node,
    /// An excerpt, which may leave out nodes and settings.
    pub is_partial: bool,
    pub target: Target,
    pub kind_version: InstallerVersion,
    pub family: IpFamily,
    /// The first control-plane node comes first, and the workers last.
    pub nodes: Vec<ClusterNode<'a>>,
}

pub struct ClusterNode<'a> {
    pub fields: &'a Node,
    pub name: String,
    pub role: NodeRole,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IpFamily {
    V4,
    V6,
    Dual,
}

/// The release of the newest kind's default node image.
pub const DEFAULT_IMAGE_MINOR: u16 = 36;

pub fn chosen_version(options: &Options) -> InstallerVersion {
    options.installer_versions.get(ID.0).copied().unwrap_or(V0_32)
}

pub fn kubeadm_api_version(minor: u16, kind_version: InstallerVersion) -> &'static str {
    match minor {
        ..23 => "kubeadm.k8s.io/v1beta2",
        36.. if kind_version >= V0_32 => V1BETA4,
        _ => V1BETA3,
    }
}

impl<'a> Cluster<'a> {
    pub fn new(document: &'a Document, context: &mut Context) -> Self {
        let root = &document.root;
        let kind_version = chosen_version(context.options);
        if !KNOWN_VERSIONS.contains(&kind_version) {
            let message = format!(
                "kubeargs knows only kind 0.31 and 0.32, so the results for kind {kind_version} may be wrong"
            );
            context
                .problems
                .add(Code::Unverified, document.place(), message)
                .note("the nearer of the two is used instead");
        }
        let family = match root.at("networking.ipFamily").text() {
            Some("ipv6") => IpFamily::V6,
            Some("dual") => IpFamily::Dual,
            _ => IpFamily::V4,
        };
        let default_image_minor = if kind_version >= V0_32 { DEFAULT_IMAGE_MINOR } else { 35 };
        let target = context.target_up_to(document.version_field(), default_image_minor);
        Self { root, is_partial: document.partial, target, kind_version, family, nodes: nodes(root) }
    }

    pub fn name(&self) -> &str {
        name(self.root)
    }

    pub fn kubeadm_api_version(&self) -> &'static str {
        kubeadm_api_version(self.target.minor(), self.kind_version)
    }

    pub fn pod_subnet(&self) -> Node {
        self.subnet("podSubnet", "10.244.0.0/16", "fd00:10:244::/56")
    }

    pub fn service_subnet(&self) -> Node {
        self.subnet("serviceSubnet", "10.96.0.0/16", "fd00:10:96::/112")
    }

    fn subnet(&self, field: &str, v4: &str, v6: &str) -> Node {
        let default = match self.family {
            IpFamily::V4 => v4,
            IpFamily::V6 => v6,
            IpFamily::Dual => &format!("{v4},{v6}"),
        };
        text_or(self.root.get("networking").get(field), default)
    }

    pub fn api_server_address(&self) -> Node {
        text_or(
            self.root.at("networking.apiServerAddress"),
            if self.family == IpFamily::V6 { "::1" } else { "127.0.0.1" },
        )
    }

    /// With two families, the first service subnet decides which address a node advertises.
    pub fn advertises_ipv6(&self) -> bool {
        let first_range = || Cidr::parse(self.service_subnet().text_or("").split(',').next()?);
        self.family == IpFamily::V6
            || self.family == IpFamily::Dual && first_range().is_some_and(|range| range.is_ipv6)
    }

    pub fn runs_kube_proxy(&self) -> bool {
        !self.root.at("networking.kubeProxyMode").is("none")
    }
}

/// A field's value as a string that still points at the field.
pub fn text_or(field: &Node, default: &str) -> Node {
    field
        .set_text()
        .map_or_else(|| string(default), |text| Node { key: field.key, ..Node::string(field.span, text) })
}

fn name(root: &Node) -> &str {
    root.get("name").text_or("kind")
}

fn nodes(root: &Node) -> Vec<ClusterNode<'_>> {
    let listed = root.get("nodes").items().iter().filter(|node| node.is_map());
    let (mut control_planes, workers): (Vec<&Node>, Vec<&Node>) =
        listed.partition(|node| is_control_plane(node));
    // kind rejects a list of only workers, but an excerpt may well show no more than those.
    if control_planes.is_empty() {
        control_planes.push(Node::MISSING);
    }
    let node = |fields, role, role_name: &str, number: usize| {
        let suffix = if number == 1 { String::new() } else { number.to_string() };
        ClusterNode { fields, role, name: format!("{}-{role_name}{suffix}", name(root)) }
    };
    let control_planes = control_planes.into_iter().zip(1..).map(|(fields, number)| {
        node(
            fields,
            if number == 1 { NodeRole::ControlPlane } else { NodeRole::ControlPlaneJoin },
            "control-plane",
            number,
        )
    });
    control_planes
        .chain(
            workers
                .into_iter()
                .zip(1..)
                .map(|(fields, number)| node(fields, NodeRole::Worker, "worker", number)),
        )
        .collect()
}
