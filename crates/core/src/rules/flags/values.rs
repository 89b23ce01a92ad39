//! A value that can't be parsed as the flag's type. The component exits even if a later use would override it.

use std::net::IpAddr;

use indoc::indoc;

use super::context::RuleContext;
use super::etcd;
use crate::base::go::net::{self, Cidr, digits};
use crate::base::{Component, go};
use crate::catalog::Program;
use crate::diagnostic::Explanation;
use crate::diagnostic::wording::quote;
use crate::model::FlagUse;

pub fn check(context: &mut RuleContext) {
    for one in context.written().filter(|one| one.is_known) {
        let Some(wanted) = expected_if_invalid(one, context.line.program) else { continue };
        let reason = format!("`--{}` takes {wanted}, not {}", one.name, quote(one.value));
        if let Some(problem) = context.reject(&[Some(one)], &reason)
            && one.value.contains(['“', '”', '‘', '’', '"', '\''])
        {
            problem.help("the quotes are part of the value here: remove them");
        }
    }
}

/// Describes what the flag expects, if the value is invalid.
fn expected_if_invalid(one: &FlagUse, program: Program) -> Option<&'static str> {
    let value = one.value;
    let within =
        |min: i128, max: i128| go::integer(value).is_some_and(|number| (min..=max).contains(&number));
    let unsigned = |max: i128| within(0, max) && !value.starts_with(['+', '-']);
    let each = |is_valid: fn(&str) -> bool| value.split(',').all(|item| item.is_empty() || is_valid(item));
    let paired = || one.pairs().iter().all(|(_, value)| value.is_some());
    let (is_valid, wanted) = match one.facts.kind {
        _ if one.name == "feature-gates" => return None,
        "bool" => (go::boolean(value).is_some(), "`true` or `false`"),
        "int" | "int64" => (within(i64::MIN.into(), i64::MAX.into()), "an integer"),
        "int32" => (within(i32::MIN.into(), i32::MAX.into()), "a 32-bit integer"),
        "uint" | "uint64" => (unsigned(u64::MAX.into()), "an unsigned integer"),
        "uint32" => (unsigned(u32::MAX.into()), "an unsigned 32-bit integer"),
        "Level" => {
            (digits(value).is_some_and(|level| level <= i32::MAX as u32), "a log level in decimal digits")
        }
        "float32" | "float64" => (is_float(value), "a number"),
        "duration" => (go::duration(value).is_some(), "a duration such as `90s`, `5m` or `24h`"),
        "quantity" => (go::is_quantity(value), "a quantity such as `64Ki`"),
        "ip" => (is_ip(value, program), "an IP address"),
        "ipport" => (is_ip_port(value), "an IP address, with or without a port"),
        "portRange" => {
            (port_range(value).is_some() || value.trim().is_empty(), "a range of ports such as `30000-32767`")
        }
        "stringSlice" => (go::csv(value).is_some(), "a list with balanced quotes"),
        "int32Slice" => (each(|item| item.parse::<i32>().is_ok()), "a list of integers"),
        "cidrs" => (value.split(',').all(|item| Cidr::parse(item.trim()).is_some()), "a list of IP ranges"),
        "urls" => (etcd::urls::is_list(one), "a list of URLs such as `https://192.0.2.1:2379`"),
        "namedCertKey" => (is_named_cert_key(value), "`cert,key` or `cert,key:name,name`"),
        "pattern=N,..." => (each(is_module_level), "a list such as `file*=4,other=2`"),
        "stringToString" => (value.contains('=') && paired(), "`key=value` pairs"),
        "mapStringString" if matches!(&*one.name, "runtime-config" | "node-labels") => return None,
        "mapStringString" if one.pair_separator() == '<' => {
            (paired(), "pairs such as `memory.available<100Mi`")
        }
        "mapStringString" => (paired(), "`key=value` pairs"),
        "colonSeparatedMultimapStringString" => (paired(), "`key:value` pairs"),
        _ => return None,
    };
    (!is_valid).then_some(wanted)
}

fn is_float(text: &str) -> bool {
    text.parse::<f64>().is_ok() || text.starts_with("0x") && text.contains('p')
}

fn is_ip(text: &str, program: Program) -> bool {
    match program.component {
        Component::Kubelet | Component::Proxy => text.is_empty() || net::sloppy_ip(text).is_some(),
        _ if text.is_empty() => program.minor >= 34,
        _ => text.trim().parse::<IpAddr>().is_ok(),
    }
}

fn is_ip_port(text: &str) -> bool {
    let with_port =
        net::split_host_port(text).filter(|(_, port)| digits(port).is_some_and(|port| port <= 65535));
    text.is_empty() || net::sloppy_ip(with_port.map_or(text, |(host, _)| host)).is_some()
}

/// The first and the last port.
pub fn port_range(text: &str) -> Option<(u32, u32)> {
    let text = text.trim();
    let (low, high) = match (text.split_once('-'), text.split_once('+')) {
        (Some((low, high)), _) => (digits(low)?, digits(high)?),
        (_, Some((low, more))) => (digits(low)?, digits(low)?.checked_add(digits(more)?)?),
        _ => (digits(text)?, digits(text)?),
    };
    (low <= high && high <= 65535).then_some((low, high))
}

fn is_named_cert_key(text: &str) -> bool {
    let (pair, names) = text.split_once(':').map_or((text, None), |(pair, names)| (pair, Some(names)));
    pair.split(',').count() == 2 && names.is_none_or(|names| !names.trim().is_empty())
}

fn is_module_level(text: &str) -> bool {
    text.split_once('=').is_some_and(|(pattern, level)| !pattern.is_empty() && level.parse::<u32>().is_ok())
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The component rejects this value, or this combination of flags. What counts is the final command \
        line, so one of your flags can conflict with one of the installer's.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: event-ttl, value: 1d}
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: event-ttl, value: 24h}
    "},
};
