//! The authorizers, with those that Talos adds, as one AuthorizationConfiguration.

use super::{DROPPED, Files, list_under, with_header};
use crate::base::Component;
use crate::diagnostic::Code;
use crate::installers::talos::decode::map_children;
use crate::rules::files::REJECTS;
use crate::rules::files::kinds::AUTHORIZATION;
use crate::schema::Consumer;
use crate::syntax::Node;

impl Files<'_, '_> {
    pub fn authorization(&mut self) {
        let config = self.config;
        let entries = config.at("cluster.apiServer.authorizationConfig").items().iter();
        let field = |name: &str, node: &Node| {
            (matches!(name, "name" | "type") || name == "webhook" && !node.entries().is_empty())
                .then(|| node.clone())
        };
        // Talos refuses any other type, so the API server never sees it.
        let is_passed_on = |entry: &&Node| {
            entry.get("type").known_text().is_none_or(|name| matches!(name, "Node" | "RBAC" | "Webhook"))
        };
        let mut authorizers: Vec<Node> = entries
            .chain(config.all("KubeAuthorizerConfig"))
            .filter(is_passed_on)
            .map(|entry| map_children(entry, &mut { field }))
            .collect();
        let server = config.at("KubeAPIServerConfig").get("kind");
        let is_complete = config.is_whole && server.is_written();
        let is_default = authorizers.is_empty() && !is_complete;
        let is_hidden =
            server.is_written() || config.at("cluster.apiServer.authorizationConfig").is_unknown();
        if is_default && (is_hidden || self.flag_for(&AUTHORIZATION).is_none()) {
            return;
        }
        let place = authorizers.first().unwrap_or(server).key.or(config.place);
        let is_partial = config.is_excerpt
            || authorizers.iter().any(|one| one.span.is_none())
            || !config.is_whole && config.all("KubeAuthorizerConfig").next().is_some();
        for (at, of_type) in ["Node", "RBAC"].into_iter().enumerate() {
            if authorizers.iter().any(|one| one.get("type").is(of_type)) {
                continue;
            }
            if !is_complete {
                let text = |text: &str| Node::string(place, text);
                let added =
                    Node::map(place, [("type", text(of_type)), ("name", text(&of_type.to_lowercase()))]);
                authorizers.insert(at, added);
            } else if !authorizers.is_empty() {
                let message = format!("there will be no `{of_type}` authorizer, which the cluster relies on");
                let problem = self.context.problems.at(Code::DefaultReplaced, server, message);
                problem.help(format!("add a KubeAuthorizerConfig with `type: {of_type}`"));
            }
        }
        let is_alpha = config.target(Component::ApiServer, self.context).minor() < 30;
        let version =
            if is_alpha { "apiserver.config.k8s.io/v1alpha1" } else { "apiserver.config.k8s.io/v1beta1" };
        let document = with_header(
            &list_under("authorizers", authorizers, place),
            (&AUTHORIZATION, version),
            is_partial,
        );
        match is_default {
            true => self.load_default(&document),
            false => {
                self.of_server(&document, Some(Consumer { on_unknown: DROPPED, ..Consumer::strict(REJECTS) }))
            }
        }
    }
}
