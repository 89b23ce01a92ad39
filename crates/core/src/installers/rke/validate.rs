//! What RKE rejects or ignores in a `cluster.yml` that matches the schema.

use std::collections::HashMap;

use super::{Cluster, SERVICES};
use crate::base::{Component, Version};
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Problem, Problems, Remedy};
use crate::syntax::Node;

const ROLES: [&str; 3] = ["controlplane", "etcd", "worker"];

fn reject<'a>(problems: &'a mut Problems, node: &Node, reason: &str) -> &'a mut Problem {
    super::CONSUMER.reject(problems, node, reason)
}

pub fn cluster_yml(cluster: &Cluster, problems: &mut Problems) {
    let root = cluster.root;
    nodes(cluster, problems);
    if !cluster.partial {
        for node in cluster.nodes().filter(|node| node.is_map()) {
            let is_missing =
                |field: &&str| node.get(field).set_text().is_none() && node.get(field).items().is_empty();
            for field in ["address", "user", "role"].into_iter().filter(is_missing) {
                reject(problems, node, &format!("this node has no `{field}`"));
            }
        }
        etcd(cluster, problems);
    }
    let (mode, version) = (root.at("authorization.mode"), root.get("kubernetes_version"));
    let has_own_admission =
        cluster.service(Component::ApiServer).at("extra_args.admission-control-config-file").is_written();
    if mode.known_text().is_some_and(|mode| mode != "rbac") && !has_own_admission {
        reject(problems, mode, "`authorization.mode` must be `rbac`");
    }
    let is_release =
        |text: &str| text.starts_with('v') && text.contains("-rancher") && text.parse::<Version>().is_ok();
    if version.known_text().is_some_and(|text| !is_release(text))
        && root.get("system_images").entries().is_empty()
    {
        reject(
            problems,
            version,
            "`kubernetes_version` must be an RKE release, such as `v1.31.6-rancher1-1`",
        );
    }
    for (component, ..) in &SERVICES[..4] {
        let fields = cluster.service(*component).entries().iter();
        for field in fields
            .filter(|field| field.name.starts_with("win_extra_args") && !field.node.entries().is_empty())
        {
            problems.at(
                Code::IgnoredField,
                &field.node,
                format!("`{}` has no effect, because {component} never runs on Windows", field.name),
            );
        }
    }
}

/// These checks apply to Terraform too.
pub fn nodes(cluster: &Cluster, problems: &mut Problems) {
    let mut seen = HashMap::new();
    for node in cluster.nodes() {
        for (role, text) in
            node.get("role").items().iter().filter_map(|role| Some((role, role.known_text()?)))
        {
            if !ROLES.contains(&text) {
                let problem = reject(problems, role, &format!("a role must be {}", one_of(ROLES)));
                problem.remedy = nearest(text, ROLES).map(|near| Remedy::replace(role.span, text, near));
            }
        }
        for name in ["address", "hostname_override"] {
            let field = node.get(name);
            if let Some(earlier) =
                field.known_text().and_then(|text| seen.insert((name, text.to_lowercase()), field.key))
            {
                reject(problems, field, &format!("two nodes have the `{name}` {}", quote(field.text_or(""))))
                    .related(earlier, "first here");
            }
        }
    }
}

fn etcd(cluster: &Cluster, problems: &mut Problems) {
    let (service, nodes) = (cluster.service(Component::Etcd), cluster.root.get("nodes"));
    let urls = service.get("external_urls");
    if nodes.contains_unknown() && cluster.nodes().any(|node| node.get("role").contains_unknown())
        || nodes.is_unknown()
        || urls.is_unknown()
    {
        return;
    }
    let has_member = cluster.nodes().any(|node| node.get("role").items().iter().any(|role| role.is("etcd")));
    match (has_member, urls.items().is_empty()) {
        (false, true) => {
            _ = reject(problems, nodes, "no node has the role `etcd`, and there are no `external_urls`")
        }
        (true, false) => {
            _ = reject(problems, urls, "`external_urls` can't be combined with nodes with the role `etcd`")
        }
        (false, false) => {
            for field in ["ca_cert", "cert", "key", "path"]
                .into_iter()
                .filter(|field| service.get(field).set_text().is_none())
            {
                reject(problems, urls, &format!("`external_urls` needs `{field}`"));
            }
        }
        (true, true) => {}
    }
}
