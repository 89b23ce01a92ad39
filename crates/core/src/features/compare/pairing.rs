//! Finds, for each command of the old config, the same command in the new one.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::base::Component;
use crate::model::{CommandLine, Invocation, node_identity};

pub type Pair<'a> = (Option<&'a Invocation>, Option<&'a Invocation>);

/// How much two commands must have in common, from the most to the least.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Likeness {
    PodAndAddress,
    Address,
    Pod,
    Group,
    Cluster,
    Role,
    Component,
}

/// A control plane without a Cluster goes by its own name.
pub fn cluster_of(one: &Invocation) -> Option<&str> {
    one.setup.cluster.as_deref().or(one.group.as_deref())
}

pub fn has_several_clusters(side: &[Invocation]) -> bool {
    let mut names = side.iter().filter(|one| one.program.component == Component::ApiServer).map(cluster_of);
    names.next().is_some_and(|first| names.any(|other| other != first))
}

/// The address of the node that a running command comes from.
fn address_of(one: &Invocation) -> Option<String> {
    let recorded = one.endpoint.as_deref().map(|endpoint| node_identity::host(endpoint).to_owned());
    recorded.or_else(|| node_identity::address(&CommandLine::parse(one).values()).map(str::to_owned))
}

/// For each pair, the node that it runs on, if its component runs on several.
pub fn nodes_of(pairs: &[Pair]) -> Vec<Option<String>> {
    let running =
        || pairs.iter().map(|(old, new)| [*new, *old].into_iter().flatten().find(|one| one.is_running));
    let mut seen = HashSet::new();
    let components = running().flatten().map(|one| one.program.component);
    let repeated: HashSet<Component> = components.filter(|component| !seen.insert(*component)).collect();
    running().map(|one| node_of(one.filter(|one| repeated.contains(&one.program.component))?)).collect()
}

/// The name or the address of a running command's node. The kubelet appends that name to a static Pod's own.
pub fn node_of(one: &Invocation) -> Option<String> {
    let prefix = format!("{}-", one.program.component);
    let name = one.setup.pod.as_deref().and_then(|pod| pod.strip_prefix(&prefix));
    name.map(str::to_owned).or_else(|| address_of(one))
}

/// Pairs by node, then by name. What is left pairs in order, but never across clusters if a side has several. A
/// running command pairs with the first command of the same component.
pub fn pairs<'a>(before: &'a [Invocation], after: &'a [Invocation]) -> Vec<Pair<'a>> {
    let mut pairs: Vec<Pair> = before.iter().map(|old| (Some(old), None)).collect();
    let mut left: Vec<&Invocation> = after.iter().collect();
    let has_running = before.iter().chain(after).any(|one| one.is_running);
    let has_several = has_several_clusters(before) || has_several_clusters(after);
    let least = match (has_running, has_several) {
        (true, _) => Likeness::Component,
        (_, true) => Likeness::Cluster,
        _ => Likeness::Role,
    };
    let both_run = [before, after].iter().all(|side| side.iter().any(|one| one.is_running));
    let of_node =
        [Likeness::PodAndAddress, Likeness::Address, Likeness::Pod].into_iter().filter(|_| both_run);
    let all = of_node.chain([Likeness::Group, Likeness::Cluster, Likeness::Role, Likeness::Component]);
    for likeness in all.filter(|likeness| *likeness <= least) {
        let key = |one: &'a Invocation| {
            (
                one.program.component,
                (likeness <= Likeness::Role).then_some(one.node),
                cluster_of(one).filter(|_| has_several && likeness <= Likeness::Cluster),
                one.group.as_deref().filter(|_| likeness <= Likeness::Group),
                one.setup
                    .pod
                    .as_deref()
                    .filter(|_| matches!(likeness, Likeness::PodAndAddress | Likeness::Pod)),
                (likeness <= Likeness::Address).then(|| address_of(one)),
            )
        };
        let mut open: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (index, old) in before.iter().enumerate().filter(|(index, _)| pairs[*index].1.is_none()) {
            open.entry(key(old)).or_default().push_back(index);
        }
        left.retain(|new| {
            let index = open.get_mut(&key(new)).and_then(VecDeque::pop_front);
            index.map(|index| pairs[index].1 = Some(new)).is_none()
        });
    }
    pairs.extend(left.into_iter().map(|new| (None, Some(new))));
    pairs.retain(|pair| !has_running || matches!(pair, (Some(_), Some(_))));
    pairs
}

/// The commands that both sides have.
pub fn matched<'a>(pairs: &[Pair<'a>]) -> impl Iterator<Item = (&'a Invocation, &'a Invocation)> {
    pairs.iter().filter_map(|(old, new)| old.zip(*new))
}
