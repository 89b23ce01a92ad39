//! Walks the trees, and sorts their keys and values into those that are kept and those that are left out.

mod embedded;
mod fields;
mod options;
mod values;

use std::collections::HashMap;
use std::rc::Rc;

use super::field::Field;
use super::removal::Reason;
use super::scalar::Form;
use crate::base::{Source, Sources, Span, limits};
use crate::diagnostic::Problems;
use crate::model::{Content, Document, Format};
use crate::syntax::{Excerpt, Node};
use embedded::kind_of_file;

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
    /// It is a key or a trivial value, so it says nothing about the same word elsewhere.
    pub is_local: bool,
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
            match document.kind.format {
                Format::NamedFile { .. } => walk.named_file(document, !others.is_empty()),
                Format::Commands(_) => {
                    walk.installer_command(&document.root, Field::root(Some(document.kind)))
                }
                Format::JsonPatch => walk.patch(&document.root, Field::root(Some(document.kind))),
                _ if document.root.text().is_some() => {}
                _ => walk.node(&document.root, Field::root(Some(document.kind))),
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

impl<'a> Walk<'a> {
    fn new(sources: &'a Sources<'a>) -> Self {
        let (survey, encoded, problems) = Default::default();
        Self { sources, survey, encoded, guesses_left: limits::SUGGESTIONS, problems }
    }

    fn keep(&mut self, node: &Node) {
        self.survey.kept.push(Kept { span: node.span, text: node.text_or("").into(), is_local: false });
    }

    /// Keeping it says nothing about the same word elsewhere.
    fn keep_here(&mut self, node: &Node) {
        self.survey.kept.push(Kept { span: node.span, text: node.text_or("").into(), is_local: true });
    }

    /// A variable's name can look plain although its value is not.
    fn keep_plain(&mut self, node: &Node) {
        if node.text_or("").contains("${") { self.keep_here(node) } else { self.keep(node) }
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
}
