//! The kubelet's own server, and its tracing.

use crate::base::go::net::is_grpc_target;
use crate::catalog::{Absence, NameKind};
use crate::diagnostic::wording::quote;
use crate::rules::settings::Settings;

pub fn check(settings: &mut Settings) {
    check_tls(settings);
    check_certificate(settings);
    let tracing = settings.get("tracing");
    if tracing.is_present() && settings.needs_gate(&tracing, "KubeletTracing") {
        settings.within(&tracing.get("samplingRatePerMillion"), 0..=1_000_000);
        let requirement = "must be `host:port`, or a URL with the scheme `dns`, `unix` or `unix-abstract`";
        settings.require_text(&tracing.get("endpoint"), is_grpc_target, requirement);
    }
}

fn check_tls(settings: &mut Settings) {
    if settings.get("tlsMinVersion").is_set() == Some(true) {
        settings.listed_value("tlsMinVersion");
    }
    let program = settings.program;
    for suite in settings.get("tlsCipherSuites").items() {
        if let Some(name) = suite.text()
            && program.name(NameKind::Cipher, name).is_err_and(|absence| absence != Absence::Unsure)
        {
            let reason = format!("1.{} has no cipher suite {}", program.minor, quote(name));
            settings.reject_name(
                &suite,
                name,
                &reason,
                program.names(NameKind::Cipher).map(|known| known.name),
            );
        }
    }
    let curves = settings.get("tlsCurvePreferences").items();
    curves.iter().for_each(|curve| settings.within(curve, 1..=65535));
    settings.unique(&curves, "curve");
}

fn check_certificate(settings: &mut Settings) {
    let bootstrap = settings.get("serverTLSBootstrap");
    if bootstrap.boolean() == Some(true) {
        settings.needs_gate(&bootstrap, "RotateKubeletServerCertificate");
    }
    if bootstrap.boolean() == Some(false) && settings.get("enableServer").boolean() == Some(true) {
        let (certificate, key) = (settings.get("tlsCertFile"), settings.get("tlsPrivateKeyFile"));
        for (file, partner) in [(&certificate, &key), (&key, &certificate)] {
            if file.is_set() == Some(true) {
                settings.needs(file, partner);
            }
        }
    }
}
