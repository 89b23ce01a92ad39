//! A ResetConfiguration and an UpgradeConfiguration.

use super::node::{cri_socket, ignored_preflight_errors, image_pull_policy};
use super::{is_absolute_on_some_system, is_empty, phases, reject, require, require_each};
use crate::catalog::Target;
use crate::diagnostic::Problems;
use crate::diagnostic::wording::one_of;
use crate::syntax::Node;

const UNMOUNT_FLAGS: [&str; 4] = ["MNT_FORCE", "MNT_DETACH", "MNT_EXPIRE", "UMOUNT_NOFOLLOW"];

pub fn reset(config: &Node, target: Target, problems: &mut Problems) {
    cri_socket(config, problems);
    ignored_preflight_errors(config, problems);
    phases::check(config, "reset", target, problems);
    let reason = "`certificatesDir` must be an absolute path";
    require(problems, config.get("certificatesDir"), is_absolute_on_some_system, reason);
    let reason = format!("an unmount flag must be {}", one_of(UNMOUNT_FLAGS));
    require_each(problems, config.get("unmountFlags"), |flag| UNMOUNT_FLAGS.contains(&flag), &reason);
}

pub fn upgrade(config: &Node, target: Target, problems: &mut Problems) {
    ignored_preflight_errors(config.get("plan"), problems);
    for (name, command) in [("apply", "upgrade apply"), ("node", "upgrade node")] {
        let section = config.get(name);
        ignored_preflight_errors(section, problems);
        image_pull_policy(section, problems);
        phases::check(section, command, target, problems);
        let (patches, reason) = (section.get("patches"), "`patches.directory` must be an absolute path");
        require(problems, patches.get("directory"), is_absolute_on_some_system, reason);
        if patches.is_map() && is_empty(patches.get("directory")) {
            reject(problems, patches, reason);
        }
    }
}
