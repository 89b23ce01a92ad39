//! What completion may offer in k3s's and RKE2's settings.

use super::hosts::Host;
use super::install_line::is_shell;
use super::release::{Distribution, RELEASES, Role};
use super::{etcd, kinds, settings};
use crate::base::{Component, Version};
use crate::model::{CommandOption, Hints, Typing};

/// For any kind that holds lists of entries.
pub const HINTS: Hints = Hints {
    newest_assumed: *RELEASES.end(),
    passes_flag: |program, name| {
        program.component != Component::Etcd || etcd::keys(program).any(|(key, _)| key == name)
    },
    ..Hints::NONE
};

pub const OF_COMMAND: Hints = Hints { command_options, ..HINTS };

pub const OF_CONFIG: Hints = Hints { has_field, rejects_null: true, ..HINTS };

/// For `k3s server` and the like, and for the arguments of k3s's install script.
fn command_options(words: &[&str], version: Version) -> Vec<CommandOption> {
    let has_download = words.iter().any(|word| word.contains("get.k3s.io"));
    let words = words.rsplit(|word| *word == "|").next().unwrap_or_default();
    let role = words.iter().find_map(|word| Role::of_command(word.rsplit(['=', '"', '\'']).next()?));
    let runs = |one: &Distribution| {
        let is_program = |word: &str| word.rsplit(['/', '=']).next() == Some(one.program());
        words.windows(2).any(|pair| is_program(pair[0]) && Role::of_command(pair[1]).is_some())
    };
    let has = |mark: &str| words.iter().any(|word| word.contains(mark));
    let installs = has("INSTALL_K3S_EXEC=") || has_download && words.iter().any(|word| is_shell(word));
    let Some(program) = Distribution::ALL.into_iter().find(runs).or(installs.then_some(Distribution::K3s))
    else {
        return Vec::new();
    };
    let role = role.unwrap_or(if has("K3S_URL=") { Role::Agent } else { Role::Server });
    let is_option = |name| settings::find(name).is_some_and(|setting| setting.is_in(program, role, version));
    let fields = settings::SCHEMA.fields("config").iter().filter(|field| is_option(field.name));
    fields.map(|field| CommandOption { name: field.name, of: &field.of }).collect()
}

/// While nothing tells the programs apart, the keys of both are offered. A server's key makes any file a server's.
fn has_field(typing: &Typing, name: &str) -> bool {
    let Some(setting) = settings::find(name) else { return false };
    let host = Host::of_file(typing.document);
    let known = host.distribution(typing.options, kinds::owner_of(typing.text));
    Distribution::ALL.into_iter().filter(|one| known.is_none_or(|known| known == *one)).any(|one| {
        [Role::Server, host.role(one)].into_iter().any(|role| setting.is_in(one, role, typing.version))
    })
}
