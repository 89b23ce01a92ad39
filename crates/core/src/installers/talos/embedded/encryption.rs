//! The EncryptionConfiguration, from its document of 1.14 or from the two secrets of the main document.

use super::{Files, list_under, with_header};
use crate::base::Span;
use crate::base::go::text::decode_base64;
use crate::installers::talos::decode::map_children;
use crate::installers::talos::kinds::ENCRYPTION_FILE;
use crate::syntax::edit::spell::{list, map, string};
use crate::syntax::{Entry, Node};

impl Files<'_, '_> {
    pub fn encryption(&mut self) {
        let config = self.config;
        let fields = config.at("KubeEtcdEncryptionConfig.config");
        if fields.is_map() {
            return self.of_server(
                &with_header(&with_hidden_keys(fields), ENCRYPTION_FILE, config.is_excerpt),
                None,
            );
        }
        let (mut providers, mut place) = (Vec::new(), Span::NONE);
        for (provider, name) in [("secretbox", "key2"), ("aescbc", "key1")] {
            let secret = config.at(&format!("cluster.{provider}EncryptionSecret"));
            if secret.text().is_some() {
                let key = Node::map(
                    secret.key,
                    [("name", Node::string(secret.key, name)), ("secret", secret.clone())],
                );
                providers
                    .push(Node::map(secret.key, [(provider, list_under("keys", vec![key], secret.key))]));
                place = place.or(secret.key);
            }
        }
        if place.is_none() || !config.is_whole {
            return;
        }
        providers.push(Node::map(place, [("identity", map([]))]));
        let resources =
            Node::map(place, [("resources", list([string("secrets")])), ("providers", list(providers))]);
        let fields = with_hidden_keys(&list_under("resources", vec![resources], place));
        self.load_default(&with_header(&fields, ENCRYPTION_FILE, false));
    }
}

/// Puts a placeholder wherever a key was stripped.
fn with_hidden_keys(node: &Node) -> Node {
    map_children(node, &mut |name, child| {
        Some(match name {
            "keys" => map_children(child, &mut |_, key| Some(with_hidden_secret(key))),
            _ => with_hidden_keys(child),
        })
    })
}

fn with_hidden_secret(key: &Node) -> Node {
    let secret = key.get("secret");
    let length = secret.text().and_then(decode_base64).map(|bytes| bytes.len());
    if !key.is_map() || secret.is_unknown() || matches!(length, Some(16 | 24 | 32)) {
        return key.clone();
    }
    let hidden = Entry::new("secret", Node::string(secret.key.or(key.key), "<secret>"));
    let others = key.entries().iter().filter(|entry| &*entry.name != "secret").cloned();
    Node { key: key.key, ..Node::of_entries(key.span, others.chain([hidden]).collect()) }
}
