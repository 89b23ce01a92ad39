//! A component's flags, from `--help` and from probing for hidden flags.

use std::path::Path;

use anyhow::{Result, ensure};
use regex_lite::Regex;

use super::overlay_rows;
use crate::process::{Run, isolated};

pub const COMPONENTS: [&str; 5] =
    ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy"];

/// Makes a control-plane component fail validation, after it has logged its flags.
pub const BAD_PORT: &str = "--secure-port=-1";

pub struct Help {
    pub name: String,
    kind: String,
    pub text: String,
}

pub fn help(folder: &Path, component: &str) -> Result<Vec<Help>> {
    let (_, text) = isolated(&folder.join(component), &["--help"]).capture()?;
    let head = Regex::new(r"^ {2}(?:-\w, | {4})--(\S+)(?: (\S+))?(?: {2,}(.*))?$")?;
    let mut flags: Vec<Help> = Vec::new();
    for line in text.lines() {
        if let Some(parts) = head.captures(line) {
            let part = |index| parts.get(index).map_or("", |part| part.as_str());
            let kind = match part(2).split("[=").next().unwrap_or_default() {
                // A word that the help puts in backticks is printed instead of the type.
                "" | "RuntimeDefault" => "bool",
                "strings" => "stringSlice",
                "float" => "float64",
                kind => kind,
            };
            flags.push(Help { name: part(1).to_owned(), kind: kind.to_owned(), text: part(3).to_owned() });
        } else if let Some(flag) = flags.last_mut().filter(|_| line.starts_with("      ")) {
            flag.text += "\n";
            flag.text += line.trim();
        }
    }
    ensure!(!flags.is_empty(), "{component} printed no flags");
    Ok(flags)
}

/// Name, type, default, and `deprecated=` with the flags that replace it.
pub fn read(folder: &Path, component: &str) -> Result<Vec<String>> {
    let mut flags = help(folder, component)?;
    let logged = logged_defaults(folder, component)?;
    flags.extend(hidden(folder, component, &flags)?);
    for (name, _) in &logged {
        let is_listed = flags.iter().any(|flag| flag.name == *name);
        ensure!(is_listed, "{component} hides --{name}: add its type in a `hidden` row of the overlay");
    }
    let (default, named) = (Regex::new(r"\(default (.*)\)$")?, Regex::new(r"--([a-z][a-z-]+)")?);
    let row = |flag: &Help| {
        let (text, warning) = flag.text.split_once(" (DEPRECATED: ").unzip();
        let text = text.unwrap_or(&flag.text);
        let printed = default.captures(text.rfind("(default ").map_or("", |at| &text[at..]));
        let logged = logged.iter().find(|(name, _)| *name == flag.name).map(|(_, value)| value.as_str());
        let value = match (&*flag.name, &*flag.kind) {
            // The first two were set to get the log, and the rest differ from machine to machine.
            ("v" | "secure-port", _) => printed.as_ref().map_or("0", |found| &found[1]),
            ("feature-gates" | "version" | "advertise-address" | "pod-infra-container-image", _) => "",
            (_, kind) => logged.or(printed.as_ref().map(|found| &found[1])).unwrap_or(zero(kind)),
        };
        let value = value.trim_matches(['"', '[', ']']).replace("<nil>", "");
        let deprecated = warning.map(|warning| {
            let others = named.captures_iter(warning).map(|found| found[1].to_owned());
            format!("\tdeprecated={}", others.filter(|name| *name != flag.name).collect::<Vec<_>>().join(","))
        });
        format!("{}\t{}\t={value}{}", flag.name, flag.kind, deprecated.unwrap_or_default())
    };
    Ok(flags.iter().map(row).collect())
}

/// `--help` omits a default that is the zero value of its type.
fn zero(kind: &str) -> &'static str {
    match kind {
        "bool" => "false",
        "duration" => "0s",
        "int" | "int32" | "uint" | "float32" | "float64" | "quantity" => "0",
        _ => "",
    }
}

/// The kubelet and kube-proxy would actually start, so they are skipped.
fn logged_defaults(folder: &Path, component: &str) -> Result<Vec<(String, String)>> {
    if !COMPONENTS[..3].contains(&component) {
        return Ok(Vec::new());
    }
    let mut args = vec!["-v=1", BAD_PORT];
    args.extend((component == "kube-apiserver").then_some("--advertise-address=192.0.2.10"));
    let (_, log) = isolated(&folder.join(component), &args).capture()?;
    let flags = log.lines().filter_map(|line| line.split_once("FLAG: --")?.1.split_once('='));
    let flags: Vec<_> = flags.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    ensure!(!flags.is_empty(), "{component} logged no flags: {log}");
    Ok(flags)
}

fn hidden(folder: &Path, component: &str, shown: &[Help]) -> Result<Vec<Help>> {
    let mut found = Vec::new();
    for row in overlay_rows("hidden")?.iter().filter(|row| row[0] == component) {
        let (name, kind) = (&row[1], &row[2]);
        let value = if kind == "cidrs" { "192.0.2.0/24" } else { zero(kind) };
        let (accepted, output) =
            isolated(&folder.join(component), &[&format!("--{name}={value}"), "--version"]).capture()?;
        if accepted && !shown.iter().any(|flag| flag.name == *name) {
            let warning =
                output.split_once("has been deprecated, ").map(|(_, rest)| format!(" (DEPRECATED: {rest}"));
            found.push(Help { name: name.clone(), kind: kind.clone(), text: warning.unwrap_or_default() });
        }
    }
    Ok(found)
}
