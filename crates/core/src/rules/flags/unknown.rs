//! Items that the component can't read as one of its flags.

use indoc::indoc;

use super::context::{RuleContext, will_not_start};
use crate::base::{Component, NodeRole, limits};
use crate::catalog::{self, Absence, Program};
use crate::diagnostic::wording::{list, nearest, quote};
use crate::diagnostic::{Code, Explanation, Remedy, UncheckedKind};
use crate::model::{Arg, BadArg};

pub fn check(context: &mut RuleContext) {
    let program = context.line.program;
    for one in context.written().filter(|one| program.may_lack(&one.name)) {
        let what = format!("whether {} has `--{}`", program.title(), one.name);
        context.problems.not_checked(UncheckedKind::Release, one.arg.name_span, what);
    }
    for (arg, bad_arg) in
        context.line.bad_args.iter().filter(|(arg, _)| arg.is_reportable).take(limits::PROBLEMS + 1)
    {
        let (bare, shown) = (arg.name().trim_start_matches('-'), quote(&arg.text[..arg.name_end]));
        let mut reject = |code, reason: &str| {
            _ = context.problems.add(code, arg.name_span, will_not_start(program, reason))
        };
        let (help, remedy) = match bad_arg {
            BadArg::Unknown(name, absence) => {
                unknown_flag(context, arg, name, *absence);
                continue;
            }
            BadArg::TooManyDashes => {
                reject(Code::UnknownFlag, &format!("{shown} is not a valid flag"));
                let remedy = Remedy::replace(arg.name_span, arg.name(), bare);
                (format!("write {}: the installer adds the dashes", quote(bare)), Some(remedy))
            }
            BadArg::OneDash => {
                reject(Code::UnknownFlag, &format!("{shown} is read as a series of one-letter flags"));
                let remedy = Remedy::replace(arg.name_span, arg.name(), &format!("--{bare}"));
                ("start it with two dashes".to_owned(), Some(remedy))
            }
            BadArg::Leftover => {
                reject(
                    Code::InvalidFlagValue,
                    &format!("{} is an unexpected positional argument", quote(&arg.text)),
                );
                let help = if context.line.invocation.has_systemd_unit {
                    "kubeadm splits the kubelet's flags at spaces, so a value can't contain one"
                } else {
                    "join a boolean flag and its value with `=`, and check that no value is split at a space"
                };
                (help.to_owned(), None)
            }
            BadArg::NoValue => {
                reject(Code::InvalidFlagValue, &format!("{shown} has no value"));
                ("add `=` and the value".to_owned(), None)
            }
        };
        if let Some(problem) = context.problems.all.last_mut() {
            problem.help(help).remedy = remedy;
        }
    }
}

fn unknown_flag(context: &mut RuleContext, arg: &Arg, name: &str, absence: Absence) {
    let (program, invocation) = (context.line.program, context.line.invocation);
    let may_be_windows = matches!(invocation.node, NodeRole::Worker | NodeRole::WindowsWorker);
    if program.component == Component::Kubelet && may_be_windows && catalog::is_windows_only(name) {
        return;
    }
    let (shown, suggests) = (quote(&format!("--{name}")), !context.problems.skips_suggestions());
    let absence = if invocation.node == NodeRole::WindowsWorker && absence == Absence::Never {
        Absence::Unsure
    } else {
        absence
    };
    // No release has a flag with a capital or a space in its name.
    let is_malformed = name.contains(|letter: char| letter.is_uppercase() || letter.is_whitespace());
    let problem = if absence == Absence::Unsure && !is_malformed {
        context.problems.add(
            Code::Unverified,
            arg.name_span,
            format!("it is not known whether {} has {shown}", program.title()),
        )
    } else {
        context.problems.add(
            Code::UnknownFlag,
            arg.name_span,
            format!("{} will not start with {shown}", program.title()),
        )
    };
    problem.subject(format!("{} {name}", program.component)).note(invocation.target.reason(context.sources));
    let has_it = |component: &&Component| Program::new(**component, program.minor).flag(name).is_ok();
    let owners: Vec<_> = Component::ALL.iter().filter(has_it).collect();
    if let Some(history) = absence.history(|release| program.release_name(release)) {
        problem.label(history);
        if let Some(new) = program.new_name(name) {
            problem.help(format!("it was renamed to `{new}`")).remedy(Remedy::replace(
                arg.name_span,
                arg.name(),
                new,
            ));
        } else if let Some(gate) = program.replacing_gate(name) {
            problem.help(format!("set the feature gate `{gate}` in `--feature-gates` instead"));
        } else if matches!(absence, Absence::Removed { .. }) {
            problem
                .help("delete this entry")
                .remedy(Remedy::Delete(arg.name_span, "this release no longer has the flag"));
        }
    } else if let Some((flag, _)) = name.split_once(' ').filter(|(flag, _)| program.flag(flag).is_ok()) {
        problem.help(format!("this item is passed as one argument: join `--{flag}` and its value with `=`"));
    } else if !owners.is_empty() {
        problem.label("no such flag").help(format!("this is a flag of {}", list(owners, "and")));
    } else if let Some(near) =
        suggests.then(|| nearest(name, program.flags().map(|flag| flag.name))).flatten()
    {
        problem.label("no such flag").help(format!("did you mean `{near}`?"));
        problem.remedy(Remedy::replace(arg.name_span, arg.name(), near));
    } else {
        problem.label("no such flag").help(format!("the flags are listed at {}", program.reference_url()));
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The component has no such flag in this release, and exits at once. Installers pass on any name \
        without checking it, so all you see is a component that never starts.",
    bad: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: audit-log-max-age, value: "30"}
    "#},
    good: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: audit-log-maxage, value: "30"}
    "#},
};
