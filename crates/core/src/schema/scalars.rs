//! How each consumer converts a scalar to the type that it expects.

use crate::syntax::scalar::Scalar;
use crate::syntax::{Node, Style, Value, hcl};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalars {
    /// Nothing is converted.
    Kubernetes,
    /// Any scalar is accepted as a string, exactly as typed.
    AsTyped,
    /// Any scalar is accepted as a string, after a round trip from YAML to JSON.
    ThroughJson,
    /// Strings, numbers and booleans convert into each other.
    Hcl,
}

impl Scalars {
    /// What gives a scalar its type, for a message.
    pub fn reader(self) -> &'static str {
        if self == Self::Hcl { "Terraform" } else { "YAML" }
    }

    /// Why a scalar's text changes, for a message.
    pub fn coercion(self) -> &'static str {
        if self == Self::Hcl {
            "Terraform reads it as a number"
        } else {
            "the whole file is converted to JSON first"
        }
    }

    pub fn text(self, node: &Node) -> Option<String> {
        let Value::Scalar(typed, style) = &node.value else { return None };
        Some(match (self, style) {
            (Self::ThroughJson, Style::Plain) => {
                node.scalar()?.printed().unwrap_or_else(|| typed.to_string())
            }
            (Self::Hcl, Style::Plain) => hcl::number_text(typed),
            _ => typed.to_string(),
        })
    }

    pub fn integer(self, node: &Node) -> Option<i128> {
        match (self, node.scalar()?) {
            (Self::Hcl, _) => node.text()?.parse::<f64>().ok().map(|number| number as i128),
            (Self::AsTyped | Self::ThroughJson, Scalar::Float(number)) => Some(number as i128),
            _ => node.integer(),
        }
    }
}
