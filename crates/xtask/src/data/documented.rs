//! The flags and names of the releases that have no binaries. The reference states them as changes to a measured one.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::flags::COMPONENTS;
use super::reference::{minor, text};
use super::table::Table;
use super::{items, members, read_json, strings};

pub fn tables(folder: &Path) -> Result<Vec<Table>> {
    let (flags, names) = (read_json(&folder.join("flags.json"))?, read_json(&folder.join("names.json"))?);
    let gates = read_json(&folder.join("feature-gates.json"))?;
    let measured = Table::load("releases")?;
    let mut releases: Vec<&str> = members(&gates["read_at"]).map(|(release, _)| release.as_str()).collect();
    releases.retain(|release| minor(release).is_ok_and(|minor| measured.of_release(minor).is_empty()));

    let mut tables = vec![preview(folder)?];
    for component in COMPONENTS {
        let change = |rows: &mut Vec<String>, release: &str| change_flags(rows, &flags, component, release);
        tables.push(extend(&format!("flags/{component}"), &releases, change)?);
    }
    tables.push(extend("names", &releases, |rows, release| {
        change_names(rows, &names, release);
        replace_gates(rows, &gates, release);
    })?);
    Ok(tables)
}

/// Gives each release the rows of the release before it, with changes.
fn extend(name: &str, releases: &[&str], change: impl Fn(&mut Vec<String>, &str)) -> Result<Table> {
    let mut table = Table::load(name)?;
    for release in releases {
        let minor = minor(release)?;
        let mut rows = table.of_release(minor - 1);
        change(&mut rows, release);
        table.replace_release(minor, rows);
    }
    Ok(table)
}

fn change_flags(rows: &mut Vec<String>, data: &Value, component: &str, release: &str) {
    for change in items(&data["changes"]) {
        if !strings(&change["components"]).contains(&component) {
            continue;
        }
        let (name, default) = (text(&change["name"]), text(&change["default"]));
        if change["added_in"] == release {
            rows.push(format!("{name}\t{}\t={default}", text(&change["type"])));
        }
        rows.retain_mut(|row| {
            let mut columns: Vec<String> = row.split('\t').map(str::to_owned).collect();
            if columns[0] != name {
                return true;
            }
            if change["default_changed_in"] == release {
                columns[2] = format!("={default}");
            }
            if change["undeprecated_in"] == release {
                columns.truncate(3);
            }
            *row = columns.join("\t");
            change["removed_in"] != release
        });
    }
}

fn change_names(rows: &mut Vec<String>, data: &Value, release: &str) {
    let kinds =
        [("plugin", "admission_plugins"), ("controller", "controllers"), ("api", "runtime_config_versions")];
    for (kind, key) in kinds {
        for change in items(&data[key]["changes"]) {
            let row = format!("{kind}\t{}", text(&change["name"]));
            if change["removed_in"] == release {
                rows.retain(|other| *other != row);
            } else if change["added_in"] == release {
                rows.push(row);
            }
        }
    }
}

fn replace_gates(rows: &mut Vec<String>, data: &Value, release: &str) {
    rows.retain(|row| !row.starts_with("gate\t"));
    for gate in items(&data["gates"]).iter().filter(|gate| gate["versions"][release].is_object()) {
        let state = &gate["versions"][release];
        let lock = if state["locked"] == true { "locked" } else { "" };
        let (name, stage, needs) = (text(&gate["name"]), text(&state["stage"]), strings(&state["needs"]));
        let row = format!("gate\t{name}\t{stage}\t{}\t{lock}\t{}", state["default"], needs.join(" "));
        rows.push(row.trim_end().to_owned());
    }
}

/// What the pre-releases of the next release say about it.
fn preview(folder: &Path) -> Result<Table> {
    const NEXT: u16 = 38;
    let data = read_json(&folder.join(format!("preview-1.{NEXT}.json")))?;
    let mut table = Table::new("preview");
    let kinds = [
        ("gate", "gates_added"),
        ("controller", "controllers_added"),
        ("to-be-removed", "gates_removed"),
        ("to-be-locked-on", "gates_locked_on"),
    ];
    for (kind, key) in kinds {
        strings(&data[key]).iter().for_each(|name| table.add(format!("{kind}\t{name}"), [NEXT]));
    }
    Ok(table)
}
