//! Applies a JSON patch to a static Pod, and explains an operation that fails or misses its aim.

use super::FAILS;
use crate::base::Component;
use crate::base::go::text::below;
use crate::catalog::Evidence;
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Problems, Remedy, UncheckedKind};
use crate::installers::kubeadm::Machine;
use crate::installers::static_pod::POD;
use crate::model::Invocation;
use crate::schema::{Shape, Type};
use crate::syntax::Node;
use crate::syntax::patch::json::{self, PatchError};
use crate::syntax::patch::json_v4::{self, pointer};

/// The most that one `copy` may add. Copying larger parts could double the size of the Pod with each operation.
const COPIED_VALUES: usize = 32;
/// How many containers each operation may search for the component's.
const SIDECARS: usize = 16;

pub fn apply(
    pod: &mut Node,
    patch: &Node,
    machine: &Machine,
    invocation: &mut Invocation,
    problems: &mut Problems,
) {
    for operation in patch.items() {
        if let Some(obstacle) = obstacle(pod, operation) {
            invocation.has_unseen_patches = true;
            problems.not_checked(
                UncheckedKind::Patch,
                operation.key,
                format!("a patch operation that {obstacle}"),
            );
            continue;
        }
        match json_v4::perform(pod, operation, value_of(operation)) {
            Ok(()) => report_other_container(pod, patch, operation, invocation.program.component, problems),
            Err(error) => report_failure(operation, &error, machine, invocation, problems),
        }
    }
}

/// An operation's value. A problem with a new key belongs on the path, and one with a new item on the value.
pub fn value_of(operation: &Node) -> Node {
    let (path, value) = (operation.get("path"), operation.get("value"));
    let last = path.text_or("").rsplit('/').next().unwrap_or_default();
    let is_item = last == "-" || last.parse::<isize>().is_ok();
    Node { key: if is_item { value.span.or(operation.key) } else { path.span }, ..value.clone() }
}

/// Why kubeargs can't apply an operation.
pub fn obstacle(target: &Node, operation: &Node) -> Option<&'static str> {
    if operation.is_unknown() || ["op", "path", "from"].iter().any(|field| operation.get(field).is_unknown())
    {
        return Some("has a placeholder");
    }
    let source = json::get(target, pointer(operation.get("from")))?;
    let is_small = source.text().is_some() || count_down(source, COPIED_VALUES).is_some();
    (!is_small).then_some("copies or moves a large part of its target")
}

/// What is left of `budget` after counting the values of a tree. It stops early in a large one.
fn count_down(node: &Node, budget: usize) -> Option<usize> {
    node.children().try_fold(budget.checked_sub(1)?, |left, child| count_down(child, left))
}

/// `/spec/containers/0` is meant for the component, but another patch may have put a sidecar there.
fn report_other_container(
    pod: &Node,
    patch: &Node,
    operation: &Node,
    component: Component,
    problems: &mut Problems,
) {
    let Some((first, rest)) = pod.at("spec.containers").items().split_first() else { return };
    let is_own = |container: &Node| container.get("name").is(component.as_str());
    let path = operation.get("path");
    let is_displaced = pointer(path).starts_with("/spec/containers/0/")
        && !is_own(first)
        && !patch.span.contains(first.span)
        && rest.iter().take(SIDECARS).any(is_own);
    if is_displaced {
        let name = quote(first.get("name").text_or(""));
        problems
            .at(
                Code::SuspiciousValue,
                path,
                format!("this changes the container {name}, and not {component}"),
            )
            .related(first.key, "this container is now the first")
            .note("a strategic patch puts a new container before those that it does not name")
            .help(format!("in that patch, list `- name: {component}` before the new container"));
    }
}

fn report_failure(
    operation: &Node,
    error: &PatchError,
    machine: &Machine,
    invocation: &Invocation,
    problems: &mut Problems,
) {
    let path = operation.get("path");
    let (typo, doubt) = match error {
        PatchError::Missing(missing) => match unknown_field(missing) {
            Some(typo) => (Some(typo), None),
            None => (None, doubt(missing, machine, invocation)),
        },
        PatchError::TestFailed => (None, doubt(pointer(path), machine, invocation)),
        _ => (None, None),
    };
    let problem = match doubt {
        Some((code, unless)) => problems.at(code, operation, format!("{FAILS} unless {unless}: {error}")),
        None => {
            let message = format!("{FAILS}, because this patch does not apply: {error}");
            problems.at(Code::InvalidValue, operation, message)
        }
    };
    match (typo, error) {
        _ if path.set_text().is_some_and(|path| !path.starts_with('/')) => {
            problem.help("start the path with `/`")
        }
        (Some((written, Some(near))), _) => problem
            .help(format!("did you mean `{near}`?"))
            .remedy(Remedy::replace(path.span, &format!("/{written}"), &format!("/{near}"))),
        (Some((written, None)), _) => problem.help(format!("a Pod has no field {} there", quote(written))),
        (None, PatchError::Missing(missing)) if missing.ends_with("/0/args") => {
            problem.help("kubeadm puts all flags in `command`, so add to `/spec/containers/0/command/-`")
        }
        (None, PatchError::Missing(missing)) if missing != pointer(path) && operation.get("op").is("add") => {
            problem.help("`add` doesn't create missing parents: add the parent, or use a strategic patch")
        }
        _ => problem,
    };
}

/// How the real Pod may differ from the model at this path.
fn doubt(path: &str, machine: &Machine, invocation: &Invocation) -> Option<(Code, &'static str)> {
    let is_in = |field: &str| below(path, &format!("/spec/containers/0/{field}")).is_some();
    let is_in_volumes = is_in("volumeMounts") || below(path, "/spec/volumes").is_some();
    let is_rootless = !machine.cluster.at("featureGates.RootlessControlPlane").is_null();
    let depends_on_config = is_in("command") && !path.ends_with("/-") || is_in("env") || is_in_volumes;
    let unless = if invocation.has_unseen_patches {
        "a patch that is not in the input changes the Pod first"
    } else if invocation.partial && depends_on_config {
        "the rest of the configuration provides for this"
    } else if is_in("env") && invocation.program.component != Component::Etcd {
        "it runs with proxy variables, which it copies to the Pod"
    } else if is_in_volumes {
        "the volumes differ there, as they depend on the node's CA directories"
    } else if is_rootless && path.contains("/securityContext") {
        "`RootlessControlPlane` adds this"
    } else if machine.target.evidence() == Evidence::Measured || is_in("command") || is_in("args") {
        return None;
    } else {
        return Some((Code::Unverified, "its Pod differs from that of the nearest measured release"));
    };
    Some((Code::SuspiciousValue, unless))
}

/// The first step of a path that no Pod can have, and the field that was probably meant.
fn unknown_field(path: &str) -> Option<(&str, Option<&'static str>)> {
    let schema = POD.schema?;
    let mut of: &Type = schema.root(POD.name, "v1")?;
    for step in path.split('/').skip(1) {
        of = match &of.shape {
            Shape::List(_) if step != "-" && step.parse::<isize>().is_err() => return Some((step, None)),
            Shape::List(inner) | Shape::Map(inner) => inner,
            Shape::Object(name) => match schema.fields(name).iter().find(|field| field.name == step) {
                Some(field) => &field.of,
                None => {
                    return Some((step, nearest(step, schema.fields(name).iter().map(|field| field.name))));
                }
            },
            _ => return Some((step, None)),
        };
    }
    None
}
