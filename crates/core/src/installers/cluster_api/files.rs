//! Checks the files that a template writes to the node, and follows each flag through its mount to its file.

use indoc::indoc;

use crate::base::go::text::{below, clean_path};
use crate::base::{Component, Span};
use crate::catalog::Target;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Problems, UncheckedKind};
use crate::installers::host_file::HostFile;
use crate::installers::kubeadm;
use crate::model::{CommandLine, Context, Document, Invocation, Kind, Rendered, header, identify};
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

/// `servers` are the invocations on the nodes that get these files.
pub fn check<'f>(
    context: &mut Context,
    files: impl Iterator<Item = &'f HostFile>,
    target: Target,
    servers: &[Invocation],
) -> Rendered {
    let is_server = |one: &&Invocation| one.program.component == Component::ApiServer;
    let lines: Vec<CommandLine> = servers.iter().filter(is_server).take(1).map(CommandLine::parse).collect();
    let sees_all_flags = lines.iter().any(|line| line.is_whole);
    let named_files: Vec<NamedFile> = lines.iter().flat_map(file_flags).collect();
    let mut rendered = Rendered::default();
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
            rendered.append(check_document(context, document, target, servers, index == 0));
        }
        let kind = documents.first().and_then(Option::as_ref).map(current_kind);
        match named {
            Some(named) if kind != Some(named.kind) => {
                wrong_kind(&mut context.problems, named, roots.first(), file)
            }
            None if sees_all_flags => unused(&mut context.problems, file, kind, &named_files),
            _ => {}
        }
    }
    rendered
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
    let is_wanted = |text: &str| is_named || names_known_kind(text);
    let is_plain = file.item.get("encoding").set_text().is_none();
    if is_plain && !is_wanted(file.item.get("content").text()?) {
        return None;
    }
    let content = file.read(&context.sources, &mut context.problems, is_named);
    let content = content.filter(|content| is_wanted(&content.text))?;
    if !is_plain {
        stand_in::report(&content, &mut context.problems);
    }
    let parsed = yaml::parse(&content, &mut context.problems);
    parsed.whole.then_some((parsed.documents, yaml::is_loose_json(&content.text)))
}

fn embedded_kinds() -> impl Iterator<Item = &'static Kind> {
    files::all_kinds().chain(kubeadm::kinds::ALL.iter().copied())
}

fn names_known_kind(text: &str) -> bool {
    // A script that writes such a file is still only a script.
    let is_script = text.starts_with("#!") || text.contains("<<EOF") || text.contains("<< EOF");
    !is_script
        && text.match_indices("kind").any(|(at, _)| {
            let before = text[..at].trim_end_matches('"');
            let is_top = before.is_empty() || before.ends_with('\n') || text.trim_start().starts_with('{');
            let name = text[at + 4..]
                .trim_start_matches(['"', '\'', ':', ' '])
                .split(|letter: char| !letter.is_alphanumeric())
                .next();
            is_top && embedded_kinds().any(|kind| Some(kind.name) == name)
        })
}

fn file_flags(line: &CommandLine) -> Vec<NamedFile> {
    let named = |&FileFlag { kind, flag, .. }: &FileFlag| {
        let given = line.set(flag)?;
        let path = clean_path(given.value);
        let mounts = line.invocation.mounts.iter().flatten();
        let containing = mounts
            .filter_map(|mount| Some((mount, below(&path, &mount.path)?)))
            .max_by_key(|(mount, _)| mount.path.len());
        let host_path = containing.map(|(mount, rest)| clean_path(&[&mount.host_path, rest].concat()));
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
        .add(Code::InvalidFlagValue, named.span, message)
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
