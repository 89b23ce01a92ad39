//! The release that the document at the cursor will be checked against.

use super::cursor::Cursor;
use super::outline::{Layout, Outline};
use super::scope;
use crate::base::{Component, Source};
use crate::catalog::{self, Program, Target, VersionSource};
use crate::model::{Document, Options, api_version, identify};
use crate::pipeline::{self, formats};

/// A longer text is not analysed, because that would delay each keystroke.
const LONGEST_ANALYSED: usize = 64 << 10;

pub struct Release<'a> {
    pub minor: u16,
    /// Nothing names it, so it can change with the text.
    pub is_assumed: bool,
    cursor: &'a Cursor<'a>,
    outline: &'a Outline,
    options: &'a Options,
}

impl<'a> Release<'a> {
    pub fn choose(
        cursor: &'a Cursor,
        outline: &'a Outline,
        document: Option<&Document>,
        options: &'a Options,
    ) -> Self {
        let release = |minor, is_assumed| Self { minor, is_assumed, cursor, outline, options };
        if let Some(version) = options.kubernetes_version {
            return release(version.minor, false);
        }
        let found = document.and_then(named_by).or_else(|| analyse(cursor, outline, options).0);
        let elsewhere = |root| Target::named_by(identify(root, formats::kinds())?.version_field());
        let named = found.filter(|target| target.source != VersionSource::Assumed);
        match named.or_else(|| outline.documents.iter().find_map(elsewhere)) {
            Some(target) => release(target.minor(), false),
            None => release(assume(document, found.map_or(catalog::NEWEST_DOCUMENTED, Target::minor)), true),
        }
    }

    pub fn program(&self, component: Component) -> Program {
        // An image or an installer can choose another etcd than kubeadm does.
        if component == Component::Etcd
            && let Some(etcd) = analyse(self.cursor, self.outline, self.options).1
        {
            return etcd;
        }
        Program::new(component, self.minor)
    }
}

fn named_by(document: &Document) -> Option<Target> {
    Target::named_by(document.version_field().or((document.kind.hints.version_field)(&document.root)))
}

/// The newest minor release up to `newest` that can read the document.
fn assume(document: Option<&Document>, newest: u16) -> u16 {
    let Some(document) = document else { return newest };
    let newest = newest.min(document.kind.hints.newest_assumed);
    let Some(version) = scope::stated_version(document.kind, &document.root) else { return newest };
    (catalog::oldest_measured()..=newest)
        .rfind(|minor| api_version::is_readable(document.kind, version, *minor))
        .unwrap_or(newest)
}

/// Analyses the text without what is being typed. That follows variables, references between documents, and the
/// choice of a release by the fewest errors. Returns the release and the etcd that are nearest to the cursor.
fn analyse(cursor: &Cursor, outline: &Outline, options: &Options) -> (Option<Target>, Option<Program>) {
    if cursor.text.len() > LONGEST_ANALYSED {
        return (None, None);
    }
    let typed = match &outline.slot {
        Some(slot) if slot.is_key() && slot.layout != Layout::Flow => slot.token.whole.start..cursor.line.end,
        Some(slot) if !cursor.text[slot.token.content.clone()].contains(' ') => slot.token.whole.clone(),
        _ => cursor.text[..cursor.word.start].trim_end_matches('-').len()..cursor.word.end,
    };
    let sources = [Source::new("", [&cursor.text[..typed.start], &cursor.text[typed.end..]].concat())];
    let analysis = pipeline::run(&sources, options);
    // The nearest thing that starts before the cursor, or else the first.
    let distance = |start: usize| typed.start.checked_sub(start).unwrap_or(usize::MAX);
    let checked = analysis.checked.iter().min_by_key(|one| distance(one.document.root.span.start));
    let etcds = analysis.invocations.iter().filter(|one| one.program.component == Component::Etcd);
    let etcd = etcds.min_by_key(|one| one.args.iter().map(|arg| distance(arg.name_span.start)).min());
    (checked.map(|one| one.target), etcd.map(|one| one.program))
}
