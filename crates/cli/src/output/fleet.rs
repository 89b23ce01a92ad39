//! What `diff` and `releases` find in a folder, as text, and the wording that Markdown shares.

use std::collections::HashMap;

use kubeargs_core::{Comparison, Diagnostic, Source, Unchecked};

use super::{
    BOLD, DIM, GREEN, RED, comparison, count, diagnostics, escape_controls, releases, some_of, unchecked,
};
use crate::diff::{ClusterChange, FleetChange, Verdict};
use crate::releases::{ClusterReleases, Outlook};

/// In the order that they are listed.
const VERDICTS: [(Verdict, &str); 7] = [
    (Verdict::Breaks, "breaking"),
    (Verdict::AlreadyBroken, "already broken"),
    (Verdict::NotKnown, "not known"),
    (Verdict::Changed, "changed"),
    (Verdict::Added, "added"),
    (Verdict::Removed, "removed"),
    (Verdict::Unchanged, "unchanged"),
];

pub fn change(change: &FleetChange, sources: &[&Source], settings: &str) -> String {
    let mut text = String::new();
    for (names, body) in alike(&change.clusters, comparison::changes_and_limits) {
        text += &format!("{BOLD}== {}{BOLD:#}\n{body}", escape_controls(&some_of(&names)));
    }
    text += &comparison::items("Not compared", &change.not_compared);
    text += &diagnostics::render_by_file(&change.new_problems, sources, &|_| false);
    for (verdict, word, names) in by_verdict(change).filter(|(verdict, ..)| *verdict != Verdict::Unchanged) {
        let style = if verdict == Verdict::Breaks { RED } else { BOLD };
        text += &format!("{style}{word}:{style:#} {}\n", escape_controls(&some_of(&names)));
    }
    text + settings + &summary(change) + "\n"
}

pub fn summary(change: &FleetChange) -> String {
    let counts: Vec<String> =
        by_verdict(change).map(|(_, word, names)| format!("{} {word}", names.len())).collect();
    let mut gaps: Vec<&Unchecked> =
        change.clusters.iter().flat_map(|cluster| &cluster.comparison.unchecked).collect();
    gaps.sort_by_key(|gap| (&gap.location.file, gap.location.line, &gap.what));
    gaps.dedup();
    let gaps = unchecked::summary(&Vec::from_iter(gaps.into_iter().cloned()));
    let colon = if counts.is_empty() { "" } else { ": " };
    format!("Compared {}{colon}{}{gaps}", count(change.clusters.len(), "cluster"), counts.join(", "))
}

/// Each verdict that a cluster has, with its word and the names of those clusters.
pub fn by_verdict(change: &FleetChange) -> impl Iterator<Item = (Verdict, &'static str, Vec<&str>)> {
    let with_names = |(verdict, word)| {
        let own = change.clusters.iter().filter(|cluster| cluster.verdict == verdict);
        (verdict, word, own.map(|cluster| &*cluster.name).collect::<Vec<_>>())
    };
    VERDICTS.into_iter().map(with_names).filter(|(.., names)| !names.is_empty())
}

/// Describes the clusters that have changes or risks. Those on one class often get the same text, which is given once.
pub fn alike(
    clusters: &[ClusterChange],
    describe: impl Fn(&Comparison) -> String,
) -> Vec<(Vec<&str>, String)> {
    let has_news = |one: &&ClusterChange| {
        !one.comparison.commands.is_empty()
            || !one.comparison.risks.is_empty()
            || !one.comparison.not_compared.is_empty()
    };
    let text = |cluster: &ClusterChange| {
        let mut comparison = cluster.comparison.clone();
        // The heading has the cluster's name, and each cluster has its version on another line.
        let own = cluster.name.split(" (").next().and_then(|name| name.rsplit('/').next());
        comparison
            .commands
            .iter_mut()
            .for_each(|command| _ = command.group.take_if(|group| Some(&**group) == own));
        [&mut comparison.before, &mut comparison.after]
            .into_iter()
            .flatten()
            .for_each(|release| release.location = None);
        describe(&comparison)
    };
    grouped(clusters.iter().filter(has_news).map(|cluster| (&*cluster.name, text(cluster))))
}

/// In the order in which each text first appears.
fn grouped<'a>(texts: impl Iterator<Item = (&'a str, String)>) -> Vec<(Vec<&'a str>, String)> {
    let (mut groups, mut positions) = (Vec::<(Vec<&str>, String)>::new(), HashMap::new());
    for (name, text) in texts {
        let position = *positions.entry(text.clone()).or_insert(groups.len());
        match groups.get_mut(position) {
            Some((names, _)) => names.push(name),
            None => groups.push((vec![name], text)),
        }
    }
    groups
}

pub fn outlook(outlook: &Outlook) -> String {
    let mut text = releases::rows(&outlook.releases, true);
    for (names, prospect) in prospects(&outlook.clusters) {
        let style = if prospect.contains("breaks") {
            RED
        } else if prospect.contains("not known") {
            BOLD
        } else {
            GREEN
        };
        text += &format!("{style}{prospect}:{style:#} {}\n", escape_controls(&some_of(&names)));
    }
    let template = |note: &Diagnostic| {
        let help = note.help.as_deref().unwrap_or_default();
        format!(
            "{BOLD}not checked:{BOLD:#} {}\n",
            escape_controls(&format!("{}, a template; {help}", note.location.file))
        )
    };
    text.extend(outlook.templates.iter().map(template));
    text + &format!(
        "\n{DIM}* is a release that a cluster runs.{}{DIM:#}\n",
        releases::caveat(&outlook.releases)
    )
}

/// What lies ahead, with the clusters for which it does.
pub fn prospects(clusters: &[ClusterReleases]) -> Vec<(Vec<&str>, String)> {
    let prospect = |cluster: &ClusterReleases| {
        let own = cluster.version;
        let doubt = cluster.not_known_on.first();
        match cluster.breaks_on.first() {
            Some(first) if *first == own => format!("on {own}, breaks now"),
            Some(first) if doubt.is_none_or(|doubt| doubt.minor() > first.minor()) => {
                format!("on {own}, breaks in {first}")
            }
            Some(first) => format!("on {own}, breaks in {first} or before"),
            None if doubt == Some(&own) => format!("on {own}, not known"),
            None => doubt.map_or(format!("on {own}, fine in each later release"), |first| {
                format!("on {own}, not known from {first}")
            }),
        }
    };
    grouped(clusters.iter().map(|cluster| (&*cluster.name, prospect(cluster))))
}
