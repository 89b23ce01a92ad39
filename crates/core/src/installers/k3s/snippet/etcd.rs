//! Writes a flag of etcd as a key of its config file, whose types differ from those of the flags.

use crate::base::{Component, go};
use crate::installers::k3s::release::facts;
use crate::model::SnippetRequest;
use crate::syntax::placeholder;

/// An error follows "because".
pub fn entry(request: &SnippetRequest, minor: u16, name: &str, value: &str) -> Result<String, &'static str> {
    let release = if minor < 34 { "3.5" } else { "3.6" };
    let mut keys = facts("etcd-key").map(Vec::from_iter);
    let key =
        keys.find(|row| matches!(row[..], [key, _, releases] if key == name && releases.contains(release)));
    let counts_hours = name == "auto-compaction-retention"
        && request.values(Component::Etcd, "auto-compaction-mode").is_none_or(|modes| modes != ["revision"]);
    let value = match key.ok_or("etcd's config file has no key for them")?[1] {
        "list" => Some(format!("[{value}]")),
        "nanoseconds" => go::duration(value).map(|number| number.to_string()),
        _ if placeholder::is_in(value) => Some(value.to_owned()),
        "int" => go::integer(value).map(|number| number.to_string()),
        "bool" => go::boolean(value).map(|switch| switch.to_string()),
        // Any other text that looks like another type would get that type.
        _ if value.parse::<i64>().is_ok() => counts_hours.then(|| format!("{value}h")),
        _ if value.starts_with('[')
            || matches!(&*value.to_lowercase(), "" | "~" | "null" | "true" | "false") =>
        {
            None
        }
        _ => Some(value.to_owned()),
    };
    Ok(format!("{name}={}", value.ok_or("etcd would get their values as the wrong type")?))
}
