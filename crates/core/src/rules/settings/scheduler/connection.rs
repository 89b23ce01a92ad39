//! How the scheduler reaches the API server.

use crate::base::Span;
use crate::base::go::text::{below, clean_path};
use crate::diagnostic::Code;
use crate::diagnostic::wording::{UNLESS_PATCHED, quote};
use crate::model::CommandLine;
use crate::rules::settings::{Setting, Settings, client};
use crate::syntax::placeholder;

pub fn check(settings: &mut Settings, place: Span, is_named: bool) {
    client::check(settings, client::CONNECTION);
    let kubeconfig = settings.get("clientConnection.kubeconfig");
    match kubeconfig.text() {
        Some("") => check_missing(
            settings,
            kubeconfig.node.key.or(settings.get("clientConnection").node.key).or(place),
            is_named,
        ),
        Some(path) => check_mounted(settings, &kubeconfig, path),
        None => {}
    }
}

/// A scheduler that runs as a Deployment needs no kubeconfig, and it has no `--kubeconfig` either.
fn check_missing(settings: &mut Settings, place: Span, is_named: bool) {
    let mut readers = settings.readers.iter().filter(|line| line.set("master").is_none());
    let Some((line, flag)) = readers.find_map(|line| Some((line, line.set("kubeconfig")?))) else { return };
    // An installer's scheduler has no service account to fall back on.
    let is_certain = is_named && line.is_whole && !line.invocation.is_running;
    let code = if is_certain { Code::InvalidValue } else { Code::SuspiciousValue };
    let message = "kube-scheduler ignores `--kubeconfig` beside `--config`, and this file has no \
        `clientConnection.kubeconfig`, so as a static Pod it will not start";
    (settings.problems.add(code, place, message))
        .related(flag.arg.name_span, "this flag is ignored")
        .help(format!("set `clientConnection.kubeconfig` to {}", quote(flag.value)));
}

fn check_mounted(settings: &mut Settings, kubeconfig: &Setting, path: &str) {
    let full = clean_path(&format!("/{path}"));
    let lacks_it = |line: &CommandLine| {
        let is_elsewhere = |folder: &str| !placeholder::is_in(folder) && below(&full, folder).is_none();
        let mounts = line.invocation.mounts.as_ref().filter(|_| line.shows_mounts);
        mounts.is_some_and(|mounts| mounts.iter().all(|mount| is_elsewhere(&mount.path)))
    };
    if !settings.readers.is_empty() && settings.readers.iter().all(lacks_it) {
        let message =
            format!("kube-scheduler can't see {}, because nothing mounts it in its container", quote(path));
        let is_unsure = settings.readers.iter().any(|line| line.invocation.has_unseen_patches);
        settings.warn(
            Code::UnmountedPath,
            kubeconfig,
            &(message + if is_unsure { UNLESS_PATCHED } else { "" }),
            "correct the path, or add a volume that mounts it",
        );
    }
}
