//! The stages in order: read, recognise, check and render, apply the rules, downgrade and ignore.

mod cloud_init;
mod commands;
mod downgrade;
pub mod formats;
mod fragment;
mod ignore;
pub mod misspelt_kind;
mod moved_fields;
pub mod nothing_recognised;
mod pastes;
mod read;
pub mod size;
mod terraform;
pub mod unverified;

use std::collections::HashSet;

use crate::base::{Cost, Source, Sources, Span, limits};
use crate::catalog::Target;
use crate::diagnostic::{Gap, Problem};
use crate::model::{Checked, Context, Document, Encryption, Installer, Invocation, Options, Rendered};
use crate::syntax::variables::Variables;
use crate::{installers, rules};
use read::Input;

/// The finished result, with spans where the public report has lines.
pub struct Analysis<'a> {
    pub sources: Sources<'a>,
    /// In source order.
    pub problems: Vec<Problem>,
    pub gaps: Vec<Gap>,
    pub checked: Vec<Checked>,
    pub skipped: Vec<(String, Span)>,
    pub invocations: Vec<Invocation>,
    pub encryption: Vec<Encryption>,
    /// Each variable's name, default and location.
    pub variables: Vec<(String, Option<String>, Span)>,
    pub targets: Vec<Target>,
    pub unreadable: bool,
}

pub fn run<'a>(sources: &'a [Source], options: &'a Options) -> Analysis<'a> {
    let mut context = Context::new(sources, options);
    let is_within_limits = size::check(sources, &mut context.problems);
    let Input { documents, skipped, variables, unreadable } = if is_within_limits {
        read::read_all(&mut context, Variables::default())
    } else {
        Input { unreadable: true, ..Input::default() }
    };

    let mut context = context.with_version_of(&documents);
    let Rendered { checked, invocations, encryption } = render(&documents, &mut context);
    let targets = distinct_targets(&checked, &invocations);
    unverified::check(&targets, &mut context.problems);
    let invocations = rules::flags::check_all(invocations, &mut context);

    size::report_truncation(&mut context.problems);
    if is_within_limits {
        downgrade::apply(&mut context, variables.defaulted);
        ignore::apply(&mut context);
    }
    if checked.is_empty() && !unreadable {
        nothing_recognised::report(&skipped, &mut context.problems);
    }
    let gaps = std::mem::take(&mut context.problems.gaps);
    let (sources, problems) = (context.sources, context.problems.into_distinct());
    Analysis {
        sources,
        problems,
        gaps,
        checked,
        skipped,
        invocations,
        encryption,
        variables: variables.found,
        targets,
        unreadable,
    }
}

/// Reads the documents without substituting variables. `None` if any of the text can't be read.
pub fn read_as_written(sources: &[Source], options: &Options) -> Option<Vec<Document>> {
    let variables = Variables { stay: true, ..Variables::default() };
    let input = read::read_all(&mut Context::new(sources, options), variables);
    (!input.unreadable).then_some(input.documents)
}

fn render(documents: &[Document], context: &mut Context) -> Rendered {
    let of_installer = |installer: &&dyn Installer| {
        let own = documents.iter().filter(|document| installer.about().kinds.contains(&document.kind));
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
