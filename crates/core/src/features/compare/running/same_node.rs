//! Moves a configuration to the node that a manifest comes from, so that the node's identity is no difference.

use crate::base::Component;
use crate::features::compare::pairing::pairs;
use crate::model::node_identity::{self, ADDRESS_FLAGS};
use crate::model::{Arg, CommandLine, Flags, Invocation, Origin};
use crate::syntax::placeholder;

/// Replaces a placeholder if the running flags show no address, because a placeholder matches any value.
const NO_ADDRESS: &str = "NODE_ADDRESS";

pub fn on_same_node(before: &mut Vec<Invocation>, after: &mut Vec<Invocation>) {
    let Some(is_running_after) = super::runs_after(before, after) else { return };
    match is_running_after {
        true => repeat_for_each_node(before, after),
        false => repeat_for_each_node(after, before),
    }
    let mut moved = Vec::new();
    for pair in pairs(before, after) {
        let (Some(old), Some(new)) = pair else { continue };
        let (config, running, side) =
            if is_running_after { (old, new, &*before) } else { (new, old, &*after) };
        let index = side.iter().position(|one| std::ptr::eq(one, config));
        moved.extend(index.map(|index| (index, args_on_node_of(config, running))));
    }
    let configured = if is_running_after { before } else { after };
    moved.into_iter().for_each(|(index, args)| configured[index].args = args);
}

/// One configuration stands for every node, so each running command gets a copy of it to pair with.
fn repeat_for_each_node(configured: &mut Vec<Invocation>, running: &[Invocation]) {
    for &component in Component::ALL {
        let is_it = |one: &&Invocation| one.program.component == component;
        let missing =
            running.iter().filter(is_it).count().saturating_sub(configured.iter().filter(is_it).count());
        if let Some(config) = configured.iter().find(is_it).filter(|_| missing > 0).cloned() {
            configured.resize(configured.len() + missing, config);
        }
    }
}

fn args_on_node_of(config: &Invocation, running: &Invocation) -> Vec<Arg> {
    let component = config.program.component;
    let flags = CommandLine::parse(running).values();
    // The installer's own record of the address survives an edit of the flags.
    let recorded = running.endpoint.as_deref();
    let address = recorded.map(node_identity::host).or_else(|| node_identity::address(&flags));
    let mut args: Vec<Arg> = config.args.iter().map(|arg| at_address(arg, component, address)).collect();

    let mut adopt = |name: &str, value: Option<&str>| {
        if component == Component::Kubelet || !args.iter().any(|arg| arg.name() == name && arg.is_own()) {
            args.retain(|arg| arg.name() != name);
            args.extend(value.map(|value| Arg::default(name, value)));
        }
    };
    match component {
        Component::ApiServer => {
            if let Some((_, port)) = recorded.and_then(|endpoint| endpoint.rsplit_once(':')) {
                adopt("secure-port", Some(port));
            }
            // Whether k3s and RKE2 give it depends on settings of the one node.
            if config.setup.home.is_some() {
                adopt("advertise-address", last(&flags, "advertise-address"));
            }
        }
        Component::Etcd if config.file_settings.is_empty() => {
            for (name, value) in membership(&flags, address) {
                // Some installers also give the first member a state.
                let given = config.args.iter().find(|arg| arg.name() == name && flags.contains_key(name));
                adopt(name, value.as_deref().or(given.map(Arg::value)));
            }
        }
        Component::Kubelet => {
            adopt("hostname-override", last(&flags, "hostname-override"));
            for name in ["node-ip", "provider-id"] {
                if flags.contains_key(name) && config.args.iter().any(|arg| arg.name() == name) {
                    adopt(name, last(&flags, name));
                }
            }
        }
        _ => {}
    }
    args
}

/// The flags that the installer gave this etcd member. It lists the member under its node's name and address, and
/// lists others only if it joined them, so whatever disagrees with that is an edit.
fn membership(flags: &Flags, address: Option<&str>) -> Vec<(&'static str, Option<String>)> {
    let (own_name, state) = (last(flags, "name"), last(flags, "initial-cluster-state"));
    let members = last(flags, "initial-cluster");
    let entries =
        || members.into_iter().flat_map(|list| list.split(',')).filter_map(|one| one.split_once('='));
    let is_here = |url: &str| address.is_none_or(|address| node_identity::host(url) == address);
    let here = || entries().filter(|(_, url)| is_here(url));
    let entry = here().find(|(name, _)| Some(*name) == own_name).or_else(|| here().next());
    let name = entry.map(|(name, _)| name).or(own_name);
    let has_joined = state == Some("existing");
    let members = match (entry, name.zip(address)) {
        (Some((name, url)), _) if !has_joined => Some(format!("{name}={url}")),
        (None, Some((name, address))) if address.contains(':') => {
            Some(format!("{name}=https://[{address}]:2380"))
        }
        (None, Some((name, address))) => Some(format!("{name}=https://{address}:2380")),
        _ => members.map(str::to_owned),
    };
    let mut given = vec![("name", name.map(str::to_owned)), ("initial-cluster", members)];
    given.retain(|(flag, _)| flags.contains_key(*flag));
    given.push(("initial-cluster-state", has_joined.then(|| "existing".to_owned())));
    given
}

fn last<'a>(flags: &'a Flags, name: &str) -> Option<&'a str> {
    flags.get(name)?.last().map(String::as_str)
}

/// A flag that the installer derives from the node's address, as it is on a node with this address.
fn at_address(arg: &Arg, component: Component, address: Option<&str>) -> Arg {
    let has_address = ADDRESS_FLAGS.contains(&arg.name());
    let has_loopback = arg.origin == Origin::Default
        && (arg.name() == "etcd-servers"
            || component == Component::Etcd && arg.name() == "listen-metrics-urls");
    if arg.is_own() || !has_address && !has_loopback {
        return arg.clone();
    }
    let move_item = |item: &str| {
        let host = node_identity::host(item);
        let moved = match address {
            // The loopback address follows the family of the node's.
            Some(address) if matches!(host, "127.0.0.1" | "::1") && item.contains("://") => {
                if address.contains(':') { "::1" } else { "127.0.0.1" }
            }
            _ if !has_address || node_identity::is_generic(host) => host,
            Some(address) => address,
            None if placeholder::is_in(host) => NO_ADDRESS,
            None => host,
        };
        match (item.split_once("://"), item.rsplit_once(':')) {
            _ if moved == host => item.to_owned(),
            (Some((scheme, _)), Some((_, port))) if moved.contains(':') => {
                format!("{scheme}://[{moved}]:{port}")
            }
            (Some((scheme, _)), Some((_, port))) => format!("{scheme}://{moved}:{port}"),
            _ => moved.to_owned(),
        }
    };
    arg.with_value(&arg.value().split(',').map(move_item).collect::<Vec<_>>().join(","))
}
