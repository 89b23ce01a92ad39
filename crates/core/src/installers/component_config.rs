//! The configuration files of the kubelet, kube-proxy and the scheduler. They add no flag.

use crate::base::Component;
use crate::catalog::Target;
use crate::model::Document;
use crate::pipeline::Analysis;
use crate::rules::flags::gates;
use crate::schema::{self, Checker, Consumer, Type};
use crate::syntax::Node;

pub fn run(analysis: &mut Analysis, documents: &[&Document]) {
    for document in documents {
        let target = analysis.target(Node::MISSING);
        check(analysis, document, target);
    }
}

pub fn check(analysis: &mut Analysis, document: &Document, target: Target) {
    let (consumer, component) = match document.kind.name {
        "KubeletConfiguration" => (Consumer::KUBELET, Component::Kubelet),
        "KubeProxyConfiguration" => (Consumer::PROXY, Component::Proxy),
        _ => (Consumer::SCHEDULER, Component::Scheduler),
    };
    gates::check_map(analysis, document.root.get("featureGates"), component, target);
    if let Some(api_version) = document.check(analysis, target, consumer) {
        check_plugin_args(analysis, document, api_version, target);
    }
}

/// A scheduler plugin's `args` have the kind NAME + `Args`, if the plugin is a built-in one.
fn check_plugin_args(analysis: &mut Analysis, document: &Document, api_version: &str, target: Target) {
    for plugin in
        document.root.get("profiles").items().iter().flat_map(|profile| profile.get("pluginConfig").items())
    {
        let kind = format!("{}Args", plugin.get("name").text_or(""));
        let schema = &schema::SCHEDULER;
        let problems = &mut analysis.problems;
        Checker { schema, consumer: Consumer::SCHEDULER, target, partial: false, problems, path: Vec::new() }
            .check(&kind, plugin.get("args"), schema.root(&kind, api_version).unwrap_or(Type::ANY));
    }
}
