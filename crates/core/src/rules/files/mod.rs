//! The files that kube-apiserver loads: how strictly each release decodes them, and how it validates them.

mod admission;
mod audit;
mod authentication;
mod authorization;
mod cel;
pub mod component_config;
mod contents;
mod decoding;
mod egress;
pub mod encryption;
pub mod kinds;
mod paths;
mod recognise;
mod server;
mod tracing;
mod validator;

use std::collections::HashMap;

use crate::catalog::Target;
use crate::diagnostic::{Code, Problems, Severity};
use crate::model::{Context, Document, Invocation, Kind, Rendered, ServerFile};
use crate::schema::Consumer;
use crate::syntax::Node;
use kinds::current_kind;
use server::Server;

pub use recognise::{KEYWORDS, recognise};
pub use validator::{FileValidator, is_set, text_of};

pub const REJECTS: &str = "kube-apiserver will not start";

pub fn all_kinds() -> impl Iterator<Item = &'static Kind> {
    component_config::KINDS.iter().chain(kinds::SERVER_FILES).copied()
}

/// Checks files that were given on their own. `invocations` tell which gates are on.
pub fn check_all(context: &mut Context, documents: &[&Document], invocations: &[Invocation]) -> Rendered {
    let target = context.target(Node::MISSING);
    let (configs, server_files): (Vec<&Document>, Vec<_>) =
        documents.iter().partition(|document| component_config::KINDS.contains(&document.kind));
    let mut rendered: Rendered = configs
        .into_iter()
        .map(|config| component_config::check(context, config, target, invocations).into())
        .collect();
    let (mut first_of_kind, mut files_of_kind) = (HashMap::new(), HashMap::<&str, usize>::new());
    for document in &server_files {
        let name = current_kind(document).name;
        first_of_kind.entry((document.unit, name)).or_insert_with(|| {
            *files_of_kind.entry(name).or_default() += 1;
            document.place()
        });
    }
    for document in server_files {
        let kind = current_kind(document);
        let is_read = first_of_kind[&(document.unit, kind.name)] == document.place() || document.partial;
        let server = Server::loading(kind, target, invocations, &mut context.problems.budget);
        let server = if is_read && files_of_kind[kind.name] == 1 { server } else { server.in_doubt() };
        rendered.append(check_for(
            context,
            document,
            &server,
            is_read,
            decoding::consumer(kind, target.minor()),
        ));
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
    let consumer = decoding::consumer(current_kind(document), target.minor());
    check_as(context, document, target, servers, is_read, consumer)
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
    let server = Server::loading(current_kind(document), target, servers, &mut context.problems.budget);
    check_for(context, document, &if is_read { server } else { server.in_doubt() }, is_read, consumer)
}

fn check_for(
    context: &mut Context,
    document: &Document,
    server: &Server,
    is_read: bool,
    consumer: Consumer,
) -> Rendered {
    let before = context.problems.all.len();
    let checked = document.check(context, server.target, consumer);
    let (kind, has_known_version) = (current_kind(document), checked.api_version.is_some());
    let mut rendered = Rendered::from(checked);

    let has_decoding_error = errors_since(&context.problems, before).next().is_some();
    let mut validator = FileValidator {
        problems: &mut context.problems,
        partial: document.partial,
        hides_missing_fields: has_decoding_error && consumer.on_unknown.is_none(),
        has_fatal_typo: false,
    };
    decoding::check_form(&mut validator, document, server);
    if !has_known_version && *kind != kinds::ENCRYPTION {
        return rendered;
    }
    let embedded_documents = validate(&mut validator, kind, &document.root, server);
    let has_fatal_typo = validator.has_fatal_typo;
    for embedded in embedded_documents {
        let consumer = decoding::consumer(current_kind(&embedded), server.minor());
        rendered.append(check_for(context, &embedded, server, true, consumer));
    }

    if *kind == kinds::ENCRYPTION && is_read {
        let is_tolerated =
            |code| consumer.on_unknown.is_some() && matches!(code, Code::UnknownField | Code::DuplicateKey);
        let loads = !has_fatal_typo && errors_since(&context.problems, before).all(is_tolerated);
        rendered.encryption.extend(encryption::describe(context, document, loads));
    } else if *kind == kinds::AUDIT_POLICY
        && !document.partial
        && context.problems.all.iter().skip(before).all(|problem| problem.code == Code::SuspiciousValue)
    {
        audit::shadowed::report(&mut context.problems, &document.root);
    }
    if is_read && [&kinds::ENCRYPTION, &kinds::AUTHENTICATION, &kinds::AUTHORIZATION].contains(&kind) {
        let encryption = rendered.encryption.last().cloned();
        rendered.loose_files.push(ServerFile { kind, root: document.root.clone(), encryption });
    }
    rendered
}

/// Returns the documents that are embedded in this one.
fn validate(validator: &mut FileValidator, kind: &Kind, root: &Node, server: &Server) -> Vec<Document> {
    use admission::plugins;
    match kind {
        _ if *kind == kinds::ADMISSION => return admission::validate(validator, root, server),
        _ if *kind == kinds::AUDIT_POLICY => audit::validate(validator, root, server.minor()),
        _ if *kind == kinds::AUTHENTICATION => authentication::validate(validator, root, server),
        _ if *kind == kinds::AUTHORIZATION => authorization::validate(validator, root, server),
        _ if *kind == kinds::EGRESS => egress::validate(validator, root, server),
        _ if *kind == kinds::ENCRYPTION => encryption::validate(validator, root, server),
        _ if *kind == kinds::TRACING => tracing::validate(validator, root),
        _ if *kind == kinds::EVENT_RATE_LIMIT => plugins::event_rate_limit(validator, root),
        _ if *kind == kinds::POD_SECURITY => plugins::pod_security(validator, root),
        _ if *kind == kinds::RESOURCE_QUOTA => plugins::resource_quota(validator, root),
        _ if *kind == kinds::WEBHOOK_ADMISSION => plugins::webhooks(validator, root, server),
        _ => plugins::static_manifests(validator, root, server),
    }
    Vec::new()
}

fn errors_since(problems: &Problems, start: usize) -> impl Iterator<Item = Code> {
    let errors = problems.all.iter().skip(start).filter(|problem| problem.severity == Severity::Error);
    errors.map(|problem| problem.code)
}

pub fn report_unread(context: &mut Context, document: &Document) {
    let message = "kube-apiserver reads only the first document of a file, so this one has no effect";
    context
        .problems
        .add(Code::IgnoredField, document.place(), message)
        .help("move its entries into the first document");
}
