//! Turns a finished analysis into the public report.

use std::collections::HashSet;

use super::{Command, Diagnostic, Document, Dropped, Flag, Related, Release, Report, Variable};
use crate::base::{Location, Sources, Span};
use crate::catalog::Target;
use crate::diagnostic::{Code, Problem};
use crate::model::{Arg, Invocation};
use crate::pipeline::Analysis;
use crate::pipeline::fragment::names_our_kind;
use crate::secrets::Scrubber;

pub fn report(analysis: Analysis) -> Report {
    let sources = &analysis.sources;
    let scrubber = Scrubber::new(sources.files().iter().map(|file| file.source.text()));
    let documents = |mut found: Vec<(String, Span)>| {
        found.sort_by_key(|(_, span)| *span);
        found.dedup();
        found
            .into_iter()
            .map(|(kind, span)| Document {
                kind,
                location: sources.locate(span),
                is_fragment: analysis.fragments.contains(&span),
            })
            .collect()
    };
    let is_broken = analysis
        .problems
        .all
        .iter()
        .any(|problem| matches!(problem.code, Code::Syntax | Code::LimitExceeded | Code::IgnoredField));
    let is_unrelated = analysis.checked.iter().all(|(_, place)| analysis.fragments.contains(place))
        && !(is_broken
            && sources.files().iter().any(|file| names_our_kind(&file.source.text().replace('\0', ""))));
    Report {
        is_unrelated,
        diagnostics: diagnostics(analysis.problems.all, sources, &scrubber),
        commands: analysis.invocations.into_iter().map(|invocation| command(invocation, sources)).collect(),
        encryption: analysis.encryption,
        documents: documents(analysis.checked),
        skipped: documents(analysis.skipped),
        releases: analysis.targets.iter().map(|target| release(*target, sources)).collect(),
        variables: variables(analysis.variables.found, sources, &scrubber),
        unreadable: analysis.unreadable,
    }
}

/// In the order of the text. One written value can reach several nodes, and is then found at fault on each.
pub fn distinct(mut problems: Vec<Problem>) -> Vec<Problem> {
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert((problem.code, problem.span, problem.message.clone())));
    problems.sort_by_key(|problem| problem.span.or(Span::new(0, 0)).start);
    problems.shrink_to_fit();
    problems
}

fn diagnostics(problems: Vec<Problem>, sources: &Sources, scrubber: &Scrubber) -> Vec<Diagnostic> {
    let publish = |problem: Problem| {
        // These quote only names, and are common enough for the search to show.
        let quotes_values = !matches!(problem.code, Code::Unresolved | Code::DeprecatedFlag | Code::Fragment);
        let scrub = |text: String| if quotes_values { scrubber.scrub(text) } else { text };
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
        }
    };
    distinct(problems).into_iter().map(publish).collect()
}

fn variables(
    mut found: Vec<(String, Option<String>, Span)>,
    sources: &Sources,
    scrubber: &Scrubber,
) -> Vec<Variable> {
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found.dedup_by(|later, kept| later.0 == kept.0);
    // A count or a switch is no secret, and stands in so many documents that the search would show.
    let holds_secret =
        |value: &str| value.len() > 3 && !matches!(value, "true" | "false") && scrubber.holds_secret(value);
    let variable = |(name, default, span): (String, Option<String>, Span)| Variable {
        default: default.filter(|value| !crate::secrets::is_secret_name(&name) && !holds_secret(value)),
        name,
        location: sources.locate(span),
    };
    found.into_iter().map(variable).collect()
}

fn command(invocation: Invocation, sources: &Sources) -> Command {
    let args = invocation.args.iter().map(|arg| arg.text.clone()).collect();
    let flag = |arg: Arg| Flag {
        location: place(&arg, sources),
        arg: arg.text,
        origin: arg.origin,
        notes: arg.notes,
    };
    let dropped = invocation.dropped.into_iter().chain(invocation.overridden).filter_map(|lost| {
        Some(Dropped { location: place(&lost.arg, sources)?, arg: lost.arg.text, reason: lost.reason })
    });
    Command {
        component: invocation.program.component,
        effective: invocation.effective,
        node: invocation.node,
        group: invocation.group,
        installer: invocation.installer.to_owned(),
        release: release(invocation.target, sources),
        ordering: invocation.ordering.to_owned(),
        args,
        flags: invocation.args.into_iter().map(flag).collect(),
        dropped: dropped.collect(),
    }
}

/// From the name to the end of its value, where the two stand together.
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
