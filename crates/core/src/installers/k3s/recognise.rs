//! Tells a `config.yaml` from other YAML without a header.

use super::kinds::{CONFIG, owner_of, split_path};
use super::settings::{self, Setting};
use crate::base::Sources;
use crate::catalog;
use crate::model::{Confidence, Fragment, Match, ReadAs};
use crate::syntax::lines::lines;
use crate::syntax::scalar::Scalar;
use crate::syntax::{Entry, Node};

/// How many keys, lines or files are looked at.
const ENOUGH: usize = 200;

pub fn fragment(fragment: &Fragment) -> Option<Match> {
    let is_own = match fragment.read_as {
        Some(ReadAs::K3s | ReadAs::Rke2) => !fragment.root.entries().is_empty(),
        Some(_) => false,
        None => is_config(&fragment.root),
    };
    let parts = || vec![(&CONFIG, fragment.root.clone())];
    is_own.then(|| Match { confidence: Confidence::Whole, parts: parts(), component: None })
}

/// Whether a file is in one of the programs' folders, or belongs to another file that has their settings.
pub fn is_at(path: &str, sources: &Sources) -> bool {
    let Some((folder, _)) = split_path(path) else { return false };
    let others = sources.files().iter().map(|file| file.source).filter(|other| other.name() != path);
    let mut siblings =
        others.filter(|other| split_path(other.name()).is_some_and(|(own, _)| own == folder)).take(ENOUGH);
    let has_setting = |text| {
        let keys = lines(text).take(ENOUGH).filter(|line| line.indent == 0).filter_map(|line| line.entry());
        keys.filter_map(|(key, _)| settings::find(key.trim_end_matches('+')))
            .any(|one| one.name == "cni" || is_only_theirs(one.name))
    };
    owner_of(&folder).is_some() || siblings.any(|other| has_setting(other.text()))
}

/// Other programs have keys such as `server` too, and the components have flags such as `cluster-cidr`.
fn is_only_theirs(name: &str) -> bool {
    name.contains('-') && !catalog::is_flag(name) && !matches!(name, "node-name" | "token-file")
}

/// Many clients of an API have a `server` and a `token` too, but they have other keys beside them.
fn is_for_joining(url: &str, root: &Node) -> bool {
    let token = root.get("token");
    let is_marked =
        [":6443", ":9345"].iter().any(|port| url.contains(port)) || token.text_or("").starts_with("K10");
    let is_own = |entry: &Entry| {
        setting_of(entry).is_some()
            || entry.name.contains('_') && settings::find(&entry.name.replace('_', "-")).is_some()
    };
    token.is_written() && (is_marked || root.entries().iter().take(ENOUGH).all(is_own))
}

fn is_config(root: &Node) -> bool {
    let entries = || root.entries().iter().take(ENOUGH);
    let is_args = |entry: &Entry| {
        settings::component_of(entry.name.trim_start_matches('-').trim_end_matches(['+', 's'])).is_some()
    };
    let known: Vec<(&Setting, &Node)> =
        entries().filter_map(|entry| Some((setting_of(entry)?, &entry.node))).collect();
    let is_telling = |(setting, value): &(&Setting, &Node)| {
        let mut texts = value.items().iter().chain([*value]).filter_map(Node::text);
        match setting.name {
            "cni" => texts.any(|text| setting.choices.iter().any(|choice| text.starts_with(choice))),
            "disable" => texts.any(|text| {
                ["traefik", "servicelb", "local-storage", "metrics-server", "coredns", "rke2-"]
                    .iter()
                    .any(|own| text.starts_with(own))
            }),
            "profile" => texts.any(|text| text == "cis" || text.starts_with("cis-")),
            "server" => texts.any(|url| url.starts_with("https://") && is_for_joining(url, root)),
            name => is_only_theirs(name),
        }
    };
    let is_sure = known.iter().any(is_telling);
    let has_only_settings =
        known.len() == entries().count() && known.iter().any(|(setting, _)| setting.name.contains('-'));
    let is_a_flag_map = entries().all(|entry| catalog::is_flag(&entry.name));
    let has_most = 3 * known.len() > 2 * entries().count()
        && !is_a_flag_map
        && known.iter().any(|(setting, _)| setting.name.contains('-'));
    entries().any(is_args) || is_sure && 2 * known.len() >= entries().count() || has_only_settings || has_most
}

/// A name such as `selinux` counts only with a value of the right type.
fn setting_of(entry: &Entry) -> Option<&'static Setting> {
    let setting = settings::find(entry.name.trim_end_matches('+'))?;
    let text = entry.node.scalar().and_then(Scalar::printed).or(entry.node.text().map(str::to_owned));
    let fits = !entry.node.is_map() && text.is_none_or(|text| setting.refuses(&text).is_none());
    (fits || setting.name.contains('-')).then_some(setting)
}
