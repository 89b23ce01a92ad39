//! The names that flags accept as values: gates, admission plugins, controllers, cipher suites and API versions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use super::flags::{self, BAD_PORT};
use super::go_types::Executable;
use crate::process::{Run, isolated};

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
    rows.extend(gates(folder)?);
    rows.extend(api_versions(folder)?);
    Ok(rows)
}

/// Only the metrics list every gate. The scheduler serves them without a cluster.
const SCRAPE: &str = r#"
ip link set lo up
"$0" --master=http://127.0.0.1:1 --bind-address=127.0.0.1 --leader-elect=false \
  --authorization-always-allow-paths=/metrics 2>/dev/null &
curl --silent --insecure --noproxy '*' --retry 20 --retry-delay 1 --retry-all-errors https://127.0.0.1:10259/metrics
kill -KILL $!"#;

fn gates(folder: &Path) -> Result<Vec<String>> {
    let scheduler = folder.join("kube-scheduler");
    let (_, metrics) = isolated(Path::new("sh"), &["-c", SCRAPE]).arg(&scheduler).capture()?;
    let metric = Regex::new(r#"kubernetes_feature_enabled\{name="(\w+)",stage="(\w*)"\} (\d)"#)?;
    let gates: BTreeMap<String, (String, bool)> = (metric.captures_iter(&metrics))
        .map(|found| (found[1].to_owned(), (found[2].to_lowercase(), &found[3] == "1")))
        .collect();
    ensure!(!gates.is_empty(), "the scheduler listed no gates (this needs `ip` and `curl`): {metrics}");

    // Older releases report only the first locked gate, so repeat until none is left.
    let lock_error = Regex::new(r"cannot set feature gate (\w+) to \w+, feature is locked")?;
    let mut locked = BTreeSet::new();
    loop {
        let open = gates.iter().filter(|(name, _)| !locked.contains(*name));
        let flipped: Vec<String> = open.map(|(name, (_, on))| format!("{name}={}", !on)).collect();
        let (_, output) =
            isolated(&scheduler, &[&format!("--feature-gates={}", flipped.join(",")), BAD_PORT]).capture()?;
        let before = locked.len();
        locked.extend(lock_error.captures_iter(&output).map(|found| found[1].to_owned()));
        if locked.len() == before {
            break;
        }
    }
    let row = |(name, (stage, on)): (&String, &(String, bool))| {
        let stage = if stage.is_empty() { "ga" } else { stage };
        format!("gate\t{name}\t{stage}\t{on}{}", if locked.contains(name) { "\tlocked" } else { "" })
    };
    Ok(gates.iter().map(row).collect())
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
