//! What RKE rejects or ignores in a cluster that matches the schema. Rancher runs the same checks for Terraform.

mod add_ons;
mod network;
mod nodes;
mod services;

use super::Cluster;
use crate::base::Version;
use crate::diagnostic::wording::{list, nearest, one_of, quote};
use crate::diagnostic::{Code, Problem, Problems, Remedy};
use crate::syntax::Node;

/// The images that every cluster needs. The rest depend on its add-ons.
const CORE_IMAGES: [&str; 7] = [
    "alpine",
    "cert_downloader",
    "etcd",
    "kubernetes",
    "kubernetes_services_sidecar",
    "nginx_proxy",
    "pod_infra_container",
];

struct Validator<'a> {
    cluster: &'a Cluster<'a>,
    problems: &'a mut Problems,
}

pub fn check(cluster: &Cluster, problems: &mut Problems) {
    let mut validator = Validator { cluster, problems };
    validator.nodes();
    validator.network();
    validator.ingress();
    validator.dns();
    validator.authentication();
    validator.cloud_provider();
    validator.services();
    // Rancher resolves other forms of version, and has its own upgrade logic.
    if !cluster.is_terraform() {
        validator.version();
        validator.upgrade_strategy();
    }
}

impl Validator<'_> {
    fn reject(&mut self, node: &Node, reason: &str) -> &mut Problem {
        let rejects = if self.cluster.is_terraform() {
            "RKE will reject this cluster"
        } else {
            super::CONSUMER.rejects
        };
        self.problems.at(Code::InvalidValue, node, format!("{rejects}, because {reason}"))
    }

    fn one_of(&mut self, field: &Node, subject: &str, allowed: &[&str]) {
        // The Terraform provider accepts most of these names in any case.
        let is_terraform = self.cluster.is_terraform();
        let is_allowed = |text: &str| {
            allowed.iter().any(|own| *own == text || is_terraform && own.eq_ignore_ascii_case(text))
        };
        if let Some(text) = field.known_text().filter(|text| !is_allowed(text)) {
            let reason = format!("{subject} must be {}", one_of(allowed.iter().copied()));
            self.reject(field, &reason).remedy =
                nearest(text, allowed.iter().copied()).map(|near| Remedy::replace(field.span, text, near));
        }
    }

    /// Whether the input shows that a section lacks a field. Terraform's schema has its own required fields.
    fn lacks(&self, section: &Node, name: &str) -> bool {
        let field = section.get(name);
        let is_shown = section.is_map() && !self.cluster.partial && !self.cluster.is_terraform();
        is_shown && field.set_text().is_none() && field.children().next().is_none()
    }

    fn version(&mut self) {
        let (field, images) =
            (self.cluster.root.get("kubernetes_version"), self.cluster.root.get("system_images"));
        let Some(text) = field.known_text() else { return };
        let is_semantic =
            text.starts_with('v') && text.parse::<Version>().is_ok_and(|version| version.patch.is_some());
        let has_own_images = !images.entries().is_empty() || images.is_unknown();
        if !is_semantic || !text.contains("-rancher") && !has_own_images {
            self.reject(field, "`kubernetes_version` must be an RKE release, such as `v1.31.6-rancher1-1`");
        } else if !text.contains("-rancher") {
            let missing: Vec<&str> =
                CORE_IMAGES.into_iter().filter(|name| self.lacks(images, name)).collect();
            if !missing.is_empty() {
                let missing = list(missing.into_iter().map(quote), "and");
                self.reject(
                    images,
                    &format!("it has no images for this version, and `system_images` lacks {missing}"),
                );
            }
        }
    }

    fn authentication(&mut self) {
        let field = self.cluster.root.at("authentication.strategy");
        let Some(text) = field.known_text().map(str::to_lowercase) else { return };
        let strategies = || text.split('|').map(str::trim);
        let reason = match strategies().find(|name| !matches!(*name, "x509" | "webhook")) {
            Some(name) => format!("{} is not an authentication strategy", quote(name)),
            None if strategies().any(|name| name == "x509") => return,
            None => "`strategy` must include `x509`".to_owned(),
        };
        self.reject(field, &reason).help("write `x509`, or `x509|webhook`");
    }

    fn cloud_provider(&mut self) {
        let provider = self.cluster.root.get("cloud_provider");
        let (name, custom) = (
            provider.get("name"),
            provider.get("customCloudProvider").or(provider.get("custom_cloud_provider")),
        );
        let aws = provider.get("awsCloudProvider").or(provider.get("aws_cloud_provider"));
        if custom.set_text().is_some() && self.lacks(provider, "name") {
            self.reject(custom, "a custom cloud provider needs a `name`");
        }
        // Of several providers, RKE takes another one over AWS.
        let has_only_aws = aws.is_map() && provider.children().filter(|child| child.is_map()).count() == 1;
        let is_aws =
            name.is("aws") || has_only_aws && custom.set_text().is_none() && !self.cluster.is_terraform();
        if is_aws && self.cluster.target.minor() >= 27 {
            let place = if name.is("aws") { name } else { aws };
            self.reject(place, "Kubernetes 1.27 removed the built-in AWS cloud provider")
                .help("write `name: external-aws` without `awsCloudProvider`, and run AWS's cloud controller manager");
        }
    }

    fn upgrade_strategy(&mut self) {
        for name in ["max_unavailable_worker", "max_unavailable_controlplane"] {
            let field = self.cluster.root.get("upgrade_strategy").get(name);
            let is_valid = |text: &str| {
                text.strip_suffix('%').unwrap_or(text).parse::<i32>().is_ok_and(|count| count > 0)
            };
            if field.known_text().is_some_and(|text| !is_valid(text)) {
                let message = format!(
                    "`rke up` will fail on an existing cluster, because `{name}` must be a number or a percentage above 0"
                );
                self.problems.at(Code::InvalidValue, field, message);
            }
        }
    }
}
