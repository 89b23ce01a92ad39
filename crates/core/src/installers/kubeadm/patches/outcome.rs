//! Checks a patched Pod: kubeadm must be able to decode it, and the kubelet to run it.

use std::collections::HashSet;

use super::{FAILS, pod};
use crate::base::{Component, Span};
use crate::catalog::Target;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems};
use crate::installers::static_pod::POD;
use crate::model::{Document, Invocation};
use crate::schema::{Consumer, Type};
use crate::syntax::Node;

const CONSUMER: Consumer = Consumer {
    on_unknown: Some("kubeadm will silently drop it from the patched Pod"),
    on_duplicate: Some("kubeadm silently keeps the last"),
    strict_merges: false,
    ..Consumer::strict(FAILS)
};

pub fn check_duplicates(patch: &Node, target: Target, problems: &mut Problems) {
    Document::new(&POD, patch.clone()).check_as(Type::ANY, problems, target, CONSUMER);
}

/// `last_patch` is where a problem goes that has no better place, such as one with a part that a patch removed.
pub fn check(pod: &Node, last_patch: Span, invocation: &Invocation, problems: &mut Problems) {
    let before = problems.all.len();
    check_pod(pod, invocation, problems);
    problems.all.iter_mut().skip(before).for_each(|problem| problem.span = problem.span.or(last_patch));
}

fn check_pod(pod: &Node, invocation: &Invocation, problems: &mut Problems) {
    for (name, wanted) in [("apiVersion", "v1"), ("kind", "Pod")] {
        let field = pod.get(name);
        if !field.is(wanted) && !field.is_unknown() {
            let message =
                format!("kubeadm will fail or drop the patches, because `{name}` must stay `{wanted}`");
            problems
                .at(Code::InvalidValue, field, message)
                .help("patch the Pod itself, whose `spec` has `containers`");
            return;
        }
    }
    let before = problems.all.len();
    let of = POD.schema.and_then(|schema| schema.root(POD.name, "v1")).unwrap_or(Type::ANY);
    Document::new(&POD, pod.clone()).check_as(of, problems, invocation.target, CONSUMER);
    // An older or newer release's schema may lack a field of the model, which is not the user's problem.
    problems
        .all
        .extract_if(before.min(problems.all.len()).., |problem| problem.span.is_none())
        .for_each(drop);
    // A misspelt field would be reported again as a missing one.
    if problems.all.len() == before && !invocation.has_unseen_patches {
        check_containers(pod, invocation.program.component, problems);
    }
}

fn check_containers(pod: &Node, component: Component, problems: &mut Problems) {
    let (containers, own) = (pod.at("spec.containers"), pod::own_container(pod, component));
    // Only a merge patch or a `replace` gives the list itself a place in the input.
    let help = match containers.is_written() {
        true => {
            "this replaces the whole list of containers; a strategic patch merges them by name".to_owned()
        }
        false => format!("to change the existing container, name it `{component}`; a new one needs an image"),
    };
    if own.is_none() && !containers.is_unknown() && !containers.items().iter().any(has_unknown_name) {
        warn(
            problems,
            containers.key,
            &format!("{component} will not run, because its container is gone"),
            &help,
        );
        return;
    }
    let volumes = pod.at("spec.volumes");
    let names: HashSet<&str> =
        volumes.items().iter().filter_map(|volume| volume.get("name").text()).collect();
    let knows_names = !volumes.is_unknown() && !volumes.items().iter().any(has_unknown_name);
    for container in containers.items().iter().chain(pod.at("spec.initContainers").items()) {
        let missing = ["name", "image"].into_iter().find(|field| container.get(field).set_text().is_none());
        if let Some(field) = missing.filter(|_| !has_unknown_name(container)) {
            let message =
                format!("the kubelet will not run this Pod, because this container has no `{field}`");
            warn(problems, container.key, &message, &help);
            continue;
        }
        for name in container.get("volumeMounts").items().iter().map(|mount| mount.get("name")) {
            if let Some(text) = name.known_text().filter(|text| knows_names && !names.contains(text)) {
                let message =
                    format!("the kubelet will not run this Pod, because it has no volume {}", quote(text));
                let help = match name.is_written() {
                    true => "add the volume to `spec.volumes`",
                    false => "this replaces kubeadm's own volumes; a strategic patch adds to them",
                };
                warn(problems, name.key.or(volumes.key), &message, help);
                break;
            }
        }
    }
    let command = own.map_or(Node::MISSING, |own| own.get("command"));
    if let Some(first) = command.items().first().filter(|first| first.text_or("").starts_with('-')) {
        let message =
            format!("the container will not start, because its command no longer begins with `{component}`");
        let help = "to add a flag, use `args`, or a JSON patch on `/spec/containers/0/command/-`";
        warn(problems, first.key, &message, help);
    }
}

fn has_unknown_name(item: &Node) -> bool {
    item.is_unknown() || item.get("name").is_unknown()
}

/// A warning, because this is known from the kubelet's source and not from a run.
fn warn(problems: &mut Problems, place: Span, message: &str, help: &str) {
    problems.add(Code::SuspiciousValue, place, message).help(help);
}
