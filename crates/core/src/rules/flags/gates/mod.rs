//! Feature gates, on a command line and in a component's configuration file.

mod needs;
mod settings;

use std::collections::HashMap;

use super::context::RuleContext;
use crate::base::Component;
use crate::catalog::{Gates, Program, Target};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Remedy};
use crate::model::{CommandLine, Context, FlagUse, GateItem};
use crate::syntax::{Node, placeholder};
use settings::{Setting, Settings};

pub(super) fn check(context: &mut RuleContext) {
    let line = context.line;
    let uses = line.all("feature-gates");
    let items: Vec<_> =
        uses.flat_map(|one| one.gate_items().into_iter().map(move |item| (one, item))).collect();
    let is_well_formed = check_syntax(context, &items);
    // kube-proxy replaces what its flags say with its configuration file.
    if items.is_empty() || line.program.component == Component::Proxy && line.set("config").is_some() {
        return;
    }

    // Before 1.31, the control plane applies each use of the flag at once. Otherwise only the last value counts.
    let applies_each_use = line.program.component <= Component::Scheduler && line.program.minor < 31;
    let scope = |one: &FlagUse| if applies_each_use { one.index } else { 0 };
    let last: HashMap<_, usize> = items.iter().map(|(one, item)| (scope(one), &item.name)).zip(0..).collect();
    let setting = |(index, (one, item)): (usize, &(&FlagUse, GateItem))| {
        let is_checked = one.arg.is_reportable && is_for_kubernetes(item) && item.value.is_some();
        Some(Setting {
            name: item.name.clone().filter(|_| is_checked)?,
            value: item.value.filter(|_| last[&(scope(one), &item.name)] == index),
            span: one.arg.name_span,
            cause: one.value_span,
            removal: Remedy::DropItem { value: one.value_span, item: item.key.clone(), reason: REJECTED },
        })
    };
    let settings = Settings {
        all: items.iter().enumerate().filter_map(setting).collect(),
        gates: line.gates(),
        code: Code::InvalidFlagValue,
        separator: "=",
        is_readable: is_well_formed && line.all("feature-gates").all(|one| one.is_known),
        release_note: line.invocation.target.reason(context.sources),
    };
    settings.check(context.problems);
}

/// The `featureGates` map of a configuration file. A `partial` file may set more gates than it shows.
/// `readers` may load the file, and their `--feature-gates` overrides it gate by gate.
const REJECTED: &str = "this release rejects that setting of the feature gate";

pub fn check_map(
    context: &mut Context,
    map: &Node,
    component: Component,
    target: Target,
    partial: bool,
    readers: &[CommandLine],
) {
    if map.entries().is_empty() {
        return;
    }
    let mut settings = Settings {
        all: Vec::new(),
        gates: Gates::new(Program::new(component, target.minor())),
        code: Code::InvalidValue,
        separator: ": ",
        is_readable: true,
        release_note: target.reason(&context.sources),
    };
    settings.gates.is_whole = !partial;
    for gate in map.surviving() {
        let (key, value, is_hidden) = (gate.node.key, gate.node.boolean(), placeholder::is_in(&gate.name));
        match value {
            Some(on) if !is_hidden => settings.gates.set(&gate.name, on),
            _ => settings.is_readable = false,
        }
        if !is_hidden {
            let name = gate.name.to_string();
            settings.all.push(Setting {
                name,
                value,
                span: key,
                cause: key,
                removal: Remedy::Delete(key, REJECTED),
            });
        }
    }
    override_with_flags(&mut settings.gates, readers);
    settings.check(&mut context.problems);
}

/// Applies the settings that all the lines share. If they have others, not every gate is known.
fn override_with_flags(gates: &mut Gates, lines: &[CommandLine]) {
    let of_line = |line: &CommandLine| -> HashMap<String, bool> {
        let items = line.all("feature-gates").flat_map(FlagUse::gate_items);
        items.filter_map(|item| item.name.zip(item.value)).collect()
    };
    let all: Vec<_> = lines.iter().map(of_line).collect();
    let Some(first) = all.first() else { return };
    for (name, on) in first.iter().filter(|(name, on)| all.iter().all(|own| own.get(*name) == Some(*on))) {
        gates.set(name, *on);
    }
    gates.is_whole &=
        all.iter().all(|own| own == first) && lines.iter().all(|line| line.shows_all("feature-gates"));
}

/// Returns whether the component can parse every item.
fn check_syntax(context: &mut RuleContext, items: &[(&FlagUse, GateItem)]) -> bool {
    let with_prefix =
        |prefix: &str| items.iter().find(|(_, item)| item.prefix == prefix).map(|(one, _)| *one);
    let mut is_valid = true;
    if let (with @ Some(_), without @ Some(_)) = (with_prefix("kube"), with_prefix("")) {
        context.reject(&[with, without], "either all feature gates or none must have the prefix `kube:`");
        is_valid = false;
    }
    for (one, item) in items {
        let reason = match item.name.as_deref() {
            _ if context.problems.is_full() => return false,
            _ if !is_for_kubernetes(item) => {
                format!("the prefix of a feature gate must be `kube`, not {}", quote(&item.prefix))
            }
            Some("") if item.value.is_none() => "`--feature-gates` has a blank item".to_owned(),
            Some(name) if item.value.is_none() => {
                format!("the feature gate {} needs `=true` or `=false`", quote(name))
            }
            _ => continue,
        };
        context.reject(&[Some(one)], &reason);
        is_valid = false;
    }
    is_valid
}

fn is_for_kubernetes(item: &GateItem) -> bool {
    matches!(&*item.prefix, "" | "kube")
}
