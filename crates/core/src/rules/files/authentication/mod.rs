//! AuthenticationConfiguration: JWT authenticators and anonymous requests.

mod anonymous;
mod certificates;
mod claims;
mod issuer;

use super::{FileValidator, Server};
use crate::syntax::Node;

pub fn validate(validator: &mut FileValidator, config: &Node, server: &Server) {
    let (authenticators, most) = match server.minor() {
        ..30 => (validator.required(config, "jwt").items(), 1),
        _ => (config.get("jwt").items(), 64),
    };
    if let Some(extra) = authenticators.get(most) {
        validator.reject(extra, &format!("this release allows at most {most} in `jwt`"));
    }
    let authenticators = &authenticators[..authenticators.len().min(most)];
    issuer::validate_all(validator, authenticators, server);
    for authenticator in authenticators {
        claims::validate(validator, authenticator, server.minor());
    }
    // Before 1.31 the field is unknown, and is reported as that.
    if config.get("anonymous").is_map() && server.minor() >= 31 {
        anonymous::validate(validator, config.get("anonymous"), server);
    }
}
