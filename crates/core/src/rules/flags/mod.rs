//! Checks on a final command line, whichever installer built it.

mod api_server;
mod cloud_provider;
mod context;
mod control_loops;
pub mod dangerous;
pub mod defaults;
pub mod deprecated;
mod emulation;
mod etcd;
mod folded;
pub mod gates;
mod items;
pub mod lock_out;
mod logging;
mod metrics;
pub mod mounts;
mod node_labels;
pub mod overridden;
pub mod reordered;
mod repeats;
mod required_claims;
mod serving;
pub mod unknown;
pub mod unresolved;
mod unseen_patches;
pub mod values;

use crate::model::{Arg, CommandLine, Context, Invocation, Origin};
use context::RuleContext;

const RULES: &[fn(&mut RuleContext)] = &[
    unknown::check,
    unresolved::check,
    values::check,
    folded::check,
    items::check,
    gates::check,
    emulation::check,
    deprecated::check,
    repeats::check,
    defaults::check,
    lock_out::check,
    mounts::check,
    serving::check,
    logging::check,
    metrics::check,
    cloud_provider::check,
    api_server::check,
    control_loops::check,
    etcd::check,
    node_labels::check,
    required_claims::check,
    dangerous::check,
];

/// Checks each invocation, and records how its component interprets repeated flags.
pub fn check_all(mut invocations: Vec<Invocation>, context: &mut Context) -> Vec<Invocation> {
    let needs_checking =
        |arg: &Arg| arg.is_reportable || arg.origin == Origin::Setting && arg.name() == "advertise-address";
    for invocation in &mut invocations {
        repeats::note_default_issuer(invocation);
        if invocation.file_settings.iter().any(needs_checking) {
            check_all(vec![invocation.with_file_as_flags()], context);
        }
        if context.problems.is_full()
            || invocation.overridden.is_empty() && !invocation.args.iter().any(needs_checking)
        {
            continue;
        }
        let line = CommandLine::parse(invocation);
        let first = context.problems.all.len();
        let mut rules =
            RuleContext { line: &line, problems: &mut context.problems, sources: &context.sources };
        RULES.iter().for_each(|rule| rule(&mut rules));
        let (effective, notes) = repeats::effects(&line, &context.problems.all[first..]);
        if invocation.has_unseen_patches {
            unseen_patches::check(invocation, first, context);
        }
        invocation.effective = effective;
        for (index, note) in notes {
            invocation.args[index].notes.insert(0, note.to_owned());
        }
    }
    invocations
}
