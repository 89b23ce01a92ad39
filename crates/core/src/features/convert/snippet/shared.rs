//! Chooses the flags that may go into a configuration which all nodes share.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};

use super::Account;
use super::variables::COMPUTED;
use crate::base::{Component, NodeRole, Version};
use crate::diagnostic::wording::{list, quote};
use crate::installers;
use crate::model::node_identity::{self, ADDRESS_FLAGS};
use crate::model::{
    Arg, CommandLine, Context, ConvertTo, Flags, Invocation, KUBELET_UNIT_FLAGS, Kubelets, Options, Origin,
    SnippetRequest,
};
use crate::syntax::placeholder;

const ONE_NODE_FLAGS: [&str; 6] = [
    "hostname-override",
    "initial-cluster",
    "initial-cluster-state",
    "peer-advertise-ip",
    "pod-cidr",
    "provider-id",
];

/// These tell one pool of nodes from another, unless the input gives them to all nodes.
const POOL_FLAGS: [&str; 2] = ["node-labels", "register-with-taints"];

/// The commands of the first cluster that has flags of its own. Which cluster a worker joins is seldom
/// certain, so all workers count: at worst, a flag is named instead of carried.
pub fn first_cluster(invocations: &[Invocation], account: &mut Account) -> Vec<Invocation> {
    let configured: HashSet<Component> =
        invocations.iter().filter(|one| !one.is_running).map(|one| one.program.component).collect();
    let (mut clusters, mut others): (Vec<Vec<&Invocation>>, Vec<&Invocation>) = Default::default();
    for one in
        invocations.iter().filter(|one| !one.is_running || !configured.contains(&one.program.component))
    {
        // A Rancher cluster has a control plane for each set of roles and each selector.
        let is_same = |first: &&Invocation| {
            one.setup.home.is_some()
                && !one.entry.place.is_none()
                && (first.entry.place, &first.setup.cluster) == (one.entry.place, &one.setup.cluster)
        };
        let starts_cluster = one.program.component == Component::ApiServer
            && one.node == NodeRole::ControlPlane
            && !clusters.last().and_then(|cluster| cluster.first()).is_some_and(is_same);
        match clusters.last_mut() {
            _ if one.is_running || is_worker(one) && !one.is_cluster_wide => others.push(one),
            Some(cluster) if !starts_cluster => cluster.push(one),
            _ => clusters.push(vec![one]),
        }
    }
    let has_own = |cluster: &Vec<&Invocation>| {
        cluster.iter().any(|one| one.args.iter().chain(&one.file_settings).any(Arg::is_own))
    };
    let chosen = clusters.iter().position(has_own).unwrap_or(0);
    if clusters.len() > 1 {
        let name =
            |index: usize| clusters[index][0].group.as_deref().map_or(format!("number {}", index + 1), quote);
        let rest = list((0..clusters.len()).filter(|index| *index != chosen).map(name), "and");
        account.notes.push(format!(
            "the input has more than one cluster: the snippet is for {}, and leaves out {rest}",
            name(chosen)
        ));
    }
    // RKE has separate fields for Windows, which are named with the other fields.
    let own = clusters.into_iter().nth(chosen).unwrap_or_default().into_iter();
    own.filter(|one| !one.is_cluster_wide || one.node != NodeRole::WindowsWorker)
        .chain(others)
        .map(Invocation::with_file_as_flags)
        .collect()
}

fn is_worker(invocation: &Invocation) -> bool {
    invocation.node >= NodeRole::Worker
}

pub fn take_flags(
    cluster: &[Invocation],
    to: ConvertTo,
    request: &mut SnippetRequest,
    account: &mut Account,
) {
    let kubelets = || cluster.iter().filter(|one| one.program.component == Component::Kubelet);
    let shows_all_roles =
        kubelets().any(|one| one.is_cluster_wide) || kubelets().any(is_worker) && !kubelets().all(is_worker);
    request.kubelets = match kubelets().next() {
        Some(first) if !shows_all_roles && is_worker(first) => Kubelets::Workers,
        Some(first) if !shows_all_roles && !first.is_running => Kubelets::ControlPlane,
        _ => Kubelets::All,
    };
    let version = request.version;
    let defaults = LazyCell::new(|| installers_defaults(version));
    let on_first_node = cluster.iter().filter(|one| one.node == cluster[0].node).take(Component::ALL.len());
    let marks: Vec<String> = on_first_node.flat_map(node_identity::marks).collect();

    for &component in Component::ALL {
        let commands: Vec<&Invocation> =
            cluster.iter().filter(|one| one.program.component == component).collect();
        let Some(first) = commands.first() else { continue };
        name_derived_flags(first, account);
        let all: Vec<Flags> = commands.iter().map(|one| own_flags(one, account)).collect();
        let (mut taken, mut seen) = (Flags::new(), HashSet::new());
        let mut left: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (command, flags) in commands.iter().zip(&all) {
            for (name, values) in flags.iter().filter(|(name, _)| seen.insert(*name)) {
                // cloud-init fills these in on each node.
                let is_per_node_already =
                    to == ConvertTo::ClusterApi && values.iter().all(|value| value.contains("{{"));
                let is_default = || matches!(&values[..], [only] if defaults.contains(&(component, format!("--{name}={only}"))));
                let reason = if !is_per_node_already && belongs_to_one_node(command, name, values, &marks) {
                    "they belong to one node".to_owned()
                } else if command.is_running && is_default() {
                    "they are an installer's defaults".to_owned()
                } else if all.iter().any(|other| other.get(name) != Some(values)) {
                    format!(
                        "they are set for {}, and differ or are missing on other nodes",
                        nodes_of(command)
                    )
                } else if POOL_FLAGS.contains(&name.as_str()) && !shows_all_roles {
                    "they mark one node or pool".to_owned()
                } else if values.iter().any(|value| value.contains(COMPUTED)) {
                    "Terraform computes their values".to_owned()
                } else {
                    taken.insert(name.clone(), values.clone());
                    continue;
                };
                left.entry(reason).or_default().push(quote(&format!("--{name}")));
            }
        }
        account.notes.extend(left.into_iter().map(|(reason, names)| {
            format!("flags of {component} that are left out, because {reason}: {}", list(names, "and"))
        }));
        request.flags.extend((!taken.is_empty()).then_some((component, taken)));
    }
}

fn nodes_of(command: &Invocation) -> String {
    let nodes = match command.node {
        _ if command.is_running => "one node",
        NodeRole::ControlPlane => "the first control-plane node",
        NodeRole::ControlPlaneJoin => "joining control-plane nodes",
        _ => "the workers",
    };
    command.group.as_deref().map_or(nodes.to_owned(), |group| format!("{nodes} of {}", quote(group)))
}

/// `marks` has the address and the name of the node.
fn belongs_to_one_node(command: &Invocation, name: &str, values: &[String], marks: &[String]) -> bool {
    let component = command.program.component;
    let is_own_address = ADDRESS_FLAGS.contains(&name)
        || name == "address"
        || name.ends_with("bind-address")
        || name.starts_with("listen-");
    // A variable in a flag that every node gets as it is, such as `bind-address`, has one value for all.
    let is_specific = |value: &String| match placeholder::is_in(value) {
        true => ADDRESS_FLAGS.contains(&name) || value.contains("{{"),
        false => node_identity::specific_hosts(value).next().is_some(),
    };
    // A list of all members has this node in it too.
    let names_only_this_node = |value: &String| {
        let names_it = |item: &str| marks.iter().any(|mark| node_identity::mentions(item, mark));
        names_it(value)
            && value
                .split(',')
                .all(|item| names_it(item) || node_identity::is_generic(node_identity::host(item)))
    };
    ONE_NODE_FLAGS.contains(&name)
        || name == node_identity::name_flag(component)
        || command.is_running && component == Component::Kubelet && KUBELET_UNIT_FLAGS.contains(&name)
        || is_own_address && values.iter().any(is_specific)
        || values.iter().all(names_only_this_node)
}

/// A default is included if the user set the same flag, because their values accumulate.
fn own_flags(invocation: &Invocation, account: &mut Account) -> Flags {
    let line = CommandLine::parse(invocation);
    let mut own: HashSet<&str> =
        line.uses.iter().filter(|one| one.arg.is_own()).map(|one| &*one.name).collect();
    own.extend(line.bad_args.iter().filter(|(arg, _)| arg.is_own()).map(|(arg, _)| arg.name()));
    let mut flags = line.values();
    flags.retain(|name, _| own.contains(&**name));
    // Whether the next word is the value of an unknown flag is anyone's guess.
    for (arg, _) in line.bad_args.iter().filter(|(arg, _)| arg.is_own() && arg.name_end == arg.text.len()) {
        flags.remove(arg.name());
        account.notes.push(format!(
            "{} is left out, with any value that follows it: {} can't read it",
            quote(&arg.text),
            invocation.program.component
        ));
    }

    for dropped in invocation.dropped.iter().chain(&invocation.overridden) {
        account.notes.push(format!(
            "a value of {} is left out: {}",
            quote(dropped.arg.name()),
            dropped.reason
        ));
        account.settled.extend([dropped.arg.name_span, dropped.arg.value_span]);
    }
    for arg in invocation.args.iter().filter(|arg| arg.is_own()) {
        if placeholder::is_in(arg.name())
            && !line.uses.iter().any(|one| one.value_span == arg.value_span && one.value == arg.text)
        {
            account.notes.push(format!("{} may contain more flags, which are left out", quote(&arg.text)));
        }
        account.settled.extend([arg.name_span, arg.value_span]);
    }
    flags
}

fn name_derived_flags(invocation: &Invocation, account: &mut Account) {
    let derived = invocation
        .args
        .iter()
        .filter(|arg| arg.origin == Origin::Setting && !account.carries(arg.value_span));
    let derived = list(derived.map(|arg| quote(&format!("--{}", arg.name()))), "and");
    if !derived.is_empty() {
        let component = invocation.program.component;
        account.notes.push(format!(
            "{component} also gets these flags from other fields, which are not converted: {derived}"
        ));
    }
}

fn installers_defaults(version: Version) -> HashSet<(Component, String)> {
    let options = Options { kubernetes_version: Some(version), ..Options::default() };
    installers::ALL
        .iter()
        .flat_map(|installer| installer.default_flags(&mut Context::new(&[], &options)))
        .collect()
}
