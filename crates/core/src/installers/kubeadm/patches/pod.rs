//! The static Pod that kubeadm generates for a component, and the flags and mounts of a patched one.

use std::collections::{HashMap, HashSet};

use crate::base::{Component, Span};
use crate::installers::kubeadm::Machine;
use crate::model::{Arg, EtcdEnvironment, Invocation, Mount, Origin};
use crate::syntax::Node;
use crate::syntax::edit::spell::{list, map, nest, plain, string};
use crate::syntax::patch::merge;

/// Stands for a value that no patch needs to know. A `test` of it passes.
const UNKNOWN: &str = "<generated>";

/// Has every key of the real Pod, so that a path exists here if it does there. Generated values have no span.
pub fn model(machine: &Machine, invocation: &Invocation) -> Node {
    let (component, minor) = (invocation.program.component, machine.target.minor());
    let labels = map([("component", string(component.as_str())), ("tier", string("control-plane"))]);
    let annotation = match component {
        Component::ApiServer => Some("kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint"),
        Component::Etcd => Some("kubeadm.kubernetes.io/etcd.advertise-client-urls"),
        _ => None,
    };
    let metadata =
        [("name", string(component.as_str())), ("namespace", string("kube-system")), ("labels", labels)]
            .into_iter()
            .chain(annotation.map(|name| ("annotations", unknowns(&[name]))))
            .chain((minor < 34).then(|| ("creationTimestamp", Node::MISSING.clone())));
    let volume = |mount: &Mount| {
        let host_path = map([("path", string(&mount.host_path)), ("type", string(UNKNOWN))]);
        map([("name", string(&mount.name)), ("hostPath", host_path)])
    };
    let spec = map([
        ("containers", list([container(machine, invocation)])),
        ("hostNetwork", plain(true)),
        ("priority", plain(2_000_001_000)),
        ("priorityClassName", string("system-node-critical")),
        ("securityContext", nest("seccompProfile.type", string("RuntimeDefault"))),
        ("volumes", list(invocation.mounts.iter().flatten().map(volume))),
    ]);
    let header = [("apiVersion", string("v1")), ("kind", string("Pod"))];
    map(header.into_iter().chain([("metadata", map(metadata)), ("spec", spec), ("status", map([]))]))
}

fn container(machine: &Machine, invocation: &Invocation) -> Node {
    let (component, minor) = (invocation.program.component, machine.target.minor());
    let command = [component.as_str()].into_iter().chain(invocation.args.iter().map(|arg| &*arg.text));
    let mount = |mount: &Mount| {
        let fields = [("name", string(&mount.name)), ("mountPath", string(&mount.path))];
        Node::map(mount.span, fields.into_iter().chain([("readOnly", string(UNKNOWN))]))
    };
    let requests = unknowns(if component == Component::Etcd { &["cpu", "memory"] } else { &["cpu"] });
    let has_readiness_probe = match component {
        Component::ApiServer => true,
        Component::Etcd => minor >= 31,
        Component::Scheduler => minor >= 32,
        _ => false,
    };
    let section = match component {
        Component::ApiServer => "apiServer",
        Component::ControllerManager => "controllerManager",
        Component::Scheduler => "scheduler",
        _ => "etcd.local",
    };
    let variables = machine.cluster.at(section).get("extraEnvs");
    let variable =
        |item: &Node| map([("name", string(item.get("name").text_or(UNKNOWN))), ("value", string(UNKNOWN))]);
    let always = [
        ("name", string(component.as_str())),
        ("image", string(UNKNOWN)),
        ("imagePullPolicy", string(UNKNOWN)),
        ("command", list(command.map(string))),
        ("resources", map([("requests", requests)])),
        ("volumeMounts", list(invocation.mounts.iter().flatten().map(mount))),
        ("livenessProbe", probe(true)),
        ("startupProbe", probe(true)),
    ];
    let sometimes = [
        has_readiness_probe.then(|| ("readinessProbe", probe(false))),
        (minor >= 34).then(|| ("ports", list([unknowns(&["containerPort", "name", "protocol"])]))),
        (!variables.items().is_empty()).then(|| ("env", list(variables.items().iter().map(variable)))),
    ];
    map(always.into_iter().chain(sometimes.into_iter().flatten()))
}

fn probe(has_delay: bool) -> Node {
    let fields = ["failureThreshold", "periodSeconds", "timeoutSeconds", "initialDelaySeconds"];
    let mut probe = unknowns(&fields[..3 + usize::from(has_delay)]);
    merge::apply(&mut probe, &map([("httpGet", unknowns(&["host", "path", "port", "scheme"]))]));
    probe
}

fn unknowns(names: &[&str]) -> Node {
    map(names.iter().map(|name| (*name, string(UNKNOWN))))
}

/// The container that runs the component, which a patch may have moved or renamed.
pub fn own_container(pod: &Node, component: Component) -> Option<&Node> {
    let containers = pod.at("spec.containers").items();
    let runs_it = |container: &&Node| {
        container.get("command").items().first().and_then(Node::text).and_then(Component::run_by)
            == Some(component)
    };
    let is_named = |container: &&Node| container.get("name").is(component.as_str());
    containers.iter().find(is_named).or_else(|| containers.iter().find(runs_it))
}

pub fn read_back(pod: &Node, invocation: &mut Invocation) {
    let container = own_container(pod, invocation.program.component).unwrap_or(Node::MISSING);
    let before = std::mem::take(&mut invocation.args);
    let originals: HashMap<&str, &Arg> = before.iter().map(|arg| (&*arg.text, arg)).collect();
    let command = container.get("command").items();
    let has_program = command.first().is_some_and(|first| !first.text_or("").starts_with('-'));
    for item in command.iter().skip(usize::from(has_program)).chain(container.get("args").items()) {
        let text = item.text_or("");
        let original = if item.span.is_none() { originals.get(text) } else { None };
        let arg = original.map_or_else(|| Arg::verbatim(text, Origin::Patch, item.span), |&arg| arg.clone());
        invocation.args.extend(item.set_text().map(|_| arg));
    }
    let after: HashSet<&str> = invocation.args.iter().map(|arg| &*arg.text).collect();
    // Without the program, the lost flags are not a second problem.
    invocation.partial |= !has_program;
    for removed in before.iter().filter(|arg| !after.contains(&*arg.text)) {
        let dropped = || removed.clone().dropped("a kubeadm patch removes it");
        match (removed.origin, has_program) {
            (Origin::Written, true) => invocation.overridden.push(dropped()),
            (Origin::Written, false) => invocation.dropped.push(dropped()),
            (_, true) => invocation.replaced.push(removed.clone()),
            (_, false) => {}
        }
    }
    if invocation.program.component == Component::Etcd {
        // The variables from `extraEnvs` have no place in the generated Pod.
        let place = invocation.etcd_environment.map_or(Span::NONE, |written| written.place);
        invocation.etcd_environment = EtcdEnvironment::of_container(container)
            .map(|patched| EtcdEnvironment { place: patched.place.or(place), ..patched });
    }
    let probe_path = container.at("livenessProbe.httpGet.path");
    invocation.has_anonymous_probes &= probe_path.is(UNKNOWN)
        && container.at("livenessProbe.httpGet.httpHeaders").is_null()
        && !invocation.has_unseen_patches;
    let first_patched = invocation.args.iter().find(|arg| arg.origin == Origin::Patch);
    invocation.place = first_patched.map_or(Span::NONE, |arg| arg.name_span);
    read_back_mounts(container, pod.at("spec.volumes"), invocation);
    invocation.mounts.take_if(|_| !has_program);
    let written = std::mem::take(&mut invocation.environment);
    let written: HashMap<_, _> = written.iter().map(|item| (item.get("name").text(), item)).collect();
    let restore = |item: &Node| match written.get(&item.get("name").text()) {
        Some(&original) if item.get("value").is(UNKNOWN) => original.clone(),
        _ => item.clone(),
    };
    invocation.environment = container.get("env").items().iter().map(restore).collect();
}

/// The model leaves a mount's details unknown, so a mount that no patch touched is kept as it was.
fn read_back_mounts(container: &Node, volumes: &Node, invocation: &mut Invocation) {
    let before = invocation.mounts.take().unwrap_or_default();
    let originals: HashMap<&str, &Mount> = before.iter().map(|mount| (&*mount.name, mount)).collect();
    let restore = |(mut mount, item): (Mount, &Node)| {
        if let Some(original) = originals.get(&*mount.name) {
            if item.get("readOnly").is(UNKNOWN) {
                (mount.options, mount.items) = (original.options.clone(), original.items.clone());
            }
            if mount.path_type == UNKNOWN {
                mount.path_type = original.path_type.clone();
            }
        }
        mount
    };
    let patched = Mount::all_of(container, volumes).into_iter().zip(container.get("volumeMounts").items());
    invocation.mounts = Some(patched.map(restore).collect());
}
