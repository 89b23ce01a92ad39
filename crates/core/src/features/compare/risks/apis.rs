//! APIs that stop being served, which leaves their objects in etcd and out of reach.

use std::collections::BTreeMap;

use super::state::State;
use super::transition::{Transition, quoted};
use crate::base::{Gather, go};
use crate::catalog::NameKind;
use crate::diagnostic::Severity::Warning;

const FLAG: &str = "runtime-config";

/// The gates without which the API server does not serve a resource.
const GATES: [&str; 9] = [
    "ClusterTrustBundle",
    "CoordinatedLeaderElection",
    "DynamicResourceAllocation",
    "MultiCIDRServiceAllocator",
    "MutatingAdmissionPolicy",
    "PodCertificateRequest",
    "StorageVersionMigrator",
    "ValidatingAdmissionPolicy",
    "VolumeAttributesClass",
];

type Settings = BTreeMap<String, bool>;

pub fn check(change: &mut Transition) {
    versions(change);
    if change.old.items("feature-gates") == change.new.items("feature-gates") {
        return;
    }
    for gate in GATES {
        if (change.old.line.gate(gate), change.new.line.gate(gate)) == (Some(true), Some(false)) {
            let message = format!(
                "the feature gate `{gate}` is turned off, so any objects of its API are no longer served"
            );
            change.report(&["feature-gates"], Warning, message);
        }
    }
}

fn versions(change: &mut Transition) {
    let settings = |state: &State| -> Settings {
        let pairs = state.line.all(FLAG).flat_map(|one| one.pairs());
        pairs.map(|(key, value)| (key, value.as_deref().and_then(go::boolean) != Some(false))).gather()
    };
    let (old, new) = (settings(&change.old), settings(&change.new));
    // The flag may name a version that is long gone, as RKE's default does.
    let exists = |key: &str| {
        let version = key.match_indices('/').nth(1).map_or(key, |(end, _)| &key[..end]);
        let is_gone = version == "authorization.k8s.io/v1beta1";
        key.starts_with("api/") || !is_gone && change.new.line.program.name(NameKind::Api, version).is_ok()
    };
    // `api/all` stands for the three stages.
    let stages = ["api/ga", "api/beta", "api/alpha"];
    let named = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))).map(String::as_str);
    let keys = named.filter(|key| !key.starts_with("api/")).chain(stages);
    let off: Vec<&str> =
        keys.filter(|key| is_served(&old, key) && !is_served(&new, key) && exists(key)).collect();
    if !off.is_empty() {
        let message = format!(
            "`--{FLAG}` no longer turns on {}, so the clients and objects of that API are cut off",
            quoted(&off)
        );
        change.report(&[FLAG], Warning, message);
    }
}

/// The most specific setting decides. Without one, only stable versions are served.
fn is_served(settings: &Settings, key: &str) -> bool {
    let version = key.split('/').nth(1).unwrap_or_default();
    let stage = ["alpha", "beta"].into_iter().find(|stage| version.contains(stage)).unwrap_or("ga");
    let parent = key.rsplit_once('/').map_or(key, |(parent, _)| parent);
    let deciding =
        [key, parent, &format!("api/{stage}"), "api/all"].into_iter().find_map(|key| settings.get(key));
    deciding.copied().unwrap_or(stage == "ga")
}
