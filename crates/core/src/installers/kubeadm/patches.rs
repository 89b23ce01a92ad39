//! Applies kubeadm's patch files, to the extent that they change a component's command or mounts.

use std::collections::{HashMap, HashSet};

use super::Machine;
use crate::base::go::text::{below, clean_path};
use crate::base::{Component, Cost, Span, limits};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems};
use crate::installers::host_file::HostFile;
use crate::model::{Arg, Context, Invocation, Mount, Origin};
use crate::syntax::patch::json::{self, PatchError};
use crate::syntax::patch::merge::{self, Lists};
use crate::syntax::scalar::Scalar;
use crate::syntax::{Node, yaml};

pub struct Patch {
    component: Component,
    /// `None` for a JSON patch.
    lists: Option<Lists>,
    body: Node,
}

const FAILS: &str = "kubeadm will fail on the node, because";

/// Returns the node's patches in the order that they apply, and whether the input shows all of them.
pub fn find(context: &mut Context, machine: &Machine) -> (Vec<Patch>, bool) {
    let field = machine.node.at("patches.directory");
    let Some(directory) = field.set_text().map(clean_path) else { return (Vec::new(), true) };
    let mut files: Vec<&HostFile> =
        machine.files.iter().filter(|file| below(&file.path, &directory).is_some()).collect();
    files.sort_by(|a, b| a.path.split('/').cmp(b.path.split('/')));
    if files.is_empty() {
        let message =
            format!("the patches in {} are not in the input, and may change these flags", quote(&directory));
        context.problems.at(Code::Unresolved, field, message);
    }
    let sees_all = !files.is_empty() && files.iter().all(|file| file.item.get("contentFrom").is_null());
    (files.into_iter().flat_map(|file| read(context, file).unwrap_or_default()).collect(), sees_all)
}

fn read(context: &mut Context, file: &HostFile) -> Option<Vec<Patch>> {
    let (name, path) = (file.path.rsplit('/').next()?, file.item.get("path"));
    let component = *Component::ALL[..4].iter().find(|component| name.starts_with(component.as_str()))?;
    if !name.ends_with(".yaml") && !name.ends_with(".json") {
        let message = "kubeadm will ignore this patch, because its name does not end in `.yaml` or `.json`";
        context.problems.at(Code::IgnoredField, path, message);
        return None;
    }
    let lists = match name.split('.').next()?.split_once('+').map_or("strategic", |(_, kind)| kind) {
        kind if kind.starts_with("json") => None,
        kind if kind.starts_with("merge") => Some(Lists::Replace),
        kind if kind.starts_with("strategic") => Some(Lists::Strategic),
        _ => {
            let message = format!(
                "{FAILS} the `+` in a patch's name must be followed by `json`, `merge` or `strategic`"
            );
            context.problems.at(Code::InvalidValue, path, message);
            return None;
        }
    };
    let Some(content) = file.read(&context.sources, &mut context.problems, true) else {
        let message =
            format!("this patch's content is not in the input, and may change the flags of {component}");
        context.problems.at(Code::Unresolved, path, message);
        return None;
    };
    let bodies = yaml::parse(&content, &mut context.problems).documents;
    Some(bodies.into_iter().map(|body| Patch { component, lists, body }).collect())
}

pub fn apply(patches: &[Patch], invocation: &mut Invocation, problems: &mut Problems) {
    let component = invocation.program.component;
    let mut own = patches.iter().filter(|patch| patch.component == component).peekable();
    if own.peek().is_none() {
        return;
    }
    let mut pod = model_of(invocation);
    for patch in own {
        invocation.has_anonymous_probes &= !changes_liveness_probe(&patch.body);
        let (fits, shape) = if patch.lists.is_some() {
            (patch.body.is_map(), "a map")
        } else {
            (patch.body.is_list(), "a list")
        };
        if !fits {
            let problem = problems.at(
                Code::InvalidValue,
                &patch.body,
                format!("{FAILS} a patch of this type must be {shape}"),
            );
            problem.help("the file name sets the patch type: `+json`, `+merge`, or strategic by default");
        } else if !problems.try_spend(Cost::Rendering, work(&pod, patch), patch.body.key) {
            break;
        } else if let Some(lists) = patch.lists {
            merge::apply(&mut pod, &patch.body, lists);
        } else {
            patch.body.items().iter().for_each(|operation| apply_operation(&mut pod, operation, problems));
        }
    }
    read_back(&pod, invocation, problems);
}

fn changes_liveness_probe(patch: &Node) -> bool {
    let is_in_path =
        |operation: &Node| operation.get("path").text_or("").split('/').any(|key| key == "livenessProbe");
    let is_in_container = |container: &Node| container.get("livenessProbe").is_written();
    patch.items().iter().any(is_in_path) || patch.at("spec.containers").items().iter().any(is_in_container)
}

/// Estimates the cost of a patch. Each key may need a linear search, but appending to a list does not.
fn work(pod: &Node, patch: &Patch) -> usize {
    let weight = |tree: &Node| tree.weight(2 * limits::NESTING).unwrap_or(limits::RENDERING_STEPS);
    let searches = patch
        .body
        .items()
        .iter()
        .filter(|operation| !operation.get("path").text_or("").ends_with("/-"))
        .count();
    let (own, pod_weight) = (weight(&patch.body), weight(pod));
    own + pod_weight
        + (if patch.lists.is_some() { own } else { searches }).saturating_mul(own + pod_weight) / 256
}

fn apply_operation(pod: &mut Node, operation: &Node, problems: &mut Problems) {
    let path = operation.get("path");
    // Copying whole subtrees could double the size of the Pod with each operation.
    if json::get(pod, operation.get("from").text_or("")).is_some_and(|source| source.text().is_none()) {
        problems.at(
            Code::Unresolved,
            operation,
            "this operation copies or moves more than one value, so kubeargs does not apply it",
        );
        return;
    }
    let value = Node { key: operation.get("value").span, ..operation.get("value").clone() };
    let Err(error) = json::perform(pod, operation, value) else { return };
    // Only the command is modelled in full, so a missing path elsewhere may exist in the real Pod.
    let is_in_command = ["command", "args"]
        .iter()
        .any(|list| below(path.text_or(""), &format!("/spec/containers/0/{list}")).is_some());
    let is_certain =
        is_in_command || matches!(error, PatchError::NotAbsolute | PatchError::UnknownOperation(_));
    if is_certain && !path.is_unknown() {
        problems.at(Code::InvalidValue, operation, format!("{FAILS} this patch does not apply: {error}"));
    }
}

/// Builds the part of the static Pod that affects flags. Values that kubeadm generates have no span.
fn model_of(invocation: &Invocation) -> Node {
    let text = |text: &str| Node::string(Span::NONE, text);
    let list = |items| Node::list(Span::NONE, items);
    let mounts = invocation.mounts.iter().flatten();
    let command = [invocation.program.component.as_str()]
        .into_iter()
        .chain(invocation.args.iter().map(|arg| &*arg.text));
    let mount = |mount: &Mount| {
        Node::map(mount.span, [("name", text(&mount.name)), ("mountPath", text(&mount.path))])
    };
    let volume = |mount: &Mount| {
        let host_path = Node::map(Span::NONE, [("path", text(&mount.host_path))]);
        Node::map(Span::NONE, [("name", text(&mount.name)), ("hostPath", host_path)])
    };
    let container = [
        ("name", text(invocation.program.component.as_str())),
        ("command", list(command.map(text).collect())),
        ("volumeMounts", list(mounts.clone().map(mount).collect())),
    ];
    let spec = [
        ("containers", list(vec![Node::map(Span::NONE, container)])),
        ("volumes", list(mounts.map(volume).collect())),
    ];
    Node::map(Span::NONE, [("spec", Node::map(Span::NONE, spec))])
}

fn read_back(pod: &Node, invocation: &mut Invocation, problems: &mut Problems) {
    let containers = pod.at("spec.containers").items();
    let own =
        containers.iter().find(|container| container.get("name").is(invocation.program.component.as_str()));
    let container = own.or(containers.first()).unwrap_or(Node::MISSING);
    let before = std::mem::take(&mut invocation.args);
    let originals: HashMap<&str, &Arg> = before.iter().map(|arg| (&*arg.text, arg)).collect();
    for item in container.get("command").items().iter().skip(1).chain(container.get("args").items()) {
        let text = item.text_or("");
        if item.scalar() != Some(Scalar::Text) {
            problems.at(Code::WrongType, item, format!("{FAILS} each item of a command must be text"));
        }
        let original = if item.span.is_none() { originals.get(text) } else { None };
        invocation
            .args
            .push(original.map_or_else(|| Arg::verbatim(text, Origin::Patch, item.span), |&arg| arg.clone()));
    }
    let after: HashSet<&str> = invocation.args.iter().map(|arg| &*arg.text).collect();
    for removed in before.iter().filter(|arg| !after.contains(&*arg.text)) {
        match removed.origin {
            Origin::Written => {
                invocation.overridden.push(removed.clone().dropped("a kubeadm patch removes it"))
            }
            _ => invocation.replaced.push(removed.clone()),
        }
    }
    invocation.place = invocation
        .args
        .iter()
        .find(|arg| arg.origin == Origin::Patch)
        .map_or(Span::NONE, |arg| arg.name_span);
    invocation.mounts = Some(Mount::all_of(container, pod.at("spec.volumes")));
}
