//! The policies and options of the CPU manager and the topology manager.

use super::reserved;
use crate::base::go;
use crate::catalog::NEWEST_DOCUMENTED;
use crate::diagnostic::wording::quote;
use crate::rules::settings::{Setting, Settings};

/// An option, and the releases in which it became alpha, beta and stable.
type PolicyOption = (&'static str, [u16; 3]);

const NOT_YET: u16 = u16::MAX;
const FULL_CORES: &str = "full-pcpus-only";
const ACROSS_NUMA: &str = "distribute-cpus-across-numa";
const ACROSS_CORES: &str = "distribute-cpus-across-cores";
const BY_SOCKET: &str = "align-by-socket";
const BY_CACHE: &str = "prefer-align-cpus-by-uncorecache";
const MOST_NUMA_NODES: &str = "max-allowable-numa-nodes";

const CPU_OPTIONS: &[PolicyOption] = &[
    (FULL_CORES, [0, 0, 33]),
    (ACROSS_NUMA, [0, 33, NOT_YET]),
    (BY_SOCKET, [0, NOT_YET, NOT_YET]),
    (ACROSS_CORES, [31, NOT_YET, NOT_YET]),
    ("strict-cpu-reservation", [32, 33, 35]),
    (BY_CACHE, [32, 34, 36]),
];
const TOPOLOGY_OPTIONS: &[PolicyOption] =
    &[("prefer-closest-numa-nodes", [0, 0, 32]), (MOST_NUMA_NODES, [31, 31, 35])];
const EXCLUSIVE: [[&str; 2]; 4] = [
    [ACROSS_CORES, FULL_CORES],
    [ACROSS_CORES, ACROSS_NUMA],
    [BY_CACHE, ACROSS_CORES],
    [BY_CACHE, ACROSS_NUMA],
];

pub fn check(settings: &mut Settings) {
    let topology_policy = settings.get("topologyManagerPolicy");
    check_cpu_manager(settings, &topology_policy);
    let options = settings.get("topologyManagerPolicyOptions");
    // The policy `none` never reads its options.
    if options.is_set() == Some(true)
        && settings.needs_gate(&options, "TopologyManagerPolicyOptions")
        && topology_policy.text().is_some_and(|policy| policy != "none")
    {
        check_options(settings, &options, "TopologyManager", TOPOLOGY_OPTIONS);
    }
}

fn check_cpu_manager(settings: &mut Settings, topology_policy: &Setting) {
    let (policy, options) = (settings.get("cpuManagerPolicy"), settings.get("cpuManagerPolicyOptions"));
    if policy.is("static") {
        check_reserved_cpu(settings, &policy);
    }
    if options.is_set() != Some(true) || !settings.needs_gate(&options, "CPUManagerPolicyOptions") {
        return;
    }
    if policy.is("none") {
        settings.reject(&[&options, &policy], &format!("{options} needs {policy} to be `static`"));
        return;
    }
    check_options(settings, &options, "CPUManager", CPU_OPTIONS);
    let is_on = |name: &str| options.get(name).text().and_then(go::boolean) == Some(true);
    for [one, other] in EXCLUSIVE.into_iter().filter(|pair| pair.iter().all(|name| is_on(name))) {
        let reason = format!("the options `{one}` and `{other}` are mutually exclusive");
        settings.reject(&[&options.get(one), &options.get(other)], &reason);
    }
    if is_on(BY_SOCKET) && topology_policy.is("single-numa-node") {
        let reason =
            format!("the option `{BY_SOCKET}` conflicts with the topology policy `single-numa-node`");
        settings.reject(&[&options.get(BY_SOCKET), topology_policy], &reason);
    }
}

fn check_reserved_cpu(settings: &mut Settings, policy: &Setting) {
    let cpus = settings.get("reservedSystemCPUs");
    match (cpus.is_set(), reserved::total(settings, "cpu")) {
        (Some(false), Some(0.0)) => {
            let [kube, system] = reserved::MAPS.map(|path| settings.get(path));
            let help = format!("set {cpus}, or `cpu` in {kube} or {system}");
            settings.reject_with(
                &[policy],
                "the `static` CPU manager policy needs some CPU to be reserved",
                &help,
            );
        }
        (None, None | Some(0.0)) => settings.depends_on(policy, &cpus),
        _ => {}
    }
}

fn check_options(settings: &mut Settings, options: &Setting, manager: &str, known: &[PolicyOption]) {
    let minor = settings.minor();
    let known: Vec<_> = known.iter().filter(|(_, [alpha, ..])| *alpha <= minor).collect();
    for (name, value) in options.entries() {
        let Some((_, [_, beta, stable])) = known.iter().find(|(own, _)| *own == name) else {
            if minor <= NEWEST_DOCUMENTED {
                let reason = format!("1.{minor} has no option {} for {options}", quote(&name));
                settings.reject_name(&value, &name, &reason, known.iter().map(|(name, _)| *name));
            }
            continue;
        };
        if minor < *stable && minor <= NEWEST_DOCUMENTED {
            let stage = if minor < *beta { "Alpha" } else { "Beta" };
            settings.needs_gate(&value, &format!("{manager}Policy{stage}Options"));
        }
        if name == MOST_NUMA_NODES {
            settings.require_text(
                &value,
                |text| text.parse::<i64>().is_ok_and(|count| count >= 8),
                "must be at least 8",
            );
        } else {
            settings.require_text(&value, |text| go::boolean(text).is_some(), "must be `true` or `false`");
        }
    }
}
