//! The names that flags accept as values: admission plugins, controllers, cipher suites and API versions.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use regex_lite::Regex;

use super::flags;
use super::go_types::Executable;

pub fn read(folder: &Path) -> Result<Vec<String>> {
    let server = flags::help(folder, "kube-apiserver")?;
    let manager = flags::help(folder, "kube-controller-manager")?;
    let lists = [
        ("plugin", &server, "enable-admission-plugins", "list of admission plugins: ", ""),
        ("cipher", &server, "tls-cipher-suites", "Preferred values: ", ""),
        ("cipher", &server, "tls-cipher-suites", "Insecure values: ", "\tinsecure"),
        ("controller", &manager, "controllers", "All controllers: ", ""),
    ];
    let mut rows = Vec::new();
    for (kind, help, flag, marker, suffix) in lists {
        let text =
            help.iter().find(|entry| entry.name == flag).and_then(|entry| entry.text.split_once(marker));
        let list = text.with_context(|| format!("the help of --{flag} does not contain {marker:?}"))?.1;
        let names = list.split(['.', '\n']).next().unwrap_or_default().split(", ");
        rows.extend(names.map(|name| format!("{kind}\t{name}{suffix}")));
    }
    rows.extend(api_versions(folder)?);
    Ok(rows)
}

/// Every version whose types are linked in. That is a few more than the server registers.
fn api_versions(folder: &Path) -> Result<BTreeSet<String>> {
    let bytes = std::fs::read(folder.join("kube-apiserver"))?;
    let executable = Executable::parse(&bytes)?;
    let package = Regex::new(
        r"^k8s\.io/(?:api|apiextensions-apiserver/pkg/apis|kube-aggregator/pkg/apis)/(\w+)/(v\d\w*)$",
    )?;
    let row = |found: regex_lite::Captures| {
        let group = match &found[1] {
            "core" => String::new(),
            "apiserverinternal" => "internal.apiserver.k8s.io".to_owned(),
            "flowcontrol" => "flowcontrol.apiserver.k8s.io".to_owned(),
            "rbac" => "rbac.authorization.k8s.io".to_owned(),
            short @ ("apps" | "autoscaling" | "batch" | "extensions" | "policy") => short.to_owned(),
            other => format!("{other}.k8s.io"),
        };
        format!("api\t{group}/{}", &found[2])
    };
    let found = executable.structs().filter_map(|of| package.captures(executable.package(of)));
    Ok(found.filter(|found| &found[1] != "apidiscovery").map(row).collect())
}
