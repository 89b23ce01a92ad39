//! Whether the authorizers that grant access today still do, whether a flag or a file lists them.

use super::state::{File, dropped, is_equal};
use super::transition::{Transition, risk_of};
use crate::diagnostic::Severity::{Error, Warning};
use crate::diagnostic::wording::quote;
use crate::features::compare::Risk;
use crate::model::ServerFile;
use crate::rules::files::kinds::AUTHORIZATION;

pub const FLAG: &str = "authorization-config";
const MODES: &str = "authorization-mode";

fn modes_in(file: &ServerFile) -> Vec<&str> {
    let list = file.root.get("authorizers");
    list.items().iter().filter_map(|item| item.get("type").or(item).text()).chain(list.text()).collect()
}

pub fn of_files(old: &ServerFile, new: &ServerFile) -> Vec<Risk> {
    [of_modes(&modes_in(old), &modes_in(new), false), of_webhooks(old, new)].concat()
}

/// The settings of each webhook that keeps its name.
fn of_webhooks(old: &ServerFile, new: &ServerFile) -> Vec<Risk> {
    const SETTINGS: [(&str, &str); 4] = [
        ("connectionInfo", "another webhook may refuse existing clients"),
        ("failurePolicy", "requests will be denied while the webhook is down"),
        ("matchConditions", "it may no longer allow some requests, or may deny others"),
        ("subjectAccessReviewVersion", "the webhook must understand the new version"),
    ];
    let [old, new] = [old, new].map(|file| file.root.get("authorizers").items());
    let mut risks = Vec::new();
    for before in old.iter().filter(|one| one.get("type").is("Webhook")).take(100) {
        let name = before.get("name").text_or("");
        let Some(after) = new.iter().find(|one| one.get("name").is(name)) else { continue };
        let [before, after] = [before, after].map(|one| one.get("webhook"));
        for (field, consequence) in SETTINGS {
            let is_more_lenient = field == "failurePolicy" && after.get(field).is("NoOpinion");
            if !is_equal(before.get(field), after.get(field)) && !is_more_lenient {
                let message = format!("`{field}` of the authorizer {} changes: {consequence}", quote(name));
                risks.push(Risk::new(Warning, message));
            }
        }
    }
    risks
}

pub fn check(change: &mut Transition) {
    if let [File::Seen(old), File::Seen(new)] =
        [&change.old, &change.new].map(|state| state.file(FLAG, &AUTHORIZATION))
    {
        change.risks.extend(of_webhooks(old, new));
    }
    let [old, new] = [&change.old, &change.new].map(|state| match state.file(FLAG, &AUTHORIZATION) {
        File::None if state.items(MODES).is_empty() => Some(vec!["AlwaysAllow"]),
        File::None => Some(state.items(MODES)),
        File::Seen(file) => Some(modes_in(file)),
        File::Unseen => None,
    });
    if let (Some(old), Some(new)) = (old, new) {
        of_modes(&old, &new, change.new.setup.binds_node_role).into_iter().for_each(|risk| change.add(risk));
    } else if !change.new.has_same_file(&change.old, FLAG) {
        change.report_flag(
            FLAG,
            Warning,
            "it is not known whether the same authorizers stay, because an input lacks the file",
        );
    }
}

fn of_modes(old: &[&str], new: &[&str], binds_node_role: bool) -> Vec<Risk> {
    let mut risks = Vec::new();
    let values = [dropped(old, new), dropped(new, old)].concat();
    let webhooks = |modes: &[&str]| modes.iter().filter(|mode| **mode == "Webhook").count();
    if new.contains(&"AlwaysAllow") {
        if !old.contains(&"AlwaysAllow") {
            risks.push(Risk::new(
                Warning,
                "`AlwaysAllow` becomes an authorizer, so permissions no longer limit any user",
            ));
        }
        return risks;
    }
    // A file has each type once, but for webhooks.
    for mode in dropped(old, new).into_iter().take(10) {
        let (severity, consequence) = match mode {
            "AlwaysDeny" => continue,
            "RBAC" => (Error, "roles no longer grant anything, even to the control plane"),
            "Node" if binds_node_role && new.contains(&"RBAC") => {
                (Warning, "kubelets keep only the access that the role `system:node` grants")
            }
            "Node" => (Error, "kubelets lose access to their Nodes and Pods, unless a role grants it"),
            _ => (Warning, "clients that only it allowed will be refused"),
        };
        risks.push(risk_of(
            &values,
            severity,
            format!("the authorizer {} is removed: {consequence}", quote(mode)),
        ));
    }
    if (1..webhooks(old)).contains(&webhooks(new)) {
        risks.push(Risk::new(
            Warning,
            "an authorization webhook is removed: clients that only it allowed will be refused",
        ));
    }
    let asked_first =
        |modes: &[&str]| modes.iter().position(|mode| *mode == "RBAC").map(|end| webhooks(&modes[..end]));
    if asked_first(old).zip(asked_first(new)).is_some_and(|(old, new)| old < new) {
        risks.push(Risk::new(
            Warning,
            "a webhook is now asked before `RBAC`, so it can deny what roles allow today",
        ));
    }
    risks
}
