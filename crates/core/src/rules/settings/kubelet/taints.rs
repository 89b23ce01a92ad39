//! The taints with which the kubelet registers its node.

use std::collections::HashSet;

use crate::base::go::label;
use crate::diagnostic::wording::quote;
use crate::rules::settings::{Setting, Settings};

const EFFECTS: [&str; 4] = ["", "NoSchedule", "PreferNoSchedule", "NoExecute"];

pub fn check(settings: &mut Settings) {
    let taints = settings.get("registerWithTaints");
    if taints.is_flag {
        return check_flag(settings, &taints);
    }
    for taint in taints.items() {
        let key = settings.required(&taint, "key");
        check_parts(settings, [&key, &taint.get("value"), &taint.get("effect")]);
        let time = taint.get("timeAdded");
        settings.require(&time, Some(!time.is_present()), "must not be set");
    }
}

/// The flag is stricter than the field: it needs an effect, and refuses repeats.
fn check_flag(settings: &mut Settings, flag: &Setting) {
    let mut seen = HashSet::new();
    let Some(text) = flag.text().filter(|text| !text.is_empty()) else { return };
    // A final dash asks to remove a taint, which the kubelet ignores.
    for taint in text.split(',').filter(|taint| !taint.ends_with('-')) {
        let Some((pair, effect)) = taint.split_once(':').filter(|(_, effect)| !effect.is_empty()) else {
            settings.reject(
                &[flag],
                &format!("{flag} takes taints such as `key=value:NoSchedule`, not {}", quote(taint)),
            );
            continue;
        };
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        let [key_part, value, effect_part] = [("key", key), ("value", value), ("effect", effect)]
            .map(|(name, text)| flag.part(text).named(format!("the {name} of the taint {}", quote(taint))));
        check_parts(settings, [&key_part, &value, &effect_part]);
        if !seen.insert((key, effect)) {
            settings.reject(
                &[flag],
                &format!("the taint {} has the key and the effect of an earlier one", quote(taint)),
            );
        }
    }
}

fn check_parts(settings: &mut Settings, [key, value, effect]: [&Setting; 3]) {
    settings.require_text(key, label::is_key, "must be a label key, such as `example.com/gpu`");
    settings.require_text(
        value,
        label::is_value,
        "must be a label value: up to 63 letters, digits, `-`, `_` and `.`",
    );
    settings.one_of(effect, &EFFECTS);
}
