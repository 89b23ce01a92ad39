//! The one way through: read, recognise, check, render.

mod downgrade;
pub mod find;
pub mod fragment;
mod ignore;
mod terraform;

use std::collections::{HashMap, HashSet};

use crate::base::{Cost, Source, Sources, Span, Version, limits};
use crate::catalog::{self, Evidence, Target, VersionSource};
use crate::diagnostic::{Code, Problems};
use crate::installers::cluster_api::template::Budget;
use crate::model::{Arg, Document, Invocation, Options};
use crate::rules::files::encryption::Encryption;
use crate::syntax::Node;
use crate::syntax::variables::Variables;
use crate::{installers, rules};

pub struct Analysis<'a> {
    pub options: &'a Options,
    pub sources: Sources<'a>,
    pub problems: Problems,
    pub invocations: Vec<Invocation>,
    pub encryption: Vec<Encryption>,
    pub variables: Variables,
    /// What each call of Terraform's `yamlencode` encoded.
    pub encoded: HashMap<Span, Node>,
    pub budget: Budget,
    pub fragments: HashSet<Span>,
    /// All that were checked, inner ones after the one that holds them.
    pub documents: Vec<Document>,
    /// kubeadm patches that were given as files of their own: each name, and its content.
    pub patch_files: Vec<(String, Node)>,
    pub checked: Vec<(String, Span)>,
    pub skipped: Vec<(String, Span)>,
    pub targets: Vec<Target>,
    pub unreadable: bool,
    /// The first version that the input names, for documents that name none.
    named_version: Option<Target>,
}

/// The documents with their variables left in them. `None` if any of the text can't be read.
pub fn read_as_written(sources: &[Source], options: &Options) -> Option<Vec<Document>> {
    let mut analysis = Analysis::new(sources, options);
    analysis.variables.stay = true;
    let documents = find::read_all(&mut analysis);
    (!analysis.unreadable).then_some(documents)
}

pub fn run<'a>(sources: &'a [Source], options: &'a Options) -> Analysis<'a> {
    let mut analysis = Analysis::new(sources, options);
    if let Some(excess) = excess(sources) {
        let message = format!("the input is {excess}, and was not read");
        analysis.problems.add(Code::LimitExceeded, Span::NONE, message);
        analysis.unreadable = true;
        return analysis;
    }
    let documents = find::read_all(&mut analysis);
    analysis.named_version = documents.iter().map(Document::version_field).find_map(Target::named_by);
    installers::run(&mut analysis, &documents);
    if analysis.problems.budget.is_over(Cost::Flags) {
        analysis.invocations.truncate(limits::COMMANDS_OF_A_CUT_LIST);
    }
    rules::flags::run(&mut analysis);
    if analysis.problems.is_full() {
        let message =
            format!("there are more than {} problems, so the rest was not checked", limits::PROBLEMS);
        analysis.problems.add(Code::LimitExceeded, Span::NONE, message);
    }
    downgrade::apply(&mut analysis);
    ignore::apply(&mut analysis);
    if analysis.checked.is_empty() && !analysis.unreadable {
        analysis.report_nothing_recognised();
    }
    analysis
}

fn excess(sources: &[Source]) -> Option<String> {
    let bytes: usize = sources.iter().map(|source| source.text().len()).sum();
    let count = |end| -> usize {
        let ends = |source: &Source| memchr::memchr_iter(end, source.text().as_bytes()).count();
        sources.iter().map(ends).sum()
    };
    if bytes > limits::INPUT_BYTES {
        return Some(format!("larger than {} MiB", limits::INPUT_BYTES >> 20));
    }
    (bytes > limits::LINES && count(b'\n').max(count(b'\r')) > limits::LINES)
        .then(|| format!("longer than {} lines", limits::LINES))
}

impl<'a> Analysis<'a> {
    fn new(sources: &'a [Source], options: &'a Options) -> Self {
        Self {
            options,
            sources: Sources::new(sources),
            problems: Problems::default(),
            invocations: Vec::new(),
            encryption: Vec::new(),
            variables: Variables::default(),
            encoded: HashMap::new(),
            budget: Budget::default(),
            fragments: HashSet::new(),
            documents: Vec::new(),
            patch_files: Vec::new(),
            checked: Vec::new(),
            skipped: Vec::new(),
            targets: Vec::new(),
            unreadable: false,
            named_version: None,
        }
    }

    /// The release for a document whose own version, if it has one, is in `field`.
    pub fn target(&mut self, field: &Node) -> Target {
        self.target_or(field, catalog::newest_measured())
    }

    /// The same, with the minor that is assumed if nothing names one.
    pub fn target_or(&mut self, field: &Node, assumed: u16) -> Target {
        let unnamed = |version, source| Target { version, source, span: Span::NONE };
        let chosen = self.options.kubernetes_version.map(|version| unnamed(version, VersionSource::Option));
        let named = chosen.or_else(|| Target::named_by(field)).or(self.named_version);
        let target = named.unwrap_or(unnamed(Version::newest_of(assumed), VersionSource::Assumed));
        if !self.targets.iter().any(|known| known.version == target.version) {
            self.targets.push(target);
            if target.evidence() == Evidence::Unknown {
                self.report_no_facts(target);
            }
        }
        target
    }

    pub fn add_invocation(&mut self, invocation: Invocation) {
        let weight =
            |arg: &Arg| 1 + memchr::memchr_iter(b',', arg.text.as_bytes()).count() + arg.text.len() / 256;
        if self.problems.try_spend(
            Cost::Flags,
            1 + invocation.args.iter().map(weight).sum::<usize>() + invocation.dropped.len(),
            Span::NONE,
        ) {
            self.invocations.push(invocation);
        }
    }

    /// Whether these trees may be rendered once more.
    pub fn may_render(&mut self, trees: &[&Node]) -> bool {
        let has_room =
            self.problems.budget.left(Cost::Flags) > 0 && self.problems.budget.left(Cost::Rendering) > 0;
        let weight = trees
            .iter()
            .filter(|_| has_room)
            .map(|tree| tree.weight(2 * limits::NESTING).unwrap_or(usize::MAX / 8));
        let weight = weight.sum::<usize>() + 1;
        self.problems.try_spend(Cost::Flags, 1, Span::NONE)
            && self.problems.try_spend(Cost::Rendering, weight, trees[0].key)
    }

    fn report_no_facts(&mut self, target: Target) {
        let nearest = target.minor().clamp(catalog::oldest_measured(), catalog::NEWEST_DOCUMENTED);
        let message =
            format!("there are no facts on Kubernetes {}, so these results may be wrong", target.version);
        self.problems
            .add(Code::Unverified, target.span, message)
            .note(format!("1.{nearest} stands in for it"));
    }

    fn report_nothing_recognised(&mut self) {
        let span = self.skipped.first().map_or(Span::NONE, |(_, span)| *span);
        let message = match self.skipped.len() {
            0 => "nothing was checked: this is no control-plane configuration that kubeargs knows".to_owned(),
            1 => "nothing was checked: the only document is of another kind".to_owned(),
            count => format!("nothing was checked: all {count} documents are of other kinds"),
        };
        self.problems
            .add(Code::NothingRecognised, span, message)
            .help("give it a kubeadm configuration, Cluster API objects, an RKE cluster, a static Pod or a file of the API server");
    }
}
