//! Recognises the components' own files in text that has no header, or can't be parsed.

use super::component_config::KUBELET;
use super::kinds::{AUDIT_POLICY, AUTHENTICATION, AUTHORIZATION, ENCRYPTION};
use crate::model::{Clues, Confidence, Fragment, Keywords, Match, ReadAs};

pub const KEYWORDS: Keywords = Keywords {
    of_document: &[
        "apiserver.config.k8s.io/",
        "apiserver.k8s.io/v",
        "audit.k8s.io/",
        "EncryptionConfig",
        "kubelet.config.k8s.io/",
        "kubeproxy.config.k8s.io/",
        "kubescheduler.config.k8s.io/",
    ],
    of_fragment: &["providers:"],
};

static CLUES: Clues = Clues {
    choices: &[(ReadAs::Encryption, &ENCRYPTION), (ReadAs::KubeletConfiguration, &KUBELET)],
    paths: &[
        (&KUBELET, &["cgroupDriver", "clusterDNS", "evictionHard", "maxPods"]),
        (&AUTHENTICATION, &["jwt.0.issuer"]),
        (&AUTHORIZATION, &["authorizers.0.type"]),
        (&AUDIT_POLICY, &["rules.0.level"]),
        (
            &ENCRYPTION,
            &["resources.0.providers", "resources.0.resources", "providers.0.identity", "providers.0.kms"],
        ),
        (&ENCRYPTION, &["providers.0.aescbc", "providers.0.aesgcm", "providers.0.secretbox"]),
    ],
    confidence: Confidence::Likely,
    args_keys: &[],
};

pub fn recognise(fragment: &Fragment) -> Option<Match> {
    if fragment.first_item().get("providers").is_written() {
        return fragment.under("resources").matching(&CLUES);
    }
    fragment.matching(&CLUES)
}
