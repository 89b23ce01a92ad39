//! Finds the clusters in Terraform files. All files of one input share their variables and locals.

use std::rc::Rc;

use super::formats;
use super::fragment::{self, Language};
use super::read::Input;
use crate::diagnostic::{Code, UncheckedKind};
use crate::model::{Context, Document, Format, Kind};
use crate::syntax::Node;
use crate::syntax::hcl::{Content, Evaluator, File};

const META_ARGUMENTS: [&str; 7] =
    ["connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"];
/// The blocks of a module that are read only for their values, or not at all.
const NEIGHBOURS: [&str; 12] = [
    "check",
    "data",
    "ephemeral",
    "import",
    "locals",
    "module",
    "moved",
    "output",
    "provider",
    "removed",
    "terraform",
    "variable",
];

pub fn read(files: &[File], context: &mut Context) -> Input {
    let items = files.iter().flat_map(|file| &file.items);
    let mut evaluator = Evaluator::new(items, &context.sources, &context.options.variables);
    let mut input = Input::default();
    for file in files {
        let mut loose = Vec::new();
        for item in &file.items {
            match (&item.content, item.name.as_str()) {
                (Content::Block { labels, body, span }, "resource") => {
                    let resource = labels.first().map_or("resource", String::as_str);
                    let is_it = |kind: &&Kind| {
                        kind.name == resource
                            && matches!(kind.format, Format::Resource(accepts) if accepts(body))
                    };
                    let Some(kind) = formats::kinds().find(is_it) else {
                        input.skipped.push((resource.to_owned(), item.name_span));
                        continue;
                    };
                    let root = evaluator.body(
                        body.iter().filter(|item| !META_ARGUMENTS.contains(&item.name.as_str())),
                        *span,
                    );
                    let label = labels.get(1).cloned();
                    input.documents.push(Document {
                        label,
                        partial: file.is_excerpt,
                        ..Document::new(kind, Node { key: item.name_span, ..root })
                    });
                }
                (_, name) if !NEIGHBOURS.contains(&name) => loose.push(item),
                _ => {}
            }
        }
        if let Some(first) = loose.first() {
            let root = evaluator.body(loose.iter().copied(), first.name_span);
            let found = fragment::recognise(root, Language::Hcl, context.options, &mut context.problems);
            if found.is_empty() {
                let what = "HCL that kubeargs does not recognise";
                context.problems.not_checked(UncheckedKind::Document, first.name_span, what);
            }
            input.documents.extend(found);
        }
    }
    if let Some(span) = evaluator.gave_up {
        context.problems.add(
            Code::LimitExceeded,
            span,
            "this is too expensive to evaluate, so it and later values are treated as unknown",
        );
    }
    let Evaluator { encoded, variables, .. } = evaluator;
    let encoded = Rc::new(encoded);
    input.documents.iter_mut().for_each(|document| document.encoded = encoded.clone());
    input.variables.found = variables;
    input
}
