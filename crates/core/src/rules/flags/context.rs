//! The context of a flag rule. It ensures that problems are reported only on flags that the user wrote.

use std::ops::RangeInclusive;

use crate::base::{Sources, go};
use crate::catalog::{Absence, NameKind, Program};
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Problem, Problems, Remedy};
use crate::model::{CommandLine, FlagUse};

/// The end of a range that has no upper limit.
pub const ANY: i128 = i128::MAX;

pub struct RuleContext<'a> {
    pub line: &'a CommandLine<'a>,
    pub problems: &'a mut Problems,
    pub sources: &'a Sources<'a>,
}

impl<'a> RuleContext<'a> {
    pub fn written(&self) -> impl Iterator<Item = &'a FlagUse<'a>> + use<'a> {
        self.line.uses.iter().filter(|one| one.arg.is_reportable)
    }

    pub fn minor(&self) -> u16 {
        self.line.program.minor
    }

    pub fn report(&mut self, code: Code, at: &FlagUse, message: String) -> &mut Problem {
        self.problems.add(code, at.arg.name_span, message).cause(at.value_span)
    }

    /// Reports flags that stop the component from starting, on the first of them that the user wrote.
    pub fn reject(&mut self, culprits: &[Option<&FlagUse>], reason: &str) -> Option<&mut Problem> {
        let culprits = culprits.iter().flatten();
        let culprit = culprits.clone().find(|one| one.arg.is_reportable)?;
        let (invocation, message) = (self.line.invocation, will_not_start(self.line.program, reason));
        let problem = self.report(Code::InvalidFlagValue, culprit, message);
        for other in culprits.filter(|other| other.index != culprit.index) {
            if other.arg.name_span.is_none() {
                problem.note(format!(
                    "{} adds {} by default",
                    invocation.defaults_from,
                    quote(&other.arg.text)
                ));
            } else {
                problem.related(other.arg.name_span, format!("`--{}` comes from here", other.name));
            }
        }
        Some(problem)
    }

    /// Reports a value that lets the component start but does harm, if the user wrote it.
    pub fn warn(&mut self, at: Option<&FlagUse>, message: impl Into<String>, cure: &str) {
        if let Some(at) = at.filter(|one| one.arg.is_reportable) {
            self.report(Code::SuspiciousValue, at, message.into()).help(cure);
        }
    }

    /// Reports a flag's effective value if it is set and known, but not valid.
    pub fn require(&mut self, flag: &str, is_valid: impl Fn(&str) -> bool, requirement: &str) {
        if let Some(one) = self.line.known(flag).filter(|one| !is_valid(one.value)) {
            self.reject(&[Some(one)], &format!("`--{flag}` {requirement}"));
        }
    }

    /// Like `require`, for an integer. A value of another type is reported elsewhere.
    pub fn require_integer(&mut self, flag: &str, range: RangeInclusive<i128>) {
        let Some(one) = self.line.known(flag) else { return };
        if go::integer(one.value).is_some_and(|number| !range.contains(&number)) {
            let requirement = match range.into_inner() {
                (0, ANY) => "must not be negative".to_owned(),
                (least, ANY) => format!("must be at least {least}"),
                (least, most) => format!("must be between {least} and {most}"),
            };
            self.reject(&[Some(one)], &format!("`--{flag}` {requirement}"));
        }
    }

    /// Like `require`, for a duration in nanoseconds.
    pub fn require_duration(&mut self, flag: &str, is_valid: impl Fn(i128) -> bool, requirement: &str) {
        self.require(flag, |text| go::duration(text).is_none_or(&is_valid), requirement);
    }

    /// Like `require`, for each item of a list flag.
    pub fn require_items(&mut self, flag: &str, is_valid: impl Fn(&str) -> bool, requirement: &str) {
        for (one, item) in self.line.items(flag).into_iter().filter(|(_, item)| !is_valid(item)) {
            self.reject(&[Some(one)], &format!("{} in `--{flag}` {requirement}", quote(&item)));
        }
    }

    pub fn needs(&mut self, flag: &str, other: &str) {
        if self.line.set(flag).is_some() && self.line.is_missing(other) {
            self.reject(
                &[self.line.last(other), self.line.last(flag)],
                &format!("`--{flag}` needs `--{other}`"),
            );
        }
    }

    pub fn excludes(&mut self, flag: &str, other: &str) {
        if let (one @ Some(_), two @ Some(_)) = (self.line.set(flag), self.line.set(other)) {
            self.reject(&[one, two], &format!("`--{flag}` and `--{other}` are mutually exclusive"));
        }
    }

    pub fn needs_gate(&mut self, at: Option<&FlagUse>, what: &str, gate: &str) {
        if at.is_some() && self.line.gate(gate) == Some(false) {
            let reason = format!("{what} needs the feature gate `{gate}`, which is off");
            if let Some(problem) = self.reject(&[at], &reason) {
                problem.help(format!("add `{gate}=true` to `--feature-gates`"));
            }
        }
    }

    /// Reports a list item that the release does not know.
    pub fn unknown_item(&mut self, at: &FlagUse, kind: NameKind, item: &str, absence: Absence) {
        if self.problems.is_full() {
            return;
        }
        let suggests = !self.problems.skips_suggestions();
        let (program, reason) = (self.line.program, self.line.invocation.target.reason(self.sources));
        let problem = self.report(Code::InvalidFlagValue, at, String::new());
        describe_unknown(problem, program, (kind, item), absence, suggests);
        problem.note(reason);
        if matches!(absence, Absence::Removed { .. }) {
            let reason = "this release no longer has it";
            problem.remedy(Remedy::DropItem { value: at.value_span, item: item.to_owned(), reason });
        }
    }
}

pub fn will_not_start(program: Program, reason: &str) -> String {
    format!("{} will not start, because {reason}", program.component)
}

/// Fills in a problem about a name that a release does not have. If the data is incomplete, it becomes a warning.
pub fn describe_unknown(
    problem: &mut Problem,
    program: Program,
    (kind, name): (NameKind, &str),
    absence: Absence,
    suggests: bool,
) {
    let (noun, release) = (kind.noun(), program.release());
    problem.message = will_not_start(program, &format!("{release} has no {noun} {}", quote(name)));
    problem.subject(format!("{} {name}", program.component));
    if absence == Absence::Unsure {
        (problem.code, problem.severity) = (Code::Unverified, Code::Unverified.severity());
        problem.message =
            format!("it is not known whether {} has the {noun} {}", program.title(), quote(name));
    }
    if let Some(history) = absence.history(|release| program.release_name(release)) {
        problem.label(history);
    } else if name.is_empty() {
        problem.help("remove the extra comma");
    } else if let Some(near) =
        suggests.then(|| nearest(name, program.names(kind).map(|known| known.name))).flatten()
    {
        let spaced = name.trim() == near;
        problem.help(if spaced {
            "remove the space: items are not trimmed".into()
        } else {
            format!("did you mean `{near}`?")
        });
        problem.remedy(Remedy::replace(problem.cause, name, near));
    }
}
