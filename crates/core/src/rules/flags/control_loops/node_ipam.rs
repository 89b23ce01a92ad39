//! The controller that gives each node a range of Pod addresses. It starts only once the election is won.

use super::runs;
use crate::base::go::net::Cidr;
use crate::catalog;
use crate::diagnostic::Severity;
use crate::model::FlagUse;
use crate::rules::flags::context::RuleContext;

const ALLOCATE: &str = "allocate-node-cidrs";
const ALLOCATOR: &str = "cidr-allocator-type";
const PODS: &str = "cluster-cidr";
const SERVICES: &str = "service-cluster-ip-range";
const MASK: &str = "node-cidr-mask-size";
const MASK_IPV4: &str = "node-cidr-mask-size-ipv4";
const MASK_IPV6: &str = "node-cidr-mask-size-ipv6";

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    context.require(
        SERVICES,
        |ranges| ranges.split(',').count() <= 2,
        "must not contain more than two ranges",
    );
    if context.minor() >= 32 {
        context.require(ALLOCATOR, |name| name == "RangeAllocator", "must be `RangeAllocator`");
    }
    if line.boolean(ALLOCATE) != Some(true) || !runs(line, ["node-ipam-controller", "nodeipam"]) {
        return;
    }
    allocator(context);
    service_ranges(context);
    // The other allocators get the nodes' ranges from the cloud.
    if line.set(ALLOCATOR).is_none_or(|one| one.value == "RangeAllocator")
        && let Some(ranges) = pod_ranges(context)
        && chooses_masks_validly(context, &ranges)
    {
        ranges.iter().for_each(|range| mask_size(context, *range));
    }
}

fn allocator(context: &mut RuleContext) {
    let line = context.line;
    let has_no_cloud = matches!(line.value("cloud-provider"), Some("" | "external"))
        && line.is_missing("external-cloud-volume-plugin");
    let reason = match line.value(ALLOCATOR) {
        Some("") => "must not be empty",
        None | Some("RangeAllocator") => return,
        _ if !(catalog::oldest_measured()..32).contains(&context.minor()) => return,
        Some("CloudAllocator" | "IPAMFromCloud" | "IPAMFromCluster") if !has_no_cloud => return,
        Some(_) => "must be `RangeAllocator`, unless a built-in cloud provider has its own allocator",
    };
    context.reject(&[line.last(ALLOCATOR)], &format!("`--{ALLOCATOR}` {reason}"));
}

/// A range that can't be parsed is only logged.
fn service_ranges(context: &mut RuleContext) {
    let Some(given) = context.line.known(SERVICES) else { return };
    if let [Some(first), Some(second)] = given.value.split(',').map(Cidr::parse).collect::<Vec<_>>()[..]
        && first.is_ipv6 == second.is_ipv6
    {
        context.reject(&[Some(given)], &format!("`--{SERVICES}` has two ranges of the same IP family"));
    }
}

fn pod_ranges(context: &mut RuleContext) -> Option<Vec<Cidr>> {
    let line = context.line;
    let may_be_added = line.invocation.has_unseen_network && line.last(PODS).is_none();
    if line.is_missing(PODS) && !may_be_added {
        context
            .reject(&[line.last(PODS), line.last(ALLOCATE)], &format!("`--{ALLOCATE}` needs `--{PODS}`"))?
            .help("set the cluster's Pod subnet, or turn the allocation off");
    }
    let given = line.known(PODS)?;
    let ranges = Cidr::parse_dual_stack(given.value.trim());
    ranges
        .map_err(|error| _ = context.reject(&[Some(given)], &format!("`--{PODS}` can't be used: {error}")))
        .ok()
}

fn chooses_masks_validly(context: &mut RuleContext, ranges: &[Cidr]) -> bool {
    let [plain, ipv4, ipv6] = [MASK, MASK_IPV4, MASK_IPV6].map(|flag| chosen(context, flag));
    let pods = context.line.last(PODS);
    let of_other_family = if ranges[0].is_ipv6 { ipv4 } else { ipv6 };
    let (culprits, reason) = match (ranges.len(), plain, ipv4.or(ipv6), of_other_family) {
        (2, Some(_), ..) => (
            [plain, pods],
            format!("a dual-stack cluster takes `--{MASK_IPV4}` and `--{MASK_IPV6}`, not `--{MASK}`"),
        ),
        (1, Some(_), Some(other), _) => {
            ([plain, Some(other)], format!("`--{MASK}` and `--{}` are mutually exclusive", other.name))
        }
        (1, None, _, Some(other)) => (
            [Some(other), pods],
            format!("`--{}` is for an IP family that `--{PODS}` does not have", other.name),
        ),
        _ => return true,
    };
    context.reject(&culprits, &reason);
    false
}

fn mask_size(context: &mut RuleContext, range: Cidr) {
    let line = context.line;
    let (flag, default) = if range.is_ipv6 { (MASK_IPV6, 64) } else { (MASK_IPV4, 24) };
    let (mask, pods) = (chosen(context, MASK).or(chosen(context, flag)), line.last(PODS));
    let size = match mask {
        Some(mask) => line.integer(&mask.name),
        None => (line.integer(MASK) == Some(0) && line.integer(flag) == Some(0)).then_some(default),
    };
    let Some(size) = size else { return };
    let reason = match size - i128::from(range.prefix) {
        ..0 => format!("the /{} of `--{PODS}` is smaller than the /{size} that each node gets", range.prefix),
        17.. if range.is_ipv6 => {
            format!(
                "the /{} of `--{PODS}` is more than 16 bits larger than the /{size} that each node gets",
                range.prefix
            )
        }
        _ if size > range.width().into() => {
            let message = format!("an address has only {} bits, so no node can get a /{size}", range.width());
            return context.warn(mask, message, &format!("use a size such as {default}"));
        }
        _ => return,
    };
    // The installer may have rejected its own field for the same reason.
    let is_reported = pods.is_some_and(|pods| {
        let mut errors = context.problems.all.iter().filter(|problem| problem.severity == Severity::Error);
        !pods.arg.is_reportable && errors.any(|problem| problem.span == pods.arg.name_span)
    });
    if !is_reported && let Some(problem) = context.reject(&[mask, pods], &reason) {
        problem.help(format!("change the range, or set `--{}`", mask.map_or(flag, |mask| &mask.name)));
    }
}

/// A mask size of 0 counts as not set.
fn chosen<'a>(context: &RuleContext<'a>, flag: &str) -> Option<&'a FlagUse<'a>> {
    context.line.last(flag).filter(|_| context.line.integer(flag).is_some_and(|size| size != 0))
}
