//! The files that kube-apiserver loads: how strictly each release reads them, and what it then refuses.

mod admission;
mod audit;
mod authentication;
mod authorization;
pub mod component_config;
mod egress;
pub mod encryption;
mod validator;

use std::collections::HashMap;

use crate::catalog::Target;
use crate::diagnostic::{Code, Severity};
use crate::model::{Context, Document, Family, Invocation, Rendered};
use crate::schema::Consumer;
use crate::syntax::Node;

pub use validator::{FileValidator, text_of};

/// The flag that names each kind of file, and the release from which it is decoded strictly.
pub const FILES: [(&str, &str, u16); 7] = [
    ("EncryptionConfiguration", "encryption-provider-config", 31),
    ("AdmissionConfiguration", "admission-control-config-file", 32),
    ("EgressSelectorConfiguration", "egress-selector-config-file", 32),
    ("TracingConfiguration", "tracing-config-file", 32),
    ("AuthenticationConfiguration", "authentication-config", 0),
    ("AuthorizationConfiguration", "authorization-config", 0),
    ("Policy", "audit-policy-file", u16::MAX),
];

pub const REFUSES: &str = "kube-apiserver will not start";

/// Checks files that were given on their own. `invocations` tell which gates are on.
pub fn check_all(context: &mut Context, documents: &[&Document], invocations: &[Invocation]) -> Rendered {
    let target = context.target(Node::MISSING);
    let (configs, server_files): (Vec<&Document>, Vec<_>) =
        documents.iter().partition(|document| document.kind.family == Family::ComponentConfig);
    let mut rendered: Rendered =
        configs.into_iter().map(|config| component_config::check(context, config, target).into()).collect();
    let mut first_of_kind = HashMap::new();
    for document in server_files {
        let first = *first_of_kind.entry((document.unit, modern_name(document))).or_insert(document.place());
        let is_read = first == document.place() || document.partial;
        rendered.append(check(context, document, target, invocations, is_read));
        if !is_read {
            report_unread(context, document);
        }
    }
    rendered
}

/// `servers` are the invocations among which the API servers that may load this file stand.
pub fn check(
    context: &mut Context,
    document: &Document,
    target: Target,
    servers: &[Invocation],
    is_read: bool,
) -> Rendered {
    check_as(context, document, target, servers, is_read, consumer(modern_name(document), target.minor()))
}

/// The same, where something else decodes the file first.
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
    let has_decoding_fault =
        context.problems.all[before..].iter().any(|problem| problem.severity == Severity::Error);

    let mut validator = FileValidator {
        problems: &mut context.problems,
        partial: document.partial,
        is_quiet_on_gaps: has_decoding_fault && consumer.on_unknown.is_none(),
    };
    let root = &document.root;
    match modern_name(document) {
        "EncryptionConfiguration" => {
            let facts = encryption::Servers::among(servers);
            encryption::validate(&mut validator, document, &facts);
            let is_tolerated = |code| {
                consumer.on_unknown.is_some() && matches!(code, Code::UnknownField | Code::DuplicateKey)
            };
            let refusals =
                context.problems.all[before..].iter().filter(|problem| problem.severity == Severity::Error);
            let loads = refusals.into_iter().all(|problem| is_tolerated(problem.code));
            if is_read {
                rendered.encryption.extend(encryption::describe(context, document, loads));
            }
        }
        _ if !has_known_version => {}
        "Policy" => audit::validate(&mut validator, root),
        "AuthenticationConfiguration" => authentication::validate(&mut validator, root, target.minor()),
        "AuthorizationConfiguration" => authorization::validate(&mut validator, root),
        "EgressSelectorConfiguration" => egress::validate(&mut validator, root),
        "TracingConfiguration" => {
            validator.within(root.get("samplingRatePerMillion"), "samplingRatePerMillion", 0..=1_000_000)
        }
        "PodSecurityConfiguration" => admission::pod_security(&mut validator, root),
        "AdmissionConfiguration" => rendered.append(admission::plugins(context, root, target)),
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

pub fn modern_name(document: &Document) -> &'static str {
    if document.is("EncryptionConfig") { "EncryptionConfiguration" } else { document.kind.name }
}

fn consumer(kind: &str, minor: u16) -> Consumer {
    let strict = Consumer { refuses: REFUSES, on_unknown: None, on_duplicate: None, ..Consumer::KUBEADM };
    let lenient =
        |on_unknown, on_duplicate| Consumer { on_unknown, on_duplicate: Some(on_duplicate), ..strict };
    match (kind, FILES.iter().find(|(name, ..)| *name == kind).map(|(.., from)| *from)) {
        (_, Some(from)) if from <= minor => strict,
        (_, Some(31)) => lenient(
            Some("this release drops it without a word, and 1.31 refuses to start"),
            "this release keeps the last without a word, and 1.31 refuses to start",
        ),
        (_, Some(32)) => lenient(
            Some("this release drops it without a word, and 1.32 refuses to start"),
            "this release keeps the last without a word, and 1.32 refuses to start",
        ),
        ("Policy", _) => lenient(
            Some("kube-apiserver logs one warning and drops it, which can make a rule match far more"),
            "kube-apiserver logs one warning, and keeps the last",
        ),
        ("PodSecurityConfiguration", _) if minor < 32 => {
            lenient(None, "this release keeps the last, and 1.32 refuses to start")
        }
        ("PodSecurityConfiguration", _) => strict,
        _ => lenient(
            Some("kube-apiserver drops it, or refuses to start"),
            "kube-apiserver keeps the last, or refuses to start",
        ),
    }
}
