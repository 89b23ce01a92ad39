//! The container runtime, and what the kubelet gives each container: logs, CPU quota, sysctls and user IDs.

use std::collections::HashSet;

use crate::base::go;
use crate::base::go::net::Url;
use crate::base::go::text::clean_path;
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Remedy};
use crate::rules::settings::{Setting, Settings};

const IPC_SYSCTLS: [&str; 10] =
    ["sem", "shm", "shmall", "shmmax", "shmmni", "shm_rmid_forced", "msg", "msgmax", "msgmnb", "msgmni"];
const IDS_PER_BLOCK: i128 = 65536;

pub fn check(settings: &mut Settings) {
    check_runtime(settings);
    check_logs(settings);
    check_sysctls(settings);
    let period = settings.get("cpuCFSQuotaPeriod");
    if period.duration().is_some_and(|period| Some(period) != go::duration("100ms"))
        && settings.needs_gate(&period, "CustomCPUCFSQuotaPeriod")
    {
        settings.duration_within(&period, "1ms", "1s");
    }
    let ids = settings.get("userNamespaces.idsPerPod");
    if ids.is_present() {
        let fits = |count: i128| (1..=u32::MAX.into()).contains(&count) && count % IDS_PER_BLOCK == 0;
        settings.require(
            &ids,
            ids.integer().map(fits),
            "must be a positive multiple of 65536 that fits in 32 bits",
        );
    }
    let strategy = settings.get("configMapAndSecretChangeDetectionStrategy");
    settings.one_of(&strategy, &["", "Get", "Cache", "Watch"]);
}

fn check_runtime(settings: &mut Settings) {
    // The last two schemes work on Windows.
    let is_socket =
        |text: &str| Url::parse(text).is_none_or(|url| matches!(&*url.scheme, "" | "unix" | "npipe" | "tcp"));
    let requirement = "must be a socket, such as `unix:///run/containerd/containerd.sock`";
    let runtime = settings.get("containerRuntimeEndpoint");
    settings.require_text(&runtime, |text| !text.is_empty() && is_socket(text), requirement);
    settings.require_text(&settings.get("imageServiceEndpoint"), is_socket, requirement);

    let driver = settings.get("cgroupDriver");
    if let Some(text) = driver.text().filter(|text| !matches!(*text, "" | "cgroupfs" | "systemd")) {
        let message = format!(
            "the kubelet takes {} for `cgroupfs`, so Pods fail if it doesn't get its driver from a runtime that uses systemd",
            quote(text)
        );
        let problem = settings.warn(Code::SuspiciousValue, &driver, &message, "use `systemd` or `cgroupfs`");
        if let (Some(problem), Some(near)) = (problem, nearest(text, ["cgroupfs", "systemd"])) {
            problem.remedy(Remedy::replace(driver.node.span, text, near));
        }
    }
}

fn check_logs(settings: &mut Settings) {
    settings.at_least(&settings.get("containerLogMaxFiles"), 2);
    settings.at_least(&settings.get("containerLogMaxWorkers"), 1);
    let interval = settings.get("containerLogMonitorInterval");
    settings.require(
        &interval,
        interval.duration().map(|time| Some(time) >= go::duration("3s")),
        "must be at least 3s",
    );
    // Kubernetes keeps a binary quantity with a fraction in a form that it won't convert to an integer.
    let is_size = |text: &str| {
        go::quantity(text).is_some_and(|size| size.fract() == 0.0)
            && !(text.contains('.') && text.ends_with('i'))
    };
    let size = settings.get("containerLogMaxSize");
    settings.require_text(&size, is_size, "must be a quantity without a fraction, such as `50Mi`");

    let is_on_windows = |path: &str| path.contains('\\') || path.get(1..2) == Some(":");
    let is_clean = |path: &str| {
        path.is_ascii() && (is_on_windows(path) || path.starts_with('/') && clean_path(path) == path)
    };
    let requirement = "must be an absolute path in ASCII, without `..`, `//` or a final `/`";
    settings.require_text(&settings.get("podLogsDir"), is_clean, requirement);

    let (query, handler) = (settings.get("enableSystemLogQuery"), settings.get("enableSystemLogHandler"));
    if query.boolean() == Some(true) {
        settings.needs_gate(&query, "NodeLogQuery");
        if handler.boolean() == Some(false) {
            settings.reject(&[&query, &handler], &format!("{query} needs {handler} to be true"));
        }
    }
}

fn check_sysctls(settings: &mut Settings) {
    for pattern in settings.get("allowedUnsafeSysctls").items() {
        if let Some(text) = pattern.text() {
            check_sysctl(settings, &pattern, text, text.strip_suffix('*'));
        }
    }
    let defaults = settings.get("defaultPodSysctls");
    if defaults.is_set() == Some(true) && settings.needs_gate(&defaults, "DefaultPodSysctls") {
        let mut seen = HashSet::new();
        for (name, value) in defaults.entries() {
            check_sysctl(settings, &value, &name, None);
            settings.require(
                &value,
                Some(seen.insert(dotted(&name))),
                "repeats another sysctl, with other separators",
            );
        }
    }
}

/// `prefix` is the text before the `*` of a pattern.
fn check_sysctl(settings: &mut Settings, at: &Setting, name: &str, prefix: Option<&str>) {
    let is_alphanumeric = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    let is_segment = |segment: &str| {
        segment.starts_with(is_alphanumeric)
            && segment.ends_with(is_alphanumeric)
            && segment.chars().all(|letter| is_alphanumeric(letter) || "-_".contains(letter))
    };
    let example = prefix.map_or(name.to_owned(), |prefix| format!("{prefix}x"));
    let stem = dotted(prefix.unwrap_or(name));
    let is_namespaced = stem.starts_with("net.")
        || stem.starts_with("fs.mqueue.")
        || stem.strip_prefix("kernel.").is_some_and(|rest| IPC_SYSCTLS.contains(&rest));
    if name.len() > 253 || !example.split(['.', '/']).all(is_segment) {
        settings.reject(&[at], &format!("{at} is not a valid sysctl name"));
    } else if !is_namespaced {
        let help = "set it on the node; a Pod can only set `net.*`, `fs.mqueue.*`, `kernel.shm*`, `kernel.msg*` and `kernel.sem`";
        settings.reject_with(&[at], &format!("{at} is not a namespaced sysctl"), help);
    }
}

/// If a name's first separator is a slash, its slashes and dots swap roles.
fn dotted(name: &str) -> String {
    if name.matches(['.', '/']).next() != Some("/") {
        return name.to_owned();
    }
    let swap = |letter| match letter {
        '.' => '/',
        '/' => '.',
        other => other,
    };
    name.chars().map(swap).collect()
}
