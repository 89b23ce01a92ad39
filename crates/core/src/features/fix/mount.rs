//! Adds the missing volume for a file flag.

use super::Attempt;
use crate::base::Span;
use crate::base::go::text::below;
use crate::diagnostic::wording::quote;
use crate::installers;
use crate::model::{Plan, Site, Volume};
use crate::pipeline::Analysis;

/// Mounting one of these directories would hide the container's own files, or expose far too much of the host.
const TOO_BROAD: [&str; 6] = ["", "/etc", "/etc/kubernetes", "/etc/ssl", "/usr", "/var"];

/// These hold credentials, other programs' data, or files that the container has its own copy of.
const SENSITIVE: [&str; 16] = [
    "/bin",
    "/etc/kubernetes/manifests",
    "/etc/kubernetes/pki",
    "/etc/pki",
    "/etc/ssh",
    "/etc/ssl",
    "/home",
    "/lib",
    "/root",
    "/run",
    "/sbin",
    "/sys",
    "/usr",
    "/var/lib/etcd",
    "/var/lib/kubelet",
    "/var/run",
];

pub fn attempts(
    analysis: &Analysis,
    site: &Site,
    flag: Span,
    path: &str,
    is_folder: bool,
    is_output: bool,
) -> Option<Vec<Attempt>> {
    let (parent, _) = path.rsplit_once('/')?;
    let is_file = !is_folder && TOO_BROAD.contains(&parent);
    let mounted = if is_folder || is_file { path } else { parent };
    let name: String = mounted
        .to_lowercase()
        .split(|next: char| !next.is_ascii_alphanumeric())
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    let name = name.get(name.len().saturating_sub(63)..)?.trim_start_matches('-');
    let path_type = match (is_file, is_output) {
        (true, true) => "FileOrCreate",
        (true, false) => "File",
        (false, _) => "DirectoryOrCreate",
    };
    let invocation =
        analysis.invocations.iter().find(|one| one.args.iter().any(|arg| arg.name_span == flag))?;
    let volume = Volume { invocation, wanted: path, path: mounted, name, path_type, is_output };
    let needs_review = exposes_more(mounted, is_file, is_output);
    let title = format!("Mount {}{}", quote(mounted), if is_output { " for writing" } else { "" });
    let attempt = |plan: Plan| {
        let title = format!("{title} {}", plan.how).trim_end().to_owned();
        Attempt::planned(title, Plan { needs_review: plan.needs_review || needs_review, ..plan })
    };
    Some(
        installers::by_id(invocation.installer)?.plan_mount(&volume, site).into_iter().map(attempt).collect(),
    )
}

/// Whether the mount may give the container files that don't belong to it.
fn exposes_more(mounted: &str, is_file: bool, is_output: bool) -> bool {
    let depth = mounted.matches('/').count();
    let is_shared = depth == 1 || TOO_BROAD.contains(&mounted) || matches!(mounted, "/var/lib" | "/var/log");
    let is_kubeconfig = is_file && mounted.ends_with(".conf");
    is_shared
        || is_kubeconfig
        || is_output && depth <= 2
        || SENSITIVE.iter().any(|folder| below(mounted, folder).is_some())
}
