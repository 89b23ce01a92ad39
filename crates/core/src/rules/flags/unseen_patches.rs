//! What is wrong with a command line unless a kubeadm patch that the input lacks mends it.

use std::collections::HashSet;

use super::RULES;
use super::context::RuleContext;
use crate::diagnostic::{Remedy, Severity};
use crate::model::{CommandLine, Context, Invocation};

/// Naming a patch folder must not silence a warning, so the rules run again as if the folder were empty.
/// The problems from index `first` on are the ones that hold whatever the patches do.
pub fn check(invocation: &Invocation, first: usize, context: &mut Context) {
    let unpatched = invocation.unpatched();
    let (line, problems) = (CommandLine::parse(&unpatched), &mut context.problems);
    let (end, gaps) = (problems.all.len(), problems.gaps.len());
    let mut rules = RuleContext { line: &line, problems, sources: &context.sources };
    RULES.iter().for_each(|rule| rule(&mut rules));
    problems.gaps.truncate(gaps);
    let again = problems.all.split_off(end.min(problems.all.len()));
    let certain: HashSet<_> = problems.all.iter().skip(first).map(|one| (one.code, one.span)).collect();
    for mut problem in again.into_iter().filter(|one| !certain.contains(&(one.code, one.span))) {
        problem.unless_patched();
        problem.severity = problem.severity.min(Severity::Warning);
        // The patch may be the very one that this fix would add.
        problem.remedy.take_if(|remedy| matches!(remedy, Remedy::Restore { .. }));
        problems.all.push(problem);
    }
}
