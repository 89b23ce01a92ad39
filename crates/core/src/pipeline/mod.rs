//! The stages in order: read, recognise, check and render, apply the rules, downgrade and ignore.

pub mod assumed_release;
pub mod cloud_init;
mod commands;
mod config_map;
mod downgrade;
pub mod formats;
pub mod fragment;
mod gaps;
mod ignore;
pub mod misspelt_kind;
mod moved_fields;
pub mod nothing_recognised;
mod pastes;
mod read;
mod rewrites;
pub mod size;
mod templates;
mod terraform;
pub mod unverified;

use std::collections::HashSet;

use crate::base::{Cost, Source, Sources, Span, limits};
use crate::catalog::{Target, VersionSource};
use crate::diagnostic::{Gap, Problem};
use crate::model::{
    Checked, Context, Document, Encryption, Installer, Invocation, Options, Rendered, ServerFile,
};
use crate::syntax::variables::Variables;
use crate::{installers, rules};
pub use read::Input;
pub use rewrites::Rewrites;
pub use templates::UNRENDERED;

/// What a skipped document is called if it has no `kind`.
pub const NO_KIND: &str = "no kind";

/// The finished result, with spans where the public report has lines.
pub struct Analysis<'a> {
    pub sources: Sources<'a>,
    /// In source order.
    pub problems: Vec<Problem>,
    pub gaps: Vec<Gap>,
    pub checked: Vec<Checked>,
    /// As they were read, with those that are only consulted.
    pub documents: Vec<Document>,
    pub skipped: Vec<(String, Span)>,
    pub invocations: Vec<Invocation>,
    /// The commands of the nodes that would only repeat others in a comparison or a conversion.
    pub further_invocations: Vec<Invocation>,
    pub encryption: Vec<Encryption>,
    pub loose_files: Vec<ServerFile>,
    /// Each variable's name, default and location.
    pub variables: Vec<(String, Option<String>, Span)>,
    pub targets: Vec<Target>,
    pub unreadable: bool,
}

/// The documents, checked once. An input that names no release may need several passes.
struct Pass<'a> {
    context: Context<'a>,
    rendered: Rendered,
    targets: Vec<Target>,
}

pub fn run<'a>(sources: &'a [Source], options: &'a Options) -> Analysis<'a> {
    run_assuming(sources, options, None)
}

/// If the input names no release, uses the minor release `assumed` instead of choosing one.
pub fn run_assuming<'a>(sources: &'a [Source], options: &'a Options, assumed: Option<u16>) -> Analysis<'a> {
    run_with(sources, options, assumed, Variables::default())
}

/// Like `run_assuming`, but leaves each `${VAR}` as it is written.
pub fn run_as_written<'a>(sources: &'a [Source], options: &'a Options, assumed: Option<u16>) -> Analysis<'a> {
    run_with(sources, options, assumed, Variables { stay: true, ..Variables::default() })
}

/// Leaves clusterctl's variables as placeholders, even those that have a default.
pub fn run_without_defaults<'a>(sources: &'a [Source], options: &'a Options) -> Analysis<'a> {
    run_with(sources, options, None, Variables { ignores_defaults: true, ..Variables::default() })
}

fn run_with<'a>(
    sources: &'a [Source],
    options: &'a Options,
    assumed: Option<u16>,
    variables: Variables,
) -> Analysis<'a> {
    let mut reading = Context::new(sources, options);
    let is_within_limits = size::check(sources, &mut reading.problems);
    let input = if is_within_limits {
        read::read_all(&mut reading, variables)
    } else {
        Input { unreadable: true, ..Input::default() }
    };

    let check = |minor| {
        let mut context = Context::new(sources, options).with_version_of(&input.documents, minor);
        context.problems = reading.problems.clone();
        let mut pass = check_documents(&input.documents, context);
        if is_within_limits {
            downgrade::apply(&mut pass.context, &pass.rendered.checked, input.variables.defaulted.clone());
            templates::soften(&mut pass.context.problems, &input.conditional);
            gaps::record_doubts(&mut pass.context.problems);
            ignore::apply(&mut pass.context);
        }
        pass
    };
    let mut pass = assumed.map_or_else(|| assumed_release::choose(check), check);

    let gaps = gaps::all(&mut pass, &input.skipped);
    let Pass {
        mut context,
        rendered: Rendered { checked, mut invocations, encryption, loose_files },
        targets,
    } = pass;
    if checked.is_empty() && !input.unreadable {
        nothing_recognised::report(&input.skipped, &mut context.problems);
    }
    invocations.iter_mut().enumerate().for_each(|(position, one)| one.entry.position = position);
    let (further_invocations, invocations) = invocations.into_iter().partition(|one| one.entry.is_further);
    Analysis {
        further_invocations,
        sources: context.sources,
        problems: context.problems.into_distinct(),
        gaps,
        checked,
        documents: input.documents,
        skipped: input.skipped,
        invocations,
        encryption,
        loose_files,
        variables: input.variables.found,
        targets,
        unreadable: input.unreadable,
    }
}

impl Analysis<'_> {
    /// The minor release that was assumed, if the input names none.
    pub fn assumed_minor(&self) -> Option<u16> {
        let assumed = self.targets.iter().filter(|target| target.source == VersionSource::Assumed);
        assumed.map(|target| target.minor()).max()
    }
}

fn check_documents<'a>(documents: &[Document], mut context: Context<'a>) -> Pass<'a> {
    let mut rendered = render(documents, &mut context);
    let targets = distinct_targets(&rendered.checked, &rendered.invocations);
    unverified::check(&targets, &mut context.problems);
    rendered.invocations = rules::flags::check_all(rendered.invocations, &mut context);
    rules::settings::check_flags(&mut context, &rendered.invocations, &rendered.checked);
    size::report_truncation(&mut context.problems);
    Pass { context, rendered, targets }
}

/// Reads the documents without substituting variables. `None` if any of the text can't be read.
pub fn read_as_written(sources: &[Source], options: &Options) -> Option<Vec<Document>> {
    let (documents, is_whole) = readable_as_written(sources, options);
    is_whole.then_some(documents)
}

/// The documents that can be read, without substituting variables, and whether those are all.
pub fn readable_as_written(sources: &[Source], options: &Options) -> (Vec<Document>, bool) {
    let input = read_everything(sources, options).0;
    (input.documents, !input.unreadable)
}

/// Only reads, and does not substitute variables.
pub fn read_everything(sources: &[Source], options: &Options) -> (Input, Vec<Problem>) {
    let mut context = Context::new(sources, options);
    let input = read::read_all(&mut context, Variables { stay: true, ..Variables::default() });
    (input, context.problems.into_distinct())
}

fn render(documents: &[Document], context: &mut Context) -> Rendered {
    let of_installer = |installer: &&dyn Installer| {
        let kinds = installer.about().kinds;
        let is_needed = |document: &&Document| {
            kinds.iter().any(|kind| document.is(kind) || kind.referrers.contains(&document.kind))
        };
        let own = documents.iter().filter(is_needed);
        installer.render(&own.collect::<Vec<_>>(), context)
    };
    let mut rendered: Rendered = installers::ALL.iter().map(of_installer).collect();
    let files: Vec<&Document> =
        documents.iter().filter(|document| rules::files::all_kinds().any(|kind| document.is(kind))).collect();
    let checked_files = rules::files::check_all(context, &files, &rendered.invocations);
    rendered.append(checked_files);
    moved_fields::explain(&rendered.checked, &mut context.problems);
    // The same file is checked once for each node that gets it.
    rendered.encryption.dedup();
    if context.problems.budget.is_over(Cost::Flags) {
        rendered.invocations.truncate(limits::COMMANDS_AFTER_TRUNCATION);
    }
    rendered
}

fn distinct_targets(checked: &[Checked], invocations: &[Invocation]) -> Vec<Target> {
    let all = checked.iter().map(|one| one.target).chain(invocations.iter().map(|one| one.target));
    let mut seen = HashSet::new();
    all.filter(|target| seen.insert(target.version)).collect()
}
