//! The settings of k3s and RKE2, the flags that they add, and the keys of etcd's config file.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::table::Table;
use super::{items, members, read_json, strings};

const COMMANDS: [&str; 4] = ["k3s server", "k3s agent", "rke2 server", "rke2 agent"];

pub fn tables(folder: &Path) -> Result<[Table; 2]> {
    let settings = read_json(&folder.join("settings.json"))?;
    let rows = [
        setting_rows(&settings),
        flag_rows(&read_json(&folder.join("default-flags.json"))?),
        etcd_rows(&read_json(&folder.join("etcd-file.json"))?),
    ];
    Ok([Table::unversioned("k3s", rows.concat()), Table::unversioned("schemas/k3s", schema(&settings))])
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// `*` for all releases, or the first patch of each minor.
fn releases(value: &Value) -> String {
    if value == "all" { "*".to_owned() } else { strings(value).join(",") }
}

fn setting_rows(data: &Value) -> Vec<String> {
    let row = |setting: &Value| {
        let commands = COMMANDS.map(|command| releases(&setting[command])).join("\t");
        let [name, short, variable, commas] =
            ["name", "short", "env", "commas"].map(|key| text(&setting[key]));
        format!("setting\t{name}\t{commands}\t{short}\t{variable}\t{commas}").trim_end().to_owned()
    };
    let newest = members(&data["newest_read"]).map(|(minor, patch)| format!("newest\t{minor}.{patch}"));
    items(&data["settings"]).iter().map(row).chain(newest).collect()
}

fn schema(data: &Value) -> Vec<String> {
    let field = |setting: &Value| {
        let choices = strings(&setting["allowed"]).join("|");
        let string = if choices.is_empty() { "string".to_owned() } else { format!("string enum={choices}") };
        let shape = match text(&setting["type"]) {
            "string" => string,
            "list" => format!("list\t{string}"),
            "int" => "int64".to_owned(),
            other => other.to_owned(),
        };
        format!("config\t{}\t{shape}", text(&setting["name"]))
    };
    items(&data["settings"]).iter().map(field).chain(["@config.yaml\t-\tconfig".to_owned()]).collect()
}

fn flag_rows(data: &Value) -> Vec<String> {
    let mut rows = Vec::new();
    rows.extend(
        members(&data["changes"]).map(|(name, since)| format!("change\t{name}\t{}", releases(since))),
    );
    for (component, flags) in members(&data["defaults"]) {
        rows.extend(items(flags).iter().map(|one| format!("default\t{component}\t{}", flag(one))));
    }
    for (component, flags) in members(&data["own_entries"]) {
        rows.extend(
            items(flags).iter().map(|one| format!("{}\t{component}\t{}", text(&one["place"]), flag(one))),
        );
    }
    // The table is sorted, so the last column keeps their order.
    for (component, flags) in members(&data["rke2_front"]) {
        rows.extend(
            items(flags).iter().zip(0..).map(|(one, at)| format!("front\t{component}\t{}\t{at}", flag(one))),
        );
    }
    for (component, names) in members(&data["rke2_removes"]) {
        rows.extend(strings(names).iter().map(|name| format!("removed\t{component}\t{name}")));
    }
    let certificates = strings(&data["rke2_mounts"]["system_certificates"]);
    rows.extend(certificates.iter().map(|path| format!("certificates\t{path}")));
    rows
}

/// The name, the value, and the conditions that must all hold. `!` negates one.
fn flag(row: &Value) -> String {
    let keys = [("when", ""), ("unless", "!"), ("since", ""), ("before", "!"), ("only", "")];
    let conditions = keys.iter().filter_map(|(key, sign)| Some(format!("{sign}{}", row[key].as_str()?)));
    let conditions: Vec<String> =
        conditions.chain((row["machine"] == true).then(|| "machine".into())).collect();
    let conditions = if conditions.is_empty() { "*".to_owned() } else { conditions.join(" ") };
    format!("{}\t={}\t{conditions}", text(&row["name"]), text(&row["value"]))
}

fn etcd_rows(data: &Value) -> Vec<String> {
    let key = |key: &Value| {
        format!("etcd-key\t{}\t{}\t{}", text(&key["name"]), text(&key["type"]), releases(&key["etcd"]))
    };
    let mut rows: Vec<String> = items(&data["file_keys"]).iter().map(key).collect();
    let mut add = |name: &str, value: &Value| {
        let value = match value {
            Value::String(text) => text
                .replace("//{node_ip}", "//{node_ip_in_url}")
                .replace("//127.0.0.1", "//{loopback_in_url}"),
            Value::Array(_) => strings(value).join(","),
            other => other.to_string(),
        };
        rows.push(format!("default\tetcd\t{name}\t={value}\t*"));
    };
    for (name, value) in members(&data["defaults"]) {
        match value {
            Value::Object(inner) => {
                inner.iter().for_each(|(key, value)| add(&format!("{name}.{key}"), value))
            }
            _ => add(name, value),
        }
    }
    rows
}
