//! Copies a provider's fields to the settings, and reports those that it never reads.

use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Problems};
use crate::installers::cluster_api::CONSUMER;
use crate::installers::cluster_api::render::network_of;
use crate::installers::k3s::config::Config;
use crate::installers::k3s::file::as_typed;
use crate::installers::k3s::settings::{self, Takes};
use crate::model::Document;
use crate::syntax::{Entry, Node};

/// `table` has words of the form `FIELD=SETTING`, where the field is a dotted path below `section`.
pub fn copy(config: &mut Config, section: &Node, table: &str, problems: &mut Problems) {
    let mut entries = Vec::new();
    for (path, name) in table.split(' ').filter_map(|row| row.split_once('=')) {
        let (parent, field) = path.rsplit_once('.').unwrap_or(("", path));
        let (owner, node) = (section.at(parent), section.at(path));
        for entry in owner.entries().iter().filter(|entry| entry.node.key != node.key) {
            if nearest(&entry.name, [field]).is_some() {
                config.discard(name, as_typed(&entry.node), &format!("only the last `{field}` is read"));
            }
        }
        let is_list = settings::find(name).is_some_and(|setting| setting.takes == Takes::List);
        // The schema has reported a wrong type, so each value counts as the text that it should be.
        let text = |one: &Node| Node { key: one.key, ..Node::string(one.span, one.text_or("")) };
        let value = match node.set_text() {
            _ if name.contains("-extra-") => {
                let separator = if name.ends_with("-env") { '=' } else { ':' };
                Node::list(node.span, node.surviving().map(|entry| joined(entry, separator)).collect())
            }
            // The provider leaves out what is empty or false.
            Some(_) if node.boolean() == Some(false) => continue,
            Some(_) if node.boolean() == Some(true) && !is_list => Node::string(node.span, "true"),
            Some(_) if node.is_unknown() || !name.ends_with("-arg") => text(node),
            _ if is_list && node.is_list() => {
                let (scalars, others): (Vec<_>, Vec<_>) =
                    node.items().iter().partition(|item| item.text().is_some());
                for item in others.iter().filter(|item| item.is_null()) {
                    let message = format!("{}, because an item of `{field}` is empty", CONSUMER.rejects);
                    problems.at(Code::WrongType, *item, message).is_before_boot = true;
                }
                config.discard(name, others.into_iter().flat_map(as_typed).collect(), "it is not text");
                Node::list(node.span, scalars.into_iter().map(text).collect())
            }
            _ => {
                config.discard(name, as_typed(node), &format!("`{field}` must be a list"));
                continue;
            }
        };
        if value.text().is_some() || !value.items().is_empty() {
            entries.push(Entry::new(name, Node { key: node.key, ..value }));
        }
    }
    config.read_file(&Node::of_entries(section.span, entries), problems);
}

fn joined(entry: &Entry, separator: char) -> Node {
    Node::string(entry.node.key, &format!("{}{separator}{}", entry.name, entry.node.text_or("")))
}

/// `provider` completes "because", and `paths` are dotted paths below `section`.
pub fn report_unread(section: &Node, paths: &str, provider: &str, problems: &mut Problems) {
    for path in paths.split(' ') {
        let field = section.at(path);
        if field.children().next().is_some() || field.set_text().is_some() && field.boolean() != Some(false) {
            problems.at(
                Code::IgnoredField,
                field,
                format!("`{path}` has no effect, because {provider} never reads it"),
            );
        }
    }
}

/// Reports what the Cluster says about its network, and its servers don't get.
pub fn report_unused_network(config: &Config, cluster: &Document, problems: &mut Problems) {
    let network = network_of(&cluster.root);
    let fields = [
        (&network.pod_subnet, "cluster-cidr", "10.42.0.0/16", "clusterCidr"),
        (&network.service_subnet, "service-cidr", "10.43.0.0/16", "serviceCidr"),
        (&network.dns_domain, "cluster-domain", "cluster.local", "clusterDomain"),
    ];
    // The RKE2 provider does pass on the two ranges.
    let (skipped, provider) =
        if config.release.is_rke2() { (2, super::rke2::NAME) } else { (0, super::k3s::NAME) };
    for (field, name, default, own_field) in fields.into_iter().skip(skipped) {
        let parts = config.parts(name);
        let used = if parts.is_empty() {
            default.to_owned()
        } else {
            Vec::from_iter(parts.iter().map(|part| part.0)).join(",")
        };
        let is_sure = !config.is_partial && parts.iter().all(|(_, item)| item.is_known());
        if is_sure && field.known_text().is_some_and(|wanted| wanted != used) {
            let message =
                format!("the cluster will use {}, because {provider} does not read this field", quote(&used));
            problems
                .at(Code::IgnoredField, field, message)
                .help(format!("set `serverConfig.{own_field}` in the control plane too"));
        }
    }
}
