//! What keeps the control plane's static Pods from running. talosctl checks none of it.
//!
//! These are warnings, because they are known from the source of Talos and the kubelet, and not from a run.

use std::collections::HashMap;

use super::config::Config;
use super::kinds::COMPONENT_KEYS;
use crate::base::go::{self, net};
use crate::base::{Component, Span};
use crate::diagnostic::{Code, Problem, Problems};
use crate::installers::host_file::HostFile;
use crate::model::{CommandLine, Invocation};
use crate::syntax::Node;

/// Each Pod's default request for CPU and for memory.
const REQUESTS: [(Component, [&str; 2]); 3] = [
    (Component::ApiServer, ["200m", "512Mi"]),
    (Component::ControllerManager, ["50m", "256Mi"]),
    (Component::Scheduler, ["10m", "64Mi"]),
];
const READ_BY_OTHERS: i128 = 0o004;

struct Pod<'a> {
    config: &'a Config<'a>,
    invocation: &'a Invocation,
    problems: &'a mut Problems,
}

pub fn check(config: &Config, invocations: &[Invocation], problems: &mut Problems) {
    for (component, requests) in REQUESTS {
        let invocation = invocations.iter().find(|one| one.program.component == component);
        let keys = COMPONENT_KEYS.iter().find(|keys| keys.component == component);
        if let Some((invocation, keys)) = invocation.zip(keys) {
            let (mut pod, settings) = (Pod { config, invocation, problems }, config.settings(keys));
            pod.resources(settings.get("resources"), requests);
            pod.volumes(settings.get("extraVolumes"));
            pod.files();
        }
    }
}

impl Pod<'_> {
    fn warn(&mut self, field: &Node, reason: &str) -> &mut Problem {
        let component = self.invocation.program.component;
        let message = format!("talosctl accepts this, but {component} will not start, because {reason}");
        self.problems.at(Code::SuspiciousValue, field, message)
    }

    fn resources(&mut self, resources: &Node, defaults: [&str; 2]) {
        for (name, default) in ["cpu", "memory"].into_iter().zip(defaults) {
            let [request, limit] = ["requests", "limits"].map(|list| resources.get(list).get(name));
            for field in [request, limit] {
                if field.known_text().is_some_and(|text| !go::is_quantity(text)) {
                    self.warn(field, &format!("this is not a quantity such as `{default}`"));
                }
            }
            let amounts =
                limit.known_text().and_then(go::quantity).zip(go::quantity(request.text_or(default)));
            if amounts.is_none_or(|(limit, request)| limit >= request) {
                continue;
            }
            if request.set_text().is_some() {
                self.warn(limit, "this limit is below the request").related(request.key, "the request");
            } else if !self.config.is_excerpt {
                self.warn(
                    limit,
                    &format!("this limit is below the `{default}` that Talos requests by default"),
                )
                .help(format!("raise the limit, or set a lower `requests.{name}`"));
            }
        }
    }

    /// Talos names each volume after its `mountPath`.
    fn volumes(&mut self, volumes: &Node) {
        let mut names: HashMap<String, Span> = HashMap::new();
        for volume in volumes.items().iter().filter(|volume| volume.is_map()) {
            let is_shown = !volume.span.is_none() && !self.config.is_excerpt;
            let is_misspelt = volume
                .entries()
                .iter()
                .any(|one| !["hostPath", "mountPath", "readonly"].contains(&&*one.name));
            for field in ["hostPath", "mountPath"].into_iter().filter(|_| is_shown && !is_misspelt) {
                if volume.get(field).is_null() || volume.get(field).is("") {
                    self.warn(volume, &format!("this volume has no `{field}`"));
                }
            }
            let field = volume.get("mountPath");
            let Some(path) = field.known_text() else { continue };
            let name = path.replace(['/', '_', '.'], "-").trim_matches('-').to_owned();
            if name.len() > 63 || !net::is_dns_subdomain(&name) {
                self.warn(field, "Talos names the volume after this path, which does not give a valid name")
                    .help("use at most 63 characters: lower-case letters, digits, `/`, `-`, `_` and `.`");
            } else if let Some(first) = names.insert(name, field.key) {
                self.warn(field, "Talos names each volume after its path, and two get the same name")
                    .related(first, "first here")
                    .help("remove one of them: a patch adds its volumes to those that are there");
            }
        }
    }

    /// The files belong to root, and the Pod runs as another user.
    fn files(&mut self) {
        let files = HostFile::all(self.config.at("machine.files"));
        if files.is_empty() || self.config.is_excerpt {
            return;
        }
        let modes: HashMap<&str, &Node> = files.iter().map(|file| (&*file.path, &file.item)).collect();
        let line = CommandLine::parse(self.invocation);
        for flag in line.uses.iter().filter(|one| one.facts.is_path() && !one.facts.is_output()) {
            let on_host = flag.paths().into_iter().filter_map(|path| self.invocation.host_path(&path));
            for file in on_host.filter_map(|path| modes.get(&*path)) {
                let field = file.get("permissions");
                let mode = if field.is_null() && !file.span.is_none() { Some(0) } else { field.integer() };
                if mode.is_some_and(|mode| mode & READ_BY_OTHERS == 0) {
                    self.warn(
                        field.or(file.get("path")),
                        "it does not run as root, and so can't read this file",
                    )
                    .related(flag.arg.name_span, "this flag names it")
                    .help("set `permissions: 0o444`");
                }
            }
        }
    }
}
