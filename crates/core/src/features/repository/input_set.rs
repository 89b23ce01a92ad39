//! The files, or parts of files, that are checked as one input.

use std::collections::HashMap;
use std::ops::Range;

use super::Scan;
use super::layout::Layout;
use super::pieces::Piece;
use crate::api::{self, Diagnostic, Report, Unchecked};
use crate::base::{Order, Source};
use crate::diagnostic::{Code, Severity, UncheckedKind};
use crate::model::{Name, Options};
use crate::syntax::paste;

/// A cluster with all that it refers to, or what belongs to no cluster.
pub struct InputSet<'a> {
    name: String,
    /// At least one.
    members: Vec<Member<'a>>,
    ambiguities: Vec<Diagnostic>,
}

/// A file, or several of its objects in a row.
pub(super) struct Member<'a> {
    scan: &'a Scan,
    number: usize,
    pieces: &'a [Piece],
    is_patch: bool,
    path_in_chart: Option<&'a str>,
    pub is_named_file: bool,
}

impl<'a> Member<'a> {
    pub fn new(scans: &'a [Scan], layout: &Layout, number: usize, pieces: Range<usize>) -> Self {
        let scan = &scans[number];
        let (is_patch, path_in_chart) = (layout.is_patch(scan), layout.path_in_chart(scan));
        Self { scan, number, pieces: &scan.pieces[pieces], is_patch, path_in_chart, is_named_file: false }
    }

    fn is_whole(&self) -> bool {
        self.pieces.len() == self.scan.pieces.len()
    }

    fn file(&self) -> &'a str {
        self.scan.sources.first().map_or("", Source::name)
    }

    fn sources(&self) -> Vec<Source> {
        let part = |run: &[Piece]| {
            let range = run[0].range.start..run[run.len() - 1].range.end;
            self.scan.sources[0].part(range, run[0].before)
        };
        let mut sources = match self.is_whole() {
            true => self.scan.sources.clone(),
            false => self.pieces.chunk_by(|one, next| !one.is_item && !next.is_item).map(part).collect(),
        };
        for source in &mut sources {
            source.is_partial |= self.is_patch;
            source.is_named_file = self.is_named_file;
        }
        sources
    }
}

impl<'a> InputSet<'a> {
    pub(super) fn new(members: Vec<Member<'a>>, ambiguities: Vec<Diagnostic>) -> Self {
        let pieces = || members.iter().flat_map(|member| member.pieces);
        let qualified = |cluster: &Name| match cluster.namespace.as_deref() {
            None | Some("default") => cluster.name.clone(),
            Some(namespace) => format!("{namespace}/{}", cluster.name),
        };
        let name = match Vec::from_iter(pieces().flat_map(|piece| &piece.clusters).take(2)).as_slice() {
            [only] if !only.name.is_empty() => qualified(only),
            _ => match pieces().find_map(|piece| piece.names.first()).filter(|_| !members[0].is_whole()) {
                Some(object) => format!("{} {}", object.kind, qualified(object)),
                None => members[0].file().to_owned(),
            },
        };
        Self { name, members, ambiguities }
    }

    pub(super) fn merge(sets: Vec<Self>) -> Option<Self> {
        let (mut members, mut ambiguities) = (Vec::new(), Vec::new());
        for set in sets {
            members.extend(set.members);
            ambiguities.extend(set.ambiguities);
        }
        (!members.is_empty()).then(|| Self::new(members, ambiguities))
    }

    /// Adds the file to each name that several sets have.
    pub(super) fn tell_apart(sets: &mut [Self]) {
        let mut counts: HashMap<String, usize> = HashMap::new();
        sets.iter().for_each(|set| *counts.entry(set.name.clone()).or_default() += 1);
        for set in sets.iter_mut().filter(|set| counts[&set.name] > 1) {
            set.name = format!("{} ({})", set.name, set.members[0].file());
        }
    }

    pub(super) fn has_objects(&self) -> bool {
        self.members.iter().flat_map(|member| member.pieces).any(|piece| !piece.names.is_empty())
    }

    pub(super) fn only_describes_layout(&self) -> bool {
        self.members[0].scan.only_describes_layout()
    }

    pub(super) fn is_template(&self) -> bool {
        let Member { scan, path_in_chart, .. } = &self.members[0];
        path_in_chart.is_some() || scan.template.as_ref().is_some_and(|template| template.is_unreadable)
    }

    /// The name of its cluster, or else of its first object or file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The indices of the scans that it is made of. The first has the cluster, and may be given more than once.
    pub fn scans(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|member| member.number)
    }

    /// Whether it has all of its first file. If not, other sets have the rest.
    pub fn has_whole_file(&self) -> bool {
        self.members[0].is_whole()
    }

    /// A source may be a part of its file, but locations are always those in the whole file.
    pub fn sources(&self) -> Vec<Source> {
        self.members.iter().flat_map(Member::sources).collect()
    }

    /// Like `check` on the sources followed by `add_ambiguities`, but often without any further work.
    pub fn check(&self, options: &Options) -> Report {
        let mut report = match self.members.as_slice() {
            [only @ Member { scan: Scan { checked: Some((report, used)), .. }, is_patch: false, .. }]
                if only.is_whole() && used == options =>
            {
                report.clone()
            }
            _ => api::check(&self.sources(), options),
        };
        self.add_ambiguities(&mut report.diagnostics);
        report
    }

    /// Reports each reference that has several possible targets, in place of any note that its target is missing.
    pub fn add_ambiguities(&self, diagnostics: &mut Vec<Diagnostic>) {
        let place = |one: &Diagnostic| (one.location.file.clone(), one.location.line, one.location.column);
        if self.ambiguities.is_empty() {
            return;
        }
        let mut places = Vec::from_iter(self.ambiguities.iter().map(place));
        places.order();
        diagnostics.retain(|one| one.code != Code::Unresolved || places.binary_search(&place(one)).is_err());
        diagnostics.extend(self.ambiguities.iter().cloned());
    }

    /// If this is a template that has to be rendered first, a report that names it as not checked.
    pub fn as_unrendered(&self) -> Option<Report> {
        let member = &self.members[0];
        let location = &member.scan.template.as_ref().filter(|_| self.is_template())?.first_action;
        let is_helm = paste::helm_advice(member.scan.sources[0].text()).is_some();
        let chart = member.path_in_chart.map(|path| chart_folder(member.file(), path));
        let (what, help) = match chart.or(is_helm.then(|| "CHART".to_owned())) {
            Some(chart) => {
                ("a Helm template", format!("to check it, run `helm template {chart} | kubeargs check -`"))
            }
            None => ("a template", paste::RENDER_FIRST.to_owned()),
        };
        let message = format!("this is {what}, so its control-plane config is not checked");
        let note = Diagnostic {
            help: Some(help),
            ..Diagnostic::new(Code::Unresolved, Severity::Note, location.clone(), message)
        };
        let what = format!("{what} that has not been rendered");
        let gap = Unchecked { kind: UncheckedKind::Document, location: location.clone(), what };
        Some(Report {
            diagnostics: vec![note],
            unchecked: vec![gap],
            is_unrelated: true,
            ..Report::default()
        })
    }
}

/// The chart's folder as a word for a shell, from the name of one of its templates.
fn chart_folder(file: &str, path_in_chart: &str) -> String {
    let file = file.replace('\\', "/");
    let folder = match file.strip_suffix(path_in_chart) {
        Some("" | "./") => ".".to_owned(),
        Some(folder) => folder.trim_end_matches('/').to_owned(),
        // The working folder is inside the chart.
        None => vec![
            "..";
            path_in_chart
                .matches('/')
                .count()
                .saturating_sub(file.trim_start_matches("./").matches('/').count())
                .max(1)
        ]
        .join("/"),
    };
    shlex::try_quote(&folder).map_or(folder.clone(), Into::into)
}
