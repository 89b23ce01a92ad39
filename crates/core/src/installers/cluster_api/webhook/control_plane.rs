//! The webhooks of KubeadmControlPlane and its template.

use super::{full_version, metadata, reject};
use crate::base::go::net::is_dns_subdomain;
use crate::diagnostic::Problems;
use crate::diagnostic::wording::quote;
use crate::installers::cluster_api::kinds;
use crate::installers::cluster_api::template::{self, Budget, Data, Failure};
use crate::model::{Document, header};
use crate::syntax::Node;

const DEFAULT_CA_DAYS: i128 = 3650;

pub fn check(document: &Document, problems: &mut Problems) {
    let is_template = document.is(&kinds::CONTROL_PLANE_TEMPLATE);
    let spec = document.root.at(if is_template { "spec.template.spec" } else { "spec" });
    let config = spec.get("kubeadmConfigSpec");
    let cluster = config.get("clusterConfiguration");
    // Without a required field it may be a kustomize patch, whose base has what it leaves out.
    let may_be_patch =
        !is_template && ["version", "machineTemplate"].iter().any(|name| spec.get(name).is_null());
    let is_partial = document.partial || may_be_patch;
    // In v1beta1 these fields are unknown, which is reported already.
    if !is_partial && !header(&document.root, "apiVersion").text_or("").ends_with("v1beta1") {
        health_check_timeouts(config, problems);
    }
    if !is_template {
        replicas(spec, is_partial, problems);
        full_version(spec.get("version"), problems);
    }
    let surge = max_surge(spec);
    if surge.integer().is_some_and(|count| !matches!(count, 0 | 1)) {
        reject(problems, surge, "`maxSurge` must be 0 or 1");
    }
    certificate_days(spec, cluster, is_partial, problems);
    image_tags(cluster, problems);
    machine_names(spec.get("machineNaming").or(spec.get("machineNamingStrategy")).get("template"), problems);
    let machines = spec.get("machineTemplate");
    metadata(machines.get("metadata"), problems);
    machines
        .at("spec.taints")
        .or(machines.get("taints"))
        .items()
        .iter()
        .for_each(|one| taint(one.get("key"), problems));
}

fn health_check_timeouts(config: &Node, problems: &mut Problems) {
    let seconds = |section: &str| config.get(section).at("timeouts.controlPlaneComponentHealthCheckSeconds");
    let (init, join) = (seconds("initConfiguration"), seconds("joinConfiguration"));
    if init.integer() != join.integer() && !init.is_unknown() && !join.is_unknown() {
        reject(
            problems,
            join.or(init),
            "`controlPlaneComponentHealthCheckSeconds` must be the same for init and join",
        );
    }
}

fn max_surge(spec: &Node) -> &Node {
    spec.at("rollout.strategy").or(spec.get("rolloutStrategy")).at("rollingUpdate.maxSurge")
}

fn replicas(spec: &Node, is_partial: bool, problems: &mut Problems) {
    let etcd = spec.at("kubeadmConfigSpec.clusterConfiguration.etcd");
    let has_local_etcd = etcd.get("external").is_null() && (!is_partial || etcd.get("local").is_written());
    let field = spec.get("replicas");
    match field.integer().or((field.is_null() && !is_partial).then_some(1)) {
        Some(..1) => _ = reject(problems, field, "`replicas` must be at least 1"),
        Some(count) if has_local_etcd && count % 2 == 0 => {
            reject(problems, field, "`replicas` must be odd with local etcd");
        }
        Some(..3) if max_surge(spec).integer() == Some(0) => {
            reject(problems, max_surge(spec), "`maxSurge: 0` needs at least 3 replicas");
        }
        _ => {}
    }
}

fn certificate_days(spec: &Node, cluster: &Node, is_partial: bool, problems: &mut Problems) {
    let (field, of_ca) =
        (cluster.get("certificateValidityPeriodDays"), cluster.get("caCertificateValidityPeriodDays"));
    let Some(days) = field.integer().filter(|days| *days > 0) else { return };
    // A template is checked for this only if it has a strategy, but the control plane that is made from it always is.
    let ca_days = of_ca.integer().or((of_ca.is_null() && !is_partial).then_some(DEFAULT_CA_DAYS));
    if let Some(ca_days) = ca_days.filter(|ca_days| days > *ca_days) {
        reject(
            problems,
            field,
            &format!("certificates can't be valid for longer than the CA's {ca_days} days"),
        );
    }
    let renewal = spec.at("rollout.before").or(spec.get("rolloutBefore")).get("certificatesExpiryDays");
    if renewal.integer().is_some_and(|renewal| renewal >= days) {
        reject(
            problems,
            renewal,
            "`certificatesExpiryDays` must be less than `certificateValidityPeriodDays`",
        )
        .related(field.key, "set here");
    }
}

fn image_tags(cluster: &Node, problems: &mut Problems) {
    let (dns, etcd) = (cluster.at("dns.imageTag"), cluster.at("etcd.local.imageTag"));
    let is_tag = |tag: &str| tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    for field in [dns, etcd].into_iter().filter(|field| field.known_text().is_some_and(|tag| !is_tag(tag))) {
        reject(problems, field, "an image tag may contain only letters, digits, `-`, `_` and `.`");
    }
    if dns.known_text().is_some_and(|tag| is_tag(tag) && !is_tolerable_version(tag)) {
        reject(problems, dns, "CoreDNS's `imageTag` must be a version such as `v1.12.1`");
    }
}

/// A version may be shortened to `1.12`, but then it can't have a suffix.
fn is_tolerable_version(tag: &str) -> bool {
    let tag = tag.strip_prefix('v').unwrap_or(tag);
    let core = tag.split(['-', '_']).next().unwrap_or(tag);
    let numbers = core.split('.').count();
    core.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && (numbers == 3 || numbers < 3 && core == tag)
}

fn machine_names(field: &Node, problems: &mut Problems) {
    let Some(source) = field.set_text().filter(|source| !source.contains('$')) else { return };
    let text = |text| Node::string(field.span, text);
    let named = |name| Node::map(field.span, [("name", text(name))]);
    let entries =
        [("cluster", named("cluster")), ("kubeadmControlPlane", named("kcp")), ("random", text("abcde"))];
    let name = template::only_prints(source).and_then(|_| {
        template::render(source, &Data::new(Node::map(field.span, entries)), &Budget::default())
    });
    let reason = match name {
        Err(Failure::Broken(reason)) => reason,
        _ if !source.contains("{{ .random }}") => {
            "this template must contain `{{ .random }}`, spaces included".to_owned()
        }
        // A longer name is cut.
        Ok(name) if name.len() <= 63 && !is_dns_subdomain(&name) => {
            format!("this template gives names such as {}, which are not valid", quote(&name))
        }
        _ => return,
    };
    reject(problems, field, &reason);
}

fn taint(key: &Node, problems: &mut Problems) {
    const RESERVED: [&str; 3] = [
        "node.cluster.x-k8s.io/uninitialized",
        "node.cluster.x-k8s.io/outdated-revision",
        "node-role.kubernetes.io/master",
    ];
    let name = key.text_or("");
    let has_reserved_prefix =
        name.starts_with("node.kubernetes.io/") || name.starts_with("node.cloudprovider.kubernetes.io/");
    if RESERVED.contains(&name) || has_reserved_prefix && name != "node.kubernetes.io/out-of-service" {
        reject(problems, key, &format!("the taint {} is reserved", quote(name)));
    }
}
