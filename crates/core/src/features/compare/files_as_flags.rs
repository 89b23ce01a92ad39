//! Some installers write a component's settings to a file. Those are compared as the flags that they stand for.

use std::collections::BTreeSet;

use super::Comparison;
use super::pairing::{Pair, matched};
use crate::base::{Component, Gather, Order};
use crate::diagnostic::wording::{list, quote};
use crate::model::{Invocation, Setting};

pub fn expand(old: &mut [Invocation], new: &mut [Invocation], comparison: &mut Comparison) {
    let all = || old.iter().chain(new.iter());
    let running: Vec<Component> =
        all().filter(|one| one.is_running).map(|one| one.program.component).collect();
    let has_drop_in = all().any(|one| !one.setup.drop_in.is_empty());
    if all().any(|one| one.setup.home.is_some()) && all().any(|one| one.is_running && !one.is_command_line) {
        let what = "a Pod's volumes and variables, because the installer adds some that depend on the node";
        comparison.not_compared.push(what.to_owned());
    }
    let has_running = !running.is_empty();
    for one in old.iter_mut().chain(new) {
        let component = one.program.component;
        if !one.file_settings.is_empty() || !one.setup.drop_in.is_empty() {
            let what = format!("the settings in the config file of {component}");
            if running.contains(&component) {
                comparison.not_compared.push(format!("{what}, which a running command does not show"));
            } else if !has_running {
                comparison.compared.push(format!("{what}, shown as flags"));
                *one = one.with_file_as_flags();
                one.args.append(&mut one.setup.drop_in);
            }
        }
        // A setting that moves to the drop-in has no place in the order.
        if has_drop_in && !has_running && component == Component::Kubelet {
            one.args.order_by(|a, b| a.name().cmp(b.name()));
        }
    }
}

/// Names the settings that differ, although no flag shows it.
pub fn name_other_settings(pairs: &[Pair], comparison: &mut Comparison) {
    let args = matched(pairs).flat_map(|(old, new)| old.args.iter().chain(&new.args));
    let in_flags: BTreeSet<_> = args.map(|arg| arg.value_span).gather();
    let mut names = BTreeSet::new();
    let is_comparable =
        |one: &Invocation| one.setup.home.is_some() && one.program.component == Component::Kubelet;
    for (old, new) in matched(pairs).filter(|(old, new)| is_comparable(old) && is_comparable(new)) {
        let [old, new] = [old, new].map(|one| &one.setup.portable.settings);
        for (own, other) in [(old, new), (new, old)] {
            let kept: BTreeSet<_> = other.iter().map(|one| (one.name, &one.value)).gather();
            let is_unseen = |one: &&Setting| {
                let is_judged = ["tls-san", "cluster-init", "datastore-endpoint"].contains(&one.name);
                !is_judged && !kept.contains(&(one.name, &one.value)) && !in_flags.contains(&one.field)
            };
            names.extend(own.iter().filter(is_unseen).map(|one| quote(one.name)));
        }
    }
    if !names.is_empty() {
        comparison.not_compared.push(format!("the changes to {}, which reach no flag", list(names, "and")));
    }
}
