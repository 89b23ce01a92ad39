//! What completion may offer in k3s's and RKE2's settings.

use super::hosts::Host;
use super::release::{Distribution, RELEASES, Role};
use super::{etcd, kinds, settings};
use crate::base::Component;
use crate::model::{Hints, Typing};

/// For any kind that holds lists of entries.
pub const HINTS: Hints = Hints {
    newest_assumed: *RELEASES.end(),
    passes_flag: |program, name| {
        program.component != Component::Etcd || etcd::keys(program).any(|(key, _)| key == name)
    },
    ..Hints::NONE
};

pub const OF_CONFIG: Hints = Hints { has_field, rejects_null: true, ..HINTS };

/// While nothing tells the programs apart, the keys of both are offered. A server's key makes any file a server's.
fn has_field(typing: &Typing, name: &str) -> bool {
    let Some(setting) = settings::find(name) else { return false };
    let host = Host::of_file(typing.document);
    let known = host.distribution(typing.options, kinds::owner_of(typing.text));
    Distribution::ALL.into_iter().filter(|one| known.is_none_or(|known| known == *one)).any(|one| {
        [Role::Server, host.role(one)].into_iter().any(|role| setting.is_in(one, role, typing.version))
    })
}
