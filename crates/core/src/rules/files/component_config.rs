//! The configuration files of the kubelet, kube-proxy and the scheduler. They add no flag.

use crate::base::Component;
use crate::catalog::Target;
use crate::model::{Checked, Context, Document};
use crate::rules::flags::gates;
use crate::schema::{self, Checker, Consumer, Type};

pub fn check(context: &mut Context, document: &Document, target: Target) -> Checked {
    let (consumer, component) = match document.kind.name {
        "KubeletConfiguration" => (Consumer::KUBELET, Component::Kubelet),
        "KubeProxyConfiguration" => (Consumer::PROXY, Component::Proxy),
        _ => (Consumer::SCHEDULER, Component::Scheduler),
    };
    gates::check_map(context, document.root.get("featureGates"), component, target);
    let checked = document.check(context, target, consumer);
    if let Some(api_version) = checked.api_version {
        check_plugin_args(context, document, api_version, target);
    }
    checked
}

/// A scheduler plugin's `args` have the kind NAME + `Args`, if the plugin is a built-in one.
fn check_plugin_args(context: &mut Context, document: &Document, api_version: &str, target: Target) {
    for plugin in
        document.root.get("profiles").items().iter().flat_map(|profile| profile.get("pluginConfig").items())
    {
        let kind = format!("{}Args", plugin.get("name").text_or(""));
        let schema = &schema::SCHEDULER;
        let problems = &mut context.problems;
        Checker { schema, consumer: Consumer::SCHEDULER, target, partial: false, problems, path: Vec::new() }
            .check(&kind, plugin.get("args"), schema.root(&kind, api_version).unwrap_or(Type::ANY));
    }
}
