//! Finds the documents that kubeargs knows among everything that was pasted.

use std::rc::Rc;

use super::commands::Commands;
use super::fragment::{self, Language};
use super::nothing_recognised::{self, Log};
use super::pastes::Setting;
use super::{cloud_init, formats, misspelt_kind, templates, terraform};
use crate::base::{Cost, Order, Source, Sources, Span, limits};
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::installers;
use crate::model::{Context, Document, Format, Kind, Options, header, identify};
use crate::rules::files::kinds::SERVER_FILES;
use crate::secrets::stand_in;
use crate::syntax::paste::Wrapper;
use crate::syntax::variables::Variables;
use crate::syntax::{Entry, Excerpt, Node, hcl, jinja, paste, sops, yaml};

/// Everything that was found in the sources.
#[derive(Default)]
pub struct Input {
    pub documents: Vec<Document>,
    /// The kind and location of each document that kubeargs doesn't check.
    pub skipped: Vec<(String, Span)>,
    /// The roots of those documents, and of what only wraps others, such as a ConfigMap.
    pub others: Vec<Node>,
    /// The parts of the text that are Terraform.
    pub hcl: Vec<Span>,
    pub variables: Variables,
    /// The text that a template has only under some condition, in order.
    pub conditional: Vec<jinja::Conditional>,
    /// Part of the text could not be read.
    pub unreadable: bool,
}

pub fn read_all(context: &mut Context, variables: Variables) -> Input {
    let Context { options, sources, problems, .. } = context;
    let input = Input { variables, ..Input::default() };
    let (terraform, commands, logs, setting) = Default::default();
    let mut reader =
        Reader { options, sources, problems, input, terraform, commands, logs, setting, unit: 0, claims: 0 };
    for file in sources.reading_order() {
        reader.read_file(file.source, file.start);
    }
    let Reader { mut input, terraform, commands, logs, .. } = reader;
    input.documents.extend(commands.into_documents(options, problems));
    skip_unconfirmed(&mut input);
    input.conditional.order_by_key(|one| one.span);
    keep_used_variables(&mut input);
    let resources = terraform::read(&terraform, context);
    input.documents.extend(resources.documents);
    input.skipped.extend(resources.skipped);
    input.variables.found.extend(resources.variables.found);
    match logs.first() {
        Some(log) if input.documents.is_empty() && !input.unreadable => {
            nothing_recognised::report_log(log, &mut context.problems)
        }
        _ => logs
            .iter()
            .for_each(|log| context.problems.not_checked(UncheckedKind::Document, log.span, "a log")),
    }
    input
}

/// Skips the doubtful documents of each installer that has no other.
fn skip_unconfirmed(input: &mut Input) {
    for kinds in installers::ALL.iter().map(|installer| installer.about().kinds) {
        let is_own = |document: &Document| kinds.contains(&document.kind);
        if input.documents.iter().all(|document| document.is_doubtful || !is_own(document)) {
            for document in input.documents.extract_if(.., |document| is_own(document)) {
                input.skipped.push((super::NO_KIND.to_owned(), document.root.key));
                input.others.push(document.root);
            }
        }
    }
    input.skipped.order_by_key(|(_, span)| span.start);
}

fn is_helm_values(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    name.split(['.', '-', '_']).any(|word| word == "values")
}

fn keep_used_variables(input: &mut Input) {
    let mut ranges: Vec<Span> = input.documents.iter().map(|document| document.root.span).collect();
    ranges.order();
    let is_in_document = |span: Span| {
        ranges[..ranges.partition_point(|range| range.start <= span.start)]
            .last()
            .is_some_and(|range| span.start <= range.end)
    };
    input.variables.found.retain(|(.., span)| is_in_document(*span));
}

pub struct Reader<'a> {
    pub options: &'a Options,
    pub sources: &'a Sources<'a>,
    pub problems: &'a mut Problems,
    pub input: Input,
    /// These become documents once the whole input is read, because its files share their variables.
    pub terraform: Vec<hcl::File>,
    pub commands: Commands,
    pub logs: Vec<Log>,
    pub setting: Setting,
    pub unit: usize,
    /// How often something was recognised that gave no document, such as a broken one.
    pub claims: usize,
}

impl Reader<'_> {
    /// Grows whenever something is recognised.
    pub fn progress(&self) -> usize {
        let Commands { lines, assignments } = &self.commands;
        self.input.documents.len()
            + self.terraform.len()
            + lines.len()
            + assignments.len()
            + self.logs.len()
            + self.claims
    }

    fn read_file(&mut self, source: &Source, start: usize) {
        let (name, text) = (source.base_name(), source.text());
        let content = || templates::known_content(name, &Excerpt::copy(text, start));
        if self.sources.files().len() > 1 && self.read_named(name, source.is_named_file, content) {
            return;
        }
        if let Some(at) = text.find('\0') {
            let message = "this text can't be read, because it contains NUL characters";
            self.problems
                .add(Code::Syntax, Span::new(start + at, start + at + 1), message)
                .note("it is probably UTF-16 without a byte order mark, or not a text file")
                .help("save it as UTF-8");
            self.input.unreadable = true;
            return;
        }
        let first = self.input.documents.len();
        let mut whole = Excerpt::copy(text, start);
        paste::normalise(&mut whole);
        stand_in::report(&whole, self.problems);
        let is_file =
            [".yaml", ".yml", ".json"].iter().any(|extension| jinja::output_name(name).ends_with(extension));
        self.setting = Setting { is_file, path: Some(source.name().into()), ..Setting::default() };
        self.read_whole(name, whole);
        self.input.documents[first..].iter_mut().for_each(|document| document.partial |= source.is_partial);
    }

    /// Returns whether this is a file that only its name identifies.
    fn read_named(&mut self, name: &str, is_in_own_folder: bool, content: impl FnOnce() -> Node) -> bool {
        let name = jinja::output_name(name);
        let is_named = |kind: &&Kind| match kind.format {
            Format::NamedFile { in_own_folder, .. } if is_in_own_folder => in_own_folder(name),
            _ => kind.is_named(name),
        };
        let Some(kind) = formats::kinds().find(is_named) else { return false };
        self.input
            .documents
            .push(Document { label: Some(name.to_owned()), ..Document::new(kind, content()) });
        true
    }

    pub fn read_yaml_text(&mut self, mut excerpt: Excerpt) {
        if let Some((span, advice)) = paste::unrendered(&excerpt) {
            self.problems.add(Code::NothingRecognised, span, super::UNRENDERED).help(advice);
            self.input.unreadable = true;
            return;
        }
        let is_inner = excerpt.is_inner;
        self.input.variables.fill(&mut excerpt, &self.options.variables);
        excerpt.is_inner = is_inner;
        let omissions = paste::tidy(&mut excerpt);
        if paste::reject_no_break_space(&excerpt, self.problems) {
            self.input.unreadable = true;
        } else {
            self.read_yaml(&excerpt, omissions);
        }
    }

    pub fn report_omission(&mut self, span: Span) {
        self.problems.not_checked(UncheckedKind::Document, span, "the lines that this excerpt leaves out");
    }

    pub fn read_yaml(&mut self, excerpt: &Excerpt, mut omissions: Vec<Span>) {
        let parsed = yaml::parse(excerpt, self.problems);
        self.input.unreadable |= !parsed.whole;
        omissions.extend(parsed.omissions);
        omissions.order();
        let first = self.input.documents.len();
        if let ([], [omission, ..]) = (&*parsed.documents, &*omissions)
            && let Some(kind) = self.kind_by_path()
        {
            self.report_omission(*omission);
            let empty = Document::new(kind, Node::of_entries(*omission, Vec::new()));
            self.add_documents(vec![Document { partial: true, is_editable: false, ..empty }]);
        }
        let roots: Rc<[Node]> = parsed.documents.into();
        for (index, root) in roots.iter().enumerate() {
            // An omission between two documents may belong to either.
            let from = index.checked_sub(1).map_or(0, |before| roots[before].span.end);
            let to = roots.get(index + 1).map_or(usize::MAX, |next| next.span.start);
            let omission = omissions
                .get(omissions.partition_point(|omission| omission.start < from))
                .filter(|omission| omission.start < to);
            let own = self.input.documents.len();
            let decrypted = sops::decrypted(root).filter(|_| !self.input.variables.stay);
            self.recognise(decrypted.as_ref().unwrap_or(root));
            if let Some(omission) = omission.filter(|_| self.input.documents.len() > own) {
                self.report_omission(*omission);
            }
            for document in &mut self.input.documents[own..] {
                document.partial |= omission.is_some();
                document.is_editable &= !self.setting.is_decoded && decrypted.is_none();
                document.stream.get_or_insert_with(|| (roots.clone(), index));
            }
        }
        if let Some(document) =
            self.input.documents.get_mut(first).filter(|one| SERVER_FILES.contains(&one.kind))
        {
            document.is_loose_json = yaml::is_loose_json(&excerpt.text);
        }
    }

    fn recognise(&mut self, root: &Node) {
        let kind_field = header(root, "kind");
        let name = kind_field.text().unwrap_or_default();
        let first = self.input.documents.len();
        if name.ends_with("List") && root.get("items").is_list() {
            root.get("items").items().iter().for_each(|item| self.recognise_item(item, root));
            return self.enclose_from(first);
        }
        if name == "ConfigMap" && self.read_config_map(root) {
            self.input.others.push(root.clone());
            return self.enclose_from(first);
        }
        let mut wrapped = formats::kinds().filter(|_| name.is_empty()).map(|kind| (kind.wrapped_in)(root));
        if let Some(inner) =
            wrapped.find(|inner| !inner.is_null()).filter(|_| self.setting.depth < limits::WRAPPERS)
        {
            self.input.others.push(root.clone());
            return if inner.text().is_some() { self.read_string(inner) } else { self.recognise(inner) };
        }
        if name.is_empty() && cloud_init::is_user_data(root) {
            self.input.others.push(root.clone());
            return self.read_user_data(root);
        }
        if name.is_empty() && root.get("msg").is_written() && root.get("ts").is_written() {
            return self.logs.push(Log { span: root.key, component: None });
        }
        let inner_values =
            formats::kinds().filter(|kind| kind.name == name).map(|kind| (kind.inner_values)(root)).sum();
        if inner_values > 0 && !self.problems.try_spend(Cost::Nodes, inner_values, kind_field.key) {
            self.input.unreadable = true;
            return;
        }
        let found = match identify(root, formats::kinds()) {
            Some(document) => vec![document],
            None if name.is_empty()
                && root.is_map()
                && let Some(kind) = self.kind_by_path() =>
            {
                vec![Document::new(kind, root.clone())]
            }
            None if name.is_empty() && self.setting.needs_header => Vec::new(),
            None if name.is_empty() => {
                fragment::recognise(root.clone(), Language::Yaml, self.options, self.problems)
            }
            None => {
                misspelt_kind::check(root, self.problems);
                Vec::new()
            }
        };
        self.input.others.extend(found.is_empty().then(|| root.clone()));
        if found.iter().all(|document| document.kind.schema.is_none()) {
            self.claims += usize::from(!name.is_empty());
            let name = if name.is_empty() { super::NO_KIND } else { name };
            self.input.skipped.push((name.to_owned(), kind_field.key.or(root.key)));
        }
        self.add_documents(found);
    }

    /// As for kubectl, an item of a list such as a `ClusterList` needs no header of its own.
    fn recognise_item(&mut self, item: &Node, list: &Node) {
        let kind = header(list, "kind").text_or("").trim_end_matches("List");
        if kind.is_empty()
            || !item.is_map()
            || item.has_any(&["apiVersion", "kind"])
            || self.input.variables.stay
        {
            return self.recognise(item);
        }
        let fields = [("apiVersion", header(list, "apiVersion").text_or("")), ("kind", kind)];
        let added = fields.map(|(name, value)| Entry::new(name, Node::string(item.key, value)));
        let entries = added.into_iter().chain(item.entries().iter().cloned()).collect();
        let first = self.input.documents.len();
        self.recognise(&Node { key: item.key, ..Node::of_entries(item.span, entries) });
        self.input.documents[first..].iter_mut().for_each(|document| document.is_editable = false);
    }

    fn add_documents(&mut self, found: Vec<Document>) {
        let is_for_helm =
            self.options.read_as.is_none() && self.setting.path.as_deref().is_some_and(is_helm_values);
        for document in found {
            let is_doubtful =
                document.is_doubtful || is_for_helm && (document.kind.resembles_values)(&document.root);
            let (unit, path) = (self.unit, self.setting.path.clone());
            self.input.documents.push(Document { is_doubtful, unit, path, ..document });
        }
    }

    pub fn kind_by_path(&self) -> Option<&'static Kind> {
        let path = self.setting.path.as_deref()?;
        formats::kinds().find(|kind| (kind.is_at)(path, self.sources))
    }

    /// Reads the documents in a string of another document.
    pub fn read_string(&mut self, node: &Node) {
        let mut excerpt = Excerpt::inside(node, self.sources);
        let omissions = paste::tidy(&mut excerpt);
        self.unit += 1;
        self.setting.depth += 1;
        self.read_yaml(&excerpt, omissions);
        self.setting.depth -= 1;
    }

    fn enclose_from(&mut self, first: usize) {
        self.input.documents[first..].iter_mut().for_each(|document| document.is_enclosed = true);
    }

    fn read_user_data(&mut self, root: &Node) {
        let mut pieces = cloud_init::pieces(root, self.sources, self.problems);
        pieces.retain(|piece| {
            let Wrapper::File(path) = &piece.wrapper else { return true };
            if !piece.body.is_copied() {
                stand_in::report(&piece.body, self.problems);
            }
            let name = path.rsplit('/').next().unwrap_or_default();
            !self.read_named(name, false, || {
                Node::string(piece.body.span(0, piece.body.text.len()), &piece.body.text)
            })
        });
        self.read_pieces(pieces);
    }
}
