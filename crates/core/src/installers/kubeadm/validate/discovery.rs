//! A JoinConfiguration's `discovery`. Cluster API fills this section in, so its checks don't apply there.

use super::{is_empty, reject, require, require_each};
use crate::base::go::net::{self, Url};
use crate::base::go::text::is_bootstrap_token;
use crate::diagnostic::Problems;
use crate::syntax::Node;

/// A `partial` document is not faulted for what it lacks.
pub fn check(join: &Node, partial: bool, problems: &mut Problems) {
    let discovery = join.get("discovery");
    let (token, file) = (discovery.get("bootstrapToken"), discovery.get("file"));
    let has_both = !token.is_null() && !file.is_null();
    let has_neither = token.is_null() && file.is_null() && !discovery.is_unknown();
    if has_both || has_neither && !partial {
        reject(problems, discovery.or(join), "`discovery` needs exactly one of `bootstrapToken` and `file`");
    }
    for field in [token.get("token"), discovery.get("tlsBootstrapToken")] {
        let reason = "a token must be 6 lower-case letters or digits, a dot, and 16 more";
        require(problems, field, is_bootstrap_token, reason);
    }
    let is_endpoint = |text: &str| net::split_host_port(text).is_some();
    require(problems, token.get("apiServerEndpoint"), is_endpoint, "`apiServerEndpoint` must be `host:port`");
    let reason = "a CA certificate hash must be `sha256:` and 64 hexadecimal digits";
    require_each(problems, token.get("caCertHashes"), is_hash, reason);
    let is_location =
        |text: &str| Url::parse(text).is_some_and(|url| matches!(&*url.scheme, "" | "file" | "https"));
    let reason = "`kubeConfigPath` must be a path or an `https://` URL";
    require(problems, file.get("kubeConfigPath"), is_location, reason);
    if !partial {
        required_fields(token, file, problems);
    }
}

fn required_fields(token: &Node, file: &Node, problems: &mut Problems) {
    if file.is_map() && is_empty(file.get("kubeConfigPath")) {
        reject(problems, file, "`file` is missing `kubeConfigPath`");
    }
    if !token.is_map() {
        return;
    }
    for field in ["token", "apiServerEndpoint"].into_iter().filter(|field| is_empty(token.get(field))) {
        reject(problems, token, &format!("`bootstrapToken` is missing `{field}`"));
    }
    let skip = token.get("unsafeSkipCAVerification");
    if is_empty(token.get("caCertHashes")) && skip.boolean() != Some(true) && !skip.is_unknown() {
        reject(problems, token, "`bootstrapToken` needs `caCertHashes`, or `unsafeSkipCAVerification: true`");
    }
}

fn is_hash(text: &str) -> bool {
    text.split_once(':').is_some_and(|(format, hash)| {
        format.eq_ignore_ascii_case("sha256")
            && hash.len() == 64
            && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}
