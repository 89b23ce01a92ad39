//! A ClusterConfiguration's `etcd`.

use super::{is_empty, reject, require_absolute, require_each};
use crate::base::go::net::Url;
use crate::diagnostic::{Code, Problems};
use crate::installers::kubeadm::Machine;
use crate::syntax::Node;

pub fn check(etcd: &Node, problems: &mut Problems) {
    let (local, external) = (etcd.get("local"), etcd.get("external"));
    if !local.is_null() && !external.is_null() {
        reject(problems, external, "etcd can't be both `local` and `external`")
            .related(local.key, "the other one");
    }
    require_absolute(problems, local, "dataDir");
    let files = ["caFile", "certFile", "keyFile"];
    files.iter().for_each(|field| require_absolute(problems, external, field));
    let [ca, cert, key] = files.map(|field| external.get(field).set_text().is_some());
    if cert != key {
        reject(problems, external, "`certFile` and `keyFile` must be set together");
    } else if cert && !ca {
        reject(problems, external, "`certFile` and `keyFile` need `caFile`");
    }

    let has_scheme = |text: &str| Url::parse(text).is_some_and(|url| !url.scheme.is_empty());
    let is_https = |text: &str| Url::parse(text).is_some_and(|url| url.scheme == "https");
    if ca || cert || key {
        let reason = "an endpoint with certificates must be an `https://` URL";
        require_each(problems, external.get("endpoints"), is_https, reason);
    } else {
        require_each(problems, external.get("endpoints"), has_scheme, "an endpoint must be a URL");
    }
    require_each(problems, external.get("httpEndpoints"), has_scheme, "an endpoint must be a URL");
}

pub fn has_endpoints(machine: &Machine, problems: &mut Problems) {
    let external = machine.cluster.at("etcd.external");
    let endpoints = external.get("endpoints");
    if !external.is_map() || !is_empty(endpoints) || machine.partial && !endpoints.is_written() {
        return;
    }
    let (field, help) = (endpoints.or(external), "list etcd's client URLs in `endpoints`");
    if machine.target.minor() >= 35 {
        reject(problems, field, "`etcd.external` needs at least one endpoint").help(help);
    } else if machine.cluster.written("apiServer.extraArgs").last("etcd-servers").is_none() {
        // An etcd provider of Cluster API, or a patch, may supply them.
        let message = "kube-apiserver will not start unless something else fills in etcd's endpoints";
        problems.at(Code::SuspiciousValue, field, message).help(help);
    }
}
