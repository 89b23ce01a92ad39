//! Reads `rancher2_cluster_v2`, whose settings are YAML in strings.

use super::cluster::{Cluster, Layer};
use crate::catalog::Target;
use crate::diagnostic::{Code, Problem, Problems, UncheckedKind};
use crate::installers::k3s::config::Config;
use crate::installers::k3s::wrappers::kinds::{ENCODED_SETTINGS, SETTINGS};
use crate::installers::k3s::wrappers::node::report_omissions;
use crate::model::{Checked, Context, Document, Invocation, Rendered};
use crate::rules::files::{self, kinds::AUDIT_POLICY};
use crate::schema::{Consumer, Scalars};
use crate::syntax::{Excerpt, Node, yaml};

pub const CONSUMER: Consumer = Consumer {
    on_duplicate: Some("Terraform silently keeps the last"),
    strict_merges: false,
    has_fixed_schema: true,
    scalars: Scalars::Hcl,
    ..Consumer::strict("Terraform will reject this file")
};

/// Adds the settings to `checked`, as documents of their own.
pub fn read<'a>(
    document: &'a Document,
    context: &mut Context,
    target: Target,
    checked: &mut Vec<Checked>,
) -> Cluster<'a> {
    let (root, config) = (&document.root, document.root.get("rke_config"));
    let misplaced = config.get("local_auth_endpoint");
    if misplaced.is_map() {
        let message = "`local_auth_endpoint` has no effect in `rke_config`";
        context.problems.at(Code::IgnoredField, misplaced, message).help("move it up to the resource");
    }
    let mut is_partial = document.partial;
    let mut settings_in = |field: &Node, name: &str| {
        let (kind, settings) = match document.encoded.get(&field.span) {
            Some(tree) => (&ENCODED_SETTINGS, tree.clone()),
            None => (&SETTINGS, parse(field, &mut is_partial, context)),
        };
        if settings.is_map() {
            checked.push(Checked {
                name: name.to_owned(),
                ..Checked::new(&Document::new(kind, settings.clone()), target)
            });
        } else if settings.is_unknown() {
            context.problems.not_checked(
                UncheckedKind::Value,
                field.key,
                format!("the settings in `{name}`, which the input does not show"),
            );
        } else if !settings.is_null() {
            let message = format!("{}, because `{name}` must be a YAML map", CONSUMER.rejects);
            context.problems.at(Code::WrongType, field, message);
        }
        settings
    };
    let global = if config.is_unknown() { config } else { config.get("machine_global_config") };
    let mut layers =
        vec![Layer { settings: settings_in(global, "machine_global_config"), selector: Node::MISSING }];
    for block in config.all("machine_selector_config") {
        let settings = match block.get("config") {
            _ if block.is_unknown() => settings_in(block, "machine_selector_config"),
            field if field.is_null() => {
                Node::map(block.key, [("protect-kernel-defaults", Node::string(block.key, "false"))])
            }
            field => settings_in(field, "machine_selector_config"),
        };
        layers.push(Layer { settings, selector: block.get("machine_label_selector") });
    }
    let roles = |pool: &'a Node| {
        ["control_plane_role", "etcd_role", "worker_role"]
            .map(|role| if pool.is_unknown() { pool } else { pool.get(role) })
    };
    Cluster {
        document,
        consumer: CONSUMER,
        name: root.get("name").known_text().or(document.label.as_deref()),
        is_provisioned: config.is_written() || document.partial,
        is_partial,
        layers,
        pools: config.all("machine_pools").map(roles).collect(),
        local_auth_endpoint: root.at("local_auth_endpoint.enabled"),
        data_dir: config.at("data_directories.k8s_distro"),
        security_template: root.get("default_pod_security_admission_configuration_template_name"),
    }
}

/// A problem with the provider's default is reported on a block that does not show it.
pub fn explain_empty_blocks(cluster: &Cluster, problems: &mut [Problem]) {
    let is_default =
        |settings: &&Node| settings.is_map() && settings.get("protect-kernel-defaults").span == settings.span;
    for block in cluster.settings().filter(is_default) {
        for problem in problems.iter_mut().filter(|problem| problem.span == block.span) {
            problem
                .note("a block without `config` means `protect-kernel-defaults: false`")
                .help("give it a `config`, or remove it");
        }
    }
}

/// A policy that `yamlencode` makes is checked as its tree, which still has its places in the text.
pub fn check_encoded_policy(
    resource: &Document,
    config: &Config,
    servers: &[Invocation],
    context: &mut Context,
) -> Rendered {
    let tree = config.set("audit-policy-file").and_then(|item| resource.encoded.get(&item.span));
    let Some(tree) = tree.filter(|tree| tree.is_map()) else { return Rendered::default() };
    files::check(context, &Document::new(&AUDIT_POLICY, tree.clone()), config.release.target, servers, true)
}

/// The first document in a string. A placeholder can stand for whole lines, so text with one may not parse.
fn parse(field: &Node, is_partial: &mut bool, context: &mut Context) -> Node {
    if field.set_text().is_none() {
        return Node::MISSING.clone();
    }
    let text = Excerpt::inside(field, &context.sources);
    if field.is_unknown() && !yaml::parse(&text, &mut Problems::default()).whole {
        return field.clone();
    }
    let parsed = yaml::parse(&text, &mut context.problems);
    *is_partial |= report_omissions(&parsed, &mut context.problems) || !parsed.whole;
    let mut roots = parsed.documents.into_iter();
    let first = roots.next();
    for root in roots.filter(|root| !root.is_null()) {
        let message = "this document has no effect, because the provider reads only the first one";
        context.problems.add(Code::IgnoredField, root.key, message).help("remove the `---` above it");
    }
    first.unwrap_or(Node::MISSING.clone())
}
