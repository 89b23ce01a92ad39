//! A document of a kind that kubeargs knows.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Checked, Context, Format, Kind};
use crate::base::Span;
use crate::catalog::Target;
use crate::diagnostic::Problems;
use crate::schema::{Checker, Consumer, Type};
use crate::syntax::Node;

#[derive(Clone)]
pub struct Document {
    pub kind: &'static Kind,
    pub root: Node,
    /// The document is an excerpt, so missing fields are not reported.
    pub partial: bool,
    /// It was recognised with `Confidence::Doubtful`.
    pub is_doubtful: bool,
    /// Documents with the same unit are read by their consumer as one file.
    pub unit: usize,
    /// The roots of all YAML documents in its file, and its own index among them.
    pub stream: Option<(Rc<[Node]>, usize)>,
    /// It is a ConfigMap's value or a List's item, so a document that is added after it would not be read.
    pub is_enclosed: bool,
    /// Its file starts with `{`, but is not strict JSON.
    pub is_loose_json: bool,
    /// For a fragment, which part of its kind it is, such as "`spec` of".
    pub within: Option<String>,
    /// A command line, in the shape of a Pod.
    pub is_command_line: bool,
    /// False if the input has it only in another form, such as base64 or the output of `kubectl describe`.
    pub is_editable: bool,
    /// The name of a Terraform resource, or of a file that is recognised by its name.
    pub label: Option<String>,
    /// The path of the file that has it, or that a here-document or cloud-init writes it to.
    pub path: Option<Rc<str>>,
    /// What each call of Terraform's `yamlencode` encoded, by the span of the call.
    pub encoded: Rc<HashMap<Span, Node>>,
}

/// The document, if its header names one of these kinds.
pub fn identify(root: &Node, kinds: impl IntoIterator<Item = &'static Kind>) -> Option<Document> {
    let (name, api_version) = (header(root, "kind").text()?, header(root, "apiVersion"));
    let is_family = |kind: &&Kind| matches!(kind.format, Format::Family);
    let named = kinds.into_iter().filter(|kind| kind.name == name && kind.has_header() || is_family(kind));
    let kind =
        named.filter(|kind| (kind.claims)(kind, api_version.known_text(), root)).min_by_key(is_family)?;
    Some(Document { partial: api_version.is_null(), ..Document::new(kind, root.clone()) })
}

/// Kubernetes matches `apiVersion` and `kind` case-insensitively.
pub fn header<'a>(root: &'a Node, name: &str) -> &'a Node {
    let entry = root.entries().iter().rfind(|entry| entry.name.eq_ignore_ascii_case(name));
    entry.map_or(Node::MISSING, |entry| &entry.node)
}

impl Document {
    pub fn new(kind: &'static Kind, root: Node) -> Self {
        Self {
            kind,
            root,
            partial: false,
            is_doubtful: false,
            unit: 0,
            stream: None,
            is_enclosed: false,
            is_loose_json: false,
            within: None,
            is_command_line: false,
            is_editable: true,
            label: None,
            path: None,
            encoded: Rc::default(),
        }
    }

    pub fn is(&self, kind: &Kind) -> bool {
        self.kind == kind
    }

    /// Only its file's name identifies it, as with a kubeadm patch. It is never among the checked documents.
    pub fn is_named_file(&self) -> bool {
        matches!(self.kind.format, Format::NamedFile { .. })
    }

    pub fn name(&self) -> Option<&str> {
        self.root.at("metadata.name").set_text()
    }

    pub fn version_field(&self) -> &Node {
        (self.kind.version_field)(&self.root)
    }

    /// Where a problem with the whole document is reported.
    pub fn place(&self) -> Span {
        header(&self.root, "kind").key.or(self.root.key)
    }

    /// Checks the header and the schema.
    pub fn check(&self, context: &mut Context, target: Target, consumer: Consumer) -> Checked {
        let version = match self.kind.has_header() {
            true => super::api_version::resolve(self, context, target, consumer),
            false => self.kind.schema.and_then(|schema| schema.versions(self.kind.name).first()),
        };
        self.check_as(
            version.map_or(Type::ANY, |version| &version.of),
            &mut context.problems,
            target,
            consumer,
        );
        Checked { api_version: version.map(|version| version.name), ..Checked::new(self, target) }
    }

    pub fn check_as(&self, of: &'static Type, problems: &mut Problems, target: Target, consumer: Consumer) {
        if let Some(schema) = self.kind.schema {
            Checker {
                schema,
                consumer,
                args_at: self.kind.args_at,
                target,
                partial: self.partial,
                problems,
                path: Vec::new(),
            }
            .check(self.kind.name, &self.root, of);
        }
    }
}
