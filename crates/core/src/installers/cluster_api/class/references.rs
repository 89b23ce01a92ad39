//! Validates what a ClusterClass refers to: its templates, and the versions that its Clusters may have.

use super::{WORKER_ROLES, reference_in, worker_part};
use crate::diagnostic::Problems;
use crate::installers::cluster_api::webhook::{metadata, reject};
use crate::model::Document;

pub fn check(class: &Document, problems: &mut Problems) {
    let spec = class.root.get("spec");
    let control_plane = spec.get("controlPlane");
    let mut owners =
        vec![spec.get("infrastructure"), control_plane, control_plane.get("machineInfrastructure")];
    metadata(control_plane.get("metadata"), problems);
    for worker in WORKER_ROLES.iter().flat_map(|(_, list)| spec.get("workers").get(list).items()) {
        owners.extend(["bootstrap", "infrastructure"].map(|part| worker_part(worker, part)));
        metadata(worker_part(worker, "metadata"), problems);
    }
    for kind in owners.into_iter().map(|owner| reference_in(owner).get("kind")) {
        if kind.known_text().is_some_and(|name| name.strip_suffix("Template").is_none_or(str::is_empty)) {
            reject(problems, kind, "a ClusterClass can only refer to kinds that end in `Template`");
        }
    }
}

pub fn check_version(class: &Document, cluster: &Document, problems: &mut Problems) {
    let (listed, field) = (class.root.at("spec.kubernetesVersions"), cluster.version_field());
    let Some(version) = field.known_text().map(|text| format!("v{}", text.trim_start_matches('v'))) else {
        return;
    };
    let is_unlisted =
        !listed.items().is_empty() && !listed.items().iter().any(|one| one.is(&version) || one.is_unknown());
    if is_unlisted && !class.partial {
        reject(problems, field, "the ClusterClass does not list this version")
            .related(listed.key, "listed here");
    }
}
