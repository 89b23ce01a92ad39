//! Decides what form a text has, and reads each of its parts in the right way.

use std::rc::Rc;

use super::read::Reader;
use super::{formats, nothing_recognised};
use crate::base::{Cost, limits};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, UncheckedKind};
use crate::model::{Document, Format, identify};
use crate::syntax::lines::lines;
use crate::syntax::paste::{self, Piece, Prose, Wrapper, described, log};
use crate::syntax::shell::{self, ShellCommand};
use crate::syntax::{Excerpt, environment, hcl};

/// What is known about a text from where it was found.
#[derive(Clone, Default)]
pub struct Setting {
    /// How many fences, here-documents and files it is inside.
    pub depth: usize,
    /// A program reads exactly this text, so a sentence next to a document is a syntax error.
    pub is_file: bool,
    /// It is one of many files on a machine, so YAML without a header belongs to some other program.
    pub needs_header: bool,
    /// It was decoded, so it can't be edited.
    pub is_decoded: bool,
    pub path: Option<Rc<str>>,
}

impl Reader<'_> {
    pub fn read_text(&mut self, excerpt: Excerpt) {
        self.unit += 1;
        if paste::is_yaml_stream(&excerpt.text) {
            return self.read_yaml_text(excerpt);
        }
        // A stray fence in a file must not hide the fact that its document is broken.
        let has_document = |rest| paste::split_prose(rest).is_some_and(|prose| self.must_be_yaml(&prose));
        let split = paste::unwrap(&excerpt);
        if split.as_ref().is_some_and(|split| has_document(&split.rest)) {
            return self.read_yaml_text(excerpt);
        }
        if let Some(split) = split {
            self.read_pieces(split.pieces);
            return self.read_surroundings(&split.rest);
        }
        if hcl::is_hcl(&excerpt.text) {
            self.input.hcl.extend(excerpt.is_copied().then(|| excerpt.span(0, excerpt.text.len())));
            let file = hcl::parse(&excerpt, self.problems);
            self.input.unreadable |= file.is_none();
            return self.terraform.extend(file);
        }
        if let Some(rest) = self.read_described(&excerpt) {
            return self.read_surroundings(&rest);
        }
        let prose = paste::split_prose(&excerpt)
            .filter(|prose| !self.must_be_yaml(prose) && paste::unrendered(&excerpt).is_none());
        let is_markdown = prose.is_some() && !self.setting.is_file && paste::is_only_markdown(&excerpt.text);
        if !prose.is_some_and(|prose| self.read_prose(prose)) && !is_markdown {
            self.read_yaml_text(excerpt);
        }
    }

    fn must_be_yaml(&self, prose: &Prose) -> bool {
        self.setting.is_file && prose.has_document && !prose.is_session
    }

    /// Returns whether it found anything.
    fn read_prose(&mut self, prose: Prose) -> bool {
        let (progress, gaps) = (self.progress(), self.problems.gaps.len());
        let (is_alone, is_session) = (prose.split.pieces.is_empty(), prose.is_session);
        let rest = self.read_unfenced(prose);
        self.read_lines(&rest, is_alone);
        let has_found = self.progress() > progress || is_session;
        if !has_found {
            self.problems.gaps.truncate(gaps);
        }
        has_found
    }

    /// Reads the text around code fences, here-documents and described Pods.
    fn read_surroundings(&mut self, excerpt: &Excerpt) {
        let rest = self.read_described(excerpt);
        if let Some(prose) = paste::split_prose(rest.as_ref().unwrap_or(excerpt)) {
            let rest = self.read_unfenced(prose);
            self.read_lines(&rest, false);
        }
    }

    /// Reads the YAML in prose, and returns the rest. The text may be a broken file instead, so this warns.
    fn read_unfenced(&mut self, Prose { split, first_text, .. }: Prose) -> Excerpt<'static> {
        let documents = self.input.documents.len();
        self.read_pieces(split.pieces);
        if let Some(text) = first_text.filter(|_| self.input.documents.len() > documents) {
            self.problems
                .add(Code::Fragment, text, "this is not YAML, so the YAML next to it is read without it")
                .help("if the real file contains this text, delete it or make it a comment");
        }
        split.rest
    }

    /// Returns the rest of the text, if it contains the output of `kubectl describe`.
    fn read_described(&mut self, excerpt: &Excerpt) -> Option<Excerpt<'static>> {
        let (containers, rest) = described::take(excerpt)?;
        for container in containers {
            let place = container.pod.get("kind").span;
            let weight = container.pod.weight(limits::NESTING).unwrap_or(usize::MAX);
            if !self.problems.try_spend(Cost::Nodes, weight, place) {
                self.input.unreadable = true;
                break;
            }
            let Some(pod) = identify(&container.pod, formats::kinds()) else {
                self.claims += 1;
                self.problems.not_checked(
                    UncheckedKind::Document,
                    place,
                    "a container that runs no Kubernetes component",
                );
                continue;
            };
            if container.is_excerpt {
                self.report_omission(place);
            }
            self.input.documents.push(Document {
                partial: container.is_excerpt,
                is_editable: false,
                unit: self.unit,
                ..pod
            });
        }
        Some(rest)
    }

    /// Reads logs, variables and commands. If the text `is_alone`, it has no YAML or fences, so it is no prose.
    fn read_lines(&mut self, excerpt: &Excerpt, is_alone: bool) {
        self.unit += 1;
        let logs: Vec<_> =
            lines(&excerpt.text).filter_map(|line| Some((line, log::recognise(line.content)?))).collect();
        if let Some((first, _)) = logs.first() {
            let component = logs.iter().find_map(|(_, log)| log.component);
            self.logs.push(nothing_recognised::Log { span: excerpt.span_of(first), component });
        }
        let mut excerpt =
            excerpt.without(&Vec::from_iter(logs.iter().map(|(line, _)| line.start..line.end())));
        self.input.variables.fill(&mut excerpt, &self.options.variables);
        let documents = self.input.documents.len();
        for kind in formats::kinds() {
            if let Format::Commands(find) = kind.format {
                let (found, taken) = find(&excerpt, self.problems);
                self.input.documents.extend(found);
                excerpt = excerpt.without(&taken);
            }
        }
        let is_alone = is_alone && self.input.documents.len() == documents;
        let room = self.problems.budget.left(Cost::Nodes);
        let found = environment::take(&excerpt, room)
            .and_then(|(assignments, rest)| Some((assignments, shell::find(&rest, room)?)));
        let Some((assignments, mut commands)) = found else {
            self.problems.try_spend(Cost::Nodes, usize::MAX, excerpt.span(0, 0));
            self.input.unreadable = true;
            return;
        };
        let is_alone = is_alone && logs.is_empty() && assignments.is_empty() && !self.setting.needs_header;
        let has_comments = !is_alone || commands.iter().any(|command| !command.is_commented);
        commands.retain(|command: &ShellCommand| {
            !(command.is_commented && has_comments)
                && (is_alone || command.component().is_some() && !command.is_sentence())
        });
        commands.iter().filter_map(|command| command.early_end).for_each(|end| end.report(self.problems));
        let words =
            assignments.iter().map(|one| one.words.len()).chain(commands.iter().map(|one| one.words.len()));
        self.problems.try_spend(Cost::Nodes, words.sum(), excerpt.span(0, 0));
        self.commands.assignments.extend(assignments.into_iter().map(|one| (self.unit, one)));
        self.commands.lines.extend(commands.into_iter().map(|one| (self.unit, one)));
    }

    pub fn read_pieces(&mut self, pieces: Vec<Piece>) {
        let Some(first) = pieces.first() else { return };
        if pieces.len() > limits::WRAPPED_PIECES {
            let message =
                "the input contains too many code fences, here-documents or files, so they were not read";
            self.problems.add(Code::LimitExceeded, first.place, message);
            self.input.unreadable = true;
            return;
        }
        pieces.into_iter().for_each(|piece| self.read_piece(piece));
    }

    /// A piece can contain anything, so its errors count only if it looks like configuration.
    fn read_piece(&mut self, Piece { wrapper, place, mut body, is_partial }: Piece) {
        let outer = self.setting.clone();
        self.setting = outer.inside(&wrapper, &body);
        let is_known_file = self.kind_by_path().is_some();
        let may_be_fragment = !self.setting.needs_header
            && (wrapper != Wrapper::Prose || paste::is_more_than_a_list(&body.text));
        let is_ours = is_known_file
            || formats::has_own_header(&body.text)
            || may_be_fragment && formats::has_own_fields(&body.text);
        let is_notable = match wrapper {
            Wrapper::Prose => lines(&body.text).any(|line| paste::is_field(&line)),
            Wrapper::Script => false,
            _ => !body.text.trim().is_empty() || wrapper == Wrapper::Fence,
        };
        let (progress, documents, skipped) =
            (self.progress(), self.input.documents.len(), self.input.skipped.len());
        let (problems, gaps, was_unreadable) =
            (self.problems.all.len(), self.problems.gaps.len(), self.input.unreadable);
        paste::normalise(&mut body);
        let is_rendered_at_boot = self.setting.needs_header && paste::unrendered(&body).is_some();
        if wrapper == Wrapper::Prose {
            self.unit += 1;
            self.read_yaml_text(body);
        } else if self.setting.depth <= limits::WRAPPERS && !is_rendered_at_boot {
            self.read_text(body);
        }
        self.setting = outer;
        self.input.documents[documents..].iter_mut().for_each(|document| document.partial |= is_partial);

        let added = &self.problems.all[problems.min(self.problems.all.len())..];
        if is_ours && !added.is_empty() || added.iter().any(|problem| problem.code == Code::LimitExceeded) {
            self.claims += 1;
        }
        if self.progress() > progress {
            return;
        }
        self.problems.all.truncate(problems);
        self.input.unreadable = was_unreadable;
        self.input.skipped.truncate(skipped);
        if is_notable && self.problems.gaps.len() == gaps {
            self.problems.not_checked(UncheckedKind::Document, place, noun(&wrapper));
        }
    }
}

impl Setting {
    fn inside(&self, wrapper: &Wrapper, body: &Excerpt) -> Self {
        let is_on_machine = matches!(wrapper, Wrapper::File(_) | Wrapper::Script);
        Self {
            depth: self.depth + 1,
            is_file: is_on_machine || matches!(wrapper, Wrapper::HereDocument(_)),
            needs_header: self.needs_header || is_on_machine,
            is_decoded: self.is_decoded || !body.is_copied(),
            path: match wrapper {
                Wrapper::File(path) | Wrapper::HereDocument(Some(path)) => Some(path.as_str().into()),
                _ => None,
            },
        }
    }
}

fn noun(wrapper: &Wrapper) -> String {
    match wrapper {
        Wrapper::Fence => "a code fence".to_owned(),
        Wrapper::HereDocument(_) => "a here-document".to_owned(),
        Wrapper::Prose => "YAML that kubeargs does not recognise".to_owned(),
        Wrapper::File(path) => format!("the file {}", quote(path)),
        Wrapper::Script => "a command".to_owned(),
    }
}
