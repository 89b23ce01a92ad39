//! A file that an installer writes to the node.

use crate::base::go::text::{self, InflateError};
use crate::base::{Cost, Source, Sources};
use crate::diagnostic::{Code, Problems};
use crate::model::{Invocation, Mount, Plan, Volume};
use crate::syntax::{Excerpt, Node};

pub const NO_PLACE: &str = "the file and its volume can't be added safely because of the input's layout";

pub struct HostFile {
    pub path: String,
    /// The item of `files`.
    pub item: Node,
}

impl HostFile {
    pub fn new(path: &str, content: &Node) -> Self {
        let item = Node::map(
            content.span,
            [("path", Node::string(content.span, path)), ("content", content.clone())],
        );
        Self { path: text::clean_path(path), item }
    }

    pub fn all(files: &Node) -> Vec<Self> {
        let file = |item: &Node| {
            Some(Self { path: text::clean_path(item.get("path").set_text()?), item: item.clone() })
        };
        files.items().iter().filter_map(file).collect()
    }

    /// The content if it is plain text. Otherwise, what stands for it.
    pub fn origin(&self) -> &Node {
        if self.item.get("encoding").set_text().is_some() {
            return &self.item;
        }
        self.item.get("content").or(self.item.get("contentFrom"))
    }

    /// Returns the decoded content, or `None` if it is not in the input. Bad encoding is an error only if `is_needed`.
    pub fn read(
        &self,
        sources: &Sources,
        problems: &mut Problems,
        is_needed: bool,
    ) -> Option<Excerpt<'static>> {
        let content = self.item.get("content");
        let encoding = self.item.get("encoding").text_or("");
        if encoding.is_empty() {
            return content.text().map(|_| Excerpt::inside(content, sources));
        }
        let compact: String = content.known_text()?.split_whitespace().collect();
        let decoded = text::decode_base64(&compact);
        let bytes = match (encoding, decoded) {
            ("base64", Some(bytes)) => Ok(bytes),
            ("gzip" | "gzip+base64", Some(bytes)) => {
                text::gunzip(&bytes, problems.budget.left(Cost::InflatedBytes))
            }
            ("base64" | "gzip+base64", None) => Err(InflateError::Damaged),
            _ => return None,
        };
        if matches!(bytes, Err(InflateError::Damaged | InflateError::Incomplete)) && is_needed {
            problems.at(
                Code::InvalidValue,
                content,
                format!("this file can't be written, because its content is not valid `{encoding}`"),
            );
        }
        let size = bytes
            .as_ref()
            .map_or_else(|error| if *error == InflateError::TooLarge { usize::MAX } else { 0 }, Vec::len);
        if !problems.try_spend(Cost::InflatedBytes, size, content.key) {
            return None;
        }
        Some(Excerpt::standing_for(String::from_utf8(bytes.ok()?).ok()?, content.key))
    }
}

/// The mount through which a Pod sees a path, and that path on the node.
pub fn path_on_node<'a>(invocation: &'a Invocation, path: &str) -> Option<(&'a Mount, String)> {
    let mounts = invocation.mounts.iter().flatten().filter(|mount| !mount.path.is_empty());
    let (mount, rest) = mounts
        .filter_map(|mount| Some((mount, text::below(path, &mount.path)?)))
        .max_by_key(|(mount, _)| mount.path.len())?;
    Some((mount, text::clean_path(&[&mount.host_path, rest].concat())))
}

/// The edits that let a component see a file, unless it already would, and the file's path on the node.
pub fn mounted(volume: &Volume, mount: Option<Plan>) -> Result<(Plan, String), String> {
    match path_on_node(volume.invocation, volume.wanted).filter(|(mount, _)| !mount.host_path.is_empty()) {
        Some((_, on_node)) => Ok((Plan::new("", Vec::new()), on_node)),
        None => Ok((mount.ok_or(NO_PLACE)?, volume.wanted.to_owned())),
    }
}

/// For an installer that writes no files, so that the user copies this one to each node.
pub fn copied_by_user(volume: &Volume, content: &str, mount: Option<Plan>) -> Result<Plan, String> {
    let (plan, on_node) = mounted(volume, mount)?;
    Ok(Plan { file: Some(Source::new(on_node, content)), ..plan })
}
