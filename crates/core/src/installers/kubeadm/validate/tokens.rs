//! An item of `bootstrapTokens`. The schema checks the token itself.

use super::{is_empty, item_text, reject, require_each};
use crate::diagnostic::Problems;
use crate::syntax::Node;

const USAGES: [&str; 2] = ["signing", "authentication"];

pub fn check(token: &Node, problems: &mut Problems) {
    let (usages, groups, expires) = (token.get("usages"), token.get("groups"), token.get("expires"));
    let reason = "a usage must be `signing` or `authentication`";
    require_each(problems, usages, |usage| USAGES.contains(&usage), reason);
    let reason = "a token's group must be `system:bootstrappers:` and then a name of lower-case letters, digits, \
        `-` and `:`";
    require_each(problems, groups, is_group, reason);

    if !usages.items().is_empty() && usages.items().iter().all(|usage| item_text(usage) == Some("signing")) {
        let problem = reject(problems, usages, "a token with groups needs the usage `authentication`");
        problem.help("add it to `usages`");
        if is_empty(groups) {
            problem.note("kubeadm gives a default group to a token that has none");
        }
    }
    if expires.known_text().is_some() {
        let ttl = token.get("ttl").or(token.get("ttlSeconds"));
        let problem = reject(problems, expires, "a token can't have both `expires` and a time to live");
        problem.related(ttl.key, "the time to live").help("remove `expires`, and set only the time to live");
        if ttl.is_null() {
            problem.note("kubeadm gives 24 hours to a token that sets none, so `expires` never works");
        }
    }
}

fn is_group(group: &str) -> bool {
    group.strip_prefix("system:bootstrappers:").is_some_and(|name| {
        (1..=256).contains(&name.len())
            && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b':'))
            && !name.ends_with(['-', ':'])
    })
}
