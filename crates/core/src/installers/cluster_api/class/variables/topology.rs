//! Validates the variables that a Cluster sets, for itself and for its groups.

use super::values::Validator;
use super::{
    Rejected, by_name, declarations, defaults, may_have_other_names, may_omit_declarations, nearest_declared,
    schema_of,
};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Problems, UncheckedKind};
use crate::installers::cluster_api::class::WORKER_ROLES;
use crate::installers::cluster_api::webhook::reject;
use crate::model::Document;
use crate::syntax::Node;

pub fn check(class: &Document, cluster: &Document, problems: &mut Problems) -> Rejected {
    let (topology, declared) = (cluster.root.at("spec.topology"), by_name(class.root.at("spec.variables")));
    let groups = WORKER_ROLES
        .iter()
        .flat_map(|(_, list)| topology.get("workers").get(list).items())
        .chain([topology.get("controlPlane")]);
    let overrides = groups.flat_map(|group| group.at("variables.overrides").items());
    let (mut rejected, mut meant) = (Rejected::new(), Vec::new());
    let mut validator = Validator::new(problems);
    for given in topology.get("variables").items().iter().chain(overrides) {
        let Some(name) = given.get("name").known_text() else { continue };
        let Some(schema) = declared.get(name).map(|declared| schema_of(declared)) else {
            meant.extend(undeclared(class, given.get("name"), validator.problems));
            continue;
        };
        let value = defaults::apply(given.get("value"), schema, validator.problems);
        for fault in validator.strict_faults(&value, schema, name) {
            rejected.insert(value.key);
            // A bad default is reported on the class, and an excerpt may lack properties.
            let is_excused =
                class.root.span.contains(fault.value.key) || cluster.partial && fault.value.text().is_none();
            if !is_excused {
                fault.report(validator.problems);
            }
        }
    }
    if !cluster.partial && !may_have_other_names(topology.get("variables")) {
        required(class, topology, &meant, problems);
    }
    rejected
}

/// Returns the declared name that was probably meant.
fn undeclared<'a>(class: &'a Document, name: &Node, problems: &mut Problems) -> Option<&'a str> {
    let patches = class.root.at("spec.patches").items();
    if may_omit_declarations(class) {
        return None;
    } else if patches.iter().any(|patch| patch.at("external.discoverVariablesExtension").is_written()) {
        problems.not_checked(
            UncheckedKind::Value,
            name.key,
            "a variable that a runtime extension may declare",
        );
        return None;
    }
    let near =
        nearest_declared(name.text()?, declarations(class).iter().filter_map(|one| one.get("name").text()));
    reject(
        problems,
        name,
        &format!("the ClusterClass does not declare the variable {}", quote(name.text()?)),
    )
    .help = near.map(|near| format!("did you mean {}?", quote(near)));
    near
}

fn required(class: &Document, topology: &Node, misspelt: &[&str], problems: &mut Problems) {
    let given = by_name(topology.get("variables"));
    for declared in declarations(class) {
        let Some(name) = declared.get("name").known_text() else { continue };
        if declared.get("required").boolean() == Some(true)
            && schema_of(declared).get("default").is_null()
            && !given.contains_key(name)
            && !misspelt.contains(&name)
        {
            let reason = format!("the required variable {} is not set", quote(name));
            reject(problems, topology.get("variables").or(topology), &reason)
                .related(declared.get("name").key, "declared here");
        }
    }
}
