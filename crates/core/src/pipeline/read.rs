//! Finds the documents that kubeargs knows among everything that was pasted.

use std::rc::Rc;

use super::fragment::{self, Language};
use super::{formats, misspelt_kind, terraform};
use crate::base::{Cost, Source, Sources, Span, limits};
use crate::diagnostic::{Code, Problems};
use crate::model::{Context, Document, Format, Kind, Options, header, identify};
use crate::rules::files::kinds::SERVER_FILES;
use crate::secrets::stand_in;
use crate::syntax::shell::{self, ShellCommand};
use crate::syntax::variables::Variables;
use crate::syntax::{Excerpt, Node, hcl, paste, yaml};

/// Everything that was found in the sources.
#[derive(Default)]
pub struct Input {
    pub documents: Vec<Document>,
    /// The kind and location of each document that kubeargs doesn't check.
    pub skipped: Vec<(String, Span)>,
    pub variables: Variables,
    /// Part of the text could not be read.
    pub unreadable: bool,
}

pub fn read_all(context: &mut Context, variables: Variables) -> Input {
    let Context { options, sources, problems, .. } = context;
    let input = Input { variables, ..Input::default() };
    let mut reader = Reader { options, sources, problems, input, terraform: Vec::new(), unit: 0 };
    for file in sources.files() {
        reader.read_file(file.source, file.start);
    }
    let Reader { mut input, terraform, .. } = reader;
    keep_used_variables(&mut input);
    let resources = terraform::read(&terraform, context);
    input.documents.extend(resources.documents);
    input.skipped.extend(resources.skipped);
    input.variables.found.extend(resources.variables.found);
    input
}

fn keep_used_variables(input: &mut Input) {
    let mut ranges: Vec<Span> = input.documents.iter().map(|document| document.root.span).collect();
    ranges.sort();
    let is_in_document = |span: Span| {
        ranges[..ranges.partition_point(|range| range.start <= span.start)]
            .last()
            .is_some_and(|range| span.start <= range.end)
    };
    input.variables.found.retain(|(.., span)| is_in_document(*span));
}

struct Reader<'a> {
    options: &'a Options,
    sources: &'a Sources<'a>,
    problems: &'a mut Problems,
    input: Input,
    terraform: Vec<hcl::File>,
    unit: usize,
}

impl Reader<'_> {
    fn read_file(&mut self, source: &Source, start: usize) {
        let (name, text) = (source.name().rsplit(['/', '\\']).next().unwrap_or_default(), source.text());
        let is_named = |kind: &&Kind| matches!(kind.format, Format::NamedFile(accepts) if accepts(name));
        if self.sources.files().len() > 1
            && let Some(kind) = formats::kinds().find(is_named)
        {
            let content = Node::string(Span::new(start, start + text.len()), text);
            return self
                .input
                .documents
                .push(Document { label: Some(name.to_owned()), ..Document::new(kind, content) });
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
        match paste::unwrap(&whole) {
            Some(pieces) if pieces.len() > limits::WRAPPED_PIECES => {
                let message = "the input contains too many code fences or here-documents, so it was not read";
                self.problems.add(Code::LimitExceeded, whole.span(0, 0), message);
                self.input.unreadable = true;
            }
            Some(pieces) => pieces.into_iter().for_each(|piece| self.read_wrapped(piece)),
            None => self.read(whole),
        }
        self.input.documents[first..].iter_mut().for_each(|document| document.partial |= source.is_partial);
    }

    /// A code fence can contain anything, such as a log, so errors count only if it looks like configuration.
    fn read_wrapped(&mut self, piece: Excerpt) {
        let before = (
            self.problems.all.len(),
            self.input.unreadable,
            self.input.documents.len(),
            self.input.skipped.len(),
        );
        let is_ours = formats::mentions_fragment(&piece.text)
            && piece.text.lines().any(|line| line.trim_end().ends_with([':', '{']));
        self.read(piece);
        if !is_ours && self.input.documents.len() == before.2 {
            self.problems.all.truncate(before.0);
            self.input.unreadable = before.1;
            self.input.skipped.truncate(before.3);
        }
    }

    fn read(&mut self, mut excerpt: Excerpt) {
        self.unit += 1;
        let problems = &mut *self.problems;
        if hcl::is_hcl(&excerpt.text) {
            let file = hcl::parse(&excerpt, problems);
            self.input.unreadable |= file.is_none();
            return self.terraform.extend(file);
        }
        if let Some((span, advice)) = paste::unrendered(&excerpt) {
            let problem = problems.add(
                Code::NothingRecognised,
                span,
                "nothing was checked: this is a template that has not been rendered yet",
            );
            problem.help(advice);
            self.input.unreadable = true;
            return;
        }
        self.input.variables.fill(&mut excerpt, &self.options.variables);
        let Some(commands) = shell::find(&excerpt, problems.budget.left(Cost::Nodes)) else {
            problems.try_spend(Cost::Nodes, usize::MAX, excerpt.span(0, 0));
            self.input.unreadable = true;
            return;
        };
        if !commands.is_empty() {
            return commands.into_iter().for_each(|command| self.add_command(command));
        }
        let omissions = paste::tidy(&mut excerpt);
        if paste::reject_no_break_space(&excerpt, problems) {
            self.input.unreadable = true;
        } else {
            self.read_yaml(&excerpt, omissions);
        }
    }

    fn read_yaml(&mut self, excerpt: &Excerpt, mut omissions: Vec<Span>) {
        let parsed = yaml::parse(excerpt, self.problems);
        self.input.unreadable |= !parsed.whole;
        omissions.extend(parsed.omissions);
        omissions.sort();
        let first = self.input.documents.len();
        let roots: Rc<[Node]> = parsed.documents.into();
        for (index, root) in roots.iter().enumerate() {
            // An omission between two documents may belong to either.
            let from = index.checked_sub(1).map_or(0, |before| roots[before].span.end);
            let to = roots.get(index + 1).map_or(usize::MAX, |next| next.span.start);
            let omits = omissions
                .get(omissions.partition_point(|omission| omission.start < from))
                .is_some_and(|omission| omission.start < to);
            let own = self.input.documents.len();
            self.recognise(root);
            for document in &mut self.input.documents[own..] {
                document.partial |= omits;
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
        if name.ends_with("List") && root.get("items").is_list() {
            return root.get("items").items().iter().for_each(|item| self.recognise(item));
        }
        if name == "ConfigMap" && self.read_config_map(root) {
            return;
        }
        let inner_values =
            formats::kinds().filter(|kind| kind.name == name).map(|kind| (kind.inner_values)(root)).sum();
        if inner_values > 0 && !self.problems.try_spend(Cost::Nodes, inner_values, kind_field.key) {
            self.input.unreadable = true;
            return;
        }
        let found = match identify(root, formats::kinds()) {
            Some(document) => vec![document],
            None if name.is_empty() => {
                fragment::recognise(root.clone(), Language::Yaml, self.options, self.problems)
            }
            None => {
                misspelt_kind::check(root, self.problems);
                Vec::new()
            }
        };
        if found.iter().all(|document| document.kind.schema.is_none()) {
            let name = if name.is_empty() { "no kind" } else { name };
            self.input.skipped.push((name.to_owned(), kind_field.key.or(root.key)));
        }
        self.input
            .documents
            .extend(found.into_iter().map(|document| Document { unit: self.unit, ..document }));
    }

    fn add_command(&mut self, command: ShellCommand) {
        let span = Span::new(command.words[0].span.start, command.words[command.words.len() - 1].span.end);
        let words = Node { key: command.words[0].span, ..Node::list(span, command.words) };
        let found = fragment::recognise(words, Language::Yaml, self.options, self.problems);
        let as_command = |document| Document {
            is_command_line: true,
            partial: command.is_excerpt,
            unit: self.unit,
            ..document
        };
        self.input.documents.extend(found.into_iter().map(as_command));
    }

    fn read_config_map(&mut self, root: &Node) -> bool {
        let mut found = false;
        for (key, kind) in formats::kinds().filter_map(|kind| Some((kind.config_map_key?, kind.name))) {
            let is_stored_config = |text: &str| key == kind || text.contains(&format!("kind: {kind}"));
            let stored = root.get("data").get(key);
            // A ConfigMap in a ConfigMap is not followed.
            if stored.text().is_some_and(|text| is_stored_config(text) && !text.contains("ConfigMap\n")) {
                self.unit += 1;
                self.read_yaml(&Excerpt::inside(stored, self.sources), Vec::new());
                found = true;
            }
        }
        found
    }
}
