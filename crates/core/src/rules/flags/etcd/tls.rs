//! etcd's certificates, TLS versions and cipher suites.

use super::{list, urls};
use crate::base::Component;
use crate::catalog::{NameKind, Program};
use crate::diagnostic::Remedy;
use crate::diagnostic::wording::{nearest, quote};
use crate::model::{CommandLine, FlagUse};
use crate::rules::flags::context::RuleContext;

const FOR_HTTP2: [&str; 2] =
    ["TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"];

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    for flag in ["listen-client-urls", "listen-client-http-urls", "listen-metrics-urls"] {
        certificate(context, flag, "");
    }
    certificate(context, "listen-peer-urls", "peer-");
    if serving_tls(line, "listen-peer-urls").is_some() {
        context.excludes("peer-cert-allowed-cn", "peer-cert-allowed-hostname");
    }

    let only_tls_1_3 = line.value("tls-min-version") == Some("TLS1.3");
    if only_tls_1_3 && line.value("tls-max-version") == Some("TLS1.2") {
        context.reject(
            &[line.last("tls-min-version"), line.last("tls-max-version")],
            "`--tls-min-version` is higher than `--tls-max-version`",
        );
    }
    if only_tls_1_3 && line.last("cipher-suites").is_some() {
        let culprits = [line.last("cipher-suites"), line.last("tls-min-version")];
        if let Some(problem) =
            context.reject(&culprits, "cipher suites can't be chosen when only TLS 1.3 is allowed")
        {
            problem.help("remove `--cipher-suites`");
        }
    } else if let Some((one, suites)) = list(line, "cipher-suites") {
        cipher_suites(context, one, &suites);
    }
}

/// The flag, if any of its URLs is served over TLS.
fn serving_tls<'a>(line: &'a CommandLine<'a>, flag: &str) -> Option<&'a FlagUse<'a>> {
    let is_secure = |url: &str| ["https:", "unixs:"].iter().any(|scheme| url.trim().starts_with(scheme));
    line.last(flag).filter(|one| (!one.is_known || urls::is_list(one)) && one.value.split(',').any(is_secure))
}

/// `prefix` starts the names of the flags for this side's certificate.
fn certificate(context: &mut RuleContext, listen: &str, prefix: &str) {
    let line = context.line;
    let Some(urls) = serving_tls(line, listen) else { return };
    let files = [format!("{prefix}cert-file"), format!("{prefix}key-file")];
    let missing: Vec<&String> = files.iter().filter(|flag| line.is_missing(flag)).collect();
    let reason = match missing[..] {
        [one] => format!("`--{listen}` has a TLS URL, which needs `--{one}`"),
        [cert, key] if line.boolean(&format!("{prefix}auto-tls")) == Some(false) => {
            format!("`--{listen}` has a TLS URL, which needs `--{cert}` and `--{key}`")
        }
        _ => return,
    };
    context.reject(&[line.last(missing[0]), Some(urls)], &reason);
}

fn cipher_suites(context: &mut RuleContext, one: &FlagUse, suites: &[&str]) {
    // etcd and Kubernetes both take the names that Go has.
    let server = Program::new(Component::ApiServer, context.minor());
    if let Some(unknown) = suites.iter().find(|suite| server.name(NameKind::Cipher, suite).is_err()) {
        let near = nearest(unknown, server.names(NameKind::Cipher).map(|known| known.name));
        let reason = format!("{} in `--cipher-suites` is not a cipher suite", quote(unknown));
        if let (Some(problem), Some(near)) = (context.reject(&[Some(one)], &reason), near) {
            problem.help(format!("did you mean `{near}`?")).remedy(Remedy::replace(
                one.value_span,
                unknown,
                near,
            ));
        }
        return;
    }
    let line = context.line;
    let http = if line.is_missing("listen-client-http-urls") {
        "listen-client-urls"
    } else {
        "listen-client-http-urls"
    };
    if serving_tls(line, http).is_some()
        && !suites.iter().any(|suite| FOR_HTTP2.contains(suite))
        && let Some(problem) =
            context.reject(&[Some(one)], "`--cipher-suites` lacks the suite that HTTP/2 requires")
    {
        problem.help(format!("add `{}` or `{}`", FOR_HTTP2[0], FOR_HTTP2[1]));
    }
}
