//! What stops the controller manager and the scheduler, before or after they become the leader.

mod client;
mod controllers;
mod election;
mod node_ipam;

use super::context::RuleContext;
use crate::base::Component;
use crate::model::CommandLine;

pub fn check(context: &mut RuleContext) {
    let component = context.line.program.component;
    if matches!(component, Component::ControllerManager | Component::Scheduler) {
        client::check(context);
        election::check(context);
    }
    if component == Component::ControllerManager {
        controllers::check(context);
        node_ipam::check(context);
    }
}

/// Whether a controller that is on by default is seen to run. `names` are its name and its older one.
fn runs(line: &CommandLine, names: [&str; 2]) -> bool {
    if line.last("controllers").is_none() {
        return true;
    }
    let items = line.items("controllers");
    let first = items.iter().find(|(_, item)| names.contains(&item.trim_start_matches('-')));
    line.all("controllers").all(|one| one.is_known)
        && match first {
            Some((_, item)) => !item.starts_with('-'),
            None => items.iter().any(|(_, item)| item == "*"),
        }
}
