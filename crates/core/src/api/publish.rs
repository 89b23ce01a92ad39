//! Turns a finished analysis into the public report.

use super::{
    Command, Diagnostic, Document, Dropped, Flag, Related, Release, Report, Unchecked, Variable, node_titles,
};
use crate::base::{Location, Order, Sources, Span};
use crate::catalog::Target;
use crate::diagnostic::{Code, Gap, Problem};
use crate::model::{Arg, Checked, Invocation, ReadAs};
use crate::pipeline::{Analysis, formats};
use crate::privacy::Scrubber;

/// Leaves out the commands and the encryption.
pub fn problems_only(mut analysis: Analysis) -> Report {
    analysis.invocations.clear();
    analysis.further_invocations.clear();
    analysis.encryption.clear();
    report(analysis)
}

pub fn report(mut analysis: Analysis) -> Report {
    analysis.invocations.append(&mut analysis.further_invocations);
    analysis.invocations.order_by_key(|one| one.entry.position);
    let sources = &analysis.sources;
    let named_files = analysis.documents.iter().filter(|document| document.is_named_file());
    let documents = analysis.checked.iter().map(|one| &one.document).chain(named_files);
    let scrubber = Scrubber::of(sources, documents.collect(), &analysis.invocations);
    let documents = |mut found: Vec<(Span, String, bool, Option<ReadAs>)>| {
        found.order_by_key(|(span, ..)| *span);
        found.dedup();
        let document = |(span, kind, is_fragment, read_as)| Document {
            kind,
            location: sources.locate(span),
            is_fragment,
            read_as,
        };
        found.into_iter().map(document).collect()
    };
    let checked = analysis
        .checked
        .iter()
        .map(|one| (one.document.place(), one.name.clone(), one.is_fragment(), one.read_as));
    let skipped = analysis.skipped.into_iter().map(|(kind, span)| (span, kind, false, None));
    let is_broken = analysis
        .problems
        .iter()
        .any(|problem| matches!(problem.code, Code::Syntax | Code::LimitExceeded | Code::IgnoredField));
    let is_unrelated = analysis.checked.iter().all(Checked::is_fragment)
        && !(is_broken
            && sources
                .files()
                .iter()
                .any(|file| formats::resembles_document(&file.source.text().replace('\0', ""))));
    let diagnostics = diagnostics(analysis.problems, sources, &scrubber);
    let unchecked = analysis.gaps.into_iter().map(|gap| unchecked(gap, sources, &scrubber)).collect();
    let variables = variables(analysis.variables, sources, &scrubber);
    let titles = node_titles::of(&analysis.invocations, sources, &scrubber);
    let titled = analysis.invocations.into_iter().zip(titles);
    Report {
        is_unrelated,
        diagnostics,
        commands: titled
            .filter_map(|(invocation, title)| Some(command(invocation, title?, sources)))
            .collect(),
        encryption: analysis.encryption,
        documents: documents(checked.collect()),
        skipped: documents(skipped.collect()),
        unchecked,
        releases: analysis.targets.iter().map(|target| release(*target, sources)).collect(),
        variables,
        unreadable: analysis.unreadable,
    }
}

fn diagnostics(problems: Vec<Problem>, sources: &Sources, scrubber: &Scrubber) -> Vec<Diagnostic> {
    let publish = |problem: Problem| {
        // These codes quote only names, and are so common that scrubbing them would be noticeably slow.
        let quotes_values = !matches!(problem.code, Code::Unresolved | Code::DeprecatedFlag | Code::Fragment);
        let places: Vec<Span> = problem.related.iter().map(|(span, _)| *span).chain([problem.span]).collect();
        let scrub = |text: String| if quotes_values { scrubber.scrub_about(text, &places) } else { text };
        let related = |(span, label)| Related { location: sources.locate(span), label: scrub(label) };
        Diagnostic {
            code: problem.code,
            severity: problem.severity,
            location: sources.locate(problem.span),
            message: scrub(problem.message),
            label: problem.label.map(scrub),
            related: problem.related.into_iter().map(related).collect(),
            notes: problem.notes.into_iter().map(scrub).collect(),
            help: problem.help.map(scrub),
            clusters: Vec::new(),
        }
    };
    problems.into_iter().map(publish).collect()
}

fn unchecked(gap: Gap, sources: &Sources, scrubber: &Scrubber) -> Unchecked {
    let what = if gap.may_quote_secret { scrubber.scrub(gap.what) } else { gap.what };
    Unchecked { kind: gap.kind, location: sources.locate(gap.span), what }
}

fn variables(
    mut found: Vec<(String, Option<String>, Span)>,
    sources: &Sources,
    scrubber: &Scrubber,
) -> Vec<Variable> {
    found.order_by(|a, b| a.0.cmp(&b.0));
    found.dedup_by(|later, kept| later.0 == kept.0);
    // A small number or a boolean is not a secret, and is so common that searching for it would be slow.
    let contains_secret =
        |value: &str| value.len() > 3 && !matches!(value, "true" | "false") && !scrubber.is_public(value);
    let variable = |(name, default, span): (String, Option<String>, Span)| Variable {
        default: default.filter(|value| !crate::secrets::is_secret_name(&name) && !contains_secret(value)),
        name,
        location: sources.locate(span),
    };
    found.into_iter().map(variable).collect()
}

fn command(invocation: Invocation, node_title: String, sources: &Sources) -> Command {
    let args = invocation.args.iter().map(|arg| arg.text.clone()).collect();
    let flag = |arg: Arg| Flag {
        location: place(&arg, sources),
        arg: arg.text,
        origin: arg.origin,
        notes: arg.notes,
    };
    let setting = |arg: Arg| Flag { arg: format!("{}: {}", arg.name(), arg.value()), ..flag(arg) };
    let dropped = invocation.dropped.into_iter().chain(invocation.overridden).filter_map(|dropped| {
        Some(Dropped {
            location: place(&dropped.arg, sources)?,
            arg: dropped.arg.text,
            reason: dropped.reason,
        })
    });
    Command {
        component: invocation.program.component,
        effective: invocation.effective,
        node: invocation.node,
        group: invocation.group,
        node_title,
        installer: invocation.installer.to_string(),
        release: release(invocation.target, sources),
        ordering: invocation.ordering.to_owned(),
        args,
        flags: invocation.args.into_iter().map(flag).collect(),
        config_file: invocation.file_settings.into_iter().map(setting).collect(),
        dropped: dropped.collect(),
    }
}

/// The location of the name and the value if they are close together, otherwise of the name alone.
fn place(arg: &Arg, sources: &Sources) -> Option<Location> {
    const NEAR: usize = 80;
    let (name, value) = (arg.name_span, arg.value_span);
    let together = !value.is_none() && (name.start..=name.end.saturating_add(NEAR)).contains(&value.start);
    (!name.is_none()).then(|| sources.locate(if together { Span::new(name.start, value.end) } else { name }))
}

fn release(target: Target, sources: &Sources) -> Release {
    Release {
        version: target.version,
        source: target.source,
        location: (!target.span.is_none()).then(|| sources.locate(target.span)),
        evidence: target.evidence(),
    }
}
