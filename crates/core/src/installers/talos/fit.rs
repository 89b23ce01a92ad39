//! Faults that may only mean that a patch is for another config of the input.

use std::collections::{HashMap, HashSet};

use super::config::Config;
use super::{commands, validate};
use crate::base::Span;
use crate::diagnostic::{Code, UncheckedKind};
use crate::model::Context;

/// Reports a patch that fails on every config that it is applied to. One that fails on only some is not checked.
pub fn check(configs: &mut [Config], context: &mut Context) {
    // For each file, the number of configs that it went into. For each fault, the number that have it.
    let (mut uses, mut counts) = (HashMap::<Span, usize>::new(), HashMap::<(Span, Code), usize>::new());
    let mut found = Vec::new();
    for config in configs {
        config.layers.iter().for_each(|layer| *uses.entry(layer.place()).or_default() += 1);
        let (mut problems, mut seen) = (std::mem::take(&mut config.misfits), HashSet::new());
        validate::check_role(config, &mut problems);
        commands::report_unused(config, &mut problems);
        for problem in problems.all {
            let layer = config.layers.iter().find(|layer| layer.contains(problem.span));
            let file = layer.map_or(config.place, |layer| layer.place());
            // Any error fails the whole patch.
            let fault = (if problem.code == Code::IgnoredField { problem.span } else { file }, problem.code);
            let is_first = seen.insert(fault);
            *counts.entry(fault).or_default() += usize::from(is_first);
            found.push((problem, file, fault, is_first, config.place));
        }
    }
    for (mut problem, file, fault, is_first, config) in found {
        let (uses, sources) = (uses.get(&file).copied().unwrap_or(1), &context.sources);
        if counts.get(&fault).is_some_and(|count| *count >= uses) {
            if uses > 1 && problem.related.is_empty() {
                problem.related(config, "in this config");
            }
            let (code, span) = (problem.code, problem.span);
            *context.problems.add(code, span, "") = problem;
        } else if is_first && problem.code != Code::IgnoredField {
            let what = format!(
                "whether this patch is meant for the config on line {}{}, on which it fails",
                sources.line(config),
                sources.of_file(config)
            );
            context.problems.not_checked(UncheckedKind::Document, problem.span, what);
        }
    }
}
