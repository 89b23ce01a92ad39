//! Finds the files that cloud-init's user data writes, and the scripts that it runs.

use crate::base::Sources;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Problems, UncheckedKind};
use crate::installers::host_file::HostFile;
use crate::installers::patched_kind;
use crate::model::Content::{File, Harmless, Script, Secret};
use crate::model::{Contents, NodeSetup};
use crate::syntax::paste::{Piece, Wrapper};
use crate::syntax::{Excerpt, Node};

/// Which fields of user data a link may keep.
pub static CONTENTS: Contents = Contents::new(&[&[
    (File(patched_kind), "write_files.content"),
    (Script, "bootcmd runcmd"),
    (Secret, "chpasswd hashed_passwd ssh_keys"),
    (Harmless, "append defer encoding owner path permissions"),
]]);

pub fn is_user_data(root: &Node) -> bool {
    ["write_files", "runcmd", "bootcmd"].iter().any(|key| root.get(key).is_list())
}

pub fn pieces(root: &Node, sources: &Sources, problems: &mut Problems) -> Vec<Piece> {
    let files = HostFile::all(root.get("write_files"));
    let mut pieces: Vec<Piece> = files.iter().filter_map(|file| written(file, sources, problems)).collect();
    let commands = ["bootcmd", "runcmd"].into_iter().flat_map(|key| root.get(key).items());
    // In the form `[sh, -c, script]`, the script is last.
    let scripts = commands.map(|command| command.items().last().unwrap_or(command));
    pieces.extend(scripts.filter(|script| script.set_text().is_some()).map(|script| Piece {
        wrapper: Wrapper::Script,
        place: script.key,
        body: Excerpt::inside(script, sources),
        is_partial: false,
    }));
    pieces
}

/// `bootcmd` is left out, because it runs before the files are written.
pub fn setup(root: &Node, sources: &Sources) -> NodeSetup {
    let files = root.get("write_files").items().iter().map(|item| in_common_form(item, sources));
    NodeSetup {
        commands: root.get("runcmd").items().to_vec(),
        units: Vec::new(),
        files: Node::list(root.span, files.collect()),
        config: Vec::new(),
        config_paths: &[],
    }
}

fn in_common_form(item: &Node, sources: &Sources) -> Node {
    let (path, content) = (item.get("path").clone(), item.get("content").clone());
    let encoding = Node::string(path.key, encoding_of(item, sources));
    Node::map(item.span, [("path", path), ("content", content), ("encoding", encoding)])
}

fn written(file: &HostFile, sources: &Sources, problems: &mut Problems) -> Option<Piece> {
    let (item, place) = (&file.item, file.item.get("path").key);
    let plain = HostFile { path: file.path.clone(), item: in_common_form(item, sources) };
    let Some(body) = plain.read(sources, problems, false) else {
        problems.not_checked(UncheckedKind::Document, place, format!("the content of {}", quote(&file.path)));
        return None;
    };
    let is_partial = item.get("append").boolean() == Some(true) || file.path.contains("/patches/");
    Some(Piece { wrapper: Wrapper::File(file.path.clone()), place, body, is_partial })
}

/// The name that Cluster API has for the encoding. YAML's `!!binary` is base64 too.
fn encoding_of(item: &Node, sources: &Sources) -> &'static str {
    match item.get("encoding").text_or("").trim().to_lowercase().as_str() {
        "gz" | "gzip" | "gz+b64" | "gz+base64" | "gzip+b64" | "gzip+base64" => "gzip+base64",
        "b64" | "base64" => "base64",
        _ if sources.text(item.get("content").span).starts_with("!!binary") => "base64",
        _ => "",
    }
}
