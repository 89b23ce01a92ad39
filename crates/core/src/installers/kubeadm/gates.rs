//! kubeadm's own feature gates, which are not those of the components.

use std::ops::RangeInclusive;

use crate::syntax::Node;

pub const GATES: [(&str, RangeInclusive<u16>); 7] = [
    ("ControlPlaneKubeletLocalMode", 31..=35),
    ("EtcdLearnerMode", 0..=32),
    ("NodeLocalCRISocket", 32..=36),
    ("PublicKeysECDSA", 0..=36),
    ("RootlessControlPlane", 0..=u16::MAX),
    ("UpgradeAddonsBeforeControlPlane", 0..=30),
    ("WaitForAllControlPlaneComponents", 30..=34),
];

/// With this gate the runtime's socket goes into a file instead of a flag.
pub fn node_local_cri_socket(cluster: &Node, minor: u16) -> bool {
    let written = cluster.at("featureGates.NodeLocalCRISocket").boolean();
    match minor {
        ..=31 => false,
        32..=36 => written.unwrap_or(minor >= 34),
        _ => true,
    }
}
