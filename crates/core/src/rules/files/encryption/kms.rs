//! A KMS provider. Version 1 needs a feature gate.

use indoc::indoc;

use crate::base::go;
use crate::base::go::net::Url;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Remedy};
use crate::rules::files::{FileValidator, Server};
use crate::syntax::Node;

pub fn validate(validator: &mut FileValidator, kms: &Node, server: &Server) {
    let (version, cache) = (kms.get("apiVersion"), kms.get("cachesize"));
    validator.one_of(version, "apiVersion", &["v1", "v2"]);
    let (name, endpoint) = (validator.required(kms, "name"), validator.required(kms, "endpoint"));
    let is_socket = |text: &str| Url::parse(text).is_some_and(|url| url.scheme == "unix");
    validator.require(endpoint, is_socket, "`endpoint` must be a `unix://` URL");
    validator.require(
        kms.get("timeout"),
        |text| go::duration(text).is_none_or(|time| time > 0),
        "`timeout` must be greater than zero",
    );
    if version.is("v2") {
        validator.require(
            name,
            |name| !name.contains(':'),
            "the name of a KMS v2 provider must not contain `:`",
        );
        if !cache.is_null() {
            validator
                .reject(cache, "KMS v2 does not support `cachesize`")
                .remedy(Remedy::Delete(cache.key, "KMS v2 has no cache size"));
        }
    } else if version.text_or("v1") == "v1" && (version.is_written() || !validator.has_unknown_field(kms)) {
        if cache.integer() == Some(0) {
            validator.reject(cache, "`cachesize` must not be 0").help("a negative value turns the cache off");
        }
        // The gate was on by default until then.
        if server.minor() < 29 {
            return;
        }
        let help = "if the plugin supports v2, write `apiVersion: v2`";
        if server.has_gate_off("KMSv1") && !validator.partial {
            let reason = "this is a KMS v1 provider, which needs the feature gate `KMSv1=true`";
            validator.reject(version.or(kms), reason).help(help);
        } else if !server.has_gate_on("KMSv1") {
            let message = format!(
                "{} is a KMS v1 provider, so kube-apiserver will not start without the feature gate `KMSv1=true`",
                name.set_text().map_or("this".to_owned(), quote)
            );
            let problem = validator.problems.at(Code::NeedsFeatureGate, version.or(kms), message);
            problem.help(help);
        }
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "This needs a feature gate that the input doesn't turn on. A `kms` provider without `apiVersion` \
        is v1, which needs `KMSv1=true`.",
    bad: indoc! {r#"
        apiVersion: apiserver.config.k8s.io/v1
        kind: EncryptionConfiguration
        resources:
        - resources: [secrets]
          providers:
          - kms: {name: vault, endpoint: "unix:///run/kms.sock"}
    "#},
    good: indoc! {r#"
        apiVersion: apiserver.config.k8s.io/v1
        kind: EncryptionConfiguration
        resources:
        - resources: [secrets]
          providers:
          - kms: {apiVersion: v2, name: vault, endpoint: "unix:///run/kms.sock"}
    "#},
};
