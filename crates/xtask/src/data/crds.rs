//! Schemas of the Cluster API kinds, from the `openAPIV3Schema` of their CRDs.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail};
use serde_json::Value;

use super::{items, members, read_json, strings};

const KINDS: [(&str, &str); 6] = [
    ("KubeadmConfig", "bootstrap.cluster.x-k8s.io"),
    ("KubeadmConfigTemplate", "bootstrap.cluster.x-k8s.io"),
    ("KubeadmControlPlane", "controlplane.cluster.x-k8s.io"),
    ("KubeadmControlPlaneTemplate", "controlplane.cluster.x-k8s.io"),
    ("Cluster", "cluster.x-k8s.io"),
    ("ClusterClass", "cluster.x-k8s.io"),
];

/// A CRD leaves `metadata` open, and the API server then checks it as this.
const METADATA: [(&str, &str, &str); 9] = [
    ("ObjectMeta", "string", "name generateName namespace selfLink uid resourceVersion"),
    ("ObjectMeta", "int64", "generation deletionGracePeriodSeconds"),
    ("ObjectMeta", "time", "creationTimestamp deletionTimestamp"),
    ("ObjectMeta", "map\tstring", "labels annotations"),
    ("ObjectMeta", "list\tstring", "finalizers"),
    ("ObjectMeta", "list\tmeta.OwnerReference", "ownerReferences"),
    ("ObjectMeta", "list\tany", "managedFields"),
    ("OwnerReference", "string", "apiVersion kind name uid"),
    ("OwnerReference", "bool", "controller blockOwnerDeletion"),
];

pub fn read(folder: &Path) -> Result<Vec<String>> {
    let mut walk = Walk::with_metadata();
    for version in ["v1beta1", "v1beta2"] {
        for (kind, group) in KINDS {
            let schema = read_json(&folder.join(format!("{kind}.{version}.json")))?;
            let columns = walk.describe(&schema, version, kind)?;
            walk.rows.push(format!("@{kind}\t{group}/{version}\t{columns}"));
        }
    }
    Ok(walk.rows)
}

#[derive(Default)]
pub struct Walk {
    pub rows: Vec<String>,
    /// Objects with the same fields share one name, which is what keeps the table small.
    names: HashMap<Vec<String>, String>,
}

impl Walk {
    pub fn with_metadata() -> Self {
        let mut walk = Self::default();
        for (owner, columns, fields) in METADATA {
            walk.rows.extend(fields.split(' ').map(|field| format!("meta.{owner}\t{field}\t{columns}")));
        }
        walk
    }

    pub fn describe(&mut self, schema: &Value, version: &str, hint: &str) -> Result<String> {
        let limits = limits(schema)?;
        let values = &schema["additionalProperties"];
        let shape = match (schema["type"].as_str(), schema["format"].as_str()) {
            _ if schema["x-kubernetes-int-or-string"] == true => "int-or-string",
            _ if schema["x-kubernetes-preserve-unknown-fields"] == true => "any",
            (Some("array"), _) => {
                return Ok(format!("list{limits}\t{}", self.describe(&schema["items"], version, hint)?));
            }
            (Some("object"), _) if values.is_object() => {
                return Ok(format!("map{limits}\t{}", self.describe(values, version, hint)?));
            }
            (Some("object"), _) if hint == "metadata" && schema["properties"].is_null() => "meta.ObjectMeta",
            (Some("object"), _) => &self.describe_object(schema, version, hint)?,
            (Some("string"), Some("date-time")) => "time",
            (Some("string"), Some("byte")) => "bytes",
            (Some("string"), None) => "string",
            (Some("integer"), Some("int32")) => "int32",
            (Some("integer"), _) => "int64",
            (Some("boolean"), _) => "bool",
            other => bail!("{hint} has the type {other:?}, which is not supported yet"),
        };
        Ok(format!("{shape}{limits}"))
    }

    fn describe_object(&mut self, schema: &Value, version: &str, hint: &str) -> Result<String> {
        let required = strings(&schema["required"]);
        let mut fields = Vec::new();
        for (key, field) in members(&schema["properties"]) {
            let mut columns = self.describe(field, version, key)?;
            if required.contains(&key.as_str()) && field["default"].is_null() {
                columns.insert_str(columns.find('\t').unwrap_or(columns.len()), " required");
            }
            fields.push(format!("{key}\t{columns}"));
        }
        if let Some(name) = self.names.get(&fields) {
            return Ok(name.clone());
        }
        let base = format!("{version}.{hint}");
        let taken = self.names.values().filter(|name| name.split('#').next() == Some(&base)).count();
        let name = if taken == 0 { base } else { format!("{base}#{}", taken + 1) };
        self.rows.extend(fields.iter().map(|field| format!("{name}\t{field}")));
        self.names.insert(fields, name.clone());
        Ok(name)
    }
}

fn limits(schema: &Value) -> Result<String> {
    let mut limits = String::new();
    let bounds = [
        ("min", ["minLength", "minItems", "minProperties", "minimum"]),
        ("max", ["maxLength", "maxItems", "maxProperties", "maximum"]),
    ];
    for (name, keywords) in bounds {
        if let Some(bound) = keywords.iter().find_map(|keyword| schema[keyword].as_i64()) {
            limits += &format!(" {name}={bound}");
        }
    }
    if schema["enum"].is_array() {
        limits += &format!(" enum={}", strings(&schema["enum"]).join("|"));
    }
    if let Some(pattern) = schema["pattern"].as_str() {
        limits += &format!(" pattern={pattern}");
    }
    let rules: Vec<&str> =
        items(&schema["x-kubernetes-validations"]).iter().filter_map(|rule| rule["rule"].as_str()).collect();
    match schema["x-kubernetes-list-type"].as_str() {
        // The CEL rule on names is the stricter of the two.
        Some("map") if rules.is_empty() => {
            limits += &format!(" unique={}", strings(&schema["x-kubernetes-list-map-keys"]).join("|"));
        }
        Some("set") => limits += " unique=",
        _ => {}
    }
    for rule in rules {
        limits += &cel_limit(rule)?;
    }
    Ok(limits)
}

/// Translates the few CEL rules in use into equivalent limits. An unknown rule fails the import.
fn cel_limit(rule: &str) -> Result<String> {
    let between = |start: &str, end: &str| rule.strip_prefix(start)?.strip_suffix(end);
    Ok(if let Some(key) = between("self.all(x, self.exists_one(y, x.", "))") {
        format!(" unique={}", key.split(' ').next().unwrap_or_default())
    } else if let Some(pattern) = between("self.matches('", "')") {
        format!(" pattern={pattern}")
    } else if let Some(values) = between("!(self in ['", "'])") {
        format!(" except={}", values.replace("','", "|"))
    } else if let Some(fields) = between("[has(self.", ")].filter(x,x==true).size() == 1") {
        format!(" one-of={}", fields.replace("),has(self.", "|"))
    } else {
        bail!("unsupported CEL rule: {rule}")
    })
}
