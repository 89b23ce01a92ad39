//! A written value that has no effect, because another one wins.

use std::collections::HashMap;

use indoc::indoc;

use super::context::RuleContext;
use crate::catalog::Repeat;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Remedy};
use crate::model::FlagUse;

/// Values that the installer never passes on.
pub fn before_start(context: &mut RuleContext) {
    for dropped in &context.line.invocation.overridden {
        let flag = quote(&dropped.arg.text[..dropped.arg.name_end]);
        let message = format!("this value of {flag} has no effect, because {}", dropped.reason);
        context.problems.add(Code::FlagOverridden, dropped.arg.name_span, message);
    }
}

pub fn values(context: &mut RuleContext, earlier: &[&FlagUse], winner: &FlagUse) {
    for loser in earlier.iter().filter(|one| one.arg.is_own() && one.value != winner.value) {
        report(context, loser, winner, format!("this value of `--{}`", loser.name));
    }
}

pub fn keys(context: &mut RuleContext, uses: &[&FlagUse]) {
    let pairs: Vec<_> =
        uses.iter().flat_map(|one| one.pairs().into_iter().map(move |pair| (*one, pair))).collect();
    let winners: HashMap<_, _> = pairs.iter().map(|(one, (key, value))| (key, (*one, value))).collect();
    for (one, (key, value)) in pairs.iter().filter(|(one, _)| one.arg.is_reportable) {
        let (winner, kept) = winners[key];
        if kept != value {
            report(context, one, winner, format!("this value of {} in `--{}`", quote(key), one.name));
        }
    }
}

fn report(context: &mut RuleContext, loser: &FlagUse, winner: &FlagUse, what: String) {
    let ordering = context.line.invocation.ordering;
    let installer = winner.arg.added_by.unwrap_or(context.line.invocation.defaults_from);
    let component = context.line.program.component;
    let problem = context.report(
        Code::FlagOverridden,
        loser,
        format!("{what} has no effect, because {component} keeps only the last"),
    );
    problem.related(winner.arg.name_span, "this one wins");
    if winner.arg.name_span.is_none() {
        problem.note(format!("{installer} puts {} after it", quote(&winner.arg.text)));
    } else if winner.is_written() && loser.is_written() && winner.arg.rank < loser.arg.rank {
        problem.note(ordering);
    }
    if loser.facts.repeat() == Repeat::LastWins {
        problem.remedy(Remedy::Delete(loser.arg.name_span, "another value overrides it"));
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "A value that you wrote has no effect, because a later value or a patch replaces it.",
    bad: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: v, value: "2"}
          - {name: v, value: "4"}
    "#},
    good: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: v, value: "4"}
    "#},
};
