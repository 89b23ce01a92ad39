//! The files and commands that a node gets, and which of those files the input shows in full.

use super::kinds::config_spec_path;
use super::template::{self, Failure};
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::installers::host_file::HostFile;
use crate::model::{Document, NodeSetup};
use crate::syntax::Node;

/// Where cloud-init and Ignition put kubeadm's config. Early releases of Cluster API used `/tmp`.
const KUBEADM_CONFIGS: [&str; 5] = [
    "/run/kubeadm/kubeadm.yaml",
    "/run/kubeadm/kubeadm-join-config.yaml",
    "/etc/kubeadm.yml",
    "/tmp/kubeadm.yaml",
    "/tmp/kubeadm-join-config.yaml",
];

pub fn setup(document: &Document) -> Option<NodeSetup> {
    let spec = document.root.at(config_spec_path(document)?);
    let sections = ["clusterConfiguration", "initConfiguration", "joinConfiguration"];
    Some(NodeSetup {
        // `bootCommands` run before the files are written, and `postKubeadmCommands` after they are read.
        commands: spec.get("preKubeadmCommands").items().to_vec(),
        units: vec![spec.at("ignition.containerLinuxConfig.additionalConfig").clone()],
        files: spec.get("files").clone(),
        config: sections.map(|section| spec.get(section).clone()).into(),
        config_paths: &KUBEADM_CONFIGS,
    })
}

/// A file whose lines a template chooses is treated like one that comes from a Secret.
pub fn all(spec: &Node, problems: &mut Problems) -> Vec<HostFile> {
    let mut files = HostFile::all(spec.get("files"));
    for file in &mut files {
        let (item, content) = (&file.item, file.item.get("content"));
        let is_plain = item.get("encoding").set_text().is_none();
        // Cloud-init runs Jinja over the whole of its data, comments included. Ignition does not.
        let has_jinja =
            is_plain && !spec.get("format").is("ignition") && has_jinja_statement(content.text_or(""));
        let reason = if item.get("contentFormat").is("Template") && has_go_statement(content, problems) {
            "a file that a Go template generates"
        } else if has_jinja {
            "a file that Jinja statements generate on the node"
        } else {
            continue;
        };
        problems.not_checked(UncheckedKind::Expression, content.key, reason);
        file.item =
            Node::map(item.span, [("path", item.get("path").clone()), ("contentFrom", content.clone())]);
    }
    files
}

/// `{{ a }}` is only a placeholder, whereas `{% if a %}` and `{# a #}` add or remove text.
fn has_jinja_statement(text: &str) -> bool {
    let is_closed =
        |(open, close)| text.split_once(open).is_some_and(|(_, rest): (_, &str)| rest.contains(close));
    [("{%", "%}"), ("{#", "#}")].into_iter().any(is_closed)
}

/// Also reports a template that does not parse.
fn has_go_statement(content: &Node, problems: &mut Problems) -> bool {
    let outcome = template::only_prints(content.text_or(""));
    if let Err(Failure::Broken(reason)) = &outcome {
        let message =
            format!("the machine will not be created, because this file can't be generated: {reason}");
        problems.at(Code::InvalidValue, content, message).is_before_boot = true;
    }
    outcome != Ok(true)
}
