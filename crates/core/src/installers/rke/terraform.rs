//! Terraform's `rancher2_cluster`, which Rancher hands on to RKE.

use std::collections::HashMap;

use super::{Cluster, SERVICES, target_of, validate};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems};
use crate::model::{Context, Document, Rendered};
use crate::schema::{Consumer, Scalars};
use crate::syntax::Node;

pub fn run(context: &mut Context, documents: &[&Document]) -> Rendered {
    let mut rendered = Rendered::default();
    for document in documents {
        let root = document.root.get("rke_config");
        let target = target_of(context, root.get("kubernetes_version"));
        rendered.checked.push(document.check(context, target, Consumer::TERRAFORM));
        let windows = document.root.get("windows_prefered_cluster");
        let name = document.root.get("name").known_text().or(document.label.as_deref());
        let cluster = Cluster {
            root,
            scalars: Scalars::Terraform,
            target,
            name,
            partial: document.partial,
            encoded: &document.encoded,
            has_windows: windows.is("true"),
        };
        if root.is_map() {
            validate::nodes(&cluster, &mut context.problems);
            SERVICES
                .iter()
                .for_each(|(component, ..)| array_blocks(cluster.service(*component), &mut context.problems));
            rendered.append(cluster.install(context));
        }
    }
    rendered
}

fn array_blocks(service: &Node, problems: &mut Problems) {
    if let Some(first) = service.all("extra_args_array").next() {
        let problem = problems.add(
            Code::UnreleasedField,
            first.key,
            "no release of the rancher2 provider has `extra_args_array`",
        );
        problem.note("it was proposed and never merged; releases answer `Unsupported block type`");
        problem.note("the flags shown are those that the proposal would give");
    }
    let mut seen = HashMap::new();
    for name in service.all("extra_args_array").map(|block| block.get("name")) {
        if let Some(earlier) = name.known_text().and_then(|text| seen.insert(text, name.key)) {
            let message = format!(
                "only one of the blocks named {} survives, and a hash picks it",
                quote(name.text_or(""))
            );
            problems
                .at(Code::DuplicateKey, name, message)
                .related(earlier, "the other one")
                .help("put all values into one block");
        }
    }
}
