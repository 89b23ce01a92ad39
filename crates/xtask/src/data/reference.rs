//! Tables from the reference files: data that isn't available from the binaries.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::table::Table;
use super::{items, members, read_json, strings};

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn minor(version: &str) -> Result<u16> {
    version
        .split('.')
        .nth(1)
        .and_then(|minor| minor.parse().ok())
        .with_context(|| format!("{version:?} is not a version"))
}

/// etcd's "releases" are indexes into its tags, as flags come and go within one minor.
pub fn etcd(folder: &Path, current: &Path) -> Result<[Table; 2]> {
    let data = read_json(&folder.join("etcd.json"))?;
    let mut stand_ins = read_json(&current.join("etcd.json"))?["same_flag_names_as"].take();
    // 3.6.8 no longer deprecates `snapshot-count`, which makes it like the later of the two tags.
    stand_ins["3.6.8"] = "3.6.14".into();
    let kubeadm = read_json(&current.join("kubeadm.json"))?;
    let later = members(&kubeadm["etcd_tag"])
        .map(|(release, tag)| (release, &stand_ins[text(tag).trim_end_matches("-0")]));
    let defaults: Vec<_> = members(&data["kubeadm_default"]).chain(later).collect();
    let (mut flags, mut names) = (Table::new("flags/etcd"), Table::new("etcd"));
    for (tag, index) in strings(&data["tags"]).into_iter().zip(0..) {
        names.add(format!("tag\t{tag}"), [index]);
        for (release, _) in defaults.iter().filter(|(_, default)| *default == tag) {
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
            let mut gates = strings(at_tag("gates"));
            if !gates.is_empty() {
                gates.extend(["AllAlpha", "AllBeta"]);
            }
            gates.iter().for_each(|gate| names.add(format!("gate\t{gate}"), [index]));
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
