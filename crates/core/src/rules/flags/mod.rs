//! Checks on a finished command line, whatever installer made it.

mod api_server;
mod common;
mod context;
mod control_loops;
mod dangerous;
mod defaults;
mod deprecated;
mod etcd;
pub mod gates;
mod items;

mod mounts;
mod repeats;
mod unknown;
mod values;

use crate::model::{Arg, CommandLine, Origin};
use crate::pipeline::Analysis;
use context::RuleContext;

const RULES: &[fn(&mut RuleContext)] = &[
    unknown::check,
    values::check,
    items::check,
    gates::check,
    deprecated::check,
    repeats::check,
    defaults::check,
    mounts::check,
    common::check,
    api_server::check,
    control_loops::check,
    etcd::check,
    dangerous::check,
];

pub fn run(analysis: &mut Analysis) {
    for invocation in &mut analysis.invocations {
        let may_be_at_fault =
            |arg: &Arg| arg.is_blamed || arg.origin == Origin::Setting && arg.name() == "advertise-address";
        if invocation.overridden.is_empty() && !invocation.args.iter().any(may_be_at_fault) {
            continue;
        }
        if analysis.problems.is_full() {
            return;
        }
        let line = CommandLine::parse(invocation);
        let mut context =
            RuleContext { line: &line, problems: &mut analysis.problems, sources: &analysis.sources };
        RULES.iter().for_each(|rule| rule(&mut context));
        let (effective, notes) = repeats::effects(&line);
        invocation.effective = effective;
        for (index, note) in notes {
            invocation.args[index].notes.insert(0, note.to_owned());
        }
    }
}
