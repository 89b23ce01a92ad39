//! Files that a template writes to the machine, and the chain from a flag, through a mount, to each.

use crate::base::go::text::{below, clean_path};
use crate::base::{Component, Span};
use crate::catalog::Target;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems};
use crate::installers::HostFile;
use crate::model::{CommandLine, Context, Document, Family, Invocation, Kind, Rendered, header, identify};
use crate::rules::files::{self, FILES, REFUSES, component_config, modern_name};
use crate::schema::Consumer;
use crate::secrets::stand_in;
use crate::syntax::{Node, placeholder, yaml};

/// A file flag of an API server.
#[derive(PartialEq)]
struct FileFlag {
    kind: &'static str,
    flag: &'static str,
    span: Span,
    /// As written, and on the machine. The second is `None` unless it is mounted.
    path: String,
    host_path: Option<String>,
}

/// `servers` are the invocations of the machines that get these files.
pub fn check<'f>(
    context: &mut Context,
    files: impl Iterator<Item = &'f HostFile>,
    target: Target,
    servers: &[Invocation],
) -> Rendered {
    let is_server = |one: &&Invocation| one.program.component == Component::ApiServer;
    let lines: Vec<CommandLine> = servers.iter().filter(is_server).take(1).map(CommandLine::parse).collect();
    let sees_all_flags = lines.iter().any(|line| line.is_whole);
    let named_files: Vec<FileFlag> = lines.iter().flat_map(file_flags).collect();
    let mut rendered = Rendered::default();
    for file in files {
        let named = named_files.iter().find(|named| named.host_path.as_ref() == Some(&file.path));
        let Some((roots, is_loose_json)) = read(context, file, named.is_some()) else { continue };
        let documents: Vec<Option<Document>> =
            roots.iter().map(|root| Some(Document { is_loose_json, ..identify(root)? })).collect();
        for (index, document) in
            documents.iter().enumerate().filter_map(|(index, one)| Some((index, one.as_ref()?)))
        {
            rendered.append(check_document(context, document, target, servers, index == 0));
        }
        let kind = documents.first().and_then(Option::as_ref).map(modern_name);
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
    match document.kind.family {
        Family::ServerFile => {
            let rendered = files::check(context, document, target, servers, is_first);
            if !is_first {
                files::report_unread(context, document);
            }
            rendered
        }
        Family::ComponentConfig => component_config::check(context, document, target).into(),
        Family::Kubeadm => document.check(context, target, Consumer::KUBEADM).into(),
        _ => Rendered::default(),
    }
}

/// The documents of a file that a flag names, or that says it is of a known kind, and whether it is loose JSON.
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

fn names_known_kind(text: &str) -> bool {
    // A script may write such a file, and is still a script.
    let is_script = text.starts_with("#!") || text.contains("<<EOF") || text.contains("<< EOF");
    !is_script
        && text.match_indices("kind").any(|(at, _)| {
            let before = text[..at].trim_end_matches('"');
            let is_top = before.is_empty() || before.ends_with('\n') || text.trim_start().starts_with('{');
            let name = text[at + 4..]
                .trim_start_matches(['"', '\'', ':', ' '])
                .split(|letter: char| !letter.is_alphanumeric())
                .next();
            is_top
                && name.and_then(Kind::named).is_some_and(|kind| {
                    matches!(kind.family, Family::ServerFile | Family::ComponentConfig | Family::Kubeadm)
                })
        })
}

fn file_flags(line: &CommandLine) -> Vec<FileFlag> {
    let named = |&(kind, flag, _): &(&'static str, &'static str, u16)| {
        let given = line.set(flag)?;
        let path = clean_path(given.value);
        let mounts = line.invocation.mounts.iter().flatten();
        let holding = mounts
            .filter_map(|mount| Some((mount, below(&path, &mount.path)?)))
            .max_by_key(|(mount, _)| mount.path.len());
        let host_path = holding.map(|(mount, rest)| clean_path(&[&mount.host_path, rest].concat()));
        Some(FileFlag { kind, flag, span: given.arg.name_span, host_path, path })
    };
    FILES.iter().filter_map(named).collect()
}

fn wrong_kind(problems: &mut Problems, named: &FileFlag, root: Option<&Node>, file: &HostFile) {
    let root = root.unwrap_or(Node::MISSING);
    let kind = header(root, "kind");
    if root.is_unknown() || kind.is_unknown() || file.item.get("content").is_unknown() && kind.is_null() {
        return;
    }
    let found =
        kind.text().map_or("has no `kind`".to_owned(), |name| format!("is of the kind {}", quote(name)));
    let message = format!(
        "{REFUSES}, because `--{}` needs the kind `{}`, and its file {found}",
        named.flag, named.kind
    );
    problems
        .add(Code::InvalidFlagValue, named.span, message)
        .related(kind.key.or(file.item.get("path").key), "this is the file");
}

fn unused(problems: &mut Problems, file: &HostFile, kind: Option<&str>, named_files: &[FileFlag]) {
    let Some((kind, flag, _)) = FILES.iter().find(|(name, ..)| Some(*name) == kind) else { return };
    let path = file.item.get("path");
    match named_files.iter().find(|named| named.flag == *flag) {
        None => {
            let message = format!("no flag names this {kind}, so it has no effect");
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
            let message =
                format!("`--{flag}` leads to {} on the machine, and not to this file", quote(host_path));
            problems
                .at(Code::UnusedFile, path, message)
                .related(named.span, format!("{} in the container", quote(&named.path)));
        }
    }
}
