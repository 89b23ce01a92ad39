//! Tables from the reference files: data that isn't available from the binaries.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::table::Table;
use super::{items, members, read_json, strings};

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn minor(version: &str) -> Result<u16> {
    version
        .split('.')
        .nth(1)
        .and_then(|minor| minor.parse().ok())
        .with_context(|| format!("{version:?} is not a version"))
}

/// etcd's "releases" are indexes into its tags, as flags come and go within one minor.
pub fn etcd(folder: &Path) -> Result<[Table; 2]> {
    let data = read_json(&folder.join("etcd.json"))?;
    let (mut flags, mut names) = (Table::new("flags/etcd"), Table::new("etcd"));
    for (tag, index) in strings(&data["tags"]).into_iter().zip(0..) {
        names.add(format!("tag\t{tag}"), [index]);
        for (release, _) in members(&data["kubeadm_default"]).filter(|(_, default)| *default == tag) {
            names.add(format!("kubeadm\t{}", minor(release)?), [index]);
        }
        for flag in items(&data["flags"]).iter().filter(|flag| strings(&flag["versions"]).contains(&tag)) {
            let at_tag = |key: &str| if flag[key].is_object() { &flag[key][tag] } else { &flag[key] };
            let mut row =
                format!("{}\t{}\t={}", text(&flag["name"]), text(at_tag("type")), text(at_tag("default")));
            if strings(&flag["deprecated"]).contains(&tag) {
                row += &format!("\tdeprecated={}", strings(&flag["replacement"]).join(","));
            }
            flags.add(row, [index]);
            strings(at_tag("gates")).iter().for_each(|gate| names.add(format!("gate\t{gate}"), [index]));
        }
    }
    Ok([flags, names])
}

/// Each row is filed under the last release known to have the name. Its last column is the first release without it.
pub fn removed(folder: &Path) -> Result<Table> {
    let data = read_json(&folder.join("removed.json"))?;
    let mut table = Table::new("removed");
    for (key, kind) in [("flags", ""), ("admission_plugins", "plugin"), ("feature_gates", "gate")] {
        for entry in items(&data[key]) {
            let last = entry["last_seen"].as_str().unwrap_or(text(&entry["last_alpha_or_beta"]));
            let gone = entry["removed_in"].as_str().or(entry["gone_by"].as_str()).unwrap_or("1.29");
            let kind = entry["component"].as_str().unwrap_or(kind);
            table.add(format!("{kind}\t{}\t{}", text(&entry["name"]), minor(gone)?), [minor(last)?]);
        }
    }
    Ok(table)
}

/// Gates and plugins of the releases that have no binaries.
pub fn documented(folder: &Path) -> Result<Table> {
    let data = read_json(&folder.join("documented.json"))?;
    let mut table = Table::new("documented");
    for plugin in items(&data["admission_plugins"]) {
        for version in strings(&plugin["versions"]) {
            table.add(format!("plugin\t{}", text(&plugin["name"])), [minor(version)?]);
        }
    }
    for gate in items(&data["alpha_and_beta_gates"]) {
        for (version, state) in members(&gate["versions"]) {
            let row =
                format!("gate\t{}\t{}\t{}", text(&gate["name"]), text(&state["stage"]), state["default"]);
            table.add(row, [minor(version)?]);
        }
    }
    for change in items(&data["second_hand_gate_changes"]) {
        let name = text(&change["name"]);
        if let Some(version) = change["removed"].as_str() {
            table.add(format!("said-removed\t{name}"), [minor(version)?]);
        }
        if let Some(version) = change["locked"].as_str() {
            table.add(format!("said-locked\t{name}\t{}", change["locked_to"]), [minor(version)?]);
        }
    }
    Ok(table)
}
