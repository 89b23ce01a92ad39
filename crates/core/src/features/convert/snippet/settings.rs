//! Carries the input's other fields to an installer that has settings for them.

use super::Account;
use crate::base::Component;
use crate::model::{Invocation, SnippetRequest};

pub fn carry(cluster: &[Invocation], request: &mut SnippetRequest, account: &mut Account) {
    let portable = &cluster[0].setup.portable;
    request.portable = portable.settings.iter().filter(|setting| !setting.name.is_empty()).cloned().collect();
    account.notes.extend(portable.notes.iter().map(|note| (*note).to_owned()));
    account.carried = portable.settings.iter().map(|one| one.field).filter(|span| !span.is_none()).collect();
    account.settled.extend(&account.carried);
    for &component in Component::ALL {
        // A Pod doesn't show which variables are the user's.
        let command = cluster.iter().find(|one| one.program.component == component && !one.is_running);
        for variable in command.iter().flat_map(|one| &one.environment).filter(|one| !one.span.is_none()) {
            request.environment.push((component, variable.clone()));
            account.settled.insert(variable.span);
        }
    }
}
