//! Talos's schema and default flags. Their releases are Talos's minor releases, not those of Kubernetes.

use std::path::Path;

use anyhow::{Result, bail};
use serde_json::Value;

use super::reference::{minor, text};
use super::table::Table;
use super::{items, members, read_json, strings};

/// A JSON patch is no type of Talos's.
const JSON_PATCH: [&str; 5] = [
    "@JSON patch\t-\tlist\tOperation",
    "Operation\top\tstring required enum=add|remove|replace|move|copy|test",
    "Operation\tpath\tstring required",
    "Operation\tfrom\tstring",
    "Operation\tvalue\tany",
];

/// The fields whose readers take less than their type in the reference files says.
const NARROWER: [(&str, &str, &str); 8] = [
    ("MachineFile", "permissions", "uint32"),
    ("FeaturesConfig", "nodeAddressSortAlgorithm", "string enum=v1|v2"),
    ("LoggingDestination", "format", "string enum=json_lines"),
    ("CNIConfig", "name", "string enum=flannel|custom|none"),
    ("AuthorizationConfigAuthorizerConfig", "type", "string enum=Node|RBAC|Webhook"),
    ("k8s.KubeAuthorizerConfig", "type", "string enum=Node|RBAC|Webhook"),
    ("k8s.KubeProxyConfig", "mode", "string enum=nftables|iptables|ipvs"),
    ("MachineConfig", "type", "string enum=controlplane|worker|init|join"),
];

pub fn tables(folder: &Path) -> Result<[Table; 2]> {
    Ok([
        schema(&read_json(&folder.join("schema.json"))?)?,
        flags(&read_json(&folder.join("default-flags.json"))?)?,
    ])
}

fn schema(data: &Value) -> Result<Table> {
    let all = strings(&data["releases"]).into_iter().map(minor).collect::<Result<Vec<_>>>()?;
    let releases = |row: &Value| -> Result<Vec<u16>> {
        let (since, until) =
            (row["since"].as_str().unwrap_or("1.0"), row["until"].as_str().unwrap_or("1.99"));
        let range = minor(since)?..=minor(until)?;
        Ok(all.iter().copied().filter(|release| range.contains(release)).collect())
    };
    let mut rows = std::collections::BTreeMap::<String, Vec<u16>>::new();
    for kind in items(&data["kinds"]) {
        let (name, version) = (kind["kind"].as_str(), kind["apiVersion"].as_str().unwrap_or("-"));
        let row = format!("@{}\t{version}\t{}", name.unwrap_or("MachineConfig"), short(text(&kind["type"])));
        rows.insert(row, releases(kind)?);
    }
    for (object, fields) in members(&data["types"]) {
        let object = short(object);
        for (name, field) in members(fields) {
            for form in if field.is_array() { items(field) } else { std::slice::from_ref(field) } {
                let narrower = NARROWER.iter().find(|row| (row.0, row.1) == (object, name));
                let of = match narrower {
                    Some((.., of)) => (*of).to_owned(),
                    None => columns(form.as_str().unwrap_or_else(|| text(&form["type"])))?,
                };
                rows.entry(format!("{object}\t{name}\t{of}")).or_default().extend(releases(form)?);
            }
        }
    }
    let mut table = Table::unversioned("schemas/talos", JSON_PATCH.map(str::to_owned).into());
    for (row, releases) in rows {
        table.add(row, if releases == all { Vec::new() } else { releases });
    }
    Ok(table)
}

fn short(name: &str) -> &str {
    name.trim_start_matches("v1alpha1.").trim_end_matches("V1Alpha1")
}

fn columns(of: &str) -> Result<String> {
    Ok(match of {
        "{}any" => "embedded".into(),
        _ if of.starts_with("[]") => format!("list\t{}", columns(&of[2..])?),
        _ if of.starts_with("{}") => format!("map\t{}", columns(&of[2..])?),
        // The installer knows which releases take a list for a flag, and it judges no key or certificate.
        "string" | "string-or-list" | "scalar" | "url" | "bytes" => "string".into(),
        "bool" | "duration" | "int32" | "uint32" => of.into(),
        "int" => "int64".into(),
        "uint" | "uint64" => "int64 min=0".into(),
        "uint8" => "uint32 max=255".into(),
        "uint16" => "uint32 max=65535".into(),
        _ if of.contains('.') => short(of).into(),
        _ => bail!("the type {of} is not supported yet"),
    })
}

/// A row has a component, what it says, a name, values and conditions. The last two are joined by spaces.
fn flags(data: &Value) -> Result<Table> {
    let mut table = Table::new("talos");
    for (release, facts) in members(&data["releases"]) {
        let (oldest, newest) =
            (minor(text(&facts["kubernetes_oldest"]))?, minor(text(&facts["kubernetes_newest"]))?);
        table.add(format!("etcd\ttag\t{}", text(&facts["etcd"])), [minor(release)?]);
        table.add(format!("kubelet\tkubernetes\t{oldest}\t{newest}"), [minor(release)?]);
    }
    for (component, facts) in members(&data["components"]) {
        for (list, says) in
            [("defaults", "default"), ("forced", "forced"), ("policies", ""), ("mounts", "mount")]
        {
            for row in items(&facts[list]) {
                let mut when: Vec<String> = strings(&row["when"]).into_iter().map(str::to_owned).collect();
                when.extend(row["since"].as_str().map(str::to_owned));
                when.extend(row["before"].as_str().map(|version| format!("!{version}")));
                let says = row["policy"].as_str().unwrap_or(says);
                let name = row["name"].as_str().unwrap_or(text(&row["path"]));
                let fact = format!(
                    "{component}\t{says}\t{name}\t{}\t{}",
                    strings(&row["values"]).join(" "),
                    when.join(" ")
                );
                table.add(fact.trim_end().to_owned(), []);
            }
        }
        strings(&facts["first"]).iter().for_each(|flag| table.add(format!("{component}\tfirst\t{flag}"), []));
    }
    for name in strings(&data["refused_in_kubelet_config"]) {
        table.add(format!("kubelet\tprotected\t{name}"), []);
    }
    for prefix in strings(&data["refused_prefixes_in_KubeAPIServerConfig"]) {
        table.add(format!("kube-apiserver\trefused\t{prefix}\t\town_document"), []);
    }
    Ok(table)
}
