//! What one file has, and what it needs from others.

use super::layout::Kustomization;
use super::pieces::{self, Piece};
use crate::api::{Report, publish};
use crate::base::go::text::clean_path;
use crate::base::{Location, Source, Span};
use crate::model::{Format, Options};
use crate::pipeline::{self, Analysis, formats};
use crate::syntax::lines::lines;

/// A file of a repository, checked on its own. [`input_sets`](super::input_sets) joins it with others.
pub struct Scan {
    pub(super) sources: Vec<Source>,
    /// Absolute and clean.
    pub(super) path: String,
    /// At least one.
    pub(super) pieces: Vec<Piece>,
    /// What `check` gives for these sources alone, and the options that it was given.
    pub(super) checked: Option<(Report, Options)>,
    pub(super) kustomization: Option<Kustomization>,
    /// Set if the file mentions a control plane, and may be a template.
    pub(super) template: Option<Template>,
}

pub(super) struct Template {
    pub first_action: Location,
    /// The text shows that it can't be read until it is rendered. Otherwise only its folder can show that.
    pub is_unreadable: bool,
}

impl Scan {
    /// Takes one file, or several that are always read together, such as a Terraform module. `path` is the absolute
    /// path of the first, and shows which other files are near it.
    pub fn new(sources: Vec<Source>, path: &str, options: &Options) -> Self {
        let path = clean_path(&path.replace('\\', "/"));
        let kustomization = sources.first().and_then(|source| Kustomization::read(source, &path));
        let (pieces, checked, template) = if kustomization.is_some() {
            (vec![Piece::default()], None, None)
        } else {
            let analysis = pipeline::run(&sources, options);
            let (pieces, template) = (pieces::of(&analysis, &path), Template::find(&analysis));
            (pieces, Some((publish::problems_only(analysis), options.clone())), template)
        };
        Self { sources, path, pieces, checked, kustomization, template }
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Whether it has nothing to check and means nothing to any other file, so that it can be dropped.
    pub fn is_unrelated(&self) -> bool {
        self.checked.as_ref().is_some_and(|(report, _)| report.is_unrelated)
            && self.template.is_none()
            && self.pieces.iter().all(|piece| piece.names.is_empty())
            && !self.only_describes_layout()
            && !self.may_be_named_file()
    }

    pub(super) fn base_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub(super) fn only_describes_layout(&self) -> bool {
        self.kustomization.is_some() || self.is_chart()
    }

    pub(super) fn is_chart(&self) -> bool {
        self.base_name() == "Chart.yaml"
    }

    /// Whether it is a file that only its name identifies, such as a kubeadm patch, wherever it is.
    pub(super) fn is_named_file(&self) -> bool {
        formats::kinds().any(|kind| kind.is_named(self.base_name()))
    }

    /// The same, if its folder is known to be for such files.
    pub(super) fn may_be_named_file(&self) -> bool {
        let mut formats = formats::kinds().map(|kind| &kind.format);
        formats.any(|format| matches!(format, Format::NamedFile { in_own_folder, .. } if in_own_folder(self.base_name())))
    }
}

impl Template {
    fn find(analysis: &Analysis) -> Option<Self> {
        let text = analysis.sources.files().first()?.source.text();
        let unrendered = analysis.problems.iter().find(|problem| problem.message == pipeline::UNRENDERED);
        let place = match unrendered {
            Some(problem) => problem.span,
            None => memchr::memmem::find(text.as_bytes(), b"{{").map(|at| Span::new(at, at + 2))?,
        };
        let has_control_plane = || formats::mentions_document(text) || has_checked_kind(text);
        (!analysis.checked.iter().all(|one| one.is_fragment()) || has_control_plane()).then(|| Self {
            first_action: analysis.sources.locate(place),
            is_unreadable: unrendered.is_some(),
        })
    }
}

/// A template has no tree, so its lines have to tell.
fn has_checked_kind(text: &str) -> bool {
    let mut names = lines(text).filter_map(|line| line.entry()).filter(|(key, _)| *key == "kind");
    let has_group = |group: &str| !group.is_empty() && text.contains(&format!(" {group}/"));
    let kinds: Vec<_> =
        formats::kinds().filter(|kind| kind.schema.is_some() && has_group(kind.group)).collect();
    names.any(|(_, name)| kinds.iter().any(|kind| kind.name == name))
}
