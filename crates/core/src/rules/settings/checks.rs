//! Small checks that the rules share. They report only on what the user wrote.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::{Setting, Settings};
use crate::base::{Component, go};
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Problem, Remedy, UncheckedKind};

impl Settings<'_> {
    /// Reports settings that stop the component from starting, on the first of them that the user wrote.
    pub fn reject(&mut self, culprits: &[&Setting], reason: &str) -> Option<&mut Problem> {
        let mut written = culprits.iter().filter(|culprit| culprit.is_written());
        let culprit = written.next()?;
        let code = if culprit.is_flag { Code::InvalidFlagValue } else { Code::InvalidValue };
        let message = format!("{} will not start, because {reason}", self.subject());
        let problem = self.problems.at(code, &culprit.node, message);
        for other in written {
            problem.related(other.node.key, format!("{other} is set here"));
        }
        Some(problem)
    }

    /// Like `reject`, where the cure is not plain from the reason.
    pub fn reject_with(&mut self, culprits: &[&Setting], reason: &str, help: &str) {
        if let Some(problem) = self.reject(culprits, reason) {
            problem.help(help);
        }
    }

    pub fn warn(&mut self, code: Code, at: &Setting, message: &str, help: &str) -> Option<&mut Problem> {
        at.is_written().then(|| self.problems.at(code, &at.node, message).help(help))
    }

    /// Rejects a setting that is known not to meet a requirement, such as "must be positive".
    pub fn require(&mut self, setting: &Setting, is_met: Option<bool>, requirement: &str) {
        if is_met == Some(false) {
            self.reject(&[setting], &format!("{setting} {requirement}"));
        }
    }

    pub fn require_text(&mut self, setting: &Setting, is_valid: impl Fn(&str) -> bool, requirement: &str) {
        self.require(setting, setting.text().map(is_valid), requirement);
    }

    /// Returns a field of `parent`, and rejects it if it is absent or empty.
    pub fn required(&mut self, parent: &Setting, name: &str) -> Setting {
        let field = parent.get(name);
        if field.is_set() != Some(false) {
            return field;
        }
        let place = if field.is_written() { &field } else { parent };
        self.reject(&[place], &format!("{parent} needs a value for {field}"));
        field.unknown()
    }

    pub fn within(&mut self, setting: &Setting, range: RangeInclusive<i128>) {
        let requirement = format!("must be between {} and {}", range.start(), range.end());
        self.require(setting, setting.integer().map(|number| range.contains(&number)), &requirement);
    }

    pub fn at_least(&mut self, setting: &Setting, least: i128) {
        let requirement =
            if least == 0 { "must not be negative".into() } else { format!("must be at least {least}") };
        self.require(setting, setting.integer().map(|number| number >= least), &requirement);
    }

    pub fn positive_duration(&mut self, setting: &Setting) {
        self.require(setting, setting.duration().map(|time| time > 0), "must be longer than zero");
    }

    pub fn no_negative_duration(&mut self, setting: &Setting) {
        self.require(setting, setting.duration().map(|time| time >= 0), "must not be negative");
    }

    /// The bounds are Go durations, and both are allowed.
    pub fn duration_within(&mut self, setting: &Setting, least: &str, most: &str) {
        let fits = |time| (go::duration(least)..=go::duration(most)).contains(&Some(time));
        self.require(setting, setting.duration().map(fits), &format!("must be between {least} and {most}"));
    }

    /// Returns whether the value is known to be one of them. `""` among them allows an empty value.
    pub fn one_of(&mut self, setting: &Setting, allowed: &[&str]) -> bool {
        let Some(text) = setting.text() else { return false };
        let names = allowed.iter().copied().filter(|name| !name.is_empty());
        if !allowed.contains(&text) {
            let reason = format!("{setting} takes {}, not {}", one_of(names.clone()), quote(text));
            self.reject_name(setting, text, &reason, names);
        }
        allowed.contains(&text)
    }

    /// Rejects a name, and suggests the nearest of `known`.
    pub fn reject_name<'n>(
        &mut self,
        at: &Setting,
        name: &str,
        reason: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) {
        let near = if self.problems.skips_suggestions() { None } else { nearest(name, known) };
        // In a map, the name is the key.
        let span = if at.is_flag || at.is(name) { at.node.span } else { at.node.key };
        if let (Some(problem), Some(near)) = (self.reject(&[at], reason), near) {
            problem.help(format!("did you mean `{near}`?"));
            // A name that is spelt alike can mean the opposite, as `UnlimitedSwap` and `LimitedSwap` do.
            if near.eq_ignore_ascii_case(name) {
                problem.remedy(Remedy::replace(span, name, near));
            }
        }
    }

    /// Checks a field against the values that the catalog lists for its flag.
    pub fn listed_value(&mut self, path: &str) {
        if let Some((allowed, _)) = self.field(path).and_then(|field| self.program.allowed(field.flag)) {
            self.one_of(&self.get(path), &allowed);
        }
    }

    pub fn unique(&mut self, settings: &[Setting], what: &str) {
        let mut seen = HashMap::new();
        for setting in settings {
            if let Some(text) = setting.node.known_text()
                && let Some(earlier) = seen.insert(text, setting.node.key)
                && let Some(problem) =
                    self.reject(&[setting], &format!("the {what} {} appears twice", quote(text)))
            {
                problem.related(earlier, "first here").help("remove one of them");
            }
        }
    }

    /// Rejects `setting` if `partner` is unset.
    pub fn needs(&mut self, setting: &Setting, partner: &Setting) {
        match partner.is_set() {
            Some(false) => self.reject_with(
                &[setting],
                &format!("{setting} needs {partner}"),
                &format!("set {partner} too"),
            ),
            None => self.depends_on(setting, partner),
            Some(true) => {}
        }
    }

    /// Rejects `setting` if the gate is off, and returns whether it may be on.
    pub fn needs_gate(&mut self, setting: &Setting, gate: &str) -> bool {
        let is_on = self.gate(gate);
        if is_on == Some(false) {
            let has_map = !setting.is_flag && self.program.component != Component::Scheduler;
            let help = match has_map {
                true => format!("add `{gate}: true` to `featureGates`"),
                false => format!("add `{gate}=true` to `--feature-gates`"),
            };
            self.reject_with(
                &[setting],
                &format!("{setting} needs the feature gate `{gate}`, which is off"),
                &help,
            );
        } else if is_on.is_none() && self.is_off_by_default(gate) && setting.is_written() {
            let what = format!("whether the feature gate `{gate}` is on, which {setting} needs");
            self.problems.not_checked(UncheckedKind::Value, setting.node.key, what);
        }
        is_on != Some(false)
    }

    /// Records that a flag was not checked against a partner that may be in a file that the input lacks.
    pub fn depends_on(&mut self, flag: &Setting, partner: &Setting) {
        if flag.is_flag && flag.is_written() && partner.node.is_unknown() && !partner.is_written() {
            let what = format!("{flag} against {partner}, which may be set outside the input");
            self.problems.not_checked(UncheckedKind::Value, flag.node.key, what);
        }
    }

    /// Rejects two values unless `is_in_order` holds. `relation` is such as "less than".
    pub fn ordered(
        &mut self,
        [one, other]: [&Setting; 2],
        read: fn(&Setting) -> Option<i128>,
        is_in_order: fn(i128, i128) -> bool,
        relation: &str,
    ) {
        let Some((first, second)) = read(one).zip(read(other)) else {
            self.depends_on(one, other);
            return self.depends_on(other, one);
        };
        if !is_in_order(first, second) {
            let shown = |setting: &Setting| quote(setting.node.text_or("0"));
            let reason = format!(
                "{one}, which is {}, must be {relation} {other}, which is {}",
                shown(one),
                shown(other)
            );
            self.reject(&[one, other], &reason);
        }
    }

    pub fn subject(&self) -> String {
        match self.program.component {
            Component::Kubelet => "the kubelet".to_owned(),
            component => component.to_string(),
        }
    }
}
