//! Recognises the main document, a part of it, and a JSON patch for it. None of them has a header.

use super::kinds::{API_VERSION, JSON_PATCH, MAIN, OTHER, SCHEMA, type_of, type_within};
use crate::diagnostic::wording::nearest;
use crate::model::{Clues, Confidence, Fragment, Match, ReadAs};
use crate::schema::Type;
use crate::syntax::Node;

const SECTIONS: [&str; 2] = ["machine", "cluster"];
const FEW: usize = 50;
/// Any program may have a field with a name this short, such as `endpoint`.
const SHORT: usize = 8;

static CLUES: Clues = Clues {
    choices: &[(ReadAs::Talos, &MAIN)],
    paths: &[(
        &MAIN,
        &[
            "apiServer.admissionControl",
            "apiServer.auditPolicy",
            "apiServer.authorizationConfig",
            "apiServer.disablePodSecurityPolicy",
            "etcd.advertisedSubnets",
            "kubelet.extraArgs",
            "kubelet.extraConfig",
            "kubelet.extraMounts",
            "kubelet.nodeIP.validSubnets",
            "allowSchedulingOnControlPlanes",
            "secretboxEncryptionSecret",
        ],
    )],
    confidence: Confidence::Certain,
    args_keys: &["extraArgs"],
};

pub fn recognise(fragment: &Fragment) -> Option<Match> {
    let root = &fragment.root;
    let kind = if is_main(root) {
        &MAIN
    } else if root.items().iter().take(FEW).any(is_own_operation) {
        &JSON_PATCH
    } else if root.get("apiVersion").is(API_VERSION) && !root.has_any(&["metadata", "spec"]) {
        &OTHER
    } else {
        return fragment.matching(&CLUES);
    };
    Some(fragment.as_part_of(kind, Confidence::Whole, &[]))
}

/// Many Helm charts have a `cluster` too, so the keys below it and next to it decide.
fn is_main(root: &Node) -> bool {
    let main = type_of(MAIN.name);
    let has = |of: &'static Type, name: &str| {
        nearest(name, SCHEMA.fields_within(of).iter().map(|field| field.name)).is_some()
    };
    let (mut own, mut foreign, mut has_flags) = (0, 0, false);
    for entry in root.entries().iter().take(FEW) {
        let Some(section) = nearest(&entry.name, SECTIONS) else {
            let is_misplaced = SECTIONS.iter().any(|section| has(type_within(main, section), &entry.name));
            foreign += 2 * usize::from(!has(main, &entry.name) && !is_misplaced && &*entry.name != "sops");
            continue;
        };
        // talosctl's `secrets.yaml` has these two.
        for field in
            entry.node.entries().iter().take(FEW).filter(|one| !matches!(&*one.name, "id" | "secret"))
        {
            let is_misplaced = (section == "machine" || field.name.len() > SHORT)
                && SCHEMA.names().contains_key(&*field.name);
            let count = if is_misplaced || has(type_within(main, section), &field.name) {
                &mut own
            } else {
                &mut foreign
            };
            *count += 1;
            has_flags |= field.node.get("extraArgs").is_map();
        }
    }
    let has_version = root.get("version").is(API_VERSION) && root.has_any(&SECTIONS);
    has_version || own > 0 && (own >= foreign || has_flags && foreign < 5)
}

fn is_own_operation(item: &Node) -> bool {
    let first = item.get("path").text_or("").trim_start_matches('/').split('/').next().unwrap_or_default();
    item.has_any(&["op", "value"])
        && (nearest(first, SECTIONS).is_some() || matches!(first, "debug" | "persist"))
}
