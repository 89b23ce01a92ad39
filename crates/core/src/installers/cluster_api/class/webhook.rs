//! Validates a ClusterClass's patches as Cluster API's webhook does.

use std::collections::{HashMap, HashSet};

use super::{WORKER_ROLES, names_class, reference_in, selects_kind, variables, worker_part};
use crate::diagnostic::Problems;
use crate::diagnostic::wording::quote;
use crate::installers::cluster_api::template::{self, Failure};
use crate::installers::cluster_api::webhook::reject;
use crate::model::Document;
use crate::syntax::Node;

pub fn check(class: &Document, problems: &mut Problems) {
    let spec = class.root.get("spec");
    let declared: HashSet<&str> = spec
        .get("variables")
        .items()
        .iter()
        .filter_map(|one| one.get("name").text())
        .chain(["builtin"])
        .collect();
    let (mut names, is_open) = (HashMap::new(), variables::may_declare_more(class));
    for patch in spec.get("patches").items() {
        let name = patch.get("name");
        if let Some(earlier) = name.known_text().and_then(|text| names.insert(text, name.key)) {
            reject(problems, name, "two patches have this name").related(earlier, "first here");
        } else if name.is("inline") {
            reject(problems, name, "a patch can't be named `inline`");
        }
        parses(patch.get("enabledIf"), problems);
        for definition in patch.get("definitions").items() {
            if !class.partial && !definition.get("selector").contains_unknown() {
                selector(definition.get("selector"), spec, problems);
            }
            for operation in definition.get("jsonPatches").items() {
                if let Some((field, reason)) = validation_error(operation) {
                    reject(problems, field, reason);
                }
                parses(operation.at("valueFrom.template"), problems);
                let variable = operation.at("valueFrom.variable");
                let root = variable.known_text().and_then(|path| path.split(['.', '[']).next());
                if let Some(root) = root.filter(|root| !declared.contains(root) && !is_open) {
                    reject(
                        problems,
                        variable,
                        &format!("the ClusterClass does not declare the variable {}", quote(root)),
                    );
                }
            }
        }
    }
}

fn parses(field: &Node, problems: &mut Problems) {
    if let Some(Err(Failure::Broken(reason))) = field.text().map(template::check) {
        reject(problems, field, &reason);
    }
}

pub fn validation_error(operation: &Node) -> Option<(&Node, &'static str)> {
    let (op, field, source) = (operation.get("op"), operation.get("path"), operation.get("valueFrom"));
    let path = field.known_text()?;
    let mut indexes = path.split('/').filter(|step| step.parse::<i64>().is_ok());
    let sources = [operation.get("value"), source.get("variable"), source.get("template")]
        .iter()
        .filter(|one| one.is_written())
        .count();
    Some(match op.known_text()? {
        _ if !path.starts_with("/spec") => (field, "a patch's path must start with `/spec`"),
        "add" if indexes.clone().any(|index| index != "0") => {
            (field, "`add` can only prepend with `0`, or append with `-`")
        }
        "replace" | "remove" if indexes.next().is_some() => {
            (field, "`replace` and `remove` can't target a list item")
        }
        "add" | "replace" if sources != 1 => {
            (operation, "this needs exactly one of `value`, `valueFrom.variable` and `valueFrom.template`")
        }
        "add" | "replace" | "remove" => return None,
        _ => (op, "`op` must be `add`, `replace` or `remove`"),
    })
}

fn selector(selector: &Node, spec: &Node, problems: &mut Problems) {
    let wanted = selector.get("matchResources");
    let matches = |owner: &Node| {
        selects_kind(selector, reference_in(owner))
            || ["apiVersion", "kind"].iter().any(|field| reference_in(owner).get(field).is_unknown())
    };
    let control_plane = spec.get("controlPlane");
    let singles = [
        ("controlPlane", matches(control_plane) || matches(control_plane.get("machineInfrastructure"))),
        ("infrastructureCluster", matches(spec.get("infrastructure"))),
    ];
    let mut unmatched: Vec<&Node> = singles
        .iter()
        .filter(|(name, found)| !found && wanted.get(name).boolean() == Some(true))
        .map(|(name, _)| wanted.get(name))
        .collect();
    for (role, list) in WORKER_ROLES {
        let classes = spec.get("workers").get(list).items();
        let fits = |name: &Node, class: &Node| {
            (names_class(name, class) || class.get("class").is_unknown())
                && ["bootstrap", "infrastructure"].iter().any(|part| matches(worker_part(class, part)))
        };
        unmatched.extend(
            wanted
                .get(&format!("{}Class", role.name()))
                .get("names")
                .items()
                .iter()
                .filter(|name| !classes.iter().any(|class| fits(name, class))),
        );
    }
    for field in unmatched {
        let problem = reject(problems, selector, "this selector matches no template in the ClusterClass");
        problem.related(field.key, "this matches nothing").help(
            "its `apiVersion` and `kind` must exactly match the template reference in the ClusterClass",
        );
    }
}
