//! Resource names: which are refused, which overlap, and which match nothing.

use std::collections::HashMap;

use crate::base::Span;
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Remedy};
use crate::model::split_resource;
use crate::rules::files::FileValidator;
use crate::syntax::Node;
use crate::syntax::scalar::Scalar;

/// What the core group stores.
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
                    validator.refuse(item, &format!("an earlier wildcard already covers {}", quote(name)));
                problem.related(*mask, "this one").help("put narrow entries before wide ones");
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
        _ if name == "*" => "`*` alone is no name: `*.` is the core group, and `*.*` is everything",
        (resource, "*") if resource != "*" => "only `*.*` may have `*` for its group",
        (_, "extensions") => "the group `extensions` is gone",
        (_, "events.k8s.io") => "events are stored in the core group: write `events`",
        _ if INTERNAL.contains(&name) => "this resource is internal, and can't be encrypted",
        _ => return true,
    };
    let remedy =
        name.contains(char::is_uppercase).then(|| Remedy::replace(item.span, name, &name.to_lowercase()));
    validator.refuse(item, reason).remedy = remedy;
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
            (Some(earlier), _) => Some((earlier, "stands twice in one list")),
            (_, earlier) => earlier.map(|earlier| (earlier, "overlaps another name of its list")),
        };
        if let Some((earlier, reason)) = reason {
            validator
                .refuse(item, &format!("{} {reason}", quote(name)))
                .related(names[earlier].0.key, "the other one");
        }
        by_group.insert(group, index);
    }
}

/// The server never looks a name up, so one that matches nothing starts and encrypts nothing.
fn matches_nothing(validator: &mut FileValidator, item: &Node, name: &str) {
    let (resource, group) = split_resource(name);
    let is_core = matches!(group, "" | "v1" | "core");
    let is_malformed =
        resource.is_empty() || name.contains([' ', ',', '/']) || resource != "*" && resource.contains('*');
    if !is_malformed && (!is_core || group.is_empty() && (resource == "*" || CORE.contains(&resource))) {
        return;
    }
    let message = format!(
        "{} matches no resource, so it encrypts nothing, and the server starts all the same",
        quote(name)
    );
    let problem = validator.problems.at(Code::SuspiciousValue, item, message);
    match nearest(resource, CORE).filter(|_| is_core) {
        Some(near) => problem.help(format!("did you mean `{near}`?")).remedy(Remedy::replace(item.span, name, near)),
        None => problem.help("write one plural name in each item, with its group unless that is the core one: `deployments.apps`"),
    };
}
