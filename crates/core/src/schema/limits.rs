//! The bounds and rules that a CRD puts on a value of the right type.

use std::collections::HashMap;

use indoc::indoc;
use regex_lite::Regex;

use super::table::Limit;
use super::{Checker, Shape, Type};
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Explanation, Remedy};
use crate::syntax::{Node, Value};

impl Checker<'_> {
    pub(super) fn check_limits(&mut self, node: &Node, of: &Type) {
        for limit in &of.limits {
            if let Limit::Unique(fields) = limit {
                self.check_unique(node, fields);
            } else if let Some(requirement) = self.violation(limit, node, &of.shape) {
                let reason = format!("{} {requirement}", self.subject());
                let problem = self.reject(Code::InvalidValue, node, &reason);
                if matches!(limit, Limit::Min(1)) && node.integer().is_none() {
                    problem.help("fill it in, or leave it out");
                } else if let (Limit::Enum(values), Some(text)) = (limit, node.text()) {
                    problem.remedy =
                        nearest(text, values.split('|')).map(|near| Remedy::replace(node.span, text, near));
                }
            }
        }
    }

    fn violation(&self, limit: &Limit, node: &Node, shape: &Shape) -> Option<String> {
        let text = node.text().unwrap_or_default();
        match limit {
            Limit::Min(_) | Limit::OneOf(_) if self.partial && node.text().is_none() => None,
            Limit::Min(min) => match size(node, shape)? {
                (size, _) if size >= *min => None,
                (_, "") => Some(format!("must be at least {min}")),
                (0, _) => Some("must not be empty".to_owned()),
                (_, unit) => Some(format!("must contain at least {min} {unit}")),
            },
            Limit::Max(max) => match size(node, shape)? {
                (size, _) if size <= *max => None,
                (_, "") => Some(format!("must be at most {max}")),
                (size, unit) => Some(format!("may contain at most {max} {unit}, but has {size}")),
            },
            Limit::Enum(values) => (!values.split('|').any(|value| value == text))
                .then(|| format!("must be {}", one_of(values.split('|')))),
            Limit::Except(values) => {
                values.split('|').any(|value| value == text).then(|| format!("must not be {}", quote(text)))
            }
            Limit::Pattern(pattern, compiled) => {
                let regex = compiled.get_or_init(|| Regex::new(pattern).ok()).as_ref()?;
                (!regex.is_match(text) && node.integer().is_none()).then(|| format!("must match `{pattern}`"))
            }
            Limit::OneOf(fields) => {
                let count = fields.split('|').filter(|field| !node.get(field).is_null()).count();
                (count != 1).then(|| format!("needs exactly one of {}", one_of(fields.split('|'))))
            }
            Limit::Required | Limit::Unique(_) | Limit::Block(_) => None,
        }
    }

    fn check_unique(&mut self, list: &Node, fields: &str) {
        if list.items().len() < 2 {
            return;
        }
        let mut seen: HashMap<Vec<&str>, &Node> = HashMap::new();
        for item in list.items() {
            let identity: Option<Vec<&str>> = fields.split('|').map(|field| item.at(field).text()).collect();
            let Some(identity) = identity else { continue };
            let place = item.at(fields.split('|').next().unwrap_or_default());
            let name = quote(&identity.join(" "));
            let Some(earlier) = seen.insert(identity, place) else { continue };
            let reason = format!("{name} appears twice in {}", self.subject());
            let (is_args, how_to_repeat) = (self.args_field(0).is_some(), self.consumer.how_to_repeat);
            let problem = self.reject(Code::InvalidValue, place, &reason);
            problem.label("again here").related(earlier.key, "first here");
            if is_args {
                problem
                    .note("this field is a list, but its names must still be unique")
                    .help(how_to_repeat)
                    .remedy(Remedy::KeepAll(place.span));
            }
        }
    }
}

/// The quantity that a minimum or maximum applies to, and its unit.
fn size(node: &Node, shape: &Shape) -> Option<(i128, &'static str)> {
    Some(match (&node.value, shape) {
        (_, Shape::Integer(..)) => (node.integer()?, ""),
        (Value::Scalar(text, _), _) => (text.chars().count() as i128, "characters"),
        (Value::List(items), _) => (items.len() as i128, "items"),
        // The API server prunes null fields first.
        (Value::Map(entries), _) => {
            (entries.iter().filter(|entry| !entry.node.is_null()).count() as i128, "fields")
        }
        (Value::Null, _) => return None,
    })
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The value has the right type, but fails validation. A missing required field is also reported \
        this way.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        networking: {podSubnet: 10.244.0.0}
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        networking: {podSubnet: 10.244.0.0/16}
    "},
};
