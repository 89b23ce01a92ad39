//! The gates that a user set: each must exist at the emulated version, and must not be locked.

use super::needs;
use crate::base::Span;
use crate::catalog::{Absence, Gates, NameKind};
use crate::diagnostic::{Code, Problem, Problems, Remedy, UncheckedKind};
use crate::rules::flags::context::{describe_unknown, will_not_start};

pub struct Setting {
    pub name: String,
    /// `None` if it is not known, or if a later setting replaces it.
    pub value: Option<bool>,
    pub span: Span,
    pub cause: Span,
    pub removal: Remedy,
}

pub struct Settings {
    pub all: Vec<Setting>,
    pub gates: Gates,
    pub code: Code,
    /// What goes between a gate and its value.
    pub separator: &'static str,
    /// No setting is malformed, or hidden by a placeholder.
    pub is_readable: bool,
    pub release_note: String,
}

impl Settings {
    pub fn check(&self, problems: &mut Problems) {
        let mut are_accepted = self.is_readable;
        for setting in &self.all {
            if problems.is_full() {
                return;
            }
            are_accepted &= self.check_one(setting, problems);
        }
        // A rejected setting may be the very one that would have met a need.
        if are_accepted {
            needs::check(self, problems);
        }
    }

    pub fn report<'a>(
        &self,
        problems: &'a mut Problems,
        code: Code,
        at: &Setting,
        message: String,
    ) -> &'a mut Problem {
        let subject = format!("{} {}", self.gates.program.component, at.name);
        problems.add(code, at.span, message).cause(at.cause).subject(subject)
    }

    /// Returns whether the component accepts the setting.
    fn check_one(&self, setting: &Setting, problems: &mut Problems) -> bool {
        let (program, name) = (self.gates.program, &*setting.name);
        if let Err(absence) = program.name(NameKind::Gate, name) {
            let suggests = !problems.skips_suggestions();
            let problem = self.report(problems, self.code, setting, String::new());
            describe_unknown(problem, program, (NameKind::Gate, name), absence, suggests);
            problem.note(&self.release_note);
            if matches!(absence, Absence::Removed { .. }) {
                problem.remedy(setting.removal.clone());
            }
            return false;
        }
        if program.may_lack(name) {
            let what = format!("whether {} has the feature gate `{name}`", program.title());
            problems.not_checked(UncheckedKind::Release, setting.span, what);
        }
        let (Some(on), Some(emulated)) = (setting.value, self.gates.emulated) else { return true };
        let release = if emulated == program.minor {
            format!("1.{emulated}")
        } else {
            format!("the emulated version 1.{emulated}")
        };
        let (reason, help) = if self.gates.is_too_new(name) {
            (format!("does not exist yet in {release}"), "remove this gate, or raise `--emulated-version`")
        } else if self.gates.lock(name) == Some(!on) {
            (format!("is locked to {} in {release}", !on), "remove this gate")
        } else {
            self.check_preview(setting, on, problems);
            return true;
        };
        let message = will_not_start(program, &format!("the feature gate `{name}` {reason}"));
        self.report(problems, self.code, setting, message).help(help).remedy(setting.removal.clone());
        false
    }

    fn check_preview(&self, setting: &Setting, on: bool, problems: &mut Problems) {
        let (program, name) = (self.gates.program, &setting.name);
        if let Some(change) = program.announced_change(name, on, self.gates.emulated) {
            let message = format!(
                "the feature gate `{name}` is expected to be {change}, which would stop {} from starting",
                program.component
            );
            self.report(problems, Code::Unverified, setting, message)
                .note("this comes from the changelog of a pre-release")
                .help("remove this gate");
        }
    }
}
