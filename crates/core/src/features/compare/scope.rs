//! Says what a comparison covers, what it leaves out, and why it may cover nothing.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ptr;

use super::pairing::{Pair, cluster_of, has_several_clusters, matched, node_of};
use super::{Comparison, Risk};
use crate::base::{Component, Gather};
use crate::diagnostic::wording::{list, quote};
use crate::diagnostic::{Code, Severity, UncheckedKind};
use crate::pipeline::Analysis;
use crate::rules::files::{self, kinds::current_kind};

pub fn are_readable(old: &Analysis, new: &Analysis) -> bool {
    [old, new].iter().all(|side| !side.unreadable && !side.checked.is_empty())
}

/// Why nothing can be compared.
pub fn obstacle(old: &Analysis, new: &Analysis, pairs: &[Pair]) -> Option<String> {
    emptiness(old, "old").or_else(|| emptiness(new, "new")).or_else(|| {
        (matched(pairs).next().is_none() && file_kinds(old).is_disjoint(&file_kinds(new)))
            .then(|| "the two inputs have no cluster, component or kind of file in common".to_owned())
    })
}

fn emptiness(side: &Analysis, age: &str) -> Option<String> {
    let state = if side.unreadable {
        "can't be read"
    } else if side.checked.is_empty() {
        "can't be used"
    } else if side.invocations.is_empty() && file_kinds(side).is_empty() {
        "gives no component any flags"
    } else {
        return None;
    };
    let problems = || side.problems.iter();
    let cause = problems()
        .find(|one| one.code == Code::Syntax)
        .or_else(|| problems().find(|one| one.severity == Severity::Error))
        .or_else(|| problems().find(|one| one.code == Code::Unresolved && one.hidden.is_some()))
        .map(|one| (one.span, one.message.trim_start_matches("nothing was checked: ").to_owned()))
        .or_else(|| side.gaps.first().map(|gap| (gap.span, format!("kubeargs can't see {}", gap.what))));
    Some(match cause {
        Some((span, cause)) if span.is_none() => format!("the {age} input {state}: {cause}"),
        Some((span, cause)) => format!("the {age} input {state} (line {}: {cause})", side.sources.line(span)),
        None => format!("the {age} input {state}"),
    })
}

/// The kinds of the components' own files.
fn file_kinds(side: &Analysis) -> BTreeSet<&'static str> {
    let kinds = side.checked.iter().map(|one| current_kind(&one.document));
    kinds.filter(|kind| files::all_kinds().any(|own| own == *kind)).map(|kind| kind.name).gather()
}

pub fn describe(old: &Analysis, new: &Analysis, pairs: &[Pair], comparison: &mut Comparison) {
    let has_several = has_several_clusters(&old.invocations) || has_several_clusters(&new.invocations);
    // By the cluster's name, and by whether the old and the new input have them.
    let mut components: BTreeMap<(Option<&str>, bool, bool), BTreeSet<Component>> = BTreeMap::new();
    for (before, after) in pairs {
        let Some(own) = after.or(*before) else { continue };
        let key = (cluster_of(own).filter(|_| has_several), before.is_some(), after.is_some());
        components.entry(key).or_default().insert(own.program.component);
    }
    for (&(cluster, in_old, in_new), own) in &components {
        let shared = components.get(&(cluster, true, true));
        let of_cluster = cluster.map(|name| format!(" in {}", quote(name))).unwrap_or_default();
        if in_old && in_new {
            comparison.compared.push(format!("the flags of {}{of_cluster}", list(own, "and")));
            continue;
        }
        let age = if in_old { "old" } else { "new" };
        let names =
            own.iter().map(|component| match shared.is_some_and(|shared| shared.contains(component)) {
                true => format!("{component} on some nodes"),
                false => component.to_string(),
            });
        comparison
            .not_compared
            .push(format!("{}{of_cluster}, which only the {age} input has", list(names, "and")));
        if let Some(name) =
            cluster.filter(|_| in_old && shared.is_none() && own.contains(&Component::ApiServer))
        {
            let message = format!(
                "the new input gives no flags for the cluster {}, so it was not compared",
                quote(name)
            );
            comparison.risks.push(Risk::new(Severity::Warning, message));
        }
    }
    let names =
        matched(pairs).find_map(|(old, new)| old.setup.cluster.as_ref().zip(new.setup.cluster.as_ref()));
    if let Some((old, new)) = names.filter(|(old, new)| old != new) {
        comparison.compared.push(format!(
            "the cluster {} with {}, because each input has only one",
            quote(old),
            quote(new)
        ));
    }
    describe_unpaired(old, new, pairs, comparison);
    describe_files(old, new, comparison);
    // The gaps of the new input are listed with their lines.
    let listed: BTreeSet<&str> = new.gaps.iter().map(|gap| &*gap.what).gather();
    let patches =
        old.gaps.iter().filter(|gap| gap.kind == UncheckedKind::Patch && !listed.contains(&*gap.what));
    comparison.not_compared.extend(patches.map(|gap| format!("in the old input, {}", gap.what)));
}

/// Lists the running commands that the other side has nothing for.
fn describe_unpaired(old: &Analysis, new: &Analysis, pairs: &[Pair], comparison: &mut Comparison) {
    let paired: HashSet<_> = matched(pairs).flat_map(|(old, new)| [old, new].map(ptr::from_ref)).collect();
    for (side, age) in [(old, "old"), (new, "new")] {
        for one in
            side.invocations.iter().filter(|one| one.is_running && !paired.contains(&ptr::from_ref(*one)))
        {
            let of_node = node_of(one).map(|name| format!(" on {}", quote(&name))).unwrap_or_default();
            comparison
                .not_compared
                .push(format!("{}{of_node}, which only the {age} input has", one.program.component));
        }
    }
}

fn describe_files(old: &Analysis, new: &Analysis, comparison: &mut Comparison) {
    let (old_kinds, new_kinds) = (file_kinds(old), file_kinds(new));
    for kind in old_kinds.union(&new_kinds) {
        match (old_kinds.contains(kind), new_kinds.contains(kind)) {
            (true, true) => comparison.compared.push(format!("the problems of each {kind}")),
            (true, false) => comparison.not_compared.push(format!("the {kind} that only the old input has")),
            _ => {}
        }
    }
}
