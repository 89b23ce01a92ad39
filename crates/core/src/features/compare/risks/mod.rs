//! Changes that cut off existing data, tokens, certificates or clients, although both configs are valid.

mod apis;
mod authentication;
mod authorization;
mod encryption;
mod home;
mod kubelet;
mod network;
mod new_cluster;
mod rotation;
mod state;
mod storage;
mod table;
mod tokens;
mod transition;

use super::pairing::{Pair, cluster_of, has_several_clusters, nodes_of};
use super::{Comparison, Risk};
use crate::base::Component;
use crate::diagnostic::wording::quote;
use crate::model::{Invocation, Kind, ServerFile};
use crate::pipeline::Analysis;
use crate::rules::files::kinds::{AUTHENTICATION, AUTHORIZATION, ENCRYPTION};
use state::{File, State};
use transition::Transition;

pub use rotation::same_encryption;

/// Judges the change from one file to another of the same kind.
type FileRule = fn(&ServerFile, &ServerFile) -> Vec<Risk>;

/// Each kind of file, the flag that names it, what the rule looks at, and the rule.
static FILES: [(&Kind, &str, &str, FileRule); 3] = [
    (&ENCRYPTION, encryption::FLAG, "keys", encryption::of_files),
    (&AUTHENTICATION, authentication::FLAG, "issuers", authentication::of_files),
    (&AUTHORIZATION, authorization::FLAG, "authorizers", authorization::of_files),
];

pub fn find(old: &Analysis, new: &Analysis, pairs: &[Pair], comparison: &mut Comparison) {
    let has_several = has_several_clusters(&old.invocations) || has_several_clusters(&new.invocations);
    let mut has_servers = false;
    for (pair, node) in pairs.iter().zip(nodes_of(pairs)) {
        let (Some(before), Some(after)) = *pair else { continue };
        let mut risks = Vec::new();
        let aligned = home::align(before, after, &mut risks);
        let before = aligned.as_ref().unwrap_or(before);
        let (mut from, mut to) = (State::new(before, &old.loose_files), State::new(after, &new.loose_files));
        // Whichever is given first, the next upgrade replaces what is running with the config.
        if after.is_running && !before.is_running {
            std::mem::swap(&mut from, &mut to);
        }
        let cluster = cluster_of(after).filter(|_| has_several);
        let of_cluster = cluster.map(|name| format!("in {}, ", quote(name))).unwrap_or_default();
        let of_node = node.map(|name| format!("on {}, ", quote(&name))).unwrap_or_default();
        if after.program.component == Component::ApiServer {
            has_servers = true;
            describe_files(&from, &to, comparison);
        }
        risks.extend(of_command(Transition::new(from, to)));
        comparison.risks.extend(
            risks
                .iter()
                .map(|risk| Risk::new(risk.severity, format!("{of_cluster}{of_node}{}", risk.message))),
        );
    }
    for (kind, _, content, rule) in &FILES {
        let [before, after] = [old, new].map(|side| unpaired_files(side, kind, has_servers));
        for (before, after) in before.iter().zip(&after) {
            comparison.compared.push(format!("the {content} in the {}", kind.name));
            comparison.risks.extend(rule(before, after));
        }
        if before.len() != after.len() {
            let counts = format!("the old input has {} and the new one {}", before.len(), after.len());
            comparison.not_compared.push(format!("the {content} in some {} files: {counts}", kind.name));
        }
    }
    kubelet::of_files(&old.checked, &new.checked, comparison);
}

fn of_command(mut change: Transition) -> Vec<Risk> {
    let rules: &[fn(&mut Transition)] = match change.component() {
        _ if new_cluster::is_move(&change) => &[new_cluster::check],
        Component::ApiServer => &[
            encryption::check,
            tokens::check,
            storage::check_server,
            authentication::check,
            authorization::check,
            network::check_server,
            apis::check,
        ],
        Component::ControllerManager => &[network::check_pods],
        Component::Etcd => &[storage::check_etcd],
        _ => &[],
    };
    rules.iter().for_each(|rule| rule(&mut change));
    table::check(&mut change);
    change.risks
}

fn describe_files(old: &State, new: &State, comparison: &mut Comparison) {
    for (kind, flag, content, _) in &FILES {
        let what = format!("the {content} in the {}", kind.name);
        match (old.file(flag, kind), new.file(flag, kind)) {
            (File::Unseen, _) | (_, File::Unseen) => {
                comparison
                    .not_compared
                    .push(format!("{what}, because an input lacks the file that `--{flag}` names"));
            }
            (File::None, File::None) if new.loose_files.iter().any(|file| file.kind == *kind) => {
                comparison.not_compared.push(format!("{what}, because `--{flag}` is not set"));
            }
            (File::None, File::None) => {}
            _ => comparison.compared.push(what),
        }
    }
}

/// The files that the comparison of two API servers does not cover.
fn unpaired_files<'a>(side: &'a Analysis, kind: &Kind, has_servers: bool) -> Vec<&'a ServerFile> {
    let of_kind = |file: &&ServerFile| file.kind == kind;
    let loose: Vec<&ServerFile> = side.loose_files.iter().filter(of_kind).collect();
    let loaded = |one: &'a Invocation| one.setup.loaded.iter().rfind(of_kind);
    match loose.len() {
        0 | 1 if has_servers => Vec::new(),
        0 => side.invocations.iter().find_map(loaded).into_iter().collect(),
        _ => loose,
    }
}
