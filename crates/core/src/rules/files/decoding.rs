//! How each release decodes a file, before it validates it.

use super::kinds::{self, FILE_FLAGS, current_kind};
use super::{FileValidator, REJECTS, Server};
use crate::diagnostic::Code;
use crate::model::{Document, Kind, header};
use crate::schema::Consumer;

pub fn consumer(kind: &Kind, minor: u16) -> Consumer {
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
        _ if *kind == kinds::RESOURCE_QUOTA && minor >= 32 => strict,
        _ if (*kind == kinds::WEBHOOK_ADMISSION || kinds::is_policy_plugin(kind)) && minor >= 36 => strict,
        _ => lenient(
            Some("kube-apiserver either drops it or fails to start"),
            "kube-apiserver either keeps the last or fails to start",
        ),
    }
}

/// Checks what the decoder needs before it looks at the fields.
pub fn check_form(validator: &mut FileValidator, document: &Document, server: &Server) {
    let own_kind = current_kind(document);
    // This file used to be read as plain YAML, whatever its `apiVersion`.
    let is_plain_yaml = *own_kind == kinds::EGRESS && server.minor() < 32;
    if document.is_loose_json && !is_plain_yaml {
        let message = format!("{REJECTS}, because a file that starts with `{{` must be strict JSON");
        validator
            .problems
            .add(Code::Syntax, document.root.key, message)
            .help("quote every key and string, and remove trailing commas");
    }
    let (version, kind) = (header(&document.root, "apiVersion"), header(&document.root, "kind"));
    if validator.has_unknown_field(&document.root) {
        return;
    }
    if version.is_written() && kind.set_text().is_none() && !kinds::needs_no_kind(own_kind, &document.root) {
        validator.reject(version, "this file has no `kind`").help(format!("add `kind: {}`", own_kind.name));
    }
    // Without a flag that names it, text that lacks an `apiVersion` may be an excerpt.
    let is_lacking = version.is("") || version.is_null() && kind.is_written() && server.line.is_some();
    if is_lacking && !is_plain_yaml && *own_kind != kinds::TRACING {
        validator.reject(version.or(kind), "this file has no `apiVersion`");
    }
}
