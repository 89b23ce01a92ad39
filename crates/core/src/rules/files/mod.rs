//! The files that kube-apiserver loads: how strictly each release reads them, and what it then refuses.

mod admission;
mod audit;
mod authentication;
mod authorization;
mod egress;
pub mod embedded;
pub mod encryption;
mod validator;

use std::collections::HashMap;
use std::ops::Range;

use crate::catalog::Target;
use crate::diagnostic::{Code, Severity};
use crate::model::Document;
use crate::pipeline::Analysis;
use crate::schema::Consumer;
use crate::syntax::Node;

pub use validator::{FileValidator, text_of};

/// The flag that names each kind of file, and the release from which it is decoded strictly.
const FILES: [(&str, &str, u16); 7] = [
    ("EncryptionConfiguration", "encryption-provider-config", 31),
    ("AdmissionConfiguration", "admission-control-config-file", 32),
    ("EgressSelectorConfiguration", "egress-selector-config-file", 32),
    ("TracingConfiguration", "tracing-config-file", 32),
    ("AuthenticationConfiguration", "authentication-config", 0),
    ("AuthorizationConfiguration", "authorization-config", 0),
    ("Policy", "audit-policy-file", u16::MAX),
];

pub const REFUSES: &str = "kube-apiserver will not start";

pub fn run(analysis: &mut Analysis, documents: &[&Document]) {
    let mut first_of_kind = HashMap::new();
    for document in documents {
        let target = analysis.target(Node::MISSING);
        let first = *first_of_kind.entry((document.unit, modern_name(document))).or_insert(document.place());
        let is_read = first == document.place() || document.partial;
        check(analysis, document, target, 0..analysis.invocations.len(), is_read);
        if !is_read {
            report_unread(analysis, document);
        }
    }
}

/// `servers` are the invocations among which the API servers that may load this file stand.
pub fn check(
    analysis: &mut Analysis,
    document: &Document,
    target: Target,
    servers: Range<usize>,
    is_read: bool,
) {
    check_as(analysis, document, target, servers, is_read, consumer(modern_name(document), target.minor()));
}

/// The same, where something else decodes the file first.
pub fn check_as(
    analysis: &mut Analysis,
    document: &Document,
    target: Target,
    servers: Range<usize>,
    is_read: bool,
    consumer: Consumer,
) {
    let before = analysis.problems.all.len();
    let api_version = document.check(analysis, target, consumer);
    let has_decoding_fault =
        analysis.problems.all[before..].iter().any(|problem| problem.severity == Severity::Error);
    let schema = document
        .kind
        .schema
        .zip(api_version)
        .and_then(|(schema, version)| Some((schema, schema.root(document.kind.name, version)?)));
    let mut validator = FileValidator {
        problems: &mut analysis.problems,
        partial: document.partial,
        is_quiet_on_gaps: has_decoding_fault && consumer.on_unknown.is_none(),
    };
    let root = &document.root;
    match modern_name(document) {
        "EncryptionConfiguration" => {
            let facts = encryption::Servers::among(&analysis.invocations[servers]);
            encryption::validate(&mut validator, document, &facts);
            let is_tolerated = |code| {
                consumer.on_unknown.is_some() && matches!(code, Code::UnknownField | Code::DuplicateKey)
            };
            let refusals =
                analysis.problems.all[before..].iter().filter(|problem| problem.severity == Severity::Error);
            let loads = refusals.into_iter().all(|problem| is_tolerated(problem.code));
            if is_read {
                encryption::describe(analysis, document, loads);
            }
        }
        _ if schema.is_none() => {}
        "Policy" => audit::validate(&mut validator, root),
        "AuthenticationConfiguration" => authentication::validate(&mut validator, root, target.minor()),
        "AuthorizationConfiguration" => authorization::validate(&mut validator, root),
        "EgressSelectorConfiguration" => egress::validate(&mut validator, root),
        "TracingConfiguration" => {
            validator.within(root.get("samplingRatePerMillion"), "samplingRatePerMillion", 0..=1_000_000)
        }
        "PodSecurityConfiguration" => admission::pod_security(&mut validator, root),
        "AdmissionConfiguration" => admission::plugins(analysis, root, target),
        _ => {}
    }
}

fn report_unread(analysis: &mut Analysis, document: &Document) {
    let message = "kube-apiserver reads only the first document of a file, so this one has no effect";
    analysis
        .problems
        .add(Code::IgnoredField, document.place(), message)
        .help("move its entries into the first document");
}

fn modern_name(document: &Document) -> &'static str {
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
