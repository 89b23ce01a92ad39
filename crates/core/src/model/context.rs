//! The state that every stage shares.

use super::{Arg, Document, Invocation, Options};
use crate::base::{Cost, Source, Sources, Span, Version, limits};
use crate::catalog::{self, Target, VersionSource};
use crate::diagnostic::Problems;
use crate::syntax::Node;

pub struct Context<'a> {
    pub options: &'a Options,
    pub sources: Sources<'a>,
    /// This also contains the budget, because exceeding it is reported as a problem.
    pub problems: Problems,
    /// The first version in the input, which applies to documents that don't set one.
    named_version: Option<Target>,
    /// The minor release to use if nothing names one.
    assumed_minor: u16,
}

impl<'a> Context<'a> {
    pub fn new(sources: &'a [Source], options: &'a Options) -> Self {
        Self {
            options,
            sources: Sources::new(sources),
            problems: Problems::default(),
            named_version: None,
            assumed_minor: catalog::NEWEST_DOCUMENTED,
        }
    }

    pub fn with_version_of(self, documents: &[Document], assumed_minor: u16) -> Self {
        let named_version = documents.iter().map(Document::version_field).find_map(Target::named_by);
        // An object and those that refer to it are checked against one release.
        let referred = documents.iter().filter(|document| !document.kind.referrers.is_empty());
        let assumed_minor =
            referred.map(|document| document.kind.hints.newest_assumed).fold(assumed_minor, u16::min);
        Self { named_version, assumed_minor, ..self }
    }

    pub fn assumed_minor(&self) -> u16 {
        self.assumed_minor
    }

    /// The release for a document whose own version, if it has one, is in `field`.
    pub fn target(&self, field: &Node) -> Target {
        self.target_up_to(field, catalog::NEWEST_DOCUMENTED)
    }

    /// Like `target`, but assumes no later minor release than `newest`.
    pub fn target_up_to(&self, field: &Node, newest: u16) -> Target {
        let unnamed = |version, source| Target { version, source, span: Span::NONE };
        let chosen = self.options.kubernetes_version.map(|version| unnamed(version, VersionSource::Option));
        let named = chosen.or_else(|| Target::named_by(field)).or(self.named_version);
        named.unwrap_or(unnamed(Version::newest_of(self.assumed_minor.min(newest)), VersionSource::Assumed))
    }

    /// Returns the invocation, unless the input has already produced too many flags.
    pub fn within_budget(&mut self, invocation: Invocation) -> Option<Invocation> {
        let weight =
            |arg: &Arg| 1 + memchr::memchr_iter(b',', arg.text.as_bytes()).count() + arg.text.len() / 256;
        let cost = 1 + invocation.args.iter().map(weight).sum::<usize>() + invocation.dropped.len();
        self.problems.try_spend(Cost::Flags, cost, Span::NONE).then_some(invocation)
    }

    /// Whether these trees may be rendered once more.
    pub fn may_render(&mut self, trees: &[&Node]) -> bool {
        let has_room =
            self.problems.budget.left(Cost::Flags) > 0 && self.problems.budget.left(Cost::Rendering) > 0;
        let weights = trees.iter().map(|tree| tree.weight(2 * limits::NESTING).unwrap_or(usize::MAX / 8));
        let weight = if has_room { 1 + weights.sum::<usize>() } else { 1 };
        self.problems.try_spend(Cost::Flags, 1, Span::NONE)
            && self.problems.try_spend(Cost::Rendering, weight, trees[0].key)
    }
}
