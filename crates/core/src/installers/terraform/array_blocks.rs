//! The `extra_args_array` block, which was proposed for the provider and never released.

use std::collections::HashMap;

use indoc::indoc;

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Problems};
use crate::syntax::Node;

pub fn check(service: &Node, problems: &mut Problems) {
    if let Some(first) = service.all("extra_args_array").next() {
        let problem = problems.add(
            Code::UnreleasedField,
            first.key,
            "no release of the rancher2 provider has `extra_args_array`",
        );
        problem
            .note("it was proposed but never merged; released versions fail with `Unsupported block type`");
        problem.note("the flags shown are those that the proposal would produce");
    }
    let mut seen = HashMap::new();
    for name in service.all("extra_args_array").map(|block| block.get("name")) {
        if let Some(earlier) = name.known_text().and_then(|text| seen.insert(text, name.key)) {
            let message = format!(
                "only one of the blocks named {} is used, and a hash decides which one",
                quote(name.text_or(""))
            );
            problems
                .at(Code::DuplicateKey, name, message)
                .related(earlier, "the other one")
                .help("put all values into one block");
        }
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The rancher2 provider's `extra_args_array` block was proposed but never released. kubeargs shows \
        the flags that it would produce, but Terraform rejects it.",
    bad: indoc! {r#"
        resource "rancher2_cluster" "main" {
          rke_config {
            services {
              kube_api {
                extra_args_array {
                  name  = "api-audiences"
                  value = ["vault"]
                }
              }
            }
          }
        }
    "#},
    good: indoc! {r#"
        resource "rancher2_cluster" "main" {
          rke_config {
            services {
              kube_api {
                extra_args = { api-audiences = "unknown,vault" }
              }
            }
          }
        }
    "#},
};
