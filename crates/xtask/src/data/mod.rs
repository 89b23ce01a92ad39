//! Generates the tables in `crates/core/data/`. `docs/data.md` describes their format.

mod crds;
mod documented;
mod flags;
mod gates;
mod go_schemas;
mod go_types;
mod k3s;
mod k3s_wrappers;
mod names;
mod reference;
mod rke;
mod table;
mod talos;

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{Run, isolated, root};
pub use table::Mode;
use table::Table;

/// Regenerates one release's rows from its binaries.
pub fn measure(folder: &Path, mode: Mode) -> Result<()> {
    let folder = folder.canonicalize().with_context(|| format!("can't open {}", folder.display()))?;
    let (version, minor) = release_of(&folder)?;
    let update = |name: &str, facts: Vec<String>| {
        let mut table = Table::load(name)?;
        table.replace_release(minor, facts);
        table.store(mode)
    };
    for source in go_schemas::SOURCES {
        update(&format!("schemas/{}", source.table), go_schemas::read(&folder, source)?)?;
    }
    for component in flags::COMPONENTS {
        update(&format!("flags/{component}"), flags::read(&folder, component)?)?;
    }
    update("names", [names::read(&folder)?, gates::read(&folder, minor)?].concat())?;
    update("releases", vec![version])
}

/// Regenerates the tables that can't be read from a binary.
pub fn import(reference: &Path, mode: Mode) -> Result<()> {
    let (flags, current) = (reference.join("flags"), reference.join("current-releases"));
    let mut tables = vec![
        Table::unversioned("schemas/cluster-api", crds::read(&reference.join("crds"))?),
        reference::removed(&flags)?,
    ];
    tables.extend(documented::tables(&current)?);
    tables.extend(reference::etcd(&flags, &current)?);
    tables.extend(rke::tables(&reference.join("rke"))?);
    tables.extend(k3s::tables(&reference.join("k3s"))?);
    tables.extend(talos::tables(&reference.join("talos"))?);
    tables.extend(k3s_wrappers::tables(&reference.join("k3s"))?);
    tables.iter().try_for_each(|table| table.store(mode))
}

/// The columns of each overlay row of one kind.
fn overlay_rows(kind: &str) -> Result<Vec<Vec<String>>> {
    let text = std::fs::read_to_string(root().join("crates/core/data/overlay.tsv"))?;
    let rows = text.lines().map(|line| line.split('\t').skip(1).map(str::to_owned).collect::<Vec<_>>());
    Ok(rows
        .filter(|row| row.first().is_some_and(|first| first == kind))
        .map(|row| row[1..].to_vec())
        .collect())
}

/// The full version and the minor of the kubeadm in a folder.
pub fn release_of(folder: &Path) -> Result<(String, u16)> {
    let (_, text) = isolated(&folder.join("kubeadm"), &["version", "--output=short"]).capture()?;
    let version = text.trim().trim_start_matches('v');
    let minor = version.split('.').nth(1).and_then(|minor| minor.parse().ok());
    Ok((version.to_owned(), minor.with_context(|| format!("kubeadm did not print a version: {text}"))?))
}

fn read_json(path: &Path) -> Result<Value> {
    let text = std::fs::read_to_string(path).with_context(|| format!("can't read {}", path.display()))?;
    Ok(serde_json::from_str(&text)?)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn strings(list: &Value) -> Vec<&str> {
    items(list).iter().filter_map(Value::as_str).collect()
}
