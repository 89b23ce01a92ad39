//! The files that kube-apiserver loads: how strictly each release decodes them, and how it validates them.

mod admission;
mod audit;
mod authentication;
mod authorization;
pub mod component_config;
mod egress;
pub mod encryption;
pub mod kinds;
mod recognise;
mod validator;

use std::collections::HashMap;

use crate::catalog::Target;
use crate::diagnostic::{Code, Severity};
use crate::model::{Context, Document, Invocation, Kind, Rendered};
use crate::schema::Consumer;
use crate::syntax::Node;
use kinds::{FILE_FLAGS, current_kind};

pub use recognise::{KEYWORDS, recognise};
pub use validator::{FileValidator, text_of};

pub const REJECTS: &str = "kube-apiserver will not start";

pub fn all_kinds() -> impl Iterator<Item = &'static Kind> {
    component_config::KINDS.iter().chain(kinds::SERVER_FILES).copied()
}

/// Checks files that were given on their own. `invocations` tell which gates are on.
pub fn check_all(context: &mut Context, documents: &[&Document], invocations: &[Invocation]) -> Rendered {
    let target = context.target(Node::MISSING);
    let (configs, server_files): (Vec<&Document>, Vec<_>) =
        documents.iter().partition(|document| component_config::KINDS.contains(&document.kind));
    let mut rendered: Rendered =
        configs.into_iter().map(|config| component_config::check(context, config, target).into()).collect();
    let mut first_of_kind = HashMap::new();
    for document in server_files {
        let first =
            *first_of_kind.entry((document.unit, current_kind(document).name)).or_insert(document.place());
        let is_read = first == document.place() || document.partial;
        rendered.append(check(context, document, target, invocations, is_read));
        if !is_read {
            report_unread(context, document);
        }
    }
    rendered
}

/// `servers` includes the API servers that may load this file.
pub fn check(
    context: &mut Context,
    document: &Document,
    target: Target,
    servers: &[Invocation],
    is_read: bool,
) -> Rendered {
    check_as(context, document, target, servers, is_read, consumer(current_kind(document), target.minor()))
}

/// Like `check`, for a file that another consumer decodes first.
pub fn check_as(
    context: &mut Context,
    document: &Document,
    target: Target,
    servers: &[Invocation],
    is_read: bool,
    consumer: Consumer,
) -> Rendered {
    let before = context.problems.all.len();
    let checked = document.check(context, target, consumer);
    let has_known_version = checked.api_version.is_some();
    let mut rendered = Rendered::from(checked);
    let has_decoding_error =
        context.problems.all[before..].iter().any(|problem| problem.severity == Severity::Error);

    let mut validator = FileValidator {
        problems: &mut context.problems,
        partial: document.partial,
        hides_missing_fields: has_decoding_error && consumer.on_unknown.is_none(),
    };
    let root = &document.root;
    match current_kind(document) {
        kind if *kind == kinds::ENCRYPTION => {
            let facts = encryption::Servers::among(servers);
            encryption::validate(&mut validator, document, &facts);
            let is_tolerated = |code| {
                consumer.on_unknown.is_some() && matches!(code, Code::UnknownField | Code::DuplicateKey)
            };
            let errors =
                context.problems.all[before..].iter().filter(|problem| problem.severity == Severity::Error);
            let loads = errors.into_iter().all(|problem| is_tolerated(problem.code));
            if is_read {
                rendered.encryption.extend(encryption::describe(context, document, loads));
            }
        }
        _ if !has_known_version => {}
        kind if *kind == kinds::AUDIT_POLICY => audit::validate(&mut validator, root),
        kind if *kind == kinds::AUTHENTICATION => {
            authentication::validate(&mut validator, root, target.minor())
        }
        kind if *kind == kinds::AUTHORIZATION => authorization::validate(&mut validator, root),
        kind if *kind == kinds::EGRESS => egress::validate(&mut validator, root),
        kind if *kind == kinds::TRACING => {
            validator.within(root.get("samplingRatePerMillion"), "samplingRatePerMillion", 0..=1_000_000)
        }
        kind if *kind == kinds::POD_SECURITY => admission::pod_security(&mut validator, root),
        kind if *kind == kinds::ADMISSION => rendered.append(admission::plugins(context, root, target)),
        _ => {}
    }
    rendered
}

pub fn report_unread(context: &mut Context, document: &Document) {
    let message = "kube-apiserver reads only the first document of a file, so this one has no effect";
    context
        .problems
        .add(Code::IgnoredField, document.place(), message)
        .help("move its entries into the first document");
}

fn consumer(kind: &Kind, minor: u16) -> Consumer {
    let strict = Consumer::strict(REJECTS);
    let lenient =
        |on_unknown, on_duplicate| Consumer { on_unknown, on_duplicate: Some(on_duplicate), ..strict };
    match FILE_FLAGS.iter().find(|file| file.kind == kind).and_then(|file| file.strict_from) {
        Some(from) if from <= minor => strict,
        Some(31) => lenient(
            Some("this release silently drops it; 1.31 and later will not start"),
            "this release silently keeps the last; 1.31 and later will not start",
        ),
        Some(32) => lenient(
            Some("this release silently drops it; 1.32 and later will not start"),
            "this release silently keeps the last; 1.32 and later will not start",
        ),
        _ if *kind == kinds::AUDIT_POLICY => lenient(
            Some("kube-apiserver logs one warning and drops it, which can make a rule match far more"),
            "kube-apiserver logs one warning, and keeps the last",
        ),
        _ if *kind == kinds::POD_SECURITY && minor < 32 => {
            lenient(None, "this release keeps the last; 1.32 and later will not start")
        }
        _ if *kind == kinds::POD_SECURITY => strict,
        _ => lenient(
            Some("kube-apiserver either drops it or fails to start"),
            "kube-apiserver either keeps the last or fails to start",
        ),
    }
}
