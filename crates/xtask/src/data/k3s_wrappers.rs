//! The schemas of the objects that configure k3s and RKE2, and the settings that Rancher passes on.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::crds::Walk;
use super::table::Table;
use super::{read_json, strings};

const CONTROL_PLANE: &str = "controlplane.cluster.x-k8s.io";
const BOOTSTRAP: &str = "bootstrap.cluster.x-k8s.io";
const BOTH: &[&str] = &["v1beta1", "v1beta2"];

/// The name of each CRD's file, its group and its versions.
const KINDS: [(&str, &str, &[&str]); 7] = [
    ("RKE2ControlPlane", CONTROL_PLANE, BOTH),
    ("RKE2ControlPlaneTemplate", CONTROL_PLANE, BOTH),
    ("RKE2ConfigTemplate", BOOTSTRAP, BOTH),
    ("KThreesControlPlane", CONTROL_PLANE, BOTH),
    ("KThreesControlPlaneTemplate", CONTROL_PLANE, &["v1beta2"]),
    ("KThreesConfigTemplate", BOOTSTRAP, BOTH),
    ("RancherCluster", "provisioning.cattle.io", &["v1"]),
];

/// These hold keys of `config.yaml`.
const EMBEDDED: [&str; 2] = ["\tmachineGlobalConfig\t", "machineSelectorConfig\tconfig\t"];

pub fn tables(folder: &Path) -> Result<[Table; 2]> {
    let mut walk = Walk::with_metadata();
    for (file, group, versions) in KINDS {
        let kind = file.trim_start_matches("Rancher");
        for version in versions {
            let mut schema = read_json(&folder.join(format!("{file}.{version}.json")))?;
            trim(&mut schema);
            let columns = walk.describe(&schema, version, kind)?;
            walk.rows.push(format!("@{kind}\t{group}/{version}\t{columns}"));
        }
    }
    for row in walk.rows.iter_mut().filter(|row| EMBEDDED.iter().any(|field| row.contains(field))) {
        *row = row.replace("\tany", "\tembedded");
    }

    let kept = &read_json(&folder.join("wrappers.json"))?["rancher"]["kept_keys"];
    let mut keys = Vec::new();
    for program in ["k3s", "rke2"] {
        for role in ["server", "agent"] {
            keys.push(format!("{program}\t{role}\t{}", strings(&kept[program][role]).join(" ")));
        }
    }
    Ok([Table::unversioned("schemas/k3s-wrappers", walk.rows), Table::unversioned("rancher", keys)])
}

/// Opens the large parts that reach no flag, and removes the CEL rules, which a table can't express.
fn trim(schema: &mut Value) {
    let Some(object) = schema.as_object_mut() else { return };
    object.remove("x-kubernetes-validations");
    for (name, inner) in object {
        if name == "status" || name.ends_with("DeploymentCustomization") {
            *inner = json!({ "x-kubernetes-preserve-unknown-fields": true });
        }
        trim(inner);
    }
}
