use super::Verdict;
use crate::read::Node;

pub fn validate(verdict: &mut Verdict, config: &Node) {
    let selections = config.get("egressSelections").items();
    verdict.unique(selections.iter().map(|one| one.get("name")), "selection");
    for selection in selections {
        let is_name =
            |name: &str| matches!(&*name.to_lowercase(), "controlplane" | "master" | "cluster" | "etcd");
        let name = verdict.required(selection, "name");
        verdict.demand(name, is_name, "`name` must be `controlplane`, `cluster` or `etcd`");
        let connection = verdict.required(selection, "connection");
        let protocol = verdict.required(connection, "proxyProtocol");
        verdict.one_of(protocol, "proxyProtocol", &["Direct", "HTTPConnect", "GRPC"]);
        if protocol.is("Direct") && !connection.get("transport").is_null() {
            verdict.refuse(connection.get("transport"), "`Direct` takes no `transport`");
        } else if protocol.is("GRPC") || protocol.is("HTTPConnect") {
            verdict.required(connection, "transport");
        }
    }
}
