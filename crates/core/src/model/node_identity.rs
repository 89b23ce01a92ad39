//! The address and the name of the node that a command runs on, as far as its flags show them.

use super::{CommandLine, Flags, Invocation};
use crate::base::Component;
use crate::base::go::net;

/// The flags that say which address the node has, most telling first.
pub const ADDRESS_FLAGS: [&str; 6] = [
    "advertise-address",
    "node-ip",
    "initial-advertise-peer-urls",
    "listen-peer-urls",
    "advertise-client-urls",
    "listen-client-urls",
];

/// Names that nodes have, and that also appear in values which have nothing to do with the node.
const ORDINARY_WORDS: [&str; 8] =
    ["default", "etcd", "k8s", "kube", "kubernetes", "localhost", "node", "server"];

/// The host of an address, of `host:port` or of a URL.
pub fn host(text: &str) -> &str {
    let authority = text.split_once("://").map_or(text, |(_, rest)| rest).trim_end_matches('/');
    match net::split_host_port(authority) {
        Some((host, _)) if net::sloppy_ip(authority).is_none() => host.trim_matches(['[', ']']),
        _ => authority,
    }
}

/// Whether a host means the same on every node.
pub fn is_generic(host: &str) -> bool {
    matches!(host, "" | "localhost")
        || net::sloppy_ip(host).is_some_and(|ip| ip.is_loopback() || ip.is_unspecified())
}

/// The hosts in a list of addresses or URLs that mean one machine.
pub fn specific_hosts(value: &str) -> impl Iterator<Item = &str> {
    value.split(',').map(host).filter(|host| !is_generic(host))
}

/// The address that most of the flags agree on, so that one edited flag doesn't decide.
pub fn address(flags: &Flags) -> Option<&str> {
    let values = ADDRESS_FLAGS.iter().filter_map(|name| flags.get(*name)?.last());
    let hosts: Vec<&str> = values.filter_map(|value| specific_hosts(value).next()).collect();
    hosts.iter().rev().max_by_key(|host| hosts.iter().filter(|other| other == host).count()).copied()
}

pub fn name_flag(component: Component) -> &'static str {
    if component == Component::Etcd { "name" } else { "hostname-override" }
}

/// The node's address, and its name unless that could be an ordinary word such as `etcd`.
pub fn marks(invocation: &Invocation) -> Vec<String> {
    let flags = CommandLine::parse(invocation).values();
    let name = flags.get(name_flag(invocation.program.component)).and_then(|values| values.last());
    // An etcd cluster of one member names this node.
    let members = flags.get("initial-cluster").and_then(|values| values.last());
    let member = members.filter(|list| !list.contains(',')).and_then(|only| only.split_once('='));
    let of_member = member.into_iter().flat_map(|(name, url)| specific_hosts(url).chain([name]));
    let all = address(&flags).into_iter().chain(name.map(String::as_str)).chain(of_member);
    all.filter(|mark| mark.len() > 2 && !ORDINARY_WORDS.contains(mark)).map(str::to_owned).collect()
}

/// Whether the text has the mark as a whole word.
pub fn mentions(text: &str, mark: &str) -> bool {
    let is_word = |next: char| next.is_ascii_alphanumeric();
    text.match_indices(mark)
        .any(|(at, _)| !text[..at].ends_with(is_word) && !text[at + mark.len()..].starts_with(is_word))
}

/// A named pipe, or a path with a drive letter.
pub fn is_windows_path(text: &str) -> bool {
    text.starts_with("npipe:")
        || matches!(text.as_bytes(), [drive, b':', b'\\' | b'/', ..] if drive.is_ascii_alphabetic())
}
