//! Resource names that are invalid, overlap, or match nothing.

use std::collections::HashMap;

use crate::base::Span;
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Remedy};
use crate::model::split_resource;
use crate::rules::files::FileValidator;
use crate::syntax::Node;
use crate::syntax::scalar::Scalar;

/// The resources that the core group stores.
const CORE: [&str; 15] = [
    "secrets",
    "configmaps",
    "endpoints",
    "events",
    "limitranges",
    "namespaces",
    "nodes",
    "persistentvolumeclaims",
    "persistentvolumes",
    "pods",
    "podtemplates",
    "replicationcontrollers",
    "resourcequotas",
    "serviceaccounts",
    "services",
];
const INTERNAL: [&str; 3] = ["apiserveripinfo", "serviceipallocations", "servicenodeportallocations"];

pub fn validate(validator: &mut FileValidator, entries: &[Node]) {
    // The wildcards of earlier entries, by group.
    let mut masks: HashMap<&str, Span> = HashMap::new();
    for entry in entries {
        let items = validator.required(entry, "resources").items().iter();
        let names: Vec<(&Node, &str)> = (items
            .filter(|item| item.scalar() == Some(Scalar::Text) && !item.is_unknown()))
        .filter_map(|item| Some((item, item.text()?)))
        .filter(|(item, name)| is_allowed(validator, item, name))
        .collect();
        overlaps(validator, &names);
        for (item, name) in &names {
            if let Some(mask) = masks.get(split_resource(name).1).or(masks.get("*")) {
                let problem =
                    validator.reject(item, &format!("an earlier wildcard already covers {}", quote(name)));
                problem.related(*mask, "this one").help("put specific entries before wildcards");
            }
            matches_nothing(validator, item, name);
        }
        masks.extend(
            names
                .iter()
                .filter(|(_, name)| split_resource(name).0 == "*")
                .map(|(item, name)| (split_resource(name).1, item.key)),
        );
    }
}

fn is_allowed(validator: &mut FileValidator, item: &Node, name: &str) -> bool {
    let reason = match split_resource(name) {
        _ if name.contains(char::is_uppercase) => "a resource name must be lower case",
        _ if name == "*" => {
            "`*` alone is not a valid resource: `*.` is the core group, and `*.*` is everything"
        }
        (resource, "*") if resource != "*" => "only `*.*` may use `*` as its group",
        (_, "extensions") => "the `extensions` group has been removed",
        (_, "events.k8s.io") => "events are stored in the core group: write `events`",
        _ if INTERNAL.contains(&name) => "this resource is internal, and can't be encrypted",
        _ => return true,
    };
    let remedy =
        name.contains(char::is_uppercase).then(|| Remedy::replace(item.span, name, &name.to_lowercase()));
    validator.reject(item, reason).remedy = remedy;
    false
}

fn overlaps(validator: &mut FileValidator, names: &[(&Node, &str)]) {
    let (mut by_name, mut by_group) = (HashMap::new(), HashMap::new());
    for (index, (item, name)) in names.iter().enumerate() {
        let (resource, group) = split_resource(name);
        let same_group = if group == "*" {
            (index > 0).then_some(0)
        } else {
            by_group.get(group).copied().filter(|_| resource == "*")
        };
        let wildcard = by_name.get(&("*", group)).or(by_name.get(&("*", "*"))).copied();
        let reason = match (by_name.insert((resource, group), index), wildcard.or(same_group)) {
            (Some(earlier), _) => Some((earlier, "appears twice in one list")),
            (_, earlier) => earlier.map(|earlier| (earlier, "overlaps another resource in the same list")),
        };
        if let Some((earlier, reason)) = reason {
            validator
                .reject(item, &format!("{} {reason}", quote(name)))
                .related(names[earlier].0.key, "the other one");
        }
        by_group.insert(group, index);
    }
}

/// The API server never looks up resource names, so it starts with a wrong one and silently encrypts nothing.
fn matches_nothing(validator: &mut FileValidator, item: &Node, name: &str) {
    let (resource, group) = split_resource(name);
    let is_core = matches!(group, "" | "v1" | "core");
    let is_malformed =
        resource.is_empty() || name.contains([' ', ',', '/']) || resource != "*" && resource.contains('*');
    if !is_malformed && (!is_core || group.is_empty() && (resource == "*" || CORE.contains(&resource))) {
        return;
    }
    let message = format!(
        "{} matches no resource, so it encrypts nothing, although kube-apiserver still starts",
        quote(name)
    );
    let problem = validator.problems.at(Code::SuspiciousValue, item, message);
    match nearest(resource, CORE).filter(|_| is_core) {
        Some(near) => problem.help(format!("did you mean `{near}`?")).remedy(Remedy::replace(item.span, name, near)),
        None => problem.help("write one plural resource name per item, followed by its group if it is not a core resource: `deployments.apps`"),
    };
}
