use super::FileValidator;
use crate::syntax::Node;

pub fn validate(validator: &mut FileValidator, config: &Node) {
    let selections = config.get("egressSelections").items();
    validator.unique(selections.iter().map(|one| one.get("name")), "selection");
    for selection in selections {
        let is_name =
            |name: &str| matches!(&*name.to_lowercase(), "controlplane" | "master" | "cluster" | "etcd");
        let name = validator.required(selection, "name");
        validator.require(name, is_name, "`name` must be `controlplane`, `cluster` or `etcd`");
        let connection = validator.required(selection, "connection");
        let protocol = validator.required(connection, "proxyProtocol");
        validator.one_of(protocol, "proxyProtocol", &["Direct", "HTTPConnect", "GRPC"]);
        if protocol.is("Direct") && !connection.get("transport").is_null() {
            validator.reject(connection.get("transport"), "`transport` can't be set with `Direct`");
        } else if protocol.is("GRPC") || protocol.is("HTTPConnect") {
            validator.required(connection, "transport");
        }
    }
}
