//! Finds commands in a report, by node and by the lines that their flags come from.

use kubeargs_core::{Command, Component, Location, Origin, Report};
use serde::{Deserialize, Serialize};

/// Identifies a command in a way that still holds after an edit, or on another version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// The node's title.
    pub node: String,
    pub component: Component,
}

/// The line that the cursor is on.
#[derive(Clone, Default, PartialEq)]
pub struct Cursor {
    pub file: String,
    pub line: usize,
}

impl Selection {
    pub fn of(command: &Command) -> Self {
        Self { node: command.node_title.clone(), component: command.component }
    }
}

impl Cursor {
    pub fn is_in(&self, location: &Location) -> bool {
        (location.line..=location.end_line).contains(&self.line) && location.file == self.file
    }
}

/// Of the commands that match, the one most like the selection: on its node, or else of its component.
pub fn nearest<'a>(
    report: &'a Report,
    selection: Option<&Selection>,
    matches: &dyn Fn(&Command) -> bool,
) -> Option<&'a Command> {
    let distance = |command: &&Command| {
        selection.map(|own| (command.node_title != own.node, command.component != own.component))
    };
    report.commands.iter().filter(|command| matches(command)).min_by_key(distance)
}

/// Each node's title, once.
pub fn nodes(report: &Report) -> Vec<&str> {
    let mut seen = std::collections::HashSet::new();
    report.commands.iter().map(|command| &*command.node_title).filter(|title| seen.insert(*title)).collect()
}

pub fn uses_installer(report: &Report, installer: &str) -> bool {
    report.commands.iter().any(|command| command.installer == installer)
}

pub fn is_set_by_user(origin: Origin) -> bool {
    matches!(origin, Origin::Written | Origin::Patch)
}

/// Where the user set flags of this command, including those that were dropped.
pub fn user_locations(command: &Command) -> impl Iterator<Item = &Location> {
    let flags = command.flags.iter().chain(&command.config_file).filter(|flag| is_set_by_user(flag.origin));
    flags
        .filter_map(|flag| flag.location.as_ref())
        .chain(command.dropped.iter().map(|dropped| &dropped.location))
}

pub fn has_user_flags(command: &Command) -> bool {
    user_locations(command).next().is_some()
}
