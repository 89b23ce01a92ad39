//! Recognises the main document, a part of it, and a JSON patch for it. None of them has a header.

use super::kinds::{API_VERSION, JSON_PATCH, MAIN, OTHER, SCHEMA, type_of, type_within};
use crate::diagnostic::wording::nearest;
use crate::model::{Clues, Confidence, Fragment, Match, ReadAs};
use crate::schema::{Field, Shape, Type};
use crate::syntax::{Entry, Node};

const SECTIONS: [&str; 2] = ["machine", "cluster"];
const FEW: usize = 50;
/// How many foreign keys a config with `extraArgs` may have. One at the top level counts twice.
const MOST_SLIPS: usize = 5;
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
    let as_main = confidence_as_main(root);
    let kind = if as_main == Some(Confidence::Whole)
        || as_main.is_some() && fragment.read_as == Some(ReadAs::Talos)
    {
        &MAIN
    } else if root.items().iter().take(FEW).any(is_own_operation) {
        &JSON_PATCH
    } else if root.get("apiVersion").is(API_VERSION) && !root.has_any(&["metadata", "spec", "version"]) {
        &OTHER
    } else {
        return fragment.matching(&CLUES).or_else(|| Some(fragment.as_part_of(&MAIN, as_main?, &[])));
    };
    Some(fragment.as_part_of(kind, Confidence::Whole, &[]))
}

/// Many Helm charts have a `cluster` too, so the keys below it and next to it decide.
fn confidence_as_main(root: &Node) -> Option<Confidence> {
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
    let is_mostly_own = own >= foreign || has_flags && foreign < MOST_SLIPS;
    let is_telling = |entry: &Entry| {
        nearest(&entry.name, SECTIONS).is_some_and(|section| {
            has_telling_field(&entry.node, type_within(main, section), section, foreign == 0)
        })
    };
    let is_sure = has_version || has_flags || root.entries().iter().take(FEW).any(is_telling);
    (has_version || own > 0 && is_mostly_own).then_some(if is_sure {
        Confidence::Whole
    } else {
        Confidence::Doubtful
    })
}

/// Whether a section has a field that other programs are unlikely to have in the same place. Text in place of a map
/// counts only if `is_all_own`, which says that no key of the document is foreign.
fn has_telling_field(node: &Node, of: &'static Type, section: &str, is_all_own: bool) -> bool {
    node.entries().iter().take(FEW).any(|entry| {
        let fields = SCHEMA.fields_within(of);
        let is_compound = entry.name.contains(char::is_uppercase) && &*entry.name != "clusterName";
        let meant = nearest(&entry.name, fields.iter().map(|field| field.name));
        let Some(field) = fields.iter().find(|field| Some(field.name) == meant) else {
            return is_compound && SCHEMA.names().contains_key(&*entry.name);
        };
        let (value, inner) = (&entry.node, SCHEMA.fields_within(&field.of));
        let fits = |one: &Entry| {
            let takes = |own: &&Field| {
                is_all_own || one.node.text().is_none() || !matches!(own.of.shape, Shape::Object(_))
            };
            nearest(&one.name, inner.iter().filter(takes).map(|own| own.name)).is_some()
        };
        let has_own_field = value.entries().iter().take(FEW).any(fits);
        match field.name {
            _ if value.has_any(&["$patch", "$$patch"]) => true,
            "type" => nearest(value.text_or(""), ["controlplane", "init", "join", "worker"]).is_some(),
            "clusterName" => node.entries().len() == 1,
            name if name.contains(char::is_uppercase) || name == "kubelet" => true,
            _ => {
                has_own_field
                    || section == "machine"
                        && (value.is_list() || value.is_map() && !matches!(field.of.shape, Shape::Object(_)))
            }
        }
    })
}

fn is_own_operation(item: &Node) -> bool {
    let mut steps = item.get("path").text_or("").trim_start_matches('/').split('/');
    let (first, second) = (steps.next().unwrap_or_default(), steps.next().unwrap_or_default());
    let is_misspelt = |section| {
        SCHEMA
            .fields_within(type_within(type_of(MAIN.name), section))
            .iter()
            .any(|field| field.name == second)
    };
    item.has_any(&["op", "value"])
        && (SECTIONS.contains(&first)
            || nearest(first, SECTIONS).is_some_and(is_misspelt)
            || matches!(first, "debug" | "persist"))
}
