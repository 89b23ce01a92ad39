//! Patches of the kubelet's configuration and of the add-ons, which change no flag.

use super::files::{ADD_ONS, KUBELET, Patch, PatchType, Patches};
use super::{FAILS, operations, work};
use crate::base::Cost;
use crate::catalog::Target;
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::model::{Context, Document};
use crate::rules::files::component_config;
use crate::syntax::Node;
use crate::syntax::edit::spell::{map, string};
use crate::syntax::patch::json::PatchError;
use crate::syntax::patch::{json_v4, merge, strategic};

pub fn check(patches: &Patches, target: Target, context: &mut Context) {
    for name in ADD_ONS {
        for patch in patches.of(name) {
            context.problems.not_checked(
                UncheckedKind::Patch,
                patch.body.key,
                format!("a patch of `{name}`"),
            );
        }
    }
    if patches.of(KUBELET).next().is_none() {
        return;
    }
    // The rest of the file comes from the cluster, so only what the patches set is known.
    let kind = &component_config::KUBELET;
    let mut config =
        map([("apiVersion", string("kubelet.config.k8s.io/v1beta1")), ("kind", string(kind.name))]);
    for patch in patches.of(KUBELET) {
        if !context.problems.try_spend(Cost::Rendering, work(&config, patch), patch.body.key) {
            return;
        }
        apply(&mut config, patch, &mut context.problems);
    }
    component_config::check(context, &Document { partial: true, ..Document::new(kind, config) }, target, &[]);
}

fn apply(config: &mut Node, patch: &Patch, problems: &mut Problems) {
    match patch.patch_type {
        PatchType::Merge => merge::apply(config, &patch.body),
        PatchType::Strategic => merge::apply(config, &strategic::without_directives(&patch.body)),
        PatchType::Json => {
            patch.body.items().iter().for_each(|operation| perform(config, operation, problems))
        }
    }
}

fn perform(config: &mut Node, operation: &Node, problems: &mut Problems) {
    let outcome = match operations::obstacle(config, operation) {
        None => Some(json_v4::perform(config, operation, operations::value_of(operation))),
        Some(_) => None,
    };
    match outcome {
        Some(Ok(())) => {}
        Some(Err(error @ (PatchError::NotAbsolute | PatchError::UnknownOperation(_)))) => {
            let message = format!("{FAILS}, because this patch does not apply: {error}");
            problems.at(Code::InvalidValue, operation, message);
        }
        _ => {
            let what = "a patch operation that depends on the cluster's KubeletConfiguration";
            problems.not_checked(UncheckedKind::Patch, operation.key, what);
        }
    }
}
