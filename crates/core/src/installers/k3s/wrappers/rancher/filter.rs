//! Rancher passes on only the keys that it knows, and only text, switches and lists. It drops the rest in silence.

use super::cluster::{Cluster, Layer};
use super::roles::Roles;
use crate::catalog::rows;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, Remedy, UncheckedKind};
use crate::installers::k3s::config::{Config, Item};
use crate::installers::k3s::file::as_typed;
use crate::installers::k3s::release::{Release, Role};
use crate::installers::k3s::settings::{self, Setting, Takes};
use crate::installers::k3s::wrappers::kinds::SETTINGS;
use crate::model::Document;
use crate::schema::Type;
use crate::syntax::scalar::Scalar;
use crate::syntax::{Entry, Node, placeholder};

/// The settings whose value is a file's contents. Rancher writes the file, and passes on its path.
pub const CONTENTS: [&str; 3] = ["audit-policy-file", "cloud-provider-config", "flannel-conf"];

const REPLACED: &str = "a selector's `config` replaces the whole setting on the machines that it matches";

/// Why a key never reaches a machine.
enum Loss {
    Appends,
    Unknown,
    /// Rancher sets it itself. The text says what to use instead.
    Managed(&'static str),
    Empty,
    Number,
    Map,
}

impl Layer<'_> {
    /// Reports what no machine gets. `release` is that of a server.
    pub fn check(&self, cluster: &Cluster, all_roles: &[Roles], release: Release, problems: &mut Problems) {
        Document::new(&SETTINGS, self.settings.clone()).check_as(
            Type::ANY,
            problems,
            release.target,
            cluster.consumer,
        );
        let reaches = |role| {
            all_roles.iter().any(|one| one.program_role() == role && self.matches(*one) != Some(false))
        };
        let (reaches_servers, reaches_agents) = (reaches(Role::Server), reaches(Role::Agent));
        if !reaches_servers && !reaches_agents && !cluster.pools.is_empty() {
            problems.at(
                Code::IgnoredField,
                self.selector,
                "this selector matches no machine of the cluster's pools",
            );
        } else if !reaches_servers && !reaches_agents {
            let what = "the settings for machines with these roles, which no pool in the input has";
            problems.not_checked(UncheckedKind::Value, self.selector.key, what);
        }
        for entry in self.settings.surviving() {
            if problems.is_full() {
                return;
            }
            if placeholder::is_in(&entry.name) {
                problems.not_checked(
                    UncheckedKind::Value,
                    entry.node.key,
                    "the settings that a placeholder stands for",
                );
                continue;
            }
            let setting = match read(entry, release) {
                Ok(setting) => setting,
                Err(loss) => {
                    self.report(entry, loss, release, problems);
                    continue;
                }
            };
            let (name, node) = (setting.name, &entry.node);
            let is_for_agents = setting.is_in_release(Release { role: Role::Agent, ..release });
            if !is_listed(name, release, Role::Server) && !is_listed(name, release, Role::Agent) {
                let message = format!(
                    "it is not known whether Rancher passes on `{name}`: in October 2024 it dropped it"
                );
                problems
                    .at(Code::Unverified, node, message)
                    .note("the flags shown assume that it does")
                    .help("look for it in `config.yaml.d/50-rancher.yaml` on a machine")
                    .hides(UncheckedKind::Release, format!("whether Rancher passes on `{name}`"));
            } else if reaches_agents
                && !is_listed(name, release, Role::Agent)
                && (is_for_agents || !reaches_servers)
            {
                problems.at(
                    Code::IgnoredField,
                    node,
                    format!("Rancher silently drops `{name}` on machines that are only workers"),
                );
            }
            let is_misread = !is_true(node)
                && !matches!(&*node.text_or("").to_lowercase(), "false" | "f" | "no" | "n" | "0");
            if setting.takes == Takes::Switch
                && node.boolean().is_none()
                && node.known_text().is_some()
                && is_misread
            {
                let message = format!("Rancher reads {} as `false`", quote(node.text_or("")));
                problems.at(Code::ValueCoerced, node, message).help("write `true` or `false`");
            }
        }
    }

    fn report(&self, entry: &Entry, loss: Loss, release: Release, problems: &mut Problems) {
        let (node, name) = (&entry.node, entry.name.trim_end_matches('+'));
        let dropped =
            |reason: &str| format!("Rancher silently drops {}, because {reason}", quote(&entry.name));
        match loss {
            Loss::Appends => {
                let problem = problems.add(Code::UnknownField, node.key, dropped("it does not support `+`"));
                problem.help(format!("write the whole list under {}", quote(name)));
                // In a selector, the same key without `+` would replace the global list.
                if !self.selector.is_written() && !self.settings.get(name).is_written() {
                    problem.remedy(Remedy::replace(node.key, &entry.name, name));
                }
            }
            Loss::Unknown => {
                settings::report_unknown(release, name, node.key, false, problems);
                if let Some(problem) = problems.all.last_mut().filter(|one| one.code == Code::UnknownField) {
                    problem.message = dropped(&format!("it is not a setting of {}", release.distribution));
                }
            }
            Loss::Managed(help) => {
                _ = problems.at(Code::IgnoredField, node, dropped("it sets that itself")).help(help)
            }
            Loss::Empty => {}
            Loss::Number if settings::find(name).is_some_and(|setting| setting.takes == Takes::Switch) => {
                problems
                    .at(Code::IgnoredField, node, dropped("its value is a number"))
                    .help("write `true` or `false`");
            }
            Loss::Number
                if is_listed(name, release, Role::Server) || is_listed(name, release, Role::Agent) =>
            {
                let problem = problems.at(Code::IgnoredField, node, dropped("its value is a number"));
                problem.help("put it in quotes").remedy(Remedy::Quote(node.span));
            }
            Loss::Number => _ = problems.at(Code::IgnoredField, node, dropped("its value is a number")),
            Loss::Map => {
                let problem = problems.at(Code::WrongType, node, dropped("its value is a map"));
                if settings::component_of(name).is_some() {
                    problem
                        .help("write each flag as one list item, in the form `name=value`")
                        .remedy(Remedy::JoinPairs(node.span));
                } else if CONTENTS.contains(&name) {
                    problem.help("write the file as one string, with `|` after the key");
                }
            }
        }
    }

    /// Merges the settings over those of earlier layers.
    pub fn apply(&self, config: &mut Config, problems: &mut Problems) {
        let release = config.release;
        config.is_partial |= self.settings.is_unknown();
        for (index, (entry, winner)) in
            self.settings.entries().iter().zip(self.settings.winners()).enumerate()
        {
            let (name, node) = (entry.name.trim_end_matches('+'), &entry.node);
            config.is_partial |= placeholder::is_in(name);
            if index != winner {
                config.discard(name, as_typed(node), "a later key with the same name replaces it");
                continue;
            }
            let items = match read(entry, Release { role: Role::Server, ..release }) {
                Ok(setting) if reaches(setting, release) => items_of(setting, node, config, problems),
                Ok(_) | Err(Loss::Managed(_) | Loss::Unknown) => continue,
                Err(Loss::Appends) => {
                    config.discard(name, as_typed(node), "Rancher drops a key that ends in `+`");
                    continue;
                }
                // The layers are merged first, so a value that is then dropped still replaces the earlier one.
                Err(_) => {
                    config.discard(name, as_typed(node), "Rancher takes only text and lists");
                    Vec::new()
                }
            };
            config.replace(name, items, REPLACED, problems);
        }
    }
}

fn read(entry: &Entry, server: Release) -> Result<&'static Setting, Loss> {
    if entry.name.ends_with('+') {
        return Err(Loss::Appends);
    }
    let is_known = |setting: &&Setting| {
        setting.name == &*entry.name
            && (setting.is_in_release(server)
                || setting.is_in_release(Release { role: Role::Agent, ..server }))
    };
    let (setting, node) = (settings::find(&entry.name).filter(is_known).ok_or(Loss::Unknown)?, &entry.node);
    match managed(setting.name) {
        _ if node.is_null() || node.is("") => Err(Loss::Empty),
        _ if node.is_map() => Err(Loss::Map),
        Some(help) => Err(Loss::Managed(help)),
        None if matches!(node.scalar(), Some(Scalar::Int(_) | Scalar::Float(_))) => Err(Loss::Number),
        None => Ok(setting),
    }
}

/// What to do instead, for a setting that Rancher sets itself.
pub fn managed(name: &str) -> Option<&'static str> {
    Some(match name {
        "data-dir" => "use the cluster's data directories",
        "node-label" | "node-taint" => "set it on a machine pool, or when you register a machine",
        "private-registry" => "use the cluster's `registries`",
        "agent-token" | "server" | "token" => "remove it",
        "etcd-disable-snapshots" | "etcd-snapshot-retention" | "etcd-snapshot-schedule-cron" => {
            "use the cluster's `etcd` section"
        }
        _ => return None,
    })
}

/// Whether Rancher's list for this role has the key. A server gets those of both roles.
fn is_listed(name: &str, release: Release, role: Role) -> bool {
    rows(include_str!("../../../../../data/rancher.tsv")).any(|(_, mut row)| {
        row.next() == Some(release.distribution.program())
            && row.next() == Some(role.command())
            && row.flat_map(|keys| keys.split(' ')).any(|key| key == name)
    })
}

fn reaches(setting: &Setting, release: Release) -> bool {
    let is_kept_from_workers =
        is_listed(setting.name, release, Role::Server) && !is_listed(setting.name, release, Role::Agent);
    setting.is_in_release(release) && (release.role == Role::Server || !is_kept_from_workers)
}

fn is_true(node: &Node) -> bool {
    let node = node.items().first().unwrap_or(node);
    node.boolean().unwrap_or_else(|| matches!(&*node.text_or("").to_lowercase(), "true" | "t" | "yes" | "y"))
}

/// What the program makes of a value in the file that Rancher writes.
fn items_of(setting: &Setting, node: &Node, config: &mut Config, problems: &mut Problems) -> Vec<Item> {
    if CONTENTS.contains(&setting.name) {
        return vec![Item::written(node.text_or(" "), node)];
    }
    if setting.takes == Takes::Switch && !node.is_unknown() {
        return vec![Item::written(if is_true(node) { "true" } else { "false" }, node)];
    }
    let mut alone = Config::new(config.release);
    alone.read_file(&Node::map(node.span, [(setting.name, node.clone())]), problems);
    config.lost.append(&mut alone.lost);
    alone.take(setting.name)
}
