//! Finds commands in a report, by node and by the lines that their flags come from.

use kubeargs_core::{Command, Component, Location, Origin, Report};

/// Identifies one command of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection {
    /// An index into `by_node`.
    pub node: usize,
    pub component: Component,
}

impl Selection {
    /// Falls back to the node's first command, if the node doesn't run this component.
    pub fn command(self, report: &Report) -> Option<&Command> {
        let commands = by_node(report).nth(self.node)?;
        commands.iter().find(|command| command.component == self.component).or(commands.first())
    }
}

/// The commands of each kind of node.
pub fn by_node(report: &Report) -> impl Iterator<Item = &[Command]> {
    report.commands.chunk_by(|a, b| (a.node, &a.group) == (b.node, &b.group) && a.component < b.component)
}

pub fn find(report: &Report, matches: impl Fn(&Command) -> bool) -> Option<Selection> {
    by_node(report).enumerate().find_map(|(node, commands)| {
        let command = commands.iter().find(|command| matches(command))?;
        Some(Selection { node, component: command.component })
    })
}

pub fn uses_installer(report: &Report, installer: &str) -> bool {
    report.commands.iter().any(|command| command.installer == installer)
}

pub fn is_set_by_user(origin: Origin) -> bool {
    matches!(origin, Origin::Written | Origin::Patch)
}

/// Where the user set flags of this command, including those that were dropped.
pub fn user_locations(command: &Command) -> impl Iterator<Item = &Location> {
    let flags = command.flags.iter().filter(|flag| is_set_by_user(flag.origin));
    flags
        .filter_map(|flag| flag.location.as_ref())
        .chain(command.dropped.iter().map(|dropped| &dropped.location))
}

pub fn contains_line(location: &Location, line: usize) -> bool {
    (location.line..=location.end_line).contains(&line)
}
