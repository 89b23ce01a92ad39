//! The nodes: their names, their roles, and whether any runs etcd.

use std::collections::HashMap;

use super::Validator;
use crate::base::Component;
use crate::base::go::net;
use crate::diagnostic::wording::quote;
use crate::syntax::Node;

impl Validator<'_> {
    pub(super) fn nodes(&mut self) {
        let (mut addresses, mut names) = (HashMap::new(), HashMap::new());
        for node in self.cluster.nodes() {
            for field in ["address", "user", "role"] {
                if self.lacks(node, field) {
                    self.reject(node, &format!("this node has no `{field}`"));
                }
            }
            for role in node.get("role").items() {
                self.one_of(role, "a role", &["controlplane", "etcd", "worker"]);
            }
            let (address, own_name) = (node.get("address"), node.get("hostname_override"));
            let name = if own_name.set_text().is_some() { own_name } else { address };
            let same_address = address.known_text().and_then(|text| addresses.insert(text, address.key));
            let same_name = name.known_text().and_then(|text| names.insert(text.to_lowercase(), name.key));
            let repeat = match same_address {
                Some(earlier) => Some((address, "`address`", earlier)),
                None => same_name.map(|earlier| (name, "host name", earlier)),
            };
            if let Some((field, what, earlier)) = repeat {
                self.reject(field, &format!("two nodes have the {what} {}", quote(field.text_or(""))))
                    .related(earlier, "first here");
            }
            self.host_name(name, own_name.set_text().is_some());
        }
        if !self.cluster.partial && !self.cluster.is_terraform() {
            self.etcd_members();
        }
    }

    fn host_name(&mut self, field: &Node, is_override: bool) {
        if field.known_text().is_none_or(|name| net::is_dns_subdomain(&name.to_lowercase())) {
            return;
        }
        if is_override {
            self.reject(field, "`hostname_override` must be a DNS name");
        } else if !self.cluster.partial {
            self.reject(field, "this address becomes the node's name, which must be a DNS name")
                .help("set `hostname_override`");
        }
    }

    fn etcd_members(&mut self) {
        let cluster = self.cluster;
        let (service, nodes) = (cluster.service(Component::Etcd), cluster.root.get("nodes"));
        let urls = service.get("external_urls");
        let hides_roles = |node: &Node| node.is_unknown() || node.get("role").contains_unknown();
        if nodes.is_unknown() || cluster.nodes().any(hides_roles) || urls.is_unknown() {
            return;
        }
        let has_member =
            cluster.nodes().any(|node| node.get("role").items().iter().any(|role| role.is("etcd")));
        match (has_member, urls.items().is_empty()) {
            (false, true) => {
                _ = self.reject(nodes, "no node has the role `etcd`, and there are no `external_urls`")
            }
            (true, false) => {
                _ = self.reject(urls, "`external_urls` can't be combined with nodes with the role `etcd`")
            }
            _ => {}
        }
    }
}
