//! The configuration of ImagePolicyWebhook. It has no `kind`, and its field names are case-insensitive.

use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Remedy};
use crate::model::header as field;
use crate::rules::files::{FileValidator, REJECTS, Server, is_set, paths};
use crate::syntax::Node;

const FIELDS: [&str; 5] = ["kubeConfigFile", "allowTTL", "denyTTL", "retryBackoff", "defaultAllow"];
/// The unit and the largest value of each. 0 means the default, and -1 turns the feature off.
const TIMES: [(&str, &str, i128); 3] =
    [("allowTTL", "seconds", 1800), ("denyTTL", "seconds", 1800), ("retryBackoff", "milliseconds", 300_000)];

pub fn validate(validator: &mut FileValidator, config: &Node, server: &Server) {
    let policy = field(config, "imagePolicy");
    let has_typo = report_unknown(validator, policy);
    let file = field(policy, "kubeConfigFile");
    paths::check(validator, file, server);
    if !is_set(file) && !has_typo && !policy.is_unknown() && !validator.partial {
        validator.reject(policy.or(config), "ImagePolicyWebhook needs `imagePolicy.kubeConfigFile`");
    }
    for (name, unit, most) in TIMES {
        let time = field(policy, name);
        match time.integer() {
            Some(number) if !(-1..=most).contains(&number) => {
                validator.reject(time, &format!("`{name}` must be between 1 and {most} {unit}"));
            }
            Some(_) => {}
            None => {
                wrong_type(validator, time, &format!("`{name}` must be a number of {unit}, without a unit"))
            }
        }
    }
    let allows = field(policy, "defaultAllow");
    if allows.boolean().is_none() {
        wrong_type(validator, allows, "`defaultAllow` must be `true` or `false`");
    }
}

fn wrong_type(validator: &mut FileValidator, node: &Node, reason: &str) {
    if !node.is_null() && !node.is_unknown() {
        validator.problems.at(Code::WrongType, node, format!("{REJECTS}, because {reason}"));
    }
}

/// Returns whether there was any.
fn report_unknown(validator: &mut FileValidator, policy: &Node) -> bool {
    let is_known = |name: &str| FIELDS.iter().any(|own| own.eq_ignore_ascii_case(name));
    let mut found = false;
    for entry in policy.entries().iter().filter(|entry| !is_known(&entry.name)) {
        found = true;
        let message = format!(
            "{} is not a field of `imagePolicy`: kube-apiserver silently drops it",
            quote(&entry.name)
        );
        let problem = validator.problems.add(Code::UnknownField, entry.node.key, message);
        if let Some(near) = nearest(&entry.name, FIELDS) {
            problem.help(format!("did you mean `{near}`?")).remedy(Remedy::replace(
                entry.node.key,
                &entry.name,
                near,
            ));
        }
    }
    found
}
