//! Validates the settings of the kubelet, kube-proxy and the scheduler.
//!
//! A rule asks `Settings` for the value that takes effect, so it serves a field and its flag alike.

mod beside_config;
mod checks;
mod client;
mod field;
mod kubelet;
mod logging;
mod lookup;
mod proxy;
mod readers;
mod scheduler;
mod setting;

use std::collections::HashSet;
use std::rc::Rc;

use crate::base::{Component, NodeRole, Span};
use crate::catalog::Program;
use crate::diagnostic::{Problem, Severity, UncheckedKind};
use crate::model::{Checked, CommandLine, Context, Document, Invocation};
use field::Field;
use lookup::Settings;
use readers::{amends_file, file_name, reads_file};
use setting::Setting;

pub use readers::Readers;

/// A file's decoding errors are among the latest problems. Searching them all for each file would be quadratic.
const RECENT_PROBLEMS: usize = 128;

/// Validates a configuration file that is already decoded.
pub fn check_file(context: &mut Context, document: &Document, program: Program, readers: &Readers) {
    let (is_whole, readers) = (readers.is_file_whole, &readers.lines);
    if !is_whole && !document.partial {
        let what = "the kubelet's settings after its file is merged with its drop-ins or patches";
        context.problems.not_checked(UncheckedKind::Patch, document.place(), what);
    }
    let recent = &context.problems.all[context.problems.all.len().saturating_sub(RECENT_PROBLEMS)..];
    let file = Setting::file(&document.root, is_whole, faulty_spans(recent));
    let source = context.sources.file_at(document.place().start).map_or("", |file| file.source.name());
    let is_named = readers.iter().any(|line| names_source(line, source));
    let problems = &mut context.problems;
    let settings = &mut Settings { program, fields: fields_of(program), file, line: None, readers, problems };
    match program.component {
        Component::Kubelet => kubelet::check(settings),
        Component::Proxy => proxy::check(settings),
        _ => scheduler::check(settings, document.place(), is_named),
    }
}

/// Whether `--config` has the same file name as this source, which shows that it is the file that is loaded.
fn names_source(line: &CommandLine, source: &str) -> bool {
    line.known("config").is_some_and(|config| file_name(config.value) == file_name(source))
}

/// Validates the settings that are given as flags. It runs after the flag rules, which check their types.
pub fn check_flags(context: &mut Context, invocations: &[Invocation], checked: &[Checked]) {
    let faulty = faulty_spans(&context.problems.all);
    let mut kubelet_files =
        checked.iter().map(|one| &one.document).filter(|one| one.kind.name == kubelet::KIND);
    let only_kubelet_file = kubelet_files.next().filter(|_| kubelet_files.next().is_none());
    for invocation in invocations {
        let check = match invocation.program.component {
            Component::Kubelet => kubelet::check,
            Component::Proxy => proxy::check_flags,
            Component::Scheduler => scheduler::check_flags,
            _ => continue,
        };
        if context.problems.is_full() || !invocation.args.iter().any(|arg| arg.is_reportable) {
            continue;
        }
        let line = CommandLine::parse(invocation);
        let file = match only_kubelet_file.filter(|file| is_installed_with(file, &line)) {
            Some(file) => Setting::file(&file.root, !file.partial, faulty.clone()),
            None => Setting::no_file(line.is_whole && !reads_file(&line), faulty.clone()),
        };
        let (program, problems) = (line.program, &mut context.problems);
        check(&mut Settings {
            program,
            fields: fields_of(program),
            file,
            line: Some(&line),
            readers: &[],
            problems,
        });
    }
}

fn fields_of(program: Program) -> [&'static [Field]; 2] {
    match program.component {
        Component::Kubelet => [kubelet::FIELDS, logging::FIELDS],
        Component::Proxy => [proxy::FIELDS, logging::FIELDS],
        _ => [scheduler::FIELDS, &[]],
    }
}

/// Whether these kubelet flags and this document come from one file for `kubeadm init`.
fn is_installed_with(document: &Document, line: &CommandLine) -> bool {
    let invocation = line.invocation;
    let is_first_node = invocation.has_systemd_unit
        && invocation.node == NodeRole::ControlPlane
        && invocation.installer == invocation.defaults_from;
    let flag = invocation.args.iter().find(|arg| arg.is_reportable).map_or(Span::NONE, |arg| arg.name_span);
    is_first_node
        && !amends_file(line)
        && document
            .stream
            .as_ref()
            .is_some_and(|(roots, _)| roots.iter().any(|root| root.span.contains(flag)))
}

/// What already has an error is unknown to these rules, so that one fault gives one diagnostic.
fn faulty_spans(problems: &[Problem]) -> Rc<HashSet<Span>> {
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
    Rc::new(errors.map(|problem| problem.span).filter(|span| !span.is_none()).collect())
}
