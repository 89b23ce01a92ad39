//! What Cluster API's webhooks reject in addition to the CRDs, and what it accepts but then drops.

mod config_spec;
mod control_plane;

use super::CONSUMER;
use super::kinds::{self, config_spec_path};
use crate::base::Version;
use crate::base::go::label;
use crate::catalog::Target;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problem, Problems};
use crate::model::{Checked, Context, Document};
use crate::schema::Consumer;
use crate::syntax::scalar::Scalar;
use crate::syntax::{Node, placeholder};

pub fn reject<'a>(problems: &'a mut Problems, node: &Node, reason: &str) -> &'a mut Problem {
    CONSUMER.reject(problems, node, reason)
}

/// Checks an object as the management cluster does: against its CRD, and then with its webhook.
pub fn admit(context: &mut Context, document: &Document, target: Target, consumer: Consumer) -> Checked {
    let before = context.problems.all.len();
    let checked = document.check(context, target, consumer);
    let problems = &mut context.problems;
    if let Some(spec) = config_spec_path(document).map(|path| document.root.at(path)) {
        config_spec::check(spec, problems);
        metadata(document.root.at("spec.template.metadata"), problems);
        if checked.api_version.is_some_and(|version| version.ends_with("v1beta1")) {
            dropped_fields(spec.get("clusterConfiguration"), problems);
        }
    }
    if kinds::is_control_plane(document) {
        control_plane::check(document, problems);
    } else if document.is(&kinds::CLUSTER) {
        full_version(document.version_field(), problems);
    }
    problems.all.iter_mut().skip(before).for_each(|problem| problem.is_before_boot = true);
    checked
}

/// Validates the labels and annotations that are passed on to other objects.
pub fn metadata(metadata: &Node, problems: &mut Problems) {
    for part in ["labels", "annotations"] {
        for entry in metadata.get(part).entries().iter().filter(|entry| !placeholder::is_in(&entry.name)) {
            // The key of an annotation may have capitals anywhere.
            let key = if part == "labels" { entry.name.to_string() } else { entry.name.to_lowercase() };
            if !label::is_key(&key) {
                reject(
                    problems,
                    &entry.node,
                    &format!("{} is not a valid key in `{part}`", quote(&entry.name)),
                );
            } else if part == "labels" && entry.node.known_text().is_some_and(|value| !label::is_value(value))
            {
                reject(
                    problems,
                    &entry.node,
                    &format!("the value of the label {} is not valid", quote(&key)),
                );
            }
        }
    }
}

fn full_version(field: &Node, problems: &mut Problems) {
    let is_full = |text: &str| text.parse::<Version>().is_ok_and(|version| version.patch.is_some());
    if field.scalar() == Some(Scalar::Text) && field.known_text().is_some_and(|text| !is_full(text)) {
        reject(problems, field, "`version` must be a full version such as `v1.34.3`");
    }
}

fn dropped_fields(cluster: &Node, problems: &mut Problems) {
    let sources = [
        ("networking", "the Cluster's `spec.clusterNetwork`"),
        ("clusterName", "the Cluster's name"),
        ("kubernetesVersion", "the object's `version`"),
    ];
    for (name, source) in sources {
        let field = cluster.get(name);
        if field.set_text().is_some() || !field.entries().is_empty() {
            let message = format!("Cluster API accepts `{name}` and then drops it: {source} is used instead");
            problems
                .at(Code::IgnoredField, field, message)
                .note("up to Cluster API v1.10, this field took precedence");
        }
    }
}
