//! Swap, memory QoS, and the memory manager with its reservations.

use std::collections::HashSet;

use super::{eviction, reserved};
use crate::base::go;
use crate::diagnostic::wording::quote;
use crate::rules::settings::{Setting, Settings};

/// One type of memory that is reserved on one NUMA node.
struct Reservation {
    numa_node: Option<i128>,
    resource: String,
    amount: Setting,
}

pub fn check(settings: &mut Settings) {
    let swap = settings.get("memorySwap.swapBehavior");
    if swap.is_set() == Some(true) && settings.needs_gate(&swap, "NodeSwap") {
        let other = if settings.minor() >= 30 { "NoSwap" } else { "UnlimitedSwap" };
        settings.one_of(&swap, &["LimitedSwap", other]);
    }
    let factor = settings.get("memoryThrottlingFactor");
    if factor.is_present() {
        let fits = factor.number().map(|factor| factor > 0.0 && factor <= 1.0);
        settings.require(&factor, fits, "must be above 0 and at most 1");
    }
    let tiers = settings.get("memoryReservationPolicy");
    if settings.one_of(&tiers, &["", "None", "TieredReservation"]) && tiers.is("TieredReservation") {
        settings.needs_gate(&tiers, "MemoryQoS");
    }
    check_manager(settings);
}

fn check_manager(settings: &mut Settings) {
    let (policy, reserved) = (settings.get("memoryManagerPolicy"), settings.get("reservedMemory"));
    let before = settings.problems.all.len();
    let reservations = if reserved.is_flag { parse_flag(settings, &reserved) } else { of_field(&reserved) };
    check_reservations(settings, &reservations);
    let is_sound = settings.problems.all.len() == before && !reserved.node.contains_unknown();
    // `BestEffort` exists only on Windows.
    if settings.gate("MemoryManager") == Some(false) || policy.is("BestEffort") && settings.minor() >= 32 {
        return;
    }
    settings.listed_value("memoryManagerPolicy");
    if policy.is("Static") && is_sound && reservations.is_empty() {
        let help = format!("set {reserved} to the reserved memory plus the hard eviction threshold");
        settings.reject_with(
            &[&policy],
            &format!("the `Static` memory manager policy needs {reserved}"),
            &help,
        );
    } else if policy.is("Static") && is_sound {
        check_total(settings, &reserved, &reservations);
    } else if policy.is("Static") {
        settings.depends_on(&policy, &reserved);
    }
}

fn check_reservations(settings: &mut Settings, reservations: &[Reservation]) {
    let mut seen = HashSet::new();
    for Reservation { numa_node, resource, amount } in reservations {
        let reason = if resource != "memory" && !resource.starts_with("hugepages-") {
            format!("only `memory` and `hugepages-*` can be reserved on a NUMA node, not {}", quote(resource))
        } else if amount.quantity() == Some(0.0) {
            format!("the reserved amount of {} must not be zero", quote(resource))
        } else if numa_node.is_some() && !seen.insert((numa_node, resource)) {
            format!("{} is reserved twice on one NUMA node", quote(resource))
        } else {
            continue;
        };
        settings.reject(&[amount], &reason);
    }
}

/// What is reserved on the NUMA nodes must add up to what the node keeps from its Pods.
fn check_total(settings: &mut Settings, reserved: &Setting, reservations: &[Reservation]) {
    let of_memory = reservations.iter().filter(|one| one.resource == "memory");
    let total: Option<f64> = of_memory.map(|one| one.amount.quantity()).sum();
    let ignores_eviction =
        |line| settings.file.flag(line, "experimental-allocatable-ignore-eviction").is_present();
    if !settings.line.into_iter().chain(settings.readers).any(ignores_eviction)
        && let Some(total) = total
        && let Some(wanted) =
            reserved::total(settings, "memory").zip(eviction::hard_memory_threshold(settings))
        && (total - wanted.0 - wanted.1).abs() >= 1.0
    {
        let reason = format!(
            "{reserved} adds up to {}, but the reserved memory and the hard eviction threshold add up to {}",
            size(total),
            size(wanted.0 + wanted.1)
        );
        settings.reject_with(&[reserved], &reason, "make the two totals equal");
    }
}

fn size(bytes: f64) -> String {
    const MEBIBYTE: f64 = 1024.0 * 1024.0;
    if bytes % MEBIBYTE == 0.0 { format!("{}Mi", bytes / MEBIBYTE) } else { format!("{bytes} bytes") }
}

fn of_field(reserved: &Setting) -> Vec<Reservation> {
    let of_item = |item: Setting| {
        let numa_node = item.get("numaNode").integer();
        let limits = item.get("limits").entries().into_iter();
        limits.map(move |(resource, amount)| Reservation { numa_node, resource, amount })
    };
    reserved.items().into_iter().flat_map(of_item).collect()
}

fn parse_flag(settings: &mut Settings, reserved: &Setting) -> Vec<Reservation> {
    let mut reservations = Vec::new();
    for one in reserved.items() {
        let Some(text) = one.text().filter(|text| !text.is_empty()) else { continue };
        match text.split(';').map(|group| parse_group(&one, group)).collect::<Option<Vec<_>>>() {
            Some(groups) => reservations.extend(groups.into_iter().flatten()),
            None => {
                let reason = format!(
                    "{reserved} takes a value such as `0:memory=1Gi;1:memory=2Gi`, not {}",
                    quote(text)
                );
                settings.reject(&[&one], &reason);
            }
        }
    }
    reservations
}

/// Parses `NODE:RESOURCE=AMOUNT,…`.
fn parse_group(flag: &Setting, group: &str) -> Option<Vec<Reservation>> {
    let (numa_node, limits) = group.split_once(':')?;
    let numa_node = Some(numa_node.parse().ok()?);
    let reservation = |limit: &str| {
        let (resource, amount) = limit.split_once('=').filter(|(_, amount)| go::is_quantity(amount))?;
        Some(Reservation { numa_node, resource: resource.to_owned(), amount: flag.part(amount) })
    };
    limits.split(',').map(reservation).collect()
}
