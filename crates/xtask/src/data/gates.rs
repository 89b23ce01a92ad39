//! Feature gates, with their stages, defaults and locks, as the scheduler reports them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use regex_lite::Regex;

use super::flags::BAD_PORT;
use super::table::Table;
use crate::process::{Run, isolated};

/// Only the metrics list every gate. The scheduler serves them without a cluster.
const SCRAPE: &str = r#"
ip link set lo up
"$0" "$@" --master=http://127.0.0.1:1 --bind-address=127.0.0.1 --leader-elect=false \
  --authorization-always-allow-paths=/metrics 2>/dev/null &
curl --silent --insecure --noproxy '*' --retry 20 --retry-delay 1 --retry-all-errors https://127.0.0.1:10259/metrics
kill -KILL $!"#;

/// A `gate` row for each gate, and an `emulated` row wherever emulating a release differs from that release.
pub fn read(folder: &Path, minor: u16) -> Result<Vec<String>> {
    let (scheduler, table) = (folder.join("kube-scheduler"), Table::load("names")?);
    let own = states(&scheduler, &[])?;
    let mut rows: Vec<String> =
        own.iter().map(|(name, state)| format!("gate\t{name}\t{state}").trim_end().to_owned()).collect();
    for older in (minor - 3).max(31)..minor {
        let emulated = states(&scheduler, &[&format!("--emulated-version=1.{older}")])?;
        let real = table.of_release(older);
        for name in own.keys() {
            let real = real.iter().find_map(|row| row.strip_prefix(&format!("gate\t{name}\t")));
            let state = emulated.get(name).map(String::as_str);
            if state.map(str::trim_end) != real {
                rows.push(format!("emulated\t{name}\t{}\t{older}", state.unwrap_or("absent\t\t")));
            }
        }
    }
    Ok(rows)
}

/// Each gate's stage, default and lock, as three columns.
fn states(scheduler: &Path, flags: &[&str]) -> Result<BTreeMap<String, String>> {
    let (_, metrics) = isolated(Path::new("sh"), &["-c", SCRAPE]).arg(scheduler).args(flags).capture()?;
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
        let flipped = format!("--feature-gates={}", flipped.join(","));
        let (_, output) = isolated(scheduler, &[&flipped, BAD_PORT]).args(flags).capture()?;
        let before = locked.len();
        locked.extend(lock_error.captures_iter(&output).map(|found| found[1].to_owned()));
        if locked.len() == before {
            break;
        }
    }
    let columns = |(name, (stage, on)): (String, (String, bool))| {
        let stage = if stage.is_empty() { "ga" } else { &stage };
        let lock = if locked.contains(&name) { "locked" } else { "" };
        (name, format!("{stage}\t{on}\t{lock}"))
    };
    Ok(gates.into_iter().map(columns).collect())
}
