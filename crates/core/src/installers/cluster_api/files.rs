//! Checks the files that a template writes to the node, and follows each flag through its mount to its file.

use indoc::indoc;

use super::unchecked;
use crate::base::go::text::clean_path;
use crate::base::{Component, Span};
use crate::catalog::Target;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Problems, UncheckedKind};
use crate::installers::host_file::HostFile;
use crate::installers::kubeadm;
use crate::model::{
    CommandLine, Context, Document, Invocation, Kind, Rendered, ServerFile, header, identify,
};
use crate::rules::files::kinds::{FILE_FLAGS, FileFlag, SERVER_FILES, current_kind};
use crate::rules::files::{self, REJECTS, component_config};
use crate::secrets::stand_in;
use crate::syntax::{Node, placeholder, yaml};

/// A file flag of an API server.
#[derive(PartialEq)]
struct NamedFile {
    kind: &'static Kind,
    flag: &'static str,
    span: Span,
    /// The path in the flag, and the path on the host. The latter is `None` if it is not mounted.
    path: String,
    host_path: Option<String>,
}

/// `servers` are the invocations on the nodes that get these files. Also returns the files that they load.
pub fn check<'f>(
    context: &mut Context,
    files: impl Iterator<Item = &'f HostFile>,
    target: Target,
    servers: &[Invocation],
) -> (Rendered, Vec<ServerFile>) {
    let is_server = |one: &&Invocation| one.program.component == Component::ApiServer;
    let lines: Vec<CommandLine> = servers.iter().filter(is_server).take(1).map(CommandLine::parse).collect();
    let sees_all_flags = lines.iter().any(|line| line.is_whole);
    let named_files: Vec<NamedFile> = lines.iter().flat_map(file_flags).collect();
    let (mut rendered, mut loaded) = (Rendered::default(), Vec::new());
    let (mut kinds_read, mut kinds_elsewhere) = (Vec::new(), Vec::new());
    for file in files {
        let named = named_files.iter().find(|named| named.host_path.as_ref() == Some(&file.path));
        let Some((roots, is_loose_json)) = read(context, file, named.is_some()) else { continue };
        let documents: Vec<Option<Document>> = roots
            .iter()
            .map(|root| Some(Document { is_loose_json, ..identify(root, embedded_kinds())? }))
            .collect();
        for (index, document) in
            documents.iter().enumerate().filter_map(|(index, one)| Some((index, one.as_ref()?)))
        {
            let mut checked = check_document(context, document, target, servers, index == 0);
            if let Some(named) = named {
                loaded.extend(checked.loose_files.drain(..).filter(|file| file.kind == named.kind));
            } else if sees_all_flags {
                checked.loose_files.clear();
            }
            rendered.append(checked);
        }
        let kind = documents.first().and_then(Option::as_ref).map(current_kind);
        let kinds = if named.is_some() { &mut kinds_read } else { &mut kinds_elsewhere };
        kinds.extend(kind);
        match named {
            Some(named) if kind != Some(named.kind) => {
                wrong_kind(&mut context.problems, named, roots.first(), file)
            }
            None if sees_all_flags => unused(&mut context.problems, file, kind, &named_files),
            _ => {}
        }
    }
    // A file of the right kind at another path must not pass for the one that the flag names.
    for NamedFile { kind, flag, span, .. } in &named_files {
        if kinds_elsewhere.contains(kind) && !kinds_read.contains(kind) && !span.is_none() {
            context.problems.not_checked(
                UncheckedKind::File,
                *span,
                format!("the file that `--{flag}` names"),
            );
        }
    }
    (rendered, loaded)
}

fn check_document(
    context: &mut Context,
    document: &Document,
    target: Target,
    servers: &[Invocation],
    is_first: bool,
) -> Rendered {
    match document.kind {
        kind if SERVER_FILES.contains(&kind) => {
            let rendered = files::check(context, document, target, servers, is_first);
            if !is_first {
                files::report_unread(context, document);
            }
            rendered
        }
        kind if component_config::KINDS.contains(&kind) => {
            component_config::check(context, document, target, servers).into()
        }
        _ => document.check(context, target, kubeadm::CONSUMER).into(),
    }
}

/// Parses a file if a flag points to it or it has a known `kind`. Also returns whether it is loose JSON.
fn read(context: &mut Context, file: &HostFile, is_named: bool) -> Option<(Vec<Node>, bool)> {
    let field = file.item.get("content");
    let is_plain = file.item.get("encoding").set_text().is_none();
    // This only saves parsing scripts.
    let text = field.text_or("");
    if is_plain && !is_named && !text.contains("kind") && !text.contains("KUBELET_") {
        return None;
    }
    let problems = &mut context.problems;
    let content = file.read(&context.sources, problems, is_named)?;
    let before = problems.all.len();
    let parsed = yaml::parse(&content, problems);
    let has_known_kind = parsed.documents.iter().any(|root| identify(root, embedded_kinds()).is_some());
    // What is appended is only the end of a file, unless it has a header of its own.
    let is_tail = file.item.get("append").boolean() == Some(true);
    let is_config =
        has_known_kind || !parsed.whole && starts_like_config(&content.text) || is_named && !is_tail;
    if !is_config {
        let mut found = problems.all.split_off(before);
        problems.all.extend(found.extract_if(.., |problem| problem.code == Code::LimitExceeded));
        if is_named {
            problems.not_checked(
                UncheckedKind::File,
                field.key,
                "a file of which the input has only the end",
            );
        } else {
            unchecked::file(file, &content, &parsed.documents, problems);
        }
        return None;
    }
    if !is_plain {
        stand_in::report(&content, problems);
    }
    parsed.whole.then_some((parsed.documents, yaml::is_loose_json(&content.text)))
}

pub fn embedded_kinds() -> impl Iterator<Item = &'static Kind> {
    files::all_kinds().chain(kubeadm::kinds::ALL.iter().copied())
}

/// For text that gives no tree: whether it starts with a key and has a known `kind`. A script that writes such a
/// file does not.
pub fn starts_like_config(text: &str) -> bool {
    let is_json = text.trim_start().starts_with('{');
    let is_content =
        |line: &&str| !line.trim().is_empty() && !line.starts_with('#') && !line.starts_with("---");
    let first_word = text.lines().find(is_content).and_then(|line| line.split_whitespace().next());
    let is_known_kind = |entry: &str| {
        let entry = if is_json { entry.trim_start() } else { entry };
        entry.split_once(':').is_some_and(|(key, value)| {
            let name = value.split('#').next().unwrap_or_default().trim_matches([' ', '\r', '"', '\'', '}']);
            key.trim_matches('"') == "kind" && embedded_kinds().any(|kind| kind.name == name)
        })
    };
    (is_json || first_word.is_some_and(|word| word.ends_with(':')))
        && text.split(|next| next == '\n' || is_json && matches!(next, '{' | ',')).any(is_known_kind)
}

fn file_flags(line: &CommandLine) -> Vec<NamedFile> {
    let named = |&FileFlag { kind, flag, .. }: &FileFlag| {
        let given = line.set(flag)?;
        let path = clean_path(given.value);
        let host_path = line.invocation.host_path(&path);
        Some(NamedFile { kind, flag, span: given.arg.name_span, host_path, path })
    };
    FILE_FLAGS.iter().filter_map(named).collect()
}

fn wrong_kind(problems: &mut Problems, named: &NamedFile, root: Option<&Node>, file: &HostFile) {
    let root = root.unwrap_or(Node::MISSING);
    let kind = header(root, "kind");
    if root.is_unknown() || kind.is_unknown() || file.item.get("content").is_unknown() && kind.is_null() {
        return;
    }
    if kind.is_null() && files::kinds::needs_no_kind(named.kind, root) {
        problems.not_checked(UncheckedKind::Document, root.key, "a file without a `kind`");
        return;
    }
    let found =
        kind.text().map_or("has no `kind`".to_owned(), |name| format!("has the kind {}", quote(name)));
    let message = format!(
        "{REJECTS}, because `--{}` needs the kind `{}`, but its file {found}",
        named.flag, named.kind.name
    );
    problems
        .add(Code::InvalidFlagValue, named.span.or(file.item.get("path").key), message)
        .related(kind.key.or(file.item.get("path").key), "this is the file");
}

fn unused(problems: &mut Problems, file: &HostFile, kind: Option<&Kind>, named_files: &[NamedFile]) {
    let Some(FileFlag { kind, flag, .. }) = FILE_FLAGS.iter().find(|file| Some(file.kind) == kind) else {
        return;
    };
    let path = file.item.get("path");
    match named_files.iter().find(|named| named.flag == *flag) {
        None => {
            let message = format!("no flag points to this {}, so it has no effect", kind.name);
            problems
                .at(Code::UnusedFile, path, message)
                .help(format!("set `{flag}` on the API server, and mount the file"));
        }
        Some(named) => {
            // A path that is not mounted at all is reported on its flag.
            let is_hidden = |text: &str| placeholder::is_in(text);
            let Some(host_path) =
                named.host_path.as_ref().filter(|host| !is_hidden(host) && !is_hidden(&file.path))
            else {
                return;
            };
            let message = format!("`--{flag}` points to {} on the host, not to this file", quote(host_path));
            problems
                .at(Code::UnusedFile, path, message)
                .related(named.span, format!("{} in the container", quote(&named.path)));
        }
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The configuration writes a file for the API server, but no flag points to it. The server starts \
        without it.",
    bad: indoc! {r#"
        apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
        kind: KubeadmConfig
        spec:
          files:
          - path: /etc/kubernetes/pki/audit.yaml
            content: |
              apiVersion: audit.k8s.io/v1
              kind: Policy
              rules: [{level: Metadata}]
          clusterConfiguration:
            apiServer:
              extraArgs:
                audit-log-path: "-"
    "#},
    good: indoc! {r#"
        apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
        kind: KubeadmConfig
        spec:
          files:
          - path: /etc/kubernetes/pki/audit.yaml
            content: |
              apiVersion: audit.k8s.io/v1
              kind: Policy
              rules: [{level: Metadata}]
          clusterConfiguration:
            apiServer:
              extraArgs:
                audit-log-path: "-"
                audit-policy-file: /etc/kubernetes/pki/audit.yaml
    "#},
};
