//! Analyses the result. Nothing may change but the authentication flags, and nothing may break.

use super::args::GATES;
use super::servers::{has_oidc_in, is_oidc};
use super::{ALPHA_MINOR, FLAG, Refusable, Rewrite, UNSUPPORTED_LAYOUT};
use crate::base::{Component, Source};
use crate::diagnostic::{Code, Problem, Severity};
use crate::model::{CommandLine, Invocation, Options};
use crate::pipeline::{self, Analysis};
use crate::syntax::edit::apply;

pub fn check(
    sources: &[Source],
    options: &Options,
    before: &Analysis,
    rewrite: &mut Rewrite,
) -> Refusable<()> {
    let original = sources[0].text();
    let text = apply(original, &mut rewrite.edits).ok_or(UNSUPPORTED_LAYOUT)?;
    let sources = [Source::with_first_text(sources, &text), rewrite.files.clone()].concat();
    let after = pipeline::run_assuming(&sources, options, before.assumed_minor());
    let is_intact = after.unreadable == before.unreadable
        && before.invocations.len() == after.invocations.len()
        && before
            .invocations
            .iter()
            .zip(&after.invocations)
            .all(|(old, new)| is_converted(old, new, original));
    if !is_intact {
        return Err(UNSUPPORTED_LAYOUT.to_owned());
    }
    let mut old: Vec<&Problem> = before.problems.iter().filter(|problem| is_breakage(problem)).collect();
    for problem in after.problems.iter().filter(|problem| is_breakage(problem)) {
        match old.iter().position(|old| old.code == problem.code && old.message == problem.message) {
            Some(index) => drop(old.swap_remove(index)),
            // A note has told the user to fill it in.
            None if problem.message.ends_with("`certificateAuthority` contains no PEM certificate") => {}
            None => return Err(format!("the result would have a new problem: {}", problem.message)),
        }
    }
    Ok(())
}

fn is_breakage(problem: &Problem) -> bool {
    problem.severity == Severity::Error || matches!(problem.code, Code::UnmountedPath | Code::UnusedFile)
}

fn is_converted(old: &Invocation, new: &Invocation, original: &str) -> bool {
    let (old_line, new_line) = (CommandLine::parse(old), CommandLine::parse(new));
    let (mut old_flags, mut new_flags) = (old_line.values(), new_line.values());
    if old.program.component == Component::ApiServer && has_oidc_in(&old_line, original) {
        old_flags.retain(|name, _| !is_oidc(name));
        if new_flags.remove(FLAG).is_none_or(|paths| paths.len() != 1) {
            return false;
        }
        if old.target.minor() == ALPHA_MINOR {
            old_flags.remove(GATES);
            new_flags.remove(GATES);
        }
    }
    old_flags == new_flags
}
