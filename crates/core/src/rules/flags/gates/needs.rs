//! From 1.35, a component will not start if a gate is on, even by default, while one that it needs is off.

use std::collections::{BTreeMap, BTreeSet};

use super::settings::{Setting, Settings};
use crate::base::Gather;
use crate::catalog::{self, Evidence, UnmetNeed};
use crate::diagnostic::wording::list;
use crate::diagnostic::{Code, Problems};
use crate::rules::flags::context::will_not_start;

pub fn check(settings: &Settings, problems: &mut Problems) {
    let gates = settings.gates.taken_as_whole();
    let setting_of = |gate| {
        let name = gates.decided_by(gate)?;
        // A flag may have overridden a file's setting.
        settings.all.iter().rposition(|setting| setting.name == name && setting.value == gates.is_on(gate))
    };
    let mut by_culprit: BTreeMap<usize, Vec<UnmetNeed>> = BTreeMap::new();
    for unmet in gates.unmet_needs() {
        if let Some(culprit) = setting_of(unmet.need).or(setting_of(unmet.gate)) {
            by_culprit.entry(culprit).or_default().push(unmet);
        }
    }
    for (culprit, unmet) in by_culprit {
        report(settings, &settings.all[culprit], &unmet, problems);
    }
}

fn report(settings: &Settings, culprit: &Setting, unmet: &[UnmetNeed], problems: &mut Problems) {
    let (gates, program) = (&settings.gates, settings.gates.program);
    let on: BTreeSet<&str> = unmet.iter().map(|it| it.gate).gather();
    let off: BTreeSet<&str> = unmet.iter().map(|it| it.need).gather();
    let names = |gates: &BTreeSet<&str>| list(gates.iter().map(|gate| format!("`{gate}`")), "and");
    let reason = format!(
        "{} {} {}, which {} off",
        names(&on),
        if on.len() == 1 { "is on and needs" } else { "are on and need" },
        names(&off),
        if off.len() == 1 { "is" } else { "are" },
    );

    let is_seen = |it: &UnmetNeed| gates.is_on(it.gate).is_some() && gates.is_on(it.need).is_some();
    let (code, message) = if catalog::evidence(program.minor) == Evidence::Unknown {
        (Code::Unverified, format!("{} will probably not start, because {reason}", program.component))
    } else if unmet.iter().any(is_seen) {
        (settings.code, will_not_start(program, &reason))
    } else {
        (
            Code::NeedsFeatureGate,
            format!("unless more gates are set elsewhere, {}", will_not_start(program, &reason)),
        )
    };
    let (others, value) = if culprit.value == Some(true) { (&off, true) } else { (&on, false) };
    let cure = list(others.iter().map(|gate| format!("`{gate}{}{value}`", settings.separator)), "and");
    settings
        .report(problems, code, culprit, message)
        .note(&settings.release_note)
        .help(format!("also set {cure}, or remove `{}`", culprit.name));
}
