//! Goes into the files, documents and patches that a field holds.

use super::Walk;
use super::fields::runs_another_program;
use crate::base::{Component, limits};
use crate::model::{Content, Document, Kind, group_of, header, identify};
use crate::pipeline::formats;
use crate::privacy::field::Field;
use crate::privacy::removal::Reason;
use crate::privacy::scalar::Form;
use crate::privacy::{flags, words};
use crate::syntax::edit::spell::map;
use crate::syntax::{Entry, Excerpt, Node, yaml};

/// Where kubeadm puts the component in its Pod.
const COMPONENT: &str = "/spec/containers/0/";

impl Walk<'_> {
    /// A field that holds a file. `owner` has its path and its encoding.
    pub(super) fn file(&mut self, node: &Node, field: Field, owner: &Node) {
        let path = owner.get("path").text_or("");
        let kind = kind_of_file(field.content, path, node.text_or(""));
        if let Some(tree) = self.encoded.clone().get(&node.span) {
            return self.document(tree, field, kind);
        }
        if node.text().is_none() {
            return self.node(node, field.holding(Content::Private));
        }
        let is_encoded = owner.get("encoding").set_text().is_some()
            || self.sources.text(node.span).starts_with("!!binary");
        if !is_encoded && self.documents_in(&Excerpt::inside(node, self.sources), field, kind) {
            return self.survey.mixed.push((node.span, Reason::Unread));
        }
        let is_in_template = field.is_in_template || owner.get("contentFormat").is("Template");
        self.hide(node, Field { is_in_template, ..field }, Reason::File, Form::Whole);
        if let Some(hidden) = self.survey.hidden.last_mut().filter(|_| is_encoded) {
            hidden.encoded = Some((field.content, path.to_owned()));
        }
    }

    /// A file that only its name identifies is one string. Its kind says what that holds, as the field `content`.
    pub(super) fn named_file(&mut self, document: &Document, has_user_data: bool) {
        // One in cloud-init's user data is surveyed with that.
        if has_user_data
            && self
                .sources
                .file_at(document.root.span.start)
                .is_none_or(|file| file.start != document.root.span.start)
        {
            return;
        }
        let field = self.child(Field::root(Some(document.kind)), "content", false);
        let kind = kind_of_file(field.content, document.label.as_deref().unwrap_or_default(), "");
        if !self.documents_in(&Excerpt::inside(&document.root, self.sources), field, kind) {
            self.survey.mixed.push((document.root.span, Reason::File));
        }
    }

    /// Returns whether the text is of a known kind, even if it is broken.
    pub(super) fn documents_in(
        &mut self,
        text: &Excerpt,
        field: Field,
        default: Option<&'static Kind>,
    ) -> bool {
        if field.depth >= limits::WRAPPERS
            || default.is_none() && !text.text.contains("kind") && !text.text.contains("apiVersion")
        {
            return false;
        }
        let parsed = yaml::parse(text, &mut self.problems);
        let is_known = |root: &Node| root.text().is_none() && (default.is_some() || kind_of(root).is_some());
        if !parsed.documents.iter().any(is_known) {
            return !parsed.whole && (default.is_some() || formats::has_own_header(&text.text));
        }
        parsed.documents.iter().for_each(|root| self.document(root, field, default));
        true
    }

    pub(super) fn document(&mut self, root: &Node, field: Field, default: Option<&'static Kind>) {
        let named = kind_of(root);
        let is_default = |kind: &&Kind| {
            header(root, "kind").text().is_none_or(|name| {
                words::is_known_name(name) || !matches!(field.content, Content::File(_)) || name == kind.name
            })
        };
        let field = field.inner(named.or(default.filter(is_default)));
        match root.items().iter().any(|item| item.get("op").is_written()) {
            true => self.patch(root, field),
            false => self.node(root, field),
        }
    }

    /// `target` is the root of the document that is patched.
    pub(super) fn patch(&mut self, operations: &Node, target: Field) {
        if operations.text().is_some() && target.depth <= limits::WRAPPERS {
            self.survey.mixed.push((operations.span, Reason::Unread));
            let parsed = yaml::parse(&Excerpt::inside(operations, self.sources), &mut self.problems);
            return parsed
                .documents
                .iter()
                .filter(|root| root.is_list())
                .for_each(|root| self.patch(root, target));
        }
        let (mut is_displaced, mut previous) = (false, Node::MISSING);
        for operation in operations.items() {
            let path = operation.get("path").text_or("").replace("~1", "/");
            let names =
                path.split('/').filter(|name| !matches!(*name, "" | "-") && name.parse::<usize>().is_err());
            let has_fields = operation.get("value").is_map();
            let mut names = names.peekable();
            let mut field = target;
            while let Some(name) = names.next() {
                field = match field.content {
                    // The path has only the flag's position, and not its name.
                    Content::Flags if name == "value" => field.holding(Content::Variable),
                    Content::Document(kind) => {
                        self.child(field.inner(Some(kind)), name, has_fields || names.peek().is_some())
                    }
                    _ => self.child(field, name, has_fields || names.peek().is_some()),
                };
            }
            is_displaced |= !operation.get("op").is("test") && COMPONENT.starts_with(&path);
            let is_own = !is_displaced && path.starts_with(COMPONENT);
            let follows = path.ends_with("/-") && previous.get("path").is(&path);
            let before = if follows { previous.get("value").text_or("") } else { "" };
            let first = self.survey.hidden.len();
            for entry in operation.entries() {
                self.key(&entry.name, entry.node.key, target);
                match &*entry.name {
                    // A line that is indented too far continues the path.
                    "path" if path.trim().contains(' ') && !entry.node.is_unknown() => {
                        self.hide(&entry.node, target, Reason::Field, Form::After(' '))
                    }
                    "op" | "path" | "from" => self.node(&entry.node, target.holding(Content::Harmless)),
                    "value" if matches!(field.content, Content::Command) => {
                        self.patched_command(&entry.node, field, is_own, before)
                    }
                    "value" => self.item(&entry.node, field),
                    "valueFrom" => {
                        entry.node.entries().iter().for_each(|source| self.value_source(source, field))
                    }
                    _ => self.node(&entry.node, target.holding(Content::Private)),
                }
            }
            for one in self.survey.hidden[first..].iter_mut().filter(|one| one.reason == Reason::Variable) {
                one.reason = Reason::Patched;
            }
            previous = operation;
        }
    }

    /// `is_own` says that the container is the component's. `before` is the preceding word, or empty if unknown.
    fn patched_command<'n>(&mut self, value: &'n Node, field: Field, is_own: bool, mut before: &'n str) {
        let items = if value.is_list() { value.items() } else { std::slice::from_ref(value) };
        if is_own && value.is_list() && !runs_another_program(&map([("command", value.clone())])) {
            return self.command(items, field);
        }
        for item in items {
            let text = item.text_or("");
            let is_waiting = before.starts_with("--") && !before.contains('=');
            let content = match if is_waiting { flags::content_of(before) } else { Content::Private } {
                Content::Secret if !text.starts_with("--") => Content::Secret,
                _ if Component::run_by(text).is_some() => Content::IfPlain,
                _ if text.starts_with("--") && matches!(flags::content_of(text), Content::Harmless) => {
                    Content::Harmless
                }
                // Another patch may have moved the component there. Then its flags stay, as those of variables do.
                _ if !is_own && flags::split(text).is_some() => Content::Variable,
                _ if !is_own || value.is_list() => Content::Script,
                _ if text.starts_with(['-', '–', '—']) || text.contains(' ') => Content::Command,
                waiting => waiting,
            };
            self.node(item, field.holding(content));
            before = text;
        }
    }

    /// A variable or a Go template that gives a ClusterClass's patch the value for a field.
    fn value_source(&mut self, source: &Entry, field: Field) {
        self.key(&source.name, source.node.key, field.holding(Content::Fields));
        let (node, field) = (&source.node, Field { is_in_template: true, ..field });
        match (&*source.name, field.content) {
            ("variable", _) => self.node(node, field.holding(Content::IfPlain)),
            ("template", Content::Harmless | Content::File(_) | Content::Command) => self.node(node, field),
            ("template", Content::Secret | Content::Variable | Content::Private) => self.node(node, field),
            ("template", _) => {
                let parsed = yaml::parse(&Excerpt::inside(node, self.sources), &mut self.problems);
                let is_script = matches!(field.content, Content::Script);
                self.survey.mixed.push((node.span, if is_script { Reason::Script } else { Reason::Field }));
                parsed.documents.iter().for_each(|root| self.item(root, field));
            }
            _ => self.node(node, field.holding(Content::Private)),
        }
    }
}

/// Some files need no `kind`, such as an audit policy.
fn kind_of(root: &Node) -> Option<&'static Kind> {
    let group = header(root, "apiVersion").text().map(group_of).filter(|group| !group.is_empty());
    match header(root, "kind").is_written() {
        true => identify(root, formats::kinds()).map(|document| document.kind),
        false => formats::kinds().find(|kind| Some(kind.group) == group),
    }
}

pub(super) fn kind_of_file(content: Content, path: &str, text: &str) -> Option<&'static Kind> {
    match content {
        Content::File(by_name) => by_name(path, text),
        Content::Document(kind) => Some(kind),
        _ => None,
    }
}
