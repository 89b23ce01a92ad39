//! A template as the management cluster stores it, which is what patches are applied to.

use super::parent_of;
use crate::base::Span;
use crate::installers::cluster_api::kinds::{self, config_spec_path};
use crate::model::{Document, header};
use crate::syntax::Node;
use crate::syntax::patch::json::{self, Operation};

/// v1beta1's Go types always write these, if only as `{}`, once their section is there.
const ALWAYS_WRITTEN: [(&str, &[&str]); 3] = [
    ("clusterConfiguration", &["apiServer", "controllerManager", "scheduler", "etcd", "dns", "networking"]),
    ("initConfiguration", &["nodeRegistration", "localAPIEndpoint"]),
    ("joinConfiguration", &["nodeRegistration", "discovery"]),
];

/// Up to v1.10, a webhook gave each control plane template a strategy.
const DEFAULTED: [&str; 2] =
    ["/spec/template/spec/rolloutStrategy", "/spec/template/spec/rolloutStrategy/rollingUpdate"];

pub fn root(template: &Document) -> Node {
    let mut root = template.root.clone();
    if !header(&root, "apiVersion").text_or("").ends_with("/v1beta1") {
        return root;
    }
    let spec = config_spec_path(template).unwrap_or_default().replace('.', "/");
    let written = ALWAYS_WRITTEN
        .iter()
        .flat_map(|(section, fields)| fields.iter().map(move |field| (section, field)))
        .map(|(section, field)| format!("/{spec}/{section}/{field}"));
    let defaulted = DEFAULTED.into_iter().filter(|_| kinds::is_control_plane(template)).map(str::to_owned);
    for path in written.chain(defaulted) {
        if json::get(&root, parent_of(&path)).is_some_and(Node::is_map)
            && json::get(&root, &path).is_none_or(Node::is_null)
        {
            _ = json::apply(&mut root, &path, Operation::Add(Node::of_entries(Span::NONE, Vec::new())));
        }
    }
    root
}
