//! What the node keeps from its Pods, and the cgroups that enforce it.

use crate::base::go;
use crate::diagnostic::wording::{one_of, quote};
use crate::rules::settings::{Setting, Settings};

pub const MAPS: [&str; 2] = ["kubeReserved", "systemReserved"];
const RESOURCES: [&str; 4] = ["cpu", "memory", "ephemeral-storage", "pid"];
const ENFORCEMENTS: [&str; 6] = [
    "none",
    "pods",
    "kube-reserved",
    "system-reserved",
    "kube-reserved-compressible",
    "system-reserved-compressible",
];

pub fn check(settings: &mut Settings) {
    check_amounts(settings);
    check_cpus(settings);
    check_enforcement(settings);
    let cgroups = settings.get("systemCgroups");
    if cgroups.is_set() == Some(true) {
        settings.needs(&cgroups, &settings.get("cgroupRoot"));
        settings.require_text(&cgroups, |name| name != "/", "must not be the root cgroup");
    }
}

/// How much of a resource is reserved for Kubernetes and the system together.
pub fn total(settings: &Settings, resource: &str) -> Option<f64> {
    let amount = |path: &&str| {
        let map = settings.get(path);
        // A misspelt resource may have been meant as this one.
        let is_sound = map.entries().iter().all(|(name, _)| RESOURCES.contains(&&**name));
        map.get(resource).quantity().filter(|amount| is_sound && *amount >= 0.0)
    };
    MAPS.iter().map(amount).sum()
}

fn check_amounts(settings: &mut Settings) {
    // A list of CPUs replaces `cpu` before it is parsed.
    let replaces_cpu = settings.get("reservedSystemCPUs").is_set() == Some(true);
    for (resource, amount) in MAPS.map(|path| settings.get(path).entries()).into_iter().flatten() {
        if !RESOURCES.contains(&&*resource) {
            let reason = format!("only {} can be reserved, not {}", one_of(RESOURCES), quote(&resource));
            settings.reject_name(&amount, &resource, &reason, RESOURCES);
        } else if !(resource == "cpu" && replaces_cpu) {
            let is_amount = |text: &str| go::quantity(text).is_some_and(|amount| amount >= 0.0);
            settings.require_text(
                &amount,
                is_amount,
                "must be a quantity such as `500m` or `1Gi`, and not negative",
            );
        }
    }
    for (resource, share) in settings.get("qosReserved").entries() {
        let is_share = |text: &str| {
            let number = text.strip_suffix('%').and_then(|number| number.trim_end_matches('%').parse().ok());
            number.is_some_and(|percent: i64| (0..=100).contains(&percent))
        };
        if resource == "memory" {
            settings.require_text(&share, is_share, "must be a whole percentage from `0%` to `100%`");
        } else {
            settings.reject(
                &[&share],
                &format!("only `memory` can be reserved for a QoS class, not {}", quote(&resource)),
            );
        }
    }
}

fn check_cpus(settings: &mut Settings) {
    let cpus = settings.get("reservedSystemCPUs");
    if cpus.is_set() != Some(true) {
        return;
    }
    let is_range = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        matches!((first.parse::<u64>(), last.parse::<u64>()), (Ok(first), Ok(last)) if first <= last)
    };
    settings.require_text(
        &cpus,
        |text| text.split(',').all(is_range),
        "must be a list of CPUs such as `0,2-3`",
    );
    for cgroup in ["kubeReservedCgroup", "systemReservedCgroup"].map(|path| settings.get(path)) {
        if cgroup.is_set() == Some(true) {
            settings.reject(&[&cpus, &cgroup], &format!("{cpus} and {cgroup} are mutually exclusive"));
        }
    }
}

fn check_enforcement(settings: &mut Settings) {
    let list = settings.get("enforceNodeAllocatable");
    let mut items = list.items();
    // Windows nodes get `""` for an empty list, and their start script removes the quotes.
    items.retain(|item| !(item.is_flag && (item.is("") || item.is("''"))));
    let allowed = &ENFORCEMENTS[..if settings.minor() >= 32 { 6 } else { 4 }];
    let valid: Vec<&Setting> = items
        .iter()
        .filter(|item| settings.one_of(&(*item).clone().named(list.to_string()), allowed))
        .collect();
    let find = |name: &str| valid.iter().copied().find(|item| item.is(name));
    if settings.minor() >= 31 {
        settings.unique(&items, "enforcement");
    }
    if let Some(none) = find("none") {
        settings.require(none, Some(items.len() == 1), "must be the only item");
    }
    for owner in ["kube", "system"] {
        let (all, compressible) =
            (find(&format!("{owner}-reserved")), find(&format!("{owner}-reserved-compressible")));
        if let Some(item) = all.or(compressible) {
            settings.needs(item, &settings.get(&format!("{owner}ReservedCgroup")));
        }
        if let (Some(all), Some(compressible)) = (all, compressible) {
            settings
                .reject(&[compressible, all], &format!("{compressible} conflicts with `{owner}-reserved`"));
        }
    }

    let per_qos = settings.get("cgroupsPerQOS");
    // The default is `pods`. Before 1.31, even `none` counts as enforcement.
    let enforces = list.node.is_null() || valid.iter().any(|item| !item.is("none") || settings.minor() < 31);
    if per_qos.boolean() == Some(false) && enforces {
        let reason = format!("{list} must be empty while {per_qos} is false");
        settings.reject_with(
            &[&per_qos, &list],
            &reason,
            &format!("set {list} to an empty list; its default is `pods`"),
        );
    } else if per_qos.boolean() == Some(false) {
        settings.depends_on(&per_qos, &list);
    }
}
