//! The admission plugins' own kinds, whether they are embedded or in a file.

use crate::base::go::net::{digits, is_dns_subdomain};
use crate::rules::files::{FileValidator, Server, is_set, paths};
use crate::syntax::Node;

pub fn pod_security(validator: &mut FileValidator, config: &Node) {
    let is_minor = |text: &str| digits(text).is_some() && (text == "0" || !text.starts_with('0'));
    let is_version = |text: &str| text == "latest" || text.strip_prefix("v1.").is_some_and(is_minor);
    for mode in ["enforce", "audit", "warn"] {
        validator.one_of(config.get("defaults").get(mode), mode, &["privileged", "baseline", "restricted"]);
        let version = config.get("defaults").get(&format!("{mode}-version"));
        validator.require(version, is_version, "a version must be `latest`, or of the form `v1.34`");
    }
    let exemptions = config.get("exemptions");
    for list in ["usernames", "namespaces", "runtimeClasses"].map(|name| exemptions.get(name)) {
        validator.no_empty_items(list, "an exemption");
        validator.unique(list.items(), "exemption");
    }
    let is_namespace = |text: &str| text.len() <= 63 && !text.contains('.') && is_dns_subdomain(text);
    for namespace in exemptions.get("namespaces").items() {
        validator.require(
            namespace,
            is_namespace,
            "each item must be the name of one namespace, and not a pattern",
        );
    }
    for class in exemptions.get("runtimeClasses").items() {
        validator.require(class, is_dns_subdomain, "each item must be the name of one RuntimeClass");
    }
}

pub fn event_rate_limit(validator: &mut FileValidator, config: &Node) {
    for limit in validator.required(config, "limits").items() {
        let kind = validator.required(limit, "type");
        validator.one_of(kind, "type", &["Server", "Namespace", "User", "SourceAndObject"]);
        for name in ["qps", "burst"] {
            let field = validator.required(limit, name);
            if field.integer().is_some_and(|number| number < 1) {
                validator.reject(field, &format!("`{name}` must be at least 1"));
            }
        }
        let size = limit.get("cacheSize");
        if !kind.is("Server") && size.integer().is_some_and(|number| number < 0) {
            validator.reject(size, "`cacheSize` must not be negative");
        }
    }
}

pub fn resource_quota(validator: &mut FileValidator, config: &Node) {
    for limited in config.get("limitedResources").items() {
        validator.required(limited, "resource");
    }
}

pub fn webhooks(validator: &mut FileValidator, config: &Node, server: &Server) {
    if server.minor() < 36 {
        validator.required(config, "kubeConfigFile");
    }
    paths::check_absolute(validator, config, "kubeConfigFile", server);
    static_manifests(validator, config, server);
}

pub fn static_manifests(validator: &mut FileValidator, config: &Node, server: &Server) {
    let folder = config.get("staticManifestsDir");
    if is_set(folder) && server.minor() >= 36 {
        server.require_gate(validator, folder, "`staticManifestsDir`", "ManifestBasedAdmissionControlConfig");
        paths::check_absolute(validator, config, "staticManifestsDir", server);
    }
}
