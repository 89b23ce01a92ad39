//! What kind rejects in a Cluster that has the right shape.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;

use super::CONSUMER;
use super::cluster::{Cluster, IpFamily};
use crate::base::Span;
use crate::base::go::net::Cidr;
use crate::catalog::{Target, VersionSource};
use crate::diagnostic::wording::{one_of, quote};
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::syntax::Node;

const PROTOCOLS: [&str; 3] = ["TCP", "UDP", "SCTP"];

pub fn check(cluster: &Cluster, problems: &mut Problems) {
    let (name, networking, nodes) =
        (cluster.root.get("name"), cluster.root.get("networking"), cluster.root.get("nodes"));
    let is_name_part = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-');
    if name.known_text().is_some_and(|name| !name.bytes().all(is_name_part)) {
        CONSUMER.reject(problems, name, "`name` may contain only lower-case letters, digits, `.` and `-`");
    }
    port(networking, "apiServerPort", problems);
    let family = networking.get("ipFamily");
    let is_family_known = if family.is_null() {
        !cluster.is_partial
    } else {
        matches!(family.text(), Some("ipv4" | "ipv6" | "dual"))
    };
    for field in ["podSubnet", "serviceSubnet"] {
        subnet(networking.get(field), is_family_known.then_some(cluster.family), problems);
    }
    if !cluster.is_partial
        && !nodes.items().is_empty()
        && nodes.items().iter().all(|node| node.get("role").is("worker"))
    {
        CONSUMER.reject(problems, nodes, "there is no node with `role: control-plane`");
    }
    let owners = cluster.nodes.iter().map(|node| node.fields).chain([cluster.root]);
    explain_unquoted_patches(owners.flat_map(|owner| owner.get("kubeadmConfigPatches").items()), problems);
    for field in
        ["containerdConfigPatches", "containerdConfigPatchesJSON6902"].map(|name| cluster.root.get(name))
    {
        if !field.items().is_empty() {
            problems
                .at(
                    Code::Unresolved,
                    field,
                    "containerd's configuration is not in the input, so these patches are not checked",
                )
                .hides(UncheckedKind::Patch, "the patches for containerd");
        }
    }
    for node in &cluster.nodes {
        port_mappings(node.fields.get("extraPortMappings"), problems);
        other_release(node.fields.get("image"), cluster.target, problems);
    }
}

/// The schema has already reported these, as maps where a string belongs.
fn explain_unquoted_patches<'a>(patches: impl Iterator<Item = &'a Node>, problems: &mut Problems) {
    let maps: HashSet<Span> = patches.filter(|patch| patch.is_map()).map(|patch| patch.key).collect();
    if !maps.is_empty() {
        let reported = problems
            .all
            .iter_mut()
            .filter(|problem| problem.code == Code::WrongType && maps.contains(&problem.span));
        reported.for_each(|problem| {
            _ = problem
                .help("a patch is a string: add ` |` after the dash, and start the patch on the next line")
        });
    }
}

fn port(parent: &Node, field: &str, problems: &mut Problems) {
    if parent.get(field).integer().is_some_and(|port| !(-1..=65535).contains(&port)) {
        CONSUMER.reject(problems, parent.get(field), &format!("`{field}` must be between -1 and 65535"));
    }
}

fn subnet(field: &Node, family: Option<IpFamily>, problems: &mut Problems) {
    let Some(text) = field.known_text() else { return };
    // Unlike Kubernetes, kind rejects leading zeros in an address.
    let is_strict =
        |range: &str| range.split('/').next().is_some_and(|address| address.parse::<IpAddr>().is_ok());
    let reason = match (Cidr::parse_dual_stack(text).as_deref(), family) {
        (Err(error), _) => format!("the subnet {} can't be used: {error}", quote(text)),
        _ if !text.split(',').all(is_strict) => {
            format!("the subnet {} has a leading zero in its address", quote(text))
        }
        (Ok([_, _]), Some(IpFamily::V4 | IpFamily::V6)) => "two ranges need `ipFamily: dual`".to_owned(),
        (Ok([range]), Some(IpFamily::V4)) if range.is_ipv6 => {
            "an IPv6 range needs `ipFamily: ipv6` or `dual`".to_owned()
        }
        (Ok([range]), Some(IpFamily::V6)) if !range.is_ipv6 => {
            "`ipFamily: ipv6` needs an IPv6 range".to_owned()
        }
        _ => return,
    };
    CONSUMER.reject(problems, field, &reason);
}

fn port_mappings(mappings: &Node, problems: &mut Problems) {
    // By port and protocol, then by address. `None` is the wildcard address.
    let mut bound: HashMap<(i128, String), HashMap<Option<IpAddr>, Span>> = HashMap::new();
    for mapping in mappings.items() {
        ["hostPort", "containerPort"].into_iter().for_each(|field| port(mapping, field, problems));
        let (host_port, protocol, listen) =
            (mapping.get("hostPort"), mapping.get("protocol"), mapping.get("listenAddress"));
        let protocol_name = protocol.text_or("").to_uppercase();
        if protocol.known_text().is_some() && !PROTOCOLS.contains(&&*protocol_name) {
            CONSUMER.reject(problems, protocol, &format!("`protocol` must be {}", one_of(PROTOCOLS)));
        }
        // For 0 and -1, a free port is picked.
        let Some(number) =
            host_port.integer().filter(|number| !matches!(number, -1 | 0) && !listen.is_unknown())
        else {
            continue;
        };
        let Ok(address) = listen.text_or("0.0.0.0").parse::<IpAddr>() else {
            CONSUMER.reject(problems, listen, "`listenAddress` must be an IP address");
            continue;
        };
        let address = Some(address.to_canonical()).filter(|address| !address.is_unspecified());
        let taken = bound.entry((number, protocol_name)).or_default();
        let earlier = match address {
            None => taken.values().min(),
            Some(_) => taken.get(&address).or(taken.get(&None)),
        };
        if let Some(earlier) = earlier {
            CONSUMER
                .reject(problems, host_port, &format!("host port {number} is mapped twice"))
                .related(*earlier, "first here");
        } else {
            taken.insert(address, host_port.key);
        }
    }
}

fn other_release(image: &Node, target: Target, problems: &mut Problems) {
    if let Some(own) = Target::named_by(image)
        && own.minor() != target.minor()
        && target.source != VersionSource::Option
    {
        let message = format!(
            "this node runs Kubernetes {}, but its flags are shown for {}",
            own.version, target.version
        );
        problems.at(Code::Unverified, image, message).help("choose this node's version to check it");
    }
}
