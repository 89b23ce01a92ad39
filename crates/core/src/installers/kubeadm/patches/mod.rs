//! kubeadm's patch files: finds them, applies them to a model of each static Pod, and checks the result.

mod files;
mod operations;
mod other_targets;
mod outcome;
mod pod;

use super::Machine;
use crate::base::{Cost, limits};
use crate::diagnostic::{Code, Problems};
use crate::model::Invocation;
use crate::syntax::Node;
use crate::syntax::patch::{merge, strategic};
use files::{Patch, PatchType, Patches};

pub use files::{ADD_ONS, find, starts_with_target};
pub use other_targets::check as check_others;

const FAILS: &str = "kubeadm will fail on the node";

pub fn apply(patches: &Patches, machine: &Machine, invocation: &mut Invocation, problems: &mut Problems) {
    let own: Vec<&Patch> = patches.of(invocation.program.component.as_str()).collect();
    let Some(last_patch) = own.last().map(|patch| patch.body.key) else { return };
    let mut pod = pod::model(machine, invocation);
    for patch in own {
        if !problems.try_spend(Cost::Rendering, work(&pod, patch), patch.body.key) {
            return;
        }
        match patch.patch_type {
            PatchType::Json => operations::apply(&mut pod, &patch.body, machine, invocation, problems),
            PatchType::Merge => merge::apply(&mut pod, &patch.body),
            PatchType::Strategic => {
                for fault in strategic::apply(&mut pod, &patch.body) {
                    problems.add(
                        Code::InvalidValue,
                        fault.place,
                        format!("{FAILS}, because {}", fault.reason),
                    );
                }
            }
        }
        outcome::check_duplicates(&patch.body, machine.target, problems);
    }
    outcome::check(&pod, last_patch, invocation, problems);
    pod::read_back(&pod, invocation);
}

/// Estimates the cost of a patch. Each key may need a linear search, but appending to a list does not.
fn work(target: &Node, patch: &Patch) -> usize {
    let weight = |tree: &Node| tree.weight(2 * limits::NESTING).unwrap_or(limits::RENDERING_STEPS);
    let (own, of_target) = (weight(&patch.body), weight(target));
    let appends = |operation: &&Node| operation.get("path").text_or("").ends_with("/-");
    let searches = match patch.patch_type {
        PatchType::Json => patch.body.items().iter().filter(|operation| !appends(operation)).count(),
        _ => own,
    };
    own + of_target + searches.saturating_mul(own + of_target) / 256
}
