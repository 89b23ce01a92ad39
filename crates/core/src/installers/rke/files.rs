//! The encryption config and the audit policy that RKE writes for the API server.

use std::rc::Rc;

use super::Cluster;
use crate::base::{Component, Sources};
use crate::diagnostic::{Code, Problems, Remedy};
use crate::model::{Context, Document, Invocation, Rendered, header};
use crate::rules::files;
use crate::rules::files::kinds::{AUDIT_POLICY, ENCRYPTION};
use crate::schema::{Consumer, Scalars};
use crate::syntax::{Entry, Excerpt, Node, Value, yaml};

/// RKE decodes each file and writes it again.
const REWRITTEN: Consumer = Consumer {
    rejects: "the cluster will not come up",
    scalars: Scalars::Kubernetes,
    on_duplicate_map: None,
    has_fixed_schema: false,
    ..super::CONSUMER
};

pub fn check(cluster: &Cluster, context: &mut Context, servers: &[Invocation]) -> Rendered {
    let mut rendered = Rendered::default();
    let service = cluster.service(Component::ApiServer);
    let (enabled, custom) = (
        service.at("secrets_encryption_config.enabled"),
        service.at("secrets_encryption_config.custom_config"),
    );
    let is_read = cluster.switch(enabled) == Some(true) || enabled.is_unknown();
    if !is_read && !cluster.partial && (custom.is_map() || custom.set_text().is_some()) {
        context.problems.at(
            Code::IgnoredField,
            custom,
            "nothing is encrypted, because `enabled` is not `true`",
        );
    }
    let policy = service.at("audit_log.configuration.policy");
    for (field, kind, is_read) in [(custom, &ENCRYPTION, is_read), (policy, &AUDIT_POLICY, true)] {
        let Some(root) = content(cluster, &context.sources, &mut context.problems, field) else { continue };
        let root = if *kind == ENCRYPTION { in_lower_case(&root) } else { root };
        let mut entries = root.entries().to_vec();
        for (name, value) in [("apiVersion", &*format!("{}/v1", kind.group)), ("kind", kind.name)] {
            let given = header(&root, name);
            if cluster.is_terraform() && given.is_null() {
                let message = format!(
                    "{} will reject this file, because this document is missing `{name}: {value}`",
                    cluster.installer
                );
                context.problems.at(Code::InvalidValue, field, message);
            } else if !cluster.is_terraform()
                && *kind == ENCRYPTION
                && given.is_written()
                && cluster.target.minor() >= 31
            {
                let message = format!(
                    "RKE writes `{name}` too, and from 1.31 kube-apiserver rejects a file that contains it twice"
                );
                let problem = context.problems.at(Code::SuspiciousValue, given, message);
                problem
                    .note("this is based on RKE's source code up to 1.7")
                    .help("delete this line")
                    .remedy(Remedy::Delete(given.key, "RKE writes this field itself"));
            }
            entries.extend(given.is_null().then(|| Entry::new(name, Node::string(field.key, value))));
        }
        let document = Document {
            partial: cluster.partial,
            ..Document::new(kind, Node { value: Value::Map(Rc::new(entries)), ..root })
        };
        rendered.append(files::check_as(context, &document, cluster.target, servers, is_read, REWRITTEN));
    }
    rendered
}

/// The file's content, which is a nested map in `cluster.yml` and a string in Terraform.
pub fn content(cluster: &Cluster, sources: &Sources, problems: &mut Problems, field: &Node) -> Option<Node> {
    if !cluster.is_terraform() {
        return field.is_map().then(|| field.clone());
    }
    let encoded = cluster.encoded.get(&field.span).cloned();
    let root = encoded.or_else(|| {
        field.set_text()?;
        yaml::parse(&Excerpt::inside(field, sources), problems).documents.into_iter().next()
    });
    root.filter(Node::is_map)
}

/// RKE matches the keys of `custom_config` case-insensitively.
pub fn in_lower_case(node: &Node) -> Node {
    let entry = |entry: &Entry| {
        let name = entry.name.to_lowercase().replace("apiversion", "apiVersion");
        Entry { name: name.into(), node: in_lower_case(&entry.node), ..entry.clone() }
    };
    let value = match &node.value {
        Value::Map(entries) => Value::Map(Rc::new(entries.iter().map(entry).collect())),
        Value::List(items) => Value::List(Rc::new(items.iter().map(in_lower_case).collect())),
        other => other.clone(),
    };
    Node { value, ..node.clone() }
}
