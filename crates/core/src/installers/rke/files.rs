//! The encryption config and the audit policy that RKE writes for the API server.

use std::rc::Rc;

use super::Cluster;
use crate::base::Component;
use crate::diagnostic::{Code, Remedy};
use crate::model::{Context, Document, Invocation, Kind, Rendered, header};
use crate::rules::files;
use crate::schema::Consumer;
use crate::syntax::{Entry, Excerpt, Node, Value, yaml};

const ENCRYPTION: [&str; 2] = ["apiserver.config.k8s.io/v1", "EncryptionConfiguration"];
const POLICY: [&str; 2] = ["audit.k8s.io/v1", "Policy"];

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
    for (field, names, is_read) in
        [(custom, ENCRYPTION, is_read), (service.at("audit_log.configuration.policy"), POLICY, true)]
    {
        let (Some(root), Some(kind)) = (content(cluster, context, field), Kind::named(names[1])) else {
            continue;
        };
        let root = if names == ENCRYPTION { in_lower_case(&root) } else { root };
        let mut entries = root.entries().to_vec();
        for (name, value) in ["apiVersion", "kind"].into_iter().zip(names) {
            let given = header(&root, name);
            if cluster.is_terraform() && given.is_null() {
                let message =
                    format!("{}, because this document lacks `{name}: {value}`", Consumer::TERRAFORM.refuses);
                context.problems.at(Code::InvalidValue, field, message);
            } else if !cluster.is_terraform()
                && names == ENCRYPTION
                && given.is_written()
                && cluster.target.minor() >= 31
            {
                let message = format!(
                    "RKE writes `{name}` too, and from 1.31 kube-apiserver refuses a file that holds it twice"
                );
                let problem = context.problems.at(Code::SuspiciousValue, given, message);
                problem
                    .note("this was read in RKE up to 1.7")
                    .help("delete this line")
                    .remedy(Remedy::Delete(given.key));
            }
            entries.extend(given.is_null().then(|| Entry::new(name, Node::string(field.key, value))));
        }
        let document = Document {
            partial: cluster.partial,
            ..Document::new(kind, Node { value: Value::Map(Rc::new(entries)), ..root })
        };
        rendered.append(files::check_as(
            context,
            &document,
            cluster.target,
            servers,
            is_read,
            Consumer::RKE_FILE,
        ));
    }
    rendered
}

/// A nested map in `cluster.yml`, and text in Terraform.
fn content(cluster: &Cluster, context: &mut Context, field: &Node) -> Option<Node> {
    if !cluster.is_terraform() {
        return field.is_map().then(|| field.clone());
    }
    let encoded = cluster.encoded.get(&field.span).cloned();
    let root = encoded.or_else(|| {
        field.set_text()?;
        yaml::parse(&Excerpt::inside(field, &context.sources), &mut context.problems)
            .documents
            .into_iter()
            .next()
    });
    root.filter(Node::is_map)
}

/// RKE takes the keys of `custom_config` in any letter case.
fn in_lower_case(node: &Node) -> Node {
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
