//! The mounts and the environment variables in which a running container differs from its configuration.

use std::collections::HashSet;

use crate::base::Component;
use crate::diagnostic::wording::{list, quote};
use crate::model::{Invocation, Mount, SnippetRequest};
use crate::secrets;
use crate::syntax::edit::pair;
use crate::syntax::edit::spell::{map, string};
use crate::syntax::{Node, placeholder};

/// kubeadm adds these in some releases only, and a manifest may be older or newer than its config.
const OF_OTHER_RELEASES: [&str; 4] = ["etc-pki", "etc-pki-ca-trust", "etc-pki-tls-certs", "flexvolume-dir"];

const SECRET_WORDS: [&str; 6] = ["KEY", "SECRET", "TOKEN", "PASS", "CREDENTIAL", "AUTH"];
const HIDDEN: &str = "<copy it from the manifest>";

pub fn hand_edits(
    configured: &[Invocation],
    running: &[Invocation],
    request: &mut SnippetRequest,
    notes: &mut Vec<String>,
) {
    for pod in running.iter().filter(|one| !one.is_command_line) {
        let component = pod.program.component;
        let Some(config) = configured.iter().find(|one| one.program.component == component) else { continue };
        let before = request.mounts.len() + request.environment.len();
        mounts(config, pod, request, notes);
        environment(config, pod, running, request, notes);
        if config.has_unseen_patches && request.mounts.len() + request.environment.len() > before {
            notes.push(format!(
                "a kubeadm patch that is not in the input may already add {component}'s mounts and variables"
            ));
        }
    }
    // Several nodes may have the same edit.
    let mut seen = HashSet::new();
    request.mounts.retain(|(component, mount)| seen.insert((*component, mount.path.clone())));
    seen.clear();
    request.environment.retain(|(component, item)| seen.insert((*component, name_of(item).to_owned())));
}

fn mounts(config: &Invocation, pod: &Invocation, request: &mut SnippetRequest, notes: &mut Vec<String>) {
    let (Some(configured), Some(running)) = (&config.mounts, &pod.mounts) else { return };
    let component = pod.program.component;
    let is_at = |own: &Mount, mount: &Mount| {
        own.path == mount.path || placeholder::is_in(&own.path) && own.name == mount.name
    };
    for mount in running {
        let is_same = |own: &Mount| {
            let has_same_source = own.host_path == mount.host_path
                || own.host_path.is_empty()
                || placeholder::is_in(&own.host_path);
            is_at(own, mount)
                && has_same_source
                && (own.span.is_none() || own.is_read_only() == mount.is_read_only())
        };
        if configured.iter().any(is_same) || OF_OTHER_RELEASES.contains(&&*mount.name) {
            continue;
        }
        if mount.host_path.is_empty() {
            notes.push(format!(
                "{component} has a volume at {} that is not a host path, so only a patch can keep it",
                quote(&mount.path)
            ));
        } else {
            request.mounts.push((component, mount.clone()));
        }
    }
    let written = configured.iter().filter(|own| !pod.partial && !own.span.is_none());
    notes.extend(written.filter(|own| !running.iter().any(|mount| is_at(own, mount))).map(|own| {
        format!(
            "{component} runs without the mount at {}, and the next upgrade puts it back",
            quote(&own.path)
        )
    }));
}

fn environment(
    config: &Invocation,
    pod: &Invocation,
    all: &[Invocation],
    request: &mut SnippetRequest,
    notes: &mut Vec<String>,
) {
    let component = pod.program.component;
    let mut proxies = Vec::new();
    for variable in &pod.environment {
        let name = name_of(variable);
        if has(config, variable) {
            continue;
        }
        if is_proxy(variable) && gets_proxies(pod) {
            match proxy_source(variable, all) {
                ProxySource::Kubeadm => continue,
                ProxySource::Either => proxies.push(quote(name)),
                ProxySource::Hand => {}
            }
        }
        let value = variable.get("value").text_or("");
        let item = if !variable.get("valueFrom").is_null() {
            map([("name", string(name)), ("valueFrom", variable.get("valueFrom").clone())])
        } else if looks_secret(name, value) {
            notes.push(format!("the value of {} looks like a secret, so it is not shown", quote(name)));
            pair(name, HIDDEN)
        } else {
            pair(name, value)
        };
        request.environment.push((component, item));
    }
    if !proxies.is_empty() {
        notes.push(format!(
            "{component} may have {} from kubeadm, which copies proxy variables from its own environment; an upgrade keeps them only if it runs with them too",
            list(proxies, "and")
        ));
    }
    let is_missing =
        |own: &&Node| !pod.partial && pod.environment.iter().all(|one| name_of(one) != name_of(own));
    notes.extend(config.environment.iter().filter(is_missing).map(|own| {
        format!(
            "{component} runs without the variable {}, and the next upgrade puts it back",
            quote(name_of(own))
        )
    }));
}

/// kubeadm copies proxy variables from its own environment, and gives the same ones to three components.
#[derive(PartialEq)]
enum ProxySource {
    Kubeadm,
    Hand,
    /// One manifest can't tell.
    Either,
}

fn proxy_source(variable: &Node, running: &[Invocation]) -> ProxySource {
    let peers: Vec<&Invocation> = running.iter().filter(|one| gets_proxies(one)).collect();
    if !peers.iter().all(|one| has(one, variable)) {
        ProxySource::Hand
    } else if peers.iter().any(|one| one.program.component != peers[0].program.component) {
        ProxySource::Kubeadm
    } else {
        ProxySource::Either
    }
}

/// Proxy variables that kubeadm added are no hand edit, but an upgrade can still lose them.
pub fn proxy_warning(configured: &[Invocation], running: &[Invocation]) -> Option<String> {
    let pod = running.iter().find(|one| gets_proxies(one))?;
    let config = configured.iter().find(|one| one.program.component == pod.program.component)?;
    let is_inherited = |one: &&Node| {
        is_proxy(one) && !has(config, one) && proxy_source(one, running) == ProxySource::Kubeadm
    };
    let names = list(pod.environment.iter().filter(is_inherited).map(|one| quote(name_of(one))), "and");
    (!names.is_empty()).then(|| format!(
        "the manifests have {names}, which kubeadm copies from its own environment; the next upgrade removes them unless it runs with them too, or they are in `extraEnvs`"
    ))
}

fn is_proxy(variable: &Node) -> bool {
    name_of(variable).to_lowercase().ends_with("_proxy")
}

fn gets_proxies(pod: &Invocation) -> bool {
    !pod.is_command_line
        && matches!(
            pod.program.component,
            Component::ApiServer | Component::ControllerManager | Component::Scheduler
        )
}

fn name_of(variable: &Node) -> &str {
    variable.get("name").text_or("")
}

fn has(command: &Invocation, variable: &Node) -> bool {
    command.environment.iter().filter(|own| name_of(own) == name_of(variable)).any(|own| {
        let has_same_value = own.get("value").text_or("") == variable.get("value").text_or("");
        own.get("value").is_unknown()
            || has_same_value && own.get("valueFrom").is_null() == variable.get("valueFrom").is_null()
    })
}

/// Hiding a value costs the user one look at the manifest, so this errs on the side of hiding.
fn looks_secret(name: &str, value: &str) -> bool {
    let name = name.to_uppercase();
    let names_file = value.starts_with('/')
        && ["FILE", "PATH", "DIR", "CREDENTIALS"].iter().any(|end| name.ends_with(end));
    let has_secret_name =
        secrets::is_secret_name(&name) || SECRET_WORDS.iter().any(|word| name.contains(word));
    let is_random = value.len() >= 20
        && value.chars().all(|next| next.is_ascii_alphanumeric() || "+=_-".contains(next))
        && value.contains(|next: char| next.is_ascii_digit());
    has_secret_name && !names_file && !value.is_empty()
        || is_random
        || value.contains('@')
        || !secrets::find(value).is_empty()
}
