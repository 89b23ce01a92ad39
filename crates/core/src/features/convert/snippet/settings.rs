//! Carries the input's other fields to an installer that has settings for them.

use std::collections::BTreeSet;

use super::Account;
use crate::base::{Component, Gather};
use crate::diagnostic::wording::{list, quote};
use crate::model::{Invocation, Setting, SnippetRequest};
use crate::pipeline::Analysis;

pub fn carry(cluster: &[Invocation], lacking: &[&str], request: &mut SnippetRequest, account: &mut Account) {
    let portable = &cluster[0].setup.portable;
    request.portable = portable.settings.iter().filter(|setting| !setting.name.is_empty()).cloned().collect();
    account.notes.extend(portable.notes.iter().map(|note| (*note).to_owned()));
    for setting in portable.settings.iter().filter(|one| !one.field.is_none()) {
        account.settled.insert(setting.field);
        // If the target lacks a setting, the flags that it gives must be named.
        if !lacking.contains(&setting.name) {
            account.carried.push(setting.field);
            account
                .carried
                .extend(setting.file.iter().map(|(_, content)| content.span).filter(|span| !span.is_none()));
        }
    }
    for &component in Component::ALL {
        // A Pod doesn't show which variables are the user's.
        let command = cluster.iter().find(|one| one.program.component == component && !one.is_running);
        for variable in command.iter().flat_map(|one| &one.environment).filter(|one| !one.span.is_none()) {
            request.environment.push((component, variable.clone()));
            account.settled.insert(variable.span);
        }
    }
}

/// Names the settings of an installer's command line, which has no fields to name.
pub fn name_options(cluster: &[Invocation], analysis: &Analysis, account: &mut Account) {
    let is_left = |setting: &&Setting| {
        let mut files = analysis.checked.iter().filter(|one| !one.document.is_command_line).take(100);
        !setting.field.is_none()
            && !account.settled.contains(&setting.field)
            && !files.any(|one| one.document.root.span.contains(setting.field))
    };
    let kubelets =
        cluster.iter().filter(|one| one.setup.home.is_some() && one.program.component == Component::Kubelet);
    let settings = kubelets.flat_map(|one| &one.setup.portable.settings);
    let names: BTreeSet<String> = settings.filter(is_left).map(|setting| quote(setting.name)).gather();
    if !names.is_empty() {
        account.notes.push(format!("left out of the command: {}", list(names, "and")));
    }
}
