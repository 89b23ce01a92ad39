//! Feature gates, on a command line and in a component's configuration file.

use std::collections::HashMap;

use super::context::{RuleContext, describe_unknown, will_not_start};
use crate::base::{Component, Span, go};
use crate::catalog::{Absence, NameKind, Program, Target};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problem, Problems, Remedy};
use crate::model::Context;
use crate::syntax::{Node, placeholder};

pub(super) fn check(context: &mut RuleContext) {
    let line = context.line;
    let uses = line.all("feature-gates");
    let pairs: Vec<_> =
        uses.flat_map(|one| one.pairs().into_iter().map(move |(name, value)| (one, name, value))).collect();
    let takes_prefix = line.last("feature-gates").is_some_and(|one| one.facts.kind.starts_with("colon"));
    let bare = |name: &'_ str| name.strip_prefix("kube:").filter(|_| takes_prefix).unwrap_or(name).to_owned();
    let prefixed = pairs.iter().find(|(_, name, _)| bare(name) != *name);
    if let (Some(with), Some(without)) = (prefixed, pairs.iter().find(|(_, name, _)| !name.contains(':'))) {
        context.reject(
            &[Some(with.0), Some(without.0)],
            "either all feature gates or none must have the prefix `kube:`",
        );
    }
    // An emulated version has different locks, and newer releases check only a gate's last value.
    let checks_locks = line.last("emulated-version").is_none();
    let winners: HashMap<&str, usize> = pairs.iter().map(|(_, name, _)| name.as_str()).zip(0..).collect();
    for (index, (one, written, value)) in
        pairs.iter().enumerate().filter(|(_, (one, ..))| one.arg.is_reportable)
    {
        if context.problems.is_full() {
            return;
        }
        let name = bare(written);
        let Some(on) = value.as_deref().and_then(go::boolean) else {
            context.reject(
                &[Some(one)],
                &format!("the feature gate {} needs `=true` or `=false`", quote(&name)),
            );
            continue;
        };
        if let Err(absence) = line.program.name(NameKind::Gate, &name) {
            context.unknown_item(one, NameKind::Gate, &name, absence);
        } else if checks_locks && winners[written.as_str()] == index {
            let remedy = Remedy::DropItem { value: one.value_span, item: written.clone() };
            let found = against_lock(
                context.problems,
                Code::InvalidFlagValue,
                one.arg.name_span,
                line.program,
                &name,
                on,
            );
            found.map(|problem| problem.cause(one.value_span).remedy(remedy));
        }
    }
}

/// The `featureGates` map of a configuration file.
pub fn check_map(context: &mut Context, gates: &Node, component: Component, target: Target) {
    let program = Program::new(component, target.minor());
    for gate in gates.surviving().filter(|gate| !placeholder::is_in(&gate.name)) {
        let key = gate.node.key;
        match (program.name(NameKind::Gate, &gate.name), gate.node.boolean()) {
            (Err(absence), _) => {
                let suggests = !context.problems.skips_suggestions();
                let problem = context.problems.add(Code::InvalidValue, key, "").cause(key);
                describe_unknown(problem, program, (NameKind::Gate, &gate.name), absence, suggests);
                problem.note(target.reason(&context.sources));
                if matches!(absence, Absence::Removed { .. }) {
                    problem.remedy(Remedy::Delete(key));
                }
            }
            (Ok(_), Some(on)) => {
                let found =
                    against_lock(&mut context.problems, Code::InvalidValue, key, program, &gate.name, on);
                found.map(|problem| problem.remedy(Remedy::Delete(key)));
            }
            (Ok(_), None) => {}
        }
    }
}

fn against_lock<'a>(
    problems: &'a mut Problems,
    code: Code,
    span: Span,
    program: Program,
    name: &str,
    on: bool,
) -> Option<&'a mut Problem> {
    if program.lock(program.name(NameKind::Gate, name).ok()?) == Some(!on) {
        let reason = format!("the feature gate `{name}` is locked to {} in 1.{}", !on, program.minor);
        return Some(
            problems
                .add(code, span, will_not_start(program, &reason))
                .subject(format!("{} {name}", program.component))
                .help("remove this gate"),
        );
    }
    let message = format!(
        "the feature gate `{name}` is reportedly {}, which would stop {} from starting",
        program.unverified_claim(name, on)?,
        program.component
    );
    Some(
        problems
            .add(Code::Unverified, span, message)
            .note("this comes from another project's data, and has not been verified"),
    )
}
