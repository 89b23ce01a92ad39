//! `config.yaml` and the commands: how they are recognised, and where their flags are.

use super::contents::CONTENTS;
pub use super::hints::HINTS;
use super::release::Distribution;
use super::{hints, script, settings};
use crate::model::{Confidence, Format, Fragment, Kind, Match, ReadAs};
use crate::schema::{ArgsField, ArgsForm};
use crate::syntax::Node;

pub static CONFIG: Kind = Kind {
    format: Format::Bare,
    is_at: |path| split_path(path).is_some_and(|(folder, _)| owner_of(&folder).is_some()),
    args_at,
    is_free_text: |name, _| name.ends_with("token") || name.starts_with("etcd-s3"),
    hints: hints::OF_CONFIG,
    ..Kind::new("config.yaml", "", &settings::SCHEMA, &CONTENTS)
};

pub static COMMAND: Kind = Kind {
    format: Format::Commands(script::find),
    version_field: |root| root.get("version"),
    args_at,
    hints: HINTS,
    ..Kind::new("k3s command", "", &settings::SCHEMA, &CONTENTS)
};

pub fn args_at(_: &str, field: &str) -> Option<ArgsField> {
    let component = settings::component_of(field.trim_end_matches('+'))?;
    Some(ArgsField { component, form: ArgsForm::Strings })
}

/// For the path of a `config.yaml` or of a drop-in: the folder of the former, and the name of the latter.
pub fn split_path(path: &str) -> Option<(String, String)> {
    let path = path.replace('\\', "/");
    let (folder, rest) = path.rsplit_once("config.yaml")?;
    let is_yaml = |name: &&str| {
        !name.contains('/') && [".yaml", ".yml"].iter().any(|end| name.to_lowercase().ends_with(end))
    };
    let drop_in = if rest.is_empty() { rest } else { rest.strip_prefix(".d/").filter(is_yaml)? };
    (folder.is_empty() || folder.ends_with('/')).then(|| (folder.to_owned(), drop_in.to_owned()))
}

/// The program whose folder a text names, or whose suffix a version in it has.
pub fn owner_of(text: &str) -> Option<Distribution> {
    let is_named = |one: Distribution| {
        [format!("rancher/{}/", one.program()), format!("+{}", one.program())]
            .iter()
            .any(|mark| text.contains(mark))
    };
    Distribution::ALL.into_iter().find(|one| is_named(*one))
}

pub fn recognise(fragment: &Fragment) -> Option<Match> {
    let is_own = match fragment.read_as {
        Some(ReadAs::K3s | ReadAs::Rke2) => !fragment.root.entries().is_empty(),
        Some(_) => false,
        None => is_config(&fragment.root),
    };
    is_own.then(|| Match {
        confidence: Confidence::Whole,
        parts: vec![(&CONFIG, fragment.root.clone())],
        component: None,
    })
}

/// Other programs have these keys too.
const GENERIC: [&str; 8] =
    ["advertise-address", "bind-address", "data-dir", "debug", "log", "node-name", "server", "token"];

/// Many other programs have a `server` or a `debug`, so those alone prove nothing.
fn is_config(root: &Node) -> bool {
    let names = || root.entries().iter().take(200).map(|entry| entry.name.trim_end_matches('+'));
    let known = || names().filter(|name| settings::find(name).is_some());
    let has_args = names()
        .any(|name| settings::component_of(name.trim_start_matches('-').trim_end_matches('s')).is_some());
    let is_distinctive = |name: &str| name.contains('-') || matches!(name, "cni" | "selinux" | "snapshotter");
    let has_telling_value = root.get("server").text_or("").starts_with("https://")
        && root.get("token").is_written()
        || root.get("profile").text_or("").starts_with("cis")
        || root.get("disable").items().iter().chain([root.get("disable")]).any(is_add_on);
    let is_telling = has_telling_value || known().any(is_distinctive);
    let (half, is_generic) = (names().count().div_ceil(2), known().all(|name| GENERIC.contains(&name)));
    has_args || is_telling && known().count() >= if is_generic { names().count() / 2 + 1 } else { half }
}

fn is_add_on(name: &Node) -> bool {
    ["traefik", "servicelb", "local-storage", "metrics-server", "coredns", "rke2-"]
        .iter()
        .any(|own| name.text_or("").starts_with(own))
}
