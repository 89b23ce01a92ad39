//! EgressSelectorConfiguration: how the API server reaches each network.

use std::collections::HashMap;

use super::{FileValidator, Server, paths, text_of};
use crate::base::go::net::Url;
use crate::syntax::Node;

pub fn validate(validator: &mut FileValidator, config: &Node, server: &Server) {
    let mut seen = HashMap::new();
    for selection in config.get("egressSelections").items() {
        let name = validator.required(selection, "name");
        // `master` is the old name. Unlike the others, it must be in lower case.
        let network =
            text_of(name).map(|text| if text == "master" { "controlplane" } else { text }.to_lowercase());
        match network {
            Some(network) if !matches!(&*network, "controlplane" | "cluster" | "etcd") => {
                validator.reject(name, "`name` must be `controlplane`, `cluster` or `etcd`");
            }
            Some(network) => {
                if let Some(earlier) = seen.insert(network.clone(), name.key) {
                    let reason = format!("the selection `{network}` appears twice");
                    validator.reject(name, &reason).related(earlier, "first here");
                }
            }
            None => {}
        }
        let settings = validator.section(selection, "connection");
        connection(validator, settings, server);
    }
}

fn connection(validator: &mut FileValidator, connection: &Node, server: &Server) {
    let protocol = validator.required(connection, "proxyProtocol");
    validator.one_of(protocol, "proxyProtocol", &["Direct", "HTTPConnect", "GRPC"]);
    if protocol.is("Direct") && !connection.get("transport").is_null() {
        validator.reject(connection.get("transport"), "`transport` can't be set with `Direct`");
    }
    if !protocol.is("GRPC") && !protocol.is("HTTPConnect") {
        return;
    }
    let transport = validator.section(connection, "transport");
    let (tcp, uds) = (transport.get("tcp"), transport.get("uds"));
    if protocol.is("HTTPConnect") {
        validator.either(transport, "tcp", "uds", true);
        if uds.is_null() && tcp.is_map() {
            over_tcp(validator, tcp, server);
        }
    } else if uds.is_null() && validator.should_report_missing(transport) {
        validator
            .reject(tcp.or(transport), "`GRPC` works only over a Unix socket")
            .help("set `uds.udsName`, or use `proxyProtocol: HTTPConnect` for TCP");
    }
    if uds.is_map() {
        let socket = validator.required(uds, "udsName");
        paths::check_mounted(validator, socket, server);
    }
}

fn over_tcp(validator: &mut FileValidator, tcp: &Node, server: &Server) {
    let url = validator.required(tcp, "url");
    match text_of(url) {
        // Validation forbids `tlsConfig` with `http://`, and the dialer then reads it anyway.
        Some(text) if text.starts_with("http://") => {
            validator
                .reject(url, "it can't use a proxy over plain `http://`")
                .help("use `https://` with a `tlsConfig`, or a Unix socket");
        }
        Some(text) if !text.starts_with("https://") || Url::parse(text).is_none() => {
            validator.reject(url, "`url` must be an `https://` URL");
        }
        _ => {
            let tls = validator.section(tcp, "tlsConfig");
            validator.required(tls, "clientCert");
            validator.required(tls, "clientKey");
            for name in ["caBundle", "clientCert", "clientKey"] {
                paths::check(validator, tls.get(name), server);
            }
        }
    }
}
