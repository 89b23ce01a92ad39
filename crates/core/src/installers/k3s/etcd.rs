//! etcd gets one flag, which names a config file. Each entry of `etcd-arg` sets a key of that file.

use std::collections::BTreeMap;

use super::config::Item;
use super::defaults::Defaults;
use super::release::facts;
use crate::base::{Component, go};
use crate::catalog::Program;
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Problems, Remedy, UncheckedKind};
use crate::model::{Arg, Invocation, Origin};

pub fn configure(defaults: &Defaults, invocation: &mut Invocation, problems: &mut Problems) {
    let config = defaults.config;
    let file = format!("{}/server/db/etcd/config", config.data_dir());
    invocation.args = vec![Arg::default("config-file", &file)];
    invocation.ordering =
        "etcd reads all of its settings from this file. Each entry of `etcd-arg` sets one key in it.";
    let mut keys: BTreeMap<String, Arg> = BTreeMap::new();
    for (arg, _) in defaults.flags("default", Component::Etcd) {
        keys.insert(arg.name().to_owned(), arg);
    }
    for item in config.entries(Component::Etcd) {
        let arg = match read(item, invocation, problems) {
            Ok(arg) => arg,
            Err(reason) => {
                let text = format!("--{}", item.text.trim_start_matches('-'));
                invocation.dropped.push(Arg::verbatim(&text, item.origin, item.span).dropped(reason));
                continue;
            }
        };
        let is_same = |earlier: &Arg| earlier.text == arg.text;
        match keys.insert(arg.name().to_owned(), arg.clone()).filter(|earlier| !is_same(earlier)) {
            Some(earlier) if earlier.is_own() => {
                invocation.overridden.push(earlier.dropped("a later entry sets the same key"))
            }
            earlier => invocation.replaced.extend(earlier),
        }
    }
    invocation.file_settings = keys.into_values().collect();
}

/// The keys that this release of etcd reads, and their types.
pub fn keys(program: Program) -> impl Iterator<Item = (&'static str, &'static str)> {
    let release = if program.minor < 34 { "3.5" } else { "3.6" };
    facts("etcd-key").filter_map(move |mut row| {
        let key = (row.next()?, row.next()?);
        row.next()?.contains(release).then_some(key)
    })
}

/// The key and its value in the form of a flag, or why etcd doesn't get it.
fn read(item: &Item, invocation: &Invocation, problems: &mut Problems) -> Result<Arg, &'static str> {
    let text = item.text.trim_start_matches('-');
    let Some((name, value)) =
        text.split_once('=').filter(|(name, _)| item.is_known() || !name.contains(['$', '{', '<']))
    else {
        if item.is_known() {
            let message = "this entry has no effect, because `etcd-arg` takes only `key=value`";
            let problem = problems.add(Code::IgnoredField, item.span, message);
            if keys(invocation.program).any(|key| key == (text, "bool")) {
                problem.help("add `=true`").remedy(Remedy::replace(item.span, text, &format!("{text}=true")));
            }
            return Err("it has no `=`");
        }
        problems.not_checked(
            UncheckedKind::Value,
            item.span,
            "an entry of `etcd-arg` that a placeholder hides",
        );
        return Err("a placeholder hides it");
    };
    // etcd decodes the file as JSON, which matches keys in any case.
    let Some((name, expected)) = keys(invocation.program).find(|(key, _)| key.eq_ignore_ascii_case(name))
    else {
        report_unknown(item, name, invocation, problems);
        return Err("etcd's config file has no such key");
    };
    let list = value.trim().strip_prefix('[').and_then(|list| list.strip_suffix(']'));
    let found = match value {
        _ if value.parse::<i64>().is_ok() => "int",
        _ if list.is_some() || matches!(value.trim(), "" | "~" | "null") => "list",
        _ if value.eq_ignore_ascii_case("true") || value.eq_ignore_ascii_case("false") => "bool",
        _ => "string",
    };
    let fits = found == expected || (found, expected) == ("int", "nanoseconds");
    if !fits && item.is_known() {
        report_mismatch(item, (name, value), (found, expected), problems);
    }
    let items = list.map(|list| {
        Vec::from_iter(list.split(',').map(|one| one.trim().trim_matches(['"', '\'']))).join(",")
    });
    let value = if found == "bool" { value.to_lowercase() } else { items.unwrap_or(value.to_owned()) };
    // The rules for flags apply where the key and the flag take the same values.
    let is_like_flag = expected != "nanoseconds" && invocation.program.flag(name).is_ok();
    let is_reportable = item.origin == Origin::Written && is_like_flag && (fits || !item.is_known());
    let notes = Vec::from_iter(list.map(|_| "a list".to_owned()));
    Ok(Arg { origin: item.origin, is_reportable, notes, ..Arg::written(name, item.span, &value, item.span) })
}

fn report_unknown(item: &Item, name: &str, invocation: &Invocation, problems: &mut Problems) {
    let (program, shown) = (invocation.program, quote(name));
    if program.flag(name).is_ok() {
        let message =
            format!("{shown} has no effect: it is one of etcd's flags, but not a key of its config file");
        problems.add(Code::IgnoredField, item.span, message);
        return;
    }
    let near =
        nearest(name, keys(invocation.program).filter(|_| !problems.skips_suggestions()).map(|(key, _)| key));
    let message =
        format!("{shown} is not a key of the config file of {}: etcd silently ignores it", program.title());
    let problem = problems.add(Code::UnknownFlag, item.span, message).subject(format!("etcd {name}"));
    if let Some(near) = near.or(program.new_name(name)) {
        problem.help(format!("did you mean `{near}`?")).remedy(Remedy::replace(item.span, name, near));
    }
}

fn report_mismatch(
    item: &Item,
    (name, value): (&str, &str),
    (found, expected): (&str, &str),
    problems: &mut Problems,
) {
    let (noun, better) = match expected {
        "int" => ("a whole number", None),
        "bool" => ("`true` or `false`", None),
        "list" => ("a list in brackets", Some(format!("[{value}]"))),
        "nanoseconds" => ("a number of nanoseconds", go::duration(value).map(|number| number.to_string())),
        "map" => ("a map, which an entry can't give", None),
        _ if name == "auto-compaction-retention" && found == "int" => ("text such as `1h`", None),
        _ => ("text that is not empty, a number, a boolean or a list", None),
    };
    let message = format!("etcd will not start, because `{name}` in its config file must be {noun}");
    let problem = problems.add(Code::InvalidFlagValue, item.span, message);
    if let Some(better) = better {
        problem.help(format!("write {}", quote(&better))).remedy(Remedy::replace(item.span, value, &better));
    }
}
