//! AuthenticationConfiguration: JWT authenticators and anonymous requests.

mod certificates;
mod claims;
mod issuer;

use super::{FileValidator, Server};
use crate::diagnostic::Remedy;
use crate::syntax::Node;

pub fn validate(validator: &mut FileValidator, config: &Node, server: &Server) {
    let (authenticators, most) = match server.minor() {
        ..30 => (validator.required(config, "jwt").items(), 1),
        _ => (config.get("jwt").items(), 64),
    };
    if let Some(extra) = authenticators.get(most) {
        validator.reject(extra, &format!("this release allows at most {most} in `jwt`"));
    }
    issuer::validate_all(validator, authenticators, server);
    for authenticator in authenticators {
        claims::validate(validator, authenticator, server.minor());
    }
    // Before 1.31 the field is unknown, and is reported as that.
    if config.get("anonymous").is_map() && server.minor() >= 31 {
        anonymous(validator, config.get("anonymous"), server);
    }
}

fn anonymous(validator: &mut FileValidator, anonymous: &Node, server: &Server) {
    server.require_gate(validator, anonymous, "`anonymous`", "AnonymousAuthConfigurableEndpoints");
    if let Some(flag) = server.line.as_ref().and_then(|line| line.last("anonymous-auth")) {
        validator
            .reject(
                anonymous,
                "`anonymous` in this file and the flag `--anonymous-auth` are mutually exclusive",
            )
            .related(flag.arg.name_span, "the flag is set here")
            .help("remove the flag, or this section");
    }
    let (enabled, conditions) = (anonymous.get("enabled"), anonymous.get("conditions"));
    let is_off =
        enabled.boolean() == Some(false) || enabled.is_null() && validator.should_report_missing(anonymous);
    if is_off && !conditions.items().is_empty() {
        validator.reject(conditions, "`conditions` needs `enabled: true`").remedy =
            enabled.text().map(|text| Remedy::replace(enabled.span, text, "true"));
    }
}
