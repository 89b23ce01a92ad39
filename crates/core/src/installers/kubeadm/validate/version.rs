//! `kubernetesVersion`: a semantic version, or a label that kubeadm looks up.

use super::require;
use crate::base::go::net::digits;
use crate::diagnostic::Problems;
use crate::syntax::Node;

pub fn check(field: &Node, problems: &mut Problems) {
    let is_valid = |text: &str| {
        let text = ["release/", "ci/"].iter().find_map(|source| text.strip_prefix(source)).unwrap_or(text);
        is_label(text) || is_semantic_version(text.strip_prefix('v').unwrap_or(text))
    };
    let reason =
        "`kubernetesVersion` must be a full version such as `v1.34.3`, or a label such as `stable-1.34`";
    require(problems, field, is_valid, reason);
}

fn is_label(text: &str) -> bool {
    let (name, release) = text.split_once('-').unwrap_or((text, "1"));
    matches!(name, "stable" | "latest") && release.splitn(2, '.').all(is_number)
}

fn is_semantic_version(text: &str) -> bool {
    let (text, build) = text.split_once('+').unwrap_or((text, "none"));
    let (core, pre_release) = text.split_once('-').unwrap_or((text, "none"));
    let is_word = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    core.split('.').count() == 3
        && core.split('.').all(is_number)
        && pre_release.split('.').all(|part| is_word(part) && (digits(part).is_none() || is_number(part)))
        && build.split('.').all(is_word)
}

/// Without a leading zero.
fn is_number(text: &str) -> bool {
    digits(text).is_some() && (text == "0" || !text.starts_with('0'))
}
