//! Lists what a result says nothing about, so that "no problems" claims no more than was checked.

use std::collections::HashSet;

use super::Pass;
use crate::base::{Order, Span, limits};
use crate::diagnostic::wording::{list, quote};
use crate::diagnostic::{Code, Gap, Problems, UncheckedKind};
use crate::model::{Arg, Checked, Document, Invocation, Kind, Rendered, header};
use crate::rules::files::kinds::{current_kind, kind_named_by};
use crate::syntax::Node;

/// A static Pod names many keys and certificates. Past this many, they are listed as one.
const FILES_LISTED_SINGLY: usize = 3;

/// Records the problems that say something is not known. It runs before comments can silence them.
pub fn record_doubts(problems: &mut Problems) {
    let recorded: HashSet<Span> = problems.gaps.iter().map(|gap| gap.span).collect();
    let doubts =
        problems.all.iter().filter(|problem| !recorded.contains(&problem.span)).filter_map(|problem| {
            let kind = match problem.code {
                Code::Unresolved => UncheckedKind::Value,
                Code::Unverified => UncheckedKind::Release,
                _ => return None,
            };
            let (kind, what) = problem.hidden.clone().unwrap_or_else(|| (kind, problem.message.clone()));
            let may_quote_secret = problem.code == Code::Unverified;
            Some(Gap { kind, span: problem.span, what, may_quote_secret })
        });
    problems.gaps.extend(doubts);
}

/// All gaps, in source order. `skipped` has the kind and location of each skipped document.
pub fn all(pass: &mut Pass, skipped: &[(String, Span)]) -> Vec<Gap> {
    let mut gaps = std::mem::take(&mut pass.context.problems.gaps);
    let checked = &pass.rendered.checked;
    let sources = &pass.context.sources;
    let line_of = |span: Span| (sources.file_at(span.start).map(|file| file.start), sources.line(span));

    let mut placeholders = Vec::new();
    let mut visited = HashSet::new();
    for one in checked.iter().filter(|one| visited.insert(one.document.root.span)) {
        if !one.document.is_command_line {
            find_placeholders(one.document.kind, &one.document.root, ["", ""], &mut placeholders);
        }
    }
    if !placeholders.is_empty() {
        let explained = pass.rendered.invocations.iter().flat_map(|one| &one.args);
        let explained = explained.filter(|arg| arg.is_own()).map(|arg| arg.value_span);
        let explained: HashSet<_> = gaps.iter().map(|gap| gap.span).chain(explained).map(line_of).collect();
        placeholders.retain(|gap: &Gap| !explained.contains(&line_of(gap.span)));
    }
    gaps.extend(placeholders);

    gaps.extend(pass.rendered.invocations.iter().flat_map(|invocation| named_files(invocation, checked)));
    gaps.extend(pass.rendered.invocations.iter().filter_map(etcd_environment));
    gaps.extend(excerpts(&pass.rendered));
    gaps.extend(skipped.iter().map(|(kind, span)| skipped_document(kind, *span)));

    gaps.order_by(|one, other| (one.span, &one.what).cmp(&(other.span, &other.what)));
    gaps.dedup_by(|later, kept| (later.span, &later.what) == (kept.span, &kept.what));
    gaps.truncate(limits::PROBLEMS);
    gaps
}

/// `path` has the names of the field and of its parent.
fn find_placeholders(kind: &Kind, node: &Node, path: [&str; 2], found: &mut Vec<Gap>) {
    if node.is_unknown() && found.len() < limits::PROBLEMS {
        let what = format!(
            "the value of {}, which has a placeholder",
            quote(path.join(".").trim_start_matches('.'))
        );
        found.push(Gap::new(UncheckedKind::Value, node.key, what));
    }
    node.items().iter().for_each(|item| find_placeholders(kind, item, path, found));
    for entry in node.entries().iter().filter(|entry| !(kind.is_free_text)(&entry.name, &entry.node)) {
        find_placeholders(kind, &entry.node, [path[1], &entry.name], found);
    }
}

/// The files that the user's flags name, unless the input has a document of the kind that the flag takes.
fn named_files(invocation: &Invocation, checked: &[Checked]) -> Vec<Gap> {
    let program = invocation.program;
    let names_file = |arg: &&Arg| {
        let is_bare = arg.name_end == arg.text.len();
        arg.is_own()
            && (is_bare || !matches!(arg.value(), "" | "-"))
            && program.flag(arg.name()).is_ok_and(|facts| facts.is_path() && !facts.is_output())
    };
    let gap = |arg: &Arg, what| Gap::new(UncheckedKind::File, arg.name_span, what);
    let (mut gaps, mut others) = (Vec::new(), Vec::new());
    for arg in invocation.args.iter().filter(names_file) {
        match kind_named_by(program.component, arg.name()) {
            Some(kind) if checked.iter().any(|one| current_kind(&one.document) == kind) => {}
            Some(kind) => gaps.push(gap(
                arg,
                format!("the {} that `--{}` names, which is not in the input", kind.name, arg.name()),
            )),
            None => others.push(arg),
        }
    }
    if others.len() > FILES_LISTED_SINGLY {
        let first = others.iter().take(FILES_LISTED_SINGLY - 1).map(|arg| format!("`--{}`", arg.name()));
        let rest = format!("{} more flags", others.len() + 1 - FILES_LISTED_SINGLY);
        gaps.push(gap(others[0], format!("the files that {} name", list(first.chain([rest]), "and"))));
    } else {
        gaps.extend(others.iter().map(|arg| gap(arg, format!("the file that `--{}` names", arg.name()))));
    }
    gaps
}

fn etcd_environment(invocation: &Invocation) -> Option<Gap> {
    let what = "etcd's environment, where `ETCD_*` variables may set more flags";
    Some(Gap::new(UncheckedKind::Value, invocation.etcd_environment?.place, what.to_owned()))
}

fn excerpts(rendered: &Rendered) -> Vec<Gap> {
    // A command line that lacks flags which its component needs is taken to be cut off.
    let cut_off = rendered.invocations.iter().filter(|one| one.is_command_line && one.partial);
    let cut_off = cut_off.filter_map(|one| Some((one.args.first()?.name_span, "command line")));
    // Omissions that are marked in the text were recorded as they were read.
    let is_fragment = |document: &Document| {
        document.partial && !document.is_command_line && header(&document.root, "apiVersion").is_null()
    };
    let documents = rendered.checked.iter().filter(|one| is_fragment(&one.document));
    let gap = |(span, name)| {
        Gap::new(UncheckedKind::Document, span, format!("whatever this excerpt leaves out of the {name}"))
    };
    documents.map(|one| (one.document.place(), &*one.name)).chain(cut_off).map(gap).collect()
}

fn skipped_document(kind: &str, span: Span) -> Gap {
    let what = match kind {
        super::NO_KIND => "a document without a `kind`".to_owned(),
        _ => format!("a document of the kind {}", quote(kind)),
    };
    Gap::new(UncheckedKind::Document, span, what)
}
