//! The maps that kind joins into one flag each: `featureGates`, `runtimeConfig` and a node's `labels`.

use std::collections::HashSet;

use super::ID;
use super::cluster::{Cluster, ClusterNode};
use crate::base::{Component, NodeRole, Order};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, Remedy, UncheckedKind};
use crate::model::{Arg, Context, Invocation, Origin};
use crate::rules::flags::{self, gates};
use crate::syntax::edit::spell::plain;
use crate::syntax::{Entry, Node, placeholder};

pub struct Setting {
    field: &'static str,
    flag: &'static str,
    components: &'static [Component],
    value_of: fn(&Node) -> String,
}

pub const GATES: Setting = Setting {
    field: "featureGates",
    flag: "feature-gates",
    components: &[Component::ApiServer, Component::ControllerManager, Component::Scheduler],
    value_of: |node| {
        node.boolean().map_or_else(|| node.text_or("false").to_owned(), |is_on| is_on.to_string())
    },
};
pub const RUNTIME_CONFIG: Setting = Setting {
    field: "runtimeConfig",
    flag: "runtime-config",
    components: &[Component::ApiServer],
    value_of: as_typed,
};
pub const LABELS: Setting =
    Setting { field: "labels", flag: "node-labels", components: &[Component::Kubelet], value_of: as_typed };

fn as_typed(node: &Node) -> String {
    node.text_or("").to_owned()
}

impl Setting {
    /// The flag's value. `owner` is the Cluster, or for labels the node.
    pub fn value(&self, owner: &Node) -> String {
        let field = owner.get(self.field);
        if field.is_unknown() {
            return field.text_or("").to_owned();
        }
        self.items(owner).into_iter().map(|(_, item)| item).collect::<Vec<_>>().join(",")
    }

    /// Each entry with its `key=value`, sorted by key.
    fn items<'a>(&self, owner: &'a Node) -> Vec<(&'a Entry, String)> {
        let mut entries: Vec<&Entry> = owner.get(self.field).surviving().collect();
        entries.order_by_key(|entry| &entry.name);
        entries
            .into_iter()
            .map(|entry| (entry, format!("{}={}", entry.name, (self.value_of)(&entry.node))))
            .collect()
    }

    /// A patch's flag of the same name replaces kind's, and doesn't add to it.
    fn report_replaced(&self, owner: &Node, invocation: &mut Invocation, problems: &mut Problems) {
        let (component, items) = (invocation.program.component, self.items(owner));
        let given: Vec<&Arg> = invocation.args.iter().filter(|arg| arg.name() == self.flag).collect();
        if !self.components.contains(&component)
            || given.iter().any(|arg| !arg.is_own() || placeholder::is_in(arg.value()))
            || given.is_empty() && invocation.partial
        {
            return;
        }
        let arrived: HashSet<&str> =
            given.iter().flat_map(|arg| arg.value().split(',')).map(str::trim).collect();
        let arrived_keys: HashSet<&str> = arrived.iter().filter_map(|item| item.split('=').next()).collect();
        let lost: Vec<_> = items.iter().filter(|(_, item)| !arrived.contains(item.as_str())).collect();
        let reason = format!(
            "a patch {} the `{}` flag that kind builds",
            if given.is_empty() { "removes" } else { "replaces" },
            self.flag
        );
        for (entry, item) in &lost {
            let problem = problems.add(
                Code::FlagOverridden,
                entry.node.key,
                format!("{component} will not get {}, because {reason}", quote(item)),
            );
            let Some(winner) = given.last() else { continue };
            problem.related(winner.name_span, "this one wins");
            if !owner.span.contains(winner.name_span) {
                // Other nodes get the same patch, so it can't carry this node's labels.
                problem.help(format!("move the patch's items to each node's `{}`", self.field));
            } else if !arrived_keys.contains(&*entry.name) {
                problem
                    .help(format!("repeat it in the patch, or move the patch's items to `{}`", self.field));
                problem.remedy(Remedy::Restore { name: winner.name_span, items: vec![item.clone()] });
            }
        }
        let dropped =
            lost.iter().map(|(entry, item)| Arg::derived(self.flag, item, &entry.node).dropped(&reason));
        invocation.dropped.extend(dropped);
    }
}

/// kind passes these on unchecked. Each entry is checked once here, on its own key, and not on each command line.
pub fn check(cluster: &Cluster, context: &mut Context) {
    let first = context.problems.all.len();
    let gates = cluster.root.get(GATES.field);
    let with_default = |gate: &Entry| match gate.node.is_null() {
        true => Entry { node: Node { key: gate.node.key, ..plain(false) }, ..gate.clone() },
        false => gate.clone(),
    };
    gates::check_map(
        context,
        &Node::of_entries(gates.span, gates.entries().iter().map(with_default).collect()),
        Component::ApiServer,
        cluster.target,
        cluster.is_partial,
        &[],
    );
    for problem in
        context.problems.all[first..].iter_mut().filter(|problem| problem.code == Code::InvalidValue)
    {
        problem.code = Code::InvalidFlagValue;
    }
    if !turns_off_all_apis(cluster) {
        let alone = |(entry, item): (&Entry, String)| Invocation {
            args: vec![Arg::written(RUNTIME_CONFIG.flag, entry.node.key, &item, entry.node.key)],
            partial: true,
            ..Invocation::new(Component::ApiServer, NodeRole::ControlPlane, ID, cluster.target)
        };
        flags::check_all(RUNTIME_CONFIG.items(cluster.root).into_iter().map(alone).collect(), context);
    }
}

/// Whether that is a mistake depends on the other entries, so the flag is then checked as a whole.
fn turns_off_all_apis(cluster: &Cluster) -> bool {
    cluster.root.get(RUNTIME_CONFIG.field).get("api/all").is("false")
}

/// To kubeadm, kind's flags look like the user's. This tells them apart, and reports the settings that were lost.
pub fn attribute(
    invocation: &mut Invocation,
    cluster: &Cluster,
    node: &ClusterNode,
    problems: &mut Problems,
) {
    let settings = [(&GATES, cluster.root), (&RUNTIME_CONFIG, cluster.root), (&LABELS, node.fields)];
    for arg in invocation.args.iter_mut().filter(|arg| arg.origin == Origin::Written) {
        arg.name_span = arg.name_span.or(arg.value_span);
        if !arg.name_span.is_none() {
            continue;
        }
        // kubeadm cuts the kubelet's flags at spaces, and of kind's own only the labels can contain one.
        let is_from = |setting: &Setting| {
            setting.flag == arg.name() || setting.flag == LABELS.flag && !arg.text.starts_with("--")
        };
        let source = settings
            .iter()
            .find(|(setting, _)| is_from(setting))
            .map(|(setting, owner)| (setting, owner.get(setting.field)));
        (arg.origin, arg.is_reportable) = (Origin::Default, false);
        if let Some((setting, field)) = source.filter(|(_, field)| !field.is_null()) {
            (arg.origin, arg.name_span, arg.value_span) = (Origin::Setting, field.key, field.span);
            arg.is_reportable = setting.flag == LABELS.flag
                || setting.flag == RUNTIME_CONFIG.flag && turns_off_all_apis(cluster);
            if setting.flag == LABELS.flag && field.entries().len() > 1 {
                arg.notes.push("sorted here; kind's order varies from run to run".to_owned());
            }
        }
    }
    for (setting, owner) in settings {
        let field = owner.get(setting.field);
        if field.contains_unknown() {
            problems
                .at(
                    Code::Unresolved,
                    field,
                    format!("a placeholder hides part of `{}`, so that part is not checked", setting.field),
                )
                .hides(
                    UncheckedKind::Value,
                    format!("the part of `{}` that a placeholder hides", setting.field),
                );
        }
        setting.report_replaced(owner, invocation, problems);
    }
}
