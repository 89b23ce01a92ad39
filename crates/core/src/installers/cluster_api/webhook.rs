//! What Cluster API's webhooks reject in addition to the CRDs, and what it accepts but then drops.

use std::collections::HashMap;

use super::CONSUMER;
use super::kinds::{self, config_spec_path};
use crate::base::Version;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problem, Problems};
use crate::model::Document;
use crate::syntax::Node;

pub fn reject<'a>(problems: &'a mut Problems, node: &Node, reason: &str) -> &'a mut Problem {
    CONSUMER.reject(problems, node, reason)
}

pub fn check(document: &Document, api_version: Option<&str>, problems: &mut Problems) {
    let Some(spec) = config_spec_path(document).map(|path| document.root.at(path)) else { return };
    config_spec(spec, problems);
    if kinds::is_control_plane(document) {
        let seconds =
            |section: &str| spec.get(section).at("timeouts.controlPlaneComponentHealthCheckSeconds");
        let (init, join) = (seconds("initConfiguration"), seconds("joinConfiguration"));
        if init.integer() != join.integer() && !init.is_unknown() && !join.is_unknown() && !document.partial {
            reject(
                problems,
                join.or(init),
                "`controlPlaneComponentHealthCheckSeconds` must be the same for init and join",
            );
        }
    }
    if document.is(&kinds::CONTROL_PLANE) {
        control_plane(document.root.get("spec"), problems);
    }
    if api_version.is_some_and(|version| version.ends_with("v1beta1")) {
        dropped_fields(spec.get("clusterConfiguration"), problems);
    }
}

fn config_spec(spec: &Node, problems: &mut Problems) {
    let is_ignition = spec.get("format").is("ignition");
    let mut paths = HashMap::new();
    for file in spec.get("files").items() {
        let path = file.get("path");
        if let Some(earlier) = path.text().and_then(|text| paths.insert(text, path.key)) {
            reject(problems, path, &format!("two files have the path {}", quote(path.text_or(""))))
                .related(earlier, "first here");
        }
        exclusive(file, "content", "contentFrom", problems);
        if is_ignition && file.get("encoding").text_or("").starts_with("gzip") {
            reject(problems, file.get("encoding"), "Ignition does not support gzip encoding");
        }
    }
    spec.get("users").items().iter().for_each(|user| exclusive(user, "passwd", "passwdFrom", problems));
    if !is_ignition && !spec.get("ignition").entries().is_empty() && !spec.get("format").is_unknown() {
        reject(problems, spec.get("ignition"), "`ignition` needs `format: ignition`");
    }
    if is_ignition && !spec.get("bootCommands").items().is_empty() {
        reject(problems, spec.get("bootCommands"), "Ignition does not support `bootCommands`");
    }
}

fn exclusive(parent: &Node, inline: &str, reference: &str, problems: &mut Problems) {
    if parent.get(inline).set_text().is_some() && !parent.get(reference).is_null() {
        reject(
            problems,
            parent.get(reference),
            &format!("`{inline}` and `{reference}` are mutually exclusive"),
        );
    }
}

fn control_plane(spec: &Node, problems: &mut Problems) {
    let has_local_etcd = spec.at("kubeadmConfigSpec.clusterConfiguration.etcd.external").is_null();
    let replicas = spec.get("replicas");
    if replicas.integer().is_some_and(|count| count < 1) {
        reject(problems, replicas, "`replicas` must be at least 1");
    } else if has_local_etcd && replicas.integer().is_some_and(|count| count % 2 == 0) {
        reject(problems, replicas, "`replicas` must be odd with local etcd");
    }
    let version = spec.get("version");
    if version
        .known_text()
        .is_some_and(|text| !text.parse::<Version>().is_ok_and(|version| version.patch.is_some()))
    {
        reject(problems, version, "`version` must be a full version such as `v1.34.3`");
    }
}

fn dropped_fields(cluster: &Node, problems: &mut Problems) {
    let sources = [
        ("networking", "the Cluster's `spec.clusterNetwork`"),
        ("clusterName", "the Cluster's name"),
        ("kubernetesVersion", "the object's `version`"),
    ];
    for (name, source) in sources {
        let field = cluster.get(name);
        if field.set_text().is_some() || !field.entries().is_empty() {
            let message = format!("Cluster API accepts `{name}` and then drops it: {source} is used instead");
            problems
                .at(Code::IgnoredField, field, message)
                .note("up to Cluster API v1.10, this field took precedence");
        }
    }
}
