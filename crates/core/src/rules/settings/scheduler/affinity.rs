//! The node affinity that the `NodeAffinity` plugin adds to every Pod.

use crate::base::go::label;
use crate::rules::settings::{Setting, Settings};

pub fn check(settings: &mut Settings, args: &Setting) {
    let affinity = args.get("addedAffinity");
    let required = affinity.at("requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms").items();
    let preferred = affinity.get("preferredDuringSchedulingIgnoredDuringExecution").items();
    // A preference without weight is skipped before it is parsed.
    let weighted =
        preferred.iter().filter(|one| one.get("weight").integer().is_some_and(|weight| weight != 0));
    for term in required.into_iter().chain(weighted.map(|one| one.get("preference"))) {
        term.get("matchExpressions").items().iter().for_each(|one| check_expression(settings, one));
        for field in term.get("matchFields").items() {
            let operator = settings.required(&field, "operator");
            if settings.one_of(&operator, &["In", "NotIn"]) {
                check_count(settings, &field, |count| count == 1, "exactly one value in `matchFields`");
            }
        }
    }
}

fn check_expression(settings: &mut Settings, expression: &Setting) {
    let [key, operator] = ["key", "operator"].map(|name| settings.required(expression, name));
    settings.require_text(&key, label::is_key, "must be a label key, such as `example.com/pool`");
    settings.one_of(&operator, &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]);
    let compares = operator.is("Gt") || operator.is("Lt");
    match operator.text() {
        Some("In" | "NotIn") => check_count(settings, expression, |count| count > 0, "at least one value"),
        Some("Exists" | "DoesNotExist") => check_count(settings, expression, |count| count == 0, "no values"),
        _ if compares => check_count(settings, expression, |count| count == 1, "exactly one value"),
        _ => {}
    }
    for value in expression.get("values").items() {
        if compares {
            settings.require_text(
                &value,
                |text| text.parse::<i64>().is_ok() && label::is_value(text),
                "must be an integer without a sign",
            );
        } else {
            settings.require_text(&value, label::is_value, "must be a label value");
        }
    }
}

fn check_count(settings: &mut Settings, requirement: &Setting, fits: fn(usize) -> bool, wanted: &str) {
    let values = requirement.get("values");
    if values.is_set().is_some() && !fits(values.node.items().len()) {
        settings.reject(&[&values, &requirement.get("operator")], &format!("this operator takes {wanted}"));
    }
}
