//! TracingConfiguration.

use super::FileValidator;
use crate::base::go::net::Url;
use crate::syntax::Node;

pub fn validate(validator: &mut FileValidator, config: &Node) {
    validator.within(config.get("samplingRatePerMillion"), "samplingRatePerMillion", 0..=1_000_000);
    validator.require(
        config.get("endpoint"),
        is_grpc_target,
        "`endpoint` must be `HOST:PORT`, or a URL with the scheme `dns`, `unix` or `unix-abstract`",
    );
}

fn is_grpc_target(text: &str) -> bool {
    let url = if text.contains("//") { text.to_owned() } else { format!("dns://{text}") };
    Url::parse(&url).is_some_and(|url| matches!(&*url.scheme, "dns" | "unix" | "unix-abstract"))
}
