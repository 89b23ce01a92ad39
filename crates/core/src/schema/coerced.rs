//! A key or value that is accepted, but becomes something other than what was typed.

use indoc::indoc;

use super::{Checker, Scalars};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Remedy};
use crate::syntax::scalar::Scalar;
use crate::syntax::{Entry, Node};

impl Checker<'_> {
    pub(super) fn check_key_coercion(&mut self, entry: &Entry) {
        if self.consumer.scalars != Scalars::AsTyped
            && let Some(coerced) = entry.coerced_name()
        {
            let message = format!("YAML turns the key {} into {}", quote(&entry.name), quote(&coerced));
            self.problems.add(Code::ValueCoerced, entry.node.key, message).help("put the key in quotes");
        }
    }

    pub(super) fn check_octal(&mut self, node: &Node) {
        let is_file_mode = self.path.last().is_some_and(|step| step.name.ends_with("ode"));
        if let Some(Scalar::Int(value)) = node.scalar()
            && node.text_or("").parse::<i128>().is_ok_and(|decimal| decimal != value)
            && !is_file_mode
        {
            let message =
                format!("{} becomes {value}, because a leading zero means octal in YAML", self.subject());
            self.problems.at(Code::ValueCoerced, node, message).help("remove the leading zero");
        }
    }

    pub(super) fn check_text_coercion(&mut self, node: &Node) {
        let (scalars, typed) = (self.consumer.scalars, node.text_or(""));
        if let Some(real) = scalars.text(node).filter(|real| real != typed) {
            let message =
                format!("{} becomes {}, because {}", quote(typed), quote(&real), scalars.coercion());
            self.problems
                .at(Code::ValueCoerced, node, message)
                .help("put it in quotes")
                .remedy(Remedy::Quote(node.span));
        }
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The value is accepted, but becomes something other than what you typed. A leading zero means \
        octal, and `on` means `true`.",
    bad: indoc! {"
        apiVersion: kubelet.config.k8s.io/v1beta1
        kind: KubeletConfiguration
        maxPods: 0110
    "},
    good: indoc! {"
        apiVersion: kubelet.config.k8s.io/v1beta1
        kind: KubeletConfiguration
        maxPods: 110
    "},
};
