//! Finds the documents that kubeargs knows among everything that was read.

mod api_version;
mod kinds;

use crate::analysis::{Analysis, Target};
use crate::code::Code;
use crate::read::{Excerpt, Node, yaml};
use crate::schema::{Checker, Consumer, Type};
use crate::span::Span;
use crate::wording::quote;
pub use kinds::{Family, Kind};

#[derive(Clone)]
pub struct Document {
    pub kind: &'static Kind,
    pub root: Node,
    /// An excerpt, which is not faulted for what it leaves out.
    pub partial: bool,
    /// Documents of one unit reach their consumer as one file.
    pub unit: usize,
    /// Its file starts with `{` and is no strict JSON.
    pub is_loose_json: bool,
}

/// Keys of the ConfigMaps in which kubeadm stores a cluster's configuration.
const STORED_CONFIGS: [&str; 3] = ["ClusterConfiguration", "kubelet", "config.conf"];

pub fn read_all(analysis: &mut Analysis) -> Vec<Document> {
    let mut finder = Finder { analysis, documents: Vec::new(), unit: 0 };
    for index in 0..finder.analysis.sources.files().len() {
        let file = &finder.analysis.sources.files()[index];
        let excerpt = Excerpt::copy(file.source.text(), file.start);
        finder.read(&excerpt);
    }
    finder.documents
}

struct Finder<'a, 'input> {
    analysis: &'a mut Analysis<'input>,
    documents: Vec<Document>,
    unit: usize,
}

impl Finder<'_, '_> {
    fn read(&mut self, excerpt: &Excerpt) {
        let parsed = yaml::parse(excerpt, &mut self.analysis.problems);
        self.analysis.unreadable |= !parsed.whole;
        self.unit += 1;
        let first = self.documents.len();
        parsed.documents.iter().for_each(|root| self.recognise(root));
        if let Some(document) =
            self.documents.get_mut(first).filter(|one| one.kind.family == Family::ServerFile)
        {
            let text = excerpt.text.trim_start_matches(['\u{feff}', ' ', '\r', '\n']);
            document.is_loose_json = text.starts_with('{')
                && !crate::read::placeholder::stands_in(text)
                && serde_json::Deserializer::from_str(text)
                    .into_iter::<serde::de::IgnoredAny>()
                    .next()
                    .is_some_and(|value| value.is_err());
        }
    }

    fn recognise(&mut self, root: &Node) {
        let (kind_field, api_version) = (header(root, "kind"), header(root, "apiVersion").known_text());
        let name = kind_field.text().unwrap_or_default();
        if name.ends_with("List") && root.get("items").is_list() {
            return root.get("items").items().iter().for_each(|item| self.recognise(item));
        }
        if name == "ConfigMap" && self.read_config_map(root) {
            return;
        }
        let document = identify(root);
        let kind = document.as_ref().map(|document| document.kind);
        if let Some(document) = document {
            self.documents.push(Document { unit: self.unit, ..document });
        } else if let Some(near) = api_version.and_then(|api_version| Kind::near(name, api_version)) {
            let message = format!("there is no kind {}, so this document has no effect", quote(name));
            self.analysis
                .problems
                .at(Code::IgnoredField, kind_field, message)
                .help(format!("did you mean `{near}`?"));
        }
        if kind.is_none_or(|kind| kind.schema.is_none()) {
            let name = if name.is_empty() { "(no kind)" } else { name };
            self.analysis.skipped.push((name.to_owned(), kind_field.key.or(root.key)));
        }
    }

    fn read_config_map(&mut self, root: &Node) -> bool {
        let is_stored_config = |key: &str, text: &str| {
            key == "ClusterConfiguration"
                || ["kind: KubeletConf", "kind: KubeProxyConf"].iter().any(|kind| text.contains(kind))
        };
        let mut found = false;
        for key in STORED_CONFIGS {
            let stored = root.get("data").get(key);
            if stored.text().is_some_and(|text| is_stored_config(key, text)) {
                self.read(&Excerpt::inside(stored, &self.analysis.sources));
                found = true;
            }
        }
        found
    }
}

/// The document, if its header names a kind of ours.
pub fn identify(root: &Node) -> Option<Document> {
    let api_version = header(root, "apiVersion");
    let kind = Kind::named(header(root, "kind").text()?)
        .filter(|kind| kind.claims(api_version.known_text(), root))?;
    Some(Document { partial: api_version.is_null(), ..Document::new(kind, root.clone()) })
}

/// Kubernetes finds `apiVersion` and `kind` in any letter case.
pub fn header<'a>(root: &'a Node, name: &str) -> &'a Node {
    let entry = root.entries().iter().rfind(|entry| entry.name.eq_ignore_ascii_case(name));
    entry.map_or(Node::MISSING, |entry| &entry.node)
}

impl Document {
    pub fn new(kind: &'static Kind, root: Node) -> Self {
        Self { kind, root, partial: false, unit: 0, is_loose_json: false }
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kind.name == kind
    }

    pub fn name(&self) -> Option<&str> {
        self.root.at("metadata.name").set_text()
    }

    pub fn version_field(&self) -> &Node {
        if self.kind.version_path.is_empty() { Node::MISSING } else { self.root.at(self.kind.version_path) }
    }

    /// Where a fault of the whole document is reported.
    pub fn place(&self) -> Span {
        header(&self.root, "kind").key.or(self.root.key)
    }

    /// Checks the header and the schema. Gives the `apiVersion` that it was read as, if it has a usable one.
    pub fn check(&self, analysis: &mut Analysis, target: Target, consumer: Consumer) -> Option<&'static str> {
        self.kind.schema?;
        analysis.checked.push((self.kind.name.to_owned(), self.place()));
        let version = api_version::resolve(self, analysis, target, consumer);
        self.check_as(
            version.map_or(Type::ANY, |version| &version.of),
            &mut analysis.problems,
            target,
            consumer,
        );
        version.map(|version| version.name)
    }

    fn check_as(
        &self,
        of: &'static Type,
        problems: &mut crate::problem::Problems,
        target: Target,
        consumer: Consumer,
    ) {
        if let Some(schema) = self.kind.schema {
            Checker { schema, consumer, target, partial: self.partial, problems, path: Vec::new() }.check(
                self.kind.name,
                &self.root,
                of,
            );
        }
    }
}
