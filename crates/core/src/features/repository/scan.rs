//! What one file has, and what it needs from others.

use super::layout::Kustomization;
use super::pieces::{self, Piece};
use crate::api::{Report, publish};
use crate::base::go::text::clean_path;
use crate::base::{Location, Source, Span};
use crate::model::{Checked, Format, Kind, Options, group_of};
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
    /// It has an object of a kind that kubeargs skips, or an installer's configuration, so it is no patch.
    has_other_purpose: bool,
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
        let mut has_other_purpose = false;
        let (pieces, checked, template) = if kustomization.is_some() {
            (vec![Piece::default()], None, None)
        } else {
            let analysis = pipeline::run(&sources, options);
            has_other_purpose = analysis.skipped.iter().any(|(kind, _)| kind != pipeline::NO_KIND)
                || analysis.invocations.iter().any(|one| !one.is_running)
                    && !analysis.checked.iter().all(Checked::is_fragment);
            let (pieces, template) = (pieces::of(&analysis, &path), Template::find(&analysis));
            (pieces, Some((publish::problems_only(analysis), options.clone())), template)
        };
        Self { sources, path, pieces, checked, kustomization, template, has_other_purpose }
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

    pub(super) fn objects(&self) -> usize {
        self.pieces.iter().filter(|piece| !piece.names.is_empty()).count()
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
        let accepts = |format: &Format| matches!(format, Format::NamedFile { in_own_folder, .. } if in_own_folder(self.base_name()));
        self.is_named_file() || !self.has_other_purpose && formats::kinds().any(|kind| accepts(&kind.format))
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
        let has_control_plane = || formats::resembles_document(text) || has_checked_kind(text);
        (!analysis.checked.iter().all(Checked::is_fragment) || has_control_plane()).then(|| Self {
            first_action: analysis.sources.locate(place),
            is_unreadable: unrendered.is_some(),
        })
    }
}

/// A template has no tree, so its lines have to tell. Its `apiVersion` may itself be an action.
fn has_checked_kind(text: &str) -> bool {
    let values = |name| {
        lines(text)
            .filter_map(|line| line.entry())
            .filter(move |(key, _)| *key == name)
            .map(|(_, value)| value)
    };
    let is_hidden = values("apiVersion").any(|value| value.starts_with("{{"));
    let may_have = |kind: &&Kind| {
        let is_distinctive = kind.name.chars().filter(char::is_ascii_uppercase).count() > 1;
        is_hidden && is_distinctive
            || !kind.group.is_empty() && values("apiVersion").any(|value| group_of(value) == kind.group)
    };
    let kinds: Vec<&Kind> = formats::kinds()
        .filter(|kind| kind.schema.is_some() && text.contains(kind.name))
        .filter(may_have)
        .collect();
    values("kind").any(|name| kinds.iter().any(|kind| kind.name == name))
}
