//! `extraVolumes`. kubeadm copies them into the static Pod without a look, and the kubelet then validates that.

use std::collections::HashMap;

use super::is_empty;
use crate::base::Span;
use crate::base::go::net;
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Problem, Problems, Remedy};
use crate::rules::files::text_of;
use crate::syntax::Node;

const PATH_TYPES: [&str; 7] =
    ["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"];

pub fn check(cluster: &Node, problems: &mut Problems) {
    let certificates = [
        ("k8s-certs", cluster.get("certificatesDir").text_or("/etc/kubernetes/pki")),
        ("ca-certs", "/etc/ssl/certs"),
    ];
    for (section, built_in) in
        [("apiServer", &certificates[..]), ("controllerManager", &certificates), ("scheduler", &[])]
    {
        let volumes = surviving(cluster.get(section).get("extraVolumes"));
        volumes.iter().for_each(|volume| fields(volume, problems));
        let is_kept = |name: &str| !volumes.iter().any(|volume| volume.get("name").is(name));
        let mut paths: HashMap<&str, Span> =
            built_in.iter().filter(|(name, _)| is_kept(name)).map(|(_, path)| (*path, Span::NONE)).collect();
        for field in volumes.iter().map(|volume| volume.get("mountPath")) {
            if let Some(earlier) = text_of(field).and_then(|path| paths.insert(path, field.key)) {
                let by = if earlier.is_none() { "kubeadm" } else { "another volume" };
                warn(problems, field, &format!("{by} already mounts {}", quote(field.text_or(""))))
                    .related(earlier, "first here")
                    .help("remove this volume, or mount it elsewhere");
            }
        }
    }
}

/// A volume replaces an earlier one with the same name.
fn surviving(volumes: &Node) -> Vec<&Node> {
    let volumes = || volumes.items().iter().filter(|volume| volume.is_map());
    let last: HashMap<_, &Node> = volumes().map(|volume| (volume.get("name").text(), volume)).collect();
    volumes().filter(|volume| std::ptr::eq(last[&volume.get("name").text()], *volume)).collect()
}

fn fields(volume: &Node, problems: &mut Problems) {
    let (name, path_type) = (volume.get("name"), volume.get("pathType"));
    let is_label = |name: &str| name.len() <= 63 && !name.contains('.') && net::is_dns_subdomain(name);
    if text_of(name).is_some_and(|name| !is_label(name)) {
        warn(problems, name, "a volume's name may have only lower-case letters, digits and `-`, 63 at most");
    }
    if let Some(text) = text_of(path_type).filter(|text| !PATH_TYPES.contains(text)) {
        warn(problems, path_type, &format!("`pathType` must be {}", one_of(PATH_TYPES))).remedy =
            nearest(text, PATH_TYPES).map(|near| Remedy::replace(path_type.span, text, near));
    }
    for field in ["name", "hostPath", "mountPath"] {
        if volume.get(field).is_written() && is_empty(volume.get(field)) {
            warn(problems, volume.get(field), &format!("`{field}` is empty"));
        }
    }
}

/// A warning, because this is known from the kubelet's source and not from a run.
fn warn<'a>(problems: &'a mut Problems, field: &Node, reason: &str) -> &'a mut Problem {
    let message = format!("kubeadm accepts this, but the kubelet will not run the Pod, because {reason}");
    problems.at(Code::SuspiciousValue, field, message)
}
