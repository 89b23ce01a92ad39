//! Validates a ClusterClass's patches as Cluster API's webhook does.

use std::collections::{HashMap, HashSet};

use super::{calls_extension, class_patterns, names_class, names_infrastructure, names_role, selects_kind};
use crate::base::Span;
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::installers::cluster_api::class::variables::{self, builtins};
use crate::installers::cluster_api::class::{Role, WORKER_ROLES, reference_in, worker_part};
use crate::installers::cluster_api::template::{self, Failure};
use crate::installers::cluster_api::webhook::reject;
use crate::model::{Document, header};
use crate::syntax::Node;

/// The operations that are not valid, and so are never applied.
pub type Refused = HashSet<Span>;

pub fn check(class: &Document, problems: &mut Problems) -> Refused {
    let (mut names, mut refused) = (HashMap::new(), Refused::new());
    let declared = variables::declarations(class).iter().filter_map(|one| one.get("name").text()).collect();
    let known = KnownVariables { class, declared, builtins: builtins::listed() };
    for patch in class.root.at("spec.patches").items().iter().filter(|patch| patch.is_map()) {
        let name = patch.get("name");
        if let Some(earlier) = name.known_text().and_then(|text| names.insert(text, name.key)) {
            reject(problems, name, "two patches have this name").related(earlier, "first here");
        } else if name.is("inline") {
            reject(problems, name, "a patch can't be named `inline`");
        }
        parses(patch.get("enabledIf"), problems);
        inline_or_external(patch, class.partial, problems);
        for definition in patch.get("definitions").items() {
            if !class.partial && !definition.get("selector").contains_unknown() {
                selector(definition.get("selector"), class.root.get("spec"), problems);
            }
            for operation in definition.get("jsonPatches").items() {
                let checks = [
                    is_well_formed(operation, class.partial, problems),
                    parses(operation.at("valueFrom.template"), problems),
                    known.contain(operation.at("valueFrom.variable"), problems),
                ];
                refused.extend(checks.contains(&false).then_some(operation.span));
            }
        }
    }
    refused
}

fn inline_or_external(patch: &Node, is_partial: bool, problems: &mut Problems) {
    let (definitions, external) = (patch.get("definitions"), patch.get("external"));
    let validates =
        ["validateExtension", "validateTopologyExtension"].iter().any(|name| external.get(name).is_written());
    // A misspelt key has been reported as unknown.
    let lacks = |owner: &Node, keys: &[&str]| {
        !is_partial
            && !owner.entries().iter().any(|entry| nearest(&entry.name, keys.iter().copied()).is_some())
    };
    if !definitions.items().is_empty() && !external.is_null() {
        reject(problems, external, "a patch can't have both `definitions` and `external`");
    } else if lacks(patch, &["definitions", "external"]) {
        reject(problems, patch, "a patch needs `definitions` or `external`");
    } else if calls_extension(patch) || validates {
        let what = format!("the runtime extension of the patch {}", quote(patch.get("name").text_or("")));
        problems.not_checked(UncheckedKind::Patch, patch.get("name").key.or(patch.key), what);
    } else if external.is_map() && !is_partial {
        reject(
            problems,
            external,
            "`external` needs an extension that generates patches or validates the topology",
        );
    }
}

fn parses(field: &Node, problems: &mut Problems) -> bool {
    let Some(Err(Failure::Broken(reason))) = field.text().map(template::check) else { return true };
    reject(problems, field, &reason);
    false
}

fn is_well_formed(operation: &Node, is_partial: bool, problems: &mut Problems) -> bool {
    let (field, value, source) = (operation.get("path"), operation.get("value"), operation.get("valueFrom"));
    let Some((op, path)) = operation.get("op").known_text().zip(field.known_text()) else { return true };
    let mut indexes = path.split('/').filter_map(|step| step.parse::<i64>().ok());
    let sources =
        [value, source.get("variable"), source.get("template")].iter().filter(|one| !one.is_null()).count();
    let (culprit, reason) = match op {
        _ if !path.starts_with("/spec") => (field, "a patch's path must start with `/spec`"),
        "add" if indexes.clone().any(|index| index != 0) => {
            (field, "`add` can only prepend with `0`, or append with `-`")
        }
        "replace" | "remove" if indexes.next().is_some() => {
            (field, "`replace` and `remove` can't target a list item")
        }
        "add" | "replace" if sources == 0 && (is_partial || source.is_unknown()) => return false,
        "add" | "replace" if sources != 1 || !value.is_null() && source.is_map() => {
            (operation, "this needs exactly one of `value`, `valueFrom.variable` and `valueFrom.template`")
        }
        // The CRD reports any other `op`.
        _ => return matches!(op, "add" | "replace" | "remove"),
    };
    reject(problems, culprit, reason);
    false
}

struct KnownVariables<'a> {
    class: &'a Document,
    declared: HashSet<&'a str>,
    builtins: Vec<String>,
}

impl KnownVariables<'_> {
    /// The variables of a runtime extension don't count.
    fn contain(&self, field: &Node, problems: &mut Problems) -> bool {
        let Some(path) = field.known_text() else { return true };
        let name = path.split(['.', '[']).next().unwrap_or(path);
        if path == builtins::IP_FAMILY
            && header(&self.class.root, "apiVersion").text_or("").ends_with("v1beta1")
        {
            let message =
                "Cluster API v1.11 and later will reject this object, as they no longer have this variable";
            problems.at(Code::SuspiciousValue, field, message).help("declare a variable for the IP family");
        } else if name == "builtin" && !self.builtins.iter().any(|listed| listed == path) {
            let is_part = self.builtins.iter().any(|listed| {
                listed.starts_with(path) || listed.matches('.').count() > 2 && path.starts_with(listed)
            });
            let near = nearest(path, self.builtins.iter().map(String::as_str)).filter(|_| !is_part);
            let reason = format!("{} is not a builtin that `valueFrom.variable` accepts", quote(path));
            reject(problems, field, &reason).help = match near {
                Some(near) => Some(format!("did you mean `{near}`?")),
                None => is_part.then(|| "`valueFrom.template` can read any part of a builtin".to_owned()),
            };
            return false;
        } else if name != "builtin"
            && !self.declared.contains(name)
            && !variables::may_omit_declarations(self.class)
        {
            let names = variables::declarations(self.class).iter().filter_map(|one| one.get("name").text());
            let near = variables::nearest_declared(name, names);
            reject(
                problems,
                field,
                &format!("the ClusterClass does not declare the variable {}", quote(name)),
            )
            .help = near.map(|near| format!("did you mean {}?", quote(near)));
            return false;
        }
        true
    }
}

fn selector(selector: &Node, spec: &Node, problems: &mut Problems) {
    let wanted = selector.get("matchResources");
    // The CRD reports a misspelt key, a wrong type, and a `matchResources` that is missing.
    let is_off =
        |node: &Node| node.boolean() == Some(false) || node.is_map() && node.children().all(is_empty_list);
    let is_empty_in_v1beta1 = wanted.is_map() && selector.get("apiVersion").text_or("").ends_with("v1beta1");
    if wanted.children().all(is_off) && (is_empty_in_v1beta1 || !wanted.entries().is_empty()) {
        reject(problems, wanted, "this selector selects nothing")
            .help("set `controlPlane: true`, or name a worker class");
    }
    let matches = |owner: &Node| {
        selects_kind(selector, reference_in(owner))
            || ["apiVersion", "kind"].iter().any(|field| reference_in(owner).get(field).is_unknown())
    };
    let mut unmatched = Vec::new();
    let control_plane = spec.get("controlPlane");
    if names_role(selector, Role::ControlPlane)
        && !matches(control_plane)
        && !matches(control_plane.get("machineInfrastructure"))
    {
        unmatched.push(wanted.get("controlPlane"));
    }
    if names_infrastructure(selector) && !matches(spec.get("infrastructure")) {
        unmatched.push(wanted.get("infrastructureCluster"));
    }
    for (role, list) in WORKER_ROLES {
        let classes = spec.get("workers").get(list).items();
        let fits = |name: &Node, class: &Node| {
            (names_class(name, class) || class.get("class").is_unknown())
                && ["bootstrap", "infrastructure"].iter().any(|part| matches(worker_part(class, part)))
        };
        for name in class_patterns(selector, role) {
            let text = name.text_or("");
            if text.strip_prefix('*').or(text.strip_suffix('*')).unwrap_or(text).contains('*') {
                reject(
                    problems,
                    name,
                    "a class name in a selector may have one `*`, at its start or its end",
                );
            } else if !classes.iter().any(|class| fits(name, class)) {
                unmatched.push(name);
            }
        }
    }
    for field in unmatched {
        let problem = reject(problems, selector, "this selector matches no template in the ClusterClass");
        problem.related(field.key, "this matches nothing").help(
            "its `apiVersion` and `kind` must exactly match the template reference in the ClusterClass",
        );
    }
}

fn is_empty_list(node: &Node) -> bool {
    node.is_null() || node.is_list() && node.items().is_empty()
}
