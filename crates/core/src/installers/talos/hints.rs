//! What completion and hover say beyond the schema.

use super::defaults::{Fact, facts};
use super::kinds::{COMPONENT_KEYS, MAIN};
use super::release::Release;
use crate::base::Component;
use crate::model::{Hints, KeyNote, Options};
use crate::syntax::Node;

pub const HINTS: Hints = Hints {
    own_release: |root, options| Some(("Talos", release_of(root, options).minor)),
    key_note,
    ..Hints::NONE
};

fn release_of(root: &Node, options: &Options) -> Release {
    let named = Release::chosen(options).or_else(|| Release::named_by(root));
    named.unwrap_or_else(|| Release::assumed([root].into_iter()))
}

fn key_note(root: &Node, parents: &[&str], key: &str, options: &Options) -> Option<KeyNote> {
    let (field, section) = parents.split_last()?;
    let (kind, section) = (root.get("kind").text_or(MAIN.name), section.join("."));
    let keys = COMPONENT_KEYS
        .iter()
        .find(|keys| keys.section == section || section.is_empty() && keys.document == kind)?;
    let release = release_of(root, options);
    let any = |category, is_meant: &dyn Fn(&Fact) -> bool| {
        facts(keys.component, category, release.minor)
            .any(|fact| is_meant(fact) && fact.is_for(release, section.is_empty()))
    };
    let is_named = |fact: &Fact| fact.name == key;
    let refused = |text| Some(KeyNote { text, is_allowed: false });
    match *field {
        "extraArgs" if any("denied", &is_named) || any("refused", &|fact| key.starts_with(fact.name)) => {
            refused("Talos does not allow it")
        }
        "extraArgs" if any("additive", &is_named) => {
            Some(KeyNote { text: "Talos adds your items to its own", is_allowed: true })
        }
        "extraConfig" | "config" if keys.component == Component::Kubelet && any("protected", &is_named) => {
            refused("Talos sets it itself")
        }
        _ => None,
    }
}
