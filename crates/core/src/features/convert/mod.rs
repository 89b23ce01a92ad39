//! Converts a configuration in place, or writes its flags for another installer.

mod cluster_api;
pub mod kubeadm;
pub mod snippet;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::compare;
use crate::base::{Source, named_enum};
use crate::diagnostic::Severity;
use crate::model::{Document, Options, header};
use crate::pipeline;
use crate::secrets::Scrubber;
use crate::syntax::Node;
use crate::syntax::edit::{Edit, Text, apply};

named_enum! {
    ConvertTo {
        /// In place: kubeadm v1beta3 to v1beta4.
        V1beta4 "v1beta4",
        /// In place: Cluster API v1beta1 to v1beta2.
        V1beta2 "v1beta2",
        /// This and the rest: the user's own flags as a snippet.
        Kubeadm "kubeadm",
        ClusterApi "cluster-api",
        Rke "rke",
        Terraform "terraform",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conversion {
    pub text: String,
    /// Files that the text needs beside it. Their names are their paths on the machine.
    pub files: Vec<Source>,
    /// What was left out, or means something else now.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConvertError(String);

impl fmt::Display for ConvertError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for ConvertError {}

/// One pass over all documents. `None` if the text has a form that it can't edit.
type Step = fn(&mut Pass) -> Option<()>;

struct Pass<'a> {
    text: Text<'a>,
    documents: &'a [Document],
    edits: Vec<Edit>,
    notes: &'a mut Vec<String>,
}

pub fn convert(source: &Source, options: &Options, to: ConvertTo) -> Result<Conversion, ConvertError> {
    let sources = std::slice::from_ref(source);
    let before = pipeline::run(sources, options);
    if before.unreadable {
        return Err(ConvertError("the text can't be read; mend its syntax first".to_owned()));
    }
    let mut conversion = match to {
        ConvertTo::V1beta4 => in_place(source, options, kubeadm::OLD, kubeadm::STEPS),
        ConvertTo::V1beta2 => in_place(source, options, cluster_api::OLD, cluster_api::STEPS),
        _ => snippet::of_own_flags(&before, to),
    }?;
    if let ConvertTo::V1beta4 | ConvertTo::V1beta2 = to {
        let converted = Source::new(source.name(), &conversion.text);
        let comparison = compare::compare((sources, options), (&[converted], options));
        let errors = comparison.new_problems.iter().filter(|problem| problem.severity == Severity::Error);
        conversion.notes.extend(
            errors.map(|error| format!("line {} of the result: {}", error.location.line, error.message)),
        );
        for command in &comparison.commands {
            conversion.notes.extend(command.changes.iter().map(|change| {
                format!("`--{}` of {} is {} on {}", change.flag, command.component, change.kind, command.node)
            }));
        }
    }
    let scrubber = Scrubber::new([source.text()].into_iter());
    let mut seen = std::collections::HashSet::new();
    conversion.notes = conversion
        .notes
        .into_iter()
        .map(|note| scrubber.scrub(note))
        .filter(|note| seen.insert(note.clone()))
        .collect();
    Ok(conversion)
}

/// Each step works on a fresh reading, so none has to know what the others did. The last one changes the `apiVersion`.
fn in_place(
    source: &Source,
    options: &Options,
    old: &[&str],
    steps: &[Step],
) -> Result<Conversion, ConvertError> {
    let mut conversion = Conversion { text: source.text().to_owned(), ..Conversion::default() };
    let stuck = || {
        ConvertError(
            "this text is laid out in a way that can't be converted safely, such as with shared anchors"
                .to_owned(),
        )
    };
    for (index, step) in steps.iter().enumerate() {
        let sources = [Source::new("", &conversion.text)];
        let all = pipeline::read_as_written(&sources, options).ok_or_else(stuck)?;
        if index == 0 && all.iter().any(|document| document.is("ClusterClass")) && old == cluster_api::OLD {
            conversion.notes.push(cluster_api::CLASS_NOTE.to_owned());
        }
        let documents: Vec<Document> = all.into_iter().filter(|document| is_old(document, old)).collect();
        if index == 0 && documents.is_empty() {
            return Err(ConvertError(format!(
                "the input holds no document of {}",
                crate::diagnostic::wording::one_of(old.iter().copied())
            )));
        }
        let mut pass = Pass {
            text: Text::new(&conversion.text, false),
            documents: &documents,
            edits: Vec::new(),
            notes: &mut conversion.notes,
        };
        step(&mut pass).ok_or_else(stuck)?;
        let mut edits = pass.edits;
        conversion.text = apply(&conversion.text, &mut edits).ok_or_else(stuck)?;
    }
    pipeline::read_as_written(&[Source::new("", &conversion.text)], options)
        .map(|_| conversion)
        .ok_or_else(stuck)
}

/// A fragment has no version, and is converted if it is of the right family.
fn is_old(document: &Document, old: &[&str]) -> bool {
    match header(&document.root, "apiVersion").text() {
        Some(version) => old.contains(&version),
        None => old.iter().any(|version| version.split('/').next() == Some(document.kind.group)),
    }
}

impl Pass<'_> {
    /// Deletes the entry at a dotted path, if it is there. Gives the comments that stood in it.
    fn delete(&mut self, root: &Node, path: &str) -> Option<Vec<String>> {
        let (parent, node) = (root.at(path.rsplit_once('.').map_or("", |(parent, _)| parent)), root.at(path));
        if !node.is_written() {
            return Some(Vec::new());
        }
        let edit = self.text.delete(parent, node)?;
        let comments = self
            .text
            .comments(crate::base::Span::new(edit.start, edit.end))
            .into_iter()
            .map(str::to_owned)
            .collect();
        self.edits.push(edit);
        Some(comments)
    }

    /// Takes an entry away, and leaves its comments where it stood.
    fn remove(&mut self, root: &Node, path: &str) -> Option<()> {
        let margin = " ".repeat(self.text.lead(root.at(path).key.start.min(self.text.raw.len())).len());
        let comments: String =
            self.delete(root, path)?.iter().map(|comment| format!("{margin}{comment}\n")).collect();
        if let Some(edit) = self.edits.last_mut().filter(|_| !comments.is_empty()) {
            *edit = self.text.edit(edit.start, edit.end, &comments);
        }
        Some(())
    }

    fn add(&mut self, root: &Node, path: &str, value: Node) -> Option<()> {
        self.edits.extend(self.text.add(root, &crate::syntax::edit::spell::nest(path, value))?);
        Some(())
    }

    /// A key that stands twice loses its earlier values today, and would get them back in a list.
    fn args_to_list(&mut self, args: &Node, keeps_null: bool) -> Option<()> {
        if args.is_map() {
            let winners = args.winners();
            let keeps = |index: usize| {
                winners[index] == index && (keeps_null || !args.entries()[index].node.is_null())
            };
            for entry in
                args.entries().iter().enumerate().filter(|(index, _)| !keeps(*index)).map(|(_, entry)| entry)
            {
                self.notes.push(format!(
                    "an entry {} that had no effect is left out",
                    crate::diagnostic::wording::quote(&entry.name)
                ));
            }
            self.edits.extend(self.text.args_to_list(args, keeps)?);
        }
        Some(())
    }

    fn set_version(&mut self, document: &Document, from: &str, to: &str) {
        let field = header(&document.root, "apiVersion");
        self.edits.extend(
            field.text().map(|_| self.text.replace(field.span, &self.text.of(field.span).replace(from, to))),
        );
    }
}
