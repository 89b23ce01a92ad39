//! The names in `skipPhases`.

use super::item_text;
use crate::catalog::{self, Evidence, Releases, Target};
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Problems, Remedy};
use crate::syntax::Node;

/// `command` is what follows `kubeadm`.
pub fn check(owner: &Node, command: &str, target: Target, problems: &mut Problems) {
    let (items, minor) = (owner.get("skipPhases").items(), target.minor());
    if items.is_empty() {
        return;
    }
    let (phases, of_init) = (phases_of(command), phases_of("init"));
    let current = || phases.iter().filter(|(releases, _)| releases.covers(minor)).map(|(_, name)| *name);
    // A command without phases does not look at the field.
    if current().next().is_none() {
        return;
    }
    for item in items {
        if problems.is_full() {
            return;
        }
        let Some(name) = item_text(item).filter(|name| !current().any(|own| own == *name)) else { continue };
        let is_last_part = |own: &&str| own.rsplit('/').next() == Some(name);
        let near = current().find(is_last_part).or_else(|| nearest(name, current()));
        let is_for_init = of_init.iter().any(|(_, own)| *own == name) && command != "init";
        // A later release may add a phase, but hardly one that is so like an existing one.
        let is_certain = target.evidence() == Evidence::Measured
            || minor > catalog::newest_measured() && (near.is_some() || is_for_init && command == "join");
        let problem = if is_certain {
            let message = format!("`kubeadm {command}` will stop, because it has no phase {}", quote(name));
            problems.at(Code::InvalidValue, item, message)
        } else {
            let message = format!(
                "it is not known whether `kubeadm {command}` 1.{minor} has the phase {}",
                quote(name)
            );
            problems.at(Code::Unverified, item, message).subject(quote(name))
        };
        match (phases.iter().find(|(_, own)| *own == name), near) {
            (Some((releases, _)), _) if releases.first() > minor => {
                problem.help(format!("it needs 1.{} or later", releases.first()))
            }
            (Some((releases, _)), _) => problem.help(format!("it exists up to 1.{}", releases.last())),
            _ if is_for_init => problem.help("this is a phase of `kubeadm init`: remove it here"),
            (_, Some(near)) => {
                problem.help(format!("did you mean `{near}`?")).remedy(Remedy::replace(item.span, name, near))
            }
            _ => problem.help(format!("`kubeadm {command} --help` lists the phases")),
        };
    }
}

fn phases_of(command: &str) -> Vec<(Releases, &'static str)> {
    let rows = catalog::rows(include_str!("../../../../data/kubeadm-phases.tsv"));
    rows.filter_map(|(releases, mut row)| (row.next()? == command).then_some((releases, row.next()?)))
        .collect()
}
