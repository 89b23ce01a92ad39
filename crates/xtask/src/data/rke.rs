//! RKE's flags and mounts, and the schemas of `cluster.yml` and `rancher2_cluster`.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::table::Table;
use super::{members, read_json, strings};

pub fn tables(folder: &Path) -> Result<[Table; 3]> {
    let mut terraform = vec!["@rancher2_cluster\t-\trancher2_cluster".to_owned()];
    block(
        "rancher2_cluster",
        &read_json(&folder.join("rancher2-cluster-schema.json"))?["resource"],
        &mut terraform,
    );
    Ok([
        Table::unversioned("rke", defaults(&read_json(&folder.join("default-flags.json"))?)?),
        Table::unversioned("schemas/rke", cluster_yml(&read_json(&folder.join("cluster-yml-schema.json"))?)),
        Table::unversioned("schemas/terraform", terraform),
    ])
}

fn defaults(data: &Value) -> Result<Vec<String>> {
    let releases: Vec<&Value> = members(&data["kubernetes"]).map(|(_, flags)| flags).collect();
    ensure!(releases.windows(2).all(|pair| pair[0] == pair[1]), "RKE's flags now differ between releases");
    let mut rows = Vec::new();
    for system in ["linux", "windows"] {
        for (component, flags) in releases.iter().take(1).flat_map(|release| members(&release[system])) {
            rows.extend(members(flags).map(|(name, value)| {
                format!("{system}\t{component}\t{name}\t={}", value.as_str().unwrap_or_default())
            }));
        }
    }
    for (component, paths) in members(&data["linux_container_mounts"]) {
        rows.extend(strings(paths).iter().map(|path| format!("mount\t{component}\t{path}")));
    }
    Ok(rows)
}

fn cluster_yml(data: &Value) -> Vec<String> {
    let fields = members(&data["types"]).flat_map(|(owner, fields)| {
        members(fields)
            .map(move |(name, of)| format!("{owner}\t{name}\t{}", go_type(of.as_str().unwrap_or_default())))
    });
    fields.chain([format!("@cluster.yml\t-\t{}", data["root"].as_str().unwrap_or_default())]).collect()
}

fn go_type(name: &str) -> String {
    match (name.strip_prefix("[]"), name.strip_prefix("map[string]")) {
        (Some(item), _) => format!("list\t{}", go_type(item)),
        (_, Some(value)) => format!("map\t{}", go_type(value)),
        _ => match name {
            "int" => "int64",
            "float64" => "float",
            "k8s.EncryptionConfiguration" | "k8s.AuditPolicy" => "embedded",
            _ if name.starts_with("k8s.") => "any",
            _ => name,
        }
        .to_owned(),
    }
}

/// An object is named after its path of blocks.
fn block(path: &str, schema: &Value, rows: &mut Vec<String>) {
    for (name, attribute) in members(&schema["attributes"]) {
        let (shape, inner) = match attribute["type"].as_str().unwrap_or_default() {
            "number" => ("float", ""),
            "list(string)" => ("list", "\tstring"),
            "list(object)" => ("any", ""),
            "map(string)" => ("map", "\tstring"),
            other => (other, ""),
        };
        // Excerpts leave out the cluster's name.
        let required =
            if attribute["required"] == true && path != "rancher2_cluster" { " required" } else { "" };
        rows.push(format!("{path}\t{name}\t{shape}{required}{inner}"));
    }
    for (name, inner) in members(&schema["blocks"]) {
        let inner_path = format!(
            "{}.{name}",
            path.trim_start_matches("rancher2_cluster.").trim_start_matches("rke_config.")
        );
        let shape = if inner["omitted"] == true { "any" } else { &inner_path };
        rows.push(format!(
            "{path}\t{name}\t{shape} {}",
            if inner["max_items"] == 1 { "block" } else { "blocks" }
        ));
        block(&inner_path, inner, rows);
    }
}
