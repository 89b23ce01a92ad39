//! The configuration files of the kubelet, kube-proxy and the scheduler. `rules::settings` validates their values.

use super::contents::OF_COMPONENTS;
use crate::base::Component;
use crate::catalog::{Program, Target};
use crate::model::{Checked, Context, Document, Invocation, Kind, header};
use crate::rules::flags::gates;
use crate::rules::settings::{self, Readers};
use crate::schema::{ArgsField, ArgsForm, Checker, Consumer, Schema, Type};

static KUBELET_SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/kubelet.tsv"));
static PROXY_SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/kube-proxy.tsv"));
static SCHEDULER_SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/kube-scheduler.tsv"));

pub static KUBELET: Kind = Kind {
    args_at: gates_at,
    config_map_key: Some("kubelet"),
    ..Kind::new("KubeletConfiguration", "kubelet.config.k8s.io", &KUBELET_SCHEMA, &OF_COMPONENTS)
};
pub static PROXY: Kind = Kind {
    args_at: gates_at,
    config_map_key: Some("config.conf"),
    ..Kind::new("KubeProxyConfiguration", "kubeproxy.config.k8s.io", &PROXY_SCHEMA, &OF_COMPONENTS)
};
pub static SCHEDULER: Kind =
    Kind::new("KubeSchedulerConfiguration", "kubescheduler.config.k8s.io", &SCHEDULER_SCHEMA, &OF_COMPONENTS);
pub static KINDS: &[&Kind] = &[&KUBELET, &PROXY, &SCHEDULER];

const SCHEDULER_CONSUMER: Consumer = Consumer::strict("kube-scheduler will not start");

fn lenient(rejects: &'static str) -> Consumer {
    Consumer {
        on_unknown: Some("it will be ignored, with only a warning in the log"),
        on_duplicate: Some("the last is kept, with only a warning in the log"),
        ..Consumer::strict(rejects)
    }
}

fn gates_at(_parent: &str, field: &str) -> Option<ArgsField> {
    (field == "featureGates").then_some(ArgsField { component: Component::Kubelet, form: ArgsForm::Gates })
}

/// `invocations` include those that may load this file.
pub fn check(
    context: &mut Context,
    document: &Document,
    target: Target,
    invocations: &[Invocation],
) -> Checked {
    check_as(context, document, target, invocations, reader(document).0)
}

/// Like `check`, for a file that another consumer decodes first.
pub fn check_as(
    context: &mut Context,
    document: &Document,
    target: Target,
    invocations: &[Invocation],
    consumer: Consumer,
) -> Checked {
    let checked = decode_as(context, document, target, invocations, consumer);
    if checked.api_version.is_some() {
        validate(context, document, target, invocations);
    }
    checked
}

pub fn validate(context: &mut Context, document: &Document, target: Target, invocations: &[Invocation]) {
    let component = reader(document).1;
    if let Some(readers) = Readers::of(context, document, component, invocations) {
        settings::check_file(context, document, Program::new(component, target.minor()), &readers);
    }
}

fn reader(document: &Document) -> (Consumer, Component) {
    match document.kind {
        kind if *kind == KUBELET => (lenient("the kubelet will not start"), Component::Kubelet),
        kind if *kind == PROXY => (lenient("kube-proxy will not start"), Component::Proxy),
        _ => (SCHEDULER_CONSUMER, Component::Scheduler),
    }
}

/// Checks the names and types of the fields, and the feature gates.
pub fn decode(
    context: &mut Context,
    document: &Document,
    target: Target,
    invocations: &[Invocation],
) -> Checked {
    decode_as(context, document, target, invocations, reader(document).0)
}

fn decode_as(
    context: &mut Context,
    document: &Document,
    target: Target,
    invocations: &[Invocation],
    consumer: Consumer,
) -> Checked {
    let component = reader(document).1;
    let map = document.root.get("featureGates");
    if map.is_map()
        && let Some(readers) = Readers::of(context, document, component, invocations)
    {
        gates::check_map(context, map, component, target, !readers.is_file_whole, &readers.lines);
    }
    let version = header(&document.root, "apiVersion");
    if version.is("") {
        consumer.reject(&mut context.problems, version, "this file has no `apiVersion`");
    }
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
        let schema = &SCHEDULER_SCHEMA;
        let problems = &mut context.problems;
        Checker {
            schema,
            consumer: SCHEDULER_CONSUMER,
            args_at: SCHEDULER.args_at,
            target,
            partial: false,
            problems,
            path: Vec::new(),
        }
        .check(&kind, plugin.get("args"), schema.root(&kind, api_version).unwrap_or(Type::ANY));
    }
}
