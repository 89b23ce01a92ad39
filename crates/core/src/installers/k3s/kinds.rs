//! `config.yaml` and the commands: where their flags are, and the paths of the files.

use super::contents::CONTENTS;
pub use super::hints::HINTS;
use super::release::Distribution;
use super::{hints, recognise, script, settings};
use crate::model::{Format, Kind};
use crate::schema::{ArgsField, ArgsForm};
use crate::syntax::jinja;

pub static CONFIG: Kind = Kind {
    format: Format::Bare,
    is_at: recognise::is_at,
    args_at,
    is_free_text: |name, _| name.ends_with("token") || name.starts_with("etcd-s3"),
    hints: hints::OF_CONFIG,
    ..Kind::new("config.yaml", "", &settings::SCHEMA, &CONTENTS)
};

pub static COMMAND: Kind = Kind {
    format: Format::Commands(script::find),
    script_words: "/dev/fd/0 /dev/stdin agent docker enable k3s pipefail restart rke2 run server set start unset",
    version_field: |root| root.get("version"),
    args_at,
    hints: hints::OF_COMMAND,
    ..Kind::new("k3s command", "", &settings::SCHEMA, &CONTENTS)
};

pub fn args_at(_: &str, field: &str) -> Option<ArgsField> {
    let component = settings::component_of(field.trim_end_matches('+'))?;
    Some(ArgsField { component, form: ArgsForm::Strings })
}

/// For the path of a `config.yaml` or of a drop-in: the folder of the former, and the name of the latter.
pub fn split_path(path: &str) -> Option<(String, String)> {
    let path = jinja::output_name(path).replace('\\', "/");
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
