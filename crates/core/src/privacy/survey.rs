//! Walks the trees, and sorts their keys and values into those that are kept and those that are left out.

use std::collections::HashMap;
use std::rc::Rc;

use super::field::Field;
use super::removal::Reason;
use super::scalar::Form;
use super::{flags, words};
use crate::base::{Component, Source, Sources, Span, limits};
use crate::diagnostic::Problems;
use crate::model::{Content, Document, Kind, group_of, header, identify};
use crate::pipeline::formats;
use crate::secrets::{is_secret_name, looks_plain};
use crate::syntax::{Entry, Excerpt, Node, yaml};

#[derive(Default)]
pub struct Survey {
    pub kept: Vec<Kept>,
    pub hidden: Vec<Hidden>,
    /// Strings of which only some parts are kept, such as an embedded file.
    pub mixed: Vec<(Span, Reason)>,
}

pub struct Kept {
    pub span: Span,
    pub text: Rc<str>,
    /// It is a name and not a value, so it says nothing about the same word elsewhere.
    pub is_key: bool,
}

pub struct Hidden {
    pub span: Span,
    pub text: Rc<str>,
    pub reason: Reason,
    pub form: Form,
    pub group: Span,
    pub encoded: Option<(Content, String)>,
}

impl Hidden {
    /// The text without the name that stays before it.
    pub fn part(&self) -> &str {
        let value = if let Form::After(mark) = self.form { self.text.split_once(mark) } else { None };
        value.map_or(&*self.text, |(_, value)| value).trim()
    }
}

struct Walk<'a> {
    sources: &'a Sources<'a>,
    survey: Survey,
    /// The trees behind the current document's calls of Terraform's `yamlencode`.
    encoded: Rc<HashMap<Span, Node>>,
    guesses_left: usize,
    /// Embedded files have been charged to the input's limits already, but an alias can repeat one.
    problems: Problems,
}

impl Survey {
    /// `others` are the roots that are no documents of a known kind.
    pub fn of<'d>(
        sources: &Sources,
        documents: impl IntoIterator<Item = &'d Document>,
        others: &[Node],
    ) -> Self {
        let mut walk = Walk::new(sources);
        for document in documents {
            walk.encoded = document.encoded.clone();
            // A file that only its name identifies is one string.
            if document.root.text().is_none() {
                walk.node(&document.root, Field::root(Some(document.kind)));
            }
        }
        for root in others {
            walk.node(root, Field::of_other(root));
        }
        walk.survey
    }

    /// `None` if the file is of no known kind.
    pub fn of_file(file: &[Source; 1], content: Content, path: &str) -> Option<Self> {
        let sources = Sources::new(file);
        let mut walk = Walk::new(&sources);
        let mut text = Excerpt::copy(file[0].text(), 0);
        text.is_inner = true;
        walk.documents_in(&text, Field::root(None), kind_of_file(content, path, file[0].text()))
            .then_some(walk.survey)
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

fn kind_of_file(content: Content, path: &str, text: &str) -> Option<&'static Kind> {
    match content {
        Content::File(by_name) => by_name(path, text),
        Content::Document(kind) => Some(kind),
        _ => None,
    }
}

impl<'a> Walk<'a> {
    fn new(sources: &'a Sources<'a>) -> Self {
        let (survey, encoded, problems) = Default::default();
        Self { sources, survey, encoded, guesses_left: limits::SUGGESTIONS, problems }
    }

    fn node(&mut self, node: &Node, field: Field) {
        match field.content {
            _ if node.text().is_some() => self.scalar(node, field),
            Content::Command if node.is_list() => self.command(node.items(), field),
            _ if node.is_list() => node.items().iter().for_each(|item| self.item(item, field)),
            Content::Document(kind) if field.depth < limits::WRAPPERS => {
                self.document(node, field, Some(kind))
            }
            Content::Flags if node.get("value").is_written() => self.item(node, field),
            _ => self.entries(node, field),
        }
    }

    fn entries(&mut self, map: &Node, parent: Field) {
        let mut previous = parent;
        for entry in map.entries() {
            match self.is_bare_word(entry) {
                true => self.bare_word(entry, parent, previous),
                false => previous = self.entry(entry, map, parent),
            }
        }
    }

    /// Whether it is a key without a colon, which only a flow map can have.
    fn is_bare_word(&self, entry: &Entry) -> bool {
        let key = entry.node.key;
        entry.node.is_null()
            && !key.is_none()
            && !self.sources.text(Span::new(key.end, entry.node.span.start.max(key.end))).contains([':', '='])
            && !words::is_known_name(&entry.name)
    }

    /// It is `name:value` without a space, or else what follows a comma in the previous field's value.
    fn bare_word(&mut self, entry: &Entry, parent: Field, previous: Field) {
        let word = Node::string(entry.node.key, &entry.name);
        let (field, form) = match entry.name.split_once(':').filter(|(name, _)| words::is_known_name(name)) {
            Some((name, _)) => (self.child(parent, name, false), Form::After(':')),
            None => (previous, Form::Whole),
        };
        match field.content {
            Content::Harmless | Content::IfPlain | Content::Flags => self.key(&entry.name, word.span, parent),
            Content::Secret => self.hide(&word, field, Reason::Secret, form),
            _ => self.hide(&word, field, Reason::Field, form),
        }
    }

    /// In a list of flags, an item's name says what all of its other fields hold.
    fn item(&mut self, item: &Node, field: Field) {
        let Some(name) = item.get("name").text().filter(|_| matches!(field.content, Content::Flags)) else {
            return match field.content {
                Content::Flags if item.is_map() => self.entries(item, field),
                _ => self.node(item, field),
            };
        };
        for entry in item.entries() {
            self.key(&entry.name, entry.node.key, field);
            match entry.node.text().filter(|_| &*entry.name == "name") {
                Some(name) => self.key(name, entry.node.span, field),
                None => self.node(&entry.node, field.holding(flags::content_of(name))),
            }
        }
    }

    fn child<'c>(&mut self, field: Field, name: &'c str, has_fields: bool) -> Field<'c> {
        let left = &mut self.guesses_left;
        field.child(name, has_fields, &mut || left.checked_sub(1).map(|fewer| *left = fewer).is_some())
    }

    fn entry<'e>(&mut self, entry: &'e Entry, owner: &Node, parent: Field<'e>) -> Field<'e> {
        let node = &entry.node;
        self.key(&entry.name, node.key, parent);
        let has_fields = node.is_map() || node.items().iter().any(Node::is_map);
        // A directive of a strategic merge patch, such as `$deleteFromPrimitiveList/command`, holds what its field does.
        let name = entry
            .name
            .strip_prefix('$')
            .and_then(|name| name.split_once('/'))
            .map_or(&*entry.name, |(_, name)| name);
        let mut field = match parent.content {
            // Such as gates that are written as a map.
            Content::Harmless
                if matches!(flags::content_of(parent.name), Content::Harmless)
                    && parent.name.contains('-') =>
            {
                parent
            }
            _ => self.child(parent, name, has_fields),
        };
        if matches!(field.content, Content::Script) {
            field.group = field.group.or(node.span);
        }
        match field.content {
            Content::File(_) => self.file(node, field, owner),
            Content::Command if runs_another_program(owner) => {
                self.node(node, field.holding(Content::Script))
            }
            Content::Patch(kind_at) => {
                let is_named = |kind: &&Kind| kind.schema.is_some() && owner.at(kind_at).is(kind.name);
                self.patch(node, field.inner(formats::kinds().find(is_named)));
            }
            _ => self.node(node, field),
        }
        field
    }

    fn key(&mut self, name: &str, span: Span, parent: Field) {
        let key = Node::string(span, name);
        match parent.content {
            // A line of a script that has a colon is read as a map.
            Content::Script => self.hide(&key, parent, Reason::Script, Form::Whole),
            _ if name.contains('=') => self.flag(&key, parent),
            _ if looks_plain(name.trim()) || words::is_known_name(name) || flags::is_spaced_pair(name) => {
                self.keep_here(&key)
            }
            _ => self.hide(&key, parent, Reason::Field, Form::Whole),
        }
    }

    fn scalar(&mut self, node: &Node, field: Field) {
        let text = node.text_or("");
        let reason = match field.content {
            Content::Harmless | Content::IfPlain if self.swallows_secret(node) => Reason::Secret,
            Content::Harmless => return self.keep(node),
            Content::IfPlain if looks_plain(text) => return self.keep_plain(node),
            Content::Flags => return self.flag(node, field),
            Content::Command => return self.command(std::slice::from_ref(node), field),
            Content::File(_) | Content::Document(_) => return self.file(node, field, Node::MISSING),
            Content::Environment
                if text.split_once('=').is_some_and(|(name, _)| is_variable_name(name))
                    && field.name != "value" =>
            {
                return self.hide(node, field, Reason::Environment, Form::After('='));
            }
            Content::Environment => Reason::Environment,
            Content::Script => Reason::Script,
            Content::Secret => Reason::Secret,
            _ if words::is_trivial(text) || words::is_time(text) => return self.keep_here(node),
            Content::Variable => Reason::Variable,
            _ if words::is_range(text) || field.has_harmless_entries() => return self.keep_here(node),
            _ => Reason::Field,
        };
        self.hide(node, field, reason, Form::Whole);
    }

    fn keep(&mut self, node: &Node) {
        self.survey.kept.push(Kept { span: node.span, text: node.text_or("").into(), is_key: false });
    }

    /// Keeping it says nothing about the same word elsewhere.
    fn keep_here(&mut self, node: &Node) {
        self.survey.kept.push(Kept { span: node.span, text: node.text_or("").into(), is_key: true });
    }

    /// A variable's name can look plain although its value is not.
    fn keep_plain(&mut self, node: &Node) {
        if node.text_or("").contains("${") { self.keep_here(node) } else { self.keep(node) }
    }

    /// A line that is indented too far, and lacks its colon, continues the value above it.
    fn swallows_secret(&self, node: &Node) -> bool {
        let written = self.sources.text(node.span);
        !written.starts_with(['"', '\'', '|', '>', '<'])
            && written.lines().skip(1).filter_map(|line| words::words(line).next()).any(is_secret_name)
    }

    fn hide(&mut self, node: &Node, field: Field, reason: Reason, form: Form) {
        let reason = if field.is_in_other_document() && field.depth == 0 && !reason.is_secret() {
            Reason::OtherDocument
        } else {
            reason
        };
        let form = if field.is_in_template && form == Form::Whole { Form::AroundActions } else { form };
        let (span, text) = (node.span, node.text_or("").into());
        self.survey.hidden.push(Hidden { span, text, reason, form, group: field.group, encoded: None });
    }

    /// A string that is `name=value`, with or without dashes.
    fn flag(&mut self, node: &Node, field: Field) {
        let text = node.text_or("");
        let Some((name, value)) =
            text.split_once('=').filter(|(name, _)| looks_plain(name) && !text.contains(" -"))
        else {
            return self.command(std::slice::from_ref(node), field);
        };
        match flags::content_of(name) {
            Content::Harmless => self.keep(node),
            Content::IfPlain if looks_plain(value) && name.starts_with('-') => self.keep_plain(node),
            Content::Secret => self.hide(node, field, Reason::Secret, Form::After('=')),
            _ => self.hide(node, field, Reason::Field, Form::After('=')),
        }
    }

    fn command(&mut self, items: &[Node], field: Field) {
        let mut waiting = Content::IfPlain;
        for item in items {
            let text = item.text_or("");
            match std::mem::replace(&mut waiting, Content::IfPlain) {
                _ if item.text().is_none() => self.node(item, field.holding(Content::Flags)),
                _ if flags::split(text).is_some_and(|(name, _)| looks_plain(name))
                    && !text.contains(" -") =>
                {
                    self.flag(item, field)
                }
                _ if flags::is_spaced_pair(text) => self.keep(item),
                // A script, in which only the components' flags are kept.
                Content::IfPlain if text.contains(char::is_whitespace) => {
                    self.survey.mixed.push((item.span, Reason::Script))
                }
                _ if text.starts_with('-') => {
                    waiting = if text == "-c" { Content::IfPlain } else { flags::content_of(text) };
                    self.scalar(item, field.holding(Content::IfPlain));
                }
                content => self.scalar(item, field.holding(content)),
            }
        }
    }

    /// A field that holds a file. `owner` has its path and its encoding.
    fn file(&mut self, node: &Node, field: Field, owner: &Node) {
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

    /// Returns whether the text is of a known kind, even if it is broken.
    fn documents_in(&mut self, text: &Excerpt, field: Field, default: Option<&'static Kind>) -> bool {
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

    fn document(&mut self, root: &Node, field: Field, default: Option<&'static Kind>) {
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
    fn patch(&mut self, operations: &Node, target: Field) {
        if operations.text().is_some() && target.depth <= limits::WRAPPERS {
            self.survey.mixed.push((operations.span, Reason::Unread));
            let parsed = yaml::parse(&Excerpt::inside(operations, self.sources), &mut self.problems);
            return parsed
                .documents
                .iter()
                .filter(|root| root.is_list())
                .for_each(|root| self.patch(root, target));
        }
        for operation in operations.items() {
            let path = operation.get("path").text_or("").replace("~1", "/");
            let names =
                path.split('/').filter(|name| !matches!(*name, "" | "-") && name.parse::<usize>().is_err());
            let has_fields = operation.get("value").is_map();
            let mut names = names.peekable();
            let mut field = target;
            while let Some(name) = names.next() {
                field = self.child(field, name, has_fields || names.peek().is_some());
            }
            for entry in operation.entries() {
                self.key(&entry.name, entry.node.key, target);
                match &*entry.name {
                    "op" | "path" | "from" => self.node(&entry.node, target.holding(Content::Harmless)),
                    "value" => self.item(&entry.node, field),
                    "valueFrom" => {
                        entry.node.entries().iter().for_each(|source| self.value_source(source, field))
                    }
                    _ => self.node(&entry.node, target.holding(Content::Private)),
                }
            }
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

fn is_variable_name(name: &str) -> bool {
    looks_plain(name) && name.chars().all(|next| next.is_ascii_alphanumeric() || next == '_')
}

/// Whether a container is one next to a component's, such as a sidecar.
fn runs_another_program(container: &Node) -> bool {
    let (command, is_component) = (container.get("command"), |text: &str| Component::run_by(text).is_some());
    let items =
        [command, container.get("args")].into_iter().flat_map(|list| list.items().iter().chain([list]));
    let names_component = items.filter_map(Node::text).flat_map(words::words).any(is_component);
    let starts_component = match container.get("image").text() {
        Some(image) => {
            command.items().is_empty()
                && image
                    .rsplit('/')
                    .next()
                    .and_then(|name| name.split([':', '@']).next())
                    .is_some_and(is_component)
        }
        // A patch finds its container by name.
        None => container.get("name").text().is_none_or(is_component),
    };
    !names_component && !starts_component
}
