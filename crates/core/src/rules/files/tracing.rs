//! TracingConfiguration.

use super::FileValidator;
use crate::base::go::net::is_grpc_target;
use crate::syntax::Node;

pub fn validate(validator: &mut FileValidator, config: &Node) {
    validator.within(config.get("samplingRatePerMillion"), "samplingRatePerMillion", 0..=1_000_000);
    validator.require(
        config.get("endpoint"),
        is_grpc_target,
        "`endpoint` must be `HOST:PORT`, or a URL with the scheme `dns`, `unix` or `unix-abstract`",
    );
}
